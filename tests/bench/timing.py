"""Times commands against one another."""
import subprocess
import time
from collections.abc import Mapping

from harness.process import Command, run

ROUNDS = 3


def race(commands: Mapping[str, Command], rounds: int = ROUNDS) -> dict[str, float]:
    """The best time of each command, in seconds.

    The commands take turns, so that a busy spell on the machine falls on all of them. Noise only
    ever adds time, which makes the least of the samples the most repeatable.
    """
    laps = [{name: _seconds(command) for name, command in commands.items()} for _ in range(rounds)]
    return {name: min(lap[name] for lap in laps) for name in commands}


def _seconds(command: Command) -> float:
    start = time.perf_counter()
    run(command, stdout=subprocess.DEVNULL).expect_status(0)
    return time.perf_counter() - start

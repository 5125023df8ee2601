"""Times commands against one another."""
import os
import subprocess
import time
from collections.abc import Callable, Mapping

from harness.failure import Failure
from harness.process import Command, run

ROUNDS = 3


def run_seconds(command: Command) -> float:
    start = time.perf_counter()
    run(command, stdout=subprocess.DEVNULL).expect_status(0)
    return time.perf_counter() - start


def spawn_seconds(command: Command) -> float:
    """For a command so brief that the pipes and polling of `run` would hide its time."""
    no_output = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    words = [str(word) for word in command]
    environment = dict(os.environ)
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawn(words[0], words, environment, file_actions=no_output), 0)
    seconds = time.perf_counter() - start
    if status != 0:
        raise Failure(f"{command[0]} exited with {os.waitstatus_to_exitcode(status)}")
    return seconds


def race(commands: Mapping[str, Command], rounds: int = ROUNDS,
         clock: Callable[[Command], float] = run_seconds) -> dict[str, float]:
    """The best time of each command, in seconds.

    The commands take turns, so that a busy spell on the machine falls on all of them. Noise only
    ever adds time, which makes the least of the samples the most repeatable.
    """
    laps = [{name: clock(command) for name, command in commands.items()} for _ in range(rounds)]
    return {name: min(lap[name] for lap in laps) for name in commands}

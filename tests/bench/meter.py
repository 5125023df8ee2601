"""The processor time that a command uses, and the most memory that it has resident at once."""
from dataclasses import dataclass
from pathlib import Path

from bench.toolchains import build_c
from harness.process import Command, Outcome, run


@dataclass(frozen=True)
class Usage:
    outcome: Outcome
    # On all cores together.
    seconds: float
    peak_bytes: int


class Meter:
    """Starts commands from a small C program, as a child's peak is never below its parent's."""

    def __init__(self, scratch: Path) -> None:
        self._launcher = build_c(Path(__file__).with_suffix(".c"), scratch / "meter")

    def usage(self, command: Command) -> Usage:
        report = run([*self._launcher, *command]).expect_status(0)
        status, microseconds, kibibytes = map(int, report.stdout.split())
        outcome = Outcome(command, status, "", report.stderr)
        return Usage(outcome, microseconds / 1e6, kibibytes * 1024)

    def peak_bytes(self, command: Command) -> int:
        """Of a command that must succeed."""
        usage = self.usage(command)
        usage.outcome.expect_status(0)
        return usage.peak_bytes

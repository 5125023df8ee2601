"""The most memory that a command has resident at once."""
from pathlib import Path

from bench.toolchains import build_c
from harness.process import Command, output_of


class MemoryMeter:
    """Starts commands from a small C program, as a child's peak is never below its parent's."""

    def __init__(self, scratch: Path) -> None:
        self._launcher = build_c(Path(__file__).with_suffix(".c"), scratch / "peak_memory")

    def peak_bytes(self, command: Command) -> int:
        return int(output_of([*self._launcher, *command])) * 1024

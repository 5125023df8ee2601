"""The standard library beside Rust's, on small, medium and large inputs."""
import math
from dataclasses import dataclass
from pathlib import Path

from bench.table import Comparison
from bench.toolchains import build_all
from harness.compiler import Compiler
from harness.failure import Failure
from harness.process import Command, output_of, scratch_folder

LIBRARY = Path(__file__).resolve().parent / "library"
SIZES = (100, 100_000, 10_000_000)
# A small case is repeated until it has handled this many elements.
LEAST_ELEMENTS = 5_000_000
ROUNDS = 2

SMALL_SIZE, SMALL_REPEATS = 1000, 2


@dataclass(frozen=True)
class Sample:
    seconds: float
    checksum: str


def small_checksums() -> dict[str, str]:
    """Every case, with its checksum for SMALL_SIZE and SMALL_REPEATS."""
    rows = (line.split() for line in (LIBRARY / "expected-small.txt").read_text().splitlines())
    return {case: checksum for case, checksum in rows}


def sample(program: Command, case: str, size: int, repeats: int) -> Sample:
    with scratch_folder() as scratch:
        return sample_in(scratch, program, case, size, repeats)


def sample_in(folder: Path, program: Command, case: str, size: int, repeats: int) -> Sample:
    """The program times itself, which leaves out its start and the making of its input."""
    printed = output_of([*program, case, str(size), str(repeats)], folder=folder)
    nanoseconds, checksum = printed.split()
    return Sample(int(nanoseconds) / 1e9, checksum)


def measure(compiler: Compiler, names: list[str]) -> None:
    print("Times are for one element, so a column that grows shows a cost that is not linear.")
    table = Comparison(("Rust",))
    with scratch_folder() as scratch:
        programs = build_all(compiler, LIBRARY, scratch)
        for case in names:
            for size in SIZES:
                _measure_case(table, programs, case, size)
    table.summarize()


def _measure_case(table: Comparison, programs: dict[str, Command], case: str, size: int) -> None:
    repeats = max(1, LEAST_ELEMENTS // size)
    seconds = dict.fromkeys(programs, math.inf)
    checksums = set()
    for _ in range(ROUNDS):
        for name, program in programs.items():
            taken = sample(program, case, size, repeats)
            seconds[name] = min(seconds[name], taken.seconds)
            checksums.add(taken.checksum)
    if len(checksums) > 1:
        raise Failure(f"the checksums of {case} at {size} differ: {', '.join(sorted(checksums))}")
    table.add(f"{case} {size:,}", seconds, f"{seconds['Glen'] * 1e9 / (size * repeats):.2f} ns")

"""The library's packages beside well-known peers, on a small and a large input."""
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bench import package_inputs as inputs
from bench.library_time import Sample, sample_in
from bench.table import Comparison
from bench.toolchains import build_all, build_cpp
from harness.compiler import Compiler
from harness.failure import Failure
from harness.process import Command, scratch_folder

PACKAGES = Path(__file__).resolve().parent / "packages"
CPP_LIBRARIES = ("-lcsv", "-lutf8proc")
SMALL_SIZE = 100
ROUNDS = 5


@dataclass(frozen=True)
class Case:
    peers: tuple[str, ...]
    large_size: int
    write_input: Callable[[Path, int], None] | None = None
    # The default has the small size repeated until it has handled as much as the large one.
    most_repeats: float = math.inf


CASES = {
    "json_read_records": Case(("C++", "lax"), 200_000, inputs.json_records),
    "json_read_numbers": Case(("C++", "lax"), 1_000_000, inputs.json_numbers),
    "json_read_prose": Case(("C++", "lax"), 200_000, inputs.json_prose),
    "json_write_records": Case(("C++",), 200_000, inputs.json_records),
    "json_write_numbers": Case(("C++",), 1_000_000, inputs.json_numbers),
    "json_write_prose": Case(("C++",), 200_000, inputs.json_prose),
    "csv_read": Case(("C++",), 500_000, inputs.table),
    "csv_write": Case(("C++",), 500_000, inputs.table),
    "dates": Case(("C++",), 500_000),
    "fold_case": Case(("C++",), 1_000_000, inputs.prose),
    "sorted_map": Case(("Rust",), 1_000_000),
    "group_by": Case(("Rust",), 5_000_000),
    "iterators": Case(("Rust",), 20_000_000),
    "base64": Case((), 2_000_000, inputs.prose),
    "square_roots": Case((), 20_000_000),
    "flags": Case((), 200_000),
    "walk": Case((), 10_000, inputs.tree),
    "process": Case((), 100_000_000, most_repeats=50),
    "net": Case((), 20_000),
}


def build_peer(scratch: Path, name: str, *options: str) -> Command:
    return build_cpp(PACKAGES / "main.cpp", scratch / name, *options, *CPP_LIBRARIES)


def measure(compiler: Compiler, names: list[str]) -> None:
    print("Times are for one item. `lax` is RapidJSON as it comes, with fewer guarantees.")
    table = Comparison(("C++", "lax", "Rust"))
    with scratch_folder() as scratch:
        programs = build_all(compiler, PACKAGES, scratch)
        programs["C++"] = build_peer(scratch, "strict", "-DSTRICT_JSON")
        programs["lax"] = build_peer(scratch, "lax")
        for name in names:
            case = CASES[name]
            for size in (SMALL_SIZE, case.large_size):
                repeats = int(min(case.large_size // size, case.most_repeats))
                samples = compare(programs, name, size, repeats, ROUNDS)
                seconds = {program: taken.seconds for program, taken in samples.items()}
                each = seconds["Glen"] * 1e9 / (size * repeats)
                table.add(f"{name} {size:.0e}".replace("+0", ""), seconds, f"{each:.2f} ns")
    table.summarize()


def compare(programs: dict[str, Command], name: str, size: int, repeats: int,
            rounds: int) -> dict[str, Sample]:
    """The best sample of each program that has the case. They must agree on the checksum."""
    case = CASES[name]
    samples: dict[str, list[Sample]] = {
        program: [] for program in ("Glen", *case.peers) if program in programs}
    with scratch_folder() as scratch:
        if case.write_input:
            case.write_input(scratch / "input", size)
        for _ in range(rounds):
            for program, taken in samples.items():
                taken.append(sample_in(scratch, programs[program], name, size, repeats))
    checksums = {sample.checksum for taken in samples.values() for sample in taken}
    if len(checksums) > 1:
        raise Failure(f"the checksums of {name} at {size} differ: {', '.join(sorted(checksums))}")
    return {program: min(taken, key=lambda sample: sample.seconds)
            for program, taken in samples.items()}

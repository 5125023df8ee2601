"""How long the compiler takes on generated programs, beside gcc, clang and rustc, and on the
examples."""
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bench.generated_application import application
from bench.generated_program import large_program
from bench.sources import Sources, write_sources
from bench.table import Comparison, milliseconds, print_row
from bench.timing import race
from bench.toolchains import RUST_EDITION, find_rustc
from harness.compiler import CLANG, OPTIMIZATION_LEVELS, Compiler
from harness.failure import expect_text
from harness.layout import EXAMPLES
from harness.process import Command, output_of, scratch_folder

C_COMPILERS = {"gcc": "gcc", "clang": CLANG}


@dataclass(frozen=True)
class Job:
    generate: Callable[[int], Sources]
    lines: int
    # None only checks the program.
    level: int | None
    rounds: int


JOBS = {
    "tiny-O2": Job(large_program, lines=0, level=2, rounds=10),
    "10k-O2": Job(large_program, lines=10_000, level=2, rounds=2),
    "100k-O0": Job(large_program, lines=100_000, level=0, rounds=1),
    "100k-check": Job(large_program, lines=100_000, level=None, rounds=2),
    "app-check": Job(application, lines=10_000, level=None, rounds=2),
    "app-O0": Job(application, lines=10_000, level=0, rounds=2),
    "app-O2": Job(application, lines=10_000, level=2, rounds=1),
}
EXAMPLE_PROGRAMS = {
    path.stem: path for path in sorted(EXAMPLES.iterdir())
    if path.suffix == ".glen" or (path / "main.glen").exists()}
NAMES = [*JOBS, *EXAMPLE_PROGRAMS]


def write(folder: Path, name: str) -> None:
    """The examples are on disk already."""
    if job := JOBS.get(name):
        write_sources(folder / name, job.generate(job.lines))


def measure(compiler: Compiler, names: list[str]) -> None:
    if jobs := [name for name in names if name in JOBS]:
        _measure_jobs(compiler, jobs)
    if examples := [name for name in names if name in EXAMPLE_PROGRAMS]:
        _measure_examples(compiler, examples)


def _measure_jobs(compiler: Compiler, names: list[str]) -> None:
    table = Comparison((*C_COMPILERS, "rustc"))
    for name in names:
        with scratch_folder() as scratch:
            write(scratch, name)
            table.add(name, _time_job(compiler, JOBS[name], scratch / name))


def _measure_examples(compiler: Compiler, names: list[str]) -> None:
    print_row("", "check", *OPTIMIZATION_LEVELS)
    for name in names:
        source = EXAMPLE_PROGRAMS[name]
        with scratch_folder() as scratch:
            commands: dict[str, Command] = {"check": [compiler.binary, "check", source]}
            for level in OPTIMIZATION_LEVELS:
                commands[level] = [compiler.binary, "build", source, level, "-o", scratch / name]
            print_row(name, *map(milliseconds, race(commands).values()))


def _time_job(compiler: Compiler, job: Job, folder: Path) -> dict[str, float]:
    if job.level is None:
        return race(_check_commands(compiler, folder), job.rounds)
    seconds = race(build_commands(compiler, folder, job.level), job.rounds)
    for name in seconds:
        expect_text(f"the output of the program that {name} built, beside Glen's,",
                    output_of([folder / "Glen"]), output_of([folder / name]))
    return seconds


def build_commands(compiler: Compiler, folder: Path, level: int) -> dict[str, Command]:
    """Each command writes an executable into `folder`, under its own key."""
    commands: dict[str, Command] = {
        "Glen": [compiler.binary, "build", folder / "main.glen", f"-O{level}"]}
    for name, command in _c_commands(folder).items():
        commands[name] = [*command, f"-O{level}", "-fwrapv"]
    if rustc := find_rustc():
        commands["rustc"] = [rustc, RUST_EDITION, folder / "main.rs", f"-Copt-level={level}",
                             "-Coverflow-checks=off"]
    return {name: [*command, "-o", folder / name] for name, command in commands.items()}


def _check_commands(compiler: Compiler, folder: Path) -> dict[str, Command]:
    commands: dict[str, Command] = {"Glen": [compiler.binary, "check", folder / "main.glen"]}
    for name, command in _c_commands(folder).items():
        commands[name] = [*command, "-fsyntax-only"]
    if rustc := find_rustc():
        commands["rustc"] = [
            rustc, RUST_EDITION, folder / "main.rs", "--emit=metadata", "--out-dir", folder]
    return commands


def _c_commands(folder: Path) -> dict[str, Command]:
    """Empty for a program that has no C twin."""
    source = folder / "main.c"
    return {name: [binary, source] for name, binary in C_COMPILERS.items() if source.exists()}

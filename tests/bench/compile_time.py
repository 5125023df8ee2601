"""How long the compiler takes on generated programs, beside gcc, clang and rustc."""
from dataclasses import dataclass
from pathlib import Path

from bench.generated_program import large_program
from bench.sources import write_sources
from bench.table import Comparison
from bench.timing import race
from bench.toolchains import find_rustc
from harness.compiler import CLANG, Compiler
from harness.failure import expect_text
from harness.process import Command, output_of, scratch_folder

C_COMPILERS = {"gcc": "gcc", "clang": CLANG}


@dataclass(frozen=True)
class Job:
    lines: int
    # None only checks the program.
    level: int | None
    rounds: int


JOBS = {
    "tiny-O2": Job(lines=0, level=2, rounds=10),
    "10k-O2": Job(lines=10_000, level=2, rounds=2),
    "100k-O0": Job(lines=100_000, level=0, rounds=1),
    "100k-check": Job(lines=100_000, level=None, rounds=2),
}


def measure(compiler: Compiler, names: list[str]) -> None:
    table = Comparison((*C_COMPILERS, "rustc"))
    for name in names:
        with scratch_folder() as folder:
            table.add(name, _time_job(compiler, JOBS[name], folder))


def _time_job(compiler: Compiler, job: Job, folder: Path) -> dict[str, float]:
    write_sources(folder, large_program(job.lines))
    if job.level is None:
        return race(_check_commands(compiler, folder), job.rounds)
    seconds = race(build_commands(compiler, folder, job.level), job.rounds)
    for name in seconds:
        expect_text(f"the output of the program that {name} built",
                    output_of([folder / "gcc"]), output_of([folder / name]))
    return seconds


def build_commands(compiler: Compiler, folder: Path, level: int) -> dict[str, Command]:
    """Each command writes an executable into `folder`, under its own key."""
    commands: dict[str, Command] = {
        "Glen": [compiler.binary, "build", folder / "main.glen", f"-O{level}"]}
    for name, binary in C_COMPILERS.items():
        commands[name] = [binary, folder / "main.c", f"-O{level}", "-fwrapv"]
    if rustc := find_rustc():
        commands["rustc"] = [
            rustc, folder / "main.rs", f"-Copt-level={level}", "-Coverflow-checks=off"]
    return {name: [*command, "-o", folder / name] for name, command in commands.items()}


def _check_commands(compiler: Compiler, folder: Path) -> dict[str, Command]:
    commands: dict[str, Command] = {"Glen": [compiler.binary, "check", folder / "main.glen"]}
    for name, binary in C_COMPILERS.items():
        commands[name] = [binary, folder / "main.c", "-fsyntax-only"]
    if rustc := find_rustc():
        commands["rustc"] = [rustc, folder / "main.rs", "--emit=metadata", "--out-dir", folder]
    return commands

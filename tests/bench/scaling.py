"""How the compiler's processor time and memory grow when a program grows fourfold in one way."""
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bench import shapes
from bench.meter import Meter, Usage
from bench.sources import write_sources
from bench.table import mebibytes, milliseconds, print_row, ratio
from harness.compiler import MOST_ADDRESS_SPACE, Compiler
from harness.failure import expect_text
from harness.process import Command, output_of, scratch_folder

GROWTH = 4
MOST_SECONDS = 60
TIMED_OUT_STATUS = 124
LIMITS = ("timeout", str(MOST_SECONDS), "prlimit", "--core=0", f"--as={MOST_ADDRESS_SPACE}")


@dataclass(frozen=True)
class Shape:
    generate: Callable[[int], shapes.Program]
    largest: int
    jobs: tuple[str, ...] = ("check", "-O0", "-O2")

    def sizes(self) -> tuple[int, int]:
        return self.largest // GROWTH, self.largest


SHAPES = {
    "lines": Shape(shapes.lines, 40_000),
    "million_lines": Shape(shapes.lines, 1_000_000, jobs=("check", "-O0")),
    "statements": Shape(shapes.statements, 50_000),
    "plain_locals": Shape(shapes.plain_locals, 50_000),
    "owning_locals": Shape(shapes.owning_locals, 50_000),
    "overloads": Shape(shapes.overloads, 5000),
    "enum_match": Shape(shapes.enum_match, 5000),
    "integer_match": Shape(shapes.integer_match, 5000),
    "string_match": Shape(shapes.string_match, 5000),
    "constant_array": Shape(shapes.constant_array, 1_000_000),
    "files": Shape(shapes.files, 2000),
    "packages": Shape(shapes.packages, 2000),
    "method_chain": Shape(shapes.method_chain, 1000),
    "generic_chain": Shape(shapes.generic_chain, 1000),
    "nested_types": Shape(shapes.nested_types, 1000),
    "impls": Shape(shapes.impls, 5000),
    "lambdas": Shape(shapes.lambdas, 5000),
    "short_loops": Shape(shapes.short_loops, 640),
    "inner_loops": Shape(shapes.inner_loops, 640),
    "type_ring": Shape(shapes.type_ring, 2000),
    "ref_targets": Shape(shapes.ref_targets, 1000),
}


def write(folder: Path, name: str) -> None:
    for size in SHAPES[name].sizes():
        write_sources(folder / f"{name}-{size}", SHAPES[name].generate(size).sources)


def measure(compiler: Compiler, names: list[str]) -> None:
    print_row("", "CPU at n", f"at {GROWTH}n", "growth", "memory at n", f"at {GROWTH}n", "growth")
    with scratch_folder() as scratch:
        meter = Meter(scratch)
        for name in names:
            shape = SHAPES[name]
            programs = [shape.generate(size) for size in shape.sizes()]
            print(f"{name}, n = {shape.sizes()[0]:,}")
            for job in shape.jobs:
                _report(job, *(_compile(compiler, meter, program, job) for program in programs))


def _compile(compiler: Compiler, meter: Meter, program: shapes.Program, job: str) -> Usage:
    with scratch_folder() as scratch:
        folder, executable = scratch / "sources", scratch / "program"
        write_sources(folder, program.sources)
        words: Command = (
            ["check", folder] if job == "check" else ["build", folder, job, "-o", executable])
        usage = meter.usage([*LIMITS, compiler.binary, *words])
        if usage.outcome.status == 0 and job != "check" and program.answer is not None:
            expect_text(f"the output at {job}", f"{program.answer}\n", output_of([executable]))
    return usage


def _report(job: str, small: Usage, large: Usage) -> None:
    failed = [usage.outcome for usage in (small, large) if usage.outcome.status != 0]
    time_growth = None if failed else large.seconds / small.seconds
    memory_growth = None if failed else large.peak_bytes / small.peak_bytes
    print_row(f"  {job}", _time(small), _time(large), ratio(time_growth),
              mebibytes(small.peak_bytes), mebibytes(large.peak_bytes), ratio(memory_growth))
    if failed and failed[0].stderr:
        print(f"    {failed[0].stderr.splitlines()[0]}")


def _time(usage: Usage) -> str:
    status = usage.outcome.status
    if status == TIMED_OUT_STATUS:
        return f"over {MOST_SECONDS} s"
    return f"status {status}" if status else milliseconds(usage.seconds)

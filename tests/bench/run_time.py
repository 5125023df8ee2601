"""The run time of whole programs, beside their twins in other languages."""
from bench.table import Comparison
from bench.timing import race
from bench.toolchains import build_all, build_glen
from bench.workload import Size, workloads_of
from harness.compiler import Compiler
from harness.process import Command, scratch_folder
from harness.reports import check_counts


def checked_race(programs: dict[str, Command], size: Size) -> dict[str, float]:
    """Times the programs, after each has printed the right output."""
    for program in programs.values():
        size.check(program)
    return race({name: size.command(program) for name, program in programs.items()})


def measure(suite: str, compiler: Compiler, names: list[str]) -> None:
    table = Comparison(("C", "Rust", "C#"))
    for name in names:
        workload = workloads_of(suite)[name]
        with scratch_folder() as scratch:
            programs = build_all(compiler, workload.folder, scratch)
            if workload.cached:
                table.add(f"{name}, cached", checked_race(programs, workload.cached))
            table.add(name, checked_race(programs, workload.full))
    table.summarize()


def measure_systems(compiler: Compiler, names: list[str]) -> None:
    measure("systems", compiler, names)
    if "log_parse" in names:
        print(f"log_parse allocates {parser_loop_allocations(compiler)} times in its loop")


def parser_loop_allocations(compiler: Compiler) -> int:
    """How many more allocations log_parse makes when it parses its text many more times."""
    workload = workloads_of("systems")["log_parse"]
    with scratch_folder() as scratch:
        source = workload.folder / "main.glen"
        program = build_glen(compiler, source, scratch / "glen", "--count-checks")
        few, many = (check_counts(size.check(program).stderr)["allocations"]
                     for size in (workload.small, workload.full))
    return many - few

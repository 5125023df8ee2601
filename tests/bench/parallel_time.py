"""Parallel loops on two threads and on one, and channels and mutexes, beside Rust's."""
from pathlib import Path

from bench.run_time import checked_race
from bench.table import Comparison, milliseconds, print_row, ratio
from bench.timing import race
from bench.toolchains import build_all, build_glen
from bench.workload import workloads_of
from harness.compiler import Compiler
from harness.layout import EXAMPLES
from harness.process import Command, scratch_folder

NAMES = ["ray_tracer", *workloads_of("parallel")]
PICTURE_WIDTH = "1600"
# Threads that must find two free cores at once need more tries than one thread does.
ROUNDS = 5
# More arguments for a workload of the `tasks` suite. Its own are in workloads.tsv.
OTHER_SHAPES = {"channel": {"  capacity 16": "500000 16 1", "  capacity 1": "20000 1 1",
                            "  four senders": "500000 128 4"}}


def measure(compiler: Compiler, names: list[str]) -> None:
    print_row("", "1 thread", "2 threads", "speed-up", "Rust / Glen")
    for name in names:
        with scratch_folder() as scratch:
            commands = _prepare(compiler, name, scratch)
            runs = {"alone": _on_threads(1, commands["Glen"])}
            runs |= {language: _on_threads(2, command) for language, command in commands.items()}
            seconds = race(runs, ROUNDS)
        one, two = seconds["alone"], seconds["Glen"]
        print_row(name, milliseconds(one), milliseconds(two), ratio(one / two),
                  ratio(seconds["Rust"] / two if "Rust" in seconds else None))


def _on_threads(count: int, command: Command) -> Command:
    """The Rust twins read the same variable."""
    return ["env", f"GLEN_THREADS={count}", *command]


def _prepare(compiler: Compiler, name: str, scratch: Path) -> dict[str, Command]:
    if name == "ray_tracer":
        program = build_glen(compiler, EXAMPLES / "ray_tracer.glen", scratch / name)
        return {"Glen": [*program, scratch / "picture.ppm", PICTURE_WIDTH]}
    workload = workloads_of("parallel")[name]
    programs = build_all(compiler, workload.folder, scratch)
    for program in programs.values():
        workload.full.check(_on_threads(2, program))
    return {language: workload.full.command(program) for language, program in programs.items()}


def measure_tasks(compiler: Compiler, names: list[str]) -> None:
    table = Comparison(("Rust",))
    for name in names:
        workload = workloads_of("tasks")[name]
        with scratch_folder() as scratch:
            programs = build_all(compiler, workload.folder, scratch)
            table.add(name, checked_race(programs, workload.full))
            for label, arguments in OTHER_SHAPES.get(name, {}).items():
                table.add(label, race({language: [*program, *arguments.split()]
                                       for language, program in programs.items()}, ROUNDS))

"""How much faster `parallel foreach` is on two threads than on one."""
from pathlib import Path

from bench.table import milliseconds, print_row, ratio
from bench.timing import race
from bench.toolchains import build_glen
from bench.workload import workloads_of
from harness.compiler import Compiler
from harness.layout import EXAMPLES
from harness.process import Command, scratch_folder

NAMES = ["ray_tracer", *workloads_of("parallel")]
PICTURE_WIDTH = "1600"


def measure(compiler: Compiler, names: list[str]) -> None:
    print_row("", "1 thread", "2 threads", "speed-up")
    for name in names:
        with scratch_folder() as scratch:
            command = _prepare(compiler, name, scratch)
            one, two = race({n: ["env", f"GLEN_THREADS={n}", *command] for n in "12"}).values()
        print_row(name, milliseconds(one), milliseconds(two), ratio(one / two))


def _prepare(compiler: Compiler, name: str, scratch: Path) -> Command:
    if name == "ray_tracer":
        program = build_glen(compiler, EXAMPLES / "ray_tracer.glen", scratch / name)
        return [*program, scratch / "picture.ppm", PICTURE_WIDTH]
    workload = workloads_of("parallel")[name]
    program = build_glen(compiler, workload.folder / "main.glen", scratch / name)
    workload.full.check(program)
    return workload.full.command(program)

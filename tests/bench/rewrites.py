"""Whether a kernel keeps its speed when its hot function is written in another ordinary way."""
import re
from pathlib import Path

from bench.run_time import checked_race
from bench.table import milliseconds, print_row, ratio
from bench.toolchains import build_glen
from bench.workload import Workload, all_workloads
from harness.compiler import Compiler
from harness.failure import Failure
from harness.process import scratch_folder

REWRITTEN = {workload.name: workload for workload in all_workloads()
             if (workload.folder / "rewrites").is_dir()}


def write_variants(workload: Workload, scratch: Path) -> dict[str, Path]:
    """The workload's source, and a copy for each rewrite.

    A rewrite starts with a function, and takes the place of the one that has the same first line.
    """
    variants = {"original": workload.folder / "main.glen"}
    original = variants["original"].read_text()
    for path in sorted((workload.folder / "rewrites").glob("*.glen")):
        rewrite = path.read_text()
        first_line = re.escape(rewrite.partition("\n")[0])
        function = re.search(f"^{first_line}$.*?^}}\n", original, re.MULTILINE | re.DOTALL)
        if not function:
            raise Failure(f"{path} starts with no function of {workload.name}")
        variants[path.stem] = scratch / path.name
        variants[path.stem].write_text(original.replace(function[0], rewrite))
    return variants


def measure(compiler: Compiler, names: list[str]) -> None:
    print_row("", "native", "speed kept", "portable", "speed kept")
    for name in names:
        with scratch_folder() as scratch:
            _measure_workload(compiler, REWRITTEN[name], scratch)


def _measure_workload(compiler: Compiler, workload: Workload, scratch: Path) -> None:
    sources = write_variants(workload, scratch)
    times = []
    for portable in (False, True):
        programs = {variant: build_glen(compiler, source, scratch / variant, portable=portable)
                    for variant, source in sources.items()}
        times.append(checked_race(programs, workload.full))
    for variant in sources:
        cells = [cell for seconds in times for cell in (
            milliseconds(seconds[variant]), ratio(seconds["original"] / seconds[variant]))]
        print_row(workload.name if variant == "original" else f"  {variant}", *cells)

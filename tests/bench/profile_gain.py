"""What the applications gain from a profile of a smaller run, and what C gains from clang's."""
import statistics
from pathlib import Path

from bench.run_time import checked_race
from bench.table import print_row, ratio
from bench.toolchains import build_c, build_glen
from bench.workload import Workload, workloads_of
from harness.compiler import Compiler
from harness.process import Command, output_of, scratch_folder

# The run that is timed is this many times as large as the one that is profiled.
SCALE = 4


def measure(compiler: Compiler, names: list[str]) -> None:
    print_row("", "Glen's gain", "clang's gain")
    glen, clang = [], []
    for name in names:
        workload = workloads_of("apps")[name]
        with scratch_folder() as scratch:
            seconds = checked_race(_build_all(compiler, workload, scratch), workload.full)
        glen.append(seconds["Glen"] / seconds["guided Glen"])
        clang.append(seconds["C"] / seconds["guided C"])
        print_row(name, ratio(glen[-1]), ratio(clang[-1]))
    print_row("geometric mean", *(ratio(statistics.geometric_mean(each)) for each in (glen, clang)))
    print_row("median", *(ratio(statistics.median(each)) for each in (glen, clang)))


def _build_all(compiler: Compiler, workload: Workload, scratch: Path) -> dict[str, Command]:
    size = str(max(int(workload.full.arguments) // SCALE, 1))
    glen, glen_profile = workload.folder / "main.glen", scratch / "glen.profile"
    output_of([compiler.binary, "profile", glen, "-o", glen_profile, "--", size])

    c, raw, c_profile = workload.folder / "main.c", scratch / "raw", scratch / "c.profdata"
    output_of([*build_c(c, scratch / "counting", f"-fprofile-generate={raw}"), size])
    output_of(["llvm-profdata-22", "merge", raw, "-o", c_profile])
    return {
        "Glen": build_glen(compiler, glen, scratch / "glen"),
        "guided Glen": build_glen(compiler, glen, scratch / "guided", f"--profile={glen_profile}"),
        "C": build_c(c, scratch / "c"),
        "guided C": build_c(c, scratch / "guided_c", f"-fprofile-use={c_profile}"),
    }

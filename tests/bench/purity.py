"""What `pure` is worth: pointer-heavy programs with and without it, beside unchecked C."""
import re
from pathlib import Path

from bench.run_time import checked_race
from bench.table import milliseconds, print_row, ratio
from bench.toolchains import build_c, build_glen
from bench.workload import Workload, workloads_of
from harness.compiler import Compiler
from harness.process import scratch_folder
from harness.reports import check_counts


def write_variants(workload: Workload, scratch: Path) -> dict[str, Path]:
    """The workload's source, and a copy that differs only in lacking the word `pure`."""
    pure, impure = workload.folder / "main.glen", scratch / "impure.glen"
    impure.write_text(re.sub(r"\bpure (?=func|block)", "", pure.read_text()))
    return {"pure": pure, "impure": impure}


def measure(compiler: Compiler, names: list[str]) -> None:
    print_row("", "Glen", "C / Glen", "gen. checks")
    for name in names:
        with scratch_folder() as scratch:
            _measure_workload(compiler, workloads_of("regions")[name], scratch)


def _measure_workload(compiler: Compiler, workload: Workload, scratch: Path) -> None:
    sources = write_variants(workload, scratch)
    programs = {variant: build_glen(compiler, source, scratch / variant)
                for variant, source in sources.items()}
    programs["C"] = build_c(workload.folder / "main.c", scratch / "c")
    seconds = checked_race(programs, workload.full)

    for variant, source in sources.items():
        counting = build_glen(compiler, source, scratch / "counting", "--count-checks")
        checks = check_counts(workload.full.check(counting).stderr)["generation"]
        print_row(f"{workload.name}, {variant}", milliseconds(seconds[variant]),
                  ratio(seconds["C"] / seconds[variant]), f"{checks:,}")

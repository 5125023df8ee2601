"""The `run` suite: the time and peak memory of whole programs, and the chart of their ratios."""
from bench import chart
from bench.meter import Meter
from bench.run_time import checked_race
from bench.table import Comparison, mebibytes
from bench.toolchains import build_all
from bench.workload import workloads_of
from harness.compiler import Compiler
from harness.layout import PROJECT
from harness.process import scratch_folder

WORKLOADS = workloads_of("run")
CHART = PROJECT / "docs/speed.svg"
METERED = ("Glen", "C")


def measure(compiler: Compiler, names: list[str]) -> None:
    table = Comparison(("C", "Rust", "C#"), [f"{language} memory" for language in METERED])
    with scratch_folder() as scratch:
        meter = Meter(scratch)
        for name in names:
            size = WORKLOADS[name].full
            programs = build_all(compiler, WORKLOADS[name].folder, scratch)
            seconds = checked_race(programs, size)
            peaks = [meter.peak_bytes(size.command(programs[language])) for language in METERED]
            table.add(name, seconds, extras=[mebibytes(peak) for peak in peaks])
    table.summarize()
    if set(names) == set(WORKLOADS):
        CHART.write_text(chart.draw({**table.rows, "geometric mean": table.means()}))
        print(f"drew {CHART.relative_to(PROJECT)}")

"""The `apps` and `run` suites: the time and peak memory of whole programs."""
from bench import chart
from bench.meter import Meter
from bench.run_time import checked_race
from bench.table import Comparison, mebibytes
from bench.toolchains import build_all
from bench.workload import Workload, workloads_of
from harness.compiler import Compiler
from harness.layout import PROJECT
from harness.process import scratch_folder

APPLICATIONS = workloads_of("apps")
KERNELS = workloads_of("run")
# The kernels whose gain depends on just how they are written.
FRAGILE_KERNELS = ("cellular", "mandelbrot")
CHART = PROJECT / "docs/speed.svg"
METERED = ("Glen", "C")


def measure_applications(compiler: Compiler, names: list[str]) -> None:
    table = _measure(compiler, [APPLICATIONS[name] for name in names], ("C", "Rust"))
    if set(names) == set(APPLICATIONS):
        CHART.write_text(chart.draw({**table.rows, **table.averages()}))
        print(f"drew {CHART.relative_to(PROJECT)}")


def measure_kernels(compiler: Compiler, names: list[str]) -> None:
    table = _measure(compiler, [KERNELS[name] for name in names], ("C", "Rust", "C#"))
    if set(names) == set(KERNELS):
        table.summarize(without=FRAGILE_KERNELS)


def _measure(compiler: Compiler, workloads: list[Workload], peers: tuple[str, ...]) -> Comparison:
    table = Comparison(peers, [f"{language} memory" for language in METERED])
    with scratch_folder() as scratch:
        meter = Meter(scratch)
        for workload in workloads:
            size = workload.full
            programs = build_all(compiler, workload.folder, scratch)
            seconds = checked_race(programs, size)
            peaks = [meter.peak_bytes(size.command(programs[language])) for language in METERED]
            table.add(workload.name, seconds, extras=[mebibytes(peak) for peak in peaks])
    table.summarize()
    return table

"""Builds a program in each way, and compares what the builds do with the interpreter."""
import random
import subprocess
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from fuzz.oracle import UNDECIDED, Oracle
from fuzz.runs import Run, runs_of_process
from harness.compiler import SELF_CHECKS, TRAP_STATUS, Compiler
from harness.failure import Failure, expect_text
from harness.process import run
from loops.arguments import random_arguments
from loops.kernel import Kernel
from loops.passes import count_changed_kernels
from loops.program import PRELUDE, TOO_LONG_STATUS, metered, source_of, source_of_one

SOURCE_NAME = "loops.glen"
# Only a build that names no processor has copies of its loops for AVX2.
PORTABLE = "-O2"
OPTIMIZED = (PORTABLE, "-O2 --cpu native", "-O2 --cpu x86-64-v2")
# The runtime asks glibc what the processor has, so this makes a portable build pass its copies by.
WITHOUT_AVX2 = {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2"}
# How many runs of each kernel are compared, by their status, and how many are tried to find them.
QUOTAS = {0: 12, TRAP_STATUS: 4}
MOST_TRIES = 40
MOST_STEPS = 50_000_000

FINISHED = "runs finished"

Words = tuple[str, ...]


@dataclass(frozen=True)
class Builds:
    """Only the `-O0` one counts its iterations, since a count would change the loops under test."""

    compiler: Compiler
    kernels: Sequence[Kernel]
    folder: Path
    unoptimized: Path
    optimized: dict[str, Path]
    # How many of the kernels each pass changed in the portable build.
    changed: Counter[str]

    @staticmethod
    def of(compiler: Compiler, kernels: Sequence[Kernel], folder: Path) -> "Builds":
        reports = {}

        def build(source: str, options: str) -> Path:
            (folder / SOURCE_NAME).write_text(PRELUDE + source)
            output = folder / f"loops{options.replace(' ', '')}"
            explain = ["--explain-loops"] if options == PORTABLE else []
            reports[options] = compiler.invoke(
                "build", SOURCE_NAME, *options.split(), *explain, *SELF_CHECKS, "-o", output,
                folder=folder).expect_status(0).stdout
            return output

        source = source_of(kernels)
        unoptimized = build(metered(source), "-O0")
        optimized = {options: build(source, options) for options in OPTIMIZED}
        return Builds(compiler, kernels, folder, unoptimized, optimized,
                      count_changed_kernels(reports[PORTABLE], PRELUDE + source))

    def compare(self, kernel: Kernel, dice: random.Random) -> Counter[str]:
        """Counts the runs that agreed, by how they ended, or fails at the first that does not."""
        unoptimized = self._short_runs(kernel, dice)
        counts: Counter[str] = Counter()
        for words, expected in zip(unoptimized, self._interpret(kernel, list(unoptimized))):
            if expected.status in UNDECIDED:
                counts[f"runs {UNDECIDED[expected.status]}"] += 1
                expected = unoptimized[words]
            runs = {"-O0": unoptimized[words]} | {
                options: _run_once(program, words) for options, program in self.optimized.items()}
            runs[f"{PORTABLE} without AVX2"] = _run_once(
                self.optimized[PORTABLE], words, WITHOUT_AVX2)
            for options, actual in runs.items():
                expect_text(f"with the arguments {' '.join(words)}, the run at {options}",
                            str(expected), str(actual))
            counts["runs trapped" if expected.status else FINISHED] += 1
        return counts

    def _short_runs(self, kernel: Kernel, dice: random.Random) -> dict[Words, Run]:
        """Arguments that need few enough iterations, each with its run at `-O0`."""
        runs = {}
        statuses: Counter[int] = Counter()
        for _ in range(MOST_TRIES):
            words = tuple(str(number) for number in (kernel.number, *random_arguments(dice)))
            found = _run_once(self.unoptimized, words)
            if found.status == TOO_LONG_STATUS:
                continue
            if found.status not in QUOTAS:
                raise Failure(f"with the arguments {' '.join(words)}, a run ended badly:\n{found}")
            if statuses[found.status] < QUOTAS[found.status]:
                runs[words] = found
                statuses[found.status] += 1
            if statuses[0] == QUOTAS[0]:
                break
        return runs

    def _interpret(self, kernel: Kernel, word_lists: Sequence[Words]) -> list[Run]:
        source = self.folder / SOURCE_NAME
        source.write_text(PRELUDE + source_of_one(kernel, self.kernels))
        return Oracle(self.compiler, MOST_STEPS).run_each(source, word_lists)


def _run_once(program: Path, words: Words, environment: Mapping[str, str] | None = None) -> Run:
    outcome = run([program, *words], environment=environment, stderr=subprocess.STDOUT)
    return runs_of_process(outcome.stdout, outcome.status, planned_count=1)[0]

"""Builds a program in each way, and compares what the builds do."""
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.compiler import SELF_CHECKS, TRAP_STATUS, Compiler
from harness.failure import expect_text
from harness.process import Outcome, run
from loops.arguments import random_arguments
from loops.kernel import Kernel
from loops.program import PRELUDE, TOO_LONG_STATUS, metered, source_of

OPTIMIZED = ("-O2", "-O2 --cpu native")
# How many runs of each kernel are compared, by their status, and how many are tried to find them.
QUOTAS = {0: 12, TRAP_STATUS: 4}
MOST_TRIES = 40


@dataclass(frozen=True)
class Builds:
    """Only the reference counts its rounds, since a count would change the loops under test."""

    reference: Path
    optimized: dict[str, Path]

    @staticmethod
    def of(compiler: Compiler, kernels: Sequence[Kernel], folder: Path) -> "Builds":
        def build(source: str, options: str) -> Path:
            path = folder / "loops.glen"
            path.write_text(PRELUDE + source)
            output = folder / f"loops{options.replace(' ', '')}"
            return compiler.build(path, output, *options.split(), *SELF_CHECKS)

        source = source_of(kernels)
        return Builds(build(metered(source), "-O0"),
                      {options: build(source, options) for options in OPTIMIZED})

    def compare(self, kernel: Kernel, dice: random.Random) -> Counter[int]:
        """Counts the runs that agreed, by their status, or fails at the first that does not."""
        statuses: Counter[int] = Counter()
        for _ in range(MOST_TRIES):
            words = [str(number) for number in (kernel.number, *random_arguments(dice))]
            expected = run([self.reference, *words])
            if expected.status == TOO_LONG_STATUS:
                continue
            if expected.status not in QUOTAS:
                raise expected.failure(f"exited with {expected.status}")
            if statuses[expected.status] < QUOTAS[expected.status]:
                self._expect_same(expected, words)
                statuses[expected.status] += 1
            if statuses[0] == QUOTAS[0]:
                break
        return statuses

    def _expect_same(self, expected: Outcome, words: list[str]) -> None:
        for options, program in self.optimized.items():
            expect_text(f"with the arguments {' '.join(words)}, the run at {options}",
                        _transcript(expected), _transcript(run([program, *words])))


def _transcript(outcome: Outcome) -> str:
    return f"{outcome.stdout}\n{outcome.stderr}\nstatus {outcome.status}"

"""Checks that random programs are safe, and print, trap and exit alike however they are built.

A failure prints the program, to follow prelude.glen. A seed and a number always give the same one.
"""
import argparse
import re
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from fuzz.programs.comparison import Trial
from fuzz.programs.program import Program, random_program, source_of
from fuzz.programs.shrink import shrink
from harness.compiler import Compiler, add_compiler_option
from harness.failure import Failure
from harness.generating import batches_of, tally
from harness.process import map_on_all_cores

PROGRAMS_PER_EXECUTABLE = 250

_ERROR = re.compile(r"error\[.*")


def symptom_of(failure: Failure) -> str:
    """What a smaller program must share with a larger one, to count as failing in the same way."""
    error = _ERROR.search(str(failure))
    return error[0] if error else re.sub(r"\d+", "", str(failure).splitlines()[0])


@dataclass(frozen=True)
class Campaign:
    compiler: Compiler
    seed: int
    shrinks: bool

    def check_numbers(self, numbers: Sequence[int]) -> Counter[str]:
        """One parallel loop changes how a whole executable counts, so those are built apart."""
        programs = [random_program(self.seed, number) for number in numbers]
        groups = ([each for each in programs if each.is_parallel == is_parallel]
                  for is_parallel in (False, True))
        return sum((self._check(group) for group in groups if group), Counter())

    def _check(self, programs: Sequence[Program]) -> Counter[str]:
        """Counts the programs that pass and fail, and the runs by how they end."""
        try:
            trial = Trial.of(self.compiler, programs)
        except Failure as failure:
            return self._find_unbuildable(programs, failure)
        return sum((self._judge(trial, each) for each in programs), Counter())

    def _judge(self, trial: Trial, program: Program) -> Counter[str]:
        try:
            return Counter(["passed", *trial.judge(program)])
        except Failure as failure:
            return self._report([program], failure)

    def _find_unbuildable(self, programs: Sequence[Program], failure: Failure) -> Counter[str]:
        middle = len(programs) // 2
        if middle:
            counts = self._check(programs[:middle]) + self._check(programs[middle:])
            if counts["failed"]:
                return counts
        return self._report(programs, failure)

    def _report(self, programs: Sequence[Program], failure: Failure) -> Counter[str]:
        if self.shrinks and len(programs) == 1:
            symptom = symptom_of(failure)
            programs = [shrink(programs[0], lambda each: self._fails_with(symptom, each))]
            failure = self._failure_alone(programs[0]) or failure
        print(f"FAILED with seed {self.seed}{source_of(programs)}{failure}\n", flush=True)
        return Counter(failed=1)

    def _fails_with(self, symptom: str, program: Program) -> bool:
        failure = self._failure_alone(program)
        return failure is not None and symptom_of(failure) == symptom

    def _failure_alone(self, program: Program) -> Failure | None:
        try:
            Trial.of(self.compiler, [program]).judge(program)
        except Failure as failure:
            return failure
        return None


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m fuzz.programs", description=__doc__)
    add_compiler_option(parser)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--first", type=int, default=0, help="the number of the first program")
    parser.add_argument("--count", type=int, default=150, help="how many programs to make")
    parser.add_argument("--shrink", action="store_true", help="make each failing program small")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    campaign = Campaign(arguments.glen, arguments.seed, arguments.shrink)
    numbers = range(arguments.first, arguments.first + arguments.count)
    batches = batches_of(PROGRAMS_PER_EXECUTABLE, numbers)
    counts: Counter[str] = sum(map_on_all_cores(campaign.check_numbers, batches), Counter())
    passed, failed = counts.pop("passed", 0), counts.pop("failed", 0)
    runs = tally(counts)
    print(f"seed {arguments.seed}: {passed} programs passed and {failed} failed; runs: {runs}")
    return 0 if passed and not failed else 1


if __name__ == "__main__":
    sys.exit(main())

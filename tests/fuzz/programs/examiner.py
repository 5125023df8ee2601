"""Tries a batch of programs that should compile, and reports each one that fails."""
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from fuzz.campaign import FAILED, report_failure
from fuzz.programs.comparison import Trial
from fuzz.programs.program import Program
from fuzz.programs.shrink import shrink
from harness.compiler import Compiler
from harness.failure import Failure

PASSED = "programs passed"

_ERROR = re.compile(r"error\[.*")


def symptom_of(failure: Failure) -> str:
    """What a smaller program must share with a larger one, to count as failing in the same way."""
    error = _ERROR.search(str(failure))
    return error[0] if error else re.sub(r"\d+", "", str(failure).splitlines()[0])


@dataclass(frozen=True)
class Examiner:
    """`origin` says where the programs came from, in a report."""

    compiler: Compiler
    origin: str
    shrinks: bool

    def examine(self, programs: Sequence[Program]) -> Counter[str]:
        """One use of threads changes how a whole executable counts, so those are built apart."""
        groups = ([each for each in programs if each.uses_threads == uses_threads]
                  for uses_threads in (False, True))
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
            return Counter([PASSED, *trial.judge(program)])
        except Failure as failure:
            return self._report([program], failure)

    def _find_unbuildable(self, programs: Sequence[Program], failure: Failure) -> Counter[str]:
        middle = len(programs) // 2
        if middle:
            counts = self._check(programs[:middle]) + self._check(programs[middle:])
            if counts[FAILED]:
                return counts
        return self._report(programs, failure)

    def _report(self, programs: Sequence[Program], failure: Failure) -> Counter[str]:
        if self.shrinks and len(programs) == 1:
            symptom = symptom_of(failure)
            programs = [shrink(programs[0], lambda each: self._fails_with(symptom, each))]
            failure = self._failure_alone(programs[0]) or failure
        numbers = ", ".join(str(each.number) for each in programs)
        return report_failure(f"program {numbers} of {self.origin}",
                              "".join(each.source for each in programs), failure)

    def _fails_with(self, symptom: str, program: Program) -> bool:
        failure = self._failure_alone(program)
        return failure is not None and symptom_of(failure) == symptom

    def _failure_alone(self, program: Program) -> Failure | None:
        try:
            Trial.of(self.compiler, [program]).judge(program)
        except Failure as failure:
            return failure
        return None

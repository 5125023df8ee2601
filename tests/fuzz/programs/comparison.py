"""Builds programs in each way, and judges what the builds do."""
import os
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fuzz.programs.grammar.values import DIALS
from fuzz.programs.program import PRELUDE, Program, source_of
from harness.compiler import SELF_CHECKS, TRAP_STATUS, Compiler
from harness.failure import Failure, expect_text
from harness.process import run, scratch_folder

REFERENCE = "-O0 --poison"
THREADED = "-O2 --poison"
# The last is built as users build, so it frees inline and reuses cells at once.
OPTIMIZED = (THREADED, "-O2 --cpu native")
THREAD_COUNT = 3
# For each run, since one that has lost a check may never end.
RUN_LIMITS = ("--cpu=5", "--core=0")

_END_OF_RUN = re.compile(r"== (\d+)\n")
_TRAP = re.compile(r"^\S+: trap\[(bounds|stale|division)\].*\n\Z", re.MULTILINE)
# A negative or large number, or a byte that is not ASCII. See prelude.glen.
_POISON = re.compile(r"-\d|\d{8}|\\x")


@dataclass(frozen=True)
class Run:
    """One program with one dial. The output has both streams, and a signal's status is negative."""

    output: str
    status: int

    def __str__(self) -> str:
        return f"{self.output}status {self.status}"

    def ending(self) -> str:
        """`finished` or the kind of its trap. Fails if the run was not safe."""
        trap = _TRAP.search(self.output)
        if self.status != (TRAP_STATUS if trap else 0):
            raise Failure(f"a run ended badly:\n{self}")
        if _POISON.search(self.output[:trap.start()] if trap else self.output):
            raise Failure(f"a run printed poison:\n{self}")
        return trap[1] if trap else "finished"

    def in_any_order(self) -> str:
        """What must not depend on the order of a parallel loop's rounds."""
        lines = sorted(self.output.splitlines(keepends=True)) if self.status == 0 else []
        return str(Run("".join(lines), self.status))


# By the program's number, its run with each dial.
Runs = dict[int, list[Run]]


@dataclass(frozen=True)
class Trial:
    """What some programs did. Making one fails only if they cannot be built."""

    reference: Runs
    optimized: dict[str, Runs]
    threaded: Runs

    @staticmethod
    def of(compiler: Compiler, programs: Sequence[Program]) -> "Trial":
        with scratch_folder() as folder:
            (folder / "programs.glen").write_text(PRELUDE + source_of(programs))
            builds = {options: _build(compiler, folder, options)
                      for options in (REFERENCE, *OPTIMIZED)}
            parallel = [each for each in programs if each.is_parallel]
            return Trial(_run_all(builds[REFERENCE], programs),
                         {each: _run_all(builds[each], programs) for each in OPTIMIZED},
                         _run_all(builds[THREADED], parallel, THREAD_COUNT))

    def judge(self, program: Program) -> list[str]:
        """Gives how each of its runs ended, or fails at the first that is wrong."""
        expected = self.reference[program.number]
        endings = [each.ending() for each in expected]
        for options, runs in self.optimized.items():
            for dial, actual in enumerate(runs[program.number]):
                expect_text(f"at {options}, dial {dial}", str(expected[dial]), str(actual))
        for dial, actual in enumerate(self.threaded.get(program.number, [])):
            expect_text(f"on {THREAD_COUNT} threads, dial {dial}",
                        expected[dial].in_any_order(), actual.in_any_order())
        return endings


def _build(compiler: Compiler, folder: Path, options: str) -> Path:
    name = options.replace(" ", "").lstrip("-")
    compiler.invoke("build", "programs.glen", *options.split(), *SELF_CHECKS, "-o", name,
                    folder=folder).expect_status(0)
    return folder / name


def _run_all(executable: Path, programs: Sequence[Program], thread_count: int = 1) -> Runs:
    """On one thread, a parallel loop runs its rounds in order."""
    numbers = (str(each.number) for each in programs)
    outcome = run(["prlimit", *RUN_LIMITS, executable, str(DIALS), *numbers],
                  environment={"GLEN_THREADS": str(thread_count)}, stderr=subprocess.STDOUT)
    parts = _END_OF_RUN.split(outcome.expect_status(0).stdout)
    runs = [Run(output, os.waitstatus_to_exitcode(int(status)))
            for output, status in zip(parts[::2], parts[1::2])]
    if len(runs) != DIALS * len(programs):
        raise outcome.failure(f"reported {len(runs)} runs of {len(programs)} programs")
    return {each.number: runs[DIALS * index:DIALS * (index + 1)]
            for index, each in enumerate(programs)}

"""Builds an executable of many programs, and runs each of them with each dial."""
import subprocess
from collections.abc import Sequence
from pathlib import Path

from fuzz.programs.grammar.values import DIALS
from fuzz.programs.program import FORKING_MAIN, Program, source_of
from fuzz.runs import Run, split_runs
from harness.compiler import IS_SANITIZED, SELF_CHECKS, Compiler
from harness.process import run

SOURCE_NAME = "programs.glen"
# For each run, since one that has lost a check may never end.
RUN_LIMITS = ("--cpu=5", "--core=0")
# Several times what a build needs, and far less than an exponential pass takes.
BUILD_SECONDS = 3
BUILD_SECONDS_PER_PROGRAM = 0.2

# By the program's number, its run with each dial.
Runs = dict[int, list[Run]]


def build(compiler: Compiler, prelude: str, programs: Sequence[Program], options: str,
          folder: Path) -> Path:
    (folder / SOURCE_NAME).write_text(prelude + source_of(programs) + FORKING_MAIN)
    seconds = BUILD_SECONDS + int(BUILD_SECONDS_PER_PROGRAM * len(programs))
    limits = [] if IS_SANITIZED else [f"--cpu={seconds}"]
    outcome = run(["prlimit", "--core=0", *limits, compiler.binary, "build", SOURCE_NAME,
                   *options.split(), *SELF_CHECKS, "-o", "programs"], folder=folder)
    if outcome.status < 0:
        raise outcome.failure(f"crashed, or took over {seconds} s of processor time")
    outcome.expect_status(0)
    return folder / "programs"


def run_all(executable: Path, programs: Sequence[Program], thread_count: int = 1) -> Runs:
    """On one thread, a parallel loop runs its iterations in order."""
    numbers = (str(each.number) for each in programs)
    outcome = run(["prlimit", *RUN_LIMITS, executable, str(DIALS), *numbers],
                  environment={"GLEN_THREADS": str(thread_count)}, stderr=subprocess.STDOUT)
    runs, _ = split_runs(outcome.expect_status(0).stdout)
    if len(runs) != DIALS * len(programs):
        raise outcome.failure(f"reported {len(runs)} runs of {len(programs)} programs")
    return {each.number: runs[DIALS * index:DIALS * (index + 1)]
            for index, each in enumerate(programs)}

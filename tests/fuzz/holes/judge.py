"""Asks the checkers about a mutant, and the interpreter about one that they accept."""
import re
from dataclasses import dataclass

from fuzz.holes.disguises import DECLARATIONS
from fuzz.oracle import UNDECIDED, Oracle
from fuzz.screening import SAFETY_CLASSES
from harness.compiler import ERROR_STATUS, Compiler
from harness.failure import Failure
from harness.interpreter import STOP_STATUS
from harness.process import scratch_folder
from harness.reports import compile_errors

MOST_STEPS = 1_000_000

SAFE = "mutants ran safely"
REPELLED = "mutants repelled"
MALFORMED = "mutants malformed"

_NEEDS_DECLARATIONS = re.compile("isguised|Mutex")
_NO_MAIN = "has no `main`"
_STOP = re.compile(r"stop\[\w+\]")


@dataclass(frozen=True)
class Judgement:
    """`outcome` is what to count it as, or for a fault what all its kind have in common."""

    outcome: str
    # Where a rule of safety is first broken, if those are the only errors.
    objection_line: int | None = None
    # What was printed, if this shows a fault.
    evidence: str | None = None


def complete_source(mutant: str) -> str:
    return f"{mutant}\n{DECLARATIONS}" if _NEEDS_DECLARATIONS.search(mutant) else mutant


def judge(compiler: Compiler, mutant: str) -> Judgement:
    try:
        return _check_and_interpret(compiler, mutant)
    except Failure as failure:
        return Judgement("a command did not finish", evidence=str(failure))


def _check_and_interpret(compiler: Compiler, mutant: str) -> Judgement:
    with scratch_folder() as folder:
        source = folder / "mutant.glen"
        source.write_text(complete_source(mutant))
        checked = compiler.invoke_confined("check", source.name, folder=folder)
        if checked.status == ERROR_STATUS and (errors := compile_errors(checked.stderr)):
            if {error.error_class for error in errors} <= SAFETY_CLASSES:
                return Judgement(REPELLED, errors[0].line)
            return Judgement(MALFORMED)
        if checked.status != 0:
            return Judgement("the compiler failed", evidence=checked.stderr)
        run = Oracle(compiler, MOST_STEPS).run(source)
    if run.status == STOP_STATUS and (stop := _STOP.search(run.output)):
        return Judgement(stop[0], evidence=str(run))
    if run.status < 0:
        return Judgement("the interpreter crashed", evidence=str(run))
    if run.status == ERROR_STATUS and _NO_MAIN in run.output:
        return Judgement(MALFORMED)
    if run.status == ERROR_STATUS and compile_errors(run.output):
        return Judgement("the interpreter rejected what `check` accepted", evidence=str(run))
    return Judgement(f"mutants {UNDECIDED[run.status]}" if run.status in UNDECIDED else SAFE)

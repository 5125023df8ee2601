"""Holds the reference interpreter to what the comments of a test program say."""
import shutil
from dataclasses import replace
from pathlib import Path

from harness import library
from harness.case import Case, read_case
from harness.compiler import LEAK_STATUS as COMPILED_LEAK_STATUS
from harness.compiler import Compiler
from harness.failure import Failure, expect_text
from harness.interpreter import LEAK_STATUS, OVER_BUDGET_STATUS, Interpreter
from harness.process import Outcome, scratch_folder
from harness.running import expect_ending

# A program that is too long for the default budget is followed only this far.
STEPS_OF_LONG_PROGRAM = 3_000_000


def check(compiler: Compiler, path: Path) -> None:
    """The case's flags are the compiler's, and change nothing that a program does."""
    case = read_case(path)
    _expect_excuse_needed(case, [_check_main(compiler, case)])


def check_library(compiler: Compiler, path: Path) -> None:
    case = read_case(path)
    outcomes = []
    if library.count_blocks(path) > 0:
        outcomes.append(_check_blocks(compiler, case))
    if library.runs_main(path):
        outcomes.append(_check_main(compiler, case))
    _expect_excuse_needed(case, outcomes)


def check_alone(compiler: Compiler, path: Path) -> None:
    """A test of the interpreter itself. It is never compiled, and its flags go there."""
    case = read_case(path)
    _expect_excuse_needed(case, [_check_main(compiler, case, *case.flags)])


def _check_main(compiler: Compiler, case: Case, *options: str) -> Outcome:
    outcome = _interpret(compiler, case, *options, "--", *case.arguments)
    expected = case.stdout
    if outcome.status == case.giving_up_status:
        expected = expected[:len(outcome.stdout)]
    else:
        expect_ending(outcome, _in_interpreters_words(case))
    expect_text("the interpreter's output", expected, outcome.stdout)
    return outcome


def _in_interpreters_words(case: Case) -> Case:
    """Its reports of a leak and of a stale use are its own, and name less than the runtime's."""
    if case.status == COMPILED_LEAK_STATUS:
        return replace(case, status=LEAK_STATUS, stderr_parts=[])
    if case.trap and case.trap.kind == "stale":
        return replace(case, stderr_parts=[])
    return case


def _check_blocks(compiler: Compiler, case: Case) -> Outcome:
    outcome = _interpret(compiler, case, "--test")
    if outcome.status != case.giving_up_status:
        library.expect_all_passed(outcome, case.program)
    return outcome


def _interpret(compiler: Compiler, case: Case, *words: str) -> Outcome:
    is_long = case.giving_up_status == OVER_BUDGET_STATUS
    budget = [f"--steps={STEPS_OF_LONG_PROGRAM}"] if is_long else []
    with scratch_folder() as folder:
        for file in case.input_files:
            shutil.copy(file, folder)
        return Interpreter.beside(compiler).invoke(case.program, *budget, *words, folder=folder,
                                                   stdin=case.stdin)


def _expect_excuse_needed(case: Case, outcomes: list[Outcome]) -> None:
    statuses = [outcome.status for outcome in outcomes]
    if case.giving_up_status is not None and case.giving_up_status not in statuses:
        raise Failure("the interpreter did not give up, so remove '//! interpreter'")

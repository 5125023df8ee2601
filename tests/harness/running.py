"""Run tests: programs that must build, and then behave as their comments say."""
import re
import shutil
from pathlib import Path

from harness.case import Case, Trap, read_case
from harness.compiler import OPTIMIZATION_LEVELS, SELF_CHECKS, Compiler
from harness.failure import Failure, expect_text
from harness.process import Outcome, run, scratch_folder
from harness.recording import PROGRAM_OUTPUT, read_text, with_trailer
from harness.reports import check_counts, count_instances

TRAPS_WITHOUT_POSITION = ("memory", "stack")


def check(compiler: Compiler, path: Path) -> None:
    case = read_case(path)
    if case.error_classes or case.warning_classes:
        raise Failure("a program with error or warning markers belongs under tests/fail")
    for level in OPTIMIZATION_LEVELS:
        expect_text(f"the output at {level}", case.stdout, _execute(compiler, case, level).stdout)
    if case.check_limits:
        _expect_few_checks(compiler, case)
    if case.instance_counts:
        _expect_instances(compiler, case)


def record(compiler: Compiler, path: Path) -> str:
    """The text of an example's test with today's output, on which all levels must agree."""
    case = read_case(path)
    first, *others = (_execute(compiler, case, level).stdout for level in OPTIMIZATION_LEVELS)
    for other in others:
        expect_text("the output of the optimized program", first, other)
    return with_trailer(PROGRAM_OUTPUT.erase(read_text(path)), PROGRAM_OUTPUT.quote(first))


def _execute(compiler: Compiler, case: Case, *options: str) -> Outcome:
    """Builds and runs the program, and checks everything but its standard output."""
    with scratch_folder() as build_folder, scratch_folder() as working_folder:
        executable = build_folder / f"program{''.join(options)}"
        compiler.build(case.program, executable, *case.link_inputs, *case.flags, *options,
                       *SELF_CHECKS)
        for file in case.input_files:
            shutil.copy(file, working_folder)
        outcome = run([executable, *case.arguments], folder=working_folder, stdin=case.stdin)
    return expect_ending(outcome, case)


def expect_ending(outcome: Outcome, case: Case) -> Outcome:
    """Checks everything but the standard output."""
    outcome.expect_status(case.status)
    if case.trap:
        _expect_trap(outcome, case.trap)
    for part in case.stderr_parts:
        if part not in outcome.stderr:
            raise outcome.failure(f"did not write '{part}' to standard error")
    return outcome


def _expect_trap(outcome: Outcome, trap: Trap) -> None:
    pattern = rf"{trap.word}\[{trap.kind}\]"
    if trap.kind not in TRAPS_WITHOUT_POSITION:
        pattern = rf"{re.escape(trap.place.file.name)}:{trap.place.line}:\d+: {pattern}"
    if not re.search(pattern, outcome.stderr):
        raise outcome.failure(f"did not {trap.word} as {trap.kind} on line {trap.place.line}")


def _expect_few_checks(compiler: Compiler, case: Case) -> None:
    outcome = _execute(compiler, case, "-O2", "--count-checks")
    expect_text("the output while counting checks", case.stdout, outcome.stdout)
    counts = check_counts(outcome.stderr)
    for counter, limit in case.check_limits.items():
        if counter not in counts or counts[counter] > limit:
            raise outcome.failure(f"did not keep to {counter}<={limit}")


def _expect_instances(compiler: Compiler, case: Case) -> None:
    llvm_ir = compiler.invoke("build", case.program, "-O0", "--emit", "llvm").expect_status(0)
    for function, expected in case.instance_counts.items():
        actual = count_instances(llvm_ir.stdout, function)
        if actual != expected:
            raise Failure(f"{function} is defined {actual} times, not {expected}")

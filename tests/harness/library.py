"""Library tests: `test` blocks for what gives a value, and a `main` for what prints or traps."""
import re
from dataclasses import replace
from pathlib import Path

from harness import running
from harness.case import Case, read_case
from harness.compiler import OPTIMIZATION_LEVELS, SELF_CHECKS, Compiler
from harness.process import Outcome, scratch_folder
from harness.recording import read_text

_TEST_BLOCK = re.compile(r'^test "', re.MULTILINE)


def check(compiler: Compiler, path: Path) -> None:
    if count_blocks(path) > 0:
        _expect_blocks_to_pass(compiler, path)
    if runs_main(path):
        running.check(compiler, path)


def count_blocks(path: Path) -> int:
    return len(_TEST_BLOCK.findall(read_text(path)))


def runs_main(path: Path) -> bool:
    """Anything that expects a `main` counts, so that a missing one is a failure."""
    has_annotations = replace(read_case(path), giving_up_status=None) != Case(program=path)
    return count_blocks(path) == 0 or has_annotations or "func main(" in read_text(path)


def expect_all_passed(outcome: Outcome, path: Path) -> None:
    count = count_blocks(path)
    if outcome.status != 0 or outcome.stdout.splitlines()[-1:] != [f"{count} passed, 0 failed"]:
        raise outcome.failure(f"did not pass all {count} tests:\n{outcome.stdout}")


def _expect_blocks_to_pass(compiler: Compiler, path: Path) -> None:
    for level in OPTIMIZATION_LEVELS:
        with scratch_folder() as folder:
            outcome = compiler.invoke("test", path, level, *SELF_CHECKS, folder=folder)
        expect_all_passed(outcome, path)

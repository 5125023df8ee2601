"""Library tests: `test` blocks for what gives a value, and a `main` for what prints or traps."""
import re
from pathlib import Path

from harness import running
from harness.case import Case, read_case
from harness.compiler import OPTIMIZATION_LEVELS, SELF_CHECKS, Compiler
from harness.process import scratch_folder
from harness.recording import read_text

_TEST_BLOCK = re.compile(r'^test "', re.MULTILINE)


def check(compiler: Compiler, path: Path) -> None:
    source = read_text(path)
    count = len(_TEST_BLOCK.findall(source))
    if count > 0:
        _expect_blocks_to_pass(compiler, path, count)
    has_annotations = read_case(path) != Case(program=path)
    if count == 0 or has_annotations or "func main(" in source:
        running.check(compiler, path)


def _expect_blocks_to_pass(compiler: Compiler, path: Path, count: int) -> None:
    for level in OPTIMIZATION_LEVELS:
        with scratch_folder() as folder:
            outcome = compiler.invoke("test", path, level, *SELF_CHECKS, folder=folder)
        if outcome.status != 0 or outcome.stdout.splitlines()[-1:] != [f"{count} passed, 0 failed"]:
            raise outcome.failure(f"did not pass all {count} tests:\n{outcome.stdout}")

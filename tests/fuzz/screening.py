"""Asks `glen check` about many independent pieces of source at once."""
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from harness.compiler import ERROR_STATUS, Compiler
from harness.process import scratch_folder
from harness.reports import compile_errors

# The classes of error that a well-typed program can have.
SAFETY_CLASSES = frozenset({"move", "region", "escape"})


def error_classes(compiler: Compiler, prelude: str, pieces: Sequence[str]) -> list[set[str]]:
    """For each piece the classes of its errors, which are none if it is accepted.

    Each text ends in a newline. One error can hide others, so the pieces that seem to be accepted
    are checked again without the rest.
    """
    classes: list[set[str]] = [set() for _ in pieces]
    while True:
        texts = [prelude, *("" if found else piece for piece, found in zip(pieces, classes))]
        with scratch_folder() as folder:
            (folder / "pieces.glen").write_text("".join(texts))
            outcome = compiler.invoke_confined("check", "pieces.glen", folder=folder)
        if outcome.status == 0:
            return classes
        last_lines = list(accumulate(text.count("\n") for text in texts))
        blamed = [(bisect_right(last_lines, error.line - 1) - 1, error.error_class)
                  for error in compile_errors(outcome.expect_status(ERROR_STATUS).stderr)
                  if error.file == "pieces.glen" and error.line > last_lines[0]]
        if not blamed:
            raise outcome.failure("was rejected, but for no line of a generated piece")
        for index, error_class in blamed:
            classes[index].add(error_class)

"""Fail tests: programs that must be rejected, on the marked lines and with the recorded words."""
from collections import defaultdict
from pathlib import Path

from harness.case import Place, main_file, read_case
from harness.compiler import ERROR_STATUS, Compiler
from harness.failure import Failure
from harness.process import Outcome
from harness.recording import COMPILER_OUTPUT, read_text, with_trailer
from harness.reports import compile_errors


def record(compiler: Compiler, path: Path) -> str:
    """The test's text with today's message.

    Fails if the errors and the markers disagree, so no update can accept a lost or a new error.
    """
    marked = read_case(path).error_classes
    if not marked:
        raise Failure("no line is marked with '//~ error CLASS'")
    outcome = compiler.invoke("check", path.name, folder=path.parent).expect_status(ERROR_STATUS)
    _expect_marked_errors(outcome, marked, path.parent)
    source = COMPILER_OUTPUT.erase(read_text(main_file(path)))
    return with_trailer(source, COMPILER_OUTPUT.quote(compiler.portable(outcome.stderr)))


def _expect_marked_errors(outcome: Outcome, marked: dict[Place, set[str]], folder: Path) -> None:
    reported: dict[Place, set[str]] = defaultdict(set)
    for error in compile_errors(outcome.stderr):
        reported[Place(folder / error.file, error.line)].add(error.error_class)

    complaints = []
    for place in marked | reported:
        expected, actual = marked.get(place, set()), reported.get(place, set())
        if not actual or not actual <= expected:
            complaints.append(f"{place.file.name}:{place.line}: "
                              f"expected {_describe(expected)}, got {_describe(actual)}")
    if complaints:
        raise outcome.failure("\n".join(complaints))


def _describe(classes: set[str]) -> str:
    return f"error {'|'.join(sorted(classes))}" if classes else "no error"

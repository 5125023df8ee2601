"""Fail tests: programs that get errors or warnings on the marked lines, in the recorded words."""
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
    case = read_case(path)
    if not case.error_classes and not case.warning_classes:
        raise Failure("no line is marked with '//~ error CLASS' or '//~ warning CLASS'")
    outcome = compiler.invoke("check", path.name, *case.flags, folder=path.parent)
    outcome.expect_status(ERROR_STATUS if case.error_classes else 0)
    _expect_marked(outcome, "error", case.error_classes, path.parent)
    _expect_marked(outcome, "warning", case.warning_classes, path.parent)
    source = COMPILER_OUTPUT.erase(read_text(main_file(path)))
    return with_trailer(source, COMPILER_OUTPUT.quote(compiler.portable(outcome.stderr)))


def _expect_marked(outcome: Outcome, severity: str, marked: dict[Place, set[str]],
                   folder: Path) -> None:
    reported: dict[Place, set[str]] = defaultdict(set)
    for error in compile_errors(outcome.stderr, severity):
        reported[Place(folder / error.file, error.line)].add(error.error_class)

    complaints = []
    for place in marked | reported:
        expected, actual = marked.get(place, set()), reported.get(place, set())
        if not actual or not actual <= expected:
            complaints.append(f"{place.file.name}:{place.line}: "
                              f"expected {_describe(severity, expected)}, "
                              f"got {_describe(severity, actual)}")
    if complaints:
        raise outcome.failure("\n".join(complaints))


def _describe(severity: str, classes: set[str]) -> str:
    return f"{severity} {'|'.join(sorted(classes))}" if classes else f"no {severity}"

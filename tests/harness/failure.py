"""How a test says that it failed."""
import difflib
import itertools

LONGEST_DIFF = 60


class Failure(AssertionError):
    """The compiler or a program did not do what was expected. The message is for a person."""


def expect_text(what: str, expected: str, actual: str) -> None:
    """Fails with the start of a diff unless the two texts are equal."""
    if expected == actual:
        return
    diff = difflib.unified_diff(
        expected.split("\n"), actual.split("\n"), "expected", "actual", lineterm="")
    shown = "\n".join(itertools.islice(diff, LONGEST_DIFF))
    raise Failure(f"{what} differs:\n{shown}")

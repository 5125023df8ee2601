"""The kinds of test, and how to find the cases of each."""
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from harness import golden, interpreting, library, rejection, running
from harness.case import main_file
from harness.compiler import Compiler
from harness.failure import Failure, expect_text
from harness.layout import TESTS
from harness.recording import read_text

Checker = Callable[[Compiler, Path], None]
Recorder = Callable[[Compiler, Path], str]

CASE_SUFFIXES = (".glen", ".vale", ".expect")


@dataclass(frozen=True)
class Suite:
    check: Checker
    # Gives the text that the case's main file should have. None where people write all of it.
    record: Recorder | None = None


def _check_recording(record: Recorder, compiler: Compiler, path: Path) -> None:
    expect_text("the recorded output (./dev update-tests rewrites it)",
                read_text(main_file(path)), record(compiler, path))


def _both(first: Checker, second: Checker) -> Checker:
    def check(compiler: Compiler, path: Path) -> None:
        first(compiler, path)
        second(compiler, path)
    return check


# By folder under tests/. A case's place decides whether it must fail, and no update changes that.
SUITES = {
    "run": Suite(_both(running.check, interpreting.check)),
    "stdlib": Suite(_both(library.check, interpreting.check_library)),
    "examples": Suite(_both(running.check, interpreting.check), running.record),
    "interpreter": Suite(interpreting.check_alone),
    "fail": Suite(partial(_check_recording, rejection.record), rejection.record),
    "golden": Suite(partial(_check_recording, golden.record), golden.record),
}


def suite_of(case: Path) -> Suite:
    for name, suite in SUITES.items():
        if case.is_relative_to(TESTS / name):
            return suite
    raise Failure(f"{case} is in none of the folders {', '.join(SUITES)} under {TESTS}")


def find_cases(path: Path) -> Iterator[Path]:
    """The cases at or under `path`. A folder that holds a main.glen is one case."""
    if path.is_dir() and not main_file(path).exists():
        for child in sorted(path.iterdir()):
            yield from find_cases(child)
    elif path.is_dir() or (path.is_file() and path.suffix in CASE_SUFFIXES):
        yield path

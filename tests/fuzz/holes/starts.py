"""The programs that walks start from. Each has a `main`, and at most one marked error."""
import re
from collections.abc import Iterator
from contextlib import suppress

from fuzz.holes.callers import NoValue, main_calling
from fuzz.screening import SAFETY_CLASSES
from fuzz.seeds import read_seeds
from fuzz.tokens import Program
from harness.layout import TESTS

# Nothing is promised of the first three, and a mutant must not touch files.
_OUT_OF_BOUNDS = re.compile(r"\b(unsafe|extern|exported func (?!main\b)|stdlib\.io)")
_ANY_ERROR = re.compile(r"//~ error (\S+).*")
# These stand for the markers of errors while the source is in tokens, which have no comments.
_KEPT_ERROR = "KEPT_ERROR"
_OTHER_ERROR = "OTHER_ERROR"
_MARKS = re.compile(f" ({_KEPT_ERROR}|{_OTHER_ERROR})")
_MAIN = re.compile(r"\bfunc main\(")


def is_in_bounds(source: str) -> bool:
    return not _OUT_OF_BOUNDS.search(source)


def valid_starts() -> dict[str, Program]:
    programs = {path: Program(text) for path, text in read_seeds([TESTS / "run"]).items()}
    return {path: program for path, program in programs.items()
            if is_in_bounds(str(program)) and _MAIN.search(str(program))}


def erroneous_starts() -> dict[str, Program]:
    """One for each line of `fail/` that breaks a rule of safety, by its path and line."""
    return {f"{path}:{line}": program
            for path, text in read_seeds([TESTS / "fail"]).items()
            for line, program in _with_one_error(text.splitlines())
            if is_in_bounds(str(program))}


def _with_one_error(lines: list[str]) -> Iterator[tuple[int, Program]]:
    marked = {index: match[1] for index, line in enumerate(lines)
              if not line.startswith("//") and (match := _ANY_ERROR.search(line))}
    for kept, classes in marked.items():
        if SAFETY_CLASSES.isdisjoint(classes.split("|")):
            continue
        marks = dict.fromkeys(marked, _OTHER_ERROR) | {kept: _KEPT_ERROR}
        program = Program("\n".join(_with_mark(line, marks[index]) if index in marks else line
                                    for index, line in enumerate(lines)))
        with suppress(NoValue):
            yield kept + 1, _runnable(_without_other_errors(program))


def _with_mark(line: str, mark: str) -> str:
    """Before the last token, which keeps the mark inside whatever the line ends."""
    code = _ANY_ERROR.sub("", line).rstrip()
    return f"{code[:-1]} {mark} {code[-1:]}"


def _without_other_errors(program: Program) -> Program:
    """Each goes with its declaration, or only its statement if the kept error is there too."""
    while True:
        for part in (*program.declarations, *reversed(program.statements)):
            if _OTHER_ERROR in program.quote(part) and _KEPT_ERROR not in program.quote(part):
                program = program.replace(part, "")
                break
        else:
            return program


def _runnable(program: Program) -> Program:
    """With a `main` that reaches the kept error, and with no marks."""
    declarations = [program.quote(part) for part in program.declarations]
    target = next((each for each in declarations if _KEPT_ERROR in each), "")
    source = "".join(each for each in declarations if each == target or not _MAIN.search(each))
    if not _MAIN.search(target):
        source += "\n" + main_calling(_MARKS.sub("", target), _MARKS.sub("", source))
    return Program(_MARKS.sub("", source))

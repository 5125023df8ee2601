"""Makes a failing program smaller, by leaving out statements for as long as it still fails."""
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from fuzz.programs.program import Program


def shrink(program: Program, still_fails: Callable[[Program], bool]) -> Program:
    """Works from the end, since a statement can only be needed by later ones."""
    while True:
        length = len(program.lines)
        for start in reversed(range(length)):
            candidates = (replace(program, lines=each) for each in _cuts(program.lines, start))
            program = next(filter(still_fails, candidates), program)
        if len(program.lines) == length:
            return program


def _cuts(lines: Sequence[str], start: int) -> Iterator[list[str]]:
    """`lines` without the statement at `start`, and then without only its head and last brace."""
    if lines[start].startswith("}"):
        return
    end = _end_of_statement(lines, start)
    yield [*lines[:start], *lines[end + 1:]]
    if end > start:
        yield [*lines[:start], *lines[start + 1:end], *lines[end + 1:]]


def _end_of_statement(lines: Sequence[str], start: int) -> int:
    depth = 0
    for index in range(start, len(lines)):
        depth += lines[index].endswith("{") - lines[index].startswith("}")
        if depth == 0:
            return index
    return len(lines) - 1

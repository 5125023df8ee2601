"""Makes a program that shows a fault as short as it can."""
from collections.abc import Callable, Iterator

from fuzz.tokens import Program

LONGEST_RUN_OF_TOKENS = 4


def shrink(program: Program, shows_fault: Callable[[Program], bool]) -> Program:
    while True:
        before = program
        for cuts in (_without_a_statement, _without_brackets, _without_some_tokens):
            program = _apply_all(cuts, program, shows_fault)
        if program is before:
            return program


def _apply_all(cuts: Callable[[Program], Iterator[Program]], program: Program,
               shows_fault: Callable[[Program], bool]) -> Program:
    """After a cut that works, goes on from the same place, not from the start."""
    failed = 0
    while True:
        for number, shorter in enumerate(cuts(program)):
            if number >= failed and shows_fault(shorter):
                program, failed = shorter, number
                break
        else:
            return program


def _without_a_statement(program: Program) -> Iterator[Program]:
    # Last first, since a statement is needed only by those after it.
    for part in (*program.declarations, *reversed(program.statements)):
        yield program.replace(part, "")


def _without_brackets(program: Program) -> Iterator[Program]:
    """Empties a pair of brackets, or takes away the pair and what leads up to it."""
    starts = sorted(part.start for part in (*program.statements, *program.operands))
    for start, end in sorted(program.brackets.items()):
        inside = slice(start + 1, end)
        if program.tokens[inside]:
            yield program.replace(inside, "")
        lead = max((index for index in starts if index <= start), default=start)
        for first in sorted({lead, start}):
            yield program.replace(slice(first, end + 1), f" {program.quote(inside)}")


def _without_some_tokens(program: Program) -> Iterator[Program]:
    for start in range(len(program.tokens)):
        for length in range(LONGEST_RUN_OF_TOKENS, 0, -1):
            yield program.replace(slice(start, start + length), "")

"""A hostile program, in the form of a well-typed one."""
import random
from contextlib import suppress

from fuzz.hostile.grammar import THEMES
from fuzz.programs.expander import Expander, Unfillable
from fuzz.programs.grammar.outlining import NO_INLINE
from fuzz.programs.layout import lines_of
from fuzz.programs.program import Program
from fuzz.programs.scope import Context

# How many statements may come from the grammar of well-typed programs.
SIZE = 4


def random_hostile_program(theme: str, seed: int, number: int) -> Program:
    dice = random.Random(f"{theme} {seed} {number}")
    grammar = dice.choice(THEMES[theme])
    name = f"program{number}"
    while True:
        with suppress(Unfillable):
            body = Expander(dice, grammar, name, SIZE).statement(Context("maybeInt"), "assault")
            return Program(number, lines_of(
                f"{NO_INLINE}func {name}(dial int) Opt<int> {{{body} return Some(0);}}"))

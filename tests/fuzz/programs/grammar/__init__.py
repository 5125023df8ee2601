"""The rules that programs are drawn from, in the notation of `rule.py`.

Each module has rules that only read, and so may work on frozen data, and rules that may also make,
change or free something.
"""
import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from fuzz.programs.grammar import (casts, chains, columns, conditions, everyday, feedback, guards,
                                   hazards, inference, large, loops, openings, repeats, statements,
                                   stock, tasks, values, writing_loops)
from fuzz.programs.rule import Rules, merge

_Table = dict[str, tuple[list[str], list[float]]]


def _table_of(rules: Rules) -> _Table:
    return {name: (list(each), list(accumulate(each.values()))) for name, each in rules.items()}


@dataclass(frozen=True)
class Grammar:
    reading: Rules
    changing: Rules

    def plus(self, other: "Grammar") -> "Grammar":
        return Grammar(merge(self.reading, other.reading), merge(self.changing, other.changing))

    def draw(self, dice: random.Random, name: str, only_reads: bool, count: int) -> Iterator[str]:
        """Up to `count` random rules called `name`."""
        table = self._reading_table if only_reads else self._whole_table
        if only_reads and name not in table:
            return
        rules, totals = table[name]
        for _ in range(count):
            yield dice.choices(rules, cum_weights=totals)[0]

    @cached_property
    def _reading_table(self) -> _Table:
        return _table_of(self.reading)

    @cached_property
    def _whole_table(self) -> _Table:
        return _table_of(merge(self.reading, self.changing))


_MODULES = (values, statements, loops, hazards, large, guards, feedback, everyday, inference,
            openings, writing_loops, tasks, casts, stock, chains, repeats, columns)

BASE = Grammar(merge(*(module.READING for module in _MODULES)),
               merge(*(module.CHANGING for module in (*_MODULES, conditions))))

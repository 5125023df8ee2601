"""Expands the grammar into kernels: functions that each hold one nest of loops."""
import random
import re
from dataclasses import dataclass, field, replace

from harness.generating import indented
from loops.borders import BORDERS
from loops.clamps import CLAMPS, WINDOWS
from loops.grammar import COUNTER_TYPES, GRIDS, HEADS, LOOPS, PURE, STATEMENTS, Loop, Rules
from loops.lanes import LANES
from loops.maps import MAPS
from loops.recurrences import RECURRENCES
from loops.searches import SEARCHES
from loops.small_numbers import SMALL_NUMBERS
from loops.sums import SUMS

RULES = (HEADS | STATEMENTS | GRIDS | WINDOWS | CLAMPS | BORDERS | LANES | SUMS | SEARCHES | MAPS
         | RECURRENCES | SMALL_NUMBERS)
# The outermost loops, which kernels take in turn so that a short run has some of each.
NESTS = ("walk", "sums", "clampedWalk", "scan", "slide", "lanes", "borderWalk", "sums",
         "walk", "rows", "map", "slideDown", "scan", "sums", "borderWalk", "clampedRows", "carry",
         "walk", "laneRows", "sums", "borderRows", "pixelNest", "kindWalk", "scanPair", "kindWalk")

_SYMBOL = re.compile(r"\$([A-Za-z]+)")
_FRAME = """\
{attribute}{purity}func kernel{number}(w &World, left {span}, b {span}, inputs Inputs) i64 {{
[n, lo, hi, p, q, base] = inputs;
a = left;
l = &w.list;
cell = &w.cell;
view {span} = {viewed};
own = numbers(a.len(), 8);
table = [3, 1, 4, 1, 5, 9, 2, 6];
t = 0;
j = 0;
wide = 0i64;
{nest}
return wide * 31 + i64(t) + i64(digest(&own) ^ j);
}}"""


@dataclass(frozen=True)
class Kernel:
    number: int
    source: str


@dataclass(frozen=True)
class _Expander:
    dice: random.Random
    rules: Rules
    # The symbols whose text is settled here: the loops' own, and those with a capital.
    settled: dict[str, str] = field(default_factory=dict)
    counters: list[str] = field(default_factory=list)

    def expand(self, text: str) -> str:
        return _SYMBOL.sub(lambda match: self._symbol(match[1]), text)

    def _symbol(self, name: str) -> str:
        if name in self.settled:
            return self.settled[name]
        if name in LOOPS:
            return replace(self, settled=dict(self.settled))._loop(LOOPS[name])
        text = self.expand(self._choose(self.rules[name[0].lower() + name[1:]]))
        if name[0].isupper():
            self.settled[name] = text
        return text

    def _choose(self, weights: dict[str, int]) -> str:
        return self.dice.choices(list(weights), list(weights.values()))[0]

    def _loop(self, loop: Loop) -> str:
        counter = f"i{len(self.counters)}"
        self.counters.append(counter)
        kind = self._choose(COUNTER_TYPES)
        shift = f"{kind}(base)" if self.dice.random() < 0.2 else ""
        offset = f"({counter} - {shift})" if shift else counter
        position = offset if kind == "int" else f"int({offset})"
        self.settled.update(outer=self.settled.get("i", position), i=position,
                            counter=counter, type=kind, offset=offset)
        first, end = (_bound(each, kind, shift) for each in self._symbol(loop.ranges).split(" .. "))
        self.settled.update(first=first, end=end, body=self._symbol(loop.body))
        return self._symbol(loop.shapes)


def random_kernel(dice: random.Random, number: int) -> Kernel:
    is_pure = dice.random() < 0.35
    expander = _Expander(dice, RULES | PURE if is_pure else RULES)
    source = _FRAME.format(
        attribute="#!NoInline\n" if dice.random() < 0.9 else "",
        purity="pure " if is_pure else "", number=number,
        span="ReadOnlySpan<int>" if is_pure else "Span<int>",
        viewed=dice.choice(("l", "&w.cells")),
        nest=expander.expand("$" + NESTS[number % len(NESTS)]))
    return Kernel(number, indented(source.splitlines()))


def _bound(value: str, kind: str, shift: str) -> str:
    """An int expression as a bound for a counter of type `kind`."""
    if kind != "int":
        value = f"{kind}(int({value}))"
    return f"{shift} + ({value})" if shift else value

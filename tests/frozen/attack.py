"""Puts parts together into programs that try to change frozen data."""
import random
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from string import Template

from frozen.parts import FREEZES, HARMLESS_ROUTE, ROUTES, WRITES

PRELUDE = Path(__file__).with_name("prelude.glen").read_text()
LONGEST_CHAIN = 3
_FREEZING_TEXT = re.compile("«(.*?)»")


@dataclass(frozen=True)
class Attack:
    freeze: str
    routes: tuple[str, ...]
    write: str

    def __str__(self) -> str:
        return " -> ".join((self.freeze, *self.routes, self.write))

    @property
    def reaches_the_ship(self) -> bool:
        return HARMLESS_ROUTE not in self.routes

    def source(self, is_frozen: bool) -> str:
        """The definition of `attack`, to follow the prelude."""
        frame = _FREEZING_TEXT.sub(r"\1" if is_frozen else "", FREEZES[self.freeze])
        body = textwrap.indent("\n".join(self._statements()), "    ")
        return Template(_tidy(frame)).substitute(body=f"\n{body}\n ") + "\n"

    def _statements(self) -> Iterator[str]:
        for step, route in enumerate(self.routes, start=1):
            names = {"from": f"ship{step - 1}", "to": f"ship{step}",
                     "via": f"via{step}", "decoy": f"decoy{step}"}
            if "$decoy" in ROUTES[route]:
                yield f"{names['decoy']} = newShip();"
            yield Template(_tidy(ROUTES[route])).substitute(names)
        yield Template(WRITES[self.write]).substitute(ship=f"ship{len(self.routes)}")
        # A loop that ended the body would become its value.
        yield "assert(true);"


def _attacks_of_one_part() -> list[Attack]:
    """Each part among the plainest others, so that one rule cannot hide the lack of another."""
    freeze, write = "pure function", "set a field"
    return [*(Attack(each, (), write) for each in FREEZES),
            *(Attack(freeze, (each,), write) for each in ROUTES),
            *(Attack(freeze, (), each) for each in WRITES)]


def numbered_attack(seed: int, number: int) -> Attack:
    """The first are those of one part, and the rest are random."""
    simplest = _attacks_of_one_part()
    if number < len(simplest):
        return simplest[number]
    dice = random.Random(f"{seed} {number}")
    routes = dice.choices(list(ROUTES), k=dice.randint(0, LONGEST_CHAIN))
    # Beside a cast, the checker takes a pointer from an opening to stay in it, frozen or not.
    if any("cast" in route for route in routes):
        routes = [route for route in routes if route != "one-way isolate"]
    return Attack(dice.choice(list(FREEZES)), tuple(routes), dice.choice(list(WRITES)))


def _tidy(snippet: str) -> str:
    return textwrap.dedent(snippet).strip()

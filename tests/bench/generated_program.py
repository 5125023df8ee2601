"""Makes one program of any size in Glen, C and Rust. All three print the same number.

Each file in large_program/ has sections that start with `//-- NAME`, and that are filled in and
repeated here. Units are called through batches, so no function grows with the program.
"""
import random
from pathlib import Path
from string import Template

from bench.sources import Sources, read_sections

TEMPLATES = Path(__file__).resolve().parent / "large_program"
GLEN_LINES_PER_UNIT = 32
UNITS_PER_BATCH = 25


def large_program(glen_lines: int) -> Sources:
    """Gives main.glen, main.c and main.rs."""
    # Different constants keep a compiler from merging the units.
    dice = random.Random(glen_lines)
    units = [_unit_constants(number, dice) for number in range(glen_lines // GLEN_LINES_PER_UNIT)]
    return {template.stem: _expand(read_sections(template), units)
            for template in TEMPLATES.glob("*.in")}


def _unit_constants(number: int, dice: random.Random) -> dict[str, int]:
    return {"unit": number, "factor": dice.randrange(3, 50_000, 2), "bias": dice.randrange(1000),
            "shift": dice.randrange(1, 16), "stride": dice.randrange(1, 5)}


def _expand(sections: dict[str, Template], units: list[dict[str, int]]) -> str:
    definitions = [sections["unit"].substitute(unit) for unit in units]
    batch_calls = []
    for first in range(0, len(units), UNITS_PER_BATCH):
        calls = "".join(sections["call"].substitute(callee=f"stir{unit['unit']}")
                        for unit in units[first:first + UNITS_PER_BATCH])
        definitions.append(sections["batch"].substitute(batch=first, calls=calls))
        batch_calls.append(sections["call"].substitute(callee=f"batch{first}"))
    return sections["program"].substitute(definitions="".join(definitions),
                                          calls="".join(batch_calls))

"""Makes a program of many packages in Glen and Rust. Both print the same report.

Each package is a shop with types of its own, so each instantiates the lists, maps and generic
functions anew. The files in application/ hold the text.
"""
import random
from pathlib import Path

from bench.sources import Sources, read_sections

TEMPLATES = Path(__file__).resolve().parent / "application"
GLEN_LINES_PER_SHOP = 106
GOODS = ("nail", "rope", "lamp", "tile", "seed", "pipe")
# Where each language keeps a package.
PACKAGE_FILES = {"glen": "{name}/{name}.glen", "rs": "{name}.rs"}


def application(glen_lines: int) -> Sources:
    """Gives main.glen, main.rs and what they import."""
    shops = [_shop_constants(number) for number in range(glen_lines // GLEN_LINES_PER_SHOP)]
    return {**_expand("glen", shops), **_expand("rs", shops)}


def _shop_constants(number: int) -> dict[str, int | str]:
    dice = random.Random(number)
    return {"unit": number, "goods": dice.choice(GOODS), "products": dice.randrange(6, 14),
            "factor": dice.randrange(7, 500), "percent": dice.randrange(5, 30),
            "rebate": dice.randrange(1, 9)}


def _expand(suffix: str, shops: list[dict[str, int | str]]) -> Sources:
    sections = read_sections(TEMPLATES / f"main.{suffix}.in")
    packages = {f"shop{shop['unit']}": sections["shop"].substitute(shop) for shop in shops}
    packages["common"] = sections["common"].substitute()
    sources = {PACKAGE_FILES[suffix].format(name=name): text for name, text in packages.items()}
    sources[f"main.{suffix}"] = sections["main"].substitute(
        imports="".join(map(sections["import"].substitute, shops)),
        calls="".join(map(sections["call"].substitute, shops)))
    return sources

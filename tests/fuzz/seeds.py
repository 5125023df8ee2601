"""The project's own programs, from which every fuzzer starts."""
import random
from collections.abc import Iterable
from pathlib import Path

from harness.layout import EXAMPLES, PROJECT, TESTS

VALID_FOLDERS = (TESTS / "run", TESTS / "stdlib", TESTS / "golden", EXAMPLES)
ALL_FOLDERS = (*VALID_FOLDERS, TESTS / "fail")

# A longer program takes more time for each mutant, and is no more likely to show a fault.
LONGEST_BYTES = 8192


def read_seeds(folders: Iterable[Path]) -> dict[str, str]:
    """The text of each, by its path in the project."""
    return {str(file.relative_to(PROJECT)): file.read_bytes().decode(errors="replace")
            for folder in folders for file in sorted(folder.rglob("*.glen"))
            if file.stat().st_size <= LONGEST_BYTES}


def draw_by_lot(names: Iterable[str], draw: str) -> str:
    """Each name has a lot of its own, so a new one seldom changes what a given `draw` picks."""
    return min(names, key=lambda name: random.Random(draw + name).random())

"""The project's own programs, from which every fuzzer starts."""
from collections.abc import Iterable
from pathlib import Path

from harness.layout import EXAMPLES, TESTS

VALID_FOLDERS = (TESTS / "run", TESTS / "stdlib", TESTS / "golden", EXAMPLES)
ALL_FOLDERS = (*VALID_FOLDERS, TESTS / "fail")

# A longer program takes more time for each mutant, and is no more likely to show a fault.
LONGEST_BYTES = 8192


def find_seeds(folders: Iterable[Path]) -> list[Path]:
    return [file for folder in folders for file in sorted(folder.rglob("*.glen"))
            if file.stat().st_size <= LONGEST_BYTES]

"""The project's own programs, from which every fuzzer starts."""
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

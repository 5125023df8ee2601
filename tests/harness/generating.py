"""What the tests that generate their programs have in common."""
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeVar

Item = TypeVar("Item")


def indented(lines: Iterable[str]) -> str:
    """The text of `lines`, in which a brace that opens or closes a level ends or starts a line."""
    text = []
    depth = 0
    for line in lines:
        depth -= line.startswith("}")
        text.append("  " * depth + line + "\n")
        depth += line.endswith("{")
    return "".join(text)


def batches_of(size: int, items: Sequence[Item]) -> list[Sequence[Item]]:
    return [items[start:start + size] for start in range(0, len(items), size)]


def tally(counts: Counter[str]) -> str:
    """As in `12 passed, 1 failed`, with the most common first."""
    return ", ".join(f"{count} {name}" for name, count in counts.most_common()) or "none"

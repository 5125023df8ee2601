"""Prints results as they arrive."""
import statistics
from collections import defaultdict
from collections.abc import Mapping, Sequence

LABEL_WIDTH = 22
CELL_WIDTH = 14


def print_row(label: str, *cells: str) -> None:
    print(label.ljust(LABEL_WIDTH) + "".join(cell.rjust(CELL_WIDTH) for cell in cells), flush=True)


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms"


def ratio(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}x"


class Comparison:
    """A table of Glen's time, and of each peer's time divided by it."""

    def __init__(self, peers: Sequence[str]) -> None:
        self._peers = peers
        self._ratios: dict[str, list[float]] = defaultdict(list)
        print_row("", "Glen", *(f"{peer} / Glen" for peer in peers))

    def add(self, label: str, seconds: Mapping[str, float], shown_time: str | None = None) -> None:
        ratios = {peer: seconds[peer] / seconds["Glen"] for peer in self._peers if peer in seconds}
        for peer, value in ratios.items():
            self._ratios[peer].append(value)
        self._print(label, shown_time or milliseconds(seconds["Glen"]), ratios)

    def summarize(self) -> None:
        columns = self._ratios.items()
        self._print("geometric mean", "", {p: statistics.geometric_mean(r) for p, r in columns})
        self._print("worst", "", {peer: min(ratios) for peer, ratios in columns})

    def _print(self, label: str, time: str, ratios: Mapping[str, float]) -> None:
        print_row(label, time, *(ratio(ratios.get(peer)) for peer in self._peers))

"""Prints results as they arrive."""
import statistics
from collections import defaultdict
from collections.abc import Mapping, Sequence

LABEL_WIDTH = 22
CELL_WIDTH = 14

# Each peer's time divided by Glen's.
Ratios = Mapping[str, float]


def print_row(label: str, *cells: str) -> None:
    print(label.ljust(LABEL_WIDTH) + "".join(cell.rjust(CELL_WIDTH) for cell in cells), flush=True)


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms"


def mebibytes(size: int) -> str:
    return f"{size / 2**20:.1f} MiB"


def ratio(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}x"


class Comparison:
    """A table of Glen's time, of each peer's time divided by it, and of any extra columns."""

    def __init__(self, peers: Sequence[str], extras: Sequence[str] = ()) -> None:
        self._peers = peers
        self._columns: dict[str, list[float]] = defaultdict(list)
        self.rows: dict[str, Ratios] = {}
        print_row("", "Glen", *(f"{peer} / Glen" for peer in peers), *extras)

    def add(self, label: str, seconds: Mapping[str, float], shown_time: str | None = None,
            extras: Sequence[str] = ()) -> None:
        ratios = {peer: seconds[peer] / seconds["Glen"] for peer in self._peers if peer in seconds}
        self.rows[label] = ratios
        for peer, value in ratios.items():
            self._columns[peer].append(value)
        self._print(label, shown_time or milliseconds(seconds["Glen"]), ratios, *extras)

    def means(self) -> Ratios:
        return {peer: statistics.geometric_mean(column) for peer, column in self._columns.items()}

    def summarize(self) -> None:
        self._print("geometric mean", "", self.means())
        self._print("worst", "", {peer: min(column) for peer, column in self._columns.items()})

    def _print(self, label: str, time: str, ratios: Ratios, *extras: str) -> None:
        print_row(label, time, *(ratio(ratios.get(peer)) for peer in self._peers), *extras)

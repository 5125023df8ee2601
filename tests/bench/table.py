"""Prints results as they arrive."""
import statistics
from collections.abc import Callable, Collection, Mapping, Sequence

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
        self.rows: dict[str, Ratios] = {}
        print_row("", "Glen", *(f"{peer} / Glen" for peer in peers), *extras)

    def add(self, label: str, seconds: Mapping[str, float], shown_time: str | None = None,
            extras: Sequence[str] = ()) -> None:
        ratios = {peer: seconds[peer] / seconds["Glen"] for peer in self._peers if peer in seconds}
        self.rows[label] = ratios
        self._print(label, shown_time or milliseconds(seconds["Glen"]), ratios, *extras)

    def averages(self, without: Collection[str] = ()) -> dict[str, Ratios]:
        """A few large ratios can carry a mean, so the median always comes with it."""
        return {"geometric mean": self._reduce(statistics.geometric_mean, without),
                "median": self._reduce(statistics.median, without)}

    def summarize(self, without: Collection[str] = ()) -> None:
        if without:
            print(f"without {', '.join(without)}:")
        for label, ratios in self.averages(without).items():
            self._print(label, "", ratios)
        if not without:
            self._print("worst", "", self._reduce(min, without))

    def _reduce(self, statistic: Callable[[list[float]], float],
                without: Collection[str]) -> Ratios:
        """The statistic of each peer that took part, over the rows that are not left out."""
        rows = [ratios for label, ratios in self.rows.items() if label not in without]
        columns = {peer: [row[peer] for row in rows if peer in row] for peer in self._peers}
        return {peer: statistic(column) for peer, column in columns.items() if column}

    def _print(self, label: str, time: str, ratios: Ratios, *extras: str) -> None:
        print_row(label, time, *(ratio(ratios.get(peer)) for peer in self._peers), *extras)

"""Draws ratios as an SVG chart: bars that leave a line at 1x, on a scale of doublings."""
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from html import escape

from bench.table import Ratios, ratio

COLOURS = {"C": "#0072b2", "Rust": "#d55e00", "C#": "#009e73"}
INK = "#24292f"
GRID = "#d0d7de"

WIDTH = 760
MARGIN = 16
CENTRE = 440
# How far the longest bar may reach, to either side of the centre.
REACH = 260
TOP = 84
BAR_HEIGHT = 11
ROW_GAP = 10


@dataclass(frozen=True)
class Scale:
    """As long on both sides, so that a loss looks as large as the same win."""

    doublings: int

    def x(self, value: float) -> float:
        return CENTRE + REACH * math.log2(value) / self.doublings

    def ticks(self) -> list[float]:
        return [2.0 ** power for power in range(-self.doublings, self.doublings + 1)]


def draw(rows: Mapping[str, Ratios]) -> str:
    """`rows` holds, by label, each peer's time divided by Glen's."""
    peers = [peer for peer in COLOURS if any(peer in ratios for ratios in rows.values())]
    widest = max(abs(math.log2(value)) for ratios in rows.values() for value in ratios.values())
    scale = Scale(max(1, math.ceil(widest)))
    row_height = len(peers) * BAR_HEIGHT + ROW_GAP
    bottom = TOP + len(rows) * row_height
    height = bottom + 2 * MARGIN

    parts = [_box(0, 0, WIDTH, height, "white"), *_heading(peers), *_grid(scale, bottom)]
    for index, (label, ratios) in enumerate(rows.items()):
        top = TOP + index * row_height
        parts.append(_text(MARGIN, top + row_height / 2 + 4, label))
        for place, peer in enumerate(peers):
            if peer in ratios:
                y = top + ROW_GAP / 2 + place * BAR_HEIGHT
                parts += _bar(scale, y, ratios[peer], COLOURS[peer])
    parts.append(_box(CENTRE - 0.75, TOP, 1.5, bottom - TOP, INK))
    opening = (f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
               f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif">')
    return "\n".join([opening, *parts, "</svg>\n"])


def _heading(peers: list[str]) -> Iterator[str]:
    yield _text(MARGIN, 26, "Each language's run time divided by Glen's (log scale)", size=15)
    for place, peer in enumerate(peers):
        x = MARGIN + 60 * place
        yield _box(x, 40, 10, 10, COLOURS[peer])
        yield _text(x + 15, 49, peer)
    yield _text(CENTRE - REACH / 2, TOP - 10, "Glen is slower", anchor="middle")
    yield _text(CENTRE + REACH / 2, TOP - 10, "Glen is faster", anchor="middle")


def _grid(scale: Scale, bottom: float) -> Iterator[str]:
    for tick in scale.ticks():
        yield _box(scale.x(tick) - 0.5, TOP, 1, bottom - TOP, GRID)
        yield _text(scale.x(tick), bottom + MARGIN, f"{tick:g}x", anchor="middle")


def _bar(scale: Scale, y: float, value: float, colour: str) -> Iterator[str]:
    end = scale.x(value)
    yield _box(min(end, CENTRE), y, abs(end - CENTRE), BAR_HEIGHT - 1, colour)
    x, anchor = (end + 4, "start") if value >= 1 else (end - 4, "end")
    yield _text(x, y + BAR_HEIGHT - 2, ratio(value), anchor=anchor, size=10, colour=colour)


def _box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return (f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" '
            f'fill="{colour}"/>')


def _text(x: float, y: float, words: str, *, anchor: str = "start", size: int = 12,
          colour: str = INK) -> str:
    return (f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" font-size="{size}" '
            f'fill="{colour}">{escape(words, quote=False)}</text>')

"""A chart of the times, as SVG: a line for each workload, with a dot for each library."""

from __future__ import annotations

import math
from collections.abc import Iterator
from html import escape

from .report import Row

LEFT, RIGHT, TOP, LINE = 150, 760, 66, 17
# The axis is logarithmic, and a slower time is drawn at its end.
SLOWEST = 64
# Colours that stay apart under the common kinds of colour blindness. The first is ours.
COLOURS = ("#d55e00", "#0072b2", "#009e73", "#cc79a7", "#56b4e9", "#e69f00")


def _x(ratio: float) -> float:
    return LEFT + (RIGHT - LEFT) * math.log(min(ratio, SLOWEST), SLOWEST)


def _text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def _rule(x1: float, y1: float, x2: float, y2: float) -> str:
    return f'<path d="M{x1:.0f} {y1:.0f}L{x2:.0f} {y2:.0f}" stroke="#e4e4e4"/>'


def _dot(x: float, y: float, library: int) -> str:
    size, colour = (3.5 if library else 5), COLOURS[library % len(COLOURS)]
    return f'<circle cx="{x:.1f}" cy="{y:.0f}" r="{size}" fill="{colour}"/>'


def _parts(title: str, libraries: list[str], rows: list[Row], bottom: int) -> Iterator[str]:
    yield _text(10, 20, title)
    for number, name in enumerate(libraries):
        yield _dot(LEFT + 110 * number, 40, number) + _text(LEFT + 110 * number + 10, 44, name)
    for ratio in (2**power for power in range(SLOWEST.bit_length())):
        yield _rule(_x(ratio), TOP - LINE / 2, _x(ratio), bottom)
        yield _text(_x(ratio), bottom + 15, f"{ratio}x{'+' * (ratio == SLOWEST)}", "middle")
    for place, row in enumerate(rows):
        y = TOP + LINE * place
        results = [row.ours, *(row.peers.get(name) for name in libraries[1:])]
        best = min(result.microseconds for result in results if result)
        yield _text(LEFT - 14, y + 4, row.name, "end") + _rule(LEFT, y, RIGHT, y)
        for number, result in enumerate(results):
            if result:
                yield _dot(_x(result.microseconds / best), y, number)


def draw(product: str, libraries: list[str], rows: list[Row]) -> str:
    """The first library is ours."""
    bottom = TOP + LINE * len(rows) - LINE // 2
    title = f"Time over the fastest library's, for the same Python source on {product}"
    size = f'width="{RIGHT + 24}" height="{bottom + 26}"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} style="font: 12px sans-serif">',
            f'<rect {size} fill="white"/>',
            *_parts(title, libraries, rows, bottom),
            "</svg>\n",
        ]
    )

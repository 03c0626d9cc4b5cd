"""Best F1 against speed as SVG: one panel for each set, all on the same axes."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

_COLUMNS = 4
_WIDTH, _HEIGHT = 190, 170
_LEFT, _TOP, _GAP_ACROSS, _GAP_DOWN = 56, 32, 22, 64
# Mid-tones and no background, so that one image reads on a light page and on a dark one.
_INK = "#7a828c"
_MARKS = (
    ("#2f81f7", '<circle r="6.5"/>'),
    ("#c98514", '<path d="M0-6 6 5H-6z"/>'),
    ("#2a9d78", '<path d="M-4.5-4.5h9v9h-9z"/>'),
    ("#c0629f", '<path d="M0-6 6 0 0 6-6 0z"/>'),
)


class Result(NamedTuple):
    best_f1: float
    rate: float


class _Axes(NamedTuple):
    slowest: float
    fastest: float
    lowest_tenth: int

    def x(self, rate: float) -> float:
        return _WIDTH * math.log(rate / self.slowest) / math.log(self.fastest / self.slowest)

    def y(self, best_f1: float) -> float:
        return _HEIGHT * (1 - best_f1) / (1 - self.lowest_tenth / 10)


def draw(sets: Mapping[str, Mapping[str, Result]]) -> str:
    """Each set has the same matchers in the same order. The first one's F1 is written out."""
    scores, rates = zip(*(result for results in sets.values() for result in results.values()), strict=True)
    axes = _Axes(10 ** math.floor(math.log10(min(rates))), 2 * max(rates), math.ceil(10 * min(scores)) - 1)
    cells = [
        _panel(name, results, axes, at % _COLUMNS == 0) for at, (name, results) in enumerate(sets.items())
    ]
    cells.append(_legend(list(next(iter(sets.values())))))
    across, down = _WIDTH + _GAP_ACROSS, _HEIGHT + _GAP_DOWN
    width, height = _LEFT + _COLUMNS * across, _TOP + math.ceil(len(cells) / _COLUMNS) * down
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" role="img"',
        f' font-family="system-ui, sans-serif" font-size="12" fill="{_INK}" text-anchor="middle">',
        "<title>Best F1 against listings a second, for shelfmatch and its peers on each set</title>",
        f'<text transform="translate(14 {(height - _TOP) / 2}) rotate(-90)" font-size="14">Best F1</text>',
        f'<text x="{(width + _LEFT) / 2}" y="{height - 16}" font-size="14">'
        "Listings a second on one core (log scale)</text>",
    ]
    for at, cell in enumerate(cells):
        row, column = divmod(at, _COLUMNS)
        lines += [f'<g transform="translate({_LEFT + column * across} {_TOP + row * down})">', *cell, "</g>"]
    return "\n".join([*lines, "</svg>\n"])


def _panel(name: str, results: Mapping[str, Result], axes: _Axes, starts_row: bool) -> Iterator[str]:
    yield f'<text y="-14" text-anchor="start" font-size="14" font-weight="600">{name}</text>'
    grid = f'stroke="{_INK}" stroke-opacity="0.25"'
    for tenth in range(axes.lowest_tenth, 11):
        y = axes.y(tenth / 10)
        yield f'<path d="M0 {y:.1f}H{_WIDTH}" {grid}/>'
        if starts_row:
            yield f'<text x="-8" y="{y + 4:.1f}" text-anchor="end">{tenth / 10:.1f}</text>'
    for power in range(round(math.log10(axes.slowest)), math.ceil(math.log10(axes.fastest))):
        x, label = axes.x(10**power), f"{10 ** (power - 3)}k" if power >= 3 else 10**power
        yield f'<path d="M{x:.1f} 0V{_HEIGHT}" {grid}/><text x="{x:.1f}" y="{_HEIGHT + 16}">{label}</text>'
    for number, (best_f1, rate) in enumerate(results.values()):
        value = f'<text y="21" font-weight="600">{best_f1:.3f}</text>' if number == 0 else ""
        yield _mark(number, axes.x(rate), axes.y(best_f1), value)


def _legend(matchers: list[str]) -> Iterator[str]:
    for number, matcher in enumerate(matchers):
        name = f'<text x="16" y="5" text-anchor="start" font-size="14" fill="{_INK}">{matcher}</text>'
        yield _mark(number, 40, 30 + 26 * number, name)
    yield f'<text x="34" y="{40 + 26 * len(matchers)}" text-anchor="start">Up and right is better</text>'


def _mark(number: int, x: float, y: float, label: str) -> str:
    colour, shape = _MARKS[number]
    return f'<g transform="translate({x:.1f} {y:.1f})" fill="{colour}">{shape}{label}</g>'

"""Small multiples within one chart, so that forty panels cost no more to draw than one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

import pdfframe as pf

from .chart import GREY, Axis, Chart, Key, Lines, Texts
from .labels import number, power_of_ten

_GAP_X, _GAP_Y = 0.02, 0.03


@dataclass
class Facets:
    """Panels in reading order. All share the axis `x`, and each row has one axis of `ys`."""

    titles: Sequence[str]
    columns: int
    x: Axis
    ys: Sequence[Axis]

    def across(self, panel: Any, values: Any) -> pf.Array:
        """The chart's x for values in the given panels."""
        return panel % self.columns + _inset(self.x.fraction(values), _GAP_X)

    def up(self, panel: Any, values: Any) -> pf.Array:
        """The chart's y for values in the given panels; beyond a panel, its edge."""
        row, values = np.broadcast_arrays(panel // self.columns, values)
        fraction = np.empty(values.shape)
        for index, axis in enumerate(self.ys):
            fraction[row == index] = axis.fraction(values[row == index])
        return _inset(fraction.clip(0, 1), _GAP_Y) - row

    def chart(
        self, layers: list[Any], legend: Sequence[Key], notes: Sequence[str], row_height: int
    ) -> Chart:
        """Frames, titles and ticks around layers that were placed by `across` and `up`."""
        row, column = np.divmod(np.arange(len(self.titles)), self.columns)
        titles = Texts(column + 0.5, 1 - _GAP_Y - 10 / row_height - row, self.titles, "center")
        along = _ticks(self.x, max(24 // self.columns, 3), _GAP_X)
        upward = [_ticks(axis, min(row_height // 17, 7), _GAP_Y) for axis in self.ys]
        x_ticks = {c + at: text for c in range(self.columns) for at, text in along.items()}
        y_ticks = {at - r: text for r, ticks in enumerate(upward) for at, text in ticks.items()}
        mark = (self.columns / 220, 4 / row_height)
        outlines = [
            _frame(along, upward[r], mark) + np.array([c, -r])
            for r, c in zip(row, column, strict=True)
        ]
        frames = Lines([tuple(np.vstack(outlines).T)], GREY, 0.7)
        x = Axis(self.x.label, (0, self.columns), ticks=x_ticks, grid=False)
        y = Axis(self.ys[0].label, (1 - len(self.ys), 1), ticks=y_ticks, grid=False)
        height = 75 + row_height * len(self.ys)
        return Chart(x, y, [frames, *layers, titles], legend, notes, height, framed=False)


def _inset(fraction: Any, gap: float) -> pf.Array:
    return gap + (1 - 2 * gap) * fraction


def _frame(along: Iterable[float], upward: Iterable[float], mark: tuple[float, float]) -> pf.Array:
    """The outline of the first panel with its tick marks, as one broken line (vertex, 2)."""
    left, low, gap = _GAP_X, _GAP_Y, (np.nan, np.nan)
    line = [(left, low), (1 - left, low), (1 - left, 1 - low), (left, 1 - low), (left, low), gap]
    line += [end for x in along for end in ((x, low), (x, low + mark[1]), gap)]
    line += [end for y in upward for end in ((left, y), (left + mark[0], y), gap)]
    return np.array(line)


def _ticks(axis: Axis, most: int, gap: float) -> dict[float, str]:
    """Labels by their place within a panel."""
    labels = _round_values(axis, most)
    return {float(_inset(axis.fraction(value), gap)): text for value, text in labels.items()}


def _round_values(axis: Axis, most: int) -> dict[float, str]:
    """Round values, away from the ends, where they would meet those of the next panel."""
    from matplotlib.ticker import MaxNLocator

    def inside(values: pf.Array) -> pf.Array:
        return values[abs(axis.fraction(values) - 0.5) < 0.46]

    if axis.log:
        low, high = np.log10(axis.limits)
        decades = 10.0 ** np.arange(np.floor(low), np.ceil(high) + 1)
        if len(whole := inside(decades)) >= 2:
            return {v: power_of_ten(round(np.log10(v))) for v in whole[:: -(-len(whole) // most)]}
        values = inside(np.outer(decades, [1, 2, 5]).ravel())
        if len(values) >= 2:
            return {value: number(value) for value in values[:: -(-len(values) // most)]}
    values = np.array(MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(*axis.limits))
    return {value: number(value) for value in inside(values)}

"""Small multiples within one chart, so that forty panels cost no more to draw than one."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

import pdfframe as pf

from .chart import GREY, Axis, Chart, Key, Lines, Texts
from .labels import number, power_of_ten

_GAP_X, _GAP_Y = 0.02, 0.03
#: How many characters fit into the room of one tick along x.
_CHARACTERS = 3.5


@dataclass
class Facets:
    """Panels in reading order. All share the axis `x`, and each row has one axis of `ys`."""

    titles: Sequence[str]
    columns: int
    x: Axis
    ys: Sequence[Axis]

    def across(self, panel: Any, values: Any) -> pf.Array:
        """The chart's x for values in the given panels; beyond a panel, NaN."""
        return panel % self.columns + _inset(_within(self.x.fraction(values)), _GAP_X)

    def up(self, panel: Any, values: Any, clip: bool = True) -> pf.Array:
        """The chart's y for values in the given panels; beyond a panel, its edge or else NaN."""
        row, values = np.broadcast_arrays(panel // self.columns, values)
        fraction = np.empty(values.shape)
        for index, axis in enumerate(self.ys):
            fraction[row == index] = axis.fraction(values[row == index])
        return _inset(fraction.clip(0, 1) if clip else _within(fraction), _GAP_Y) - row

    def curve(self, panel: Any, x: Any, y: Any) -> tuple[pf.Array, pf.Array]:
        """A path in one panel, for `Lines`. It stops where it leaves the panel."""
        inside = np.pad(np.isfinite(self.up(panel, y, clip=False)), 1)
        near = inside[:-2] | inside[1:-1] | inside[2:]
        return self.across(panel, x), np.where(near, self.up(panel, y), np.nan)

    def chart(
        self, layers: list[Any], legend: Sequence[Key], notes: Sequence[str], row_height: int
    ) -> Chart:
        """Frames, titles and ticks around layers that were placed by `across` and `up`."""
        row, column = np.divmod(np.arange(len(self.titles)), self.columns)
        size = 16 if max(map(len, self.titles)) < 10 and self.columns <= 4 else 11
        top = 1 - _GAP_Y - (size - 1) / row_height - row
        titles = Texts(column + 0.5, top, self.titles, "center", size)
        most_x, most_y = max(24 // self.columns, 3), min(row_height // 17, 7)
        along = _ticks(self.x, _side_by_side(self.x, most_x), _GAP_X)
        upward = [_ticks(axis, _round_values(axis, most_y), _GAP_Y) for axis in self.ys]
        mark = (self.columns / 220, 4 / row_height)
        outlines = [
            _frame(along, upward[r], mark) + np.array([c, -r])
            for r, c in zip(row, column, strict=True)
        ]
        frames = Lines([tuple(np.vstack(outlines).T)], GREY, 0.7, tips=None)
        x = _spanning(dict.fromkeys(range(self.columns), self.x), most_x, _GAP_X, _side_by_side)
        y = _spanning(
            {-row: axis for row, axis in enumerate(self.ys)}, most_y, _GAP_Y, _round_values
        )
        height = 75 + row_height * len(self.ys)
        return Chart(x, y, [frames, *layers, titles], legend, notes, height, faceted=True)


def _spanning(
    axes: dict[int, Axis], most: int, gap: float, labels: Callable[[Axis, int], dict[float, str]]
) -> Axis:
    """One axis over several panels. Each of `axes` starts at its key, and is one unit long."""

    def between(low: float, high: float) -> dict[float, str]:
        count = min(round(most * len(axes) / max(high - low, 1)), max(most, 8))
        ticks: dict[float, str] = {}
        for start, axis in axes.items():
            seen = ((np.array([low, high]) - start - gap) / (1 - 2 * gap)).clip(0, 1)
            if (share := float(seen[1] - seen[0]) / min(high - low, 1)) > 0.2:
                ends = np.log(axis.limits) if axis.log else np.array(axis.limits)
                ends = ends[0] + seen * (ends[1] - ends[0])
                part = replace(axis, limits=tuple(np.exp(ends) if axis.log else ends))
                for value, text in labels(part, max(round(count * share), 2)).items():
                    ticks[start + float(_inset(axis.fraction(value), gap))] = text
        return ticks

    limits = min(axes), max(axes) + 1
    return Axis(axes[0].label, limits, ticks=between(*limits), grid=False, ticks_between=between)


def _within(fraction: Any) -> pf.Array:
    return np.where(abs(fraction - 0.5) <= 0.5 + 1e-9, fraction, np.nan)


def _inset(fraction: Any, gap: float) -> pf.Array:
    return gap + (1 - 2 * gap) * fraction


def _frame(along: Iterable[float], upward: Iterable[float], mark: tuple[float, float]) -> pf.Array:
    """The outline of the first panel with its tick marks, as one broken line (vertex, 2)."""
    left, low, gap = _GAP_X, _GAP_Y, (np.nan, np.nan)
    line = [(left, low), (1 - left, low), (1 - left, 1 - low), (left, 1 - low), (left, low), gap]
    line += [end for x in along for end in ((x, low), (x, low + mark[1]), gap)]
    line += [end for y in upward for end in ((left, y), (left + mark[0], y), gap)]
    return np.array(line)


def _ticks(axis: Axis, labels: dict[float, str], gap: float) -> dict[float, str]:
    """Labels by their place within a panel."""
    return {float(_inset(axis.fraction(value), gap)): text for value, text in labels.items()}


def _side_by_side(axis: Axis, most: int) -> dict[float, str]:
    """`_round_values`, with as many fewer as keeps their texts apart along x."""
    for count in range(most, 1, -1):
        labels = _round_values(axis, count)
        lengths = np.array([len(text) for text in labels.values()])
        room = abs(np.diff(axis.fraction(np.array(list(labels))))) * most * _CHARACTERS
        if (room >= (lengths[1:] + lengths[:-1]) / 2 + 0.5).all():
            break
    return labels


def _round_values(axis: Axis, most: int) -> dict[float, str]:
    """Round values, away from the ends, where they would meet those of the next panel."""

    def inside(values: pf.Array) -> pf.Array:
        return values[abs(axis.fraction(values) - 0.5) < 0.46]

    if axis.log:
        low, high = np.log10(sorted(axis.limits))
        decades = 10.0 ** np.arange(np.floor(low), np.ceil(high) + 1)
        if len(whole := inside(decades)) >= (2 if most < 7 else 3):
            return {v: power_of_ten(round(np.log10(v))) for v in whole[:: -(-len(whole) // most)]}
        values = inside(np.outer(decades, [1, 2, 5]).ravel())
        if len(values) >= 3:
            return {value: number(value) for value in values[:: -(-len(values) // most)]}
    low, high = sorted(axis.limits)
    steps = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10((high - low) / most))
    step = steps[np.searchsorted(steps, (1 - 1e-9) * (high - low) / most)]
    values = step * np.arange(np.ceil(low / step), high / step)
    return {value: number(value, 7) for value in inside(values)}

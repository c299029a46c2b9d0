"""One row for each experiment, or other group, with its name on the axis."""

from collections.abc import Sequence

import numpy as np

import pdfframe as pf

from .base import PointsViewer
from .chart import HEIGHT, Axis, Chart
from .labels import shortened_apart
from .theme import groups_of

ROW_HEIGHT = 15
MAX_NAMED_ROWS = 100


def row_axis(names: Sequence[str], longest: int = 36) -> tuple[Axis, int]:
    """An axis with the names from the top down at 0, 1, …, and the height that it needs."""
    short = shortened_apart(names, longest)

    def between(low: float, high: float) -> dict[float, str]:
        rows = range(max(round(low), 0), min(round(high) + 1, len(names)))
        return {float(row): short[row] for row in rows[:: len(rows) // (MAX_NAMED_ROWS + 1) + 1]}

    axis = Axis("", (len(names) - 0.4, -0.6), ticks=between(0, len(names)), grid=False)
    axis.ticks_between = between
    return axis, max(HEIGHT, 70 + ROW_HEIGHT * len(axis.ticks or ()))


def strips(viewer: PointsViewer, values: pf.Array, axis: Axis) -> Chart:
    """A value of each point along `axis`, in a row for its experiment."""
    data = viewer.data
    grouping = next((n for n in ("experiment", viewer.by) if n in data.variables), None)
    if grouping is None or (grouping != "experiment" and data[grouping].dtype.kind == "f"):
        grouping, row, names = "", np.zeros(len(values), int), ["all"]
    else:
        row, names = groups_of(data[grouping].values)
    # Within its row a point keeps its place in the file, so that trends show.
    order, count = np.argsort(row, kind="stable"), np.bincount(row)
    place = np.empty(len(row))
    place[order] = np.arange(len(row)) - np.repeat(count.cumsum() - count, count)
    y = row + 0.7 * ((place + 0.5) / count[row] - 0.5)
    rows, height = row_axis(names, longest=50 if viewer.wide else 30)
    chart = viewer.scatter(values, y, axis, rows, **{axis.label: values})
    chart.height, rows.grid = height, True
    if viewer.by == grouping:
        chart.legend = ()
    return chart

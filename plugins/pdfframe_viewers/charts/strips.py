"""One row for each experiment, or other group, with its name on the axis."""

from collections.abc import Sequence

import numpy as np

import pdfframe as pf

from .base import PointsViewer
from .chart import HEIGHT, Axis, Chart
from .labels import shortened
from .theme import groups_of

ROW_HEIGHT = 15
MAX_NAMED_ROWS = 100


def row_axis(names: Sequence[str], longest: int = 30) -> tuple[Axis, int]:
    """An axis with the names from the top down at 0, 1, …, and the height that it needs."""
    named = range(0, len(names), -(-len(names) // MAX_NAMED_ROWS))
    ticks = {float(row): shortened(names[row], longest) for row in named}
    axis = Axis("", (len(names) - 0.4, -0.6), ticks=ticks, grid=False)
    return axis, max(HEIGHT, 70 + ROW_HEIGHT * len(named))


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
    rows, height = row_axis(names, longest=50 if viewer.wide else 24)
    chart = viewer.scatter(values, y, axis, rows, **{axis.label: values})
    chart.height, rows.grid = height, True
    if viewer.by == grouping:
        chart.legend = ()
    return chart

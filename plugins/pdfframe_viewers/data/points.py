"""Where the data lie, and how far each point is from the theory."""

import numpy as np
import param
import xarray as xr

from ..charts.base import PointsViewer
from ..charts.chart import GREY, Axis, Boxes, Chart, Key, Lines, Segments
from ..charts.labels import axis_label, number
from ..charts.strips import strips
from ..charts.theme import BLUE, ORANGE


def _scale_of(data: xr.Dataset) -> str | None:
    """The name of the hard scale, if any point has both that and an x."""

    def known(name: str) -> bool:
        found = data.variables.get(name)
        numeric = found is not None and found.dims == ("point",) and found.dtype.kind in "fiu"
        return numeric and bool((data.variables[name].values > 0).any())

    return next((name for name in ("q2", "mu") if known(name) and known("x")), None)


class Kinematics(PointsViewer):
    """The points in the plane of x and Q², or of x and μ."""

    key = "kinematics"
    kinds = ("measurements", "fit", "responses", "table", "projection")
    section, title, order = "Data", "Kinematic plane", 22

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return super().accepts(data) and _scale_of(data) is not None

    def chart(self) -> Chart:
        name = _scale_of(self.data)
        x, scale = self.data["x"].values, self.data[name].values
        notes, rows = [], None
        if missing := np.isnan(x + scale).sum():
            notes.append(f"Not shown, for want of kinematics: {missing:,} of {len(x):,} points")
        if "x2" in self.data and len(twice := np.flatnonzero(self.data["x2"].values > 0)):
            notes.append("A point that probes two values of x is drawn at both")
            rows = np.r_[: len(x), twice]
            x, scale = np.r_[x, self.data["x2"].values[twice]], scale[rows]
        axes = Axis.around("x", x, log=True), Axis.around(axis_label(name), scale, log=True)
        chart = self.scatter(x, scale, *axes, rows)
        chart.layers[0].tips["x"], chart.notes = x, notes
        return chart


class Pulls(PointsViewer):
    """Each point's distance from the theory after the systematic shifts, in its own errors."""

    key = "pulls"
    kinds = ("fit",)
    section, title, order = "Data", "Pulls", 24

    histogram = param.Boolean(False, doc="Show their distribution beside a unit Gaussian.")

    def chart(self) -> Chart:
        pulls = self.data["residual"].values
        reach = max(1.05 * float(abs(pulls).max()), 4.0)
        axis = Axis("pull", (-reach, reach))
        if self.histogram:
            chart = _histogram(pulls, axis)
        else:
            chart = strips(self, pulls, axis)
            chart.layers.insert(0, Segments(0, chart.y.limits[0], 0, chart.y.limits[1], GREY))
        axis.label = "(theory − shifted data) / uncorrelated error"
        mean, rms = (number(round(v, 2)) for v in (pulls.mean(), np.sqrt((pulls**2).mean())))
        chart.notes = [f"{len(pulls):,} points, mean {mean}, r.m.s. {rms}"]
        return chart


def _histogram(pulls: np.ndarray, axis: Axis) -> Chart:
    counts, edges = np.histogram(pulls, min(max(2 * int(len(pulls) ** 0.5), 10), 40), axis.limits)
    at = np.linspace(-5, 5, 201)
    gaussian = len(pulls) * (edges[1] - edges[0]) * np.exp(-(at**2) / 2) / np.sqrt(2 * np.pi)
    bars = Boxes(edges[:-1], 0, edges[1:], counts, BLUE, 0.75, {"points": counts})
    return Chart(
        axis,
        Axis("points", (0, 1.08 * max(counts.max(), gaussian.max()))),
        [bars, Lines([(at, gaussian)], ORANGE, 2)],
        [Key("pulls", BLUE, "box"), Key("unit Gaussian", ORANGE, "solid")],
    )

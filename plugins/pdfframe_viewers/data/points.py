"""Where the data lie, and how far each point is from the theory."""

import numpy as np
import param
import xarray as xr

from pdfframe import toolkit

from ..charts.base import PointsViewer
from ..charts.chart import GREY, Axis, Boxes, Chart, Key, Lines, Segments
from ..charts.labels import axis_label, number
from ..charts.strips import strips
from ..charts.theme import BLUE, ORANGE


def _images(data: xr.Dataset) -> xr.Dataset | None:
    """The points' labels with `x`, `mu` and perhaps `x2`, if any point has both the first two."""
    images = toolkit.with_images(data.drop_dims(set(data.dims) - {"point"}))
    if not all(name in images and images[name].dtype.kind in "fiu" for name in ("x", "mu")):
        return None
    return images if ((images["x"].values > 0) & (images["mu"].values > 0)).any() else None


class Kinematics(PointsViewer):
    """The points in the plane of x and Q², or of x and μ."""

    key = "kinematics"
    kinds = ("measurements", "fit", "responses", "table", "projection")
    section, title, order = "Data", "Kinematic plane", 22

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return super().accepts(data) and _images(data) is not None

    def chart(self) -> Chart:
        images = _images(self.data)
        assert images is not None
        all_in_q2 = "q2" in images and np.allclose(images["q2"], images["mu"] ** 2, equal_nan=True)
        name = "q2" if all_in_q2 else "mu"
        x, scale = images["x"].values, images[name].values
        notes, rows = [], None
        if missing := np.isnan(x + scale).sum():
            notes.append(f"Not shown, for want of kinematics: {missing:,} of {len(x):,} points")
        if "x2" in images and len(twice := np.flatnonzero(images["x2"].values > 0)):
            notes.append("A point that probes two values of x is drawn at both")
            rows = np.r_[: len(x), twice]
            x, scale = np.r_[x, images["x2"].values[twice]], scale[rows]
        axes = Axis.around("x", x, log=True), Axis.around(axis_label(name), scale, log=True)
        chart = self.scatter(x, scale, *axes, rows)
        chart.layers[0].tips |= {"x": x, axis_label(name): scale}
        chart.notes = notes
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

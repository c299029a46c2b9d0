"""Views of projections and of the distances between points."""

from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from ..charts.base import ChartViewer, PointsViewer
from ..charts.chart import GREY, Axis, Boxes, Chart, Dots, Key, Lines, Scale
from ..charts.labels import shortened
from ..charts.strips import strips
from ..charts.theme import BLUE, ORANGE, diverging, shades


def _names(data: xr.Dataset, dim: Any) -> list[str]:
    return [str(name) for name in data[dim].values]


class Scatter(PointsViewer):
    """Any two components of a projection, such as t-SNE or PCA."""

    key = "scatter"
    kinds = ("projection",)
    section, title, order = "Structure", "Scatter plot", 20

    x = param.Selector(label="Across", doc="The component along the horizontal axis.")
    y = param.Selector(label="Up", doc="The component along the vertical axis.")

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return super().accepts(data) and data.sizes["component"] >= 2

    @classmethod
    def choices(cls, data: xr.Dataset) -> dict[str, list[Any]]:
        return super().choices(data) | {name: _names(data, "component") for name in "xy"}

    def fallback(self, name: str, choices: list[Any]) -> Any:
        return choices[1 if name == "y" else 0]

    def chart(self) -> Chart:
        (x, x_axis), (y, y_axis) = self._component(self.x), self._component(self.y)
        return self.scatter(x, y, x_axis, y_axis)

    def _component(self, name: str) -> tuple[pf.Array, Axis]:
        column = _names(self.data, "component").index(name)
        if "variance_fraction" in self.data:
            name += f" ({self.data['variance_fraction'].values[column]:.1%} of variance)"
        scores = self.data["score"].values[:, column]
        return scores, Axis.around(name, scores)


class Scree(ChartViewer):
    """The share of the variance in each principal component, and its running sum."""

    key = "scree"
    kinds = ("projection",)
    section, title, order = "Structure", "Scree plot", 30

    components = param.Integer(20, bounds=(1, 500), doc="The most components to show.")

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return super().accepts(data) and "variance_fraction" in data

    def chart(self) -> Chart:
        kept = 100 * self.data["variance_fraction"].values
        share = 100 * self.data["spectrum"].values if "spectrum" in self.data else kept
        share = share[: self.components]
        rank, total = np.arange(1, len(share) + 1), share.cumsum()
        tips = {"component": rank, "variance (%)": share, "running sum (%)": total}
        bars = Boxes(rank - 0.4, 0, rank + 0.4, share, np.where(rank <= len(kept), BLUE, GREY))
        bars.tips = tips
        ticks = {float(place): str(place) for place in rank[:: -(-len(rank) // 10)]}
        left_out = [Key("left out", GREY, "box")] if len(share) > len(kept) else []
        return Chart(
            Axis("principal component", (0.3, len(rank) + 0.7), ticks=ticks, grid=False),
            Axis("share of variance (%)", (0, 104)),
            [
                bars,
                Lines([(rank, total)], ORANGE, tips=None),
                Dots(rank, total, ORANGE, alpha=1, tips=tips),
            ],
            [Key("kept", BLUE, "box"), *left_out, Key("running sum", ORANGE, "solid")],
            [f"Components kept: {len(kept)}, with {kept.sum():.1f}% of the variance"],
        )


class Loadings(ChartViewer):
    """How much each original direction contributes to each component."""

    key = "loadings"
    kinds = ("projection",)
    section, title, order = "Structure", "Loadings", 35

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return super().accepts(data) and "loading" in data

    def chart(self) -> Chart:
        loading = self.data["loading"].transpose("component", ...)
        rows, columns = (np.array(_names(self.data, dim)) for dim in loading.dims)
        y, x = (index.ravel() for index in np.indices(loading.shape))
        weights = loading.values.ravel()
        reach = float(abs(weights).max()) or 1.0
        scale = Scale(Axis("loading", (-reach, reach)), diverging())
        across = "direction" if loading.dims[1] == "direction" else str(loading.dims[1])
        tips = {"component": rows[y], across: columns[x], "loading": weights}
        cells = Boxes(x - 0.5, y - 0.46, x + 0.5, y + 0.46, shades(weights, scale), tips=tips)
        room = 48 // (min(max(map(len, columns)), 12) + 2)
        return Chart(
            Axis(across, (-0.5, len(columns) - 0.5), ticks=_thinned(columns, room), grid=False),
            Axis("", (len(rows) - 0.5, -0.5), ticks=_thinned(rows, 20), grid=False),
            [cells],
            scale,
        )


def _thinned(names: pf.Array, most: int) -> dict[float, str]:
    places = range(0, len(names), -(-len(names) // most))
    return {float(place): shortened(str(names[place]), 12) for place in places}


class Reciprocated(PointsViewer):
    """Reciprocated distances by experiment: large where a point responds like no other.

    See equation 10 of Cook, Laa and Valencia, EPJC 78, 742.
    """

    key = "reciprocated"
    kinds = ("analysis",)
    section, title, order, wide = "Structure", "Reciprocated distances", 40, True

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return super().accepts(data) and data.attrs.get("analysis") == "reciprocated-distance"

    def chart(self) -> Chart:
        distance = self.data["reciprocated_distance"].values
        return strips(self, distance, Axis.around("reciprocated distance", distance, 0, pad=0.02))

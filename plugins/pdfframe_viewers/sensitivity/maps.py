"""PDFSense's pictures: where the sensitive points lie, and which experiments have them."""

from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from ..analyses import is_analysis
from ..charts.bands import meaning
from ..charts.base import ChartViewer, tooltips
from ..charts.chart import GREY, Axis, Boxes, Chart, Dots, Key, Scale, Texts
from ..charts.labels import axis_label, number, readable
from ..charts.strips import row_axis
from ..charts.theme import diverging, sequential, shades

#: The symbol of each quantity, and the size from which it is highlighted (arXiv:1803.02777).
_QUANTITIES = {"sensitivity": ("S", 0.25), "correlation": ("C", 0.7)}


def _is_sensitivity(data: xr.Dataset) -> bool:
    named = is_analysis(data, "sensitivity")
    return named and "summed" in data.variables


def _level(data: xr.Dataset) -> str:
    return meaning(data, data.attrs["confidence_level"])


class SensitivityMap(ChartViewer):
    """The sensitivity or correlation of each point in the plane of x and μ."""

    key = "sensitivity-map"
    kinds = ("analysis",)
    section, title, order = "Sensitivity", "Sensitivity map", 10

    quantity = param.Selector(objects=list(_QUANTITIES), doc="What the colours show.")
    threshold = param.Number(
        None,
        bounds=(0, None),
        step=0.05,
        doc="Smaller values are grey. If empty, 0.25 for sensitivity and 0.7 for correlation.",
    )
    signed = param.Boolean(False, doc="Show the sign too, and not the size alone.")

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        if not (_is_sensitivity(data) and {"x", "mu"} <= data.coords.keys()):
            return False
        return bool(((data["x"] > 0) & (data["mu"] > 0)).any())

    def chart(self) -> Chart:
        symbol, usual = _QUANTITIES[self.quantity]
        threshold = usual if self.threshold is None else self.threshold
        rows, x, values = self._marks()
        points, size = self.data.isel(point=rows), abs(values)
        strong = size > threshold
        scale = self._scale(symbol, size[strong], threshold)
        scale.keys = [Key(f"|{symbol}| ≤ {number(threshold)}", GREY)] * (not strong.all())
        colour = shades(np.where(strong, values if self.signed else size, np.nan), scale)
        tips = tooltips(points) | {"x": x, symbol: values}
        mu = points["mu"].values
        dots = Dots(
            x, mu, colour, np.where(strong, 7, 3), points=points.indexes["point"], tips=tips
        )
        total, shown = self.data.sizes["point"], len(np.unique(rows))
        count = f"|{symbol}| > {number(threshold)} for {len(np.unique(rows[strong])):,}"
        notes = [
            f"{self.quantity.capitalize()} {'to' if symbol == 'S' else 'with'} "
            f"{self.data.attrs['observable']}; {count} of {shown:,} points",
            _level(self.data),
        ]
        if shown < total:
            notes[1] += f". Not shown, for want of kinematics or a value: {total - shown:,} points"
        if len(rows) > shown:
            notes[1] += ". A point that probes two values of x is drawn at both"
        axes = Axis.around("x", x, log=True), Axis.around(axis_label("mu"), mu, log=True)
        return Chart(*axes, [dots], scale, notes)

    def _marks(self) -> tuple[pf.Array, pf.Array, pf.Array]:
        """The row, x and value of each mark, with the strongest last, to be drawn on top."""
        data, first = self.data, self.data[self.quantity]
        images = [(data["x"], first)]
        if "x2" in data.coords:
            images.append((data["x2"], data.get(f"{self.quantity}2", first)))
        x, values = (np.concatenate(columns) for columns in zip(*images, strict=True))
        rows = np.tile(np.arange(data.sizes["point"]), len(images))
        known = np.flatnonzero((x > 0) & (data["mu"].values[rows] > 0) & np.isfinite(values))
        known = known[np.argsort(abs(values[known]), kind="stable")]
        return rows[known], x[known], values[known]

    def _scale(self, symbol: str, strong: pf.Array, threshold: float) -> Scale:
        """A few outliers do not get to wash out the colours of the rest."""
        top = 1.0 if symbol == "C" or not len(strong) else float(np.quantile(strong, 0.98))
        top = round(max(top, threshold + 0.1), 2)
        label = symbol if self.signed else f"|{symbol}|"
        label += " (saturating)" if strong.max(initial=0) > top else ""
        if self.signed:
            return Scale(Axis(label, (-top, top)), diverging())
        return Scale(Axis(label, (threshold, top)), sequential())


class Ranking(ChartViewer):
    """Experiments in the order of their summed or mean sensitivity, with PDFSense's ranks."""

    key = "ranking"
    kinds = ("analysis",)
    section, title, order = "Sensitivity", "Ranking of experiments", 11

    measure = param.Selector(
        objects=["summed", "mean"], doc="The sum of |S| over the points, or its mean."
    )

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return _is_sensitivity(data)

    def chart(self) -> Chart:
        data, by = self.data, self.data.attrs["by"]
        order = np.argsort(-data[self.measure].values, kind="stable")
        names, values, ranks, points = (
            data[name].values[order]
            for name in ("ranked", self.measure, f"{self.measure}_rank", "points")
        )
        names, place = names.astype(str), np.arange(len(names))
        colours = self.link.colours_for(by, sorted(names))
        label = f"{self.measure} |S|"
        shown = readable(data, by, names.tolist())
        tips: dict[str, Any] = {by: shown, label: values, "rank": ranks, "points": points}
        lengths = np.nan_to_num(values)
        end = 1.45 * float(lengths.max()) or 1.0
        texts = [
            f"{value:.3g}" + (f", rank {rank}" if rank else "") if count else "no value"
            for value, rank, count in zip(values, ranks, points, strict=True)
        ]
        fills = [colours.get(name, GREY) for name in names]
        layers = [
            Boxes(0, place - 0.4, lengths, place + 0.4, fills, 0.85, tips),
            Texts(lengths + 0.015 * end, place, texts),
        ]
        rows, height = row_axis(shown)
        notes = [f"Sensitivity to {data.attrs['observable']}", _level(data)]
        return Chart(Axis(label, (0, end), grid=False), rows, layers, (), notes, height)

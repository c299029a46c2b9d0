"""One dataset against the theory, with a panel for each of its kinematic bins."""

from dataclasses import replace
from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from ..charts.bands import Band, band_of, has_errors, level_of, level_option, meaning
from ..charts.base import ChartViewer, tooltips
from ..charts.chart import GREY, INK, Areas, Axis, Boxes, Chart, Dots, Key, Lines, Segments, band
from ..charts.facets import Facets
from ..charts.labels import axis_label, readable
from ..charts.theme import ORANGE, groups_of
from .arrangement import MAX_PANELS, Arrangement, arrange

#: Values that span more than this factor get a logarithmic axis.
_WIDE_SPAN = 300


class DataTheory(ChartViewer):
    """One dataset against the theory and its band, with the fitted systematic shifts."""

    key = "data-theory"
    kinds = ("fit",)
    section, title, order, wide = "Data", "Data and theory", 15, True

    dataset = param.Selector(doc="The dataset to show; at first, the largest.")
    panels = param.Selector(
        objects=["auto", "q2", "x", "none"],
        label="Panels by",
        doc="The variable that is binned; x and q2 apply to DIS.",
    )
    ratio = param.Boolean(False, label="Ratio to theory", doc="Divide all by the prediction.")
    shifted = param.Boolean(
        True, doc="Shift the data and show uncorrelated errors; else as published, with all errors."
    )
    confidence_level = level_option()

    @classmethod
    def choices(cls, data: xr.Dataset) -> dict[str, Any]:
        names = groups_of(data["dataset"].values)[1]
        return {"dataset": dict(zip(readable(data, "dataset", names), names, strict=True))}

    def fallback(self, name: str, choices: list[Any]) -> Any:
        return choices[np.bincount(groups_of(self.data["dataset"].values)[0]).argmax()]

    def chart(self) -> Chart:
        rows = self.data["dataset"].values.astype(str) == self.dataset
        data = self.data.isel(point=rows)
        theory = band_of(data["member_prediction"], self.data, level_of(self))
        # The mean of replicas is not the prediction that χ² and the shifts belong to.
        theory.central = data["prediction"].values
        raw = data["value"].values
        value = raw - data["shift"].values if self.shifted else raw
        error = (self.data["uncorrelated"] if self.shifted else pf.total_error(self.data)).values[
            rows
        ]
        named = "shifted data" if (moved := bool((value != raw).any())) else "data"
        tips = tooltips(data) | {named: value, "error": error, "theory": theory.central}
        if self.ratio:
            unit = np.where(theory.central == 0, np.nan, theory.central)
            theory, raw, value, error = theory / unit, raw / unit, value / unit, error / abs(unit)

        placed, label = arrange(data, self.panels), self._value_label(data)
        log = not self.ratio and 0 < _WIDE_SPAN * theory.central.min() < theory.central.max()
        spans = np.stack([value - error, value + error, raw, theory.central])
        spans = np.maximum(spans, theory.central / 10) if log else spans
        facets = self._facets(placed, label, spans, log)
        x_axis, y_axis = placed.axis, Axis.around(label, spans, log=log)
        x = facets.across(placed.panel, placed.along) if facets else placed.along

        def up(values: pf.Array, clip: bool = True) -> pf.Array:
            values = np.maximum(values, 1e-3 * y_axis.limits[0]) if log else values
            return facets.up(placed.panel, values, clip) if facets else values

        reach = 0.015 if facets else np.ptp(x_axis.limits) / max(4 * len(x), 12)
        ends = (x / 1.02, x * 1.02) if x_axis.log and not facets else (x - reach, x + reach)
        drawn = Band(up(theory.central), up(theory.low), up(theory.high))
        layers = [
            *_theory_layers(placed.panel + MAX_PANELS * placed.series, x, drawn, ends),
            *([Dots(x, up(raw, False), GREY, 4, hollow=True)] if moved else []),
            Segments(x, up(value - error), x, up(value + error)),
            Dots(x, up(value, False), INK, 4, alpha=1, points=data.indexes["point"], tips=tips),
        ]
        errors = "uncorrelated" if self.shifted else "total"
        legend = [
            Key(f"{named} ± {errors} error", INK),
            *([Key("before the shifts", GREY, "ring")] if moved else []),
            Key("theory", ORANGE, "solid"),
        ]
        notes = [
            f"{readable(data, 'dataset', [self.dataset])[0]}: {len(x):,} point{'s' * (len(x) != 1)}"
        ]
        if has_errors(self.data):
            notes[0] += f". Theory band: {meaning(self.data, level_of(self))}"
            legend.append(Key("theory band", ORANGE, "shade"))
        if facets:
            return facets.chart(layers, legend, notes, max(300 // len(facets.ys), 105))
        return Chart(x_axis, y_axis, layers, legend, notes)

    def _facets(self, placed: Arrangement, label: str, spans: pf.Array, log: bool) -> Facets | None:
        if placed.titles == [""]:
            return None
        count = len(placed.titles)
        widest = max(125 // (max(map(len, placed.titles)) + 1), 1)  # so that no title is cut
        rows = max(int(np.ceil(np.sqrt(count / 2))) if count > 4 else 1, -(-count // widest))
        columns, ys = -(-count // rows), []
        for row in range(-(-count // columns)):
            axis = Axis.around(label, spans[:, placed.panel // columns == row], log=log)
            low, high = axis.limits
            top = high * (high / low) ** 0.22 if axis.log else high + 0.22 * (high - low)
            ys.append(replace(axis, limits=(low, top)))  # room for the titles
        return self.facets(placed.titles, columns, placed.axis, ys)

    def _value_label(self, data: xr.Dataset) -> str:
        if self.ratio:
            return "ratio to theory"
        for label in "quantity", "observable":
            names = set(data[label].values) if label in data else set()
            if len(names) == 1 and isinstance(name := names.pop(), str) and name:
                return axis_label(name)
        return "value"


def _theory_layers(series: pf.Array, x: pf.Array, theory: Band, ends: Any) -> list[Any]:
    """A curve for each series, or a short stroke at each point where a curve would zigzag."""
    order = np.lexsort((x, series))
    order = order[np.isfinite(x[order])]
    runs = np.split(order, np.flatnonzero(np.diff(series[order])) + 1)
    curves = [run for run in runs if len(run) > 1 and _is_smooth(x[run], theory.central[run])]
    alone = np.setdiff1d(order, np.concatenate([[], *curves])).astype(int)
    left, right, level = ends[0][alone], ends[1][alone], theory.central[alone]
    paths = [np.stack([x[run], theory.central[run]]) for run in curves]
    paths += list(np.array([[left, right], [level, level]]).transpose(2, 0, 1))
    gap = np.full((2, 1), np.nan)
    joined = np.hstack([gap, *(piece for path in paths for piece in (path, gap))])
    return [
        Areas([band(x[run], theory.low[run], theory.high[run]) for run in curves], ORANGE, 0.4),
        Boxes(left, theory.low[alone], right, theory.high[alone], ORANGE, 0.4),
        Lines([(joined[0], joined[1])], ORANGE, tips=None),
    ]


def _is_smooth(x: pf.Array, y: pf.Array) -> bool:
    turns = np.count_nonzero(np.diff(y)[1:] * np.diff(y)[:-1] < -1e-20)
    steps = (np.diff(x) == 0) & ~np.isclose(y[1:], y[:-1], rtol=0, atol=1e-3 * np.ptp(y) + 1e-12)
    return bool(x[-1] > x[0] and not steps.any() and turns <= max(3, len(x) // 5))

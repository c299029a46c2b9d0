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
from ..charts.labels import axis_label, number, readable
from ..charts.theme import ORANGE, groups_of

MAX_PANELS = 48
#: Values closer than this, relatively, belong to one bin.
_SAME_BIN = 0.03


def bins_of(values: pf.Array) -> pf.Array:
    """The bin number of each positive value. Bins part at the widest gaps of the logarithms."""
    distinct = np.unique(np.log(values))
    gaps = np.diff(distinct)
    widest = np.argsort(-gaps, kind="stable")[: MAX_PANELS - 1]
    edges = np.sort(distinct[widest[gaps[widest] > _SAME_BIN] + 1])
    return np.searchsorted(edges, np.log(values), side="right")


def _bin_title(name: str, values: pf.Array) -> str:
    low, high = (number(float(f"{end:.3g}")) for end in (values.min(), values.max()))
    span = low if low == high else f"{low}–{high}"
    return f"Q² = {span} GeV²" if name == "q2" else f"x = {span}"


def _numeric(data: xr.Dataset, name: str) -> bool:
    return name in data and data[name].dtype.kind in "fiu" and np.isfinite(data[name].values).all()


class DataTheory(ChartViewer):
    """One dataset against the theory and its band, with the fitted systematic shifts."""

    key = "data-theory"
    kinds = ("fit",)
    section, title, order, wide = "Data", "Data and theory", 15, True

    dataset = param.Selector(doc="The dataset to show; at first, the largest.")
    panels = param.Selector(
        objects=["auto", "q2", "x", "none"], label="Panels by", doc="The variable that is binned."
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
        data = self.data.isel(point=self.data["dataset"].values.astype(str) == self.dataset)
        theory = band_of(data["member_prediction"], self.data, level_of(self))
        # The mean of replicas is not the prediction that χ² and the shifts belong to.
        theory.central = data["prediction"].values
        raw = data["value"].values
        value = raw - data["shift"].values if self.shifted else raw
        error = (data["uncorrelated"] if self.shifted else pf.total_error(data)).values
        named = "shifted data" if (moved := bool((value != raw).any())) else "data"
        tips = tooltips(data) | {named: value, "error": error, "theory": theory.central}
        if self.ratio:
            unit = np.where(theory.central == 0, np.nan, theory.central)
            theory, raw, value, error = theory / unit, raw / unit, value / unit, error / abs(unit)

        panel, titles, along, x_axis = self._arrangement(data)
        spans = np.stack([value - error, value + error, raw, theory.central])
        facets = _facets(self, panel, titles, x_axis, self._value_label(data), spans)
        x = facets.across(panel, along) if facets else along

        def up(values: pf.Array) -> pf.Array:
            return facets.up(panel, values) if facets else values

        reach = 0.015 if facets else 0.004 * np.ptp(x_axis.limits)
        ends = (x / 1.02, x * 1.02) if x_axis.log and not facets else (x - reach, x + reach)
        placed = Band(up(theory.central), up(theory.low), up(theory.high))
        layers = [
            *_theory_layers(panel, x, placed, ends),
            *([Dots(x, up(raw), GREY, 4, hollow=True)] if moved else []),
            Segments(x, up(value - error), x, up(value + error)),
            Dots(x, up(value), INK, 4, alpha=1, points=data.indexes["point"], tips=tips),
        ]
        errors = "uncorrelated" if self.shifted else "total"
        legend = [
            Key(f"{named} ± {errors} error", INK),
            *([Key("before the shifts", GREY, "ring")] if moved else []),
            Key("theory", ORANGE, "solid"),
        ]
        notes = [f"{readable(data, 'dataset', [self.dataset])[0]}: {len(x):,} points"]
        if has_errors(self.data):
            notes[0] += f". Theory band: {meaning(self.data, level_of(self))}"
            legend.append(Key("theory band", ORANGE, "shade"))
        if facets:
            return facets.chart(layers, legend, notes, max(300 // len(facets.ys), 105))
        return Chart(x_axis, Axis.around(self._value_label(data), spans), layers, legend, notes)

    def _arrangement(self, data: xr.Dataset) -> tuple[pf.Array, list[str], pf.Array, Axis]:
        """Each point's panel, the panels' titles, and the variable within a panel and its axis."""
        panel, titles = np.zeros(data.sizes["point"], int), [""]
        if not _numeric(data, "x"):
            return panel, titles, (row := np.arange(len(panel))), Axis.around("point", row)
        inner = "x"
        if _numeric(data, "q2") and self.panels != "none":
            # A variable in which the data were binned takes few values.
            fewer = min(("q2", "x"), key=lambda name: len(np.unique(data[name].values)))
            outer = fewer if self.panels == "auto" else self.panels
            binned = data[outer].values
            found = bins_of(binned)
            if self.panels != "auto" or found.max() < len(found) / 2:
                panel, inner = found, "x" if outer == "q2" else "q2"
                titles = [_bin_title(outer, binned[panel == i]) for i in range(panel.max() + 1)]
        along = data[inner].values
        log = along.max() > (10 if "q2" in data else 100) * along.min()
        return panel, titles, along, Axis.around(axis_label(inner), along, log=log, pad=0.08)

    def _value_label(self, data: xr.Dataset) -> str:
        if self.ratio:
            return "ratio to theory"
        observables = set(data["observable"].values) if "observable" in data else set()
        return axis_label(observables.pop()) if len(observables) == 1 else "value"


def _facets(
    view: ChartViewer, panel: pf.Array, titles: list[str], x: Axis, label: str, spans: pf.Array
) -> Facets | None:
    if titles == [""]:
        return None
    rows = int(np.ceil(np.sqrt(len(titles) / 2))) if len(titles) > 4 else 1
    columns = -(-len(titles) // rows)
    ys = []
    for row in range(-(-len(titles) // columns)):
        axis = Axis.around(label, spans[:, panel // columns == row])
        low, high = axis.limits
        ys.append(replace(axis, limits=(low, high + 0.22 * (high - low))))  # room for the titles
    return view.facets(titles, columns, x, ys)


def _theory_layers(panel: pf.Array, x: pf.Array, theory: Band, ends: Any) -> list[Any]:
    """A curve in each panel, or a short stroke at each point where a curve would zigzag."""
    order = np.lexsort((x, panel))
    runs = np.split(order, np.flatnonzero(np.diff(panel[order])) + 1)
    curves = [run for run in runs if len(run) > 1 and _is_smooth(x[run], theory.central[run])]
    alone = np.setdiff1d(order, np.concatenate([[], *curves])).astype(int)
    left, right, level = ends[0][alone], ends[1][alone], theory.central[alone]
    paths = [np.stack([x[run], theory.central[run]]) for run in curves]
    paths += list(np.array([[left, right], [level, level]]).transpose(2, 0, 1))
    gap = np.full((2, 1), np.nan)
    joined = np.hstack([piece for path in paths for piece in (path, gap)])
    return [
        Areas([band(x[run], theory.low[run], theory.high[run]) for run in curves], ORANGE, 0.4),
        Boxes(left, theory.low[alone], right, theory.high[alone], ORANGE, 0.4),
        Lines([(joined[0], joined[1])], ORANGE),
    ]


def _is_smooth(x: pf.Array, y: pf.Array) -> bool:
    turns = np.count_nonzero(np.diff(y)[1:] * np.diff(y)[:-1] < -1e-20)
    steps = (np.diff(x) == 0) & ~np.isclose(y[1:], y[:-1], rtol=0, atol=1e-3 * np.ptp(y) + 1e-12)
    return bool(x[-1] > x[0] and not steps.any() and turns <= max(3, len(x) // 5))

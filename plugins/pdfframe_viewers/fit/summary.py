"""The numbers that sum up a fit: χ² by experiment, and the parameters."""

from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from ..charts.bands import has_errors, level_of, level_option, meaning
from ..charts.base import ChartViewer
from ..charts.chart import GREY, Axis, Boxes, Chart, Dots, Key, Scale, Segments, Texts
from ..charts.labels import name_of, number, readable, shortened, warnings_for
from ..charts.strips import row_axis
from ..charts.theme import BLUE, diverging, shades


def _chi2_table(fit: xr.Dataset, by: str) -> dict[str, tuple[float, int]]:
    table = pf.chi2_by(fit, by)
    names = readable(fit, by, table[by].values.tolist())
    columns = names, table["chi2"].isel(member=0).values, table["points"].values
    return {name: (float(chi2), int(n)) for name, chi2, n in zip(*columns, strict=True)}


def _total(fit: xr.Dataset) -> str:
    chi2, points = float(fit["chi2"]), fit.sizes["point"]
    return f"{chi2:,.1f} / {points:,} = {chi2 / points:.3f}"


class Chi2(ChartViewer):
    """χ² per point of each experiment or dataset, beside that of the pinned fit."""

    key = "chi2"
    kinds = ("fit",)
    section, title, order = "Fit", "χ² by experiment", 17
    follows = ("dark", "pinned")

    by = param.Selector(doc="What each bar stands for: an experiment, a dataset or a group.")

    @classmethod
    def choices(cls, data: xr.Dataset) -> dict[str, list[Any]]:
        return {"by": ["experiment", "dataset", *["group"] * ("group" in data.coords)]}

    def chart(self) -> Chart:
        fits = {name_of(self.data, ""): (self.data, BLUE)}
        notes = [f"χ²/N = {_total(self.data)}"]
        if pf.kind_of(pinned := self.link.pinned) == "fit" and self.by in pinned.coords:
            fits[f"pinned: {name_of(pinned, '')}"] = pinned, GREY
            notes = [*warnings_for(pinned, "Pinned fit"), f"{notes[0]}; pinned: {_total(pinned)}"]
        tables = {called: _chi2_table(fit, self.by) for called, (fit, _) in fits.items()}
        names = sorted({name for table in tables.values() for name in table})
        thickness = 0.8 / len(fits)
        bars = [
            (called, name, names.index(name) - 0.4 + place * thickness, *entry, fits[called][1])
            for place, (called, table) in enumerate(tables.items())
            for name, entry in table.items()
        ]
        called, name, top, chi2, points, colour = map(np.array, zip(*bars, strict=True))
        ratio, (rows, height) = chi2 / points, row_axis(names)
        tips = {self.by: name, "fit": called, "χ²": chi2, "N": points, "χ²/N": ratio}
        # Long names leave a narrow plot, of which the sums need a larger part.
        end = max(float(ratio.max()), 1.0) * (1.45 if max(map(len, names)) < 12 else 1.9)
        sums = [f"{total:,.1f} / {count:,}" for total, count in zip(chi2, points, strict=True)]
        layers = [
            Boxes(0, top, ratio, top + thickness, colour, 0.85, tips),
            Segments(1, rows.limits[0], 1, rows.limits[1], GREY),
            Texts(0.99 * end, top + thickness / 2, sums, "right"),
        ]
        legend = [Key(called, colour, "box") for called, (_, colour) in fits.items()]
        height = max(height, min(90 + 15 * len(fits) * len(names), 2000))
        x = Axis("χ²/N", (min(float(ratio.min()), 0), end), grid=False)
        return Chart(x, rows, layers, legend if len(fits) > 1 else (), notes, height)


def with_error(value: float, error: float) -> str:
    """A value rounded to the two leading digits of its error."""
    if not 0 < error < np.inf:
        return number(value)
    decimals = 1 - int(np.floor(np.log10(error)))
    if not -4 < decimals < 9:
        return f"{value:.6g} ± {error:.2g}".replace("-", "−")
    both = (f"{round(part, decimals) + 0:.{max(decimals, 0)}f}" for part in (value, error))
    return " ± ".join(both).replace("-", "−")


class Parameters(ChartViewer):
    """The fitted parameters with their errors, their correlations, and their pinned values."""

    key = "parameters"
    kinds = ("fit",)
    section, title, order, wide = "Fit", "Parameters", 30, True
    follows = ("dark", "pinned")

    confidence_level = level_option()

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return super().accepts(data) and data.sizes.get("parameter", 0) > 0

    def chart(self) -> Chart:
        fit = self.data
        names, values = fit["parameter"].values.astype(str), fit["parameters"].values
        if "member_parameters" not in fit or not has_errors(fit):
            rows, height = self._rows(names, values, np.zeros(len(names)))
            dots = Dots(values, np.arange(len(names)), BLUE, 8)
            return Chart(Axis.around("value", values, 0), rows, [dots], height=height)
        model = pf.error_model(fit)
        stretch = pf.sigmas(level_of(self)) / model.sigmas
        gradient = stretch * pf.gradient(fit["member_parameters"].values, model)
        errors = np.linalg.norm(gradient, axis=0)
        unit = gradient / np.where(errors > 0, errors, np.nan)
        correlation = (unit.T @ unit).ravel()
        y, x = (index.ravel() for index in np.indices((len(names),) * 2))
        scale = Scale(Axis("correlation", (-1, 1)), diverging())
        tips: dict[str, Any] = {"of": names[y], "with": names[x], "correlation": correlation}
        cells = Boxes(x - 0.48, y - 0.46, x + 0.48, y + 0.46, shades(correlation, scale), tips=tips)
        places = range(0, len(names), -(-len(names) // 14))
        ticks = {float(place): str(place + 1) for place in places}
        columns = Axis("parameter number", (-0.5, len(names) - 0.5), ticks=ticks, grid=False)
        rows, height = self._rows(names, values, errors)
        notes = [f"Errors: {meaning(fit, level_of(self))}"]
        return Chart(columns, rows, [cells], scale, notes, height)

    def _rows(self, names: pf.Array, values: pf.Array, errors: pf.Array) -> tuple[Axis, int]:
        pinned, before = self.link.pinned, {}
        if pf.kind_of(pinned) == "fit" and "parameters" in pinned:
            before = pinned["parameters"].to_series().to_dict()
        texts = [
            f"{shortened(name, 20)} = {with_error(value, error)}"
            + (f" (pinned: {number(before[name])})" if name in before else "")
            + f"   [{place}]"
            for place, (name, value, error) in enumerate(zip(names, values, errors, strict=True), 1)
        ]
        return row_axis(texts, longest=80)

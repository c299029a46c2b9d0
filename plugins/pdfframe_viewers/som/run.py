"""The course of a SOM fit: its envelope of PDFs, and its χ² (SOMPDF, figures 1, 4 and 6)."""

from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from ..charts.bands import band_of, has_errors, meaning
from ..charts.base import ChartViewer
from ..charts.chart import GREY, INK, Areas, Axis, Chart, Key, Lines, band
from ..charts.labels import flavour_label, number
from ..charts.theme import BLUE, ORANGE


def map_at(fit: xr.Dataset, iteration: int | None) -> xr.Dataset:
    """The last map that was recorded up to an iteration."""
    recorded = fit["map_iteration"].values
    place = np.searchsorted(recorded, iteration or recorded[-1], "right") - 1
    names = [name for name in fit.data_vars if "map_iteration" in fit[name].dims]
    return fit[names].isel(map_iteration=max(place, 0))


def flavours_of(fit: xr.Dataset) -> list[str]:
    """Those that the maps hold: the shape's own, or none for a model function."""
    return fit["map_flavour"].values.tolist() if "map_xf" in fit else []


def at_input_scale(fit: xr.Dataset) -> str:
    return f"Q₀² = {number(fit.attrs['q0'] ** 2)} GeV²"


def _columns(marks: list[tuple[Any, str]]) -> tuple[list[Any], list[str]]:
    return [path for path, _ in marks], [colour for _, colour in marks]


class SomEnvelope(ChartViewer):
    """One flavour in all cells of the first map and of a later one, beside the fit's own band."""

    key = "som-envelope"
    kinds = ("fit",)
    section, title, order = "SOM", "Envelope", 61

    flavour = param.Selector(default="ubar", objects=list(pf.COMPONENTS), doc="The PDF to show.")
    iteration = param.Integer(None, bounds=(1, None), doc="The later map; by default the last.")
    spread = param.Boolean(
        False,
        label="Ensemble spread",
        doc="Show the standard deviation over the later map, as a ratio. It is not an uncertainty.",
    )
    others = pf.Input(doc="PDF sets or fits to overlay, as a dict by name.")

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return super().accepts(data) and "map_xf" in data

    def chart(self) -> Chart:
        fit, x = self.data, self.data["map_x"].values
        maps = map_at(fit, 1), map_at(fit, self.iteration)
        first, later = (self._curves(each) for each in maps)
        name = f"map at iteration {int(maps[1]['map_iteration'])}"
        mean, deviation = later.mean(axis=0), later.std(axis=0)
        unit = np.where(mean > 0, mean, np.nan) if self.spread else np.ones(len(x))
        notes, areas, legend = [at_input_scale(fit)], [], []
        if has_errors(fit):
            own = band_of(pf.evaluate(fit, self.flavour, x, fit.attrs["q0"]), fit) / unit
            areas.append((band(x, own.low, own.high), ORANGE))
            legend.append(Key("uncertainty of the fit", ORANGE, "box"))
            notes[0] += f". Uncertainty: {meaning(fit)}"
        label = f"x {flavour_label(self.flavour)}(x, Q₀)"
        if self.spread:
            areas.append((band(x, 1 - deviation / unit, 1 + deviation / unit), BLUE))
            legend.append(Key(f"spread of the {name}: not an uncertainty", BLUE, "box"))
            curves, y = [], Axis(f"{label} over the map's mean", (0.7, 1.3))
        else:
            curves = [((x, row), GREY) for row in first] + [((x, row), BLUE) for row in later]
            legend += [Key("first map", GREY, "solid"), Key(name, BLUE, "solid")]
            y = Axis.around(label, 0, later, np.quantile(first, [0.1, 0.9], axis=0))
        others = self._others(x)
        colours = self.link.colours_for("other set", ["", " ", *others])
        legend += [Key(other, colours[other], "dashed") for other in others]
        dashed = [((x, values / unit), colours[other]) for other, values in others.items()]
        layers: list[Any] = [
            Areas(*_columns(areas), 0.4),
            Lines(*_columns(curves), 0.7),
            Lines(*_columns(dashed), 2, "dashed"),
        ]
        layers = [layer for layer in layers if layer.paths]
        return Chart(Axis("x", (float(x[0]), 1.0), log=True), y, layers, legend, notes)

    def _curves(self, cells: xr.Dataset) -> pf.Array:
        xf = cells["map_xf"].sel(map_flavour=self.flavour).values.astype(float)
        return xf[np.isfinite(cells["map_chi2"].values)]

    def _others(self, x: pf.Array) -> dict[str, pf.Array]:
        others: Any = {} if self.others is None else self.others
        if not isinstance(others, dict):
            raise pf.InputError("Give `others` as a dict of PDF sets or fits by name.")
        q0 = self.data.attrs["q0"]
        for name, other in others.items():
            if (least := float(pf.pdfs(other)["q"][0])) > q0 * (1 + 1e-9):
                raise pf.InputError(f"{name} begins at Q = {least:g} GeV, above the fit's Q0.")
        return {str(n): pf.evaluate(s, self.flavour, x, q0).values[0] for n, s in others.items()}


class SomHistory(ChartViewer):
    """χ² per point against the iteration: the best candidate, and the range over the cells."""

    key = "som-history"
    kinds = ("fit",)
    section, title, order = "SOM", "χ² by iteration", 62

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return super().accepts(data) and "map_chi2" in data

    def chart(self) -> Chart:
        fit, points = self.data, self.data.sizes["point"]
        best, cells = fit["history"].values / points, fit["map_chi2"].values / points
        steps = np.arange(1, len(best) + 1)
        ends = np.nanmin(cells, axis=(1, 2)), np.nanmax(cells, axis=(1, 2))
        layers = [
            Areas([band(fit["map_iteration"].values, *ends)], BLUE),
            Lines([(steps, best)], INK, 2),
        ]
        # The first iterations lie so high that they would flatten all the rest.
        shown = np.minimum(np.r_[best, ends[1]], 1.5 * best[-1])
        note = f"After {len(best)} iterations, χ² = {float(fit['chi2']):,.1f} for {points:,} points"
        if penalty := float(fit["penalty"]):
            note += f", and {penalty:,.1f} from the priors"
        return Chart(
            Axis("iteration", (0, len(best))),
            Axis.around("χ²/N, priors included", shown),
            layers,
            [Key("best candidate", INK, "solid"), Key("cells of the map", BLUE, "box")],
            [note],
        )

"""Parton luminosities with their errors, with a panel for each channel."""

from itertools import cycle
from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from ..charts.bands import Band, meaning
from ..charts.base import ChartViewer
from ..charts.chart import Areas, Axis, Chart, Key, Lines, band
from ..charts.labels import flavour_label, number
from ..pdfs.sets import DASHES

_SYMBOLS = {"gg": "gg", "qg": "qg", "qq": "qq", "qqbar": "qq\N{COMBINING MACRON}"}
_COLLIDER = ("sqrt_s", "beams", "rapidity_max")


class Luminosities(ChartViewer):
    """Parton luminosities against the mass produced, as ratios to the central ones or in full."""

    key = "luminosity"
    kinds = ("analysis",)
    section, title, order, wide = "Errors", "Parton luminosities", 40, True

    show = param.Selector(
        objects=["ratio", "luminosity"], doc="Divided by the first set's central values, or not."
    )
    others = pf.Input(doc="Luminosities of further sets to overlay: a list, or a dict by name.")

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        if self.data is not None:
            self._sets()

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return super().accepts(data) and "member_luminosity" in data

    def _sets(self) -> dict[str, xr.Dataset]:
        others: Any = [] if self.others is None else self.others
        others = others if isinstance(others, dict | list | tuple) else [others]
        named = others.items() if isinstance(others, dict) else [("", each) for each in others]
        sets: dict[str, xr.Dataset] = {}
        for place, (name, result) in enumerate([("", self.data), *named], 1):
            if not self.accepts(result):
                raise pf.InputError("others must be results of the analysis `luminosity`.")
            if any(result.attrs.get(n) != self.data.attrs.get(n) for n in _COLLIDER):
                raise pf.InputError("These luminosities differ in √s, beams or rapidity_max.")
            if not self.data["channel"].isin(result["channel"]).all():
                raise pf.InputError("Each set of luminosities needs the channels of the first.")
            name = str(name or result.attrs["name"])
            sets[f"{name} ({place})" if name in sets else name] = result
        return sets

    def chart(self) -> Chart:
        sets, channels = self._sets(), self.data["channel"].values
        masses = [result["mass"].values for result in sets.values()]
        bands = [_band(result.sel(channel=channels)) for result in sets.values()]
        if self.show == "ratio":
            bands = [
                each / _at(masses[0], bands[0].central, mass)
                for each, mass in zip(bands, masses, strict=True)
            ]
            y = Axis(f"ratio to {next(iter(sets))}", _around_one(bands))
        else:
            centres = np.hstack([each.central for each in bands])
            y = Axis.around("luminosity (GeV⁻²)", centres[centres > 0], log=True)
        rows, panels = -(-len(channels) // 4), np.arange(len(channels))
        titles = [_SYMBOLS.get(name) or _pair(name) for name in channels]
        x = Axis.around("mass (GeV)", *masses, log=True, pad=0)
        facets = self.facets(titles, -(-len(channels) // rows), x, [y] * rows)
        colours = self.link.colours_for("PDF set", range(len(sets))).values()
        layers, legend = [], []
        for name, mass, each, colour, dash in zip(sets, masses, bands, colours, cycle(DASHES)):
            floor = y.limits[0] if y.log else -np.inf
            low, high = (facets.up(panels[:, None], v.clip(floor)) for v in (each.low, each.high))
            outlines = map(band, facets.across(panels[:, None], mass), low, high)
            paths = [facets.curve(panel, mass, each.central[panel]) for panel in panels]
            tips = {
                "channel": titles,
                "mass (GeV)": [mass] * len(titles),
                self.show: [*each.central],
            }
            layers += [
                Areas([path for path in outlines if len(path[0])], colour, 0.28),
                Lines(paths, colour, dash=dash, tips=tips),
            ]
            legend.append(Key(name, colour, dash))
        return facets.chart(layers, legend, self._notes(sets), max(265 // rows, 170))

    def _notes(self, sets: dict[str, xr.Dataset]) -> list[str]:
        about = self.data.attrs
        beams = about["beams"].replace("bar", "\N{COMBINING MACRON}")
        cut = f", |y| < {about['rapidity_max']:g}" if "rapidity_max" in about else ""
        errors = [f"{n}: {meaning(result)}" for n, result in sets.items() if "plus" in result]
        return [f"{beams} at √s = {number(about['sqrt_s'], 6)} GeV{cut}", *errors]


def _band(result: xr.Dataset) -> Band:
    central = result["luminosity"].values
    minus, plus = (result[name].values if name in result else 0 for name in ("minus", "plus"))
    return Band(central, central - minus, central + plus)


def _at(known: pf.Array, values: pf.Array, mass: pf.Array) -> pf.Array:
    """Positive luminosities at other masses, since sets begin at different x. Else NaN."""
    from scipy.interpolate import CubicSpline

    found = np.full((len(values), len(mass)), np.nan)
    for row, curve in zip(found, values, strict=True):
        if (good := curve > 0).sum() > 1:
            spline = CubicSpline(np.log(known[good]), np.log(curve[good]), extrapolate=False)
            row[:] = np.exp(spline(np.log(mass)))
    return found


def _pair(channel: str) -> str:
    sides = [flavour_label(side) for side in channel.replace("×", " x ").split(" x ")]
    return " × ".join(f"({side})" if " " in side else side for side in sides)


def _around_one(bands: list[Band]) -> tuple[float, float]:
    """Most of each band. At the greatest masses they grow without bound."""
    aways = [abs(np.array([each.low, each.high]) - 1) for each in bands]
    most = [np.quantile(away[np.isfinite(away)], 0.75) for away in aways if np.isfinite(away).any()]
    spread = float(np.clip(2 * max(most, default=0.05), 0.02, 1))
    return 1 - spread, 1 + spread

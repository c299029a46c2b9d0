"""PDFs with their uncertainty: as they are, and as ratios to a reference."""

from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from ..charts.bands import Band, band_of, has_errors
from ..charts.base import ChartViewer
from ..charts.chart import GREY, INK, Areas, Axis, Chart, Key, Lines, band
from ..charts.facets import Facets
from ..charts.labels import flavour_label, number, warnings_for

_OFFERED = [*pf.FLAVOUR_NAMES, "d/u", "dv/uv", "dbar/ubar"]
_DASHES = ("solid", "dashed", "dotted", "dashdot")


@dataclass
class Curves:
    """One set of PDFs as shown: its band lies along (flavour, x)."""

    name: str
    source: xr.Dataset
    band: Band
    pinned: bool = False


def _has_pdfs(data: Any) -> bool:
    return pf.kind_of(data) in ("pdfs", "fit") and "xf" in data.variables


class BandViewer(ChartViewer):
    """What both views of PDFs share: the sets, the flavours, the scale and the notes."""

    kinds = ("fit", "pdfs")
    section = "Fit"
    follows = ("dark", "pinned")

    flavours = param.ListSelector(
        ["g", "uv", "dv", "ubar", "dbar", "s"],
        objects=_OFFERED,
        check_on_set=False,
        doc='Names or PDG numbers of flavours, or ratios such as "d/u".',
    )
    q = param.Number(2.0, bounds=(0.5, 1e5), step=1, label="Q (GeV)", doc="The scale, in GeV.")
    log_x = param.Boolean(True, label="Log x", doc="Use a logarithmic axis for x.")
    x_min = param.Number(1e-4, bounds=(1e-9, 0.5), label="Least x", doc="Where the curves begin.")
    confidence_level = param.Number(
        round(pf.ONE_SIGMA, 6),
        bounds=(1, 99.99),
        label="Confidence level (%)",
        doc="Every band is scaled from its own level to this one.",
    )
    others = pf.Input(doc="Further PDF sets or fits to overlay: a list, or a dict by name.")

    def __init__(self, **options: Any) -> None:
        # Kept from the constructor, which would add them to the choices of the whole class.
        flavours = options.pop("flavours", None)
        super().__init__(**options)
        if flavours is not None:
            self.flavours = [str(flavour) for flavour in np.ravel(flavours)]
        if self.data is not None:
            pf.evaluate(self.data, self.flavours or "g")
        self._others()

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return _has_pdfs(data)

    def _others(self) -> list[tuple[str, xr.Dataset]]:
        others: Any = [] if self.others is None else self.others
        others = others if isinstance(others, dict | list | tuple) else [others]
        for other in others.values() if isinstance(others, dict) else others:
            pf.pdfs(other)
        if isinstance(others, dict):
            return [(str(name), other) for name, other in others.items()]
        return [(other.attrs.get("name", f"set {i}"), other) for i, other in enumerate(others, 2)]

    def curves(self, x_max: float) -> tuple[pf.Array, list[Curves]]:
        """Values of x that all the grids cover, and each set there, this viewer's own first."""
        fitted = "parameters" in self.data.variables
        own = "this fit" if fitted else self.data.attrs.get("name", "these PDFs")
        pinned = [("pinned", self.link.pinned)] if _has_pdfs(self.link.pinned) else []
        sources = [(own, self.data), *pinned, *self._others()]
        grids = [pf.pdfs(source) for _, source in sources]
        low = max(self.x_min, *(grid["x"].values[0] for grid in grids))
        high = min(x_max, *(grid["x"].values[-1] for grid in grids))
        x = np.union1d(np.geomspace(low, high, 70), np.linspace(low, high, 50)).clip(low, high)
        shown: list[Curves] = []
        for place, ((name, _), grid) in enumerate(zip(sources, grids, strict=True), 1):
            values = pf.evaluate(grid, self.flavours or ["g"], x, self.q)
            with np.errstate(invalid="ignore"):
                limits = band_of(values, grid, self.confidence_level)
            name = f"{name} ({place})" if name in [other.name for other in shown] else name
            shown.append(Curves(name, grid, limits, bool(pinned) and place == 2))
        return x, shown

    def notes(self, shown: list[Curves]) -> list[str]:
        """The scale, what each band means, and all that a reader must be warned of."""
        notes = [note for other in shown[1:] for note in warnings_for(other.source, other.name)]
        words = [f"Q = {number(self.q)} GeV"]
        if any(has_errors(curves.source) for curves in shown):
            words[0] += f", bands at {self.confidence_level:.3g}% CL"
        for curves in shown:
            said = pf.tolerance_at(curves.source, self.confidence_level)
            said = said if has_errors(curves.source) else "no band"
            words += [f"{curves.name}: {said}" if len(shown) > 1 else said] if said else []
        notes.append("; ".join(words))
        for curves in shown:
            if not curves.source["q"].values[0] <= self.q <= curves.source["q"].values[-1]:
                notes.append(f"⚠ This Q is outside the grid of {curves.name}: extrapolated")
        return notes

    def x_axis(self, x: pf.Array, end: float) -> Axis:
        return Axis("x", (float(x[0]) if self.log_x else 0, end), self.log_x)

    def colours(self, shown: list[Curves]) -> list[str]:
        """The colour of each set: grey for the pinned one, as in all views."""
        own = self.link.colours_for("PDF set", [one.name for one in shown if not one.pinned])
        return [own.get(curves.name, GREY) for curves in shown]


class Pdfs(BandViewer):
    """PDFs with their uncertainty bands at any Q, over the pinned fit and other sets."""

    key = "pdfs"
    title, order = "PDFs", 0

    gluon_divisor = param.Number(
        10, bounds=(1, 1000), label="Divide gluon by", doc="Applies when quarks are shown too."
    )

    def chart(self) -> Chart:
        x, shown = self.curves(0.99)
        labels = [flavour_label(flavour) for flavour in self.flavours or ["g"]]
        is_ratio = np.array(["/" in label for label in labels])
        divisor = np.array([self.gluon_divisor if label == "g" else 1 for label in labels])
        divisor = divisor if len(labels) > 1 else np.ones(1)
        bands = [curves.band / divisor[:, None] for curves in shown]
        names = [curves.name for curves in shown]
        dashes = [dash for dash, _ in zip(cycle(_DASHES), shown, strict=False)]
        if len(labels) > 1:
            known = self.link.colours_for("flavour", labels)
            colours = [[known[label] for label in labels]] * len(shown)
            legend = [
                Key(label + (f" / {number(by)}" if by != 1 else ""), known[label], "box")
                for label, by in zip(labels, divisor, strict=True)
            ]
            legend += map(Key, names, cycle([INK]), dashes) if len(shown) > 1 else []
            label = "ratio" if is_ratio.all() else "x f(x, Q)" + " or ratio" * bool(is_ratio.any())
        else:
            colours = [[colour] for colour in self.colours(shown)]
            legend = list(map(Key, names, [colour for (colour,) in colours], dashes))
            label = labels[0] if is_ratio[0] else _times_x(labels[0])
        y = _value_axis(label, bands, ~is_ratio[:, None] | (x < 0.8))
        outlines = [
            (band(x, *np.clip([low, high], -1e6, 1e6)), colour)
            for curves, limits, own in zip(shown, bands, colours, strict=True)
            for low, high, colour in zip(limits.low, limits.high, own, strict=True)
            if has_errors(curves.source) and np.isfinite(low + high).any()
        ]
        layers: list[Any] = [Areas([path for path, _ in outlines], [c for _, c in outlines], 0.28)]
        for limits, own, dash in zip(bands, colours, dashes, strict=True):
            layers.append(Lines([(x, _finite(row)) for row in limits.central], own, dash=dash))
        return Chart(self.x_axis(x, 1), y, layers, legend, self.notes(shown))


def _times_x(label: str) -> str:
    return f"x ({label})" if " " in label else f"x {label}(x, Q)"


def _finite(values: pf.Array) -> pf.Array:
    return np.where(np.isfinite(values), values, np.nan)


def _value_axis(label: str, bands: list[Band], trusted: pf.Array) -> Axis:
    """Spans the central curves, and as much of the bands as leaves those readable."""
    low, high = Axis.around(label, 0, *(limits.central[trusted] for limits in bands), pad=0).limits
    edges = np.array([[limits.low[trusted], limits.high[trusted]] for limits in bands])
    room = 0.4 * (high - low)
    return Axis.around(label, low, high, edges.clip(low - room, high + room), pad=0.03)


class PdfRatios(BandViewer):
    """PDFs divided by those of the pinned fit, or else by their own central values."""

    key = "pdf-ratios"
    title, order, wide = "PDF ratios", 19, True

    spread = param.Number(
        None, bounds=(1e-4, 10), label="Range around 1", doc="Half the height; automatic if empty."
    )

    def chart(self) -> Chart:
        x, shown = self.curves(0.8)
        reference = next((curves for curves in shown if curves.pinned), shown[0])
        unit = np.where(abs(reference.band.central) > 1e-10, reference.band.central, np.nan)
        bands = [curves.band / unit for curves in shown]
        spread = self.spread or _spread(bands)
        titles = [flavour_label(flavour) for flavour in self.flavours or ["g"]]
        rows = -(-len(titles) // 4)
        y = Axis(f"ratio to {reference.name}", (1 - spread, 1 + spread))
        facets = Facets(titles, -(-len(titles) // rows), self.x_axis(x, x[-1]), [y] * rows)
        panel = np.arange(len(titles))[:, None]
        across = facets.across(panel, x)
        outlines, lines, legend = [], [], []
        fills: list[str] = []
        for curves, limits, colour, dash in zip(shown, bands, self.colours(shown), cycle(_DASHES)):
            if has_errors(curves.source):
                edges = map(
                    band, across, facets.up(panel, limits.low), facets.up(panel, limits.high)
                )
                outlines += [path for path in edges if len(path[0])]
                fills += [colour] * (len(outlines) - len(fills))
            lines.append(Lines([_within(facets, panel, across, limits.central)], colour, dash=dash))
            legend.append(Key(curves.name, colour, dash))
        layers = [Areas(outlines, fills, 0.28), *lines]
        return facets.chart(layers, legend, self.notes(shown), max(265 // rows, 170))


def _within(facets: Facets, panel: pf.Array, across: pf.Array, values: pf.Array) -> Any:
    """One broken line through all panels, which stops where it leaves them."""
    inside = np.pad(abs(facets.ys[0].fraction(values) - 0.5) <= 0.5, ((0, 0), (1, 1)))
    near = inside[:, :-2] | inside[:, 1:-1] | inside[:, 2:]
    up = np.where(near, facets.up(panel, values), np.nan)
    x, y = (np.pad(part, ((0, 0), (0, 1)), constant_values=np.nan) for part in (across, up))
    return x.ravel(), y.ravel()


def _spread(bands: list[Band]) -> float:
    """Enough for most of the bands; all of them grow without bound where a PDF vanishes."""
    away = np.array([np.maximum(abs(limits.low - 1), abs(limits.high - 1)) for limits in bands])
    away = away.max(axis=0)[np.isfinite(away).all(axis=0)]
    return float(np.clip(2.5 * np.median(away), 0.05, 0.6)) if away.size else 0.1

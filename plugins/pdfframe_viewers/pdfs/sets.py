"""The sets that a view of PDFs compares: their names, their bands and its notes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf
from pdfframe import toolkit

from ..charts.bands import Band, band_of, has_errors, level_of, level_option
from ..charts.base import ChartViewer
from ..charts.chart import GREY, Axis
from ..charts.labels import flavour_label, name_of, number, warnings_for

_OFFERED = [*pf.FLAVOUR_NAMES, "d/u", "dv/uv", "dbar/ubar"]
DASHES = ("solid", "dashed", "dotted", "dashdot")
PRIORS = "band set by priors, not data"


@dataclass
class Curves:
    """One set of PDFs as shown: its band lies along (flavour, x)."""

    name: str
    source: xr.Dataset
    band: Band
    pinned: bool = False
    #: Where the priors give most of the variance, along (flavour, x); None if not known.
    from_priors: pf.Array | None = None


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
        doc='Flavours, or any quantity of `pf.evaluate`, such as "d/u", "u+ubar" or "F2p".',
    )
    q = param.Number(2.0, bounds=(0.5, 1e5), step=1, label="Q (GeV)", doc="The scale, in GeV.")
    log_x = param.Boolean(True, label="Log x", doc="Use a logarithmic axis for x.")
    x_min = param.Number(1e-4, bounds=(1e-9, 0.5), label="Least x", doc="Where the curves begin.")
    confidence_level = level_option()
    others = pf.Input(doc="Further PDF sets or fits to overlay: a list, or a dict by name.")

    def __init__(self, **options: Any) -> None:
        # Kept from the constructor, which would add them to the choices of the whole class.
        flavours = options.pop("flavours", None)
        super().__init__(**options)
        if flavours is not None:
            self.flavours = [str(flavour) for flavour in np.ravel(flavours)]
        for flavour in self.flavours:
            toolkit.parse_quantity(flavour)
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
        return [(name_of(other, f"set {i}"), other) for i, other in enumerate(others, 2)]

    def curves(self, x_max: float) -> tuple[pf.Array, list[Curves]]:
        """Values of x that all the grids cover, and each set there, this viewer's own first."""
        fixed = self.link.pinned
        pinned = [(f"pinned: {name_of(fixed, 'PDFs')}", fixed)] if _has_pdfs(fixed) else []
        sources = [(name_of(self.data, "PDFs"), self.data), *pinned, *self._others()]
        grids = [pf.pdfs(source) for _, source in sources]
        low, high = sorted(self.x_range or (self.x_min, x_max))
        if any("/" in symbol or "F" in symbol for symbol in self.symbols()):
            high = min(high, pf.X_MAX)  # where ratios and structure functions end
        low = max(low, *(grid["x"].values[0] for grid in grids))
        high = min(high, *(grid["x"].values[-1] for grid in grids))
        if low >= high:
            raise pf.InputError(f"These PDFs have no values for x from {low:g} to {high:g}.")
        x = np.union1d(np.geomspace(low, high, 70), np.linspace(low, high, 50)).clip(low, high)
        shown: list[Curves] = []
        for place, ((name, source), grid) in enumerate(zip(sources, grids, strict=True), 1):
            values = pf.evaluate(source, self.flavours or ["g"], x, self.q)
            with np.errstate(invalid="ignore"):
                limits = band_of(values, grid, level_of(self))
                from_priors = toolkit.prior_share(values, source).values > 0.5
            name = f"{name} ({place})" if name in [other.name for other in shown] else name
            shown.append(Curves(name, grid, limits, bool(pinned) and place == 2, from_priors))
        return x, shown

    def symbols(self) -> list[str]:
        return [flavour_label(flavour) for flavour in self.flavours or ["g"]]

    def set_by_priors(self, x: pf.Array, shown: list[Curves]) -> tuple[pf.Array, ...]:
        """The flavour's number, first x and last x of each range to shade for the first set."""
        marked = (
            np.zeros((0, len(x)), bool) if shown[0].from_priors is None else shown[0].from_priors
        )
        steps = np.diff(np.pad(marked, ((0, 0), (1, 1))).astype(int))
        (flavour, first), (_, last) = np.nonzero(steps > 0), np.nonzero(steps < 0)
        edges = np.r_[x[0], (x[1:] + x[:-1]) / 2, x[-1]]
        return flavour, edges[first], edges[last]

    def notes(self, shown: list[Curves]) -> list[str]:
        """The scale, what each band means, and all that a reader must be warned of."""
        notes = [note for other in shown[1:] for note in warnings_for(other.source, other.name)]
        words = [f"Q = {number(self.q)} GeV"]
        if any(has_errors(curves.source) for curves in shown):
            words[0] += f", bands at {level_of(self):.3g}% CL"
        for curves in shown:
            said = pf.tolerance_at(curves.source, level_of(self))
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
        # By place, not by name, which a refit changes.
        places = [place for place, curves in enumerate(shown) if not curves.pinned]
        own = dict(
            zip(places, self.link.colours_for("PDF set", range(len(places))).values(), strict=True)
        )
        return [own.get(place, GREY) for place in range(len(shown))]


def band_tips(name: str, flavours: list[str], band: Band, values: Any = ()) -> dict[str, Any]:
    """The tooltips of a set's curves, one a flavour, with any `values` before their errors."""
    tips = {"set": [name] * len(flavours), "flavour": flavours, **dict(values)}
    return tips | {"error up": band.high - band.central, "error down": band.central - band.low}

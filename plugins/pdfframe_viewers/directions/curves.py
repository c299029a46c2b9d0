"""The results of the `directions` and `constraints` analyses, with a panel for each flavour."""

from typing import ClassVar

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from ..charts.base import ChartViewer
from ..charts.chart import GREY, Areas, Axis, Chart, Key, Lines, band
from ..charts.facets import Facets
from ..charts.labels import flavour_label, number


class FlavourPanels(ChartViewer):
    """Shows the analysis that has the same key as the viewer."""

    kinds = ("analysis",)
    row_height: ClassVar[int] = 150

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return super().accepts(data) and data.attrs.get("analysis") == cls.key

    def panels(self, y: Axis) -> Facets:
        titles = [flavour_label(flavour) for flavour in self.data["flavour"].values]
        columns = min(len(titles), 3)
        x = Axis.around("x", self.data["x"].values, log=True, pad=0)
        return self.facets(titles, columns, x, [y] * -(-len(titles) // columns))

    def curves(self, panels: Facets, values: pf.Array, keys: list[Key], label: str) -> Lines:
        """A line for each key and flavour of `values` (key, flavour, x)."""
        places = [(row, panel) for row in range(len(keys)) for panel in range(values.shape[1])]
        x = self.data["x"].values
        tips = {
            "curve": [keys[row].label for row, _ in places],
            "x": [x for _ in places],
            label: [values[place] for place in places],
        }
        paths = [panels.curve(panel, x, values[row, panel]) for row, panel in places]
        return Lines(paths, [keys[row].colour for row, _ in places], tips=tips)

    def keys(self, label: str, names: list[str]) -> list[Key]:
        colours = self.link.colours_for(label, names)
        return [Key(name, colours[name], "solid") for name in names]


class DirectionCurves(FlavourPanels):
    """The change in the PDFs that each component stands for, within their error band."""

    key = "directions"
    title, section, order = "What the components mean", "Structure", 15
    wide = True

    components = param.List([], doc="The names of those to show. By default, the first four.")
    relative_to = param.Selector(
        objects=["error", "value"], doc="Divide the change by the PDF's error, or by its value."
    )

    def chart(self) -> Chart:
        known = self.data["component"].values.tolist()
        names = list(dict.fromkeys(map(str, self.components))) or known[:4]
        for name in names:
            if name not in known:
                raise pf.unknown("component", name, known)
        divisor = self.data["error"] if self.relative_to == "error" else abs(self.data["central"])
        change = (self.data["change"].sel(component=names) / divisor).values
        error, x = (self.data["error"] / divisor).values, self.data["x"].values
        # Where a PDF dies away its relative error has no bound, and would flatten all the rest.
        usual = np.quantile(error[np.isfinite(error)], 0.85) if np.isfinite(error).any() else 1
        reach = 1.3 * float(usual or 1)
        label = f"change / {self.relative_to}"
        panels, keys = self.panels(Axis(label, (-reach, reach))), self.keys("component", names)
        bands = [
            band(panels.across(panel, x), panels.up(panel, -width), panels.up(panel, width))
            for panel, width in enumerate(error)
        ]
        layers = [Areas(bands, GREY, 0.15), self.curves(panels, change, keys, label)]
        attrs = self.data.attrs
        note = f"A step of one error towards high scores, at Q = {number(attrs['q'])} GeV"
        keys.append(Key(f"error, {attrs['confidence_level']:.3g}% CL", GREY, "shade"))
        return panels.chart(layers, keys, [note], self.row_height)


class ConstraintCurves(FlavourPanels):
    """The share of each group of points in the constraint on each PDF."""

    key = "constraints"
    title, section, order = "What constrains each PDF", "Sensitivity", 15
    wide = True

    groups = param.Integer(8, bounds=(1, 40), doc="How many to show: those with the most share.")

    def chart(self) -> Chart:
        share = self.data["share"]
        leading = np.argsort(-share.fillna(0).max(["flavour", "x"]).values, kind="stable")
        share = share.isel(group=np.sort(leading[: self.groups]))
        keys = self.keys(self.data.attrs["by"] or "cluster", share["group"].values.tolist())
        titles = share["title"].values.tolist()
        keys = [Key(title, key.colour, key.mark) for title, key in zip(titles, keys, strict=True)]
        panels = self.panels(Axis("share", (0, 1.15)))
        note = (
            f"Share in the data's constraint on each PDF, at Q = {number(self.data.attrs['q'])} GeV"
        )
        if left := len(leading) - len(keys):
            note += f"; {left} more not shown"
        lines = self.curves(panels, share.values, keys, "share")
        return panels.chart([lines], keys, [note], self.row_height)

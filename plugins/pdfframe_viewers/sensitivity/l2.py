"""The pulls of the experiments on a PDF."""

from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from ..analyses import is_analysis
from ..charts.bands import meaning
from ..charts.base import ChartViewer
from ..charts.chart import GREY, INK, Axis, Chart, Key, Lines
from ..charts.labels import flavour_label, number, readable


class L2Curves(ChartViewer):
    """The change in each experiment's χ² when a PDF rises by its uncertainty, along x."""

    key = "l2"
    kinds = ("analysis",)
    section, title, order = "Sensitivity", "L2 sensitivity", 20

    curves = param.Integer(
        8, bounds=(1, 100), doc="How many of the strongest get a colour; the others are grey."
    )
    log_x = param.Boolean(True, label="Log x", doc="Use a logarithmic axis for x.")

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        named = is_analysis(data, "l2")
        return named and "l2" in data.variables and data["l2"].ndim == 2

    def chart(self) -> Chart:
        data, by = self.data, str(self.data["l2"].dims[0])
        x, l2, names = data["x"].values, data["l2"].values, data[by].values.astype(str)
        order = np.argsort(-np.nan_to_num(abs(l2)).max(axis=1), kind="stable")
        strong, weak = order[: self.curves], order[self.curves :]
        colours = self.link.colours_for(by, sorted(names[strong]))
        shown = np.array(readable(data, by, names.tolist()))
        legend = [Key(shown[at], colours[names[at]], "solid") for at in strong]

        def lines(rows: pf.Array, colour: Any, width: float) -> Lines:
            return Lines([(x, row) for row in l2[rows]], colour, width, tips={"of": shown[rows]})

        layers = [lines(strong, [key.colour for key in legend], 2)]
        if len(weak):
            layers.insert(0, lines(weak, GREY, 0.7))
            legend.append(Key(f"{len(weak)} more", GREY, "solid"))
        sums = [("priors", GREY, "dashed")] * ("priors" in data) + [("total", INK, "dotted")]
        for name, colour, dash in sums:
            layers.append(Lines([(x, data[name].values)], colour, dash=dash, tips={"of": [name]}))
            legend.append(Key(name, colour, dash))
        symbol = flavour_label(data.attrs["observable"])
        notes = [
            f"{symbol} at Q = {number(data.attrs['q'])} GeV rises by its uncertainty; "
            "a curve below zero favours that",
            meaning(data, data.attrs["confidence_level"]),
        ]
        y = Axis.around("change in χ²", l2, 0, *(data[name].values for name, _, _ in sums))
        return Chart(Axis.around("x", x, log=self.log_x, pad=0), y, layers, legend, notes)

"""Mellin moments and momentum fractions, with their errors."""

from typing import Any

import numpy as np
import param
import xarray as xr

from ..charts.bands import meaning
from ..charts.base import ChartViewer
from ..charts.chart import INK, Axis, Boxes, Chart, Key, Segments, Texts
from ..charts.labels import flavour_label, number
from ..charts.strips import row_axis
from ..fit.lagrange import with_errors


class Moments(ChartViewer):
    """One Mellin moment of each flavour at each Q; the second is its share of the momentum."""

    key = "moments"
    kinds = ("analysis",)
    section, title, order = "Errors", "Moments", 30

    moment = param.Selector(doc="The order n of ∫ xⁿ⁻¹ f dx.")

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return super().accepts(data) and "member_moment" in data

    @classmethod
    def choices(cls, data: xr.Dataset) -> dict[str, list[Any]]:
        return {"moment": data["order"].values.tolist()}

    def fallback(self, name: str, choices: list[Any]) -> Any:
        return 2 if 2 in choices else choices[0]

    def chart(self) -> Chart:
        chosen = self.data.sel(order=self.moment)
        names = [flavour_label(n) for n in chosen["flavour"].values]
        scales = [f"Q = {number(q)} GeV" for q in chosen["q"].values]
        colours = self.link.colours_for("Q", scales)
        row, scale = (index.ravel() for index in np.indices(chosen["moment"].shape))
        value, thickness = chosen["moment"].values.ravel(), 0.8 / len(scales)
        middle, length = row - 0.4 + (scale + 0.5) * thickness, np.nan_to_num(value)
        notes = [f"Integrated from x = {number(chosen.attrs['x_min'])}"]
        bars = 0, middle - thickness / 2, length, middle + thickness / 2
        tips = {
            "flavour": np.array(names)[row],
            "Q (GeV)": chosen["q"].values[scale],
            "moment": value,
        }
        layers: list[Any] = [Boxes(*bars, [colours[scales[at]] for at in scale], 0.85, tips)]
        texts, ends = [number(each) for each in value], [length]
        if "plus" in chosen:
            minus, plus = (np.nan_to_num(chosen[name].values.ravel()) for name in ("minus", "plus"))
            ends = [length - minus, length + plus]
            layers.append(Segments(ends[0], middle, ends[1], middle, width=1.5))
            # A sum rule leaves only the rounding of the grid as an error.
            shown = np.maximum([minus, plus], 1e-4 * abs(length)) > 1e-4 * abs(length)
            for at in np.flatnonzero(shown.all(axis=0)):
                texts[at] = with_errors(value[at], minus[at], plus[at])
            notes[0] += f". Errors: {meaning(chosen, chosen.attrs['confidence_level'])}"
        label = "share of the momentum" if self.moment == 2 else f"moment {self.moment}"
        low, high = Axis.around(label, 0, *ends, pad=0).limits
        x = Axis(label, (low, high + 0.55 * (high - low)), grid=False)
        texts = [text.replace("nan", "diverges") for text in texts]
        layers.append(Texts(x.limits[1] - 0.01 * (high - low), middle, texts, "right"))
        rows, height = row_axis(names)
        legend = [Key(name, colours[name], "box") for name in scales]
        legend += [Key("uncertainty", INK, "solid")] * ("plus" in chosen)
        return Chart(x, rows, layers, legend, notes, max(height, min(90 + 17 * len(value), 2000)))

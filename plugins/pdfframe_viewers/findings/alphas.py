"""α_s(MZ) at each order."""

import numpy as np
import xarray as xr

from ..analyses import is_analysis
from ..charts.bands import meaning
from ..charts.base import ChartViewer
from ..charts.chart import INK, Axis, Chart, Dots, Key, Segments, Texts
from ..charts.strips import row_axis
from ..charts.theme import BLUE, ORANGE


class AlphasByOrder(ChartViewer):
    """α_s(MZ) order by order, with its experimental and total errors."""

    key = "alphas"
    kinds = ("analysis",)
    section, title, order = "Findings", "α_s by order", 40

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return is_analysis(data, "alphas")

    def chart(self) -> Chart:
        names = ("alphas", "experimental", "theory", "total", "alphas_at_central_scales")
        value, measured, added, total, plain = (self.data[name].values for name in names)
        place = np.arange(len(value))
        texts = [
            f"{v:.4f} ± {e:.4f} (exp.) ± {t:.4f} (th.)"
            for v, e, t in zip(value, measured, added, strict=True)
        ]
        layers = [
            Segments(value - total, place, value + total, place, ORANGE, 2),
            Segments(value - measured, place, value + measured, place, BLUE, 5),
            Dots(value, place, size=7),
            Dots(plain, place + 0.2, size=7, hollow=True),
            Texts(value, place - 0.25, texts, "center"),
        ]
        keys = [
            Key("with the theory covariance", INK),
            Key("without it", INK, "ring"),
            Key("experimental error", BLUE, "solid"),
            Key("total error", ORANGE, "solid"),
        ]
        rows = row_axis([str(order).upper() for order in self.data["order"].values])[0]
        axis = Axis.around("αₛ(MZ)", value - total, value + total, plain, pad=0.3)
        notes = [meaning(self.data, self.data.attrs["confidence_level"])]
        return Chart(axis, rows, layers, keys, notes, 120 + 70 * len(value))

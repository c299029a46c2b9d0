"""PDFs before and after a new measurement."""

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from ..charts.bands import Band, level_of, meaning
from ..charts.chart import Axis, Chart, Key, Lines
from ..charts.labels import number, shortened
from .ratios import PdfRatios
from .sets import Curves


class BeforeAndAfter(PdfRatios):
    """Profiled PDFs and the original ones, as ratios to the original central values."""

    key = "profile"
    kinds = ("pdfs",)  # type: ignore[assignment]
    section, title, order = "Sensitivity", "Before and after a new measurement", 30

    show = param.Selector(
        objects=["bands", "error ratio"],
        doc="Both bands, or the new uncertainty divided by the old, which shows small gains.",
    )
    q = param.Number(10.0)

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return pf.kind_of(data) == "pdfs" and {"xf_before", "distance"} <= data.variables.keys()

    def chart(self) -> Chart:
        if self.show == "bands":
            return super().chart()
        x, shown = self.curves(0.8)
        before, after = (curves.band.high - curves.band.low for curves in shown[:2])
        ratios = after / np.where(before > 0, before, np.nan)
        labels = self.symbols()
        colours = self.link.colours_for("flavour", labels)
        lines = Lines([(x, ratio) for ratio in ratios], [colours[label] for label in labels], 2)
        lines.tips = {"flavour": labels}
        y = Axis.around("uncertainty after / before", ratios, 1)
        legend = [Key(label, colour, "solid") for label, colour in colours.items()]
        return Chart(self.x_axis(x, x[-1]), y, [lines], legend, self.notes(shown))

    def curves(self, x_max: float) -> tuple[pf.Array, list[Curves]]:
        x, (_, *rest) = super().curves(x_max)
        before = self._symmetric("before", self.data.assign(xf=self.data["xf_before"]), x)
        before.pinned = True
        after = self._symmetric("after", self.data, x)
        return x, [before, after, *(curves for curves in rest if not curves.pinned)]

    def _symmetric(self, name: str, source: xr.Dataset, x: pf.Array) -> Curves:
        """Profiled errors are symmetric, so only the old symmetric ones compare with them."""
        values = pf.evaluate(source, self.flavours or ["g"], x, self.q)
        errors = pf.uncertainty(values, source, level_of(self))
        central, error = errors["central"].values, errors["symmetric"].values
        return Curves(name, source, Band(central, central - error, central + error))

    def notes(self, shown: list[Curves]) -> list[str]:
        data = self.data
        return [
            f"{shortened(data.attrs['profiled_with'], 80)}: χ² = {data['chi2_before'].item():,.1f} "
            f"before and {data['chi2_after'].item():,.1f} after, for "
            f"{data['new_points'].item():,} points; the centre moves by "
            f"{data['distance'].item():.2f} of the old error",
            f"Q = {number(self.q)} GeV, symmetric bands at {meaning(data, level_of(self))}",
            *(note for note in super().notes(shown[1:]) if note.startswith("⚠")),
        ]

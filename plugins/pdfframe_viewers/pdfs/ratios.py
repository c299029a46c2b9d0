"""PDFs as ratios to a reference, with a panel for each flavour."""

from itertools import cycle
from typing import Any

import numpy as np
import param

import pdfframe as pf

from ..charts.bands import Band, has_errors
from ..charts.chart import GREY, Areas, Axis, Boxes, Chart, Key, Lines, band
from .sets import DASHES, PRIORS, BandViewer, band_tips


class PdfRatios(BandViewer):
    """PDFs divided by those of the pinned fit, or else by their own central values."""

    key = "pdf-ratios"
    title, order, wide = "PDF ratios", 19, True

    spread = param.Number(
        None, bounds=(1e-4, 10), label="Range around 1", doc="Half the height; automatic if empty."
    )

    def chart(self) -> Chart:
        (x, shown), titles = self.curves(0.8), self.symbols()
        reference = next((curves for curves in shown if curves.pinned), shown[0])
        unit = np.where(abs(reference.band.central) > 1e-10, reference.band.central, np.nan)
        bands = [curves.band / unit for curves in shown]
        rows = -(-len(titles) // 4)
        columns, panels = -(-len(titles) // rows), np.arange(len(titles))
        limits = [
            (1 - self.spread, 1 + self.spread)
            if self.spread
            else _limits(bands, reference.band, panels // columns == row)
            for row in range(rows)
        ]
        ys = [Axis("ratio", ends) for ends in limits]
        facets = self.facets(titles, columns, self.x_axis(x, x[-1]), ys)
        across = facets.across(panels[:, None], x)
        outlines, lines, legend = [], [], []
        fills: list[str] = []
        for curves, ratio, colour, dash in zip(shown, bands, self.colours(shown), cycle(DASHES)):
            if has_errors(curves.source):
                low, high = (facets.up(panels[:, None], edge) for edge in (ratio.low, ratio.high))
                outlines += [path for path in map(band, across, low, high) if len(path[0])]
                fills += [colour] * (len(outlines) - len(fills))
            paths = [facets.curve(panel, x, ratio.central[panel]) for panel in panels]
            values = {"x": [x] * len(titles), "ratio": list(ratio.central)}
            tips = band_tips(curves.name, titles, ratio, values)
            lines.append(Lines(paths, colour, dash=dash, tips=tips))
            legend.append(Key(curves.name, colour, dash))
        panel, start, end = self.set_by_priors(x, shown)
        left, right = facets.across(panel, start), facets.across(panel, end)
        shading = Boxes(
            left, facets.up(panel, -np.inf), right, facets.up(panel, np.inf), GREY, 0.15
        )
        legend += [Key(PRIORS, GREY, "shade")] * bool(len(panel))
        layers: list[Any] = [shading, Areas(outlines, fills, 0.28), *lines]
        chart = facets.chart(layers, legend, self.notes(shown), max(265 // rows, 170))
        chart.y.label = f"ratio to {self.legend_names.get(reference.name, reference.name)}"
        return chart


def _limits(bands: list[Band], reference: Band, flavours: pf.Array) -> tuple[float, float]:
    """Most of the bands, and all the central curves wherever the reference is clear of zero.

    Where it is not, every ratio grows without bound.
    """
    away = np.array(
        [np.maximum(each.central - each.low, each.high - each.central) for each in bands]
    )
    away = abs(away[:, flavours]).max(axis=0)
    away = away[np.isfinite(away)]
    spread = float(np.clip(2.5 * np.median(away), 0.05, 0.6)) if away.size else 0.1
    size = np.nan_to_num(abs(reference.central))
    clear = (size > (reference.high - reference.low) / 2) & (size > 1e-4 * size.max(1)[:, None])
    central = np.array([each.central[clear & flavours[:, None]] for each in bands])
    low, high = Axis.around("", 1, central.clip(-1, 5)).limits if np.any(central != 1) else (1, 1)
    return min(low, 1 - spread), max(high, 1 + spread)

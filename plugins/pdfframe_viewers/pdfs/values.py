"""PDFs with their uncertainty bands."""

from itertools import cycle
from typing import Any

import numpy as np
import param

import pdfframe as pf

from ..charts.bands import Band, has_errors
from ..charts.chart import GREY, INK, Areas, Axis, Boxes, Chart, Key, Lines, band
from ..charts.labels import number
from .sets import DASHES, PRIORS, BandViewer, band_tips

#: The thickness of a flavour's strip of shading, as a part of the plot's height.
_STRIP = 0.018


class Pdfs(BandViewer):
    """PDFs with their uncertainty bands at any Q, over the pinned fit and other sets."""

    key = "pdfs"
    title, order = "PDFs", 0

    gluon_divisor = param.Number(
        10, bounds=(1, 1000), label="Divide gluon by", doc="Applies when quarks are shown too."
    )

    def chart(self) -> Chart:
        (x, shown), labels = self.curves(0.99), self.symbols()
        is_ratio = np.array(["/" in label for label in labels])
        divisor = np.array([self.gluon_divisor if label == "g" else 1 for label in labels])
        divisor = divisor if len(labels) > 1 else np.ones(1)
        bands = [curves.band / divisor[:, None] for curves in shown]
        names = [curves.name for curves in shown]
        dashes = [dash for dash, _ in zip(cycle(DASHES), shown, strict=False)]
        if len(labels) > 1:
            known = self.link.colours_for("flavour", labels)
            colours = [[known[label] for label in labels]] * len(shown)
            legend = [
                Key(label + (f" / {number(by)}" if by != 1 else ""), known[label], "box")
                for label, by in zip(labels, divisor, strict=True)
            ]
            labels = [key.label for key in legend]
            legend += map(Key, names, cycle([INK]), dashes) if len(shown) > 1 else []
            label = "ratio" if is_ratio.all() else "x f(x, Q)" + " or ratio" * bool(is_ratio.any())
            label = "value" if any("F" in each for each in labels) else label
        else:
            colours = [[colour] for colour in self.colours(shown)]
            legend = list(map(Key, names, [colour for (colour,) in colours], dashes))
            label = labels[0] if is_ratio[0] else _times_x(labels[0])
        y = _value_axis(label, bands, ~is_ratio[:, None] | (x <= max(0.8, x[1])))
        outlines = [
            (band(x, *np.clip([low, high], -1e6, 1e6)), colour)
            for curves, limits, own in zip(shown, bands, colours, strict=True)
            for low, high, colour in zip(limits.low, limits.high, own, strict=True)
            if has_errors(curves.source) and np.isfinite(low + high).any()
        ]
        layers: list[Any] = [Areas([path for path, _ in outlines], [c for _, c in outlines], 0.28)]
        for name, limits, own, dash in zip(names, bands, colours, dashes, strict=True):
            paths = [(x, row) for row in limits.central]
            layers.append(Lines(paths, own, dash=dash, tips=band_tips(name, labels, limits)))
        flavour, start, end = self.set_by_priors(x, shown)
        low, high = self.y_range or y.limits
        if len(labels) == 1:
            layers.insert(0, Boxes(start, low, end, high, GREY, 0.15))
            legend += [Key(PRIORS, GREY, "shade")] * bool(len(flavour))
        else:
            step = _STRIP * (high - low)
            high += 0 if self.y_range or not len(flavour) else step * len(labels)
            top, fills = high - step * flavour, np.array(colours[0])[flavour]
            layers.insert(0, Boxes(start, top - 0.85 * step, end, top, fills, 0.5))
            legend += [Key(f"top strips: {PRIORS}", GREY, "shade")] * bool(len(flavour))
        return Chart(self.x_axis(x, 1), Axis(label, (low, high)), layers, legend, self.notes(shown))


def _times_x(label: str) -> str:
    if "F" in label:  # a structure function
        return label
    return f"x ({label})" if " " in label else f"x {label}(x, Q)"


def _value_axis(label: str, bands: list[Band], trusted: pf.Array) -> Axis:
    """Spans the central curves, and as much of the bands as leaves those readable."""
    low, high = Axis.around(label, 0, *(limits.central[trusted] for limits in bands), pad=0).limits
    edges = np.array([[limits.low[trusted], limits.high[trusted]] for limits in bands])
    room = 0.4 * (high - low)
    return Axis.around(label, low, high, edges.clip(low - room, high + room), pad=0.03)

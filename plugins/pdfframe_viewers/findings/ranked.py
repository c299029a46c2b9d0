"""A ranked list as bars. A click on one selects its points everywhere."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import param

import pdfframe as pf

from ..charts.base import ChartViewer
from ..charts.chart import GREY, Axis, Boxes, Chart, Key, Segments, Texts
from ..charts.strips import row_axis
from ..charts.theme import BLUE, ORANGE


@dataclass
class Findings:
    """One entry for each candidate, in any order."""

    label: str
    names: Any
    values: pf.Array
    #: What the ranking goes by, highest first.
    sizes: pf.Array
    #: Sizes from this on stand out.
    notable: float
    notes: list[str]
    tips: dict[str, Any] = field(default_factory=dict)


class RankedViewer(ChartViewer):
    """Define `findings` and `points_of`."""

    count = param.Integer(15, bounds=(1, 100), doc="How many to list.")

    def findings(self) -> Findings:
        raise NotImplementedError

    def points_of(self, number: int) -> pf.Array:
        """The identities of the points behind one of the findings."""
        raise NotImplementedError

    def _ranked(self, found: Findings) -> pf.Array:
        return np.argsort(-np.nan_to_num(found.sizes, nan=np.inf), kind="stable")[: self.count]

    def chart(self) -> Chart:
        found = self.findings()
        order = self._ranked(found)
        values, place = found.values[order], np.arange(len(order))
        lengths, notable = np.nan_to_num(values), found.sizes[order] >= found.notable
        names = [str(found.names[number]) for number in order]
        tips = {"name": names, found.label: values} | {k: v[order] for k, v in found.tips.items()}
        reach = max(float(abs(lengths).max()), found.notable)
        rows, height = row_axis(names)
        texts = [f"{v:.2f}".replace("-", "−") if np.isfinite(v) else "no fit" for v in values]
        layers = [
            Boxes(
                0,
                place - 0.4,
                lengths,
                place + 0.4,
                np.where(notable, ORANGE, BLUE).tolist(),
                0.85,
                tips,
            ),
            Segments(0, rows.limits[0], 0, rows.limits[1], GREY),
            Texts(np.maximum(lengths, 0) + 0.02 * reach, place, texts),
        ]
        keys = [Key(f"{found.notable:g} or more", ORANGE, "box")] * bool(notable.any())
        keys += [Key(f"under {found.notable:g}", BLUE, "box")] * bool(not notable.all())
        axis = Axis(found.label, (1.05 * min(lengths.min(), 0), 1.2 * reach), grid=False)
        return Chart(axis, rows, layers, keys, found.notes, height)

    def pick(self, x: float, y: float) -> None:
        """Select the points of the bar at this height."""
        order = self._ranked(self.findings())
        if 0 <= round(y) < len(order):
            self.link.selection = self.points_of(int(order[round(y)])).tolist()

    def __panel__(self) -> Any:
        return self.screen(self.pick)

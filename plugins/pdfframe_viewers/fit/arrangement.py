"""How the points of one dataset are laid out: in which panels, and along which axis."""

from dataclasses import dataclass, replace

import numpy as np
import xarray as xr

import pdfframe as pf
from pdfframe import toolkit

from ..charts.chart import Axis
from ..charts.labels import axis_label, number

MAX_PANELS = 48
#: Values closer than this, relatively, belong to one bin.
_SAME_BIN = 0.03


@dataclass
class Arrangement:
    """Point i lies at `along[i]` in the panel numbered `panel[i]`. One panel has no title."""

    along: pf.Array
    axis: Axis
    panel: pf.Array
    titles: list[str]
    #: Within a panel, the theory is one curve for each of these numbers.
    series: pf.Array | int = 0


def arrange(points: xr.Dataset, panels: str) -> Arrangement:
    """`panels` is "auto", "none", or for points in x and Q² the one of these that is binned."""
    own = toolkit.axis_of(points)
    series = [name for name in own.series if name in points.variables]
    if own.along in ("x", "q2", "row") and _numeric(points, "x"):
        placed = _in_x_and_q2(points, panels)
        further = [name for name in series if name not in ("x", "q2")]
        return replace(placed, series=_series(points, further)[0]) if further else placed
    count = points.sizes["point"]
    if own.along != "row" and _numeric(points, own.along):
        along = points[own.along].values.astype(float)
        axis = Axis.around(own.title, along, log=own.log, pad=0.08)
    else:
        along, axis = np.arange(1.0, count + 1), Axis("point", (0.4, count + 0.6))
        named = "boson" in points and len(set(points["boson"].values) - {""}) == count
        texts = points["boson"].values if named else along.astype(int)
        axis.ticks = {at + 1.0: str(texts[at]) for at in range(0, count, -(-count // 12))}
        return Arrangement(along, axis, np.zeros(count, int), [""], np.arange(count))
    curve, names = _series(points, series) if series else (np.zeros(count, int), [""])
    if panels != "none" and 1 < len(names) <= MAX_PANELS:
        return Arrangement(along, axis, curve, names)
    return Arrangement(along, axis, np.zeros(count, int), [""], curve)


def _in_x_and_q2(points: xr.Dataset, panels: str) -> Arrangement:
    panel, titles, inner = np.zeros(points.sizes["point"], int), [""], "x"
    if _numeric(points, "q2") and panels != "none":
        # A variable in which the data were binned takes few values.
        fewer = min(("q2", "x"), key=lambda name: len(np.unique(points[name].values)))
        outer = fewer if panels == "auto" else panels
        binned = points[outer].values
        found = bins_of(binned)
        if panels != "auto" or found.max() < len(found) / 2:
            panel, inner = found, "x" if outer == "q2" else "q2"
            titles = [_bin_title(outer, binned[panel == i]) for i in range(panel.max() + 1)]
    along = points[inner].values
    log = along.max() > (10 if "q2" in points else 100) * along.min()
    return Arrangement(
        along, Axis.around(axis_label(inner), along, log=log, pad=0.08), panel, titles
    )


def bins_of(values: pf.Array) -> pf.Array:
    """The bin number of each positive value. Bins part at the widest gaps of the logarithms."""
    distinct = np.unique(np.log(values))
    gaps = np.diff(distinct)
    widest = np.argsort(-gaps, kind="stable")[: MAX_PANELS - 1]
    edges = np.sort(distinct[widest[gaps[widest] > _SAME_BIN] + 1])
    return np.searchsorted(edges, np.log(values), side="right")


def _bin_title(name: str, values: pf.Array) -> str:
    low, high = (number(end, 3) for end in (values.min(), values.max()))
    span = low if low == high else f"{low}–{high}"
    return f"Q² = {span} GeV²" if name == "q2" else f"x = {span}"


def _series(points: xr.Dataset, labels: list[str]) -> tuple[pf.Array, list[str]]:
    """Each point's number among the combinations of these labels, and the title of each."""
    codes = np.column_stack(
        [np.unique(points[name].values, return_inverse=True)[1] for name in labels]
    )
    _, firsts, panel = np.unique(codes, axis=0, return_index=True, return_inverse=True)
    varying = [name for name, column in zip(labels, codes.T, strict=True) if column.any()]

    def words(name: str, row: int) -> str:
        value = points[name].values[row]
        if isinstance(value, str):
            return value.replace("_", " ")
        quantity, _, unit = axis_label(name).removesuffix(")").partition(" (")
        return f"{quantity} = {number(value, 3)} {unit}".strip()

    return panel.ravel(), [", ".join(words(name, row) for name in varying) for row in firsts]


def _numeric(data: xr.Dataset, name: str) -> bool:
    return name in data and data[name].dtype.kind in "fiu" and np.isfinite(data[name].values).all()

"""Where hadronic points probe the PDFs, and how to plot them.

Their labels are any of `sqrt_s`, `mass` and `pt` in GeV, `rapidity`, `boson`, and the scale `mu`.
"""

import numpy as np

from pdfframe import Array
from pdfframe.toolkit import Axis, Points

_AXES = {
    "rapidity": ("Rapidity", False),
    "mass": ("Mass (GeV)", True),
    "pt": ("pT (GeV)", True),
}
_SERIES = ("boson", "jet_rapidity", *_AXES)


def _numbers(points: Points, name: str) -> Array:
    given = name in points and points[name].dtype.kind in "iuf"
    return points[name].astype(float) if given else np.full(len(points["process"]), np.nan)


def images(points: Points) -> Points:
    """x = (μ/√s) e^±y, as in PDFSense (arXiv:1803.02777). μ is the transverse mass, or 2 pT."""
    mass, pt, y, mu = (_numbers(points, name) for name in ("mass", "pt", "rapidity", "mu"))
    usual = np.where(np.isnan(mass), 2 * pt, np.hypot(mass, np.nan_to_num(pt)))
    mu, y = np.where(np.isnan(mu), usual, mu), abs(np.nan_to_num(y))
    high, low = (mu / _numbers(points, "sqrt_s") * np.exp(sign * y) for sign in (1, -1))
    low = np.where(low < 1, low, np.nan)
    x2 = np.where((high < 1) & (y > 0), low, np.nan)
    return {"x": np.where(high < 1, high, low), "x2": x2, "mu": mu}


def axis(points: Points) -> Axis:
    """Along the variable with most values, and a curve for each value of those that repeat."""
    columns = {name: _numbers(points, name) for name in _SERIES[1:]}
    columns = {name: own for name, own in columns.items() if np.isfinite(own).all()}
    columns |= {"boson": points["boson"].astype(str)} if "boson" in points else {}
    counts = {name: len(np.unique(own)) for name, own in columns.items()}
    along, size = max(_AXES, key=lambda name: counts.get(name, 0)), len(points["process"])
    if counts.get(along, 0) <= counts.get("boson", 1):
        return Axis()
    series = [name for name in _SERIES if name != along and 1 < counts.get(name, 0) <= size / 2]
    return Axis(along, *_AXES[along], tuple(series))

"""x f = A x^a (1 − x)^b exp(Σ c_k [T_k(1 − 2√x) − 1]), with weak priors.

The exponential keeps every PDF positive. The priors hold what DIS does not measure, above all the
sea at large x, near the counting rules; without them such parameters run away.
"""

import numpy as np
from numpy.polynomial.chebyshev import chebvander

import pdfframe as pf
from pdfframe import Array, Free

_ORDER = 4


def _series(*values: float) -> list[Free]:
    return [
        Free(value, width=1 / k, doc=f"Coefficient of T{k}.") for k, value in enumerate(values, 1)
    ]


class Chebyshev(pf.Shape):
    """A positive form with 28 parameters: powers times the exponential of a series."""

    key = "chebyshev"

    g_a = Free(0.4, centre=0.0, width=1.0, doc="Power of x in the gluon.")
    g_b = Free(8.5, centre=6.0, width=2.0, doc="Power of 1 − x in the gluon.")
    g_c1, g_c2, g_c3, g_c4 = _series(1.2, 0.15, -0.3, 0.25)
    uv_a = Free(0.8, centre=0.7, width=0.5, doc="Power of x in u valence.")
    uv_b = Free(3.3, centre=3.5, width=1.0, doc="Power of 1 − x in u valence.")
    uv_c1, uv_c2, uv_c3, uv_c4 = _series(0.1, 0.2, 0.2, 0.1)
    dv_a = Free(0.9, centre=0.7, width=0.5, doc="Power of x in d valence.")
    dv_b = Free(4.0, centre=4.5, width=0.7, doc="Power of 1 − x in d valence.")
    dv_c1, dv_c2, dv_c3, dv_c4 = _series(0.5, 0.2, 0.1, 0.15)
    sea_a = Free(-0.2, centre=-0.2, width=1.0, doc="Power of x in the sea, √(ū d̄).")
    sea_b = Free(8.0, centre=8.0, width=0.7, doc="Power of 1 − x in the sea.")
    sea_c1, sea_c2, sea_c3, sea_c4 = _series(-0.35, -0.25, -0.2, 0.25)
    sea_log = Free(-2.5, doc="ln A of the sea.")
    asymmetry_1 = Free(1.2, width=2.0, doc="Coefficient of √x in ln(d̄/ū).")
    asymmetry_2 = Free(-1.7, width=2.0, doc="Coefficient of x in ln(d̄/ū).")
    strange_log = Free(-0.8, centre=-0.5, width=0.2, doc="ln(s / √(ū d̄)).")

    def components(self, x: Array, p: dict[str, Array]) -> dict[str, Array]:
        root = np.sqrt(x)
        basis = np.vstack([np.log(x), np.log1p(-x), chebvander(1 - 2 * root, _ORDER).T[1:] - 1])
        suffixes = ["a", "b", *(f"c{k + 1}" for k in range(_ORDER))]
        forms = {
            name: np.exp(np.hstack([p[f"{name}_{suffix}"] for suffix in suffixes]) @ basis)
            for name in ("g", "uv", "dv", "sea")
        }
        sea = forms.pop("sea") * np.exp(p["sea_log"])
        tilt = np.exp((p["asymmetry_1"] * root + p["asymmetry_2"] * x) / 2)
        return {
            **forms,
            "ubar": sea / tilt,
            "dbar": sea * tilt,
            "s": sea * np.exp(p["strange_log"]),
        }

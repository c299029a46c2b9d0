"""A x^a (1 − x)^b (1 + ε √x + γ x), as in SOMPDF eq. 5.

The form follows Glück, Jimenez-Delgado and Reya (arXiv:0709.0614), but the values are not theirs:
they were fitted to MSTW's PDFs (see `matching`).
"""

import numpy as np

from pdfframe import Array

from .forms import Matched, polynomial, powers
from .matching import Form


class GjrLike(Form):
    """A form like GJR08's: powers times a polynomial in √x, and a plain gluon."""

    key = "gjr-like"

    g_a = Matched(0.1854, -0.1, 0.4, "Power of x in the gluon.")
    g_b = Matched(4.538, 3.3, 2.0, "Power of 1 − x in the gluon.")
    uv_a = Matched(0.3272, 0.34, 0.12, "Power of x in u valence.")
    uv_b = Matched(3.488, 3.7, 0.5, "Power of 1 − x in u valence.")
    uv_root = Matched(3.728, 0.0, 4.0, "Coefficient of √x in u valence.")
    uv_linear = Matched(19.64, 18.0, 12.0, "Coefficient of x in u valence.")
    dv_a = Matched(0.8815, 0.3, 0.3, "Power of x in d valence.")
    dv_b = Matched(6.027, 4.9, 0.5, "Power of 1 − x in d valence.")
    dv_root = Matched(-3.67, -1.0, 2.0, "Coefficient of √x in d valence.")
    dv_linear = Matched(6.017, 26.0, 12.0, "Coefficient of x in d valence.")
    sea_log = Matched(-1.613, -1.5, 0.4, "ln A of ū + d̄.")
    sea_a = Matched(-0.176, -0.16, 0.2, "Power of x in ū + d̄.")
    sea_b = Matched(9.553, 8.9, 0.8, "Power of 1 − x in ū + d̄.")
    sea_root = Matched(-0.2921, 0.9, 2.0, "Coefficient of √x in ū + d̄.")
    sea_linear = Matched(15.17, 8.2, 8.0, "Coefficient of x in ū + d̄.")
    delta_log = Matched(3.238, 2.0, 1.0, "ln A of d̄ − ū.")
    delta_a = Matched(1.754, 1.3, 0.4, "Power of x in d̄ − ū.")
    delta_b = Matched(19.77, 19.0, 2.0, "Power of 1 − x in d̄ − ū.")
    strange_log = Matched(-1.53, -1.4, 0.4, "ln(s / (ū + d̄)).")

    def components(self, x: Array, p: dict[str, Array]) -> dict[str, Array]:
        uv, dv, sea = (powers(x, p, name) * polynomial(x, p, name) for name in ("uv", "dv", "sea"))
        delta = powers(x, p, "delta")
        return {
            "g": powers(x, p, "g"),
            "uv": uv,
            "dv": dv,
            "ubar": (sea - delta) / 2,
            "dbar": (sea + delta) / 2,
            "s": sea * np.exp(p["strange_log"]),
        }

"""The input form of Martin, Stirling, Thorne and Watt (arXiv:0901.0002), with s = s̄.

Each `guess` is their NLO value at Q0 = 1 GeV. The defaults are those PDFs at a higher scale.
The gluon's two terms nearly cancel at small x, so the second is written relative to the first:
varied independently, they would swing it widely. Its coefficient of x gives way to `g_end`, which
keeps it positive at large x.
"""

import numpy as np

from pdfframe import Array, power_law

from .forms import Matched, polynomial, powers
from .matching import Form


class MstwLike(Form):
    """A form like MSTW 2008's, whose gluon has a second, negative term."""

    key = "mstw-like"

    g_a = Matched(-0.4754, -0.42848, 0.04, "Power of x in the gluon.")
    g_b = Matched(3.183, 3.0225, 1.0, "Power of 1 − x in the gluon.")
    g_root = Matched(-0.9092, -2.2922, 0.6, "Coefficient of √x in the gluon.")
    g_end = Matched(0.7288, 0.787184, 1.0, "ln of the gluon's polynomial at x = 1.")
    dip_log = Matched(-0.04046, 0.033044, 0.05, "ln of the gluon's negative term over its first.")
    dip_a = Matched(-0.004654, 0.00072, 0.005, "Power of x in that ratio.")
    dip_b = Matched(50.13, 32.869, 12.0, "Power of 1 − x in the gluon's negative term.")
    uv_a = Matched(0.2864, 0.29065, 0.1, "Power of x in u valence.")
    uv_b = Matched(3.413, 3.2432, 0.5, "Power of 1 − x in u valence.")
    uv_root = Matched(6.255, 4.0603, 4.0, "Coefficient of √x in u valence.")
    uv_linear = Matched(23.78, 30.687, 16.0, "Coefficient of x in u valence.")
    dv_a = Matched(0.8948, 0.96809, 0.3, "Power of x in d valence.")
    dv_b = Matched(6.096, 5.9435, 0.5, "Power of 1 − x in d valence.")
    dv_root = Matched(-3.776, -3.8911, 1.0, "Coefficient of √x in d valence.")
    dv_linear = Matched(6.063, 6.0542, 3.0, "Coefficient of x in d valence.")
    sea_log = Matched(-0.7989, -1.151380, 0.4, "ln A of the sea, S = 2 (ū + d̄ + s).")
    sea_a = Matched(-0.1862, -0.21515, 0.1, "Power of x in S and in s.")
    sea_b = Matched(9.272, 9.2726, 0.8, "Power of 1 − x in S; d̄ − ū has two more.")
    sea_root = Matched(-0.7886, -2.6022, 2.0, "Coefficient of √x in S and in s.")
    sea_linear = Matched(17.36, 30.785, 16.0, "Coefficient of x in S and in s.")
    delta_log = Matched(1.699, 2.092901, 1.0, "ln A of d̄ − ū.")
    delta_a = Matched(1.712, 1.8691, 0.4, "Power of x in d̄ − ū.")
    delta_linear = Matched(12.7, 13.609, 6.0, "Coefficient of x in d̄ − ū.")
    delta_square = Matched(-58.23, -59.289, 20.0, "Coefficient of x² in d̄ − ū.")
    strange_log = Matched(-1.686, -1.886946, 0.4, "ln(2 s / S) at small x.")
    strange_b = Matched(0.688, 0.474, 0.5, "Power of 1 − x in s / S.")

    def components(self, x: Array, p: dict[str, Array]) -> dict[str, Array]:
        p = {**p, "g_linear": np.exp(p["g_end"]) - 1 - p["g_root"]}
        g, uv, dv, sea = (powers(x, p, n) * polynomial(x, p, n) for n in ("g", "uv", "dv", "sea"))
        s = sea * np.exp(p["strange_log"] + p["strange_b"] * np.log1p(-x)) / 2
        delta = np.exp(p["delta_log"]) * power_law(x, p["delta_a"], p["sea_b"] + 2)
        delta *= 1 + p["delta_linear"] * x + p["delta_square"] * x**2
        light = sea / 2 - s
        return {
            "g": g - x ** p["g_a"] * powers(x, p, "dip"),
            "uv": uv,
            "dv": dv,
            "ubar": (light - delta) / 2,
            "dbar": (light + delta) / 2,
            "s": s,
        }

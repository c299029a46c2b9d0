"""A x^(a + γ₁ x + γ₂ x²) (1 − x)^b.

The form follows Alekhin, Blümlein, Klein and Moch (arXiv:0908.2766), but the values are not
theirs: they were fitted to MSTW's PDFs (see `matching`).
"""

import numpy as np

from pdfframe import Array

from .forms import Matched
from .matching import Form


class AbkmLike(Form):
    """A form like ABKM09's, in which the power of x itself depends on x."""

    key = "abkm-like"

    g_a = Matched(0.5373, -0.21, 0.4, "Power of x in the gluon.")
    g_b = Matched(4.356, 8.0, 2.0, "Power of 1 − x in the gluon.")
    g_linear = Matched(5.347, 0.65, 3.0, "γ₁ of the gluon.")
    uv_a = Matched(0.4125, 0.66, 0.15, "Power of x in u valence.")
    uv_b = Matched(2.396, 3.6, 0.5, "Power of 1 − x in u valence.")
    uv_linear = Matched(-3.279, -0.59, 2.0, "γ₁ of u valence.")
    uv_square = Matched(-0.06713, -0.71, 2.0, "γ₂ of u valence.")
    dv_a = Matched(0.806, 1.06, 0.3, "Power of x in d valence.")
    dv_b = Matched(5.882, 6.4, 0.5, "Power of 1 − x in d valence.")
    dv_linear = Matched(2.389, 4.4, 3.0, "γ₁ of d valence.")
    dv_square = Matched(-9.765, -7.0, 3.0, "γ₂ of d valence.")
    ubar_log = Matched(-2.543, -2.0, 0.25, "ln A of ū.")
    ubar_a = Matched(-0.2025, -0.22, 0.1, "Power of x in ū.")
    ubar_b = Matched(7.583, 6.8, 0.8, "Power of 1 − x in ū.")
    ubar_linear = Matched(-2.996, 0.64, 2.0, "γ₁ of ū.")
    delta_log = Matched(-1.003, -1.4, 1.0, "ln A of d̄ − ū.")
    delta_a = Matched(0.8391, 0.7, 0.4, "Power of x in d̄ − ū.")
    delta_b = Matched(17.48, 11.7, 2.0, "Power of 1 − x in d̄ − ū.")
    delta_linear = Matched(-7.808, -3.5, 3.0, "γ₁ of d̄ − ū.")
    s_log = Matched(-2.587, -2.5, 0.4, "ln A of s.")
    s_a = Matched(-0.1047, -0.25, 0.1, "Power of x in s.")
    s_b = Matched(6.382, 7.6, 1.0, "Power of 1 − x in s.")

    def components(self, x: Array, p: dict[str, Array]) -> dict[str, Array]:
        log = np.log(x)
        basis = {"log": x**0, "a": log, "b": np.log1p(-x), "linear": x * log, "square": x**2 * log}

        def form(name: str) -> Array:
            terms = [term for term in basis if f"{name}_{term}" in p]
            factors = np.hstack([p[f"{name}_{term}"] for term in terms])
            return np.exp(factors @ [basis[term] for term in terms])

        parts = {name: form(name) for name in ("g", "uv", "dv", "ubar", "s")}
        return {**parts, "dbar": parts["ubar"] + form("delta")}

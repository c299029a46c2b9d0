"""Each flavour as A x^a (1 − x)^b exp(Σ c_k [T_k(1 − 2√x) − 1]), with weak priors.

The sea is held as (4ū + d̄ + s)/6, which F2 measures, and two ratios, which it does not. So the
valleys of χ² are nearly straight, and a descent is short.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, ClassVar

import numpy as np
from numpy.polynomial.chebyshev import chebvander

import pdfframe as pf
from pdfframe import Array, Free
from pdfframe.toolkit import FreeArray

_ORDER = 9
_VALENCE = ("uv", "dv")
_ASYMMETRY_POWER = 0.7  # so that ∫ (s − s̄) dx converges at small x


def _series(of: str, width: float, *values: float) -> FreeArray:
    widths = width / np.arange(1, len(values) + 1)
    return FreeArray(values, width=widths, doc=f"Coefficients of T1 to T{len(values)} in {of}.")


@lru_cache(maxsize=8)
def _basis(points: bytes) -> dict[str, Array]:
    """The functions of x that the parameters multiply, by the ending of their names."""
    x = np.frombuffer(points)
    series = chebvander(1 - 2 * np.sqrt(x), _ORDER).T[1:]
    functions = np.vstack([x**0, np.log(x), np.log1p(-x), series - 1])
    rows = {"log a b c": functions, "a b c": functions[1:], "log b c": np.delete(functions, 1, 0)}
    return rows | {"tilts": series[:2], "power": x**_ASYMMETRY_POWER}


class Flexible(pf.Shape):
    """65 parameters, in which g, u, d, ū, d̄, s and s̄ are free of each other."""

    key = "flexible"
    default = True
    flavours: ClassVar[tuple[str, ...]] = (*pf.COMPONENTS, "sv")

    # The first values are those of the default fit of dis-world.
    g_a = Free(0.5, centre=0.0, width=1.0, doc="Power of x in the gluon.")
    g_b = Free(6.15, centre=5.0, width=2.0, doc="Power of 1 − x in the gluon.")
    g_c = _series("the gluon", 1.2, 1.01, 0.32, -0.14, -0.19, -0.09, -0.06, -0.08, -0.05, -0.02)
    # As logarithms, since a valence power near 0 would hide quarks at x = 0 from the sum rule.
    uv_log_a = Free(-0.41, centre=-0.4, width=0.15, doc="ln of the power of x in u valence.")
    uv_b = Free(3.67, centre=3.5, width=1.0, doc="Power of 1 − x in u valence.")
    uv_c = _series("u valence", 1.2, -0.42, 0.09, 0.31, 0.01, 0.07, -0.06, -0.01, -0.02, 0)
    dv_log_a = Free(-0.36, centre=-0.4, width=0.15, doc="ln of the power of x in d valence.")
    dv_b = Free(3.71, centre=4.5, width=0.7, doc="Power of 1 − x in d valence.")
    dv_c = _series("d valence", 1.2, -0.73, 0.27, -0.42, 0.11, 0.03, -0.27, 0.2, -0.17, 0.1)
    sea_log = Free(-1.61, centre=-2.0, width=3.0, doc="ln A of the sea, (4ū + d̄ + s)/6.")
    sea_a = Free(-0.11, centre=-0.2, width=0.3, doc="Power of x in the sea.")
    # A wider prior admits a second minimum, in which the sea outgrows d valence at large x.
    sea_b = Free(7.5, centre=7.5, width=0.5, doc="Power of 1 − x in the sea.")
    sea_c = _series("the sea", 1.2, -0.07, -0.07, 0.01, 0.1, 0.12, 0.07, 0.01, 0.02, 0)
    down_log = Free(0.0, width=0.05, doc="ln(d̄/ū) at small x.")
    down_b = Free(0.02, width=0.7, doc="Power of 1 − x in d̄/ū.")
    down_c = _series("d̄/ū", 0.5, -0.03, -0.04, -0.01, 0, -0.01, -0.02, 0.01)
    strange_log = Free(
        -0.35, centre=-0.3, width=0.15, doc="ln(s/ū) at small x; s is the mean of s and s̄."
    )
    strange_b = Free(0.89, width=2.0, doc="Power of 1 − x in s/ū.")
    strange_c = _series("s/ū", 0.7, 0.6, 0.4, 0.19, 0.06, 0.01, 0.02, 0.03)
    asymmetry_c = FreeArray(
        [-0.06, -0.12], width=0.8, doc="Coefficients of T1 and T2 in (s − s̄)/(s x^0.7)."
    )

    def _exponents(
        self, x: Array, p: dict[str, Array]
    ) -> dict[str, tuple[list[str], Array, Array]]:
        """For each exponential: its options, the functions that they multiply, and its value."""
        basis, found = _basis(x.tobytes()), {}
        p = p | {f"{name}_a": np.exp(p[f"{name}_log_a"]) for name in _VALENCE}
        for name in "g", "uv", "dv", "sea", "down", "strange", *self.flavours[7:]:
            kinds = [kind for kind in ("log", "a", "b", "c") if f"{name}_{kind}" in p]
            options = [f"{name}_{kind}" for kind in kinds]
            factors = np.concatenate([p[option] for option in options], axis=1)
            functions = basis[" ".join(kinds)][: factors.shape[1]]
            found[name] = options, functions, np.exp(factors @ functions)
        return found

    def _combined(
        self, x: Array, p: dict[str, Array], exponents: dict[str, Any]
    ) -> dict[str, Array]:
        parts = {name: values for name, (_, _, values) in exponents.items()}
        sea, down, strange = (parts.pop(name) for name in ("sea", "down", "strange"))
        ubar = 6 * sea / (4 + down + strange)
        # The sum rule scales `sv` until it cancels the net strangeness of the extra part.
        sv = ubar * strange * _basis(x.tobytes())["power"]
        extra = sv * (p["asymmetry_c"] @ _basis(x.tobytes())["tilts"])
        return parts | {
            "ubar": ubar,
            "dbar": ubar * down,
            "s": ubar * strange,
            "sv": sv,
            "sv_extra": extra,
        }

    def components(self, x: Array, p: dict[str, Array]) -> dict[str, Array]:
        return self._combined(x, p, self._exponents(x, p))

    def derivatives(self, x: Array, p: dict[str, Array]) -> Iterator[tuple[str, Any, Array]]:
        exponents = self._exponents(x, p)
        parts = self._combined(x, p, exponents)
        sea, strange = 6 * exponents["sea"][2] + 1e-300, ("s", "sv", "sv_extra")
        # d ln(component) / d(exponent), where that is not simply 1 for the flavour itself.
        rates: dict[str, dict[str, Any]] = {
            "sea": dict.fromkeys(("ubar", "dbar", *strange), 1),
            "down": {n: (n == "dbar") - parts["dbar"] / sea for n in ("ubar", "dbar", *strange)},
            "strange": {n: (n in strange) - parts["s"] / sea for n in ("ubar", "dbar", *strange)},
        }
        for name, (options, functions, _) in exponents.items():
            for part, rate in rates.get(name, {name: 1}).items():
                slopes = (parts[part] * rate)[:, None] * functions
                if name in _VALENCE:
                    options[0] = f"{name}_log_a"
                    slopes[:, 0] *= np.exp(p[options[0]])
                yield part, options, slopes
        yield "sv_extra", "asymmetry_c", parts["sv"][:, None] * _basis(x.tobytes())["tilts"]


class FlexibleCharm(Flexible):
    """The form `flexible`, with charm fitted too. It needs a Q0 above the charm mass."""

    key = "flexible-charm"
    default = False
    flavours = (*Flexible.flavours, "c")

    c_log = Free(-4.5, centre=-4.5, width=1.0, doc="ln A of charm, which is also c̄.")
    c_a = Free(-0.2, centre=-0.2, width=0.15, doc="Power of x in charm.")
    c_b = Free(5.0, centre=5.0, width=1.0, doc="Power of 1 − x in charm.")
    c_c = _series("charm", 0.5, *[0] * 7)

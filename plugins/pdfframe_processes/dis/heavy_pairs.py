"""A neutral boson makes a pair of heavy quarks, from a gluon or from a light quark.

Each function gives the massive matrices (F2 FL, knot, node, node) and their limit for Q² ≫ m²
(F2 FL, power of L, node, node), per unit of charge summed over the quark and its antiquark.
"""

from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np

import pdfframe as pf
from pdfframe import Array

from .coefficients import one_loop
from .couplings import TR
from .mass_grid import EPSILON, Z, matrices, pair_threshold

_MISSING = (
    "Beyond NLO the scheme 'fonll' needs the package adani, which is not installed. On x86-64 "
    "Linux and macOS, run `pip install adani`; elsewhere build it from "
    "https://github.com/niclaurenti/adani. NLO and the scheme 'massless' work without it."
)
#: ln(z / (1 − z)) at which adani is asked, since each value is an integral.
_LOGITS = np.linspace(-16.5, 16.5, 221)


@cache
def gluon_limit() -> Array:
    """The limit at O(α_s), with the logarithm that the heavy quark's PDF sums."""
    f2, fl, zero = one_loop()[1]
    return np.array([[f2, pf.convolution(lambda z: TR * (z**2 + (1 - z) ** 2))], [fl, zero]])


@cache
def first_order() -> tuple[Array, Array]:
    """Boson-gluon fusion at O(α_s): Witten, NPB 104, 445; Glück and Reya, PLB 83, 98."""
    reach = pair_threshold(EPSILON)
    z, e = reach * Z, EPSILON
    speed = np.sqrt((1 - Z) / (1 - z))
    log = 2 * np.arctanh(speed)
    f2 = (z**2 + (1 - z) ** 2 + 4 * e * z * (1 - 3 * z) - 8 * (e * z) ** 2) * log
    f2 += speed * ((8 - 4 * e) * z * (1 - z) - 1)
    fl = 4 * speed * z * (1 - z) - 8 * e * z**2 * log
    return np.array([matrices(TR * reach * kernel) for kernel in (f2, fl)]), gluon_limit()


def _massive(exact: Any) -> Array:
    from scipy.interpolate import CubicSpline

    z = pair_threshold(EPSILON[:, 0]) / (1 + np.exp(-_LOGITS))
    found = z * np.vectorize(exact.fx)(z, EPSILON[:, 0], EPSILON[:, 0], 3)
    logits = np.minimum(np.log(Z / (1 - Z)), _LOGITS[-1])
    return matrices(CubicSpline(_LOGITS, found, axis=1)(logits) / Z)


def _limit(high_scale: Any) -> Array:
    logs = np.array([-1.0, 0.0, 1.0])
    epsilon = np.exp(-logs)[:, None, None]
    found = matrices(np.vectorize(high_scale.fx)(Z, epsilon, epsilon, 3))
    return np.tensordot(np.linalg.inv(np.vander(logs, increasing=True)), found, 1)


def second_order(channel: str) -> tuple[Array, Array]:
    """O(α_s²) from a gluon, "g", or a quark, "q": Laenen et al., NPB 392, 162, through adani."""
    if find_spec("adani") is None:
        raise pf.InputError(_MISSING)

    def build() -> dict[str, Array]:
        from adani import ExactCoefficientFunction, HighScaleCoefficientFunction

        with pf.progress("Heavy-quark coefficient functions"):
            massive = [_massive(ExactCoefficientFunction(2, kind, channel)) for kind in "2L"]
            limit = [_limit(HighScaleCoefficientFunction(2, kind, channel)) for kind in "2L"]
        # adani expands in α_s/4π, and counts the pair as one charge.
        return {"massive": np.array(massive) / 8, "limit": np.array(limit) / 8}

    found = pf.cached("heavy-pairs", [channel, pf.version_of("adani"), pf.X_NODES], build)
    return found["massive"], found["limit"]

"""The boson meets a light quark, whose gluon turns into heavy quarks: O(α_s²), non-singlet.

From Buza et al., hep-ph/9601302, and for xF3 hep-ph/9608342. The virtual part follows from Adler's
sum rule, and is the same in F2 and xF3. Without these terms F2 would jump at each threshold.
"""

import numpy as np
from numpy.polynomial.polynomial import polyval

import pdfframe as pf
from pdfframe import Array

from .couplings import CF, TR
from .mass_grid import EPSILON, Z, matrices, pair_threshold, virtual


def _dilog(z: Array) -> Array:
    from scipy.special import spence

    return spence(1 - z)


def _massive(fraction: Array) -> Array:
    """(function, knot, …) at a fraction of the greatest z, times that z."""
    reach = pair_threshold(EPSILON)
    z = reach * fraction
    w = 1 - z
    r = 4 * EPSILON * z / w
    speed, speed_q = np.sqrt((1 - fraction) / w), np.sqrt(1 - r * w)
    chi, chi_q = r / (1 + speed) ** 2, r * w / (1 + speed_q) ** 2
    log, ratio = np.log(chi), (1 + chi_q) / (1 + chi)
    dilogs = _dilog(ratio) - _dilog(chi * ratio) + _dilog(chi_q / chi / ratio)
    dilogs += log * np.log((1 + speed_q) / (z * np.sqrt(r))) - _dilog(chi_q / ratio)
    mixed = speed_q * np.log(r * z / (speed + speed_q) ** 2)

    def total(*series: tuple[Array | int, ...]) -> Array:
        """Each series holds the coefficients of 1, w, w², … that multiply one function."""
        pairs = zip((speed, dilogs, log, mixed), series, strict=True)
        return np.sum([f * sum(c * w**n for n, c in enumerate(own)) for f, own in pairs], axis=0)

    s = r**2
    f2 = total(
        (1436 + 10 * r, -3032 - 364 * r, 2488 + 5108 * r, -6456 * r),
        (-288, 288, 108 * s - 144, -972 * s, 972 * s),
        (27 * s - 216, 144 + 54 * s, 486 * s, -972 * s),
        (912, -1344 - 552 * r, 816 + 2496 * r, -2256 * r),
    )
    fl = total(
        (92 * r - 152, 200 + 532 * r, -744 * r),
        (0, 0, -108 * s, 108 * s),
        (18 * s, 54 * s, -108 * s),
        (-48, 48 + 264 * r, -264 * r),
    )
    f3 = total(
        (1436 + 10 * r, -2120 - 916 * r, 1744 + 1640 * r, -1200 * r),
        (-288, 288, 108 * s - 144, -108 * s),
        (27 * s - 216, 144 - 54 * s, 108 * s),
        (912, -1056 - 552 * r, 672 + 912 * r, -600 * r),
    )
    return reach * np.array([f2 / (324 * w), fl / 54, f3 / (324 * w)])


def _limit(z: Array) -> Array:
    """(function, power of L, …)."""
    l0, l1, p = np.log(z), np.log1p(-z), (1 + z**2) / (1 - z)
    soft = polyval(l1, (359 / 18 - 2 * np.pi**2 / 3, -29 / 3, 2))
    constant = p * (soft - 4 * _dilog(1 - z) + l0 * (6 * l0 - 8 * l1 + 67 / 3))
    constant += (1 + 13 * z) * l1 - (3 + 23 * z) * l0 + (29 - 295 * z) / 6
    f2 = 2 / 3 * np.array([constant, p * (4 * l1 - 8 * l0 - 29 / 3) + 1 + 13 * z, 2 * p])

    def single_log(factor: Array, rest: Array) -> Array:
        return np.array([factor * (l1 - 2 * l0) + rest, factor, 0 * z])

    fl = single_log(16 / 3 * z, 16 / 3 - 200 / 9 * z)
    f3 = f2 - single_log(8 / 3 * (1 + z), -(28 + 124 * z) / 9)
    return CF * TR / 4 * np.array([f2, fl, f3])


def _build() -> dict[str, Array]:
    limit = np.array([matrices(kernel) for kernel in _limit(Z)])
    limit[::2] += virtual(lambda z: _limit(z)[0])
    real = np.array([matrices(kernel) for kernel in _massive(Z)])
    return {"real": real, "virtual": virtual(lambda z: _massive(z)[0]), "limit": limit}


def light_quark() -> dict[str, Array]:
    """Matrices: `real` (function, knot), `virtual` (knot) and `limit` (function, power of L)."""
    return pf.cached("heavy-loops", [pf.X_NODES], _build)

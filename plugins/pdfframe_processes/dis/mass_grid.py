"""Convolutions that depend on a quark's mass, as matrices at knots in L = ln(Q²/m²).

They hold for any mass and any α_s. A kernel is a function of z (node, point) and of ε = m²/Q²
(knot, 1, 1), with z running up to 1 at the threshold.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

import pdfframe as pf
from pdfframe import Array

_STEP = 0.4
_STENCIL = 6
#: Below the first knot a quark is out of reach. Above the last, it is taken as light.
KNOTS = _STEP * np.arange(-15, 25)
EPSILON = np.exp(-KNOTS)[:, None, None]

_T, _DT = np.polynomial.legendre.leggauss(80)
_T, _DT = (_T + 1) / 2, _DT / 2
_LOG_X = np.log(pf.X_NODES)[:, None]
#: For each node x, points from x to 1 that crowd towards 1, where kernels are singular.
Z = np.exp(_LOG_X * _T**3)
_DZ = -3 * _LOG_X * _T**2 * _DT * Z
#: And points from 0 to x.
_LOG_REST = np.log1p(-pf.X_NODES)[:, None]
_Z_BELOW = -np.expm1(_LOG_REST * _T**2)
_DZ_BELOW = -2 * _LOG_REST * _T * _DT * (1 - _Z_BELOW)


@cache
def _basis() -> Array:
    return pf.x_basis(pf.X_NODES[:, None] / Z)


def matrices(kernel: Array) -> Array:
    """Map a kernel's values (k, node, point) at `Z` to matrices (k, node, node) that act on x f."""
    return np.ascontiguousarray(((kernel * _DZ).swapaxes(0, 1) @ _basis()).swapaxes(0, 1))


def virtual(kernel: Callable[[Array], Array]) -> Array:
    """−δ(1 − z) ∫ kernel dz. Added to `matrices`, it makes that kernel a plus distribution."""
    total = (kernel(Z) * _DZ).sum(axis=-1) + (kernel(_Z_BELOW) * _DZ_BELOW).sum(axis=-1)
    return -total[..., None] * np.eye(len(Z))


def between_knots(log: Array) -> Array:
    """Lagrange weights (point, knot) at each L, which are zero outside the knots."""
    place = (np.clip(log, KNOTS[0], KNOTS[-1]) - KNOTS[0]) / _STEP
    first = np.clip(place.astype(int) - _STENCIL // 2 + 1, 0, len(KNOTS) - _STENCIL)
    weights, steps = np.zeros((len(log), len(KNOTS))), np.arange(_STENCIL)
    for step in steps:
        others = steps[steps != step]
        factors = ((place - first)[:, None] - others) / (step - others)
        weights[np.arange(len(log)), first + step] = factors.prod(axis=1)
    return weights * ((log >= KNOTS[0]) & (log <= KNOTS[-1]))[:, None]


def pair_threshold(epsilon: Array) -> Array:
    """The greatest momentum fraction at which a pair of the quarks can be made."""
    return 1 / (1 + 4 * epsilon)

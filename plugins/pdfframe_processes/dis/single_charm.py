"""A W turns a light quark into massive charm: Glück, Kretzer and Reya, hep-ph/9603304.

Matrices (function, knot, node, node) of O(α_s) at μ = Q. They are read at x/λ, with
λ = 1/(1 + m²/Q²).
"""

from functools import cache

import numpy as np

from pdfframe import Array

from . import heavy_pairs
from .couplings import CF
from .mass_grid import EPSILON, Z, matrices, virtual

_LAMBDA = 1 / (1 + EPSILON)


def _functions(f1: Array, f2: Array, f3: Array) -> Array:
    """F2, FL and xF3 from the paper's three functions."""
    return np.array([f2, f2 - _LAMBDA * f1, _LAMBDA * f3])


def born() -> Array:
    """The same at O(1), where the matrices are multiples of the identity."""
    return _functions(*np.ones((3, *_LAMBDA.shape))) * np.eye(len(Z))


@cache
def from_quark() -> Array:
    lam, z = _LAMBDA, Z
    k_a = (1 - lam) * np.log(1 - lam) / lam

    def soft(z: Array) -> Array:
        return (2 * np.log1p(-z) - np.log(lam * (1 - lam * z))) / (1 - z)

    def recoil(z: Array) -> Array:
        return (1 - z) / (1 - lam * z) ** 2 / 2

    delta = -1.5 * np.log(lam) - 4 - (1 + (1 + 3 * lam) * k_a) / (2 * lam) - np.pi**2 / 3
    # In all three functions, B1(1) = −2 and B2(1) = 0.
    ends = virtual(lambda z: 2 * soft(z) - 2 / (1 - z) + recoil(z)) + delta * np.eye(len(z))
    shared = (1 + z**2) * (soft(z) - np.log(z) / (1 - z)) + recoil(z)
    b1 = 1 - 4 * z + z**2, 2 - 2 * z**2 - 2 / z, -1 - z**2
    b2 = z - z**2, 2 / z - 1 - z, 1 - z
    f1, f2, f3 = (
        matrices(shared + one / (1 - z) + two / (1 - lam * z)) + ends
        for one, two in zip(b1, b2, strict=True)
    )
    return CF * _functions(f1, f2 + k_a * np.eye(len(z)), f3)


@cache
def from_gluon() -> Array:
    lam, z = _LAMBDA, Z
    split, rest = (z**2 + (1 - z) ** 2) / 2, 1 - lam * z
    log = np.log(rest / ((1 - lam) * z))
    shared = split * np.log((1 - z) ** 2 / (lam * z * rest))
    tail = (1 - lam) * z * log
    f1 = 4 * lam * z * (1 - z) + (1 - lam) * z / rest - 1 + tail * (2 - 4 * lam * z)
    f2 = (2 - 6 * lam + 12 * lam**2) * z * (1 - z) + (1 - lam) / rest - 1
    f2 += tail * 6 * lam * (1 - 2 * lam * z)
    f3 = 2 * (1 - lam) * z * (1 - z) + 2 * tail * (z + lam * z - 1)
    kernels = f1 + split * log, f2 + split * log, f3 - split * log
    return _functions(*(matrices(shared + kernel) for kernel in kernels))


def gluon_limit() -> Array:
    """(function, power of L, node, node). Of the two quarks, only charm brings a logarithm."""
    (f2, split), (fl, zero) = heavy_pairs.gluon_limit()
    return np.array([[2 * f2, split], [2 * fl, zero], [zero, -split]])

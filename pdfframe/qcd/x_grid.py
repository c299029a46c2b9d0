"""The x nodes on which every theory works, and convolutions as matrices on them.

A distribution is held as x f(x) at the nodes. Between them it is a quintic spline in
u = −ln x + 10 (1 − x) that vanishes at x = 1.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from ..framework.kinds import Array

X_MIN = 1e-7
#: Above this x the nodes are too few for the fall to zero: errors pass 0.1% and soon 100%.
X_MAX = 0.95
_SIZE = 72
_STRETCH = 10.0


def _u_of(x: Any) -> Array:
    return -np.log(x) + _STRETCH * (1 - x)


def _x_of(u: Array) -> Array:
    log_x = -u / (1 + _STRETCH)
    for _ in range(12):
        x = np.exp(log_x)
        log_x = log_x + (-log_x - _STRETCH * np.expm1(log_x) - u) / (1 + _STRETCH * x)
    return np.exp(log_x)


_U = np.linspace(_u_of(X_MIN), 0, _SIZE + 1)
#: The nodes, rising, without x = 1.
X_NODES = np.r_[X_MIN, _x_of(_U[1:-1])]
#: Twice as dense and up to x = 1, for the cubic interpolation of a stored set.
X_FINE = np.r_[X_MIN, _x_of(np.linspace(_U[0], 0, 2 * _SIZE + 1)[1:])]


@cache
def _spline() -> Any:
    from scipy.interpolate import make_interp_spline

    return make_interp_spline(-_U, np.eye(_SIZE + 1, _SIZE), k=5)


def x_basis(x: Any) -> Array:
    """Weights (…, node) that interpolate from the nodes to each x."""
    return _spline()(-_u_of(np.asarray(x, float)))


@cache
def _quadrature(order: int, crowding: int) -> tuple[Array, Array, Array]:
    """Points y (interval, point), weights for dy, and the basis there.

    `crowding` draws the points to each interval's low end, where a kernel is singular.
    """
    t, weight = np.polynomial.legendre.leggauss(order)
    t, weight = (t + 1) / 2, weight / 2
    step = _U[0] - _U[1]
    y = _x_of(_U[:-1, None] - step * t**crowding)
    weights = step * weight * crowding * t ** (crowding - 1) / (1 / y + _STRETCH)
    return y, weights, x_basis(y)


def x_integral(power: float = 0.0) -> Array:
    """Weights (node) for ∫ x^power · x f(x) dx from `X_MIN` to 1."""
    y, weights, basis = _quadrature(8, 1)
    return np.einsum("ik,ikn->n", weights * y**power, basis)


def convolution(
    kernel: Callable[[Array], Array], plus: float = 0.0, log_plus: float = 0.0, delta: float = 0.0
) -> Array:
    """The matrix that maps x f to x (P ⊗ f) at the nodes.

    `kernel` is the whole of P(z) for z < 1. Within it, `plus` / (1 − z) and
    `log_plus` ln(1 − z) / (1 − z) are plus distributions; `delta` multiplies δ(1 − z).
    """

    def terms(x: Array, y: Array, dy: Array) -> tuple[Array, Array]:
        z = x / y
        dz = dy * z / y
        return kernel(z) * dz, ((plus + log_plus * np.log1p(-z)) / (1 - z) * dz).sum(axis=-1)

    y, dy, basis = _quadrature(8, 1)
    node, interval = np.triu_indices(_SIZE, 1)
    far, singular = np.zeros((_SIZE, *y.shape)), np.zeros((_SIZE, _SIZE))
    far[node, interval], singular[node, interval] = terms(
        X_NODES[node, None], y[interval], dy[interval]
    )
    near_y, near_dy, near_basis = _quadrature(16, 4)
    near, near_singular = terms(X_NODES[:, None], near_y, near_dy)
    log = np.log1p(-X_NODES)
    local = delta + plus * log + log_plus * log**2 / 2 - singular.sum(axis=1) - near_singular
    matrix = far.reshape(_SIZE, -1) @ basis.reshape(-1, _SIZE)
    return matrix + np.einsum("ik,ikn->in", near, near_basis) + np.diag(local)

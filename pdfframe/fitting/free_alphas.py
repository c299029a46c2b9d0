"""A fitted α_s: FK tables at a few values, joined by a polynomial."""

from typing import Any

import numpy as np

from ..framework.errors import InputError
from ..framework.kinds import Array
from ..qcd.theory import Z_MASS, Theory, lagrange_weights

_RUNNING = 1.44  # the mean of d(1/α_s)/d ln Q between Q0 and MZ


def theories_over(theory: Theory, span: tuple[float, float]) -> list[Theory]:
    nodes = _alphas_nodes(*span, theory.q0)
    return [type(theory)(**{**theory.options(), "alphas": value}) for value in nodes]


def shares_at(theories: list[Theory], span: tuple[float, float], alphas: Array) -> Array:
    """(candidate, theory): how much each theory counts. NaN outside the span."""
    at = np.where((alphas >= span[0]) & (alphas <= span[1]), alphas, np.nan)
    nodes = np.array([theory.alphas for theory in theories])
    return lagrange_weights(*(_log_coupling(each, theories[0].q0) for each in (nodes, at)))


def _log_coupling(alphas: Any, q0: float) -> Array:
    """Roughly −ln α_s(Q0), in which tables are far nearer to polynomials than in α_s(MZ)."""
    return np.log(1 / alphas - _RUNNING * np.log(Z_MASS / q0))


def _alphas_nodes(low: float, high: float, q0: float) -> list[float]:
    """Chebyshev nodes in `_log_coupling`, enough for predictions good to about 10⁻⁴."""
    if not 0.08 <= low < high - 1e-3 < high <= 0.14:
        raise InputError(f"alphas_range must rise within 0.08 to 0.14, not ({low}, {high}).")
    first, last = _log_coupling(low, q0), _log_coupling(high, q0)
    places = np.polynomial.chebyshev.chebpts1(3 + int(np.ceil((first - last) / 0.36)))
    nodes = first + (last - first) * (1 + places) / 2
    return (1 / (np.exp(nodes) + _RUNNING * np.log(Z_MASS / q0))).tolist()

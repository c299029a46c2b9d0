"""Varying the renormalisation and factorisation scales of the coefficient functions.

The number of flavours stays that at Q. α_s and the PDFs are carried from Q to the varied scales at
that number, so those scales may lie across a threshold, below Q0 or off a published grid.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from pdfframe import Array
from pdfframe.toolkit import Qcd

from .couplings import FLAVOUR, GLUON, LOOPS, SIGN

_GREATEST_COUPLING = 1.0
_STEP = 0.03  # in α_s/2π · ln μ²


def _beta(flavours: Any) -> list[Any]:
    """In da/d ln μ² = −β0 a² − β1 a³ − β2 a⁴, with a = α_s/2π."""
    third = 2857 / 16 - 5033 / 144 * flavours + 325 / 432 * flavours**2
    return [11 / 2 - flavours / 3, 51 / 2 - 19 / 6 * flavours, third]


def _runge_kutta(slope: Callable[[Array, float], Array], y: Array, end: float, steps: int) -> Array:
    h = end / steps
    for t in h * np.arange(steps):
        k1 = slope(y, t)
        k2 = slope(y + h / 2 * k1, t + h / 2)
        k3 = slope(y + h / 2 * k2, t + h / 2)
        y = y + h / 6 * (k1 + 2 * (k2 + k3) + slope(y + h * k3, t + h))
    return y


def _run(a: Array, log: float, flavours: Any, loops: int) -> Array:
    """a at e^log times the scale². It is NaN beyond the Landau pole."""

    def slope(inverse: Array, _: float) -> Array:
        inverse = np.where(inverse > 1, inverse, np.nan)
        return np.sum([b / inverse**n for n, b in enumerate(_beta(flavours)[:loops])], axis=0)

    return 1 / _runge_kutta(slope, 1 / a, log, 12)


def _split(weights: Array, kernels: dict[str, Array], flavours: int) -> Array:
    """Map weights (point, parton, node) on P ⊗ f to weights on f."""

    def times(rows: Array, name: str) -> Array:
        return (rows.reshape(-1, rows.shape[-1]) @ kernels[name]).reshape(rows.shape)

    quarks, middle = (SIGN > 0) & (flavours >= FLAVOUR), GLUON.argmax()
    own, anti, gluon = weights[:, quarks], weights[:, quarks[::-1]][:, ::-1], weights[:, [middle]]
    even, odd = (own + anti) / 2, (own - anti) / 2
    singlet, valence = even.mean(axis=1, keepdims=True), odd.mean(axis=1, keepdims=True)
    even = times(even - singlet, "non-singlet+")
    even += times(singlet, "singlet<singlet") + times(gluon, "gluon<singlet")
    odd = times(odd - valence, "non-singlet-") + times(valence, "valence<valence")
    found = np.zeros_like(weights)
    found[:, quarks], found[:, quarks[::-1]] = even + odd, (even - odd)[:, ::-1]
    found[:, [middle]] = times(singlet, "singlet<gluon") + times(gluon, "gluon<gluon")
    return found


def summed_at_scales(series: Array, a: Array, flavours: int, theory: Any) -> Array:
    """Weights on the PDFs at Q, from those (power, point, parton, node) for μ = Q and a(Q).

    The series is expanded again in a(μ_R) and f(μ_F), to its own order.
    """
    loops, beta0 = len(series), _beta(flavours)[0]
    log_r, log_f = 2 * np.log(theory.mu_r), 2 * np.log(theory.mu_f)
    splitting = theory.splitting(flavours, loops) if log_f else []

    def split(weights: Array, loop: int) -> Array:
        return _split(weights, splitting[loop], flavours)

    if log_r and loops > 2:
        series[2] += beta0 * log_r * series[1]
    if log_f and loops > 1:
        once = -log_f * split(series[0], 0)
        if loops > 2:
            series[2] -= log_f * (split(series[1] + once / 2, 0) + split(series[0], 1))
            series[2] += beta0 * (log_r - log_f / 2) * once
        series[1] += once
    powers = (_run(a, log_r, flavours, loops) if log_r else a)[:, None] ** np.arange(loops)
    weights = np.einsum("pk,kpfn->pfn", powers, series)
    if not log_f:
        return weights

    def slope(weights: Array, back: float) -> Array:
        # Weights meet the last step of the evolution first, so they go from μ_F back to Q.
        coupling = _run(a, log_f - back, flavours, loops)[:, None, None]
        return sum(coupling ** (n + 1) * split(weights, n) for n in range(loops))  # type: ignore[return-value]

    greatest = _run(a, min(log_f, 0), flavours, loops).max()
    return _runge_kutta(slope, weights, log_f, int(abs(log_f) * greatest / _STEP) + 1)


def scale_obstacles(q2: Array, qcd: Qcd) -> dict[str, Array]:
    """As `Process.obstacles`, for the varied scales."""
    theory, everywhere = qcd.theory, np.ones(len(q2), bool)
    if theory.mu_r == theory.mu_f == 1:
        return {}
    if LOOPS[theory.order] > 3:
        return {"mu_r and mu_f can be varied only up to NNLO": everywhere}
    if theory.mu_f != 1 and not hasattr(theory, "splitting"):
        return {f"mu_f needs splitting functions, which {theory.key} does not give": everywhere}
    q = np.clip(np.sqrt(np.nan_to_num(q2).clip(0)), qcd.q_min, qcd.q_max)
    lowest = 2 * np.log(min(theory.mu_r, theory.mu_f))
    a = _run(qcd.alphas(q) / (2 * np.pi), lowest, qcd.flavours(q), LOOPS[theory.order])
    reason = f"α_s passes {_GREATEST_COUPLING:g} at its varied scale; cut it with q2_min"
    return {reason: ~(2 * np.pi * a <= _GREATEST_COUPLING)}

"""Levenberg–Marquardt in batches, bent along curved valleys (Transtrum, arXiv:1201.5885)."""

from collections.abc import Callable

import numpy as np

import pdfframe as pf
from pdfframe import Array

_DAMPINGS = np.array([0.02, 0.3, 5.0])  # tried together, as multiples of the last good one
_NEAR = 5.0  # a gain in χ² below which Newton steps pay
_CRAWL = 0.05  # of the last gain
_SETTLED = 2e-3  # a gain in χ² that no longer matters


def descend(
    problem: pf.Problem,
    iterations: int,
    report: Callable[[int], None] = lambda done: None,
    offset: Array | float = 0.0,
    settled: float = _SETTLED,
) -> pf.Solution:
    """Minimise Σ (residuals − offset)² from `problem.start`, until a step gains under `settled`."""

    def misses(candidates: Array) -> Array:
        return problem.residuals(candidates) - offset

    at = problem.start
    residuals = misses(at[None])[0]
    history = [float(pf.sum_of_squares(residuals))]
    norms, damping = np.full(len(at), 1e-100), 1e-4
    curvature: Array | float | None = None
    is_easy = False
    for iteration in range(iterations):
        slopes = problem.jacobian(at)
        if not np.isfinite(slopes).all():
            return pf.Solution(
                at, "not converged: it ran into the edge of what is allowed", history
            )
        normal = slopes @ slopes.T
        # The largest norms so far keep a parameter from running off where χ² is flat in it.
        norms = np.maximum(norms, np.sqrt(normal.diagonal()))
        if curvature is None and problem.model.quick_curvature and _is_crawling(history):
            curvature = 0.0 if np.any(offset) else _curvature(problem, at)
        normal += 0.0 if curvature is None else curvature
        stiffness, axes = np.linalg.eigh(normal / np.outer(norms, norms))
        stiffness, axes = abs(stiffness), axes / norms[:, None]
        if pf.sum_of_squares(slopes @ residuals @ axes / np.sqrt(stiffness + 1e-14)) < settled / 4:
            return pf.Solution(at, history=history)
        while True:
            # While the least damping wins, the others are not worth their predictions.
            dampings = damping * _DAMPINGS[: 1 if is_easy else None]
            steps, trials = _steps(
                misses, at, residuals, slopes, axes, stiffness + dampings[:, None]
            )
            chi2 = pf.sum_of_squares(trials)
            best = int(chi2.argmin())
            if chi2[best] < history[-1]:
                is_easy = best % len(dampings) == 0 and (len(steps) == len(dampings) or not is_easy)
                break
            if is_easy:
                is_easy = False
                continue
            damping *= _DAMPINGS[-1] / _DAMPINGS[0] * 10
            if damping > 1e8:
                return pf.Solution(at, history=history)
        at, residuals = at + steps[best], trials[best]
        damping = max(dampings[best % len(dampings)], 1e-12)
        history.append(float(chi2[best]))
        # It serves for some steps, until the descent has moved on.
        curvature = None if iteration % 4 == 3 else curvature
        report(iteration + 1)
        if history[-2] - history[-1] < settled and (
            dampings[0] < 1e-5 or _stalled(history, settled)
        ):
            return pf.Solution(at, history=history)
    return pf.Solution(at, f"not converged: χ² still falls after {iterations} iterations", history)


def _is_crawling(history: list[float]) -> bool:
    """Near a minimum with large residuals, Gauss–Newton steps gain only a fixed part each."""
    gains = -np.diff(history[-3:])
    return len(gains) == 2 and _CRAWL * gains[0] < gains[1] < _NEAR


def _curvature(problem: pf.Problem, at: Array) -> Array:
    sizes = 1e-6 * problem.scales
    return np.nan_to_num(problem.curvature(at, np.diag(sizes)) / np.outer(sizes, sizes))


def _stalled(history: list[float], settled: float) -> bool:
    return len(history) > 3 and history[-4] - history[-1] < settled


def _steps(
    misses: Callable[[Array], Array],
    at: Array,
    residuals: Array,
    slopes: Array,
    axes: Array,
    damped: Array,
) -> tuple[Array, Array]:
    """A straight step for each damping, a bent one if need be, and the residuals at their ends."""

    def against(gaps: Array) -> Array:
        return -((gaps @ slopes.T @ axes) / damped) @ axes.T

    straight = against(residuals)
    reached = misses(at + straight)
    with np.errstate(all="ignore"):
        linear = residuals + straight @ slopes
        promised = pf.sum_of_squares(residuals) - pf.sum_of_squares(linear).min()
        if pf.sum_of_squares(residuals) - pf.sum_of_squares(reached).min() > 0.9 * promised:
            return straight, reached
        bent = straight + against(reached - linear)
    return np.vstack([straight, bent]), np.vstack([reached, misses(at + bent)])

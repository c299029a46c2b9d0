"""The least χ² for each value of an observable (Stump et al., hep-ph/0101051).

A pull draws the observable away from its best value, by about `distance` standard deviations.
Wherever the pulled fit ends, it minimises χ² + λ · observable for some λ.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

import pdfframe as pf
from pdfframe import Array
from pdfframe.toolkit import Tolerance

from ..observables.naming import Quantity
from ..refitting import FitterFactory, minimise

_SLACK = 0.2  # the width of the residual that holds the observable, in standard deviations
_ACCURACY = 0.01  # of an error
_MOST_FITS = 25
_DEEPER = 0.1  # a fall in χ² that shows the centre not to be the minimum


class DeeperMinimum(Exception):
    """Its argument is parameters whose χ² is lower than at the centre of the scan."""


class Linearised:
    """A problem near its start, with the residuals taken as linear in the parameters."""

    def __init__(self, problem: pf.Problem) -> None:
        self.problem = problem
        self._steps = 1e-5 * np.maximum(abs(problem.start), problem.scales)
        self._moved = problem.start + np.vstack([np.diag(self._steps), -np.diag(self._steps)])
        slopes = problem.jacobian(problem.start)
        if not np.isfinite(slopes).all():
            raise pf.FitError("This fit lies on the edge of what is allowed, so it has no errors.")
        norms = np.linalg.norm(slopes, axis=1)
        norms[norms == 0] = 1
        inverse = np.linalg.pinv(slopes / norms[:, None], 1e-7) / norms
        #: One-sigma moves (direction, parameter), such that movesᵀ moves is the covariance.
        self.moves = np.linalg.qr(inverse, mode="r")

    def slopes(self, values: Array) -> Array:
        above, below = np.split(values, 2)
        return ((above - below).T / (2 * self._steps)).T

    def gradient(self, quantity: Quantity) -> Array:
        """(direction, …): the change of a quantity with each of the moves."""
        return self.moves @ self.slopes(quantity(self.problem.complete(self._moved)))


@dataclass(frozen=True)
class Pull:
    """Holds the observable by one more residual. Unlike a fixed λ, which traces the same curve,
    this cannot run away where χ² grows more slowly than the observable.
    """

    quantity: Quantity
    centre: float
    #: The linear estimate of the error at Δχ² = 1, and the move of the parameters that gives it.
    sigma: float
    move: Array

    @staticmethod
    def fields_for(near: Linearised, quantity: Quantity) -> tuple[Quantity, float, float, Array]:
        gradient = near.gradient(quantity)
        sigma = float(np.linalg.norm(gradient))
        centre = float(quantity(near.problem.origin[None])[0])
        return quantity, centre, sigma, gradient @ near.moves / (sigma or 1)

    def check(self, label: str) -> None:
        if not 0 < self.sigma < np.inf:
            raise pf.InputError(f"{label} is not finite, or no fitted parameter changes it.")

    def applied(self, problem: pf.Problem, distance: float) -> pf.Problem:
        def residual(parameters: Array) -> Array:
            return self._stretch(self.quantity(parameters), distance)[:, None]

        return replace(problem, constraints=(*problem.constraints, residual))

    def multiplier(self, value: float, distance: float) -> float:
        return 2 * self._stretch(value, distance) / (_SLACK * self.sigma)

    def _stretch(self, value: Any, distance: float) -> Any:
        return ((value - self.centre) / self.sigma - distance * (1 + _SLACK**2)) / _SLACK


@dataclass(frozen=True)
class Point:
    """A pulled fit. `usage` is the part of the tolerance that it uses up."""

    distance: float
    parameters: Array
    value: float
    usage: float = 0.0
    status: str = pf.CONVERGED

    def failing(self, status: str) -> "Point":
        return Point(self.distance, self.parameters * np.nan, np.nan, np.nan, status)


@dataclass(frozen=True)
class Paths:
    """All that the tasks of a scan share. The problem starts at its minimum."""

    problem: pf.Problem
    fitters: FitterFactory
    tolerance: Tolerance
    pulls: list[Pull]

    def centre(self, number: int) -> Point:
        return Point(0.0, self.problem.start, self.pulls[number].centre)

    def fit(self, task: tuple[int, float, Point]) -> Point:
        """Fit with a pull at a distance, starting from a point that is known."""
        number, distance, known = task
        problem, pull = self.problem, self.pulls[number]
        pulled = pull.applied(problem, distance)
        move = (known.parameters - problem.start) / known.distance if known.distance else pull.move
        shares = np.r_[0, 0.5 ** np.arange(6)][:, None]
        starts = known.parameters + shares * (distance - known.distance) * move
        found = minimise(self.fitters, pulled.starting_from(starts[pulled.chi2(starts).argmin()]))
        best = found.parameters[None]
        value = float(pull.quantity(problem.complete(best))[0])
        point = Point(distance, best[0], value)
        if found.status != pf.CONVERGED:
            return point.failing(found.status)
        if problem.chi2(best)[0] < problem.chi2(problem.start[None])[0] - _DEEPER:
            raise DeeperMinimum(best[0])
        return replace(point, usage=max(float(self.tolerance.around(problem)(best)[0]), 0))

    def limit(self, task: tuple[int, int]) -> Point:
        """The point at which a pull, to side −1 or 1, uses up the tolerance."""
        number, side = task
        inside = centre = self.centre(number)
        outside: Point | None = None
        distance = side * self.tolerance.first_distance
        for _ in range(_MOST_FITS):
            point = self.fit((number, distance, inside))
            if abs(point.usage**0.5 - 1) < _ACCURACY:
                return _onto_limit(centre, point)
            last = inside
            inside, outside = (point, outside) if point.usage < 1 else (inside, point)
            if outside is None:
                if _is_exhausted(centre, last, inside):
                    return inside
            elif abs(outside.distance - inside.distance) < _ACCURACY * abs(outside.distance):
                # A fit failed here, or the path jumps between valleys: the wider limit is safe.
                return outside
            distance = _next_distance(last, inside, outside)
        if outside is not None and outside.status != pf.CONVERGED:
            return outside
        return point.failing("no limit found: χ² does not reach the tolerance")


def _onto_limit(centre: Point, near: Point) -> Point:
    """The last percent of the way, as along a parabola; but never across zero."""
    value = centre.value + (near.value - centre.value) / near.usage**0.5
    return replace(near, value=value) if abs(value - near.value) < 0.1 * abs(near.value) else near


def _is_exhausted(centre: Point, last: Point, point: Point) -> bool:
    """Whether a positive quantity has been pulled down to nothing within the tolerance."""
    return all(0 <= p.value < 1e-3 * centre.value for p in (last, point))


def _next_distance(last: Point, inside: Point, outside: Point | None) -> float:
    """By the secant rule for √usage, which is linear in the distance for a parabola."""
    if outside is not None and outside.status != pf.CONVERGED:
        return (inside.distance + outside.distance) / 2
    low, high = (last, inside) if outside is None else (inside, outside)
    share = (1 - low.usage**0.5) / max(high.usage**0.5 - low.usage**0.5, 1e-9)
    if outside is not None:
        return low.distance + (high.distance - low.distance) * float(np.clip(share, 0.05, 0.98))
    distance = low.distance + (high.distance - low.distance) * share
    return high.distance * float(np.clip(distance / high.distance, 1.01, 3))

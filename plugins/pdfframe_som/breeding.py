"""Making candidates: draws from the envelope, and mutations that learn from the parents."""

from dataclasses import dataclass

import numpy as np

import pdfframe as pf
from pdfframe import Array

# Hansen's rates are safe for thousands of generations; within 200, faster learning gets further.
_HASTE, _FASTEST = 4.0, 0.5


def vary(problem: pf.Problem, parents: Array, variation: float, rng: np.random.Generator) -> Array:
    """Each parameter times a normal number around 1 (SOMPDF eq. 10). A zero moves by its scale."""
    sizes = _held(problem, np.where(parents == 0, problem.scales, abs(parents)))
    return parents + variation * sizes * rng.standard_normal(parents.shape)


def _held(problem: pf.Problem, sizes: Array) -> Array:
    """No size beyond the range of α_s, or beyond three widths of a parameter's prior."""
    limits = {name: 3 * width for name, (_, width) in problem.model.priors.items()}
    if span := alphas_span(problem):
        limits["alphas"] = span[1] - span[0]
    return np.minimum(sizes, [limits.get(name, np.inf) for name in problem.names])


def draw(problem: pf.Problem, count: int, variation: float, rng: np.random.Generator) -> Array:
    """Candidates from the envelope around the start, with random weights and α_s (§III.1)."""
    candidates = vary(problem, np.tile(problem.start, (count, 1)), variation, rng)
    shape = getattr(problem.model, "shape", None)
    drawn = shape.draw(count, rng) if shape is not None and hasattr(shape, "draw") else {}
    if span := alphas_span(problem):
        drawn["alphas"] = rng.uniform(*span, count)
    for column, name in enumerate(problem.names):
        candidates[:, column] = drawn.get(name, candidates[:, column])
    return candidates


def alphas_span(problem: pf.Problem) -> tuple[float, float] | None:
    """The range of α_s, if that is varied."""
    return getattr(problem.model, "alphas_range", None) if "alphas" in problem.names else None


@dataclass(frozen=True)
class Mutations:
    """Children are `centre + step × z @ axes` for normal z.

    This is covariance matrix adaptation (Hansen, arXiv:1604.00772), with negative weights for the
    worst children, and an exponential update that keeps the covariance positive.
    """

    centre: Array
    axes: Array
    step: Array
    #: A fading sum of the centre's moves, in units of z. A long one asks for longer steps.
    path: Array

    @classmethod
    def around(cls, problem: pf.Problem, parents: Array, variation: float) -> "Mutations":
        """The first ones, from parents in order of merit."""
        sizes = _held(problem, np.maximum(abs(problem.start), problem.scales))
        centre = _weights(len(parents)) @ parents
        return cls(centre, np.diag(sizes), np.array(variation), np.zeros(len(sizes)))

    def children(self, count: int, rng: np.random.Generator) -> Array:
        """The centre itself, which is the parents' crossing, and then its mutations."""
        z = rng.standard_normal((count, len(self.centre)))
        z[0] = 0
        return self.centre + self.step * z @ self.axes

    def learn(self, parents: Array, worst: Array) -> "Mutations":
        """Move towards the parents, best first, and away from the worst children, worst first."""
        size = len(self.centre)
        z = np.linalg.solve(self.axes.T, (np.vstack([parents, worst]) - self.centre).T).T
        z /= self.step
        # A newcomer lies far outside these mutations; it may turn them but not burst them.
        z /= np.maximum(np.linalg.norm(z, axis=1, keepdims=True) / (size**0.5 + 3), 1)
        good, bad = z[: len(parents)], z[len(parents) :]
        weights = _weights(len(good))
        effective, move = 1 / (weights @ weights), weights @ good
        fading = (effective + 2) / (size + effective + 5)
        path = (1 - fading) * self.path + np.sqrt(fading * (2 - fading) * effective) * move
        rate = min(_HASTE * 2 * effective / ((size + 2) ** 2 + effective), _FASTEST)
        shunned = (bad.T * _weights(len(bad))) @ bad if len(bad) else np.eye(size)
        growth, directions = np.linalg.eigh(rate * ((good.T * weights) @ good - shunned))
        stretch = (directions * np.exp(growth / 2)) @ directions.T
        excess = np.linalg.norm(path) / np.sqrt(size - 0.5 + 1 / (7 * size)) - 1
        step = self.step * np.exp(min(fading / (1 + fading) * excess, 1))
        return Mutations(
            self.centre + self.step * move @ self.axes, stretch @ self.axes, np.array(step), path
        )


def _weights(count: int) -> Array:
    weights = np.log(count + 0.5) - np.log(np.arange(1, count + 1))
    return weights / weights.sum()

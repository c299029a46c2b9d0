"""The last map: PDFs that fit about equally well and look as different as they can.

A map is trained on PDFs scattered over the error band of each minimum. Each cell then improves
a candidate of its own, on χ² plus the distance from the cell's code, which keeps the cells apart.
"""

from dataclasses import dataclass

import numpy as np

import pdfframe as pf
from pdfframe import Array

from . import kohonen
from .breeding import allowed, sizes
from .maps import features, looks, snapshot
from .settings import SomSettings

_SAMPLES = 40  # for each cell
_CELLS_A_MINIMUM = 4
_SMOOTH = 0.13  # the last radius, as a part of the map's side
_PULL = 0.5  # of a code, in units of χ for each error of each feature
_GLUON = 1.6
_PROBE = 1e-3  # in errors
_FLAT = 1e-4  # a rise of χ² over a large change of the parameters
_ROUNDS = 8
_LENGTHS = np.array([1.0, 0.4])  # of the steps that a cell tries in a round


@dataclass(frozen=True)
class _Valley:
    """A minimum. Along each row of `axes`, χ² rises by 1, and the rest change by their slopes."""

    bottom: Array
    axes: Array
    residuals: Array
    residual_slopes: Array
    vector: Array
    vector_slopes: Array
    is_flat: bool

    @classmethod
    def around(cls, problem: pf.Problem, bottom: Array) -> "_Valley":
        reach = sizes(problem, problem.start)
        slopes = np.nan_to_num(problem.jacobian(bottom))
        squares, turn = np.linalg.eigh(slopes @ slopes.T * np.outer(reach, reach))
        # The 1 gives a flat direction an end.
        axes = turn.T * reach / np.sqrt(squares.clip(0) + 1)[:, None]
        vector, *moved = features(looks(problem, np.vstack([bottom, bottom + _PROBE * axes])))
        moves = np.nan_to_num((moved - vector) / _PROBE)
        residuals = problem.residuals(bottom[None])[0]
        return cls(bottom, axes, residuals, axes @ slopes, vector, moves, squares[0] < _FLAT)


def survey(
    problem: pf.Problem, minima: Array, delta_chi2: float, settings: SomSettings
) -> dict[str, Array]:
    """A map that holds the minima, and around each PDFs within `delta_chi2` of it."""
    from scipy.optimize import linear_sum_assignment
    from scipy.spatial.distance import cdist

    count, rng = settings.size**2, np.random.default_rng(settings.seed)
    lowest, *rivals = (_Valley.around(problem, at) for at in minima)
    # Where a term of the shape has died out, a descent ends on a plain and not in a valley.
    valleys = [lowest, *(v for v in rivals if not v.is_flat)][: max(count // _CELLS_A_MINIMUM, 1)]
    draws = delta_chi2**0.5 * rng.standard_normal(
        (_SAMPLES * count // len(valleys), minima.shape[1])
    )
    samples = np.vstack([v.vector + np.vstack([draws, -draws]) @ v.vector_slopes for v in valleys])
    unit = np.where(samples.std(axis=0) > 0, samples.std(axis=0), 1)
    unit /= _emphasis(problem, minima[0])
    grid = kohonen.train(
        samples / unit,
        (settings.size, settings.size),
        epochs=settings.steps,
        radius=(settings.radius, _SMOOTH * settings.size),
        metric=settings.metric,
        batch=len(samples) // 2,
        seed=rng,
    )
    codes = grid.reshape(count, -1)
    distances = cdist([v.vector / unit for v in valleys], codes)
    owners, (_, seats) = distances.argmin(axis=0), linear_sum_assignment(distances)
    owners[seats] = range(len(valleys))
    holders = np.empty((count, minima.shape[1]))
    for number, valley in enumerate(valleys):
        own = owners == number
        holders[own] = _improve(problem, valley, codes[own] * unit, delta_chi2)
    holders[seats] = [valley.bottom for valley in valleys]
    seen, chi2 = looks(problem, holders), problem.chi2(holders)
    return snapshot(problem, holders, seen, chi2, np.arange(count), grid, settings.metric)


def _emphasis(problem: pf.Problem, at: Array) -> Array:
    """How much each feature counts. The quarks are many, and would else rule the map."""
    weights = np.ones_like(looks(problem, at[None]))
    if isinstance(problem.model, pf.PdfModel):
        weights[:, problem.model.shape.flavours.index("g")] = _GLUON
    return features(weights)[0]


def _improve(problem: pf.Problem, valley: _Valley, codes: Array, delta_chi2: float) -> Array:
    """For each code, the acceptable candidate with the least χ² + |pull × (vector − code)|²."""
    errors = np.linalg.norm(valley.vector_slopes, axis=0)
    pull = _PULL / np.where(errors > 0, errors, np.inf)
    slopes = np.hstack([valley.residual_slopes, pull * valley.vector_slopes])
    inverse = slopes.T @ np.linalg.pinv(slopes @ slopes.T, hermitian=True)
    # A code that would pull its candidate beyond the tolerance is brought nearer.
    aims = pull * (codes - valley.vector)
    rises = pf.sum_of_squares(aims @ inverse[len(valley.residuals) :])
    aims *= np.sqrt(0.9 * delta_chi2 / np.maximum(rises, 0.9 * delta_chi2))[:, None]
    highest, cells = pf.sum_of_squares(valley.residuals) + delta_chi2, np.arange(len(codes))
    holders = np.tile(valley.bottom, (len(codes), 1))
    misses = np.hstack([np.tile(valley.residuals, (len(codes), 1)), -aims])
    stride = np.ones(len(codes))
    with np.errstate(all="ignore"):
        for _ in range(_ROUNDS):
            steps = np.outer(_LENGTHS, stride)[..., None] * (misses @ inverse @ valley.axes)
            children = allowed(problem, (holders - steps).reshape(-1, holders.shape[1]))
            residuals = problem.residuals(children)
            moves = pull * (features(looks(problem, children)) - valley.vector)
            theirs = np.hstack([residuals, moves - np.tile(aims, (len(_LENGTHS), 1))])
            merit = np.where(
                pf.sum_of_squares(residuals) < highest, pf.sum_of_squares(theirs), np.inf
            )
            winners = merit.reshape(-1, len(codes)).argmin(axis=0) * len(codes) + cells
            better = merit[winners] < pf.sum_of_squares(misses)
            holders[better], misses[better] = children[winners[better]], theirs[winners[better]]
            stride = np.where(better, np.minimum(2 * stride, 1), stride * _LENGTHS[-1] / 2)
    return holders

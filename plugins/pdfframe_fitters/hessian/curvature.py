"""The second derivatives of χ² at a minimum, and its eigenvectors."""

from dataclasses import dataclass

import numpy as np

import pdfframe as pf
from pdfframe import Array

_PROBE = 3e-3  # how far a finite difference moves the residuals
_BEND = 0.03
_SINGULAR = 1e-8


class FlatDirection(Exception):
    """χ² does not rise along some direction in the parameters."""

    def __init__(
        self, problem: pf.Problem, direction: Array, downhill: Array | None = None
    ) -> None:
        #: At a saddle, a move along which χ² falls.
        self.downhill = downhill
        size = abs(direction) / abs(direction).max()
        names = [problem.names[number] for number in np.argsort(-size)[:4] if size[number] > 0.2]
        hint = " (if α_s reaches the end of alphas_range, widen that)" * ("alphas" in problem.names)
        super().__init__(f"flat direction: the data do not determine {', '.join(names)}{hint}")


@dataclass(frozen=True)
class Eigenvectors:
    """Along `at + t directions + t² bends`, χ² rises by about t².

    The bends keep the residuals linear in t where the parametrisation is not, so that the
    error sets follow a curved valley as a Lagrange scan would, and do not climb its side.
    """

    directions: Array
    bends: Array
    #: The residuals r at the minimum, and their slopes (direction, residual).
    residuals: Array
    tangents: Array
    #: (residual, parameter): the least-squares move that gives a change of the residuals.
    inverse: Array
    #: A Newton step, and the fall in χ² that it promises.
    newton: Array
    gain: float


def eigenvectors(problem: pf.Problem, at: Array) -> Eigenvectors:
    """Of the Hessian of χ²/2, H = J Jᵀ + Σ r ∇²r, where J holds the slopes of the residuals r.

    Any directions D with D H Dᵀ = 1 give the same linear errors, since Dᵀ D = H⁻¹.
    """
    slopes = problem.jacobian(at)
    residuals = problem.residuals(at[None])[0]
    norms = np.linalg.norm(slopes, axis=1)
    if not (norms > 0).all():
        raise FlatDirection(problem, (~(norms > 0)).astype(float))
    # The rows of W make J Jᵀ the unit matrix, so W H Wᵀ = 1 + W (Σ r ∇²r) Wᵀ.
    whitening = _whitening(problem, slopes / norms[:, None]) / norms
    whitened = whitening @ slopes
    sizes = _probe_sizes(problem, at, whitening, whitened, residuals)
    curvature = problem.curvature(at, sizes[:, None] * whitening) / np.outer(sizes, sizes)
    if not np.isfinite(curvature).all():
        raise FlatDirection(problem, whitening[0] * norms)
    stiffness, mixing = np.linalg.eigh(np.eye(len(at)) + curvature)
    if stiffness[0] <= 0:
        direction = mixing[:, 0] @ whitening
        raise FlatDirection(problem, direction * norms, direction if stiffness[0] < -0.01 else None)
    mixing = mixing.T / np.sqrt(stiffness)[:, None]
    mixing = _apart_from_priors(problem, mixing @ whitening, norms) @ mixing
    directions, tangents, inverse = mixing @ whitening, mixing @ whitened, whitened.T @ whitening
    # r(t) = r + t tangent + t² r″/2, and the bend cancels as much of r″ as the parameters can.
    t = _probe_sizes(problem, at, directions, tangents, residuals, _BEND)[:, None]
    moved = problem.residuals(at + t * directions) - residuals - t * tangents
    slope = tangents @ residuals
    bends = np.nan_to_num(-moved @ inverse / t**2)
    return Eigenvectors(
        directions, bends, residuals, tangents, inverse, -slope @ directions, float(slope @ slope)
    )


def _whitening(problem: pf.Problem, slopes: Array) -> Array:
    """W with W J Jᵀ Wᵀ = 1, its longest row first."""
    squares, axes = np.linalg.eigh(slopes @ slopes.T)
    if squares[0] > 1e-10:
        return axes.T / np.sqrt(squares)[:, None]
    # J Jᵀ has lost half the digits, so look at J itself.
    _, strength, axes = np.linalg.svd(np.linalg.qr(slopes.T, mode="r"))
    if strength[-1] < _SINGULAR:
        raise FlatDirection(problem, axes[-1])
    return (axes / strength[:, None])[::-1]


def _probe_sizes(
    problem: pf.Problem,
    at: Array,
    moves: Array,
    tangents: Array,
    residuals: Array,
    size: float = _PROBE,
) -> Array:
    """How much of each one-sigma move keeps the residuals nearly linear."""
    sizes = np.minimum(
        size, 3 * size / abs(moves / np.maximum(abs(at), problem.scales)).max(axis=1)
    )
    # Only the longest moves are in doubt for PDFs, whose parameters have known scales.
    todo = np.flatnonzero((sizes < size) | (not isinstance(problem.model, pf.PdfModel)))
    for _ in range(20):
        if not len(todo):
            break
        t = sizes[todo, None]
        missed = problem.residuals(at + t * moves[todo]) - residuals - t * tangents[todo]
        curved = np.sqrt(pf.sum_of_squares(missed)) / (3 * size**2)
        todo, curved = todo[curved > 1], curved[curved > 1]
        sizes[todo] /= np.minimum(1.5 * np.sqrt(curved), 100)
    return sizes


def _apart_from_priors(problem: pf.Problem, directions: Array, norms: Array) -> Array:
    """A rotation that parts the directions which the data hold from those which the priors hold.

    The priors' directions are long and far from linear. Kept apart, they cannot spoil the others.
    Parameters with no prior are ordered by their conditional errors.
    """
    widths = np.array([problem.model.priors.get(name, (0, np.inf))[1] for name in problem.names])
    scaled = directions * np.where(np.isfinite(widths), 1 / widths, 1e-5 * norms)
    rotation = np.linalg.svd(scaled)[0].T[::-1]
    turned = rotation @ scaled
    return rotation * np.sign(
        np.take_along_axis(turned, abs(turned).argmax(axis=1)[:, None], axis=1)
    )

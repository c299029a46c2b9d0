"""Making candidates at random: the envelope around the start, and the paper's mutations."""

import numpy as np

import pdfframe as pf
from pdfframe import Array

_OUTPOST = 0.6  # how far an outpost lies from the start, in units of `sizes`


def vary(problem: pf.Problem, parents: Array, variation: float, rng: np.random.Generator) -> Array:
    """Each parameter times a normal number around 1 (SOMPDF eq. 10). A zero moves by its scale."""
    own = _held(problem, np.where(parents == 0, problem.scales, abs(parents)))
    return parents + variation * own * rng.standard_normal(parents.shape)


def sizes(problem: pf.Problem, at: Array) -> Array:
    """A large change in each parameter, for candidates near `at`."""
    return _held(problem, np.maximum(abs(at), problem.scales))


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


def outposts(problem: pf.Problem, count: int, rng: np.random.Generator) -> Array:
    """Copies of the start, each with one parameter far up or far down, in turn."""
    moves = _OUTPOST * np.diag(sizes(problem, problem.start))
    ways = rng.permutation(np.vstack([moves, -moves]))
    return problem.start + ways[np.arange(count) % len(ways)]


def allowed(problem: pf.Problem, candidates: Array) -> Array:
    """With α_s folded back at the ends of its range, so that a minimum on an end can be reached."""
    if not (span := alphas_span(problem)):
        return candidates
    (low, high), column, folded = span, problem.names.index("alphas"), candidates.copy()
    from_top = abs((candidates[:, column] - low) % (2 * (high - low)) - (high - low))
    folded[:, column] = np.clip(high - from_top, low, high)
    return folded


def alphas_span(problem: pf.Problem) -> tuple[float, float] | None:
    """The range of α_s, if that is varied."""
    return getattr(problem.model, "alphas_range", None) if "alphas" in problem.names else None

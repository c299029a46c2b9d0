"""Bilinear rows as small quadratic forms.

Pulled back to Q0, a row is fᵀ F f with F some 500 × 500. The rows of one dataset see only a few
combinations z = E f of the inputs. These are found by balanced truncation: write f = L w, so that
plausible PDFs have w of order 1 in every direction, and keep the directions V of w on which the
rows depend by more than `_ACCURACY`. A random sketch (Halko et al., arXiv:0909.4061) gives V
without forming F. Then E = Vᵀ L⁻¹, and G = (L V)ᵀ F (L V).
"""

from collections import defaultdict
from functools import lru_cache

import numpy as np

from ..framework.kinds import Array
from .evolution import evolve_inputs, pull_back_from_knots
from .flavours import INPUTS, PARTONS
from .operator import Bilinear
from .theory import Theory, q_stencils
from .x_grid import X_NODES, x_basis

_ACCURACY = 3e-5  # of a row, for PDFs far rougher than real ones
_SAMPLES, _SPARE = 96, 12
#: The amplitude of variations of the PDFs, for each correlation length in nodes.
_ROUGHNESS = {12.0: 1.0, 4.0: 0.1, 1.5: 0.005, 0.1: 0.001}


def compressed(
    terms: list[Bilinear], size: int, theory: Theory, flavours: tuple[str, ...]
) -> tuple[Array, Array]:
    """E (z, flavour × node) and G (row, z, z)."""
    root, rng = _plausible(flavours), np.random.default_rng(0)
    by_row = defaultdict(list)
    for term in terms:
        by_row[term.row].append(term)
    sketch = np.empty((0, len(root)))
    while True:
        samples = _Evolved(theory, rng.standard_normal((_SAMPLES, len(root))) @ root.T, flavours)
        sketch = np.vstack([sketch, _sketch(list(by_row.values()), samples, rng) @ root])
        _, strength, directions = np.linalg.svd(sketch, full_matrices=False)
        lost = np.sqrt(np.cumsum(strength[::-1] ** 2)[::-1] / len(sketch) / len(by_row))
        rank = max(int((lost > _ACCURACY).sum()), 1)
        if rank + _SPARE <= len(sketch):
            break
    basis = _Evolved(theory, directions[:rank] @ root.T, flavours)
    forms = np.zeros((size, rank, rank))
    for term in terms:
        first, second = x_basis(term.x1), x_basis(term.x2)
        for q, matrix in term.matrices():
            forms[term.row] += basis.at(first, q).T @ (matrix @ basis.at(second, q))
    return np.linalg.solve(root.T, directions[:rank].T).T.copy(), (forms + forms.mT) / 2


def _plausible(flavours: tuple[str, ...]) -> Array:
    """L, such that L Lᵀ is a covariance of smooth PDFs of the usual size."""
    gaps = np.subtract.outer(*2 * [np.arange(len(X_NODES))])
    smooth = sum(a**2 * np.exp(-((gaps / length) ** 2) / 2) for length, a in _ROUGHNESS.items())
    sizes = np.concatenate([INPUTS[name].usual(X_NODES) for name in flavours])
    return sizes[:, None] * np.kron(np.eye(len(flavours)), np.linalg.cholesky(smooth))


class _Evolved:
    """Some inputs (column, flavour × node), at any x and Q."""

    def __init__(self, theory: Theory, inputs: Array, flavours: tuple[str, ...]) -> None:
        self.theory, self.flavours = theory, flavours
        evolved = evolve_inputs(theory, inputs.reshape(len(inputs), len(flavours), -1), flavours)
        #: (knot, parton, node, column).
        self.knots = values = evolved.transpose(2, 1, 3, 0).copy()

        @lru_cache(maxsize=8)
        def at_scale(q: float) -> Array:
            (first,), (weights,) = q_stencils(theory, np.array([q]))
            return np.tensordot(weights, values[first : first + len(weights)], 1)

        self._at_scale = at_scale

    def at(self, basis: Array, q: float) -> Array:
        """(parton × x, column), given `x_basis(x)`."""
        return (basis @ self._at_scale(q)).reshape(-1, self.knots.shape[-1])


def _sketch(rows: list[list[Bilinear]], samples: _Evolved, rng: np.random.Generator) -> Array:
    """Σ over rows of ± (F + Fᵀ) f / |fᵀ F f| for each sample f, as (sample, flavour × node)."""
    by_scale: dict[float, Array] = {}
    on_knots, shape = np.zeros_like(samples.knots), (len(PARTONS), -1, _SAMPLES)

    def flush() -> None:
        for q, weights in by_scale.items():
            (first,), (shares,) = q_stencils(samples.theory, np.array([q]))
            for knot, share in enumerate(shares, first):
                on_knots[knot] += share * weights
        by_scale.clear()

    for terms in rows:
        value, pulls = np.zeros(_SAMPLES), []
        for term in terms:
            first, second = x_basis(term.x1), x_basis(term.x2)
            for q, matrix in term.matrices():
                one, other = samples.at(first, q), samples.at(second, q)
                on_one, on_other = matrix @ other, matrix.T @ one
                value += np.einsum("is,is->s", one, on_one)
                pulls.append(
                    (q, first.T @ on_one.reshape(shape) + second.T @ on_other.reshape(shape))
                )
        mixture = rng.choice([-1.0, 1.0], _SAMPLES) / (np.sqrt(np.mean(value**2)) or 1)
        for q, pull in pulls:
            by_scale[q] = by_scale.get(q, 0) + pull * mixture
        if len(by_scale) > 50:
            flush()
    flush()
    pulled = pull_back_from_knots(samples.theory, on_knots.transpose(3, 1, 0, 2), samples.flavours)
    return pulled.reshape(_SAMPLES, -1)

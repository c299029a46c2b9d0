"""Bilinear rows as small quadratic forms.

Pulled back to Q0, a row is fᵀ F f with F some 500 × 500. The rows of one dataset see only a few
combinations z = E f of the inputs. These are found by balanced truncation: write f = L w, so that
plausible PDFs have w of order 1 in every direction, and keep the directions V of w on which the
rows depend by more than `_ACCURACY`. A random sketch (Halko et al., arXiv:0909.4061) gives V
without forming F. Then E = Vᵀ L⁻¹, and G = (L V)ᵀ F (L V).
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np

from ..framework.kinds import Array
from .evolution import channels_of
from .flavours import INPUTS, PARTONS
from .operator import Bilinear
from .theory import Theory, q_stencils
from .x_grid import X_NODES, x_basis

_ACCURACY = 1.5e-5  # r.m.s. of a row. The worst row of a real fit is off by about 2e-4.
_SAMPLES, _SPARE = 96, 12
#: The amplitude of variations of the PDFs, for each correlation length in nodes.
_ROUGHNESS = {20.0: 1.0, 6.0: 0.5, 3.0: 0.05, 1.5: 0.002, 0.1: 3e-5}
#: The rows' slopes are sampled at the usual PDFs, plus this much of such variations.
_SPREAD = 0.3

#: Maps `x_basis(x)` and Q to the values (parton × x, column) of some evolved inputs.
_Values = Callable[[Array, float], Array]


def compressed(
    terms: list[Bilinear], size: int, theory: Theory, flavours: tuple[str, ...]
) -> tuple[Array, Array]:
    """E (z, flavour × node) and G (row, z, z)."""
    (usual, root, inverse), rng = _plausible(flavours), np.random.default_rng(0)
    whole = list(terms[0].whole()) if terms[0].whole else terms
    evolution = _Evolution(theory, flavours, np.unique(np.concatenate([t.q for t in whole])))
    by_row = defaultdict(list)
    for term in whole:
        by_row[term.row].append(term)
    sketch = np.empty((0, len(root)))
    while True:
        samples = usual + _SPREAD * rng.standard_normal((_SAMPLES, len(root))) @ root.T
        sketch = np.vstack([sketch, _sketch(list(by_row.values()), evolution, samples, rng) @ root])
        _, strength, directions = np.linalg.svd(sketch, full_matrices=False)
        lost = np.sqrt(np.cumsum(strength[::-1] ** 2)[::-1] / len(sketch) / len(by_row))
        rank = max(int((lost > _ACCURACY).sum()), 1)
        if rank + _SPARE <= len(sketch):
            break
    basis, forms = evolution.of(directions[:rank] @ root.T), np.zeros((size, rank, rank))
    for term in terms:
        first, second = x_basis(term.x1), x_basis(term.x2)
        for q, matrix in term.matrices():
            forms[term.row] += basis(first, q).T @ (matrix @ basis(second, q))
    return directions[:rank] @ inverse, (forms + forms.mT) / 2


@cache
def _plausible(flavours: tuple[str, ...]) -> tuple[Array, Array, Array]:
    """PDFs of the usual size; L, such that L Lᵀ is a covariance of smooth such PDFs; and L⁻¹."""
    gaps = np.subtract.outer(*2 * [np.arange(len(X_NODES))])
    smooth = sum(a**2 * np.exp(-((gaps / length) ** 2) / 2) for length, a in _ROUGHNESS.items())
    sizes = np.concatenate([INPUTS[name].usual(X_NODES) for name in flavours])
    root = np.kron(np.eye(len(flavours)), np.linalg.cholesky(smooth))
    usual = sizes * np.repeat([INPUTS[name].number != 0 for name in flavours], len(X_NODES))
    sizes = sizes / np.tile(1 - X_NODES, len(flavours))  # Least is known near x = 1.
    return usual, sizes[:, None] * root, np.linalg.inv(root) / sizes


class _Evolution:
    """From Q0 to some scales and back, through only the knots that these need."""

    def __init__(self, theory: Theory, flavours: tuple[str, ...], scales: Array) -> None:
        first, shares = q_stencils(theory, scales)
        low, width = first.min(), shares.shape[1]
        kernels, self._fed, self._read = channels_of(theory, flavours)
        self._knots = first.max() + width - low
        #: (channel, knot × node out, node in).
        self._kernels = np.array([np.concatenate(k[low : low + self._knots]) for k in kernels])
        spans = [slice(knot, knot + width) for knot in first - low]
        self._stencils = dict(zip(scales.tolist(), zip(spans, shares, strict=True), strict=True))

    def of(self, inputs: Array) -> _Values:
        """For inputs (column, flavour × node)."""
        by_channel = np.tensordot(self._read, inputs.T.reshape(-1, len(X_NODES), len(inputs)), 1)
        evolved = (self._kernels @ by_channel).reshape(len(by_channel), self._knots, -1)
        on_knots = self._fed.T @ evolved.swapaxes(0, 1)

        @lru_cache(maxsize=16)
        def at_scale(q: float) -> Array:
            knots, shares = self._stencils[q]
            return np.tensordot(shares, on_knots[knots], 1).reshape(len(PARTONS), -1, len(inputs))

        return lambda basis, q: (basis @ at_scale(q)).reshape(-1, len(inputs))

    def pulled_back(self, by_scale: dict[float, Array]) -> Array:
        """Map weights (parton, node, column) at each scale to (column, flavour × node)."""
        shares = np.zeros((self._knots, len(by_scale)))
        for own, q in zip(shares.T, by_scale, strict=True):
            knots, stencil = self._stencils[q]
            own[knots] = stencil
        weights = np.array(list(by_scale.values()))
        columns = weights.shape[-1]
        on_knots = np.tensordot(shares, weights, 1).reshape(self._knots, len(PARTONS), -1)
        by_channel = (self._fed @ on_knots).swapaxes(0, 1).reshape(len(self._fed), -1, columns)
        return np.tensordot(self._read.T, self._kernels.mT @ by_channel, 1).reshape(-1, columns).T


def _sketch(
    rows: list[list[Bilinear]], evolution: _Evolution, samples: Array, rng: np.random.Generator
) -> Array:
    """Σ over rows of ± (F + Fᵀ) f / |fᵀ F f| for each sample f, as (sample, flavour × node)."""
    by_scale: dict[float, Array] = {}
    values, shape, found = evolution.of(samples), (len(PARTONS), -1, _SAMPLES), 0 * samples
    for terms in rows:
        value, pulls = np.zeros(_SAMPLES), []
        for term in terms:
            first, second = x_basis(term.x1), x_basis(term.x2)
            for q, matrix in term.matrices():
                one, other = values(first, q), values(second, q)
                on_one, on_other = matrix @ other, matrix.T @ one
                value += np.einsum("is,is->s", one, on_one)
                pulls.append(
                    (q, first.T @ on_one.reshape(shape) + second.T @ on_other.reshape(shape))
                )
        mixture = rng.choice([-1.0, 1.0], _SAMPLES) / (np.sqrt(np.mean(value**2)) or 1)
        for q, pull in pulls:
            by_scale[q] = by_scale.get(q, 0) + pull * mixture
        if len(by_scale) > 100 or terms is rows[-1]:
            found += evolution.pulled_back(by_scale)
            by_scale.clear()
    return found

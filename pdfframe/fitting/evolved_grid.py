"""The PDFs of a fit's members on a grid."""

from functools import cache
from typing import Any

import numpy as np
from xarray.backends import BackendArray
from xarray.core import indexing

from ..framework.kinds import Array
from ..framework.threads import one_thread
from ..qcd.evolution import Flavours, evolve_inputs
from ..qcd.flavours import PARTONS
from ..qcd.theory import Theory, q_knots
from ..qcd.x_grid import X_FINE, x_basis

_KNOTS_AT_ONCE = 2


def lazy_grid(theories: list[Theory], shares: Array, inputs: Array, flavours: Flavours) -> Any:
    """x f (member, parton, x, Q). A Q is evolved when first read: all take longer than a fit."""
    return indexing.LazilyIndexedArray(_Grid(theories, shares, inputs, flavours))


class _Grid(BackendArray):
    def __init__(
        self, theories: list[Theory], shares: Array, inputs: Array, flavours: Flavours
    ) -> None:
        self._flavours = flavours
        self._theories, self._shares, self._inputs = theories, shares, inputs
        self.shape = (len(inputs), len(PARTONS), len(X_FINE), len(q_knots(theories[0])[0]))
        self.dtype = np.dtype(float)
        # Q runs slowest in memory, so the knots that are never read take none.
        self._by_knot = np.empty((self.shape[3], *self.shape[:3]))
        self._evolved: set[int] = set()

    def _evolve(self, block: int) -> None:
        knots = slice(block * _KNOTS_AT_ONCE, (block + 1) * _KNOTS_AT_ONCE)
        evolved: Any = sum(
            evolve_inputs(theory, share[:, None, None] * self._inputs, self._flavours, knots)
            for theory, share in zip(self._theories, self._shares.T, strict=True)
        )
        self._by_knot[knots] = np.tensordot(evolved.transpose(2, 0, 1, 3), _refinement(), (3, 1))
        self._evolved.add(block)

    def _read(self, key: tuple[Any, ...]) -> Array:
        blocks = np.ravel(np.arange(self.shape[3])[key[3]]) // _KNOTS_AT_ONCE
        with one_thread():
            for block in set(blocks.tolist()) - self._evolved:
                self._evolve(block)
        return self._by_knot.transpose(1, 2, 3, 0)[key]

    def __getitem__(self, key: Any) -> Array:
        support = indexing.IndexingSupport.BASIC
        return indexing.explicit_indexing_adapter(key, self.shape, support, self._read)


@cache
def _refinement() -> Array:
    return x_basis(X_FINE) * (X_FINE < 1)[:, None]

"""The PDFs of a fit's members on a grid."""

from functools import cached_property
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

_MEMBERS_AT_ONCE = 32


def lazy_grid(theories: list[Theory], shares: Array, inputs: Array, flavours: Flavours) -> Any:
    """x f (member, parton, x, Q), evolved when first read: that takes longer than most fits."""
    return indexing.LazilyIndexedArray(_Grid(theories, shares, inputs, flavours))


class _Grid(BackendArray):
    def __init__(
        self, theories: list[Theory], shares: Array, inputs: Array, flavours: Flavours
    ) -> None:
        self._flavours = flavours
        self._theories, self._shares, self._inputs = theories, shares, inputs
        self.shape = (len(inputs), len(PARTONS), len(X_FINE), len(q_knots(theories[0])[0]))
        self.dtype = np.dtype(float)

    @cached_property
    def _values(self) -> Array:
        values, refine = np.empty(self.shape), x_basis(X_FINE) * (X_FINE < 1)[:, None]
        with one_thread():
            for first in range(0, len(values), _MEMBERS_AT_ONCE):
                block = slice(first, first + _MEMBERS_AT_ONCE)
                evolved: Any = sum(
                    evolve_inputs(
                        theory, share[block, None, None] * self._inputs[block], self._flavours
                    )
                    for theory, share in zip(self._theories, self._shares.T, strict=True)
                )
                np.matmul(refine, evolved.swapaxes(2, 3), out=values[block])
        return values

    def __getitem__(self, key: Any) -> Array:
        support = indexing.IndexingSupport.BASIC
        return indexing.explicit_indexing_adapter(
            key, self.shape, support, self._values.__getitem__
        )

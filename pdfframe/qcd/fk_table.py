"""FK tables: operators pulled back through the evolution, so that they act on the input PDFs.

With f the inputs at the nodes, a row is L f + zᵀ G z, where z = E f are a few coordinates.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..framework.cache import Arrays
from ..framework.kinds import Array
from .bilinear import compressed
from .evolution import pull_back
from .operator import Bilinear
from .process import Qcd
from .reactions import Part
from .theory import cached_for
from .x_grid import X_NODES, x_basis


def matvec(matrix: Array, vectors: Array) -> Array:
    """vectors @ matrixᵀ. BLAS copies the matrix for that, which does not pay for a few vectors."""
    if vectors.ndim == 1 or len(vectors) > 5:
        return vectors @ matrix.T
    return (matrix @ vectors[..., None])[..., 0]


@dataclass(frozen=True)
class _Quadratic:
    rows: slice
    #: Where z lies among the products of the table's matrix.
    coordinates: slice
    #: G (row, z, z), symmetric.
    forms: Array

    def half_slopes(self, z: Array) -> Array:
        """G z, as (candidate, row, z)."""
        halves = matvec(self.forms.reshape(-1, z.shape[1]), z)
        return halves.reshape(len(z), *self.forms.shape[:2])


class FkTable:
    """The needed rows of some parts, for one theory. Inputs are (candidate, flavour, node)."""

    def __init__(self, parts: list[Part], qcd: Qcd, flavours: tuple[str, ...]) -> None:
        tables = [_table(part, qcd, flavours) for part in parts]
        ends = np.cumsum([len(part.rows) for part in parts])
        spans = [slice(end - len(part.rows), end) for part, end in zip(parts, ends, strict=True)]
        self.size = int(ends[-1])
        self._linear: list[tuple[slice, slice]] = []
        self._quadratic: list[_Quadratic] = []
        blocks: list[Array] = []

        def placed(block: Array) -> slice:
            blocks.append(block)
            return slice(sum(map(len, blocks[:-1])), sum(map(len, blocks)))

        for table, span in zip(tables, spans, strict=True):
            if "linear" in table:
                self._linear.append((span, placed(table["linear"])))
            if "forms" in table:
                self._quadratic.append(_Quadratic(span, placed(table["encoder"]), table["forms"]))
        #: L and E, one above the other.
        self._matrix = np.concatenate(blocks) if len(blocks) > 1 else blocks[0]

    def rows(self, inputs: Array) -> Array:
        """(candidate, row)."""
        products = matvec(self._matrix, inputs.reshape(len(inputs), -1))
        rows = self._spread(products)
        for block in self._quadratic:
            z = products[:, block.coordinates]
            rows[:, block.rows] += (block.half_slopes(z) @ z[:, :, None])[..., 0]
        return rows

    def linearised(self, inputs: Array, slopes: Array) -> tuple[Array, Array]:
        """The rows and their slopes, from one candidate and its (parameter, flavour, node)."""
        stacked = np.concatenate([inputs[None], slopes])
        products = np.zeros((len(stacked), len(self._matrix)))
        # Most parameters move few flavours.
        for flavour, columns in enumerate(np.split(self._matrix, len(inputs), axis=1)):
            moved = np.flatnonzero(stacked[:, flavour].any(axis=1))
            products[moved] += stacked[moved, flavour] @ columns.T
        found = self._spread(products)
        for block in self._quadratic:
            z = products[:, block.coordinates]
            change = z @ block.half_slopes(z[:1])[0].T
            change[1:] *= 2
            found[:, block.rows] += change
        return found[0], found[1:]

    def pull_back(self, inputs: Array, weights: Array) -> Array:
        """The gradient (flavour, node) of Σ weights · rows, for one candidate."""
        pulled = np.zeros(len(self._matrix))
        for rows, place in self._linear:
            pulled[place] = weights[rows]
        for block in self._quadratic:
            z = self._matrix[block.coordinates] @ inputs.ravel()
            pulled[block.coordinates] = 2 * weights[block.rows] @ block.half_slopes(z[None])[0]
        return (pulled @ self._matrix).reshape(inputs.shape)

    def _spread(self, products: Array) -> Array:
        if not self._quadratic:
            return products
        rows = np.zeros((len(products), self.size))
        for span, place in self._linear:
            rows[:, span] = products[:, place]
        return rows


def _table(part: Part, qcd: Qcd, flavours: tuple[str, ...]) -> Arrays:
    """A cut table is kept under the key of its own points, where a refit of them will look."""

    def kept(rows: Array, build: Callable[[], Arrays]) -> Arrays:
        key, whole = [flavours, *part.identity(rows)], len(rows) == part.size
        return cached_for([qcd.theory, part.process], "fk", key, build, disk=whole)

    def whole() -> Arrays:
        return kept(np.arange(part.size), lambda: _build(part, qcd, flavours))

    def cut() -> Arrays:
        return {name: v if name == "encoder" else v[part.rows] for name, v in whole().items()}

    table = whole() if len(part.rows) == part.size else kept(part.rows, cut)
    part.refuse(qcd, table["outside"])
    return table


def _build(part: Part, qcd: Qcd, flavours: tuple[str, ...]) -> Arrays:
    linear, bilinear = np.zeros((part.size, len(flavours) * len(X_NODES))), []
    found: Arrays = {"outside": np.full(part.size, False)}
    for term in part.terms(qcd, found["outside"]):
        if isinstance(term, Bilinear):
            bilinear.append(term)
            continue
        weights = term.weights if term.x is X_NODES else term.weights @ x_basis(term.x)
        pulled = pull_back(qcd.theory, weights, term.q, flavours)
        np.add.at(linear, term.rows, pulled.reshape(len(pulled), -1))
    if not bilinear:
        return found | {"linear": linear}
    encoder, forms = compressed(bilinear, part.size, qcd.theory, flavours)
    return found | {
        "encoder": encoder,
        "forms": forms,
        **({"linear": linear} if linear.any() else {}),
    }

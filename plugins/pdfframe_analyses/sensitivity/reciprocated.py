"""Reciprocated distances (Cook, Laa and Valencia, Eur. Phys. J. C 78 (2018) 742, eq. 10)."""

from collections.abc import Callable

import numpy as np
import xarray as xr

import pdfframe as pf

_TILE = 256
#: Below this share of a point's squared length, a squared distance from dot products has lost
#: too many digits.
_CLOSE = 1e-4


def reciprocated_distances(
    values: pf.Array, report: Callable[[float], None] = lambda share: None
) -> pf.Array:
    """For each row i, 1 / Σ 1/|row j − row i| over all other rows. Zero for a repeated row."""
    centred = values - values.mean(axis=0, dtype=float)
    squares = np.einsum("ij,ij->i", centred, centred)
    # With these two columns, one matrix product gives |a|² − 2 a·b + |b|².
    extended = np.column_stack([centred, squares, np.ones(len(values))])
    totals, ones = np.zeros(len(values)), np.ones(_TILE)
    for first in range(0, len(values), _TILE):
        rows = slice(first, first + _TILE)
        left = np.column_stack([-2 * centred[rows], extended[rows, :-3:-1]])
        for second in range(first, len(values), _TILE):
            columns = slice(second, second + _TILE)
            tile = left @ extended[columns].T
            if first == second:
                tile[np.tril_indices(len(tile))] = np.inf
            _redo_close_pairs(tile, values[rows], values[columns], _CLOSE * squares[rows])
            with np.errstate(divide="ignore"):
                np.reciprocal(np.sqrt(tile, out=tile), out=tile)
            totals[rows] += tile.sum(axis=1)
            totals[columns] += ones[: len(tile)] @ tile
        report(1 - max(0, 1 - rows.stop / len(values)) ** 2)
    return 1 / totals


def _redo_close_pairs(tile: pf.Array, rows: pf.Array, columns: pf.Array, limits: pf.Array) -> None:
    if tile.min() <= limits.max():
        row, column = np.nonzero(tile <= limits[:, None])
        for first in range(0, len(row), _TILE):
            some = row[first : first + _TILE], column[first : first + _TILE]
            gaps = np.subtract(rows[some[0]], columns[some[1]], dtype=float)
            tile[some] = np.einsum("ij,ij->i", gaps, gaps)


class ReciprocatedDistance(pf.Analysis):
    """How unlike all the others each point is: the reciprocal of its summed inverse distances.

    Points that coincide get zero. The time grows with the square of the number of points.
    """

    key = "reciprocated-distance"
    kinds = pf.MATRIX_KINDS

    def analyse(self, data: xr.Dataset) -> xr.Dataset:
        values = pf.matrix(data).values
        if len(values) < 2:
            raise pf.InputError("Reciprocated distances need at least two points.")
        with pf.one_thread(), pf.progress("Reciprocated distances", 1) as report:
            distances = reciprocated_distances(values, report)
        variables = {"reciprocated_distance": ("point", distances)}
        return pf.make("analysis", variables, pf.point_coords(data))

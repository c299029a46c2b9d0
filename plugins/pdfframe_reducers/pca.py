"""Principal components (Cook, Laa and Valencia, EPJC 78, 742, section 3.1.1)."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from .projections import loadings, projection
from .subsets import members

_BLOCK_NUMBERS = 500_000
_BLOCKS_A_THREAD = 4
_LARGE = 50_000
#: From this many columns on, BLAS's own threads help.
_WORTH_THREADS = 500


def principal_axes(values: pf.Array, precise: bool = False) -> tuple[pf.Array, pf.Array, pf.Array]:
    """The mean, the variances in falling order, and the axes (variable, rank) of some rows.

    Tall tables go through their covariance, which is quicker but blurs variances below 1e-16 of
    the largest, unless `precise` is set.
    """
    rows, columns = values.shape
    origin = _origin(values)
    by_covariance = not precise and rows >= 10 * columns

    def moments(part: slice) -> tuple[pf.Array, Any]:
        block = _shifted(values[part], origin)
        return np.ones(len(block)) @ block, block.T @ block if by_covariance else 0

    sums, products = map(sum, zip(*_by_blocks(moments, values), strict=True))
    mean = origin + sums / rows
    if not np.isfinite(mean).all():
        raise pf.InputError("Principal components need finite numbers.")
    if by_covariance:
        squares, axes = np.linalg.eigh(products - np.outer(sums, sums / rows))
        return mean, squares[::-1].clip(0) / (rows - 1), axes[:, ::-1]
    triangles = _by_blocks(lambda part: np.linalg.qr(values[part] - mean, mode="r"), values)
    _, singular, transposed = np.linalg.svd(np.concatenate(triangles), full_matrices=False)
    return mean, singular**2 / max(rows - 1, 1), transposed.T


def project(values: pf.Array, mean: pf.Array, weights: pf.Array) -> pf.Array:
    """(values − mean) @ weights, without a centred copy of the whole table."""
    origin, weights = _origin(values), np.ascontiguousarray(weights)
    centre = (mean - origin) @ weights
    # Stored by columns, since NumPy is slow along rows of a few numbers.
    scores = np.empty((weights.shape[1], len(values)))

    def fill(part: slice) -> None:
        np.subtract((_shifted(values[part], origin) @ weights).T, centre[:, None], scores[:, part])

    _by_blocks(fill, values)
    return scores.T


def _origin(values: pf.Array) -> pf.Array:
    """A point near the rows, so that products keep their digits. Zero is quickest, if near."""
    some = values[:: 1 + len(values) // 100].astype(float)
    far = (np.abs(some[0]) > 10 * np.ptp(some, axis=0)).any()
    return some[0] if far else np.zeros(values.shape[1])


def _shifted(block: pf.Array, origin: pf.Array) -> pf.Array:
    return block - origin if origin.any() else block.astype(float, copy=False)


def _by_blocks(work: Callable[[slice], Any], values: pf.Array) -> list[Any]:
    """`work(rows)` for each block in order. BLAS's own threads gain little on so narrow a table."""
    size = max(_BLOCK_NUMBERS // values.shape[1], 16 * values.shape[1])
    parts = [slice(first, first + size) for first in range(0, len(values), size)]
    threads = min(os.cpu_count() or 1, len(parts) // _BLOCKS_A_THREAD)
    if threads < 2:
        return list(map(work, parts))
    with pf.one_thread(), ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, parts))


def orientation(scores: pf.Array, axes: pf.Array) -> pf.Array:
    """Signs that point each axis to its longer tail, or in symmetric data its largest loading.

    Loadings alone would not do: the two directions of an eigenvector load almost equally with
    opposite signs, and a refit may swap them.
    """
    tail = np.array([column @ np.abs(column) for column in scores.T])
    lopsided = np.abs(tail) > 1e-9 * np.vecdot(scores.T, scores.T)
    largest = axes[np.abs(axes).round(9).argmax(axis=0), np.arange(axes.shape[1])]
    return np.sign(np.where(lopsided, tail, largest))


class Pca(pf.Reducer):
    """Principal components: the orthogonal directions in which the points vary most.

    The variables are centred and not scaled. With `fit_on`, the centre, the axes and the variance
    fractions are those of the chosen points, and every point is projected.
    """

    key = "pca"
    default = True

    n_components = param.Integer(
        6, bounds=(1, None), label="Components", doc="How many to keep, if the data have as many."
    )
    fit_on = param.List(
        [], doc="Names of groups, or identities of points, to find the axes from. Empty for all."
    )
    by = param.String("", doc="The label that the names of `fit_on` belong to, if it is unclear.")
    align = pf.Input(doc="An earlier projection, whose signs to follow on the points they share.")

    def reduce(self, data: xr.Dataset) -> xr.Dataset:
        # The mean shows whether its points are finite, which spares a large table one pass.
        spared = data.sizes["point"] > _LARGE and not self.fit_on
        numbers = data[pf.matrix(data.isel(point=slice(1))).name] if spared else pf.matrix(data)
        chosen = members(data, self.fit_on, self.by) if self.fit_on else slice(None)
        fitted = numbers.values[chosen]
        with pf.one_thread() if fitted.shape[1] < _WORTH_THREADS else nullcontext():
            mean, variances, axes = principal_axes(fitted)
            if not variances.any():
                raise pf.InputError("Principal components need at least two different points.")
            spectrum = variances[: len(fitted) - 1] / variances.sum()
            count = min(self.n_components, len(spectrum))
            axes = axes[:, :count]
            scores = project(numbers.values, mean, axes)
            signs = orientation(scores[chosen], axes)
        if self.align is not None:
            signs *= self._following(data, scores * signs)
        for flipped in np.flatnonzero(signs < 0):
            scores[:, flipped] *= -1
        return projection(
            data,
            scores,
            [f"PC{number + 1}" for number in range(count)],
            variance_fraction=("component", spectrum[:count]),
            spectrum=("rank", spectrum),
            rank=("rank", np.arange(1, len(spectrum) + 1)),
            **loadings(data, numbers, axes * signs),
        ).assign_attrs(fitted_points=len(fitted))

    def _following(self, data: xr.Dataset, scores: pf.Array) -> pf.Array:
        """The signs that make each component rise with its namesake in `align`."""
        earlier = pf.matrix(self.align).values[:, : scores.shape[1]]
        rows = self.align.indexes["point"].get_indexer(data.indexes["point"])
        shared, signs = rows >= 0, np.ones(scores.shape[1])
        if shared.any():
            ours = scores[shared, : earlier.shape[1]]
            overlap = np.einsum("ij,ij->j", ours - ours.mean(axis=0), earlier[rows[shared]])
            signs[np.flatnonzero(overlap < 0)] = -1
        return signs

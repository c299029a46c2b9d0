"""χ² with correlated errors, through their nuisance parameters: no N×N matrix is formed."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr

from ..framework.kinds import Array

COVARIANCES = ("t0", "experimental", "normalisations", "quadrature")


def each_through(matrix: Array, vectors: Array) -> Array:
    """vectors @ matrixᵀ. BLAS copies the matrix for that, which does not pay for a few vectors."""
    if vectors.ndim == 1 or len(vectors) > 5:
        return vectors @ matrix.T
    return (matrix @ vectors[..., None])[..., 0]


@dataclass(frozen=True)
class _Block:
    """Points and sources that are correlated with no others."""

    rows: Any
    columns: Array
    #: (point, source), in units of the uncorrelated error.
    shifts: Array
    inverse: Array


class Covariance:
    """The errors of some measurements. For "t0", multiplicative ones scale with `prediction`."""

    def __init__(self, data: xr.Dataset, kind: str, prediction: Array | None = None) -> None:
        value, added, scaled, shifts, multiplicative, datasets = (
            data.variables[name].values
            for name in (
                *("value", "uncorrelated_add", "uncorrelated_mult"),
                *("correlated", "multiplicative", "dataset"),
            )
        )
        self.kind = kind
        self.sources = shifts.shape[1]
        ratio = np.ones(len(value))
        if kind == "t0" and prediction is not None:
            # A prediction of zero, as from a first guess, must not leave a point with no error.
            scalable = (value != 0) & ((prediction != 0) | (added > 0))
            np.divide(prediction, value, out=ratio, where=scalable)
        variance = added**2 + (scaled * ratio) ** 2
        sets = _rows_by_label(datasets)
        if kind in ("normalisations", "quadrature"):
            kept = _normalisations(shifts, value, sets) & (kind == "normalisations")
            variance = variance + (shifts[:, ~kept] ** 2).sum(axis=1)
            shifts = shifts * kept
        #: The uncorrelated error of each point.
        self.sigma = np.sqrt(variance)
        self._blocks = []
        for rows, columns in _independent(shifts, sets):
            scale = np.where(multiplicative[columns], ratio[rows, None], 1) / self.sigma[rows, None]
            own = shifts[rows].take(columns, axis=1) * scale
            inverse = np.linalg.inv(own.T @ own + np.eye(len(columns)))
            self._blocks.append(_Block(rows, columns, own, inverse))

    def residuals(self, difference: Array) -> Array:
        """Map theory − data (…, point) to the shifted residuals, then the nuisance parameters.

        The map is linear, and its squares add up to χ² = dᵀC⁻¹d (Stump et al., hep-ph/0101051).
        """
        points = difference.shape[-1]
        result = np.zeros((*difference.shape[:-1], points + self.sources))
        np.divide(difference, self.sigma, out=result[..., :points])
        for block in self._blocks:
            pull = each_through(block.shifts.T, result[..., block.rows]) @ block.inverse
            result[..., block.rows] -= each_through(block.shifts, pull)
            result[..., points + block.columns] = -pull
        return result

    def times(self, vector: Array) -> Array:
        """The covariance matrix times a vector along the points."""
        scaled = vector * self.sigma
        for block in self._blocks:
            scaled[block.rows] += block.shifts @ (scaled[block.rows] @ block.shifts)
        return scaled * self.sigma

    def noise(self, rng: np.random.Generator) -> Array:
        """One random fluctuation of the data, with this covariance."""
        draw = rng.standard_normal(len(self.sigma))
        for block in self._blocks:
            draw[block.rows] += block.shifts @ rng.standard_normal(len(block.columns))
        return draw * self.sigma


def _rows_by_label(labels: Array) -> list[Array]:
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(labels[order][1:] != labels[order][:-1]) + 1)


def _normalisations(shifts: Array, value: Array, sets: list[Array]) -> Array:
    """The sources that move each dataset by one fraction, to within rounding."""
    uniform = np.ones(shifts.shape[1], bool)
    for rows in (rows[value[rows] != 0] for rows in sets if value[rows].any()):
        fraction = shifts[rows] / value[rows, None]
        uniform &= np.ptp(fraction, axis=0) <= 0.05 * abs(fraction).max(axis=0)
    return uniform


def _independent(shifts: Array, sets: list[Array]) -> list[tuple[Any, Array]]:
    """Rows and columns of each group of datasets that shares sources with no other."""
    touches = shifts != 0
    groups: list[tuple[Array, Array]] = []
    for rows in sets:
        used = touches[rows].any(axis=0)
        linked = [group for group in groups if (group[1] & used).any()]
        groups = [group for group in groups if not (group[1] & used).any()]
        for other_rows, other_used in linked:
            rows, used = np.r_[other_rows, rows], used | other_used
        groups += [(rows, used)] if used.any() else []
    return [(_as_slice(np.sort(rows)), np.flatnonzero(used)) for rows, used in groups]


def _as_slice(rows: Array) -> Any:
    """A slice gives a view, where a list of rows would copy."""
    return slice(rows[0], rows[-1] + 1) if rows[-1] - rows[0] + 1 == len(rows) else rows

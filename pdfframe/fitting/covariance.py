"""χ² with correlated errors, through their nuisance parameters (Stump et al., hep-ph/0101051).

With C = σ² + B Bᵀ and d = theory − data, the nuisance parameters are λ = Bᵀ C⁻¹ d, the shifted
residuals are r = σ C⁻¹ d, and χ² = dᵀ C⁻¹ d = r² + λ². Both forms hold for σ = 0 too.
"""

from copy import copy
from typing import Any

import numpy as np
import xarray as xr

from ..framework.errors import InputError
from ..framework.kinds import Array
from ..qcd.fk_table import matvec

COVARIANCES = ("t0", "experimental", "normalisations", "quadrature")
_NEGLIGIBLE = 1e-4  # an uncorrelated error, as a part of the correlated one
_SMALL_BLOCK = 20_000  # entries; smaller blocks are joined, as each costs a few calls


class _Block:
    """Points and sources that are correlated with no others, in units of each point's `unit`.

    Most points R enter through A = (1 + B_Rᵀ B_R)⁻¹, which gives λ₀ = A B_Rᵀ d_R. That needs 1/σ,
    so the other points T follow: y = (σ_T² + B_T A B_Tᵀ)⁻¹ (d_T − B_T λ₀), and λ = λ₀ + A B_Tᵀ y.
    """

    def __init__(
        self, rows: Any, columns: Array, shifts: Array, sigma: Array, dense: Array
    ) -> None:
        self.rows, self.columns, self.shifts, self.dense = (
            rows,
            columns,
            shifts,
            np.flatnonzero(dense),
        )
        self._regular = np.where(dense[:, None], 0, shifts) if dense.any() else shifts
        self._inverse = None
        if not dense.all():
            self._inverse = np.linalg.inv(self._regular.T @ self._regular + np.eye(len(columns)))
        if dense.any():
            self._own, self._sigma = shifts[dense], sigma[dense]
            self._gain = self._own if self._inverse is None else self._own @ self._inverse
            root = np.linalg.inv(
                np.linalg.cholesky(self._gain @ self._own.T + np.diag(self._sigma**2))
            )
            #: The part of C⁻¹ that lies within T.
            self.precision = root.T @ root

    def solve(self, difference: Array) -> tuple[Array, Array]:
        """C⁻¹ d and λ."""
        if self._inverse is None:
            weighted = difference @ self.precision
            return weighted, weighted @ self._gain
        pull = matvec(self._regular.T, difference) @ self._inverse
        if not len(self.dense):
            return difference - matvec(self.shifts, pull), pull
        direct = (difference[..., self.dense] - pull @ self._own.T) @ self.precision
        pull = pull + direct @ self._gain
        weighted = difference - matvec(self.shifts, pull)
        weighted[..., self.dense] = direct
        return weighted, pull

    def diagonal(self) -> Array:
        """That of C⁻¹."""
        if self._inverse is None:
            return self.precision.diagonal()
        found = 1 - np.vecdot(self.shifts @ self._inverse, self.shifts)
        if len(self.dense):
            through = self.shifts @ self._gain.T
            found += np.vecdot(through @ self.precision, through)
            found[self.dense] = self.precision.diagonal()
        return found


class Covariance:
    """The errors of some measurements. For "t0", multiplicative ones scale with `prediction`."""

    def __init__(self, data: xr.Dataset, kind: str, prediction: Array | None = None) -> None:
        self._value, self._added, self._scaled, shifts, multiplicative = (
            data.variables[name].values
            for name in (
                "value",
                "uncorrelated_add",
                "uncorrelated_mult",
                "correlated",
                "multiplicative",
            )
        )
        self.kind, self.sources, self._names = kind, shifts.shape[1], data.variables["point"]
        if kind in ("normalisations", "quadrature"):
            sets = _rows_by_label(data.variables["dataset"].values)
            kept = _normalisations(shifts, self._value, sets) & (kind == "normalisations")
            self._added = np.sqrt(self._added**2 + (shifts[:, ~kept] ** 2).sum(axis=1))
            shifts = shifts * kept
        self._groups = [
            (rows, columns, shifts[rows].take(columns, axis=1), multiplicative[columns])
            for rows, columns in _independent(shifts != 0)
        ]
        self._factorise(prediction if kind == "t0" else None)

    def around(self, prediction: Array) -> "Covariance":
        """The t0 covariance for other predictions."""
        if np.array_equal(prediction, self._centre):
            return self
        other = copy(self)
        other._factorise(prediction)
        return other

    def _factorise(self, prediction: Array | None) -> None:
        self._centre: Any = prediction
        ratio = np.ones(len(self._value))
        if prediction is not None:
            # A prediction of zero, as from a first guess, must not leave a point with no error.
            scalable = (self._value != 0) & ((prediction != 0) | (self._added > 0))
            np.divide(prediction, self._value, out=ratio, where=scalable)
        self._own = np.hypot(self._added, self._scaled * ratio)
        self._unit = self._own.copy()
        #: The uncorrelated error of each point. Where there is none, it is 1/√(C⁻¹)ᵢᵢ: what is left
        #: of the point's error once all the other points have fixed the shifts.
        self.sigma = self._own.copy()
        self._blocks = []
        for rows, columns, shifts, scaling in self._groups:
            if prediction is not None and scaling.any():
                shifts = shifts * (
                    ratio[rows, None] if scaling.all() else np.where(scaling, ratio[rows, None], 1)
                )
            own, size = self._own[rows], np.sqrt(np.vecdot(shifts, shifts))
            bare = own < _NEGLIGIBLE * size
            dense = bare | (len(columns) > 2 * len(own))
            self._unit[rows] = unit = np.where(dense, np.hypot(own, size), own)
            try:
                block = _Block(rows, columns, shifts / unit[:, None], own / unit, dense)
                if bare.any() and block.precision.diagonal().max() > 1e13:
                    raise np.linalg.LinAlgError
            except np.linalg.LinAlgError:
                first = self._names.values[rows][bare.argmax()]
                raise InputError(
                    f"The covariance matrix is singular: {first} and "
                    f"{bare.sum() - 1} more points have no uncorrelated error, and too few sources."
                ) from None
            if bare.any():
                left = unit[dense] / np.sqrt(block.precision.diagonal())
                self.sigma[np.arange(len(ratio))[rows][bare]] = left[bare[dense]]
            self._blocks.append(block)
        self._as_residual = None if (self._own == self._unit).all() else self._own / self._unit

    def _solve(self, difference: Array) -> Array:
        """`unit` C⁻¹ d, then −λ."""
        points = difference.shape[-1]
        result = np.zeros((*difference.shape[:-1], points + self.sources))
        np.divide(difference, self._unit, out=result[..., :points])
        for block in self._blocks:
            result[..., block.rows], pull = block.solve(result[..., block.rows])
            result[..., points + block.columns] = -pull
        return result

    def residuals(self, difference: Array) -> Array:
        """Map theory − data (…, point) to the shifted residuals, then the nuisance parameters.

        The map is linear, and its squares add up to χ². A point with no uncorrelated error has 0.
        """
        result = self._solve(difference)
        if self._as_residual is not None:
            result[..., : len(self.sigma)] *= self._as_residual
        return result

    def shifted(self, difference: Array) -> Array:
        """As `residuals`, but with `sigma` C⁻¹ d for the points, which is never 0 throughout."""
        result = self._solve(difference)
        if self._as_residual is not None:
            result[..., : len(self.sigma)] *= self.sigma / self._unit
        return result

    def weighted(self, difference: Array) -> Array:
        """C⁻¹ d."""
        return self._solve(difference)[..., : len(self.sigma)] / self._unit

    def inverse_diagonal(self) -> Array:
        """The diagonal of C⁻¹."""
        found = np.ones(len(self.sigma))
        for block in self._blocks:
            found[block.rows] = block.diagonal()
        return found / self._unit**2

    def shares(self, differences: Array, reference: Array) -> Array:
        """Each point's part of χ² (candidate, point). The parts add up to the whole.

        At the `reference` difference d₀, a point has its r², and of each λ² as much as it feels
        that source. From there it gains (d − d₀) · C⁻¹ (d + d₀): the work of its own pull alone.
        """
        residuals = self.residuals(reference)
        own, nuisance = np.split(residuals**2, [len(self.sigma)])
        for block in self._blocks:
            felt = block.shifts**2
            own[block.rows] += felt @ (
                nuisance[block.columns] / np.maximum(felt.sum(axis=0), 1e-300)
            )
        return own + (differences - reference) * self.weighted(differences + reference)

    def times(self, vector: Array) -> Array:
        """The covariance matrix times a vector along the points."""
        scaled, result = vector * self._unit, vector * self._own**2 / self._unit
        for block in self._blocks:
            result[block.rows] += block.shifts @ (scaled[block.rows] @ block.shifts)
        return result * self._unit

    def noise(self, rng: np.random.Generator) -> Array:
        """One random fluctuation of the data, with this covariance."""
        draw = rng.standard_normal(len(self.sigma)) * (self._own / self._unit)
        for block in self._blocks:
            draw[block.rows] += block.shifts @ rng.standard_normal(len(block.columns))
        return draw * self._unit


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


def _independent(touches: Array) -> list[tuple[Any, Array]]:
    """Rows and columns of each group of points that shares sources with no other."""
    if not touches.any():
        return []
    first = np.where(touches.any(axis=1), touches.argmax(axis=1), -1)
    owner = np.arange(touches.shape[1])
    for rows in _rows_by_label(first):
        if len(linked := np.unique(owner[touches[rows].any(axis=0)])) > 1:
            owner[np.isin(owner, linked)] = linked[0]
    group = np.where(first < 0, -1, owner[first])
    blocks: list[tuple[Array, Array]] = []
    for rows in (rows for rows in _rows_by_label(group) if group[rows[0]] >= 0):
        columns = np.flatnonzero(owner == group[rows[0]])
        if (
            blocks
            and (len(blocks[-1][0]) + len(rows)) * (len(blocks[-1][1]) + len(columns))
            < _SMALL_BLOCK
        ):
            rows, columns = (
                np.r_[a, b] for a, b in zip(blocks.pop(), (rows, columns), strict=True)
            )
        blocks.append((rows, columns))
    return [(_as_slice(np.sort(rows)), columns) for rows, columns in blocks]


def _as_slice(rows: Array) -> Any:
    """A slice gives a view, where a list of rows would copy."""
    return slice(rows[0], rows[-1] + 1) if rows[-1] - rows[0] + 1 == len(rows) else rows

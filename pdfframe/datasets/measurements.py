"""Building and checking measurements."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import ArrayLike

from ..framework.errors import InputError
from ..framework.kinds import Array, as_text, make
from ..framework.registry import registry
from ..qcd.process import by_process, governed

_ROUNDING = 1e-6  # of a correlation


def measurements(
    value: ArrayLike,
    uncorrelated: ArrayLike = 0.0,
    *,
    uncorrelated_mult: ArrayLike = 0.0,
    additive: Mapping[str, ArrayLike] | None = None,
    multiplicative: Mapping[str, ArrayLike] | None = None,
    covariance: ArrayLike | None = None,
    dataset: ArrayLike = "data",
    where: Callable[[int], str] | None = None,
    **metadata: ArrayLike,
) -> xr.Dataset:
    """Measurements from arrays. All errors are absolute, and scalars apply to every point.

    `additive` and `multiplicative` map the names of correlated sources to their shifts; sets
    that use one name are correlated. A `covariance` matrix, an array or a DataFrame, adds to the
    other errors. `metadata` lie along `point`: predictions need `process` and what that asks for.
    `where(i)` says where point i was written, for error messages.
    """
    size = np.size(value)
    if size == 0:
        raise InputError("There are no measurements.")

    def column(name: str, values: Any, dtype: Any = None) -> Array:
        try:
            array = np.asarray(values, dtype)
        except (ValueError, TypeError) as error:
            raise InputError(f"{name} must be one number for each point: {error}.") from None
        if array.shape not in ((), (size,)):
            found = " × ".join(map(str, array.shape))
            raise InputError(f"{name} has {found} entries for {size} points.")
        return np.broadcast_to(as_text(array) if array.dtype.kind == "O" else array, size).copy()

    additive, multiplicative = additive or {}, multiplicative or {}
    if covariance is not None:
        owner = column("dataset", dataset, str)[0]
        roots = _square_root(covariance, size).T
        additive = {**additive, **{f"{owner}:covariance {k}": r for k, r in enumerate(roots, 1)}}
    if both := additive.keys() & multiplicative.keys():
        raise InputError(f"The source {min(both)!r} is both additive and multiplicative.")
    sources = {**additive, **multiplicative}
    shifts = np.empty((len(sources), size))
    for number, (name, values) in enumerate(sources.items()):
        shifts[number] = column(name, values, float)
    if taken := metadata.keys() & {"source", "uncorrelated_add", "correlated"}:
        raise InputError(f"The name {min(taken)!r} is taken; give that label another.")
    types = dict.fromkeys(("x", "q2"), float) if "q2" in metadata else {}
    along = {name: column(name, values, types.get(name)) for name, values in metadata.items()}
    along["dataset"] = column("dataset", dataset, str)
    along["experiment"] = as_text(along.get("experiment", along["dataset"]))
    numbers = (
        along["row"].astype(str) if "row" in along else np.arange(size).astype(f"U{len(str(size))}")
    )
    along.setdefault("row", np.arange(size))
    along.setdefault("point", np.char.add(np.char.add(along["dataset"], ":"), numbers))
    data = make(
        "measurements",
        {
            "value": ("point", column("value", value, float)),
            "uncorrelated_add": ("point", column("uncorrelated", uncorrelated, float)),
            "uncorrelated_mult": ("point", column("uncorrelated_mult", uncorrelated_mult, float)),
            "correlated": (("point", "source"), np.ascontiguousarray(shifts.T)),
            "multiplicative": ("source", np.arange(len(sources)) >= len(additive)),
        },
        {"source": np.array(list(sources), str), **{k: ("point", v) for k, v in along.items()}},
    )
    check_values(data, where)
    if covariance is not None:
        _check_invertible(data)
    return data


def _square_root(covariance: Any, size: int) -> Array:
    """Sources B (point, source) with B Bᵀ = covariance."""
    if isinstance(covariance, pd.DataFrame) and set(covariance.index) == set(covariance.columns):
        covariance = covariance[covariance.index] if covariance.index.is_unique else covariance
    try:
        matrix = np.asarray(covariance, float)
    except (ValueError, TypeError) as error:
        raise InputError(f"The covariance matrix must hold numbers alone: {error}.") from None
    if matrix.shape != (size, size):
        found = " × ".join(map(str, matrix.shape))
        raise InputError(f"The covariance matrix is {found}, but there are {size} points.")
    if not np.isfinite(matrix).all() or (matrix.diagonal() < 0).any():
        row, column = np.argwhere(~np.isfinite(matrix) | np.diag(matrix.diagonal() < 0))[0]
        raise InputError(
            f"The covariance matrix is not positive definite: it has {matrix[row, column]:g} in "
            f"row {row + 1}, column {column + 1}."
        )
    sigma = np.sqrt(np.where(matrix.diagonal() > 0, matrix.diagonal(), 1))
    correlation = matrix / np.outer(sigma, sigma)
    row, column = divmod(int(abs(correlation - correlation.T).argmax()), size)
    if abs(correlation[row, column] - correlation[column, row]) > 1e-4:
        raise InputError(
            f"The covariance matrix is not symmetric: row {row + 1}, column {column + 1} has "
            f"{matrix[row, column]:g}, and its mirror image {matrix[column, row]:g}."
        )
    strength, axes = np.linalg.eigh((correlation + correlation.T) / 2)
    if strength[0] < -_ROUNDING * strength[-1]:
        raise InputError(
            "The covariance matrix is not positive definite: its correlations have the eigenvalue "
            f"{strength[0]:.3g}, mostly from row {abs(axes[:, 0]).argmax() + 1}."
        )
    kept = strength > 1e-13 * strength[-1]
    return (sigma[:, None] * axes[:, kept] * np.sqrt(strength[kept]))[:, ::-1]


def _check_invertible(data: xr.Dataset) -> None:
    bare = (data["uncorrelated_add"].values == 0) & (data["uncorrelated_mult"].values == 0)
    shifts = data["correlated"].values[bare]
    if (
        bare.any()
        and np.linalg.matrix_rank(shifts / np.linalg.norm(shifts, axis=1)[:, None]) < bare.sum()
    ):
        raise InputError(
            "The covariance matrix is not positive definite: it is singular, and there are no "
            "uncorrelated errors to add to it."
        )


def check_values(data: xr.Dataset, where: Callable[[int], str] | None = None) -> None:
    """Refuse the first number that no measurement can have."""

    def require(good: Array, values: Array, rule: str, rows: Array | None = None) -> None:
        if not good.all():
            first = int(np.argmin(good))
            row = first if rows is None else int(rows[first])
            place = where(row) if where else f"Point {data['point'].values[row]}"
            raise InputError(f"{place}: {rule}, but it is {values[first]:g}.")

    value, added, scaled, shifts = (
        data.variables[name].values
        for name in ("value", "uncorrelated_add", "uncorrelated_mult", "correlated")
    )
    require(np.isfinite(value), value, "the value must be a number")
    for error in added, scaled:
        require(np.isfinite(error) & (error >= 0), error, "an uncorrelated error must be positive")
    total = np.vecdot(shifts, shifts)
    require(np.isfinite(total), total, "each correlated error must be a number")
    require(added + scaled + total > 0, added, "the uncorrelated error must be positive")
    claims = by_process(data)
    for kind in registry().plugins("process").values():
        faults = governed(kind, claims, data, lambda points, kind=kind: [*kind().faults(points)])
        for rows, rules in faults:
            for rule, values, good in rules:
                require(good, values, rule, rows)


def total_error(data: xr.Dataset) -> xr.DataArray:
    """All errors of each point in quadrature."""
    correlated = (data["correlated"] ** 2).sum("source")
    variance = data["uncorrelated_add"] ** 2 + data["uncorrelated_mult"] ** 2 + correlated
    return (variance**0.5).rename("total_error")

"""Covariance and correlation matrices, which take the place of the errors that they cover."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import pdfframe as pf

from ..questions import ask
from ..sheets.sheet import Sheet
from .errors import Error, in_quadrature, refuse_totals
from .tabular import read_sheet

_STAT, _SYS = ("stat",), ("sys", "uncorrelated", "correlated")
#: The kinds of error that a matrix may stand for.
COVERS = {
    "stat": _STAT,
    "sys": _SYS,
    "uncor": ("uncorrelated",),
    "stat+uncor": (*_STAT, "uncorrelated", "error"),
    "stat+sys": (*_STAT, *_SYS, "error", "total"),
    "all": (*_STAT, *_SYS, "error", "total", "norm"),
    "other": (),
}
MAX_MATRIX_ROWS = 10_000
#: Headers of a column that names the rows.
_NAMES = {"", "point", "id", "bin", "index", "row"}


@dataclass
class Matrix:
    origin: str
    values: pf.Array
    is_correlation: bool
    #: The rows of the table that it is for.
    rows: pf.Array
    #: The key of `COVERS` that it stands for, if the format or the user settles that.
    covers: str = ""
    #: Otherwise the keys that its description suggests, which its diagonal must bear out.
    likely: tuple[str, ...] = ()


def from_entries(
    origin: str, size: int, pairs: pf.Array, entries: pf.Array, diagonal: float
) -> pf.Array:
    """A matrix from its entries at pairs of indices. One triangle is enough."""
    if size > MAX_MATRIX_ROWS:
        raise pf.InputError(f"{origin} is past the limit of {MAX_MATRIX_ROWS:,} rows.")
    values = diagonal * np.eye(size)
    values[*pairs.T] = entries
    if (values[*pairs.T] != entries).any():
        raise pf.InputError(f"{origin} gives two different entries for one pair of points.")
    return np.where(values == 0, values.T, values)


def given_matrix(source: Any, is_correlation: bool, table: Sheet) -> Matrix:
    """The matrix in a file, an array or a DataFrame, in the order of the table's rows."""
    origin = f"The option {'correlation' if is_correlation else 'covariance'}"
    if isinstance(source, str | os.PathLike):
        origin, source = os.fspath(source), _read(Path(source).expanduser())
    try:
        values = np.array(source, float)
    except (TypeError, ValueError) as error:
        raise pf.InputError(f"{origin} must hold only numbers: {error}.") from None
    if values.shape != (len(table),) * 2:
        shape = " × ".join(map(str, values.shape))
        raise pf.InputError(f"{origin} is {shape}, but {table.origin} has {len(table)} points.")
    if isinstance(source, pd.DataFrame):
        rows, columns = ([str(name) for name in axis] for axis in source.axes)
        values = values[:, _order(columns, [rows])]
        if not isinstance(source.index, pd.RangeIndex):
            lists = [table.texts(h).tolist() for h in table.columns if h.casefold() in _NAMES]
            order = _order(rows, lists)
            values = values[np.ix_(order, order)]
    return Matrix(origin, values, is_correlation, np.arange(len(table)))


def _order(labels: list[str], lists: list[list[str]]) -> pf.Array:
    """Where each name of the first list with these very labels is. Otherwise nothing moves."""
    for names in lists:
        if set(names) == set(labels) and len(set(labels)) == len(labels):
            return np.asarray(pd.Index(labels).get_indexer(names))
    return np.arange(len(labels))


def _read(path: Path) -> Any:
    if path.suffix.lower() == ".npy":
        try:
            return np.load(path, mmap_mode="r", allow_pickle=False)
        except (OSError, ValueError, EOFError) as error:
            raise pf.InputError(f"{path} is not a NumPy array of numbers: {error}") from None
    sheet = read_sheet(path)
    headers, names = list(sheet.columns), None
    if not sheet.is_numeric(headers[0]) or headers[0].casefold() in _NAMES:
        names = sheet.texts(headers.pop(0))
    return pd.DataFrame({header: sheet.numbers(header) for header in headers}, names)


def covariances(sheet: Sheet, matrices: list[Matrix], errors: list[Error]) -> pf.Array:
    """The sums of the additive and of the multiplicative matrices.

    The errors that a matrix covers are taken out of `errors`, or set to zero on its rows.
    """
    if len(sheet) > MAX_MATRIX_ROWS:
        raise pf.InputError(f"{sheet.origin}: a matrix is for at most {MAX_MATRIX_ROWS:,} points.")
    refuse_totals(sheet, errors)
    totals = np.zeros((2, len(sheet), len(sheet)))
    covered: list[list[Error]] = []
    for number, matrix in enumerate(matrices):
        present = [error for error in errors if error.shifts[matrix.rows].any()]
        matrix.covers = matrix.covers or _covers(matrix, present, len(sheet))
        _refuse_overlap(matrix, matrices[:number])
        covered.append(_of_kind(present, matrix.covers))
    for matrix, parts in zip(matrices, covered, strict=True):
        values, sizes = matrix.values, in_quadrature(parts, len(sheet))[matrix.rows]
        if matrix.is_correlation and not parts:
            raise pf.InputError(f"{matrix.origin}: the table lacks the errors that it is for.")
        if matrix.is_correlation:
            values = _unit_diagonal(matrix) * np.outer(sizes, sizes)
        scales = matrix.is_correlation and all(error.scales for error in parts)
        totals[int(scales)][np.ix_(matrix.rows, matrix.rows)] += values
        for error in parts:
            error.shifts = np.where(np.isin(np.arange(len(sheet)), matrix.rows), 0, error.shifts)
    spent = {id(error) for parts in covered for error in parts if not error.shifts.any()}
    errors[:] = [error for error in errors if id(error) not in spent]
    return totals


def _of_kind(errors: list[Error], covers: str) -> list[Error]:
    return [error for error in errors if error.column.kind in COVERS[covers]]


def _refuse_overlap(matrix: Matrix, others: list[Matrix]) -> None:
    for other in others:
        same = set(COVERS[matrix.covers]) & set(COVERS[other.covers])
        if same and np.isin(matrix.rows, other.rows).any():
            raise pf.InputError(
                f"{other.origin} ({other.covers}) and {matrix.origin} ({matrix.covers}) stand for "
                "the same errors, which would count twice. Leave one out."
            )


def _covers(matrix: Matrix, errors: list[Error], size: int) -> str:
    """The key of `COVERS` that the matrix's description and its diagonal show."""
    given = [name for name in matrix.likely or COVERS if _of_kind(errors, name)]
    if not given:
        # It brings errors that the table lacks, unless a total there includes them.
        if not any(error.column.includes for error in errors):
            return matrix.likely[0] if matrix.likely else "all"
    elif matrix.is_correlation:
        if matrix.likely or len(errors) == 1:
            return given[0]
    else:
        own = np.sqrt(abs(matrix.values.diagonal()))
        sizes = {name: in_quadrature(_of_kind(errors, name), size)[matrix.rows] for name in given}
        best = min(given, key=lambda name: abs(sizes[name] - own).sum())
        near = abs(sizes[best] - own) <= (0.25 if matrix.likely else 0.05) * own
        # Errors are often rounded to one digit, so most points are enough to confirm a description.
        if near.mean() > 0.5 if matrix.likely else near.all():
            return best
        if matrix.likely:
            raise pf.InputError(
                f"{matrix.origin}: its diagonal gives {own.sum() / sizes[best].sum():.3g} times "
                f"the errors ({best}) that it is said to stand for. If it is for these points, "
                "and in their unit, set matrix_covers=."
            )
    headers = ", ".join(repr(error.header) for error in errors[:6])
    raise ask(
        f"{matrix.origin}: which of the table's errors ({headers}) does it stand for? Set "
        f"matrix_covers= to one of {', '.join(COVERS)}. With other, it is added to them.",
        f"Which of the table's errors ({headers}) does the matrix stand for?",
        "matrix_covers",
    )


def _unit_diagonal(matrix: Matrix) -> pf.Array:
    diagonal = matrix.values.diagonal()
    values = matrix.values / (100 if np.allclose(diagonal, 100, 1e-3) else 1)
    if not (np.allclose(values.diagonal(), 1, 1e-3) and (abs(values) <= 1.001).all()):
        raise pf.InputError(
            f"{matrix.origin}: correlations lie between -1 and 1, with 1 on the diagonal (or all "
            "in percent), and these do not."
        )
    return values

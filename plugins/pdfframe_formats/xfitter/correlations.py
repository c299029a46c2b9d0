"""xFitter's files of correlations and covariances, as its prep_corr.f reads them."""

import os
from pathlib import Path

import numpy as np

import pdfframe as pf

from ..sheets.sheet import MAX_COLUMNS, Sheet
from ..tables.matrices import Matrix, from_entries
from ..text import first_lines
from .namelist import Namelist, opens

#: Whether each MatrixType holds correlations, and the errors that it stands for.
_TYPES = {
    "statistical correlations": (True, "stat"),
    "systematic correlations": (True, "uncor"),
    "full correlation matrix": (True, "stat+uncor"),
    "systematic covariance matrix": (False, "uncor"),
    "full covariance matrix": (False, "stat+uncor"),
    "covariance matrix": (False, "other"),
}
_UNUSED, _UNKNOWN = -1, -2
_SUFFIXES = (".corr", ".cor", ".cov", ".dat", ".txt")


def is_matrix_file(path: Path) -> bool:
    lines = first_lines(path)
    # An empty one must be refused, and not passed over.
    return any(opens("StatCorr", line) for line in lines) if lines else path.suffix == ".corr"


def files_beside(path: Path) -> list[Path]:
    """The matrix files in the folder of a data file. xFitter leaves their names free."""
    files = (file for file in path.parent.iterdir() if file.suffix.lower() in _SUFFIXES)
    return sorted(file for file in files if os.access(file, os.R_OK) and is_matrix_file(file))


def names_set(path: Path, name: str) -> bool:
    return name in _names(Namelist(path, "StatCorr"))


def _names(header: Namelist) -> set[str]:
    return {header.first("Name1"), header.first("Name2")}


def read_matrix(path: Path, name: str, bins: Sheet, used: pf.Array, unit: float) -> Matrix:
    """The matrix for the `used` rows of the set `name`, whose points have these `bins`."""
    header = Namelist(path, "StatCorr")
    if _names(header) != {name}:
        raise header.refusal(
            f"Name1 and Name2 must both be {name!r}. A matrix between two sets cannot be used; "
            "covariance= lists the files to use."
        )
    kind = header.required("MatrixType")[0]
    if kind.lower() not in _TYPES:
        raise header.refusal(str(pf.unknown("MatrixType", kind, _TYPES)))
    is_correlation, covers = _TYPES[kind.lower()]
    ids = [header.required(f"IdColumns{n}")[: header.count(f"NIdColumns{n}")] for n in (1, 2)]
    *keys, entries = _entries(header, len(ids[0]), len(ids[1]))
    pairs = np.transpose([_find(bins, used, *side) for side in zip(ids, keys, strict=True)])
    # Only a matrix for more points than the set has may name others.
    if (pairs == _UNKNOWN).any() and len(entries) <= len(used) ** 2:
        entry, side = np.argwhere(pairs == _UNKNOWN)[0]
        key = keys[side][entry].tolist()
        raise header.refusal(f"no point of {bins.origin} has {ids[side]} = {key}.")
    known = (pairs >= 0).all(axis=1)
    if not known.any():
        raise header.refusal(f"no entry is for points of {bins.origin} that are in use.")
    values = from_entries(str(path), len(used), pairs[known], entries[known], float(is_correlation))
    rows = np.unique(pairs[known])  # Points without entries keep their own errors.
    values = values[np.ix_(rows, rows)] * (1 if is_correlation else unit**2)
    return Matrix(str(path), values, is_correlation, rows, covers)


def _entries(header: Namelist, first: int, second: int) -> tuple[pf.Array, pf.Array, pf.Array]:
    """For each entry: the bins of one point, those of the other, and its value."""

    def numbers(count: int, counted_by: str, width: int) -> pf.Array:
        names = [str(column + 1) for column in range(min(width, MAX_COLUMNS + 1))]
        sheet = header.rows(count, counted_by, names)
        return np.column_stack([sheet.numbers(name) for name in names])

    if any(header.logicals("MatrixFormatIsTable")):
        down, across = header.count("NBins1"), header.count("NBins2")
        table = numbers(down + second, "NBins1 + NIdColumns2", across + first)
        left, top = table[second:, :first], table[:second, first:].T
        return left.repeat(across, 0), np.tile(top, (down, 1)), table[second:, first:].ravel()
    if header.first("NCorr") in ("", "0"):
        count = header.count("NBins1") * header.count("NBins2")
    else:
        count = header.count("NCorr")
    table = numbers(count, "NCorr", first + second + 1)
    return table[:, :first], table[:, first:-1], table[:, -1]


def _find(bins: Sheet, used: pf.Array, ids: list[str], keys: pf.Array) -> list[int]:
    """The place among the `used` points of the one that has each of these bins."""
    points = list(zip(*map(bins.numbers, bins.find(ids)), strict=True))
    places = dict.fromkeys(points, _UNUSED)
    for place, row in enumerate(used):
        if places[points[row]] != _UNUSED:
            raise pf.InputError(f"{bins.where(row)}: {ids} of a matrix do not tell points apart.")
        places[points[row]] = place
    return [places.get(tuple(key), _UNKNOWN) for key in keys]

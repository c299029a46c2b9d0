"""Absolute errors from their columns, and the ways in which columns could mislead."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

import pdfframe as pf

from ..sheets.sheet import Sheet
from .error_columns import ErrorColumn

#: What tables put where they have no number.
_PLACEHOLDERS = (999, 9999, 99999, 999999, 999.9, 999.99, 999.999, 9999.9, 9999.99)


@dataclass
class Error:
    """One error of each point, in the units of the value."""

    header: str
    column: ErrorColumn
    shifts: pf.Array
    relative: bool

    @property
    def is_source(self) -> bool:
        return self.column.kind in ("correlated", "norm")

    @property
    def scales(self) -> bool:
        """Whether it is multiplicative."""
        kind, modifiers = self.column.kind, self.column.modifiers
        usually = kind == "norm" or (self.relative and kind not in ("stat", "error"))
        return "mult" in modifiers or (usually and "add" not in modifiers)


def measured(sheet: Sheet, header: str) -> pf.Array:
    """The numbers of a column, of which none may be a placeholder such as -999."""
    cells = sheet.numbers(header)
    size = abs(cells)
    if size.max() >= _PLACEHOLDERS[0] and (nines := np.isin(size, _PLACEHOLDERS)).any():
        sheet.require(
            ~nines | (size < 10 * size[~nines].max(initial=0)),
            lambda row: (
                f"{cells[row]:g} in column {header!r} stands for a missing number. Delete the row."
            ),
        )
    return cells


def symmetrised(up: pf.Array, down: pf.Array) -> pf.Array:
    """The mean size of two sides, with the sign of the upper one."""
    return np.asarray(np.copysign((abs(up) + abs(down)) / 2, np.where(up != 0, up, -down)))


def read_errors(sheet: Sheet, columns: dict[str, ErrorColumn], value: pf.Array) -> list[Error]:
    """An error for each column, or for each pair of sides."""
    _refuse_repeats(sheet, columns)
    _refuse_matrix(sheet, columns)
    errors = []
    for header, column in columns.items():
        shifts, relative = _absolute(sheet, header, column, value)
        if column.side:
            other = _partner(sheet, columns, header)
            shifts = symmetrised(shifts, _absolute(sheet, other, columns[other], value)[0])
        elif column.kind == "norm" and not relative and "abs" not in column.modifiers:
            _require_proportional(sheet, header, shifts, value)
        if column.side != "-":
            errors.append(Error(header, column, shifts, relative))
    return errors


def in_quadrature(errors: list[Error], size: int) -> pf.Array:
    return np.sqrt(sum((error.shifts**2 for error in errors), np.zeros(size)))


def refuse_totals(sheet: Sheet, errors: list[Error]) -> None:
    """A total must not stand beside its parts."""
    for total in (error for error in errors if error.column.includes):
        for part in errors:
            inside = part is not total and part.column.kind in total.column.includes
            if inside and (total.shifts * part.shifts).any():
                raise pf.InputError(
                    f"{sheet.origin}: the error {total.header!r} may include {part.header!r}, "
                    f"which would then count twice. Leave it out with ignore=[{total.header!r}], "
                    "or name its kind."
                )


def refuse_negative(sheet: Sheet, error: Error) -> None:
    """Only a source, or one side of an error, has a sign."""
    if (
        not (error.is_source or error.column.side or error.column.signed)
        and (error.shifts < 0).any()
    ):
        cells = sheet.numbers(error.header)
        sheet.require(
            cells >= 0,
            lambda row: f"the error {error.header!r} must be positive, but it is {cells[row]:g}.",
        )


def _absolute(
    sheet: Sheet, header: str, column: ErrorColumn, value: pf.Array
) -> tuple[pf.Array, bool]:
    """The column in the units of the value, and whether it was given relative to that."""
    cells, marked = measured(sheet, header), sheet.in_percent(header)
    if not marked.any():
        fraction = column.to_fraction
        return (cells * value * fraction, True) if fraction else (cells, False)
    sheet.require(
        marked | (cells == 0) | bool(column.to_fraction),
        lambda row: f"{cells[row]:g} in column {header!r} has no %, but other cells there do.",
    )
    return cells * value * np.where(marked, 1, column.to_fraction or 1), True


def _partner(sheet: Sheet, columns: dict[str, ErrorColumn], header: str) -> str:
    wanted = replace(columns[header], side="-" if columns[header].side == "+" else "+")
    for other, column in columns.items():
        if column == wanted:
            return other
    raise pf.InputError(f"{sheet.origin}: the error {header!r} lacks its {wanted.side} side.")


def _refuse_repeats(sheet: Sheet, columns: dict[str, ErrorColumn]) -> None:
    """One error may be there twice: as stat and stat %, or with its sides as stat_p and stat_m."""
    seen: dict[object, str] = {}
    for header, column in columns.items():
        stem = header if ":" in header else re.sub(r"_[pmudlh]$", "", column.name)
        key = column.kind, stem, column.side, column.modifiers & {"add", "mult"}
        if seen.setdefault(key, header) != header:
            raise pf.InputError(
                f"{sheet.origin}: {seen[key]!r} and {header!r} may be one error, which would then "
                "count twice. Leave one out with ignore=, end two sides in + and -, or number them."
            )


def _refuse_matrix(sheet: Sheet, columns: dict[str, ErrorColumn]) -> None:
    """Numbered columns that form a symmetric square, or have a diagonal of 1, are no sources."""
    families = defaultdict(list)
    for header, column in columns.items():
        if not column.shared:
            families[re.sub(r"\d+", "", header)].append(header)
    for headers in families.values():
        size = min(len(headers), len(sheet))
        if size < (2 if len(headers) == len(sheet) else 3):
            continue
        (top, right), (below, second) = (sheet.numbers(header)[:2] for header in headers[:2])
        if right != below and top != second:
            continue
        square = np.array([sheet.numbers(header)[:size] for header in headers[:size]])
        off = square[~np.eye(size, dtype=bool)]
        unit = top in (1, 100) and (square.diagonal() == top).all() and 0 < abs(off).mean() < top
        mirrored = size == len(sheet) > 2 and np.ptp(off) > 0 and (square == square.T).all()
        if unit or (mirrored and np.linalg.matrix_rank(square) > 1):
            raise pf.InputError(
                f"{sheet.origin}: the columns {headers[0]!r} to {headers[-1]!r} hold a matrix, not "
                "sources of error. Take them out, and give them as correlation= or covariance=."
            )


def _require_proportional(sheet: Sheet, header: str, shifts: pf.Array, value: pf.Array) -> None:
    """A bare "norm" of 0.02 may be absolute, a fraction or a percentage. Only one can be seen."""
    used = (shifts != 0) & (value != 0)
    ratio = shifts[used] / value[used]
    if used.any() and (np.ptp(shifts[used]) == 0 or np.ptp(ratio) > 0.2 * abs(ratio).max()):
        raise pf.InputError(
            f"{sheet.origin}: is the normalisation error {header!r} in percent, a fraction or "
            f"absolute? Name it '{header} %', '{header} rel' or '{header} abs'."
        )

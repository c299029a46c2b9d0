"""Named columns that know where each row was written. Every table format is read into one."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

import pdfframe as pf

from ..questions import ask
from .cells import MISSING, decimal_marks, is_number, to_number, unescape

MAX_COLUMNS = 20_000
MAX_ROWS = 10_000_000
MAX_CELLS = 100_000_000
_LONGEST_PADDED_TEXT = 64


def check_size(origin: object, rows: int, columns: int) -> None:
    """Refuse a table past the limits."""
    limits = {"rows": MAX_ROWS, "columns": MAX_COLUMNS, "cells": MAX_CELLS}
    for (what, limit), count in zip(limits.items(), (rows, columns, rows * columns), strict=True):
        if count > limit:
            raise pf.InputError(f"{origin} is past the limit of {limit:,} {what}.")


@dataclass
class Sheet:
    """A column holds numbers, or else text, as objects or as a pandas Categorical."""

    origin: str
    #: Names the dataset, unless the user does.
    title: str
    columns: dict[str, pf.Array]
    #: The file and line of a row, for messages.
    where: Callable[[int], str]
    decimal: str | None = None
    #: The titles and comments that were passed over.
    notes: Sequence[str] = ()
    #: Whether the columns are no one else's.
    private: bool = True
    _factors: dict[str, tuple[pf.Array, list[str]]] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def require(self, good: pf.Array, problem: Callable[[int], str]) -> None:
        """Refuse the first row that is not good."""
        if not good.all():
            row = int(np.argmin(good))
            raise pf.InputError(f"{self.where(row)}: {problem(row)}")

    def find(self, names: Iterable[object]) -> list[str]:
        """The columns that the user means by these names, in any letter case."""
        folded = {re.sub("^(feature|label):", "", name).casefold(): name for name in self.columns}
        found = []
        for name in map(str, names):
            if name not in self.columns and name.casefold() not in folded:
                raise pf.InputError(f"{self.origin}: {pf.unknown('column', name, self.columns)}")
            found.append(name if name in self.columns else folded[name.casefold()])
        return found

    def rename(self, names: Mapping[str, object]) -> None:
        """Give some columns new names."""
        renamed = [str(names.get(name, name)) for name in self.columns]
        self.columns = named_columns(self.origin, renamed, list(self.columns.values()))
        self._factors.clear()

    def replace(self, name: str, column: pf.Array) -> None:
        self.columns[name] = column
        self._factors.pop(name, None)

    def holds_errors(self, name: str) -> bool:
        """Whether a column of text has cells such as ±0.1 or +0.2/-0.1."""
        return any(re.search(r"±|\+/?-|^\+\d.*-\d", cell) for cell in self.distinct(name)[1])

    def is_numeric(self, name: str) -> bool:
        """Whether most filled cells are numbers, so that the others are mistakes."""
        if self.columns[name].dtype.kind != "O":
            return self.columns[name].dtype != bool
        cells = self.distinct(name)[1]
        filled = [cell for cell in _spread(cells) if cell.casefold() not in MISSING]
        return bool(filled) and 2 * sum(map(is_number, filled)) >= len(filled)

    def numbers(self, name: str, optional: bool = False) -> pf.Array:
        """Finite numbers, with 5% as 0.05. If optional, an empty cell is NaN."""
        column = self.columns[name]
        if column.dtype.kind != "O":
            values = column.astype(float, copy=False)
            self.require(
                ~np.isinf(values) if optional else np.isfinite(values),
                lambda row: f"column {name!r} must hold a number, but it is {values[row]}.",
            )
            return values
        codes, cells = self.distinct(name)
        parsed = np.array([to_number(cell, self._mark or ".") for cell in cells], float)
        unsure = [self._mark is None and "," in cell and is_number(cell) for cell in cells]
        if any(unsure):
            row = int(np.argmax(np.array(unsure)[codes]))
            raise ask(
                f"{self.where(row)}: the comma of {cells[codes[row]]!r} in column {name!r} may "
                'mark decimals or thousands. Set decimal="," or decimal=".".',
                f"Which is the decimal mark, in a number such as {cells[codes[row]]}?",
                "decimal",
            )
        absent = np.array([optional and cell.casefold() in MISSING for cell in cells])
        self.require(
            (np.isfinite(parsed) | absent)[codes],
            lambda row: (
                f"column {name!r} must hold a number"
                f"{' with a decimal comma' if self._mark == ',' else ''}, but it is "
                f"{repr(cells[codes[row]][:40]) if cells[codes[row]] else 'empty'}."
            ),
        )
        return (parsed / [100 if cell.endswith("%") else 1 for cell in cells])[codes]

    def matrix(self, names: list[str]) -> pf.Array:
        """The numbers (row, column), with no copy if a parser left them side by side."""
        columns = [self.numbers(name) for name in names]
        block: Any = columns[0].base
        whole = isinstance(block, np.ndarray) and block.shape == (len(names), len(self))
        if whole and self.private and all(map(np.may_share_memory, block, columns)):
            return np.transpose(block)
        return np.stack(columns).T

    def in_percent(self, name: str) -> pf.Array:
        """Which cells carry a percent sign."""
        if self.columns[name].dtype.kind != "O":
            return np.zeros(len(self), bool)
        codes, cells = self.distinct(name)
        return np.array([cell.endswith("%") for cell in cells])[codes]

    def texts(self, name: str) -> pf.Array:
        """The cells as text."""
        codes, cells = self.distinct(name)
        # One long cell would set the width of every element of a padded array.
        padded = max(map(len, cells)) <= _LONGEST_PADDED_TEXT
        # Labels that look the same must be one group.
        same = (unicodedata.normalize("NFC", cell).replace("\xa0", " ") for cell in cells)
        return np.array(list(map(unescape, same)), str if padded else object).take(codes)

    def label(self, name: str) -> pf.Array:
        """The column as metadata: numbers if all its filled cells are, or else text."""
        column = self.columns[name]
        if column.dtype.kind != "O":
            return column.copy()
        if self.is_numeric(name):
            filled = [cell for cell in self.distinct(name)[1] if cell.casefold() not in MISSING]
            # Whole numbers that came as text have leading zeros or too many digits for a float.
            codes = any(re.fullmatch(r"0\d+|\d{16,}", cell) for cell in filled)
            if not codes and all(to_number(cell, self._mark or ".") is not None for cell in filled):
                return self.numbers(name, optional=True)
        return self.texts(name)

    def identities(self, name: str) -> pf.Array:
        """A column of point identities, each of which must be there, once."""
        points = self.label(name)
        if points.dtype.kind == "f" and are_whole(points):
            points = points.astype(int)
        self.require(
            ~pd.Index(points).duplicated(),
            lambda row: f"the point {str(points[row])!r} occurs more than once.",
        )
        self.require(~pd.isna(points) & (points != ""), lambda _: "the point has no identity.")
        return points

    def distinct(self, name: str) -> tuple[pf.Array, list[str]]:
        """Each different cell once, and its index for each row."""
        if name not in self._factors:
            column = self.columns[name]
            if isinstance(column, pd.Categorical):
                codes, cells = column.codes, column.categories
            else:
                codes, cells = pd.factorize(column, use_na_sentinel=False)
            self._factors[name] = codes, [str(cell).strip() for cell in cells.tolist()]
        return self._factors[name]

    @cached_property
    def _mark(self) -> str | None:
        """The decimal mark, or None if no cell settles it."""
        if self.decimal:
            return self.decimal
        marks: Counter[str] = Counter()
        for name, column in self.columns.items():
            if column.dtype.kind == "f":
                marks["."] += min(len(column), 100)
            elif column.dtype.kind == "O" and self.is_numeric(name):
                for cell in _spread(self.distinct(name)[1]):
                    marks.update(decimal_marks(cell))
        return marks.most_common(1)[0][0] if marks else None


def are_whole(values: pf.Array) -> bool:
    """Whether floats are integers written with a point."""
    return bool(((values == np.round(values)) & (abs(values) < 2**53)).all())


def _spread(cells: list[str]) -> list[str]:
    return cells[:: 1 + len(cells) // 100]


def named_columns(origin: str, names: list[str], arrays: list[pf.Array]) -> dict[str, pf.Array]:
    """Pair names with columns. Only the first may have no name, as a saved index has none."""
    columns: dict[str, pf.Array] = {}
    for number, (name, array) in enumerate(zip(names, arrays, strict=True)):
        if not name and array.dtype.kind == "O" and not any(map(str.strip, array)):
            continue
        if not name and columns:
            raise pf.InputError(f"{origin}: column {number + 1} has cells but no name.")
        if name in columns:
            raise pf.InputError(f"{origin}: two columns are named {name!r}.")
        columns[name] = array
    if not columns or not len(arrays[0]):
        raise pf.InputError(f"{origin} has no rows of data.")
    return columns


def coordinate_name(name: str) -> str:
    """A label's name, changed if a dataset or netCDF has another use for it."""
    taken = {"point", "source", "feature", "component", "direction", "member", "where", "additive"}
    for kind in "measurements", "table", "projection", "responses":
        taken |= pf.SCHEMAS[kind].keys() - {"dataset", "experiment"}
    return (
        f"{name}_label"
        if name in taken | {"uncorrelated", "covariance"}
        else name.replace("/", "_")
    )

"""Measurements of DIS from a HEPData table or a whole record."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from ..sheets.sheet import Sheet, check_size
from ..tables.error_columns import PERCENT, ErrorColumn
from ..tables.errors import symmetrised
from ..tables.measurement_table import MeasurementBuilder
from . import notation
from .choice import choose_tables, choose_variables
from .matrices import is_matrix, read_matrices, tables_named
from .points import Cells, points
from .record import files_beside, is_record, read_record, title_of
from .table import Row

_LONGEST_SOURCE = 50
#: As "stat (%)" does, and "norm 3%" does not.
_ENDS_IN_PERCENT = re.compile(rf"(?<![\d\s])\s*(?:{PERCENT.pattern})\s*$", re.IGNORECASE)


class HEPDataRecord(MeasurementBuilder):
    """DIS measurements from a HEPData table, or a record's folder or archive, in YAML or CSV."""

    key = "hepdata"
    priority = 1

    variable = param.String(None, doc="The dependent variable to read, if there are rival ones.")
    tables = param.List(doc="The names or numbers of the tables to read; all, if empty.")

    @classmethod
    def recognises(cls, path: Path) -> bool:
        return is_record(path)

    @classmethod
    def companions(cls, path: Path) -> list[Path]:
        return files_beside(path)

    def read(self, path: Path) -> xr.Dataset:
        record = read_record(path)
        tables = choose_tables(record, self.tables, path)
        plain = [table for table in tables if not is_matrix(table)]
        chosen = choose_variables(plain, self.variable, bool(self.observable), path)
        accepted = {str(name).casefold() for name in (*self.labels, *self.ignore)}
        found = [point for table, variable in chosen for point in points(table, variable, accepted)]
        if not found:
            raise pf.InputError(f"{path} has no rows of data.")
        sheet, errors = _sheet(found, str(path), title_of(path))
        rows = {row: number for number, (row, _) in enumerate(found)}
        given = self.given_matrices(sheet)
        matrices = [*given]
        # Records give one matrix in several forms, so a choice among them is final.
        for table in [*filter(is_matrix, tables)] or filter(is_matrix, record):
            named = tables_named(table, [other for other in record if not is_matrix(other)])
            if table in tables or (not given and any(other in tables for other in named)):
                variables = [v for t, v in chosen if t in (named or tables)]
                matrices += read_matrices(table, variables, rows) if variables else []
        # Tables that are loaded one by one share the sources of their record too.
        doi = re.search(r"hepdata\.\d+", chosen[0][0].doi)
        return self.measure(self.drop_ignored(sheet), errors, matrices, doi[0] if doi else "")


def _sheet(
    found: list[tuple[Row, Cells]], origin: str, title: str
) -> tuple[Sheet, dict[str, ErrorColumn]]:
    """The points, with a column of absolute errors for each label."""
    headers = list(dict.fromkeys(header for _, cells in found for header in cells))
    labels = list(dict.fromkeys(label for row, _ in found for label in row.errors))
    check_size(origin, len(found), len(headers) + 2 * len(labels))
    columns = {h: np.array([cells.get(h, "") for _, cells in found], object) for h in headers}
    for label in labels:
        # An error that a point does not list does not apply to it.
        sides = np.array([row.errors.get(label, ("0", "0")) for row, _ in found], object)
        columns[f"{label} +"], columns[f"{label} -"] = sides.T
    sheet = Sheet(origin, title, columns, lambda row: found[row][0].place)
    value, errors, shifts = sheet.numbers("value"), {}, {}
    for label in labels:
        relative = _ENDS_IN_PERCENT.search(label) is not None
        unit = 0.01 * value if relative else 1
        marked = [sheet.in_percent(f"{label} {side}") for side in "+-"]
        up, down = (
            sheet.numbers(f"{label} {side}") * np.where(percent, value, unit)
            for side, percent in zip("+-", marked, strict=True)
        )
        error = notation.error_column(label, relative or bool(np.any(marked)))
        name = label.removeprefix("sys,").strip() or label
        if len(name) > _LONGEST_SOURCE:
            name = f"{'norm' if error.kind == 'norm' else name[:30]} {pf.fingerprint(label)[:4]}"
        errors[label] = replace(error, name=name, signed=True)
        shifts[label] = symmetrised(up, down)
    for label in labels:
        del sheet.columns[f"{label} +"], sheet.columns[f"{label} -"]
        parts = [
            shifts[o] for o in labels if o != label and errors[o].kind in errors[label].includes
        ]
        # A total that its parts add up to tells nothing more.
        if not (parts and np.allclose(np.hypot.reduce(np.abs(parts)), abs(shifts[label]), 0.1, 0)):
            sheet.replace(label, shifts[label])
    return sheet, errors

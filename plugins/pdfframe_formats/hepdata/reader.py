"""Measurements of DIS from a HEPData table or a whole record."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from ..questions import ask
from ..sheets.sheet import Sheet, check_size
from ..tables.error_columns import PERCENT, ErrorColumn
from ..tables.errors import symmetrised
from ..tables.measurement_table import MeasurementBuilder
from ..tables.spellings import squeeze
from . import notation
from .matrices import is_matrix, read_matrices, tables_named
from .points import Cells, is_auxiliary, measures, points
from .record import ARCHIVE, is_record, read_record
from .table import Row, Table, Variable

_LONGEST_SOURCE = 50


class HEPDataRecord(MeasurementBuilder):
    """DIS measurements from a HEPData table, or a record's folder or archive, in YAML or CSV."""

    key = "hepdata"
    priority = 1

    variable = param.String(None, doc="The dependent variable to read, if there are rival ones.")
    tables = param.List(doc="The names or numbers of the tables to read; all, if empty.")

    @classmethod
    def recognises(cls, path: Path) -> bool:
        return is_record(path)

    def read(self, path: Path) -> xr.Dataset:
        record = read_record(path)
        tables = self._tables(record, path)
        chosen = self._variables([table for table in tables if not is_matrix(table)], path)
        accepted = {str(name).casefold() for name in (*self.labels, *self.ignore)}
        found = [point for table, variable in chosen for point in points(table, variable, accepted)]
        if not found:
            raise pf.InputError(f"{path} has no rows of data.")
        whole = path.absolute().parent if path.name == "submission.yaml" else path.absolute()
        title = (
            ARCHIVE.sub("", whole.name)
            if whole.is_dir() or ARCHIVE.search(whole.name)
            else whole.stem
        )
        sheet, errors = _sheet(found, str(path), title)
        rows = {row: number for number, (row, _) in enumerate(found)}
        matrices = self.given_matrices(sheet)
        for table in filter(is_matrix, record):
            named = tables_named(table, [other for other in record if not is_matrix(other)])
            if table in tables or any(other in tables for other in named):
                variables = [v for t, v in chosen if t in (named or tables)]
                matrices += read_matrices(table, variables, rows) if variables else []
        # Tables that are loaded one by one share the sources of their record too.
        doi = re.search(r"hepdata\.\d+", chosen[0][0].doi)
        return self.measure(self.drop_ignored(sheet), errors, matrices, doi[0] if doi else "")

    def _tables(self, record: list[Table], path: Path) -> list[Table]:
        by_name = {squeeze(table.name).removeprefix("table"): table for table in record}
        keys = [squeeze(str(name)).removeprefix("table") for name in self.tables]
        for name in (
            name for name, key in zip(self.tables, keys, strict=True) if key not in by_name
        ):
            raise pf.InputError(f"{path}: {pf.unknown('table', name, [t.name for t in record])}")
        return [by_name[key] for key in keys] or record

    def _variables(self, tables: list[Table], path: Path) -> list[tuple[Table, Variable]]:
        """Those to read. Two observables of one reaction are mostly the same events."""
        found = [(t, v) for t in tables for v in t.variables if not is_auxiliary(v)]
        names = list(dict.fromkeys(variable.name for _, variable in found))
        if self.variable:
            wanted = squeeze(self.variable)
            spellings = {n: (squeeze(n), squeeze(notation.name_and_unit(n)[0])) for n in names}
            found = [(t, v) for t, v in found if wanted in spellings[v.name]]
            if not found:
                raise pf.InputError(f"{path}: {pf.unknown('variable', self.variable, names)}")
        unknown = [v.name for _, v in found if not notation.observable(v.name)]
        if unknown and len({v.name for _, v in found}) > 1:
            raise _choose(path, f"{unknown[0]!r} cannot be predicted", names)
        if unknown and not self.observable:
            raise pf.InputError(
                f"{path}: the variable {unknown[0]!r} is not an observable that pdfframe knows. If "
                "it is one under another name, say which with observable=."
            )
        rivals = defaultdict(list)
        for table, variable in found:
            said = measures(table, variable)
            flavour = re.findall("charm|bottom", said["observable"])
            key = said["target"], said["process"] == "CC", *flavour
            as_f2 = said["observable"] == "sigma_r" and squeeze(variable.name).startswith("f2")
            rivals[key].append((table, variable, said["observable"], as_f2))
        chosen = set()
        for group in rivals.values():
            if any(observable == "F2" for _, _, observable, _ in group):
                group = [each for each in group if not each[3]]  # F2 with R = 0 gives way to F2.
            if len({(o, (notation.observable(v.name) or {}).get("r")) for _, v, o, _ in group}) > 1:
                names = list(dict.fromkeys(variable.name for _, variable, *_ in group))
                raise _choose(path, "these may be the same events", names)
            chosen |= {variable for _, variable, *_ in group}
        return [(table, variable) for table, variable in found if variable in chosen]


def _choose(path: Path, reason: str, names: list[str]) -> pf.InputError:
    return ask(
        f"{path}: {reason}. Choose one of {names} with variable=, or choose with tables=.",
        "Which quantity is to be read?",
        "variable",
        choices={"variable": names},
    )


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
        unit = (
            0.01 * value
            if re.search(rf"(?<![\d\s])\s*(?:{PERCENT.pattern})\s*$", label, re.I)
            else 1
        )
        marked = [sheet.in_percent(f"{label} {side}") for side in "+-"]
        up, down = (
            sheet.numbers(f"{label} {side}") * np.where(percent, value, unit)
            for side, percent in zip("+-", marked, strict=True)
        )
        error = notation.error_column(label, bool(np.ndim(unit) or np.any(marked)))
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

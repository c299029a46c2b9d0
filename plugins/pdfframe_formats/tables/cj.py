"""The CSV files of the CJ collaboration's database of DIS data (arXiv:2309.16851)."""

import re
from pathlib import Path

import numpy as np
import xarray as xr

import pdfframe as pf

from ..sheets.sheet import Sheet
from ..text import first_lines
from .error_columns import PARTS, ErrorColumn, parse_error
from .measurement_table import MeasurementTable
from .spellings import squeeze
from .tabular import is_table_file

_ERROR = re.compile(r"(.+)[_ ]([uc])", re.IGNORECASE)


class CJDatabase(MeasurementTable):
    """Measurements from a table of the CJ database."""

    key = "cj"
    priority = -5

    @classmethod
    def recognises(cls, path: Path) -> bool:
        for line in first_lines(path)[:20] if is_table_file(path) else []:
            words = {cell.strip() for cell in re.split(r'[,;\t"]', line.lower())}
            if {"obs", "value", "target"} <= words and any(map(_ERROR.fullmatch, words)):
                return True
        return False

    def build(self, sheet: Sheet) -> xr.Dataset:
        headers = {squeeze(name): name for name in sheet.columns}
        if {"obs", "target"} <= headers.keys():
            _restate_reactions(sheet, headers)
        errors = {name: _error(name) for name in sheet.columns if _ERROR.fullmatch(name)}
        return self.measure(sheet, errors, self.given_matrices(sheet))


def _error(header: str) -> ErrorColumn:
    """_u marks an uncorrelated error, _c a correlated one, and % one in percent."""
    name = re.sub(r"[%*]", "", header[:-2])
    fraction = 0.01 if "%" in header else None
    if header[-1].lower() == "c":
        return ErrorColumn("norm" if "norm" in name.lower() else "correlated", name, True, fraction)
    if (error := parse_error(name)) and error.kind == "total":
        return ErrorColumn("error", name, True, fraction, includes=PARTS["error"])
    return ErrorColumn("stat" if "stat" in name.lower() else "uncorrelated", name, True, fraction)


def _restate_reactions(sheet: Sheet, headers: dict[str, str]) -> None:
    """The database puts a ratio in the target, and calls photon exchange a neutral current."""

    def cells(name: str) -> pf.Array:
        codes, distinct = sheet.distinct(headers[name])
        return np.array([cell.lower() for cell in distinct], object)[codes]

    f2 = cells("obs") == "f2"
    ratio = f2 & (cells("target") == "d/p")
    changes = [("obs", ratio, "F2d/F2p"), ("target", ratio, "d")]
    changes += [("current", f2 & (cells("current") == "nc"), "")] if "current" in headers else []
    for name, rows, text in changes:
        sheet.replace(
            headers[name], np.where(rows, text, sheet.columns[headers[name]].astype(object))
        )

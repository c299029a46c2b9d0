"""The CSV files of the CJ collaboration's database of DIS data (arXiv:2309.16851)."""

import re
from pathlib import Path

import numpy as np
import xarray as xr

from ..sheets.sheet import Sheet
from ..text import first_lines
from .error_columns import parse_error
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
        return super().build(sheet)

    def own_name(self, header: str) -> str:
        return _error_name(header) if _ERROR.fullmatch(header) else header


def _error_name(header: str) -> str:
    """_u marks an uncorrelated error, _c a correlated one, and % one in percent."""
    name = re.sub(r"[%*]", "", header[:-2])
    if header[-1].lower() == "u":
        kind = "stat" if "stat" in name.lower() else "uncor"
        if (error := parse_error(name)) and error.kind == "total":
            kind = "error"
    else:
        kind = "cor mult" if "norm" in name.lower() else "cor"
    return f"{kind}{' %' if '%' in header else ''}:{name}"


def _restate_reactions(sheet: Sheet, headers: dict[str, str]) -> None:
    """The database puts a ratio in the target, and calls photon exchange a neutral current."""
    observable, target = (sheet.columns[headers[name]].astype(str) for name in ("obs", "target"))
    f2 = np.char.lower(np.char.strip(observable)) == "f2"
    ratio = f2 & (np.char.lower(np.char.strip(target)) == "d/p")
    sheet.columns[headers["obs"]] = np.where(ratio, "F2d/F2p", observable).astype(object)
    sheet.columns[headers["target"]] = np.where(ratio, "d", target).astype(object)
    if "current" in headers:
        current = sheet.columns[headers["current"]].astype(str)
        photon = f2 & (np.char.lower(np.char.strip(current)) == "nc")
        sheet.columns[headers["current"]] = np.where(photon, "", current).astype(object)

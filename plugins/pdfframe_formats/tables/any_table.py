"""The reader of last resort, which tells measurements from other tables by their header."""

from collections.abc import Iterable
from pathlib import Path

import xarray as xr

import pdfframe as pf

from ..sheets.sheet import Sheet
from .error_columns import parse_error
from .frames import IN_MEMORY
from .measurement_table import MeasurementTable
from .numeric_table import NumericTable, declared_kind
from .spellings import meaning
from .tabular import is_table_file


def looks_like_measurements(names: Iterable[str]) -> bool:
    """Whether a header has two of x, Q², a value and an error, so that a slip leaves it so."""
    names = list(names)
    if declared_kind(names):
        return False
    meanings = [meaning(name) for name in names]
    signs = {each.role for each in meanings} & {"x", "q", "q2", "value", "sigma"}
    signs |= {"observable" for each in meanings if each.observable and len(signs) > 1}
    errors = (parse_error(name) for name in names)
    if any(error and error.kind != "total" for error in errors):
        signs.add("error")
    return len(signs) > 2 or (len(signs) == 2 and not signs.isdisjoint({"q2", "error"}))


class AnyTable(MeasurementTable, NumericTable):
    """Measurements if the header or the options say so, and otherwise a table of numbers."""

    key = "columns"
    priority = -10

    @classmethod
    def recognises(cls, path: Path) -> bool:
        return is_table_file(path)

    @classmethod
    def converts(cls, thing: object) -> bool:
        return isinstance(thing, IN_MEMORY)

    def build(self, sheet: Sheet) -> xr.Dataset:
        particular = MeasurementTable.declared().keys() - NumericTable.declared().keys()
        given = (getattr(self, option) for option in particular)
        asked = any(
            value if isinstance(value, list | dict) else value is not None for value in given
        )
        if asked or (not self.features and looks_like_measurements(sheet.columns)):
            if self.features:
                raise pf.InputError(f"{sheet.origin}: features= is not an option of measurements.")
            return MeasurementTable.build(self, sheet)
        return NumericTable.build(self, sheet)

"""What the readers of general tables share: their containers and the options for them."""

from pathlib import Path
from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from ..sheets.delimited import read_delimited
from ..sheets.sheet import Sheet
from ..sheets.workbook import read_workbook
from .frames import sheet_of

_WORKBOOKS = (".xlsx", ".xlsm", ".ods", ".xls")
#: The last column of what we write, by which a file that lost rows is known.
ROW_COUNT = "rows in file"
_SUMMARIES = ("total", "totals", "sum", "grand total", "mean", "average")
_TEXTS = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data")


def is_table_file(path: Path) -> bool:
    return path.suffix.lower() in _WORKBOOKS + _TEXTS and path.is_file()


def read_sheet(
    path: Path, name: str | None = None, header: bool | None = None, decimal: str | None = None
) -> Sheet:
    """The table in a spreadsheet or a text file."""
    if path.suffix.lower() in _WORKBOOKS:
        return read_workbook(path, name, header, decimal)
    return read_delimited(path, header, decimal)


class ColumnReader(pf.Reader):
    """A reader that gets named columns."""

    labels = param.List(doc="Columns to keep as metadata of the points.")
    ignore = param.List(doc="Columns to leave out.")

    def drop_ignored(self, sheet: Sheet) -> Sheet:
        for name in [*sheet.find(self.ignore), ROW_COUNT]:
            sheet.columns.pop(name, None)
        if not sheet.columns:
            raise pf.InputError(f"{sheet.origin}: every column is ignored.")
        return sheet


class TabularReader(ColumnReader):
    """Takes the columns from text, a spreadsheet or an object in memory."""

    sheet = param.String(None, doc="The sheet of a spreadsheet that has several tables.")
    header = param.Boolean(
        None, doc="Whether the columns have a row of names; by default that is worked out."
    )
    decimal = param.Selector(
        default=None,
        objects=[None, ".", ","],
        label="Decimal mark",
        doc="Needed only if no number in the table settles it, as 1,234 does not.",
    )

    def read(self, path: Path) -> xr.Dataset:
        sheet = read_sheet(path, self.sheet, self.header, self.decimal)
        if ROW_COUNT in sheet.columns.keys() - set(sheet.find(self.ignore)):
            written = sheet.numbers(ROW_COUNT)[0]
            if len(sheet) < written:
                raise pf.InputError(
                    f"{path} was written with {written:.0f} rows, but has {len(sheet)}. It is cut "
                    f"off. If you took rows out, delete the column {ROW_COUNT!r} too."
                )
        return self.finish(sheet)

    def build(self, sheet: Sheet) -> xr.Dataset:
        raise NotImplementedError

    def convert(self, thing: Any) -> xr.Dataset:
        return self.finish(sheet_of(thing))

    def finish(self, sheet: Sheet) -> xr.Dataset:
        sheet.decimal = self.decimal or sheet.decimal
        _refuse_totals(sheet)
        return self.build(self.drop_ignored(sheet))


def _refuse_totals(sheet: Sheet) -> None:
    last = {name: str(column[-1]).strip(" :").casefold() for name, column in sheet.columns.items()}
    if len(sheet) < 3 or set(last.values()).isdisjoint(_SUMMARIES):
        return
    for name in filter(sheet.is_numeric, last):
        cells = sheet.label(name)
        if cells.dtype.kind not in "if" or not cells[-1]:
            continue
        if np.isclose(cells[-1], [cells[:-1].sum(), cells[:-1].mean()], 1e-3).any():
            raise pf.InputError(
                f"{sheet.where(len(sheet) - 1)}: this row holds totals or means. Delete it."
            )

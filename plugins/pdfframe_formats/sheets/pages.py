"""The cells of .xlsx and .ods files as text. A cell shown as 1.8% holds 0.018, and reads "1.8%"."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import repeat
from typing import IO, Any, NamedTuple
from xml.etree import ElementTree
from zipfile import ZipFile

from .sheet import MAX_COLUMNS

_OFFICE, _TABLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{n}:1.0}}" for n in ("office", "table")
)


class Page(NamedTuple):
    title: str
    visible: bool
    rows: Callable[[], Iterator[list[str]]]


def xlsx_pages(file: IO[bytes]) -> list[Page]:
    import openpyxl

    book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    return [Page(p.title, p.sheet_state == "visible", partial(_xlsx_rows, p)) for p in book]


def _xlsx_rows(page: Any) -> Iterator[list[str]]:
    page.reset_dimensions()  # The size that a sheet states is often wrong.
    return ([_xlsx_text(cell) for cell in row] for row in page.iter_rows())


def _xlsx_text(cell: Any) -> str:
    if cell.value is None:
        return ""
    shown = cell.number_format.partition(";")[0] if cell.data_type == "n" else ""
    if "%" not in shown:
        return str(cell.value)
    only_a_sign = "\\%" in shown or '%"' in shown
    return f"{cell.value * (1 if only_a_sign else 100):.15g}%"


def ods_pages(file: IO[bytes]) -> list[Page]:
    # pandas and calamine read the format, but do not tell which cells are percentages.
    tables = ElementTree.fromstring(ZipFile(file).read("content.xml")).iter(f"{_TABLE}table")
    return [
        Page(table.get(f"{_TABLE}name", ""), True, partial(_ods_rows, table)) for table in tables
    ]


def _ods_rows(table: ElementTree.Element) -> Iterator[list[str]]:
    """Runs of equal cells and rows are stored once. The last runs fill the sheet with nothing."""
    gap = 0
    for row in table.iter(f"{_TABLE}table-row"):
        cells: list[str] = []
        column = 0
        for cell in row:
            times = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
            if text := _ods_text(cell):
                if column + times > MAX_COLUMNS:
                    raise ValueError("a row is too long")
                cells += [""] * (column - len(cells)) + [text] * times
            column += times
        times = int(row.get(f"{_TABLE}number-rows-repeated", 1))
        if cells:
            yield from repeat([], gap)
            yield from repeat(cells, times)
        gap = 0 if cells else gap + times


def _ods_text(cell: ElementTree.Element) -> str:
    shown = " ".join("".join(paragraph.itertext()) for paragraph in cell.iterfind("{*}p"))
    kind = cell.get(f"{_OFFICE}value-type")
    if kind == "percentage":
        return f"{100 * float(cell.attrib[f'{_OFFICE}value']):.15g}%"
    if kind == "float" and not shown.startswith(("#", "Err:")):
        return cell.attrib[f"{_OFFICE}value"] + "%" * shown.endswith("%")
    return shown

"""Tables in .xlsx spreadsheets."""

import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pdfframe as pf

from ..questions import ask
from .cells import is_number
from .delimited import HEAD_LINES, parse_lines
from .sheet import Sheet

MAX_UNPACKED_BYTES = 100_000_000
MAX_WORKBOOK_CELLS = 3_000_000


def read_workbook(path: Path, name: str | None, header: bool | None = None) -> Sheet:
    """The table on the named sheet, or on the only one that holds numbers."""
    import openpyxl

    # A damaged archive or its XML can raise nearly anything.
    try:
        with path.open("rb") as file, warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")
            if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > (
                MAX_UNPACKED_BYTES
            ):
                raise _too_large(path, f"{MAX_UNPACKED_BYTES:,} bytes unpacked")
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
            page = _choose(book.worksheets, name, path)
            lines = [_line(row) for row in _rows(page, path)]
    except pf.InputError:
        raise
    except Exception as error:
        raise pf.InputError(
            f"{path} is cut off, locked by a password or not an .xlsx file ({error})."
        ) from None
    width = max((line.count("\t") for line in lines), default=0)
    if width * len(lines) > MAX_WORKBOOK_CELLS:
        raise _too_large(path, f"{MAX_WORKBOOK_CELLS:,} cells")
    lines = [line + "\t" * (width - line.count("\t")) for line in lines]
    title = path.stem if name is None else f"{path.stem} {page.title}"
    return parse_lines(lines, "\t", header, f"{path}, sheet {page.title}", title, "row")


def _too_large(path: Path, limit: str) -> pf.InputError:
    return pf.InputError(f"{path} is past the limit of {limit}. Save the sheet as CSV.")


def _choose(pages: list[Any], name: str | None, path: Path) -> Any:
    if name is not None:
        for page in pages:
            if page.title.casefold() == name.casefold():
                return page
        raise pf.InputError(f"{path}: {pf.unknown('sheet', name, [p.title for p in pages])}")
    tables = [page for page in pages if page.sheet_state == "visible" and _has_numbers(page, path)]
    if len(tables) > 1:
        titles = ", ".join(repr(page.title) for page in tables)
        message = f"{path} has several tables. Choose one with sheet=: {titles}."
        names = {"sheet": [page.title for page in tables]}
        raise ask(message, "Which sheet holds the table?", "sheet", choices=names)
    return (tables or pages)[0]


def _has_numbers(page: Any, path: Path) -> bool:
    return any(any(map(is_number, row)) for row in islice(_rows(page, path), HEAD_LINES))


def _rows(page: Any, path: Path) -> Iterator[list[str]]:
    page.reset_dimensions()  # The size that a sheet states is often wrong.
    cells = 0
    for row in page.iter_rows():
        cells += len(row) + 1
        if cells > MAX_WORKBOOK_CELLS:
            raise _too_large(path, f"{MAX_WORKBOOK_CELLS:,} cells")
        yield [_text(cell) for cell in row]


def _text(cell: Any) -> str:
    if cell.value is None:
        return ""
    # A cell shown as 1.8% holds 0.018.
    if cell.data_type == "n" and cell.number_format.endswith("%"):
        if not cell.number_format.endswith("\\%"):
            return f"{100 * cell.value:.15g}%"
        return f"{cell.value}%"
    return " ".join(str(cell.value).split())


def _line(row: list[str]) -> str:
    quoted = ('"' + cell.replace('"', '""') + '"' if '"' in cell else cell for cell in row)
    return "\t".join(quoted).rstrip("\t")

"""Tables in spreadsheets."""

import warnings
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from zipfile import ZipFile

import pdfframe as pf

from ..questions import ask
from .cells import is_number
from .delimited import HEAD_LINES, parse_lines
from .pages import Page, ods_pages, xlsx_pages
from .rows import as_lines
from .sheet import Sheet

MAX_UNPACKED_BYTES = 100_000_000
MAX_WORKBOOK_CELLS = 3_000_000


def read_workbook(path: Path, name: str | None, header: bool | None, decimal: str | None) -> Sheet:
    """The table on the named sheet, or on the only one that holds numbers."""
    if path.suffix.lower() == ".xls":
        raise pf.InputError(f"{path} is in the format of Excel 97. Save it as .xlsx or CSV.")
    # A damaged archive or its XML can raise nearly anything.
    try:
        with path.open("rb") as file, warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")
            if sum(part.file_size for part in ZipFile(file).infolist()) > MAX_UNPACKED_BYTES:
                raise _too_large(path, f"{MAX_UNPACKED_BYTES:,} bytes unpacked")
            pages = ods_pages(file) if path.suffix.lower() == ".ods" else xlsx_pages(file)
            page = _choose(pages, name, path)
            lines = [_line(row) for row in _rows(page, path)]
    except pf.InputError:
        raise
    except Exception as error:
        raise pf.InputError(
            f"{path} is cut off, locked by a password or not an .xlsx or .ods file ({error})."
        ) from None
    width = max((line.count("\t") for line in lines), default=0)
    if width * len(lines) > MAX_WORKBOOK_CELLS:
        raise _too_large(path, f"{MAX_WORKBOOK_CELLS:,} cells")
    table = as_lines("\n".join(line + "\t" * (width - line.count("\t")) for line in lines))
    title = path.stem if name is None else f"{path.stem} {page.title}"
    origin = f"{path}, sheet {page.title}"
    return parse_lines(table, "\t", header, decimal, origin, title, "row")[0]


def _too_large(path: Path, limit: str) -> pf.InputError:
    return pf.InputError(f"{path} is past the limit of {limit}. Save the sheet as CSV.")


def _choose(pages: list[Page], name: str | None, path: Path) -> Page:
    if name is not None:
        for page in pages:
            if page.title.casefold() == name.casefold():
                return page
        raise pf.InputError(f"{path}: {pf.unknown('sheet', name, [p.title for p in pages])}")
    tables = [page for page in pages if page.visible and _has_numbers(page, path)]
    if len(tables) > 1:
        titles = [page.title for page in tables]
        raise ask(
            f"{path} has several tables. Choose one with sheet=: {', '.join(map(repr, titles))}.",
            "Which sheet holds the table?",
            "sheet",
            choices={"sheet": titles},
        )
    return (tables or pages)[0]


def _has_numbers(page: Page, path: Path) -> bool:
    return any(any(map(is_number, row)) for row in islice(_rows(page, path), HEAD_LINES))


def _rows(page: Page, path: Path) -> Iterator[list[str]]:
    cells = 0
    for row in page.rows():
        cells += len(row) + 1
        if cells > MAX_WORKBOOK_CELLS:
            raise _too_large(path, f"{MAX_WORKBOOK_CELLS:,} cells")
        yield [" ".join(cell.split()) for cell in row]


def _line(row: list[str]) -> str:
    quoted = ('"' + cell.replace('"', '""') + '"' if '"' in cell else cell for cell in row)
    return "\t".join(quoted).rstrip("\t")

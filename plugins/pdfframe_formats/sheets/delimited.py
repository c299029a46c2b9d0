"""Tables in text files: CSV, TSV and columns between blanks."""

import csv
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

import pdfframe as pf

from ..text import read_lines
from .cells import decimal_marks
from .layout import Layout, find_header, find_separator, is_comment, split
from .sheet import Sheet, check_size, named_columns

HEAD_LINES = 200
_HEAD_CHARACTERS = 300_000
_CHUNK_CELLS = 1_000_000
_FILLED = re.compile(r'[^\s,;|"\x1a]')
_RULE = re.compile(r"[-=+|:#\s]*")
_ZERO_PADDED = re.compile(r"\s*0\d+\s*")


def read_delimited(path: Path, header: bool | None = None) -> Sheet:
    """The table in a text file."""
    lines = read_lines(path)
    if lines and re.fullmatch(r'"?sep=."?\s*', lines[0]):
        lines[0] = ""
    separator = find_separator(lines[:HEAD_LINES])
    if separator and any(line.count('"') % 2 for line in lines if '"' in line):
        _join_quoted(lines, separator, path)
    return parse_lines(lines, separator, header, str(path), path.stem, "line")


def _join_quoted(lines: list[str], separator: str, path: Path) -> None:
    """Move the rest of a cell that spans lines up to its first one, so line numbers hold."""
    text = ("\n" if line.count('"') % 2 and line.startswith("#") else line for line in lines)
    reader = csv.reader([*text, "\n"], delimiter=separator, skipinitialspace=True)
    start = 0
    try:
        for _ in reader:
            end = reader.line_num
            if end > start + 1:
                if end > len(lines):
                    raise csv.Error
                lines[start:end] = ["".join(lines[start:end]), *[""] * (end - start - 1)]
            start = end
    except csv.Error:
        raise pf.InputError(
            f"{path}, line {start + 1}: a quotation mark is not closed. Is the file cut off?"
        ) from None


def parse_lines(
    lines: list[str],
    separator: str | None,
    header: bool | None,
    origin: str,
    title: str,
    unit: str,
) -> Sheet:
    """The table in these lines, of which messages call the first "`unit` 1"."""
    filled = [number for number, line in enumerate(lines) if _FILLED.search(line)]
    filled = [number for number in filled if not _is_rule(lines[number])]
    if not filled:
        raise pf.InputError(f"{origin} is empty.")
    longest = max(len(lines[number]) for number in filled[:HEAD_LINES])
    head = filled[: min(HEAD_LINES, max(20, _HEAD_CHARACTERS // longest))]
    check_size(origin, 1, max(len(lines[number].split(separator)) for number in head))
    places = [f"{origin}, {unit} {number + 1}" for number in head]
    layout = find_header([lines[number] for number in head], places, separator, header)
    numbers = filled[layout.first_row :]
    comments = [number for number in numbers if "#" in lines[number] and is_comment(lines[number])]
    if comments:
        numbers = np.setdiff1d(numbers, comments).tolist()
    check_size(origin, len(numbers), len(layout.names))
    if not numbers:
        raise pf.InputError(f"{origin} has no rows of data.")

    def where(row: int) -> str:
        return f"{origin}, {unit} {numbers[row] + 1}"

    rows = [lines[number] for number in numbers]
    if separator and f'{separator} "' in lines[head[layout.first_row - 1]] + rows[0]:
        rows = [_tight(row, separator) for row in rows]
    arrays = parse_rows(rows, separator, len(layout.names), where)
    sheet = Sheet(origin, title, named_columns(origin, layout.names, arrays), where)
    sheet.notes = [lines[number] for number in [*head[: max(layout.first_row - 1, 0)], *comments]]
    for number in comments:
        _check_comment(sheet, layout, lines[number], separator, f"{unit} {number + 1}")
    return sheet


def _is_rule(line: str) -> bool:
    return ("---" in line or "===" in line) and _RULE.fullmatch(line) is not None


def _tight(row: str, separator: str) -> str:
    """The row without blanks before its quotation marks, which NumPy would take for text."""
    return separator.join('"' + cell.replace('"', '""') + '"' for cell in split(row, separator))


def _check_comment(
    sheet: Sheet, layout: Layout, line: str, separator: str | None, place: str
) -> None:
    names = split(line.lstrip("# "), separator)
    known = len({*names} & {*layout.names} - {""})
    if len(names) == len(layout.names) < 2 * known + 1 and known > 1 and names != layout.names:
        raise pf.InputError(
            f"{sheet.origin}, {place}: this comment is the header of another table. Put each "
            "table in a file of its own."
        )
    first, cells = next(iter(sheet.columns)), split(line, separator)
    like_data = len(cells) == len(layout.names) and re.match(r"#\S", cells[0])
    if like_data and (not sheet.is_numeric(first) or re.match(r"#[A-Z#]", cells[0])):
        raise pf.InputError(
            f"{sheet.origin}, {place}: {cells[0]!r} may be a cell or start a comment. Put a blank "
            "after the # of a comment, or an apostrophe before that of a label."
        )


def parse_rows(
    rows: list[str], separator: str | None, width: int, where: Callable[[int], str]
) -> list[pf.Array]:
    """Columns of integers, floats or text: the first of these that holds every cell."""

    def load(some: list[str], types: Sequence[Any]) -> list[pf.Array]:
        layout = np.dtype([("", kind) for kind in types])
        table = np.loadtxt(some, layout, None, separator, quotechar='"', ndmin=1)
        if len(table) != len(some):
            raise ValueError("a quotation mark joins rows")
        return [table[name] for name in layout.names or ()]

    def cells_of(start: int, count: int) -> list[pf.Array]:
        try:
            return load(rows[start : start + count], [object] * width)
        except ValueError:
            for row in range(start, min(start + count, len(rows))):
                _check_width(rows[row], separator, width, where(row), row == len(rows) - 1)
            raise pf.InputError(f"{where(start)} or below: a quotation mark is astray.") from None

    step = max(10, _CHUNK_CELLS // width)
    sample = cells_of(0, 100 if width < 200 else 10)
    types = [_narrowest(cells) for cells in sample]
    words = (cells for cells, kind in zip(sample, types, strict=True) if kind is object)
    if any("," in decimal_marks(cell.strip()) for cells in words for cell in cells):
        # Beside decimal commas, 1.234 may be a thousand and more.
        types = [object if kind is float else kind for kind in types]
    pieces = []
    with pf.progress("Reading the table", len(rows)) as report:
        start = 0
        while start < len(rows):
            try:
                pieces.append(load(rows[start : start + step], types))
                start += step
            except ValueError:
                found = map(_narrowest, cells_of(start, step))
                wider = [max(pair, key=_TYPES.index) for pair in zip(types, found, strict=True)]
                wider = wider if wider != types else [object] * width
                if wider.count(object) > types.count(object):
                    pieces, start = [], 0
                types = wider
            report(start)
    return [np.concatenate(column) for column in zip(*pieces, strict=True)]


_TYPES = (np.int64, float, object)


def _narrowest(cells: pf.Array) -> Any:
    if any(map(_ZERO_PADDED.fullmatch, cells)) or "_" in "".join(cells):
        return object
    for kind in np.int64, float:
        try:
            cells.astype(kind)
        except ValueError:
            continue
        except OverflowError:
            break
        return kind
    return object


def _check_width(row: str, separator: str | None, width: int, place: str, last: bool) -> None:
    found = len(split(row, separator))
    if found != width:
        cause = " The file is cut off, or ends in a note: start that with #."
        raise pf.InputError(
            f"{place}: the table has {width} columns, but this row has {found}."
            f"{cause if last and found < width else ''}"
        )

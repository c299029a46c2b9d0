"""Tables in text files: CSV, TSV and columns between blanks."""

import csv
import re
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

import pdfframe as pf

from ..text import MAX_TEXT_BYTES, decode, read_text
from .layout import Layout, find_header, find_separator, split
from .rows import MAX_LINE_BYTES, Lines, as_lines, parse_file, parse_rows
from .sheet import MAX_CELLS, Sheet, check_size, named_columns

HEAD_LINES = 200
_HEAD_CHARACTERS = 300_000
_EMPTY_OR_RULED = r'^([\s\p{Z},;|"\x1a]*|[-=+|:#\s]*(---|===)[-=+|:#\s]*|"?sep=.["\s]*)$'


def read_delimited(path: Path, header: bool | None = None, decimal: str | None = None) -> Sheet:
    """The table in a text file."""
    by_line = cache(lambda: _parse(read_text(path), path, header, decimal)[0])
    if path.is_file() and MAX_LINE_BYTES < path.stat().st_size <= MAX_TEXT_BYTES:
        with suppress(pf.InputError, pa.ArrowInvalid):
            if sheet := _read_regular(path, header, decimal):
                return replace(sheet, where=lambda row: by_line().where(row))
    return by_line()


def _read_regular(path: Path, header: bool | None, decimal: str | None) -> Sheet | None:
    """A large file at one go, which takes half the time, if it goes on as it begins."""
    with path.open("rb") as file:
        start = b"".join(file.readline(MAX_LINE_BYTES) for _ in range(2 * HEAD_LINES))
    head, separator, skipped = _parse(decode(start), path, header, decimal)
    like = list(head.columns.values())
    too_large = len(head) * len(like) * path.stat().st_size / len(start) > MAX_CELLS
    if too_large or not separator or all(column.dtype.kind == "O" for column in like):
        return None
    arrays = parse_file(path, skipped, separator, like, head.decimal)
    check_size(path, len(arrays[0]), len(arrays))
    texts = (array.categories for array in arrays if isinstance(array, pd.Categorical))
    if any(each.str.contains(r"^\s*#|[\r\n\x00]").any() for each in texts):
        return None
    if [str(array[0]) for array in arrays] != [str(array[0]) for array in like]:
        return None
    return replace(head, columns=dict(zip(head.columns, arrays, strict=True)))


def _parse(
    text: str, path: Path, header: bool | None, decimal: str | None
) -> tuple[Sheet, str | None, int]:
    """The table, its separator, and the number of lines above its rows."""
    lines = as_lines(text)
    if pc.max(pc.binary_length(lines)).as_py() > MAX_LINE_BYTES:
        raise pf.InputError(f"{path} is past the limit of {MAX_LINE_BYTES:,} bytes a line.")
    head = lines[:HEAD_LINES]
    separator = find_separator(head.filter(~_match(head, _EMPTY_OR_RULED)).to_pylist())
    if separator and '"' in text and (pc.count_substring(lines, '"').to_numpy() % 2).any():
        lines = pa.array(_join_quoted(lines.to_pylist(), separator, path), lines.type)
    sheet, skipped = parse_lines(lines, separator, header, decimal, str(path), path.stem, "line")
    return sheet, separator, skipped


def _join_quoted(lines: list[str], separator: str, path: Path) -> list[str]:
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
    return lines


def parse_lines(
    lines: Lines,
    separator: str | None,
    header: bool | None,
    decimal: str | None,
    origin: str,
    title: str,
    unit: str,
) -> tuple[Sheet, int]:
    """The table, and the number of lines above its rows. Messages call a line a `unit`."""
    check_size(origin, len(lines), 1)
    empty, comment = _match(lines, _EMPTY_OR_RULED), _match(lines, r"^\s*#")
    filled = np.flatnonzero(~empty)
    if not len(filled):
        raise pf.InputError(f"{origin} is empty.")
    head = lines.take(filled[:HEAD_LINES]).to_pylist()
    head = head[: max(20, _HEAD_CHARACTERS // max(map(len, head)))]
    check_size(origin, 1, max(len(line.split(separator)) for line in head))
    places = [f"{origin}, {unit} {number + 1}" for number in filled[: len(head)]]
    layout = find_header(head, places, separator, header)
    body = filled[layout.first_row :]
    comments, numbers = body[comment[body]], body[~comment[body]]
    if layout.first_row:  # Tables that were joined end to end repeat their header.
        again = pc.equal(lines, head[layout.first_row - 1]).to_numpy(False)
        numbers = numbers[~again[numbers]]
    check_size(origin, len(numbers), len(layout.names))
    if not len(numbers):
        raise pf.InputError(f"{origin} has no rows of data.")

    def where(row: int) -> str:
        return f"{origin}, {unit} {numbers[row] + 1}"

    rows = lines.take(numbers)
    arrays, decimal = parse_rows(rows, separator, len(layout.names), where, decimal)
    notes = lines.take(comments).to_pylist()
    columns = named_columns(origin, layout.names, arrays)
    sheet = Sheet(
        origin, title, columns, where, decimal, head[: max(layout.first_row - 1, 0)] + notes
    )
    for number, note in zip(comments, notes, strict=True):
        _check_comment(sheet, layout, note, separator, f"{unit} {number + 1}")
    return sheet, int(numbers[0])


def _match(lines: Lines, pattern: str) -> pf.Array:
    return np.asarray(pc.match_substring_regex(lines, pattern))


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
    start = next(filter(None, cells))
    like_data = len(cells) == len(layout.names) and re.match(r"#\S", start)
    if like_data and (not sheet.is_numeric(first) or re.match(r"#[A-Z#]", start)):
        raise pf.InputError(
            f"{sheet.origin}, {place}: {start!r} may be a cell or start a comment. Put a blank "
            "after the # of a comment, or an apostrophe before that of a label."
        )

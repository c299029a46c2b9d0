"""Tables in text files: CSV, TSV and columns between blanks."""

import csv
import re
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

import pdfframe as pf

from ..text import read_text
from .layout import Layout, find_header, find_separator, split
from .rows import MAX_LINE_BYTES, Lines, as_lines, parse_rows
from .sheet import Sheet, check_size, named_columns

HEAD_LINES = 200
_HEAD_CHARACTERS = 300_000
_EMPTY_OR_RULED = r'^([\s\p{Z},;|"\x1a]*|[-=+|:#\s]*(---|===)[-=+|:#\s]*|"?sep=.["\s]*)$'


def read_delimited(path: Path, header: bool | None = None, decimal: str | None = None) -> Sheet:
    """The table in a text file."""
    text = read_text(path)
    lines = as_lines(text)
    if pc.max(pc.binary_length(lines)).as_py() > MAX_LINE_BYTES:
        raise pf.InputError(f"{path} is past the limit of {MAX_LINE_BYTES:,} bytes a line.")
    head = lines[:HEAD_LINES]
    separator = find_separator(head.filter(~_match(head, _EMPTY_OR_RULED)).to_pylist())
    if separator and '"' in text and (pc.count_substring(lines, '"').to_numpy() % 2).any():
        lines = pa.array(_join_quoted(lines.to_pylist(), separator, path), lines.type)
    return parse_lines(lines, separator, header, decimal, str(path), path.stem, "line")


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
) -> Sheet:
    """The table in these lines, of which messages call the first "`unit` 1"."""
    check_size(origin, len(lines), 1)
    empty, comment = _empty_and_comments(lines)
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

    unbroken = numbers[-1] - numbers[0] < len(numbers)
    rows = lines[numbers[0] : numbers[-1] + 1] if unbroken else lines.take(numbers)
    arrays, decimal = parse_rows(rows, separator, len(layout.names), where, decimal)
    notes = lines.take(comments).to_pylist()
    columns = named_columns(origin, layout.names, arrays)
    sheet = Sheet(
        origin, title, columns, where, decimal, head[: max(layout.first_row - 1, 0)] + notes
    )
    for number, note in zip(comments, notes, strict=True):
        _check_comment(sheet, layout, note, separator, f"{unit} {number + 1}")
    return sheet


def _match(lines: Lines, pattern: str) -> pf.Array:
    return np.asarray(pc.match_substring_regex(lines, pattern))


def _empty_and_comments(lines: Lines) -> tuple[pf.Array, pf.Array]:
    # Most lines show by their first two characters that they are neither.
    starts = pc.binary_slice(lines.view(pa.large_binary()), 0, 2).dictionary_encode()
    plain = _match(starts.dictionary, r'^[-"]?[0-9A-Za-z.]') & ~_match(
        starts.dictionary, '^(se|"s)'
    )
    doubtful = np.flatnonzero(~plain[starts.indices.to_numpy()])
    empty, comment = np.zeros((2, len(lines)), bool)
    empty[doubtful] = _match(lines.take(doubtful), _EMPTY_OR_RULED)
    comment[doubtful] = _match(lines.take(doubtful), r"^\s*#")
    return empty, comment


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

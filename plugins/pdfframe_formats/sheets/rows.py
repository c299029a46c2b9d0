"""Rows of text into columns of integers, floats or text, by Arrow's parser."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

import pdfframe as pf

from .cells import decimal_marks
from .layout import split

#: An Arrow array of lines, each with its line feed.
Lines = Any

MAX_LINE_BYTES = 1_000_000
#: Digits that a number would not keep, and hexadecimals, which Arrow would take for numbers.
_CODE = r"^0\d+$|^0[xX]|^\d{19,}$"


def as_lines(text: str) -> Lines:
    data = text.encode()
    data += b"" if data.endswith(b"\n") else b"\n"
    offsets = np.r_[0, np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n")) + 1]
    return pa.LargeStringArray.from_buffers(len(offsets) - 1, *map(pa.py_buffer, (offsets, data)))


def parse_rows(
    rows: Lines,
    separator: str | None,
    width: int,
    where: Callable[[int], str],
    decimal: str | None = None,
) -> tuple[list[pf.Array], str | None]:
    """The columns, and the decimal mark if it is given or the first rows settle it."""
    first = rows[: max(10, min(100, 20_000 // width))]
    # Arrow knows neither runs of blanks nor blanks before a quotation mark.
    if any((f'{separator} "' if separator else '"') in row for row in first.to_pylist()):
        regular = pa.array([_requoted(row, separator) for row in rows.to_pylist()], rows.type)
    elif separator is None:
        words = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(rows))
        tab, end, nothing = (pa.scalar(text, rows.type) for text in ("\t", "\n", ""))
        regular = pc.binary_join_element_wise(pc.binary_join(words, tab), end, nothing)
    else:
        regular = rows

    def texts(count: int) -> list[Any]:
        try:
            return _read(regular[:count], separator, [pa.string()] * width)
        except pa.ArrowInvalid:
            raise _misshapen(rows, separator, width, where) from None

    sample = texts(len(first))
    marks = Counter(
        mark
        for column in sample[:200]
        for cell in column.to_pylist()
        for mark in decimal_marks(cell.strip())
    )
    decimal = decimal or max(sorted(marks, reverse=True), key=marks.__getitem__, default=None)
    try:
        types = [_narrowest(column, decimal).type for column in sample]
        columns = _read(regular, separator, types, decimal)
    except pa.ArrowInvalid:
        columns = [_narrowest(column, decimal) for column in texts(len(rows))]
    return [_as_array(column) for column in columns], decimal


def _requoted(row: str, separator: str | None) -> str:
    cells = ('"' + cell.replace('"', '""') + '"' for cell in split(row, separator))
    return (separator or "\t").join(cells) + "\n"


def _read(rows: Lines, separator: str | None, types: list[Any], decimal: str | None = None) -> Any:
    _, offsets, data = rows.buffers()
    start, end = np.frombuffer(offsets, np.int64)[[rows.offset, rows.offset + len(rows)]]
    names = list(map(str, range(len(types))))
    table = pyarrow.csv.read_csv(
        data[start:end],
        pyarrow.csv.ReadOptions(
            column_names=names, block_size=max(2 * MAX_LINE_BYTES, 5_000 * len(types))
        ),
        pyarrow.csv.ParseOptions(delimiter=separator or "\t", newlines_in_values=True),
        pyarrow.csv.ConvertOptions(
            column_types=dict(zip(names, types, strict=True)),
            null_values=[],
            decimal_point=decimal or ".",
        ),
    )
    if len(table) != len(rows):
        raise pa.ArrowInvalid("a quotation mark joins rows")
    return table.columns


def _narrowest(column: Any, decimal: str | None) -> Any:
    cells = pc.ascii_trim_whitespace(column)
    # Beside decimal commas, 1.234 may be a thousand and more.
    if pc.any(pc.match_substring_regex(cells, _CODE + r"|\." * (decimal == ","))).as_py():
        return column
    cells = pc.replace_substring(cells, ",", ".") if decimal == "," else cells
    for kind in pa.int64(), pa.float64():
        with suppress(pa.ArrowInvalid):
            cells[:100].cast(kind)  # A cast is slow to fail.
            return cells.cast(kind)
    return column


def _as_array(column: Any) -> pf.Array:
    if column.type != pa.string():
        return np.asarray(column.to_numpy())
    coded = column.dictionary_encode().combine_chunks()
    return np.asarray(coded.dictionary.to_numpy(False)[coded.indices.to_numpy()])


def _misshapen(
    rows: Lines, separator: str | None, width: int, where: Callable[[int], str]
) -> pf.InputError:
    for number, row in enumerate(rows.to_pylist()):
        if (found := len(split(row, separator))) != width:
            cut = number == len(rows) - 1 and found < width
            return pf.InputError(
                f"{where(number)}: the table has {width} columns, but this row has {found}."
                + " The file is cut off, or ends in a note: start that with #." * cut
            )
    return pf.InputError(f"{where(0)} or below: a quotation mark is astray.")

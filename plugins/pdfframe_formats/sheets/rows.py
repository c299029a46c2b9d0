"""Rows of text into columns of integers, floats or text, by Arrow's parser."""

from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

import pdfframe as pf

from .cells import decimal_marks
from .layout import split

#: An Arrow array of lines, each with its line feed.
Lines = Any

MAX_LINE_BYTES = 1_000_000
_TEXT = pa.dictionary(pa.int32(), pa.string())
#: Digits that a number would not keep, and hexadecimals, which Arrow would take for numbers.
_CODE = r"^0\d+$|^0[xX]|^\d{19,}$"


def as_lines(text: str) -> Lines:
    data = (text if text.endswith("\n") else text + "\n").encode()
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
            return _read(regular[:count], separator, [_TEXT] * width)
        except pa.ArrowInvalid:
            raise _misshapen(rows, separator, width, where) from None

    sample = texts(len(first))
    commas = any("," in "".join(column.to_pylist()) for column in sample[:200])
    marks = Counter(
        mark
        for column in sample[:200]
        for cell in (column.to_pylist() if commas else [])
        for mark in decimal_marks(cell.strip())
    )
    decimal = decimal or max(sorted(marks, reverse=True), key=marks.__getitem__, default=None)
    try:
        columns = _read(regular, separator, _likely_types(sample, decimal), decimal)
    except pa.ArrowInvalid:
        columns = [_narrowest(column, decimal) for column in texts(len(rows))]
    return _as_arrays(columns), decimal


def _requoted(row: str, separator: str | None) -> str:
    cells = ('"' + cell.replace('"', '""') + '"' for cell in split(row, separator))
    return (separator or "\t").join(cells) + "\n"


def parse_file(
    path: Path, skipped: int, separator: str, like: list[pf.Array], decimal: str | None
) -> list[pf.Array]:
    """The rows after `skipped` lines. Raises ArrowInvalid unless all have the types of `like`."""
    types = [_TEXT if each.dtype.kind == "O" else pa.from_numpy_dtype(each.dtype) for each in like]
    with pa.OSFile(str(path)) as file:
        return _as_arrays(_split(file, separator, types, decimal, skipped).columns)


def _read(rows: Lines, separator: str | None, types: list[Any], decimal: str | None = None) -> Any:
    _, offsets, data = rows.buffers()
    start, end = np.frombuffer(offsets, np.int64)[[rows.offset, rows.offset + len(rows)]]
    table = _split(data[start:end], separator or "\t", types, decimal)
    if len(table) != len(rows):
        raise pa.ArrowInvalid("a quotation mark joins rows")
    return table.columns


def _split(
    source: Any, separator: str, types: list[Any], decimal: str | None, skipped: int = 0
) -> Any:
    names = list(map(str, range(len(types))))
    block = max(MAX_LINE_BYTES + 1, 5_000 * len(types))
    return pyarrow.csv.read_csv(
        source,
        pyarrow.csv.ReadOptions(column_names=names, skip_rows=skipped, block_size=block),
        # Looking for line breaks within cells is slow, so it waits for the second try.
        pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=set(types) == {_TEXT}),
        pyarrow.csv.ConvertOptions(
            column_types=dict(zip(names, types, strict=True)),
            null_values=[],
            decimal_point=decimal or ".",
        ),
    )


def _likely_types(sample: list[Any], decimal: str | None) -> list[Any]:
    """Judged for all columns at once, since there may be thousands."""
    cells = pa.chunked_array([chunk for column in sample for chunk in column.chunks], _TEXT)
    cells, mark = pc.ascii_trim_whitespace(cells.cast(pa.string())), f"[{decimal or '.'}]"
    code, whole, real = (
        pc.match_substring_regex(cells, pattern).to_numpy().reshape(len(sample), -1)
        for pattern in (
            _CODE,
            r"^-?\d+$",
            rf"(?i)^[-+]?((\d+{mark}?\d*|{mark}\d+)(e[-+]?\d+)?|nan|inf)$",
        )
    )
    kinds = (real & ~code).all(axis=1) * (1 + whole.all(axis=1))
    return [(_TEXT, pa.float64(), pa.int64())[kind] for kind in kinds]


def _narrowest(column: Any, decimal: str | None) -> Any:
    cells = pc.ascii_trim_whitespace(column.cast(pa.string()))
    # Beside decimal commas, 1.234 may be a thousand and more.
    if pc.any(pc.match_substring_regex(cells, _CODE + r"|\." * (decimal == ","))).as_py():
        return column
    cells = pc.replace_substring(cells, ",", ".") if decimal == "," else cells
    for kind in pa.int64(), pa.float64():
        with suppress(pa.ArrowInvalid):
            cells[:100].cast(kind)  # A cast is slow to fail.
            return cells.cast(kind)
    return column


def _as_arrays(columns: list[Any]) -> list[Any]:
    """The floats are the rows of one array, which can then serve as a table's matrix."""
    is_float = [column.type == pa.float64() for column in columns]
    floats = iter(np.empty((sum(is_float), len(columns[0]))))
    places = [next(floats) if own else None for own in is_float]
    if len(columns[0]) < 100_000:
        return list(map(_as_array, columns, places))
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return list(pool.map(_as_array, columns, places))


def _as_array(column: Any, place: pf.Array | None) -> Any:
    if column.type != _TEXT:
        return np.concatenate([chunk.to_numpy() for chunk in column.chunks], out=place)
    coded = column.combine_chunks()
    return pd.Categorical.from_codes(
        coded.indices.to_numpy(), coded.dictionary.to_numpy(False), validate=False
    )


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

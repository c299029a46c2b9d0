"""Datasets as CSV that a spreadsheet cannot take for formulas."""

import csv
from collections.abc import Hashable
from math import prod
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

import pdfframe as pf

from ..sheets.cells import MISSING, escape, is_number
from ..sheets.sheet import check_size
from .error_columns import PERCENT
from .numeric_table import PREFIXES
from .spellings import VOCABULARY
from .tabular import ROW_COUNT

Columns = dict[str, pf.Array]

_CHUNK_CELLS = 200_000
_IDENTITY = ("point", "dataset", "experiment", "row")


class CSVWriter(pf.Writer):
    """A table in CSV: one row a point, or one row an element for tours and analyses."""

    key = "csv"
    suffixes = (".csv",)
    kinds = ("measurements", "fit", "responses", "table", "projection", "tour", "analysis")

    def write(self, thing: xr.Dataset, path: Path) -> None:
        kind = thing.attrs["kind"]
        if kind == "measurements":
            columns = _measurements(thing)
        elif kind == "fit":
            columns = _per_point(thing) | {"total_error": pf.total_error(thing).values}
        elif kind in PREFIXES:
            numbers = pf.matrix(thing)
            heads = numbers[numbers.dims[1]].values
            columns = _per_point(thing)
            columns |= {f"{PREFIXES[kind]}:{h}": numbers.values[:, n] for n, h in enumerate(heads)}
        else:
            columns = _per_element(thing)
        if kind == "measurements" or kind in PREFIXES:
            columns[ROW_COUNT] = np.full(thing.sizes["point"], thing.sizes["point"])
        _write(columns, path)


def _per_point(data: xr.Dataset) -> Columns:
    others = [str(name) for name, v in data.data_vars.items() if v.dims == ("point",)]
    return {name: data[name].values for name in ["point", *pf.labels(data), *others]}


def _measurements(data: xr.Dataset) -> Columns:
    """Under the names that the reader knows. Sources are written as shared, to keep their names."""
    ours = {"x", "q2", *VOCABULARY} <= data.variables.keys() and all(
        np.isin(data[role].values, list(words.values())).all() for role, words in VOCABULARY.items()
    )
    plain = {*_IDENTITY, *pf.SCHEMAS["measurements"], *(("x", "q2", "y", *VOCABULARY) * ours)}
    columns = {(k if k in plain else f"label:{k}"): v for k, v in _per_point(data).items()}
    shifts = data["correlated"].values
    sources = zip(data["source"].values, data["multiplicative"].values, strict=True)
    for number, (name, scales) in enumerate(sources):
        unit = " abs" if PERCENT.search(str(name)) else ""
        columns[f"shared {'mult' if scales else 'add'}{unit}:{name}"] = shifts[:, number]
    return columns


def _per_element(data: xr.Dataset) -> Columns:
    """One block of rows for each set of dimensions that lies within no other."""
    shapes = list(dict.fromkeys(frozenset(v.dims) for v in data.data_vars.values()))
    if not shapes:
        raise pf.InputError("The dataset has no variables to write.")
    blocks = []
    left = dict(data.data_vars)
    for dims in (shape for shape in shapes if not any(shape < other for other in shapes)):
        names: list[Hashable] = [name for name, v in left.items() if dims >= set(v.dims)]
        block = xr.Dataset({name: left.pop(name) for name in names})
        check_size("The CSV table", prod(block.sizes.values()), len(block.variables))
        order = max((variable.dims for variable in block.data_vars.values()), key=len)
        if order:
            blocks.append(block.to_dataframe(order).reset_index())
        else:
            blocks.append(pd.DataFrame({k: [v.values.item()] for k, v in block.variables.items()}))
    if len(blocks) > 1:
        # As objects, whole numbers stay whole beside the gaps that other blocks leave.
        blocks = [block.astype(object) for block in blocks]
    frame = pd.concat(blocks, ignore_index=True)
    if "tolerance" in data.attrs and "tolerance" not in frame:
        frame["tolerance"] = data.attrs["tolerance"]
    return {str(name): column.to_numpy() for name, column in frame.items()}


def _write(columns: Columns, path: Path) -> None:
    arrays = [_safe(column) for column in columns.values()]
    size, step = len(arrays[0]), 1 + _CHUNK_CELLS // len(arrays)
    with (
        path.open("w", encoding="utf-8", newline="") as file,
        pf.progress("Writing the table", size) as report,
    ):
        writer = csv.writer(file)
        writer.writerow(map(escape, columns))
        for start in range(0, size, step):
            writer.writerows(zip(*(a[start : start + step].tolist() for a in arrays), strict=True))
            report(min(start + step, size))


def _safe(column: pf.Array) -> pf.Array:
    if column.dtype.kind in "iufb" and not np.isneginf(column).any():
        return column
    codes, distinct = pd.factorize(column.astype(object))
    cells = distinct.tolist()
    # Text that is all numbers would come back as numbers.
    guard = all(is_number(str(cell)) or str(cell).casefold() in MISSING for cell in cells)
    missing = "nan" if column.dtype.kind == "f" else ""
    return np.array([*(_cell(cell, guard) for cell in cells), missing], object)[codes]


def _cell(cell: object, guard: bool) -> object:
    if isinstance(cell, int | float):
        return "-1e999" if cell == -np.inf else cell  # A spreadsheet would evaluate -inf.
    text = escape(str(cell))
    return f"'{text}" if guard and is_number(text) else text

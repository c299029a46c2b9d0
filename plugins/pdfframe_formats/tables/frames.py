"""Tables in memory: pandas frames, plain xarray objects and NumPy arrays."""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

import pdfframe as pf

from ..sheets.sheet import Sheet, check_size, named_columns
from .error_columns import parse_error
from .spellings import meaning

IN_MEMORY = (pd.DataFrame, xr.Dataset, xr.DataArray, np.ndarray)


def sheet_of(thing: Any) -> Sheet:
    """The columns of a table in memory."""
    origin = f"The {type(thing).__name__}"
    if isinstance(thing, np.ndarray):
        pairs = _array_columns(thing)
    elif isinstance(thing, pd.DataFrame):
        pairs = _frame_columns(thing)
    elif isinstance(thing, xr.Dataset | xr.DataArray):
        pairs = _xarray_columns(thing, origin)
    else:
        raise pf.InputError(f"{origin} is not a DataFrame, an xarray object or a NumPy array.")
    names = [name.strip() for name, _ in pairs]
    check_size(origin, len(pairs[0][1]) if pairs else 0, len(pairs))
    columns = named_columns(origin, names, [_plain(*pair, origin) for pair in pairs])
    return Sheet(
        origin, "data", columns, lambda row: f"{origin}, row {row} (counted from 0)", private=False
    )


def _array_columns(array: pf.Array) -> list[tuple[str, Any]]:
    if array.dtype.names and array.ndim == 1:
        return [(name, array[name]) for name in array.dtype.names]
    if array.ndim != 2:
        raise pf.InputError(f"A table has two dimensions, but the array has shape {array.shape}.")
    check_size("The array", *array.shape)
    if np.ma.is_masked(array):
        array = np.ma.filled(array.astype(float), np.nan)
    array = np.asarray(array)
    return [(f"feature:column {n + 1}", array[:, n]) for n in range(array.shape[1])]


def _frame_columns(frame: pd.DataFrame) -> list[tuple[str, Any]]:
    index = frame.index
    levels = [
        ("" if name is None else str(name), index.get_level_values(level))
        for level, name in enumerate(index.names)
        if name is None or name not in frame.columns
    ]
    if index.names == [None] and index.equals(pd.RangeIndex(len(frame))):
        levels = []
    elif index.names != [None]:
        # An index says which row this is, so it is never a feature.
        levels = [(_as_label(name or f"level {n}"), v) for n, (name, v) in enumerate(levels)]
    columns = [(str(name), column) for name, column in frame.items()]
    if columns and columns[0][0] == "Unnamed: 0":
        levels, columns = [("", columns[0][1])], columns[1:]
    return levels + columns


def _as_label(name: str) -> str:
    return name if meaning(name) or parse_error(name) else f"label:{name}"


def _xarray_columns(thing: xr.Dataset | xr.DataArray, origin: str) -> list[tuple[str, Any]]:
    data = thing if isinstance(thing, xr.Dataset) else thing.to_dataset(name="features")
    if not data.data_vars:
        raise pf.InputError(f"{origin} has no data variables.")
    shapes = {variable.dims for variable in data.data_vars.values()}
    values = [v.dims for name, v in data.data_vars.items() if meaning(str(name)).role == "value"]
    if values and len(values[0]) > 1:
        check_size(origin, int(np.prod(list(data.sizes.values()))), len(data.variables))
        return _frame_columns(data.to_dataframe())
    lines = [dims for dims in shapes if len(dims) == 1]
    along = "point" if "point" in data.dims else (*(values or lines or [max(shapes)])[0], None)[0]
    if along is None:
        raise pf.InputError(f"{origin} has no dimension for its points.")
    size = data.sizes[along]
    pairs: list[tuple[str, Any]] = []
    for key, variable in data.variables.items():
        name = str(key)
        if variable.dims in ((along,), ()):
            name = _as_label(name) if key in data.coords else name
            pairs.append((name, np.broadcast_to(variable.values, size)))
        elif along in variable.dims and variable.ndim == 2:
            table = variable.transpose(along, ...)
            prefix = name if parse_error(name) or len(data.data_vars) > 1 else "feature"
            heads = data[table.dims[1]].values
            pairs += [(f"{prefix}:{head}", table.values[:, n]) for n, head in enumerate(heads)]
        elif key not in data.coords:
            raise pf.InputError(
                f"{origin}: {name!r} lies along {variable.dims}. A table's variables lie along "
                f"{along!r} and at most one more dimension."
            )
    return pairs


def _plain(name: str, column: Any, origin: str) -> pf.Array:
    """NumPy numbers, or else str objects, with the empty text for what is missing."""
    series = pd.Series(column, copy=False)
    if series.dtype.kind == "c":
        raise pf.InputError(f"{origin}: column {name!r} holds complex numbers.")
    if series.dtype.kind in "iufb" and not isinstance(series.dtype, pd.CategoricalDtype):
        if isinstance(series.dtype, np.dtype) or not series.hasnans:
            return series.to_numpy(getattr(series.dtype, "numpy_dtype", None))
        return series.to_numpy(float, na_value=np.nan)
    codes, distinct = pd.factorize(series)
    texts = [cell.decode() if isinstance(cell, bytes) else str(cell) for cell in distinct.tolist()]
    if isinstance(series.dtype, pd.CategoricalDtype) and not meaning(name):
        texts = [f"'{text}" if text[:1].isdigit() else text for text in texts]
    return np.array([*texts, ""], object)[codes]

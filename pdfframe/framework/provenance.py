"""The record, kept in each result, of the steps that made it."""

import json
import os
import zlib
from functools import cache
from importlib.metadata import version
from typing import Any

import numpy as np
import xarray as xr

from .kinds import SCHEMAS
from .plugin import Plugin

_VERSIONED = ("pdfframe", "numpy", "scipy", "xarray")
#: Larger arrays enter a result's digest through an even sample of about this many entries.
_DIGESTED_NUMBERS, _DIGESTED_TEXTS = 1_000_000, 20_000
MAX_CHARACTERS = 10_000_000


@cache
def version_of(package: str) -> str:
    """The installed version of a distribution."""
    return version(package)


def stamp(
    result: xr.Dataset,
    verb: str,
    source: Any,
    using: str | None,
    options: dict[str, Any],
    libraries: tuple[str, ...] = (),
) -> xr.Dataset:
    """Record that `result` came from `pf.<verb>(source, using, **options)`."""
    record = {
        "do": verb,
        "input": None if source is None else describe(source),
        "using": using,
        "options": describe(options),
        "points": result.sizes.get("point"),
        "digest": _digest(result),
        "versions": {package: version_of(package) for package in (*_VERSIONED, *libraries)},
    }
    return result.assign_attrs(provenance=json.dumps(record, ensure_ascii=False))


def _digest(dataset: xr.Dataset) -> str:
    """A checksum that shows later edits, since xarray carries attributes through all of them.

    Saved files hold it, so it may change only with their format's version.
    """
    schema, checksum = SCHEMAS.get(dataset.attrs.get("kind", ""), {}), 0
    for name in sorted(dataset.variables, key=str):
        variable = dataset.variables[name]
        checksum = zlib.crc32(f"{name}{variable.shape}".encode(), checksum)
        # The PDFs of a fit are computed on demand, and their parameters stand for them here.
        if variable.ndim > 3 and name not in schema:
            continue
        numeric = variable.dtype.kind in "biuf"
        step = variable.size // (_DIGESTED_NUMBERS if numeric else _DIGESTED_TEXTS) + 1
        if step > 1 and variable.ndim == 1:
            # An index holds its text in another form, so only the sample is converted.
            variable, step = variable[::step], 1
        sample = variable.values.flat[::step] if step > 1 else variable.values.ravel()
        if numeric:
            checksum = zlib.crc32(np.ascontiguousarray(sample, "<f8").data, checksum)
        else:
            checksum = zlib.crc32(_joined(sample), checksum)
    return f"{checksum:08x}"


def _joined(texts: Any) -> bytes:
    # Labels come in long runs.
    starts: Any = (
        np.flatnonzero(np.r_[True, texts[1:] != texts[:-1]]) if texts.dtype.kind == "U" else ()
    )
    if not 0 < len(starts) < len(texts) / 4:
        return "\0".join(map(str, texts.tolist())).encode()
    runs = zip(texts[starts].tolist(), np.diff(starts, append=len(texts)).tolist(), strict=True)
    return "".join(f"{text}\0" * count for text, count in runs)[:-1].encode()


def provenance(dataset: xr.Dataset) -> dict[str, Any] | None:
    """The last step behind a dataset: verb, plugin, options, versions and its input's record.

    None, if no step made it or it was edited since.
    """
    if "provenance" not in dataset.attrs:
        return None
    try:
        record = json.loads(dataset.attrs["provenance"])
        points, digest = record["points"], record["digest"]
    except (ValueError, TypeError, KeyError, RecursionError):
        return None
    return record if points == dataset.sizes.get("point") and digest == _digest(dataset) else None


def is_flat(value: Any) -> bool:
    """Whether this is a list of plain text and integers: a million point names need no walk."""
    return isinstance(value, list) and set(map(type, value)) <= {str, int}


def describe(value: Any) -> Any:
    """A value as JSON. Datasets and plugins become {"made_by": step}, the rest {"object": …}."""
    if value is None or isinstance(value, str | bool | int | float) or is_flat(value):
        return value
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, dict):
        return {str(name): describe(item) for name, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [describe(item) for item in value]
    if isinstance(value, Plugin):
        options = describe(value.options())
        record = {"do": value.role, "using": value.key, "options": options}
        versions = {name: version_of(name) for name in value.libraries}
        return {"made_by": record | ({"versions": versions} if versions else {})}
    if isinstance(value, xr.Dataset):
        if len(str(value.attrs.get("provenance"))) > MAX_CHARACTERS:
            return {"object": "a history too long to record"}
        if history := provenance(value):
            return {"made_by": history}
        return {"object": f"a {value.attrs.get('kind', 'plain')} dataset made or edited by hand"}
    return {"object": getattr(value, "__qualname__", type(value).__name__)}

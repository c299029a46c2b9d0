"""Telling a whole result from a part of one, since xarray carries attributes through any slice.

The sizes are noted on the coordinates themselves, where arithmetic and netCDF keep them too.
"""

import zlib
from typing import Any

import numpy as np
import xarray as xr

from .errors import InputError

_SEALED = {
    "pdfs": ("member", "flavour", "x", "q"),
    "fit": ("member", "point", "source", "parameter", "flavour", "grid_x", "grid_q"),
    "responses": ("direction",),
}


def sealed(dataset: xr.Dataset) -> xr.Dataset:
    """With the size of each dimension that must stay whole, and an identity of its members."""
    dims = [dim for dim in _SEALED.get(dataset.attrs.get("kind", ""), ()) if dim in dataset.dims]
    if "member" in dims and "member" not in dataset.coords:
        dataset = dataset.assign_coords(member=np.arange(dataset.sizes["member"]))
    dims = [
        dim for dim in dims if dim in dataset.coords and "size" not in dataset.variables[dim].attrs
    ]
    dataset = dataset.copy() if dims else dataset
    for dim in dims:
        dataset.variables[dim].attrs["size"] = dataset.sizes[dim]
    if "member" in dims:
        numbers = next(n for n in ("member_parameters", "xf", "member_prediction") if n in dataset)
        values = dataset.variables[numbers].values
        sample = np.ascontiguousarray(values.flat[:: values.size // 10_000 + 1], "<f8")
        dataset.variables["member"].attrs.setdefault("set", f"{zlib.crc32(sample.data):08x}")
    return dataset


def whole_size(dataset: xr.Dataset | xr.DataArray, dim: str) -> int:
    """The size that a dimension had when the result was made."""
    known = dataset[dim].attrs if isinstance(dataset, xr.DataArray) else _notes(dataset, dim)
    return int(known.get("size", dataset.sizes.get(dim, 0)))


def _notes(dataset: xr.Dataset, dim: str) -> dict[str, Any]:
    return dataset.variables[dim].attrs if dim in dataset.variables else {}


def require_whole(dataset: xr.Dataset, dim: str, why: str) -> None:
    """Refuse a dataset that has lost or gained entries along `dim`."""
    if dim in dataset.dims and dataset.sizes[dim] != (size := whole_size(dataset, dim)):
        raise InputError(
            f"This {dataset.attrs['kind']} dataset had {size:,} entries along {dim}, and now has "
            f"{dataset.sizes[dim]:,}. {why}"
        )


def require_same_members(*things: xr.Dataset | xr.DataArray) -> None:
    """Refuse values, PDFs or responses that come from different fits or sets."""
    axes = (t[dim] for t in things for dim in ("member", "direction") if dim in t.coords)
    if len({axis.attrs["set"] for axis in axes if "set" in axis.attrs}) > 1:
        raise InputError(
            "These come from different fits or sets, whose members do not correspond. "
            "Take all of them from the same one."
        )

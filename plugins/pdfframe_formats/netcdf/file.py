"""Every kind of dataset as a netCDF-4 file, with its provenance."""

import io
import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import numpy as np
import xarray as xr

import pdfframe as pf

from .format_1 import upgraded
from .packing import packed, unpacked

#: Format 2 compresses fits, and packs their grids.
FORMAT_VERSION = 2
_VERSION_ATTRIBUTE, _CHECKSUM_ATTRIBUTE = "pdfframe_format", "pdfframe_checksum"
_SIGNATURE = b"\x89HDF\r\n\x1a\n"
MAX_BYTES = 8_000_000_000
_CHUNK_VALUES = 20_000


def _renamed(data: xr.Dataset, change: Callable[[str], str]) -> xr.Dataset:
    names = {name: change(name) for name in (*data.variables, *data.dims) if isinstance(name, str)}
    return data.rename({old: new for old, new in names.items() if new != old})


def _escaped(name: str) -> str:
    """In netCDF a slash opens a group, and a blank parts the names in a list of coordinates."""
    return re.sub(r"[%/\s]", lambda match: quote(match[0], safe=""), name)


def _checksum(file: Any) -> int:
    """Of the dataset's attributes and all arrays. HDF5's own miss text, and a lost block."""
    attrs = {name: value for name, value in file.attrs.items() if name != _CHECKSUM_ATTRIBUTE}
    checksum = 0
    for group in attrs, file:
        for name in sorted(group):
            values = np.ravel(group[name])
            content = (
                values.data if values.dtype.kind in "biuf" else ascii(values.tolist()).encode()
            )
            checksum = zlib.crc32(content, zlib.crc32(name.encode(), checksum))
    return checksum


class NetcdfWriter(pf.Writer):
    """netCDF, which keeps everything."""

    key = "netcdf"
    suffixes = (".nc",)
    kinds = tuple(pf.SCHEMAS)

    def write(self, thing: xr.Dataset, path: Path) -> None:
        is_fit = pf.kind_of(thing) == "fit"
        stored = _renamed(packed(thing) if is_fit else thing, _escaped).drop_encoding()
        stored = stored.assign_attrs({_VERSION_ATTRIBUTE: FORMAT_VERSION})
        image = _image(stored, compress=is_fit)
        if is_fit and stored.nbytes > _unpacking_limit(len(image)):
            image = _image(stored, compress=False)
        path.write_bytes(image)


def _image(data: xr.Dataset, compress: bool) -> memoryview:
    """The file, made in memory: after a failed write to disk, HDF5 crashes the process."""
    import h5netcdf
    import h5py

    encoding: dict[Any, dict[str, Any]] = {name: {} for name in data.variables}
    for name, variable in data.variables.items():
        if variable.dtype.kind == "f":
            encoding[name]["_FillValue"] = None  # NaN needs nothing to stand for it.
        if compress and variable.dtype.kind in "biuf" and variable.size > 1000:
            rows = min(1 + _CHUNK_VALUES * len(variable) // variable.size, len(variable))
            chunks = (rows, *variable.shape[1:])
            encoding[name].update(zlib=True, complevel=1, shuffle=True, chunksizes=chunks)
    image = io.BytesIO()
    try:
        with h5netcdf.File(image, "w") as target:
            data.dump_to_store(xr.backends.H5NetCDFStore(target, mode="w"), encoding=encoding)
    except (TypeError, ValueError) as error:
        raise pf.InputError(f"This dataset cannot be written as netCDF: {error}") from None
    with h5py.File(image, "r+") as file:
        file.attrs[_CHECKSUM_ATTRIBUTE] = _checksum(file)
    return image.getbuffer()


def _unpacking_limit(file_size: int) -> int:
    return min(MAX_BYTES, 100_000_000 + 100 * file_size)


class NetcdfReader(pf.Reader):
    """A netCDF file that pdfframe saved."""

    key = "netcdf"
    # Ahead of the reader that would take any dataset for a table.
    priority = 1

    @classmethod
    def converts(cls, thing: object) -> bool:
        return isinstance(thing, xr.Dataset) and _VERSION_ATTRIBUTE in thing.attrs

    def convert(self, thing: Any) -> xr.Dataset:
        """What xarray made of such a file."""
        data = unpacked(_renamed(thing, unquote)).drop_encoding()
        attrs = {k: v.item() if isinstance(v, np.generic) else v for k, v in data.attrs.items()}
        attrs.pop(_CHECKSUM_ATTRIBUTE, None)
        version, data.attrs = attrs.pop(_VERSION_ATTRIBUTE), attrs
        return pf.check(upgraded(data) if version == 1 else data)

    @classmethod
    def recognises(cls, path: Path) -> bool:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return path.suffix.lower() == ".nc" or file.read(len(_SIGNATURE)) == _SIGNATURE

    def read(self, path: Path) -> xr.Dataset:
        try:
            _check_layout(path)
            with xr.open_dataset(path, engine="h5netcdf", decode_timedelta=False) as opened:
                stored = opened.load()
        except pf.InputError:
            raise
        except Exception as error:  # HDF5 answers damage with nearly every kind of exception
            raise pf.InputError(f"{path} is cut off, damaged or not netCDF-4: {error}") from None
        try:
            return self.convert(stored)
        except (ValueError, LookupError, TypeError) as error:
            raise pf.InputError(f"{path}: {error}") from None


def _check_layout(path: Path) -> None:
    """HDF5 can point at other files, and a small file can declare huge arrays."""
    import h5py

    with h5py.File(path) as file:
        version = file.attrs.get(_VERSION_ATTRIBUTE)
        if version is None:
            raise pf.InputError(
                f"{path} was not saved by pdfframe. Open it with xarray, and pass that to pf.load."
            )
        if np.max(version) > FORMAT_VERSION:
            raise pf.InputError(f"{path} has format {np.max(version)}; it needs a newer pdfframe.")
        size = 0
        for name in file:
            plain = isinstance(file.get(name, getlink=True), h5py.HardLink)
            array = file[name] if plain else None
            if not isinstance(array, h5py.Dataset) or array.external or array.is_virtual:
                raise pf.InputError(f"{path}: {name} is not an array within the file.")
            size += array.nbytes
        limit = _unpacking_limit(path.stat().st_size)
        if size > limit:
            raise pf.InputError(f"{path} unpacks to {size:,} bytes, over its limit of {limit:,}.")
        if file.attrs.get(_CHECKSUM_ATTRIBUTE) != _checksum(file):
            raise pf.InputError(
                f"{path} is damaged, or was changed by another program. To use it as it is, open "
                "it with xarray, and pass that to pf.load."
            )

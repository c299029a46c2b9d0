"""Read-only results kept in memory and in the user's cache folder, keyed by content."""

import contextlib
import hashlib
import json
import os
import sys
import threading
import zipfile
from collections import OrderedDict
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
import platformdirs
import xarray as xr

from .files import atomic, expanded
from .kinds import Array
from .provenance import version_of

Arrays = dict[str, Array]

MEMORY_BYTES = 400_000_000
DISK_BYTES = 2_000_000_000

_memory: OrderedDict[str, Arrays] = OrderedDict()
_turns: WeakValueDictionary[str, Any] = WeakValueDictionary()
_lock = threading.Lock()


def cache_folder() -> Path:
    """PDFFRAME_CACHE, or the platform's cache folder for this user."""
    return expanded(os.environ.get("PDFFRAME_CACHE") or platformdirs.user_cache_dir("pdfframe"))


def fingerprint(*parts: Any) -> str:
    """A digest of arrays, of the content of paths, and of anything JSON can hold."""
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, Path):
            with part.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        elif isinstance(part, np.ndarray):
            array = np.ascontiguousarray(part.astype(str) if part.dtype.kind in "OT" else part)
            digest.update(f"{array.dtype}{array.shape}".encode() + array.tobytes())
        else:
            digest.update(json.dumps(part, sort_keys=True, default=_listed).encode() + b"\0")
    return digest.hexdigest()[:32]


@cache
def source_of(module: str) -> str:
    """A digest of a module's file, or within a package of its folder, so that edits show."""
    file = Path(getattr(sys.modules.get(module), "__file__", None) or "")
    if not file.is_file():
        return ""
    in_package = file.with_name("__init__.py").exists()
    return fingerprint(*sorted(file.parent.glob("*.py")) if in_package else [file])


def cached(topic: str, key: list[Any], build: Callable[[], Arrays], disk: bool = True) -> Arrays:
    """The arrays that `build` returns for `key`, built again only if absent or damaged."""
    code = source_of(getattr(build, "__module__", ""))
    name = f"{topic}-{fingerprint(version_of('pdfframe'), code, *key)}"
    with _lock:
        turn = _turns.setdefault(name, threading.Lock())
    # Visitors who want the same thing at once wait for one of them to build it.
    with turn:
        return _fetch(name, build, disk)


def _fetch(name: str, build: Callable[[], Arrays], disk: bool) -> Arrays:
    with _lock:
        if name in _memory:
            _memory.move_to_end(name)
            return _memory[name]
    path = cache_folder() / "arrays" / f"{name}.npz"
    arrays = _read(path) if disk else None
    if arrays is None:
        arrays = {field: np.asarray(array) for field, array in build().items()}
        if disk:
            _write(path, arrays)
    for array in arrays.values():
        array.flags.writeable = False
    with _lock:
        _memory[name] = arrays
        while len(_memory) > 1 and _memory_used() > MEMORY_BYTES:
            _memory.popitem(last=False)
    return arrays


def cached_dataset(topic: str, key: list[Any], build: Callable[[], xr.Dataset]) -> xr.Dataset:
    """`cached` for a dataset. The caller gets a copy of its own."""
    arrays = cached(
        topic, [source_of(getattr(build, "__module__", "")), *key], lambda: _to_arrays(build())
    )
    layout = json.loads(str(arrays["layout"]))
    variables = {
        name: (dims, arrays[f"v{number}"].copy(), attrs)
        for number, (name, dims, attrs) in enumerate(layout["variables"])
    }
    return xr.Dataset(variables, attrs=layout["attrs"]).set_coords(layout["coords"])


def forget() -> None:
    """Empty the cache in memory."""
    with _lock:
        _memory.clear()


def _listed(value: Any) -> Any:
    return os.fspath(value) if isinstance(value, os.PathLike) else value.tolist()


def _to_arrays(dataset: xr.Dataset) -> Arrays:
    layout = {
        "variables": [(name, v.dims, v.attrs) for name, v in dataset.variables.items()],
        "coords": list(dataset.coords),
        "attrs": dataset.attrs,
    }
    values = (variable.values for variable in dataset.variables.values())
    arrays = {f"v{n}": v.astype(str) if v.dtype.kind == "O" else v for n, v in enumerate(values)}
    return {"layout": np.array(json.dumps(layout, default=_listed)), **arrays}


def _memory_used() -> int:
    return sum(array.nbytes for arrays in _memory.values() for array in arrays.values())


def _read(path: Path) -> Arrays | None:
    # The archive's checksums turn any damage into one of many kinds of exception.
    try:
        arrays = {}
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                with archive.open(name) as member:
                    arrays[name.removesuffix(".npy")] = np.lib.format.read_array(member)
                    # The checksum is tested at the end, which a damaged header may not lead to.
                    member.read()
        fields = arrays.pop("__fields__").tolist()
        arrays = {field: arrays[field] for field in fields}
    except Exception:
        return None
    with contextlib.suppress(OSError):
        path.touch()
    return arrays


def _write(path: Path, arrays: Arrays) -> None:
    content: dict[str, Any] = {"__fields__": np.array(list(arrays)), **arrays}
    # A full or read-only cache folder costs time, but must not stop the work.
    with contextlib.suppress(OSError):
        with atomic(path, overwrite=True) as scratch:
            np.savez(scratch, **content)
        used = 0
        for file in sorted(path.parent.glob("*.npz"), key=lambda file: -file.stat().st_mtime):
            used += file.stat().st_size
            if used > DISK_BYTES:
                file.unlink()

"""`load` and `save`, which hand the work to readers and writers."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import xarray as xr

from ..framework.catalog_file import Entry
from ..framework.errors import InputError, unknown
from ..framework.files import atomic, expanded
from ..framework.integrity import sealed
from ..framework.kinds import check, kind_of
from ..framework.progress import progress
from ..framework.provenance import provenance, stamp
from ..framework.registry import registry
from ..framework.yaml_files import as_utf8
from .catalog import catalog
from .combining import joined
from .download import fetch

MAX_COMBINE_DEPTH = 10
MAX_PARTS = 1000


def load(source: Any, /, format: str | None = None, **options: Any) -> xr.Dataset:
    """Load a catalog entry, an installed set, a file, a folder or a table in memory.

    A list of measurements is combined. `format` names the reader; `options` go to it.
    A `Path` is always a file or folder. Text is first looked up as a name.
    """
    # What xarray opens from a saved file still has that file's layout, and needs its reader.
    ready = isinstance(source, xr.Dataset) and "pdfframe_format" not in source.attrs
    if ready and kind_of(source) and not (format or options):
        return check(source)
    if isinstance(source, list | tuple):
        dataset = joined([load(part, format, **options) for part in source])
    elif isinstance(source, str):
        dataset = _load_name(source, format, options)
    elif isinstance(source, os.PathLike):
        dataset = _load_path(Path(source), format, options)
    else:
        reader = _reader(format, source, f"a {type(source).__name__}")
        dataset = reader(**options).convert(source)
    dataset = sealed(check(dataset))
    if provenance(dataset):
        return dataset
    given = {**options, "format": format} if format else options
    named = isinstance(source, str | os.PathLike)
    return stamp(
        dataset, "load", None if named else source, os.fspath(source) if named else None, given
    )


def _readers() -> list[Any]:
    return sorted(registry().plugins("reader").values(), key=lambda reader: -reader.priority)


def _reader(format: str | None, source: Any, what: str) -> Any:
    if format:
        return registry().get("reader", format)
    if reader := registry().claimant("reader", source):
        return reader
    known = ", ".join(sorted(reader.key for reader in _readers()))
    raise InputError(f"No reader recognises {what}. Name one with format=: {known}.")


def _load_path(path: Path, format: str | None, options: dict[str, Any]) -> xr.Dataset:
    path = expanded(path)
    if not os.path.exists(path):  # noqa: PTH110  (never raises)
        raise InputError(f"There is no file or folder {path}.")
    if not os.access(path, os.R_OK):
        raise InputError(f"{path} cannot be read: permission denied.")
    reader = _reader(format, path, os.fspath(path))
    with as_utf8(path):
        return reader(**options).read(path)


def _load_installed(reader: Any, name: str, options: dict[str, Any]) -> xr.Dataset:
    with as_utf8(name):
        return reader(**options).read_named(name)


def _load_name(name: str, format: str | None, options: dict[str, Any]) -> xr.Dataset:
    entries = catalog().entries
    exists = os.path.exists(expanded(name))  # noqa: PTH110  (never raises)
    if name in entries and not format:
        if exists and Path(name).is_file():
            raise InputError(f"{name} is both a catalog entry and a file. For the file: ./{name}")
        return _load_entry(entries[name], options, entries)
    if exists:
        return _load_path(Path(name), format, options)
    known = list(entries)
    for reader in [registry().get("reader", format)] if format else _readers():
        names = list(reader.names())
        if name in names:
            return _load_installed(reader, name, options)
        known += names
    if "/" in name or os.sep in name or Path(name).suffix:
        raise InputError(f"There is no file or folder {name}.")
    # A reader may know names that it does not list, such as those that it can download.
    if format and registry().get("reader", format).kind:
        return _load_installed(registry().get("reader", format), name, options)
    if not format and (claimant := registry().claimant("reader", name)):
        return claimant(**options).convert(name)
    raise unknown("dataset", name, known)


def reader_files(options: dict[str, Any]) -> list[str]:
    """The names of those options that some reader takes as a path."""
    texts = [name for name, value in options.items() if isinstance(value, str | os.PathLike)]
    return [name for name in texts if any(name in reader.file_options() for reader in _readers())]


def parts_of(
    entry: Entry, options: dict[str, Any], entries: dict[str, Entry], depth: int = 0
) -> Iterator[tuple[Entry | Path | str, dict[str, Any]]]:
    """The plain entries, files and installed names behind an entry, each with its options."""
    files = {
        name: entry.folder / expanded(entry.options[name]) for name in reader_files(entry.options)
    }
    options = {**entry.options, **files, **options}
    if not entry.combine:
        yield entry, options
    elif depth > MAX_COMBINE_DEPTH:
        raise InputError(
            f"The entry {entry.name} combines itself, or is nested more than "
            f"{MAX_COMBINE_DEPTH} deep."
        )
    for part in map(str, entry.combine):
        if part in entries:
            yield from parts_of(entries[part], options, entries, depth + 1)
        else:
            yield beside(entry.folder, part), options


def beside(folder: Path, name: str) -> Path | str:
    """The path for a name in a file of `folder`. It never means the working folder's file."""
    path = folder / expanded(name)
    return path if os.path.lexists(path) or os.path.lexists(name) else name


def _load_entry(entry: Entry, options: dict[str, Any], entries: dict[str, Entry]) -> xr.Dataset:
    parts = list(islice(parts_of(entry, options, entries), MAX_PARTS + 1))
    if len(parts) > MAX_PARTS:
        raise InputError(f"The entry {entry.name} combines more than {MAX_PARTS:,} datasets.")
    loaded = []
    with progress(f"Loading {entry.name}", len(parts)) as report:
        for part, given in parts:
            loaded.append(_load_part(part, given))
            report(len(loaded))
    dataset = joined(loaded) if entry.combine else loaded[0]
    if entry.kind and entry.kind != kind_of(dataset):
        raise InputError(
            f"The catalog says that {entry.name} is of kind {entry.kind}, but it was read as "
            f"{kind_of(dataset)}. Name its `reader`, or correct its `kind`."
        )
    credits = {"citation": entry.citation, "licence": entry.licence}
    return dataset.assign_attrs(name=entry.name, **{k: v for k, v in credits.items() if v})


def _load_part(part: Entry | Path | str, options: dict[str, Any]) -> xr.Dataset:
    if not isinstance(part, Entry):
        return load(part, **options)
    if part.installed:
        return _load_installed(registry().get("reader", part.reader), part.installed, options)
    return _load_path(fetch(part), part.reader, options)


def writer_for(path: Path, format: str | None, thing: Any = None) -> Any:
    """The writer with this key, or else for the path's suffix, that takes `thing` if given."""
    able = [w for w in registry().plugins("writer").values() if thing is None or w.accepts(thing)]
    named = registry().get("writer", format) if format else None
    for writer in able:
        if writer is named or (not named and path.suffix.lower() in writer.suffixes):
            return writer
    offers = ", ".join(f"{w.key} ({' '.join(w.suffixes) or 'a folder'})" for w in able)
    what = "A result" if thing is None else f"This {kind_of(thing)}"
    raise InputError(f"{what} cannot be saved as {format or path.name}. Its formats are: {offers}.")


def save(
    thing: Any,
    path: str | os.PathLike[str],
    /,
    format: str | None = None,
    overwrite: bool = False,
    **options: Any,
) -> Path:
    """Write a dataset or a view, atomically. `format`, or else the suffix, picks the writer."""
    if kind_of(path):
        raise InputError("pf.save takes the result first, and then the path.")
    if kind_of(thing) != "view":
        thing = check(thing)
    target = expanded(path)
    writer = writer_for(target, format, thing)(**options)
    try:
        with atomic(target, overwrite) as scratch:
            writer.write(thing, scratch)
    except OSError as error:
        raise InputError(f"{target} cannot be written: {error.strerror or error}.") from None
    return target

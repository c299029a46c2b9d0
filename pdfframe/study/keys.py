"""Where the files of a study's steps lie, and the keys that tell when a result is out of date."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from ..datasets.catalog import catalog
from ..datasets.io import MAX_PARTS, beside, parts_of, reader_files
from ..framework.cache import fingerprint
from ..framework.catalog_file import Entry
from ..framework.errors import InputError
from ..framework.files import expanded, version_on_disk
from ..framework.plugin import Plugin
from ..framework.provenance import is_flat
from ..framework.registry import registry
from .steps import Step

_PHYSICS = ("theory", "shape", "process")


def texts_in(value: Any) -> Iterator[str]:
    """All text among the values of nested mappings and lists."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from texts_in(item)


def located(step: Step, folder: Path | None, written: Collection[str]) -> Step:
    """The step, with those of its paths that are `written` in a study file taken from `folder`."""
    if folder is None or step.is_off:
        return step

    def source(given: Any) -> Any:
        if isinstance(given, list):
            return [source(part) for part in given]
        if not isinstance(given, str) or given not in written:
            return given
        return given if given in catalog().entries else beside(folder, given)

    own = {k: v for k, v in step.options.items() if isinstance(v, str) and v in written}
    if step.do == "load":
        step, names = step.changed({"using": source(step.using)}), reader_files(own)
    else:
        plugin = step.plugin if own else None
        names = [name for name in plugin.file_options() if name in own] if plugin else []
    return step.changed({name: folder / expanded(own[name]) for name in names})


def keys_of(steps: dict[str, Step], provided: dict[str, int], locate: Any) -> dict[str, str]:
    """For each step, a digest of it and of all it rests on: steps, files and registered classes."""
    keys: dict[str, str] = {}
    for name, step in steps.items():
        outside: Any = provided.get(name)
        if outside is None and not step.is_off:
            outside = (_files_read if step.do == "load" else _code_and_files)(locate(step))
        keys[name] = fingerprint(identity(step), outside, [keys[other] for other in step.needs])
    return keys


def _code_and_files(step: Step) -> list[Any]:
    """What a step rests on besides its options: registered classes, and files that they name."""
    # A step also uses plugins that it does not name: a default, or the shape behind a fit.
    roles = {step.role, *(_PHYSICS if step.do in ("theory", "fit", "compare") else ())}
    named = [value for value in step.options.values() if isinstance(value, Plugin)]
    files = [getattr(plugin, name) for plugin in named for name in plugin.input_files()]
    # An unknown plugin is reported when the step runs.
    with suppress(InputError):
        files += [step.options.get(n) for n in getattr(step.plugin, "input_files", list)()]
    revisions = [registry().revision(role) for role in sorted(filter(None, roles))]
    return [revisions, [_version(file) for file in files]]


def _files_read(step: Step) -> list[Any]:
    entries, given = catalog().entries, step.using
    sources: list[Any] = [step.options[name] for name in reader_files(dict(step.options))]
    for source in given if isinstance(given, list | tuple) else [given]:
        if isinstance(source, str) and source in entries:
            # A faulty entry is reported when it is loaded.
            with suppress(InputError):
                sources += islice(parts_of(entries[source], {}, entries), MAX_PARTS)
        else:
            sources.append(source)
    return [_version(source) for source in sources]


def _version(source: Any) -> Any:
    if isinstance(source, tuple):
        return [_version(source[0]), repr(source[1])]
    if isinstance(source, Entry):
        # A file with a checksum cannot change unnoticed, and may be yet to be downloaded.
        fixed = source.sha256 or not source.path
        return [
            repr(source),
            None if fixed else _version(source.folder / expanded(source.path or "")),
        ]
    if not isinstance(source, str | os.PathLike):
        return None
    path, companions = expanded(source), []
    # A file that cannot be read is reported when it is loaded.
    with suppress(InputError, OSError, ValueError):
        if path.is_file() and (reader := registry().claimant("reader", path)):
            companions = sorted(reader.companions(path))
    return [version_on_disk(file) for file in (path, *companions)]


def identity(step: Step) -> dict[str, Any]:
    """A step as JSON that differs whenever the step may."""
    return {name: _identity(value) for name, value in step.as_mapping().items()}


def _identity(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return _identity(value.tolist())
    if isinstance(value, dict):
        return {"items": [[str(name), _identity(item)] for name, item in value.items()]}
    if is_flat(value):
        return value
    if isinstance(value, list | tuple | range):
        return [_identity(item) for item in value]
    if isinstance(value, Plugin):
        return [id(type(value)), _identity(value.options())]
    if value is None or isinstance(value, str | int | float):
        return value
    return os.fspath(value) if isinstance(value, os.PathLike) else {"at": id(value)}

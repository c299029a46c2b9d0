"""YAML catalogs: what a dataset is and where its files are."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field, fields
from functools import lru_cache
from pathlib import Path
from typing import Any

from .errors import InputError, unknown
from .files import expanded, version_on_disk
from .kinds import SCHEMAS
from .yaml_files import check_fields, read_yaml


@dataclass(frozen=True)
class Entry:
    """One dataset of a catalog. It has exactly one of `path`, `installed` and `combine`."""

    name: str
    folder: Path
    description: str = ""
    kind: str = ""
    citation: str = ""
    licence: str = ""
    reader: str | None = None
    options: dict[str, Any] = field(default_factory=dict)
    #: The file or folder that the reader opens, relative to the catalog or a data folder.
    path: str | None = None
    #: Address and checksum of the file; for a folder, its address and a checksum per file name.
    url: str | None = None
    sha256: str | dict[str, str] | None = None
    #: A name that the reader finds on this machine.
    installed: str | None = None
    combine: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Catalog:
    """Datasets and study files by name."""

    entries: dict[str, Entry]
    studies: dict[str, Path]

    def __repr__(self) -> str:
        return f"Datasets: {', '.join(self.entries)}\nStudies: {', '.join(self.studies)}"


_FIELDS = tuple(f.name for f in fields(Entry) if f.name not in ("name", "folder"))
_TYPES: dict[str, Any] = {"options": dict, "combine": list, "sha256": (str, dict)}


def check_addition(path: Path, others: list[Path]) -> None:
    """Refuse a catalog that is faulty, or that reuses a name of the others."""
    found, known = read_catalog(path), Catalog({}, {})
    for other in others:
        with suppress(InputError):
            known.entries.update(read_catalog(other).entries)
            known.studies.update(read_catalog(other).studies)
    check_names(found, known, f"{path}: ")


def check_names(found: Catalog, known: Catalog, where: str = "") -> None:
    for ours, theirs in (known.entries, found.entries), (known.studies, found.studies):
        if taken := ours.keys() & theirs.keys():
            raise InputError(f"{where}another catalog has an entry named {min(taken)!r}.")


def read_catalog(path: Path) -> Catalog:
    """Read and check one catalog file."""
    return _parse(path, version_on_disk(path))


@lru_cache(maxsize=64)
def _parse(path: Path, _version: Any) -> Catalog:
    content = check_fields(os.fspath(path), read_yaml(path), ("datasets", "studies"))
    sections = {name: content.get(name) or {} for name in ("datasets", "studies")}
    for name, section in sections.items():
        if not isinstance(section, dict):
            raise InputError(f"{path}: {name} must be a mapping from names.")
    for name, file in sections["studies"].items():
        if not isinstance(file, str):
            raise InputError(f"{path}, study {name}: give the path of its file, not {file!r}.")
    return Catalog(
        {str(name): _entry(path, str(name), given) for name, given in sections["datasets"].items()},
        {str(name): path.parent / expanded(file) for name, file in sections["studies"].items()},
    )


def _entry(path: Path, name: str, given: Any) -> Entry:
    where = f"{path}, entry {name}"
    given = {k: v for k, v in check_fields(where, given, _FIELDS).items() if v is not None}
    for key, value in given.items():
        if not isinstance(value, wanted := _TYPES.get(key, str)):
            hint = {dict: "write {option: value}", list: "write [a, b]"}.get(wanted, "add quotes")
            raise InputError(f"{where}: {key} cannot be {value!r}; {hint}.")
    if not all(isinstance(option, str) for option in given.get("options", ())):
        raise InputError(f"{where}: the names of options must be text.")
    if "kind" in given:
        given["kind"] = given["kind"].lower()
        if given["kind"] not in SCHEMAS:
            raise InputError(f"{where}: {unknown('kind', given['kind'], SCHEMAS)}")
    entry = Entry(name, path.parent, **given)
    if sum(map(bool, (entry.path, entry.installed, entry.combine))) != 1:
        raise InputError(f"{where}: give exactly one of path, installed and combine.")
    if entry.sha256 and not entry.path:
        raise InputError(f"{where}: a checksum needs a path.")
    if entry.installed and not entry.reader:
        raise InputError(f"{where}: an installed name needs a reader.")
    if entry.url and not (entry.sha256 and entry.path):
        raise InputError(f"{where}: a url needs a path and a sha256 checksum.")
    files = entry.sha256 if isinstance(entry.sha256, dict) else {}
    for checksum in files.values() or ([entry.sha256] if entry.sha256 else []):
        if not re.fullmatch(r"[0-9a-fA-F]{64}", str(checksum)):
            raise InputError(f"{where}: {checksum!r} is not a SHA-256 checksum.")
    for part in map(expanded, [entry.path or "", *map(str, files)] if entry.url else []):
        if part.anchor or ".." in part.parts:
            raise InputError(f"{where}: a download cannot go to {part}, outside the cache.")
    return entry

"""The tables of a HEPData record: one file, a folder or an archive."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import pdfframe as pf

from ..archive import unpack
from ..text import decode, first_lines, read_text
from .table import Table, from_csv, from_yaml, yaml_documents

MAX_RECORD_BYTES = 200_000_000
_ARCHIVE = re.compile(r"\.(zip|tgz|tar|tar\.gz)$", re.IGNORECASE)
_SUBMISSION = "submission.yaml"
_SUFFIXES = (".csv", ".yaml", ".yml")
_SIGNATURE = re.compile(
    r"""["']?\s*(#: (table_doi|name|data_file):|(in)?dependent_variables\b)""", re.IGNORECASE
)


def is_record(path: Path) -> bool:
    if path.is_file() and not _ARCHIVE.search(path.name):
        signed = path.suffix.lower() in _SUFFIXES and _is_table(first_lines(path))
        return signed or path.name == _SUBMISSION
    if path.name.startswith("HEPData-") or (path / _SUBMISSION).is_file():
        return True
    try:
        return any(
            name == _SUBMISSION or _is_table(decode(content[:50_000]).splitlines())
            for name, content in islice(_members(path, 50_000), 30)
            if _is_part(name)
        )
    except (pf.InputError, OSError):
        return False


def _is_table(lines: list[str]) -> bool:
    return any(map(_SIGNATURE.match, lines))


def _is_part(name: str) -> bool:
    return name.lower().endswith(_SUFFIXES) and not name.startswith(".")


def _members(path: Path, size: int) -> Iterator[tuple[str, bytes]]:
    """The name and content of each file. Of those in a folder, `size` bytes are read."""
    if not path.is_dir():
        yield from ((name.name, content) for name, content in unpack(path, MAX_RECORD_BYTES))
        return
    for file in (file for file in path.iterdir() if _is_part(file.name) and file.is_file()):
        with file.open("rb") as content:
            yield file.name, content.read(min(size, file.stat().st_size))


def title_of(path: Path) -> str:
    """The name of the file, folder or archive, without a suffix."""
    path = path.resolve().parent if path.name == _SUBMISSION else path.absolute()
    return _ARCHIVE.sub("", path.name) if path.is_dir() or _ARCHIVE.search(path.name) else path.stem


def files_beside(path: Path) -> list[Path]:
    """What else a file brings in: a submission its tables, and a table its submission."""
    if path.name == _SUBMISSION:
        return [file for file in path.parent.iterdir() if file.suffix.lower() in _SUFFIXES]
    return [path.with_name(_SUBMISSION)]


def read_record(path: Path) -> list[Table]:
    """The tables in their order. A YAML table alone takes its fields from submission.yaml."""
    path = path.parent if path.name == _SUBMISSION else path
    if path.is_file() and not _ARCHIVE.search(path.name):
        texts = {path.name: read_text(path)}
        if path.suffix.lower() != ".csv" and path.with_name(_SUBMISSION).is_file():
            texts[_SUBMISSION] = read_text(path.with_name(_SUBMISSION))
        return _tables(path.parent, texts, whole=False)
    texts, left = {}, MAX_RECORD_BYTES
    for name, content in _members(path, left + 1):
        if (left := left - len(content)) < 0:
            raise pf.InputError(f"{path} is past the limit of {MAX_RECORD_BYTES:,} bytes.")
        if name in texts:
            raise pf.InputError(f"{path} holds {name} twice. Load one record.")
        if _is_part(name):
            texts[name] = decode(content)
    return _tables(path, texts, whole=True)


def _tables(folder: Path, texts: dict[str, str], whole: bool) -> list[Table]:
    listed = yaml_documents(texts.get(_SUBMISSION, ""), str(folder / _SUBMISSION))
    entries = {
        entry["data_file"]: entry for entry in listed if isinstance(entry.get("data_file"), str)
    }
    if whole and (absent := entries.keys() - texts.keys()):
        raise pf.InputError(f"{folder}: {_SUBMISSION} lists {min(absent)}, which is not there.")
    names = sorted(texts, key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(9), name))
    tables = []
    for name in entries if whole and entries else names:
        origin, stem, text = str(folder / name), Path(name).stem, texts[name]
        if not text.strip():
            raise pf.InputError(f"{origin} is empty.")
        if whole and not entries and not _is_table(text.splitlines()):
            continue
        if name.lower().endswith(".csv"):
            tables.append(from_csv(text, origin, stem))
            continue
        for content in yaml_documents(text, origin):
            if content.keys() & {"dependent_variables", "independent_variables"} or name in entries:
                tables.append(from_yaml(entries.get(name, {}) | content, origin, stem))
    return tables

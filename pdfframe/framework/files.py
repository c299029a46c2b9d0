"""Writing files so that a reader never sees half of one, and reading YAML within limits."""

import os
import platform
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

import yaml

from .errors import InputError, unknown

MAX_YAML_BYTES = 10_000_000
MAX_YAML_DEPTH = 30
_SCRATCH = ".pdfframe-"
_LONGEST_SAVE_SECONDS = 2 * 86_400


@contextmanager
def atomic(path: Path, overwrite: bool = False) -> Iterator[Path]:
    """Yield a scratch path. What is written there or beside it moves into place on success.

    A symbolic link stays, and what it points to is replaced.
    """
    if os.path.lexists(path) and not overwrite:
        raise _exists(path)
    path = Path(os.path.abspath(path))  # noqa: PTH100  (it gives "." a name, and keeps links)
    path.parent.mkdir(parents=True, exist_ok=True)
    with _scratch_in(_followed(path).parent) as scratch:
        yield scratch / "new" / path.name
        moves = [(made, path.parent / made.name) for made in (scratch / "new").iterdir()]
        for made, target in moves:
            if os.path.lexists(target):
                _check_replaceable(made, target, overwrite)
        for made, target in ((made, _followed(target)) for made, target in moves):
            with suppress(FileNotFoundError):
                shutil.copymode(target, made)
            if target.is_dir():
                target.rename(scratch / f"old-{target.name}")
            # A companion's link may lead to another disk.
            same_disk = target.parent.stat().st_dev == scratch.stat().st_dev
            (os.replace if same_disk else shutil.move)(made, target)


def _followed(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Path.resolve raises on a circle of links.


@contextmanager
def _scratch_in(folder: Path) -> Iterator[Path]:
    """A folder that is locked while in use, so that a later save knows those of killed ones."""
    # Some shared disks keep locks on each machine alone, so only our own are judged by them.
    lock = f"lock-{platform.node()}"
    for ready in folder.glob(f"{_SCRATCH}*/new"):
        with suppress(OSError):
            _clear_if_abandoned(ready.parent, lock)
    with (
        tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=folder) as scratch,
        Path(scratch, lock).open("wb") as file,
    ):
        with suppress(OSError):
            _lock(file)
        Path(scratch, "new").mkdir()
        yield Path(scratch)


def _clear_if_abandoned(scratch: Path, lock: str) -> None:
    if time.time() - scratch.stat().st_mtime < _LONGEST_SAVE_SECONDS:
        with (scratch / lock).open("r+b") as file:
            _lock(file)
    # Killed between two renames, it holds the only copy of the folder that it was to replace.
    for old in scratch.glob("old-*"):
        if not os.path.lexists(former := scratch.with_name(old.name.removeprefix("old-"))):
            old.rename(former)
    shutil.rmtree(scratch)


def _lock(file: BinaryIO) -> None:
    """Hold the file until it closes or the process dies. OSError, if another holds it."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def expanded(path: str | os.PathLike[str]) -> Path:
    """The path with `~` spelled out, where it stands for a home folder."""
    return Path(os.path.expanduser(path))  # noqa: PTH111  (that one raises on "~typo")


def version_on_disk(path: Path) -> tuple[tuple[str, int, int], ...]:
    """What changes when a file does, or any file in a folder."""
    try:
        found = {file.name: file.stat() for file in (path.iterdir() if path.is_dir() else [path])}
    except (OSError, ValueError):
        return ()
    return tuple(sorted((name, s.st_size, s.st_mtime_ns) for name, s in found.items()))


def check_writable(path: Path, overwrite: bool) -> None:
    """Refuse, before long work, a path that its result could not be saved to."""
    if os.path.lexists(path) and not overwrite:
        raise _exists(path)
    folder = next(parent for parent in (path.absolute() / "_").parents[1:] if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"{path} cannot be written: {folder} is not a folder open to writing.")


def _exists(path: Path) -> InputError:
    return InputError(f"{path} exists. Choose another name, or ask to overwrite it.")


def _check_replaceable(made: Path, target: Path, overwrite: bool) -> None:
    if not overwrite:
        raise _exists(target)
    if target.exists() and not (target.is_file() or target.is_dir()):
        raise InputError(f"{target} is neither a file nor a folder; it is kept.")
    if made.is_dir() != target.is_dir():
        raise InputError(f"{target} is a {'folder' if target.is_dir() else 'file'}; it is kept.")
    if target.is_dir():
        # An earlier export may have had more members, so numbers in names do not count.
        ours = {re.sub(r"\d+", "", file.name) for file in made.iterdir()}
        for file in target.iterdir():
            if file.is_dir() or re.sub(r"\d+", "", file.name) not in ours:
                raise InputError(f"{target} is kept: it holds {file.name}, which would be lost.")


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """Safe YAML with plain decimal numbers, which refuses a repeated key."""

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        problem=f"{key.value!r} is given twice", problem_mark=key.start_mark
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)


class _Dumper(yaml.SafeDumper):
    """Quotes the text that `_Loader`, or any other, would read as something else."""

    def ignore_aliases(self, data: Any) -> bool:
        return True


# YAML 1.1 reads 1e-3 as text, 010 as eight, the point 544:25 as a time, and 2024-1-2 as a date.
_TAG = "tag:yaml.org,2002:"
_NUMBERS = {
    "int": r"[-+]?[0-9]+$",
    "float": r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$|[-+]?\.(?i:inf)$|\.(?i:nan)$",
}
_Loader.yaml_implicit_resolvers = {
    first: [rule for rule in rules if rule[0] in (f"{_TAG}bool", f"{_TAG}null")]
    for first, rules in _Loader.yaml_implicit_resolvers.items()
}
for _kind, _pattern in _NUMBERS.items():
    for _class in _Loader, _Dumper:
        _class.add_implicit_resolver(_TAG + _kind, re.compile(_pattern), "-+.0123456789")
_Loader.add_constructor(f"{_TAG}int", lambda _, node: int(node.value))


def yaml_text(content: Any) -> str:
    """YAML that `parse_yaml` reads as `content`."""
    text = yaml.dump(
        content,
        None,
        _Dumper,
        sort_keys=False,
        allow_unicode=True,
        default_flow_style=None,
        width=100,
    )
    return str(text)


@contextmanager
def as_utf8(origin: object) -> Iterator[None]:
    """Explain a failure to decode the text of `origin`."""
    try:
        yield
    except UnicodeError:
        raise InputError(f"{origin} is not UTF-8 text. Save it again as UTF-8.") from None


def read_yaml(path: Path) -> Any:
    """Parse a user's YAML file."""
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    if not os.access(path, os.R_OK):
        raise InputError(f"{path} cannot be read: permission denied.")
    if path.stat().st_size > MAX_YAML_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_YAML_BYTES:,} bytes.")
    with as_utf8(path):
        return parse_yaml(path.read_text(encoding="utf-8-sig"), str(path))


def parse_yaml(content: str, path: str) -> Any:
    """Parse YAML text that came from `path`. Aliases are refused: they can expand without bound."""
    try:
        depth = 0
        for event in yaml.parse(content, _Loader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_YAML_DEPTH:
                raise InputError(f"{path} is nested more than {MAX_YAML_DEPTH} levels deep.")
            if isinstance(event, yaml.AliasEvent):
                raise InputError(f"{path}: write out the alias *{event.anchor} in full.")
        return yaml.load(content, _Loader)
    except yaml.MarkedYAMLError as error:
        raise InputError(f"{path}{_problem(content, error)}.") from None
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not YAML text: {error}") from None
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        # PyYAML lets these out for a value that does not suit its tag, like `!!int x`.
        raise InputError(f"{path} holds a value that cannot be read: {error}") from None


def _problem(content: str, error: yaml.MarkedYAMLError) -> str:
    if error.problem_mark is None:
        return f": {error.problem}"
    rows = content.split("\n")[: error.problem_mark.line + 1]
    # YAML notices a false blank on its own line or the next.
    for number, row in list(enumerate(rows, 1))[-2:]:
        if re.match(r" *\t", row):
            return f", line {number}: indent with spaces, not tabs"
        if "\xa0" in row:
            return f", line {number}: replace its no-break spaces with plain ones"
    shown = f", in {rows[-1].strip()[:60]!r}" if rows[-1].strip() else ""
    return f", line {len(rows)}: {error.problem}{shown}"


def check_fields(what: str, given: Any, known: tuple[str, ...]) -> dict[str, Any]:
    """The mapping `given` with its fields in lower case, if it has none outside `known`."""
    if not isinstance(given, dict):
        raise InputError(f"{what} must be a mapping with fields among: {', '.join(known)}.")
    fields: dict[str, Any] = {}
    for field, value in given.items():
        name = str(field).strip().lower()
        if name not in known:
            raise InputError(f"{what}: {unknown('field', field, known)}")
        if name in fields:
            raise InputError(f"{what}: {name!r} is given twice.")
        fields[name] = value
    return fields

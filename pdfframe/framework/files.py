"""Writing files so that a reader never sees half of one."""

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
from typing import BinaryIO

from .errors import InputError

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

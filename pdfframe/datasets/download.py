"""Finding the files of a catalog entry, or downloading them."""

import hashlib
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from ..framework.cache import cache_folder, fingerprint
from ..framework.catalog_file import Entry
from ..framework.errors import InputError
from ..framework.files import atomic
from ..framework.progress import progress

MAX_BYTES = 2_000_000_000
_PATIENCE_SECONDS = 20
#: File systems keep times no finer than this, so a change so soon after another may not show.
_CLOCK_SECONDS = 2


def fetch(entry: Entry) -> Path:
    """The entry's file or folder: beside its catalog, under PDFFRAME_DATA, or in the cache."""
    relative = Path(entry.path or "").expanduser()
    listed = os.environ.get("PDFFRAME_DATA", "").split(os.pathsep)
    folders = [entry.folder, *(Path(folder).expanduser() for folder in listed if folder)]
    for path in (file_in(folder, relative) for folder in folders):
        if path.exists():
            for name, checksum in _checksums(entry).items():
                _verify(file_in(path, name), checksum, entry)
            return path
    if entry.url is None:
        places = ", ".join(map(os.fspath, folders))
        raise InputError(f"{entry.name}: {relative} was not found. Looked in: {places}.")
    return _download_entry(entry, relative)


def file_in(folder: Path, name: str | Path) -> Path:
    """The file `name` of a fetched folder. Downloads spell what Windows forbids in %-codes."""
    if os.path.exists(folder / name) or Path(name).anchor:  # noqa: PTH110  (never raises)
        return folder / name
    return folder / re.sub(r'[<>:"|?*]', lambda match: quote(match[0]), os.fspath(name))


def _checksums(entry: Entry) -> dict[str, str]:
    """By name within the entry's folder; the empty name is the entry's own file."""
    named = {"": entry.sha256} if isinstance(entry.sha256, str) else entry.sha256 or {}
    return {str(name): checksum.lower() for name, checksum in named.items()}


def _sha256(path: Path) -> str:
    """A file's checksum, which the cache remembers until anything about the file changes."""
    state = path.stat()
    version = [state.st_ino, state.st_size, state.st_mtime_ns, state.st_ctime_ns]
    note = cache_folder() / "checksums" / fingerprint(os.fspath(path.resolve()), version)
    with suppress(OSError, UnicodeError):
        if re.fullmatch(r"[0-9a-f]{64}", known := note.read_text("ascii")):
            return known
    settled = time.time() - max(state.st_mtime, state.st_ctime) > _CLOCK_SECONDS
    with path.open("rb") as file:
        found = hashlib.file_digest(file, "sha256").hexdigest()
    if settled:
        with suppress(OSError):
            note.parent.mkdir(parents=True, exist_ok=True)
            note.write_text(found, "ascii")
    return found


def _verify(path: Path, expected: str, entry: Entry) -> None:
    if not path.is_file():
        raise InputError(f"{entry.name}: the file {path} is missing.")
    if (found := _sha256(path)) != expected:
        raise InputError(
            f"{path} has the wrong checksum for {entry.name}: SHA-256 {found}, where the catalog "
            f"has {expected}. The file is cut off, changed, or another version."
        )


def _download_entry(entry: Entry, relative: Path) -> Path:
    target, files = file_in(cache_folder() / "downloads", relative), _checksums(entry)
    with progress(f"Downloading {entry.name}", len(files)) as report:
        for number, (name, checksum) in enumerate(files.items()):
            url = f"{str(entry.url).rstrip('/')}/{quote(name, '/:+')}" if name else str(entry.url)
            try:
                download(url, file_in(target, name), checksum, lambda p, n=number: report(n + p))
            except OSError as error:
                what = f"the {len(files)} files of {entry.url}" if name else "it"
                raise InputError(
                    f"{entry.name}: could not download {url} ({error.strerror}). Fetch "
                    f"{what} elsewhere, and save {'them in' if name else 'it as'} {target}, or "
                    f"{relative} under a folder listed in PDFFRAME_DATA."
                ) from None
            except InputError as error:
                raise InputError(f"{entry.name}: {error}.") from None
    return target


def download(
    url: str, file: Path, sha256: str | None, report: Callable[..., None], limit: int = MAX_BYTES
) -> None:
    """Fetch a file of at most `limit` bytes, unless it is there. `report` gets the part done.

    An OSError has the cause in `strerror`. Too large a file, or a wrong one, is an InputError.
    """
    if file.is_file() and (sha256 is None or _sha256(file) == sha256):
        return
    with atomic(file, overwrite=True) as scratch, scratch.open("wb") as arrived:
        digest = hashlib.sha256()
        for chunk, size in _chunks(url):
            if max(size, arrived.tell() + len(chunk)) > limit:
                raise InputError(f"{url} is larger than the limit of {limit:,} bytes")
            arrived.write(chunk)
            digest.update(chunk)
            report(min(arrived.tell() / size, 1) if size else 0)
        if sha256 not in (None, digest.hexdigest()):
            raise InputError(f"wrong checksum for {url}: {digest.hexdigest()}, not {sha256}")


def _chunks(url: str) -> Iterator[tuple[bytes, int]]:
    """Each piece of the answer, with the size of the whole; 0, if the server does not say."""
    import requests

    try:
        with requests.get(url, stream=True, timeout=_PATIENCE_SECONDS) as response:
            response.raise_for_status()
            stated = response.headers.get("Content-Length", "")
            for chunk in response.iter_content(65536):
                yield chunk, int(stated) if stated.isdecimal() else 0
    except requests.HTTPError:
        raise OSError(None, f"HTTP {response.status_code}") from None
    except requests.RequestException as error:
        raise OSError(None, type(error).__name__) from None

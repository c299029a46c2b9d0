"""Finding the files of a catalog entry, or downloading them."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path

from ..framework.cache import cache_folder
from ..framework.catalog_file import Entry
from ..framework.errors import InputError
from ..framework.progress import progress


def fetch(entry: Entry) -> Path:
    """The entry's file or folder: beside its catalog, under PDFFRAME_DATA, or in the cache."""
    relative = Path(entry.path or "").expanduser()
    listed = os.environ.get("PDFFRAME_DATA", "").split(os.pathsep)
    folders = [entry.folder, *(Path(folder).expanduser() for folder in listed if folder)]
    for path in (folder / relative for folder in folders):
        if path.exists():
            for name, checksum in _checksums(entry).items():
                _verify(path / name, checksum, entry)
            return path
    if entry.url is None:
        places = ", ".join(map(os.fspath, folders))
        raise InputError(f"{entry.name}: {relative} was not found. Looked in: {places}.")
    return _download(entry, relative)


def _checksums(entry: Entry) -> dict[str, str]:
    """By name within the entry's folder; the empty name is the entry's own file."""
    named = {"": entry.sha256} if isinstance(entry.sha256, str) else entry.sha256 or {}
    return {str(name): checksum.lower() for name, checksum in named.items()}


def _verify(path: Path, expected: str, entry: Entry) -> None:
    if not path.is_file():
        raise InputError(f"{entry.name}: the file {path} is missing.")
    with path.open("rb") as file:
        found = hashlib.file_digest(file, "sha256").hexdigest()
    if found != expected:
        raise InputError(
            f"{path} has the wrong checksum for {entry.name}: SHA-256 {found}, where the catalog "
            f"has {expected}. The file is cut off, changed, or another version."
        )


def _download(entry: Entry, relative: Path) -> Path:
    target = cache_folder() / "downloads" / relative
    files = _checksums(entry)
    with progress(f"Downloading {entry.name}", len(files)) as report:
        for number, (name, checksum) in enumerate(files.items()):
            url = f"{str(entry.url).rstrip('/')}/{name}" if name else str(entry.url)
            try:
                download(url, target / name, checksum, lambda part, n=number: report(n + part))
            except OSError as error:
                status = getattr(getattr(error, "response", None), "status_code", None)
                cause = f"HTTP {status}" if status else type(error).__name__
                what = f"the {len(files)} files of {entry.url}" if name else "it"
                raise InputError(
                    f"{entry.name}: could not download {url} ({cause}). Fetch {what} elsewhere, "
                    f"and save {'them in' if name else 'it as'} {target}, or {relative} under a "
                    "folder listed in PDFFRAME_DATA."
                ) from None
            except ValueError as error:
                raise InputError(f"{entry.name}: wrong checksum for {url}. {error}") from None
    return target


def download(url: str, file: Path, sha256: str | None, report: Callable[..., None]) -> None:
    """Fetch a file unless it is there already. `report` gets the part that has arrived."""
    import pooch

    pooch.get_logger().setLevel("WARNING")
    downloader = pooch.HTTPDownloader(_ByteCounter(report), timeout=20, chunk_size=65536)
    pooch.retrieve(url, sha256 and f"sha256:{sha256}", file.name, file.parent, None, downloader)


class _ByteCounter:
    """The interface that pooch expects of a progress bar."""

    def __init__(self, report: Callable[..., None]) -> None:
        self.total = 0
        self._done = 0
        self._report = report

    def update(self, size: int) -> None:
        self._done += size
        self._report(min(self._done / self.total, 1) if self.total else 0)

    def reset(self) -> None:
        self._done = 0

    def close(self) -> None:
        pass

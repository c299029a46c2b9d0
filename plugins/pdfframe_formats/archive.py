"""The files of an archive, read within limits."""

import gzip
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO

import pdfframe as pf

MAX_FILES = 20_000
MAX_FILE_BYTES = 200_000_000
#: The suffixes, with their names in `shutil`.
ARCHIVES = {".tar.gz": "gztar", ".tgz": "gztar", ".zip": "zip"}


def unpack(path: Path, max_bytes: int) -> Iterator[tuple[PurePosixPath, bytes]]:
    """The content of each regular file. Nothing is written to disk, and no link is followed."""
    entries, total = _zip_entries if path.suffix.lower() == ".zip" else _tar_entries, 0
    try:
        for count, (name, size, file) in enumerate(entries(path), 1):
            total += abs(size)
            if count > MAX_FILES or total > max_bytes or size > MAX_FILE_BYTES:
                raise pf.InputError(
                    f"{path} unpacks to more than the limit of {max_bytes:,} bytes, "
                    f"{MAX_FILE_BYTES:,} a file or {MAX_FILES:,} files. Unpack it, and load the "
                    "folder."
                )
            if file:
                yield PurePosixPath(name), file.read(size)
    except (OSError, EOFError, RuntimeError, tarfile.TarError, zipfile.BadZipFile, zlib.error) as e:
        raise pf.InputError(f"{path} is cut off or damaged, and cannot be unpacked: {e}") from None


def _zip_entries(path: Path) -> Iterator[tuple[str, int, IO[bytes] | None]]:
    with zipfile.ZipFile(path) as archive:
        for entry in archive.infolist():
            yield entry.filename, entry.file_size, None if entry.is_dir() else archive.open(entry)


class _Entry(tarfile.TarInfo):
    """tarfile reads a long name or an extended header whole, whatever size it claims."""

    @classmethod
    def frombuf(cls, buf: bytes | bytearray, encoding: str, errors: str) -> "_Entry":
        entry = super().frombuf(buf, encoding, errors)
        if not entry.isfile() and entry.size > 100_000:
            raise tarfile.ReadError("a header is too long")
        return entry


def _tar_entries(path: Path) -> Iterator[tuple[str, int, IO[bytes] | None]]:
    opener = open if path.suffix.lower() == ".tar" else gzip.open
    with opener(path, "rb") as stream, tarfile.open(None, "r:", stream, tarinfo=_Entry) as archive:
        for entry in archive:
            yield entry.name, entry.size, archive.extractfile(entry) if entry.isfile() else None
        # Reading past the padding to the stream's end checks its CRC.
        if len(stream.read(MAX_FILE_BYTES)) == MAX_FILE_BYTES:
            raise tarfile.ReadError("it goes on after its last file")

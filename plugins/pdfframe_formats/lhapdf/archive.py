"""The files of a packed LHAPDF set, read into memory within limits."""

import gzip
import io
import tarfile
import zipfile
import zlib
from pathlib import Path, PurePosixPath

import pdfframe as pf

MAX_BYTES = 500_000_000
MAX_FILES = 10_000
SUFFIXES = (".tar.gz", ".tgz", ".zip")


def unpack(path: Path) -> dict[PurePosixPath, bytes]:
    """The content of each regular file. Nothing is written to disk, and no link is followed."""
    try:
        files = _unzip(path) if path.suffix.lower() == ".zip" else _untar(path)
    except (OSError, EOFError, RuntimeError, tarfile.TarError, zipfile.BadZipFile, zlib.error) as e:
        raise pf.InputError(f"{path} is cut off or damaged, and cannot be unpacked: {e}") from None
    return {PurePosixPath(name): content for name, content in files.items()}


def _check_size(path: Path, files: int, size: int) -> None:
    if files > MAX_FILES or size > MAX_BYTES:
        raise pf.InputError(
            f"{path} unpacks to more than the limit of {MAX_BYTES:,} bytes or {MAX_FILES:,} files. "
            "Unpack it, and load the folder."
        )


def _unzip(path: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        entries = archive.infolist()
        _check_size(path, len(entries), sum(entry.file_size for entry in entries))
        return {e.filename: archive.open(e).read(e.file_size) for e in entries if not e.is_dir()}


def _untar(path: Path) -> dict[str, bytes]:
    # Reading the stream to its end checks its CRC, which tarfile alone would not do.
    with gzip.open(path) as stream:
        content = stream.read(MAX_BYTES + 1)
    _check_size(path, 0, len(content))
    files, size = {}, 0
    with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as archive:
        for count, entry in enumerate(archive, 1):
            size += abs(entry.size)
            _check_size(path, count, size)
            if entry.isfile() and (file := archive.extractfile(entry)):
                files[entry.name] = file.read()
    return files

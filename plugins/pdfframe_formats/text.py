"""Text files, which are UTF-8 with or without a byte order mark, read within limits."""

from pathlib import Path

import pdfframe as pf

from .sheets.sheet import MAX_COLUMNS, check_size

ENCODING = "utf-8-sig"
MAX_TEXT_BYTES = 1_000_000_000
MAX_LINE_CHARACTERS = 50 * MAX_COLUMNS


def first_lines(path: Path, characters: int = 50_000) -> list[str]:
    """Enough of any file, text or not, to recognise it by."""
    if not path.is_file():
        return []
    with path.open(encoding=ENCODING, errors="replace") as file:
        return file.read(characters).splitlines()


def read_lines(path: Path) -> list[str]:
    """The lines of a file, with their ends."""
    if not path.is_file():
        raise pf.InputError(f"There is no file {path}.")
    if path.stat().st_size > MAX_TEXT_BYTES:
        raise pf.InputError(f"{path} is past the limit of {MAX_TEXT_BYTES:,} bytes.")
    lines: list[str] = []
    with path.open(encoding=ENCODING) as file:
        while more := file.readlines(1_000_000):
            lines += more
            check_size(path, len(lines), 1)
            if max(map(len, more)) > MAX_LINE_CHARACTERS:
                raise pf.InputError(
                    f"{path} is past the limit of {MAX_LINE_CHARACTERS:,} characters a line."
                )
    return lines


def read_text(path: Path) -> str:
    return "".join(read_lines(path))

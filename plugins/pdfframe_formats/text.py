"""Text files in UTF-8, in the encoding of Excel on Windows, or with a byte order mark."""

from pathlib import Path

import pdfframe as pf

MAX_TEXT_BYTES = 1_000_000_000


def decode(data: bytes) -> str:
    """The text, with every kind of line end as a line feed."""
    if not data:
        return ""
    from bs4.dammit import UnicodeDammit

    text = (
        UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup
        or ""
    )
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def first_lines(path: Path, size: int = 50_000) -> list[str]:
    """Enough of any file, text or not, to recognise it by."""
    if not path.is_file():
        return []
    with path.open("rb") as file:
        return decode(file.read(size)).splitlines()


def read_text(path: Path) -> str:
    if not path.is_file():
        raise pf.InputError(f"There is no file {path}.")
    if path.stat().st_size > MAX_TEXT_BYTES:
        raise pf.InputError(f"{path} is past the limit of {MAX_TEXT_BYTES:,} bytes.")
    text = decode(path.read_bytes())
    if "\0" in text:
        raise pf.InputError(f"{path} is not text. Save it again as UTF-8.")
    return text

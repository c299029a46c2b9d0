"""Single cells of a table: numbers as people type them, and text that must stay text."""

import re

#: What people write where a number is missing.
MISSING = frozenset(("", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null", "none"))

_LONGEST_NUMBER = 100
_NUMERALS = re.compile(r"[-+−±/\deEdD.,%\s]+")
_PLUS_MINUS = re.compile(r"^(±|\+/?-)\s*")
_PLAIN = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?")
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}([{group}]\d{{3}})+([{mark}]\d*)?")
    for mark, group in ((".", ",\u00a0\u202f "), (",", ".\u00a0\u202f "))
}
# A spreadsheet set to another language starts a new cell after a semicolon or a tab.
_CELL_START = r"(^|[;\t\r\n])"
_ACTIVE = re.compile(_CELL_START + r"""(?=[\s=+\-@＝＋－＠'"#])""")
_ESCAPED = re.compile(_CELL_START + r"'(?=[^A-Za-z])")


def is_number(cell: str) -> bool:
    """Whether the cell is a number with either decimal mark."""
    if _PLAIN.fullmatch(cell):
        return True
    if not _NUMERALS.fullmatch(cell):
        return False
    return to_number(cell, ".") is not None or to_number(cell, ",") is not None


def to_number(cell: str, decimal: str) -> float | None:
    """The number in a cell, without any percent sign, or None."""
    if len(cell) > _LONGEST_NUMBER:
        return None
    text = (
        _PLUS_MINUS.sub("", cell)
        .replace("−", "-")
        .removesuffix("%")
        .rstrip()
        .lower()
        .replace("d", "e")
    )
    other = "," if decimal == "." else "."
    if _GROUPED[decimal].fullmatch(text):
        text = re.sub(rf"[{other}\s]", "", text)
    if other in text:
        return None
    text = text.replace(",", ".")
    return float(text) if _PLAIN.fullmatch(text) else None


def decimal_marks(cell: str) -> set[str]:
    """The decimal mark that this cell proves, if any. 1,234 and 1.234 prove none."""
    possible = {mark for mark in ".," if to_number(cell, mark) is not None}
    return possible if len(possible) == 1 else set()


def escape(text: str) -> str:
    """Put an apostrophe wherever a spreadsheet could start a formula."""
    return _ACTIVE.sub(r"\1'", text)


def unescape(text: str) -> str:
    """The inverse of `escape`. It also takes the apostrophe off a number kept as text."""
    return _ESCAPED.sub(r"\1", text) if "'" in text else text

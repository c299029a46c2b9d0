"""Finding the separator and the header in the first lines of a table."""

import csv
import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

import pdfframe as pf

from ..questions import ask
from .cells import MISSING, is_number, unescape

#: None stands for any run of blanks.
SEPARATORS = ("\t", ";", ",", "|", None)
_CELLS_TO_JUDGE = 4_000
_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+(?:\s+(?:\[[^\]]*\]|\([^)]*\)[*^2²]*|%)(?!\S))?)')


@dataclass(frozen=True)
class Layout:
    """Where the data start among the lines, and the name of each column."""

    names: list[str]
    first_row: int


def split(line: str, separator: str | None) -> list[str]:
    """The cells of one line. Between blanks, a unit in brackets stays with its name."""
    if separator is None:
        return [quoted.replace('""', '"') or bare for quoted, bare in _WORD.findall(line)]
    if '"' not in line:
        return [cell.strip() for cell in line.split(separator)]
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return [line]
    return [cell.strip() for cell in cells]


def is_comment(line: str) -> bool:
    return line.lstrip().startswith("#")


def find_separator(lines: list[str]) -> str | None:
    """The separator that gives a header and, below it, most numbers in rows of one width."""
    lines = [line[:20_000] for line in _records(lines)]
    lines = lines[: max(8, 40_000 // max([1, *map(len, lines)]))]

    def merit(separator: str | None) -> tuple[bool, int, int]:
        rows = [split(line, separator) for line in lines]
        width = _usual_width(rows)
        numbers = [sum(map(is_number, row)) for row in rows if len(row) == width]
        headed = width > 1 and any(numbers) and not numbers[0]
        return headed, sum(numbers), -width

    text = "".join(lines) + "\t"
    return max((mark for mark in SEPARATORS if (mark or "") in text), key=merit)


def _records(lines: list[str]) -> list[str]:
    """The lines that are no comments, joined where a quoted cell spans several."""
    records: list[str] = []
    pending: list[str] = []
    for line in lines:
        if pending or not is_comment(line):
            pending.append(line)
            if line.count('"') % 2 == (len(pending) > 1):
                records.append("".join(pending))
                pending = []
    return records + pending


def _usual_width(rows: list[list[str]]) -> int:
    widths = Counter(len(row) for row in rows if any(map(is_number, row)))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def find_header(
    lines: list[str], places: list[str], separator: str | None, header: bool | None
) -> Layout:
    """Pass over titles and comments. `places` names each line for messages."""
    rows = {n: split(line, separator) for n, line in enumerate(lines) if not is_comment(line)}
    width = _usual_width(list(rows.values()))
    if not width:
        raise pf.InputError(f"{places[0]}: no row of numbers follows.")
    full = [row for row in rows.values() if len(row) == width and any(map(is_number, row))]
    judged = full[-max(3, _CELLS_TO_JUDGE // width) :]
    counts = [sum(is_number(row[column]) for row in judged) for column in range(width)]
    numeric = [column for column in range(width) if 2 * counts[column] >= max(counts)]

    def holds_data(row: list[str]) -> bool:
        numbers = sum(is_number(row[c]) for c in numeric if c < len(row))
        gaps = sum(cell.casefold() in MISSING for cell in row if cell)
        return 2 * numbers > len(numeric) or (numbers > 0 and numbers + gaps == width)

    def fits(row: list[str]) -> bool:
        used = 1 + max((c for c in range(width) if any(r[c] for r in judged)), default=0)
        return len(row) >= used and not any(row[width:]) and 2 * sum(map(bool, row)) >= used - 1

    start = next((n for n, row in rows.items() if holds_data(row)), max(rows))
    above = [n for n in rows if n < start]
    unnamed = Layout([f"column {number + 1}" for number in range(width)], start)
    if header is False:
        return unnamed
    if candidates := [n for n in above if fits(rows[n])]:
        chosen = max(candidates, key=lambda n: sum(map(bool, rows[n])))
        return _named(rows[chosen], width, chosen + 1)
    if start and is_comment(lines[start - 1]) and not header:
        names = split(lines[start - 1].lstrip("# "), separator)
        if fits(names) and not holds_data(names):
            return _named(names, width, start)
    if header or _names_are_numbers(rows[start], full[1:], numeric):
        return _named(rows[start], width, start + 1)
    if above:
        raise pf.InputError(
            f"{places[above[-1]]}: the header has {sum(map(bool, rows[above[-1]]))} names, but "
            f"the rows have {width} cells. The file may be cut off; if it has no header, set "
            "header=False."
        )
    if not all(map(is_number, filter(None, rows[start]))) or _counts_up(rows[start]):
        raise ask(
            f"{places[start]}: this may be a header or data. Set header=True or header=False.",
            "Does the first row hold the names of the columns?",
            "header",
        )
    return unnamed


def _named(names: list[str], width: int, first_row: int) -> Layout:
    return Layout([unescape(name) for name in [*names, *[""] * width][:width]], first_row)


def _counts_up(row: list[str]) -> bool:
    steps = np.diff([float(cell) for cell in row if cell.isdecimal()])
    return len(steps) > 0 and len(steps) == sum(map(is_number, row)) - 1 and (steps == 1).all()


def _names_are_numbers(row: list[str], below: list[list[str]], numeric: list[int]) -> bool:
    """Whether a row of mostly numbers is a header, such as years or pandas' 0, 1, 2."""
    cells = [row[column] for column in numeric if column < len(row)]
    if any(not is_number(cell) and cell.casefold() not in MISSING for cell in cells):
        return True
    whole = all(other[column].isdecimal() for other in below for column in numeric)
    return _counts_up(row) and not (row[0] and whole)

"""A record's correlation and covariance tables, matched to its points."""

import re
from collections import defaultdict

import numpy as np

import pdfframe as pf

from ..sheets.cells import to_number
from ..tables.matrices import Matrix, from_entries
from ..tables.spellings import squeeze
from . import notation
from .table import Bin, Row, Table, Variable

_MATRIX = re.compile(
    r"covariance|correlation|error matrix|(?<![a-z])(cov|corr)(?![a-z])", re.IGNORECASE
)
_SCALED = re.compile(r"relative|10\W{0,3}(\^|\*\*)|\b10?e[-+]?\d")
_BARN = re.compile(r"\b[afpnm]b\b")


def is_matrix(table: Table) -> bool:
    words = " ".join([table.name, table.description, *map(_words, table.variables)])
    measured = any(v.has_errors or notation.observable(v.name) for v in table.variables)
    return not measured and _MATRIX.search(words) is not None


def _words(variable: Variable) -> str:
    return " ".join([variable.name, *(qualifier.value for qualifier in variable.qualifiers)])


def tables_named(matrix: Table, tables: list[Table]) -> list[Table]:
    """The tables that a matrix's name or description refers to."""
    words = f"{matrix.name} {matrix.description}"
    patterns = (r"\s*".join(map(re.escape, re.findall(r"\d+|[^\d\s]+", t.name))) for t in tables)
    return [t for t, p in zip(tables, patterns, strict=True) if re.search(rf"\b{p}\b", words, re.I)]


def read_matrices(table: Table, variables: list[Variable], rows: dict[Row, int]) -> list[Matrix]:
    """The matrices in `table`, which are for some of `variables`. `rows` are those in use."""
    if not (table.variables and all(variable.rows for variable in table.variables)):
        raise pf.InputError(f"{table.origin}: the matrix has no entries. Is the file cut off?")
    first = table.variables[0]
    if len(table.variables) == len(first.rows) > 1 and len(first.rows[0].bins) == 1:
        # A square, with a variable for each column.
        cells = [
            Row(row.place, [Bin("bin", str(down)), Bin("bin", str(across))], row.value)
            for across, column in enumerate(table.variables)
            for down, row in enumerate(column.rows)
        ]
        return _matrix(table, Variable(first.name, first.qualifiers, cells), variables, rows)
    return [m for entries in table.variables for m in _matrix(table, entries, variables, rows)]


def _matrix(
    table: Table, entries: Variable, variables: list[Variable], rows: dict[Row, int]
) -> list[Matrix]:
    filled = [row for row in entries.rows if row.filled]
    values = np.array([_number(row.value) for row in filled], float)
    if not (len(values) and np.isfinite(values).all()):
        raise pf.InputError(f"{table.origin}: each entry of a matrix must be a number.")
    halves = [half for row in filled for half in _halves(row)]
    distinct = list(dict.fromkeys(halves))
    points = dict(zip(distinct, _points(distinct, variables, table), strict=True))
    order = {point: n for n, point in enumerate(dict.fromkeys(points.values()))}
    pairs = np.reshape([order[points[half]] for half in halves], (-1, 2))
    # What the variable says of itself counts before what its table says.
    texts = [text.lower() for text in (_words(entries), table.name, table.description)]
    kind = next((match[0] for text in texts if (match := _MATRIX.search(text))), "corr")
    is_correlation = kind.startswith("corr")
    percent = "%" in filled[0].value or re.search(r"%|percent|pct", texts[0])
    if not is_correlation:
        barns = set(_BARN.findall(" ".join(v.name for v in variables).lower()))
        other = barns and set(_BARN.findall(texts[0]) or _BARN.findall(texts[2])) - barns
        if percent or other or _SCALED.search(" ".join(texts)):
            raise pf.InputError(
                f"{table.origin}: the covariance is relative, scaled or in another unit than the "
                "values. Leave it out of tables=, and give it in their unit as covariance=."
            )
    diagonal = (100 if percent or abs(values).max() > 1.001 else 1) * is_correlation
    matrix = from_entries(table.origin, len(order), pairs, values, diagonal)
    kept = [point for point in order if point in rows]
    chosen = np.array([order[point] for point in kept], int)
    likely = next((said for said in map(_covers, texts) if said is not None), ())
    used = np.array([rows[point] for point in kept])
    matrix = matrix[np.ix_(chosen, chosen)]
    return [Matrix(table.origin, matrix, is_correlation, used, likely=likely)] if kept else []


def _covers(text: str) -> tuple[str, ...] | None:
    """What a text says that a matrix stands for: None if nothing, and () if more than one thing."""
    words = {"stat": r"\bstat", "sys": r"\bsys", "all": r"\b(total|full)\b(?! s[ty])"}
    said = [name for name, pattern in words.items() if re.search(pattern, text)]
    if not said:
        return None
    if len(said) > 1 or re.search(r"\b(exclud|without|except|not)", text):
        return ()
    return ("all", "stat+sys") if said == ["all"] else (said[0],)


def _number(text: str) -> float | None:
    text = text.strip("$")
    number = to_number(text, ".")
    return to_number(text, ",") if number is None else number


def _key(name: str) -> str:
    """A variable's name, without the mark of its side of the matrix."""
    bare = notation.name_and_unit(name)[0]
    unmarked = re.sub(r"[\s_,]+[({]?[12ij][)}]?\$?$|\([12ij]\)$|'$", "", bare)
    return notation.kinematic(bare)[0] or notation.kinematic(unmarked)[0] or squeeze(unmarked)


def _halves(row: Row) -> list[tuple[Bin, ...]]:
    """The bins of the two points of an entry, listed point by point or variable by variable."""
    bins, half = [b._replace(name=_key(b.name)) for b in row.bins], len(row.bins) // 2
    if not half or len(bins) % 2:
        raise pf.InputError(f"{row.place}: an entry of a matrix needs the bins of two points.")
    if bins[0].name == bins[1].name:
        return [tuple(bins[::2]), tuple(bins[1::2])]
    return [tuple(bins[:half]), tuple(bins[half:])]


def _points(halves: list[tuple[Bin, ...]], variables: list[Variable], table: Table) -> list[Row]:
    """The point that each set of bins means: the one with those bins, or else with that number."""
    having: dict[tuple[object, ...], set[Row]] = defaultdict(set)
    for variable in variables:
        for row in (row for row in variable.rows if row.filled):
            for each in row.bins + variable.qualifiers:
                having[_key(each.name), _number(each.value)].add(row)
                having[_key(each.name), _number(each.low), _number(each.high)].add(row)

    def rows_with(each: Bin) -> set[Row]:
        edges = having[each.name, _number(each.low), _number(each.high)] if each.low else set()
        centre = _number(each.value)
        return edges if edges or centre is None else having[each.name, centre]

    found = [set.intersection(*map(rows_with, half)) for half in halves]
    if all(len(rows) == 1 for rows in found):
        return [rows.pop() for rows in found]
    numbers = [_number(half[0].value) if len(half) == 1 else None for half in halves]
    size = len(set(numbers))
    lists = [variable.rows for variable in variables]
    lists += [[row for rows in lists for row in rows]]
    lists += [[row for row in rows if row.filled] for rows in lists]
    fitting = {tuple(rows) for rows in lists if len(rows) == size}
    counted = set(numbers) in (set(range(size)), set(range(1, size + 1)))
    if counted and len(fitting) == 1 and not notation.kinematic(halves[0][0].name)[0]:
        (rows,) = fitting
        return [rows[int(number or 0) - (0 not in numbers)] for number in numbers]
    raise pf.InputError(
        f"{table.origin}: the bins of this matrix do not single out points of the record. List it "
        "and the table that it is for in tables=, or leave it out of them."
    )

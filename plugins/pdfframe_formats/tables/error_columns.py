"""What the name of an error column says, and the absolute errors that follow from it."""

import re
from dataclasses import dataclass, field, replace

import numpy as np

import pdfframe as pf

from ..sheets.sheet import Sheet
from .spellings import fold, split_unit

PERCENT = re.compile(r"[(\[]?(in )?(%|(?<![a-z])(percent|pct)(?![a-z]))[)\]]?", re.IGNORECASE)
_SIDES = {
    "+": re.compile(r"^\+(?![-/])|(\+|[\s_(](up|upper|plus|pos|positive|high|hi))\W*$"),
    "-": re.compile(r"^-(?![+/])|(-|[\s_(](down|dn|lower|minus|neg|negative|low|lo))\W*$"),
}
_UNCORRELATED = re.compile(
    r"(?<![a-z])((un|non|not)[\s_-]*cor(r|related)?|u(nc)?cor+|uc|ptp|p2p|p-to-p|indep(endent)?"
    r"|random|(point|pt|bin)[\s_-]*(to|by)[\s_-]*(point|pt|bin))(?![a-z])"
)
#: Signs that the cells are not plain errors: a power of ten, a square, a ratio, a confidence level.
_NOT_PLAIN = re.compile(
    r"((?<![a-z])x|[×*·/])\s*10|10\s*(\^|\*\*|-\d)|\de[-+]\d|‰|\^2\W*$|/\s*(x?f[23l]|sig|val)"
    r"|([(\[]\s*\d+|\d\.\d+)\s*%|\b(68|90|95)%|\b[2-9]\s*sigma"
    r"|(?<![a-z])(ppm|per\s?mil+e?|c\.?l|var|variance|squared|factor|coeff\w*|matrix)(?![a-z])"
)
_KINDS = {
    "stat": r"d?stat(istical|s)?",
    "uncorrelated": r"d?uncor(r|related)?",
    "norm": r"d?norm(ali[sz]ation)?|lumi(nosity)?",
    "correlated": r"d?cor(r|related)?",
    "shared": r"shared",
    "sys": r"d?sys(t|tematics?)?",
    "total": r"d?tot(al)?|sum|quad(rature)?|comb(ined)?|all",
}
#: The kinds of error that a total of each kind may include.
_PARTS = {
    "total": ("stat", "uncorrelated", "correlated", "norm", "error", "total"),
    "error": ("stat", "uncorrelated", "error"),
    "uncorrelated": ("stat", "uncorrelated"),
    "sys": ("uncorrelated", "correlated"),
    "correlated": ("correlated",),
}
_ERROR_WORDS = {"err", "error", "errors", "uncertainty", "uncert", "unc"}
_FILLERS = {"d", "delta", "sigma", "sig", "r", "red", "f2", "f2p", "f2d", "fl", "xf3", "value"}
_MODIFIERS = {
    **dict.fromkeys(("add", "additive"), "add"),
    **dict.fromkeys(("mult", "multiplicative"), "mult"),
    **dict.fromkeys(("rel", "relative", "frac", "fraction"), "rel"),
    **dict.fromkeys(("abs", "absolute"), "abs"),
}


@dataclass(frozen=True)
class ErrorColumn:
    """One of `_KINDS`, or "error" if the name says no more than that."""

    kind: str
    name: str
    #: Whether the name goes beyond the kind, as sys1 does and sys does not.
    specific: bool = False
    #: What turns a cell into a fraction of the value; None for absolute errors.
    to_fraction: float | None = None
    modifiers: frozenset[str] = frozenset()
    side: str = ""
    unit: str = ""
    #: One source with its namesakes in other sets.
    shared: bool = False
    #: The kinds of the other errors that this one may be the sum of.
    includes: tuple[str, ...] = ()


def parse_error(header: str) -> ErrorColumn | None:
    """Read a name such as stat, "sys3 (%)" or "shared mult:lumi"; None if it is no error's."""
    front, colon, name = header.partition(":")
    verbatim = "abs" in front.split()
    percent = not verbatim and PERCENT.search(header) is not None
    front, unit = fold(front.replace("²", "^2")), ""
    if re.search(r"gev|\b[fpnm]b\b", split_unit(front)[1]):
        front, unit = split_unit(front)
    if _NOT_PLAIN.search(front) or (
        "shared" not in front and _NOT_PLAIN.search("".join(re.findall(r"[(\[].*", fold(name))))
    ):
        return None
    name = (name if verbatim else PERCENT.sub("", name)).strip()
    if front.startswith("sys") and _UNCORRELATED.search(fold(name)):
        front = f"uncor {front}"
    front = _UNCORRELATED.sub("uncor", PERCENT.sub(" ", front).strip())
    side = next((sign for sign, pattern in _SIDES.items() if pattern.search(front)), "")
    front = _SIDES[side].sub("", front) if side else front
    words = re.findall(r"x?f[23][pd]?(?![a-z\d])|[^\W\d_]+|\d+", front)
    modifiers = frozenset(_MODIFIERS[word] for word in words if word in _MODIFIERS)
    says_error = not _ERROR_WORDS.isdisjoint(words)
    words = [word for word in words if word not in _MODIFIERS and word not in _ERROR_WORDS]
    telling = [word for word in words if word not in _FILLERS]
    kinds = [next((k for k in _KINDS if re.fullmatch(_KINDS[k], word)), "") for word in telling]
    if not (kinds[0] if kinds else says_error):
        return None
    if telling[1:] and telling[-1] in ("u", "c"):
        kinds[-1] = "uncorrelated" if telling[-1] == "u" else "correlated"
    if "stat" in kinds and {"sys", "correlated"} & set(kinds):
        kinds = ["total"]
    kind = next((kind for kind in _KINDS if kind in kinds), "error")
    if kind == "total" and "" in kinds:
        return None
    words = [word for word in words if word != "shared"]
    return ErrorColumn(
        "correlated" if kind == "shared" else kind,
        name if colon else re.sub(r"_(?=\d)", "", "_".join(words)),
        specific=bool(name) or ("" in kinds and "total" not in kinds),
        to_fraction=0.01 if percent else 1.0 if "rel" in modifiers else None,
        modifiers=modifiers,
        side=side,
        unit=unit,
        shared="shared" in kinds,
        includes=_PARTS.get(kind, ()) if kind == "error" or "total" in kinds else (),
    )


@dataclass
class Errors:
    """Absolute errors, in the form that `pf.measurements` takes."""

    uncorrelated: dict[bool, pf.Array]
    #: For each source, whether it scales with the value, and its shifts.
    sources: dict[str, tuple[bool, pf.Array]] = field(default_factory=dict)


def gather_errors(
    sheet: Sheet, columns: dict[str, ErrorColumn], value: pf.Array, scope: str
) -> Errors:
    """Sum the uncorrelated columns in quadrature, and name each source `scope:name`.

    `columns` has no kind "sys" left. Shared sources keep their bare names.
    """
    _refuse_totals(sheet, columns)
    _refuse_repeats(sheet, columns)
    errors = Errors({scales: np.zeros(len(sheet)) for scales in (False, True)})
    for header, column in columns.items():
        shifts, relative = _absolute(sheet, header, column, value)
        if column.side:
            other = _partner(sheet, columns, header)
            if column.side == "-":
                continue
            down = _absolute(sheet, other, columns[other], value)[0]
            direction = np.where(shifts != 0, shifts, np.where(_is_source(column), -down, 1))
            shifts = np.copysign((abs(shifts) + abs(down)) / 2, direction)
        scales = column.kind == "norm" or (relative and column.kind not in ("stat", "error"))
        scales = "mult" in column.modifiers or (scales and "add" not in column.modifiers)
        if not _is_source(column):
            errors.uncorrelated[scales] = np.hypot(errors.uncorrelated[scales], shifts)
            continue
        if column.kind == "norm" and not relative and "abs" not in column.modifiers:
            _require_proportional(sheet, header, shifts, value)
        name = column.name if column.shared else f"{scope}:{column.name}"
        if name in errors.sources:
            raise pf.InputError(f"{sheet.origin}: two columns give the source {column.name!r}.")
        errors.sources[name] = scales, shifts
    return errors


def _is_source(column: ErrorColumn) -> bool:
    return column.kind in ("correlated", "norm")


def _absolute(
    sheet: Sheet, header: str, column: ErrorColumn, value: pf.Array
) -> tuple[pf.Array, bool]:
    """The column in the units of the value, and whether it was given relative to that."""
    cells, marked = sheet.numbers(header), sheet.in_percent(header)
    if not _is_source(column) and column.side != "-":
        sheet.require(
            cells >= 0,
            lambda row: f"the error {header!r} must be positive, but it is {cells[row]:g}.",
        )
    if column.to_fraction is None and not marked.any():
        return cells, False
    unmarked = 1.0 if column.to_fraction is None else column.to_fraction * value
    return cells * np.where(marked, value, unmarked), True


def _partner(sheet: Sheet, columns: dict[str, ErrorColumn], header: str) -> str:
    wanted = replace(columns[header], side="-" if columns[header].side == "+" else "+")
    for other, column in columns.items():
        if column == wanted:
            return other
    raise pf.InputError(f"{sheet.origin}: the error {header!r} lacks its {wanted.side} side.")


def _refuse_totals(sheet: Sheet, columns: dict[str, ErrorColumn]) -> None:
    for header, column in columns.items():
        for other, part in columns.items() if column.includes else ():
            same = part.side and replace(part, side=column.side) == column
            if other != header and not same and part.kind in column.includes:
                raise pf.InputError(
                    f"{sheet.origin}: the error {header!r} may include {other!r}, which would "
                    f"then count twice. Leave it out with ignore=[{header!r}], or name its kind."
                )


def _refuse_repeats(sheet: Sheet, columns: dict[str, ErrorColumn]) -> None:
    """One error may be there twice: as stat and stat %, or with its sides as stat_p and stat_m."""
    seen: dict[object, str] = {}
    for header, column in columns.items():
        stem = header if ":" in header else re.sub(r"_[pmudlh]$", "", column.name)
        key = column.kind, stem, column.side, column.modifiers & {"add", "mult"}
        if seen.setdefault(key, header) != header:
            raise pf.InputError(
                f"{sheet.origin}: {seen[key]!r} and {header!r} may be one error, which would then "
                "count twice. Leave one out with ignore=, end two sides in + and -, or number them."
            )


def _require_proportional(sheet: Sheet, header: str, shifts: pf.Array, value: pf.Array) -> None:
    """A bare "norm" of 0.02 may be absolute, a fraction or a percentage. Only one can be seen."""
    used = (shifts != 0) & (value != 0)
    ratio = shifts[used] / value[used]
    if used.any() and (np.ptp(shifts[used]) == 0 or np.ptp(ratio) > 0.2 * abs(ratio).max()):
        raise pf.InputError(
            f"{sheet.origin}: is the normalisation error {header!r} in percent, a fraction or "
            f"absolute? Name it '{header} %', '{header} rel' or '{header} abs'."
        )

"""What the name of an error column says."""

import re
from dataclasses import dataclass
from functools import lru_cache

from .spellings import fold, split_unit

PERCENT = re.compile(r"[(\[]?(in )?(%|(?<![a-z])(percent|pct)(?![a-z]))[)\]]?", re.IGNORECASE)
_SIDES = {
    "+": re.compile(r"^\+(?![-/])|(\+|[\s_(](up|upper|plus|pos|positive|high|hi))\W*$"),
    "-": re.compile(r"^-(?![+/])|(-|[\s_(](down|dn|lower|minus|neg|negative|low|lo))\W*$"),
}
UNCORRELATED = re.compile(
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
PARTS = {
    "total": ("stat", "sys", "uncorrelated", "correlated", "norm", "error", "total"),
    "error": ("stat", "uncorrelated", "error"),
    "uncorrelated": ("stat", "uncorrelated"),
    "sys": ("sys", "uncorrelated", "correlated"),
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
    #: Whether even an uncorrelated error may have a sign.
    signed: bool = False
    #: One source with its namesakes in other sets.
    shared: bool = False
    #: The kinds of the other errors that this one may be the sum of.
    includes: tuple[str, ...] = ()


@lru_cache(maxsize=4096)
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
    if front.startswith("sys") and UNCORRELATED.search(fold(name)):
        front = f"uncor {front}"
    front = UNCORRELATED.sub("uncor", PERCENT.sub(" ", front).strip())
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
        includes=PARTS.get(kind, ()) if kind == "error" or "total" in kinds else (),
    )

"""HEPData's names for observables, reactions, kinematics and errors."""

import re

from ..tables.error_columns import PARTS, UNCORRELATED, ErrorColumn
from ..tables.spellings import VOCABULARY, fold, meaning, squeeze

_OBSERVABLE = re.compile(
    r"(?P<base>f2|fl|xf3|sig(?:ma)?(?:reduced|red|r)|d2sig(?:ma)?/dx/?dq2|d2sig(?:ma)?/dq2/?dx)"
    r"(?:(?P<charm>charm|cbarc|ccbar|(?<=f2)cc?)|(?P<bottom>bottom|beauty|bbarb|bbbar|bb?))?"
    r"(?P<process>nc|cc)?(?P<target>proton|deuteron|deuterium|deut|neutron|[pdn])?"
    r"(?P<charge>[+-])?(?:xq2)?(?:r=(?P<r>\w+))?"
)
_REACTION = re.compile(
    r"(?P<beam>e|mu)(?:on)?\s*(?P<charge>[+-]?)\s+(?P<target>\w+)\s*-+>\s*"
    r"(?:(?P=beam)(?:on)?\s*[+-]?|(?P<neutrino>nu\w*))\s+"
    r"(?:(?P<charm>charm|cq)\s+(?:\w+bar\s+)?|(?P<bottom>bottom|beauty|bq)\s+(?:\w+bar\s+)?)?x"
)
_R_IS_ZERO = re.compile(r"\bR\b[^.]{0,40}?(=|\bbe)\s*(0(?!\.?\d*[1-9])|zero)", re.IGNORECASE)
#: Qualifiers that tell nothing new about a measurement at given x, Q² and y.
_HARMLESS = re.compile(
    r"(integrated)?lumi\w*|l|lint|run\w*|year|period|sample|bin\w*|w2?|nu|theta\w*|r|sigl/sigt"
    r"|e(p|e|p=\d|proton)|ebeam\w+"
)


def name_and_unit(title: str) -> tuple[str, str]:
    match = re.fullmatch(r"(.*?)\s*\[([^\[]*)\]", title)
    return (match[1], match[2]) if match else (title, "")


def observable(title: str) -> dict[str, str] | None:
    """What a variable's name says of the observable, target, process, charge and R."""
    word = re.sub(r"(?<![a-z])(name|c|q)=|left|right", "", fold(name_and_unit(title)[0]))
    word = squeeze(word)
    if word.startswith("f2") and "/" in word:
        parts = [observable(part) or {} for part in word.split("/")]
        wanted = [("F2", "deuteron"), ("F2", "proton")]
        ratio = word == "f2d/p" or [(p.get("observable"), p.get("target")) for p in parts] == wanted
        return {"observable": "F2d/F2p", "target": "deuteron"} if ratio else None
    if not (match := _OBSERVABLE.fullmatch(word)):
        name = VOCABULARY["observable"].get(word)
        return {"observable": name} if name else None
    base = "dsigmadxdq2" if "/" in match["base"] else re.sub("^sig.*", "sigr", match["base"])
    said = {
        "observable": VOCABULARY["observable"][base] + _flavour(match),
        "target": VOCABULARY["target"].get(match["target"]),
        "process": (match["process"] or "").upper(),
        "charge": match["charge"],
        "r": match["r"],
    }
    return {key: value for key, value in said.items() if value}


def is_called_f2(title: str) -> bool:
    return (observable(title) or {}).get("observable") == "F2"


def _flavour(match: re.Match[str]) -> str:
    return "_charm" if match["charm"] else "_bottom" if match["bottom"] else ""


def reaction(text: str) -> dict[str, str] | None:
    """The parts of a reaction such as "MU+ DEUT --> MU+ X", if it is DIS of a charged lepton."""
    if not (match := _REACTION.fullmatch(fold(text).replace("^", "").replace("→", "->"))):
        return None
    return {
        "beam": match["beam"],
        "charge": match["charge"],
        "target": VOCABULARY["target"].get(match["target"], match["target"].upper()),
        "process": "CC" if match["neutrino"] else "NC",
        "flavour": _flavour(match),
    }


def is_reaction(name: str) -> bool:
    return re.fullmatch(r"re(action)?(\(.*\))?", fold(name)) is not None


def says_r_is_zero(description: str) -> bool:
    return _R_IS_ZERO.search(description) is not None


def is_r(title: str) -> bool:
    """Whether this is R = σL/σT, which records list beside F2."""
    return (
        re.fullmatch(r"r|(r=)?sig(ma)?l/sig(ma)?t", squeeze(title).replace("name=", "")) is not None
    )


def is_harmless(title: str) -> bool:
    return _HARMLESS.fullmatch(squeeze(name_and_unit(title)[0])) is not None


def kinematic(title: str) -> tuple[str, bool]:
    """The role of a variable, if it is kinematic, and whether it is the mean over a bin."""
    name = fold(name_and_unit(title)[0])
    mean = re.fullmatch(r"mean\s*\((?:name=)?(.*)\)|(?:<|langle)(.*?)(?:>|rangle)", name)
    name = (mean[1] or mean[2] or "") if mean else name
    role = "beam_energy" if squeeze(name) in ("p", "plab") else meaning(name).role
    return role if role in ("x", "q2", "q", "y", "sqrt_s", "beam_energy") else "", bool(mean)


def error_column(label: str, relative: bool) -> ErrorColumn:
    """The kind of error under a label. Labels are free text, and may be whole sentences."""
    text = fold(label).replace("_", " ").removeprefix("delta")
    systematic = re.search(r"\bsys", text)
    total = re.search(r"\btot(al)?\b", text) and len(text) < 40
    if re.match(r"d?\s*stat", text):
        kind = "total" if systematic else "stat"
    elif UNCORRELATED.search(text):
        kind = "uncorrelated"
    elif re.search(r"normali[sz]ation|\bnorm\b|lumi", text) and not re.search(
        r"\b(excl|without)", text
    ):
        kind = "norm"
    elif re.search(r"(?<!rad )(?<!rad\. )\bcor(r|related)?\b", text):
        kind = "correlated"
    elif total and not systematic:
        kind = "total"
    else:
        kind = "error" if re.fullmatch(r"err(or)?|uncertainty", text) else "sys"
    modifiers = {"abs", "mult"} if relative and kind not in ("stat", "error") else {"abs"}
    includes = PARTS.get(kind, ()) if total or kind in ("error", "total") else ()
    return ErrorColumn(kind, label, modifiers=frozenset(modifiers), includes=includes)

"""What an xFitter file measures. Each key that bears on that is honoured, or named in a refusal."""

import re

import pdfframe as pf

from .namelist import Namelist

_FIELDS = {
    *("name", "indexdataset", "ndata", "ncolumn", "columntype", "columnname", "percent"),
    *("systscales", "forceadditive", "reaction", "ninfo", "cinfo", "datainfo"),
    *("termname", "termtype", "termsource", "terminfo", "theorexpr"),
}
_REACTION = re.compile(
    r"(?P<process>NC|CC) e\+-p(?: (?P<flav>charm|beauty))?(?: (?P<type>F2|FL))?|(?P<muon>muon) p"
    r"|(?P<anti>anti)?(?P<neutrino>neutrino)\+p CC",
    re.IGNORECASE,
)
_OBSERVABLES = {"sigred": "sigma_r", "signonred": "dsigma_dxdq2", "f2": "F2", "fl": "FL"}
_FLAVOURS = {"incl": "", "c": "_charm", "charm": "_charm", "b": "_bottom", "beauty": "_bottom"}
_TARGETS = {(1, 1): "proton", (2, 1): "deuteron", (1, 0): "neutron"}
#: Switches that change nothing while they are 0.
_SWITCHES = {
    "epolarity": "polarised beams",
    **dict.fromkeys(("polerrunc", "polerrcorlpol", "polerrcortpol"), "polarised beams"),
    **dict.fromkeys(("ratio", "a2", "z2"), "ratios of targets"),
    **dict.fromkeys(("nmc", "slac"), "isoscalar corrections"),
    "pernucleus": "values for a whole nucleus",
}
_SETTINGS = {"type", "flav", "reduced", "echarge", "sqrt(s)", "a1", "z1", "theoryunit"}


def reaction(header: Namelist) -> tuple[dict[str, str | float], float]:
    """The columns that the header stands for, and the factor that takes values to their unit."""
    info = _settings(header)

    def number(name: str, default: float) -> float:
        return header.number(name, info[name]) if name in info else default

    text, source = header.first("Reaction"), header.first("TermSource")
    term = re.search(r"DIS_?(NC|CC)", source, re.IGNORECASE)
    match = _REACTION.fullmatch(text)
    if not (term if source else match):
        raise header.refusal(
            f"the Reaction {text!r}{f' with TermSource {source!r}' * bool(source)} is not DIS that "
            "pdfframe predicts."
        )
    said = {name: value.lower() for name, value in (match.groupdict("") if match else {}).items()}
    neutrino = said.get("neutrino")
    process = (term[1] if term else said["process"] or ("CC" if neutrino else "NC")).upper()
    reduced = ("sigred" if number("reduced", 0) else "signonred") if "reduced" in info else ""
    kind = info.get("type") or said.get("type") or reduced
    flavour = info.get("flav") or said.get("flav") or "incl"
    for key, word, words in ("type", kind, _OBSERVABLES), ("flav", flavour, _FLAVOURS):
        if word not in words:
            raise header.refusal(str(pf.unknown(key, word, words)))
    if _FLAVOURS[flavour] and (process == "CC" or kind not in ("sigred", "f2")):
        raise header.refusal(f"flav={flavour} is predicted only for F2 and sigred in NC.")
    if neutrino and kind != "signonred":
        raise header.refusal("of neutrino data only d²σ/dxdy is read, which has reduced = 0.")
    charge = number("echarge", 0)
    lepton = ("mu" if said.get("muon") else "e") + ("+" if charge > 0 else "-" if charge else "")
    a, z = number("a1", 1), number("z1", 1)
    columns: dict[str, str | float] = {
        "observable": "dsigma_dxdy" if neutrino else _OBSERVABLES[kind] + _FLAVOURS[flavour],
        "process": process,
        "lepton": ("nubar" if said["anti"] else "nu") if neutrino else lepton,
        "target": _TARGETS.get((a, z), "nucleus"),  # type: ignore[arg-type]
    }
    columns |= {"A": a, "Z": z} if columns["target"] == "nucleus" else {}
    columns |= {"units": "pb"} if neutrino else {}
    columns |= {"sqrt_s": number("sqrt(s)", 0)} if "sqrt(s)" in info and "sig" in kind else {}
    if number("theoryunit", 1) <= 0:
        raise header.refusal("theoryunit must be positive.")
    return columns, 1 / number("theoryunit", 1)


def _settings(header: Namelist) -> dict[str, str]:
    """Older files say in CInfo and DataInfo what newer ones say in TermInfo."""
    for name in header.fields.keys() - _FIELDS:
        if (name, header.first(name).lower()) not in (
            ("theorytype", "expression"),
            ("nkfactor", "0"),
        ):
            raise header.refusal(f"pdfframe cannot honour the field {name} of &Data.")
    expression = header.first("TheorExpr")
    if len(header.all("TermInfo")) > 1 or expression != header.first("TermName"):
        raise header.refusal(f"only one plain term can be read, and TheorExpr is {expression!r}.")
    names, values = header.all("CInfo"), header.all("DataInfo")
    if len(names) > len(values):
        raise header.refusal(f"DataInfo has no value for {names[len(values)]!r} of CInfo.")
    pairs = list(zip(names, values, strict=False))
    pairs += [term.partition("=")[::2] for term in header.first("TermInfo").split(":") if term]
    info = {}
    # "ratio" first, since it is the cause of the other keys of such a file.
    for name, value in sorted(pairs, key=lambda pair: pair[0].lower() != "ratio"):
        key = name.lower().replace(" ", "")
        if key in _SWITCHES and header.number(name, value.strip()):
            raise header.refusal(f"{name!r} is {value}, and {_SWITCHES[key]} cannot be predicted.")
        if key not in _SWITCHES.keys() | _SETTINGS:
            raise header.refusal(f"pdfframe cannot honour the setting {name!r}.")
        info[key] = value.strip().lower()
    return info

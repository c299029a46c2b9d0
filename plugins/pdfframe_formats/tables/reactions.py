"""What each row measures, in the words that theories understand."""

import numpy as np

import pdfframe as pf

from ..questions import ask
from ..sheets.sheet import Sheet
from .spellings import CROSS_SECTIONS, VOCABULARY, WITH_TARGET, squeeze

PHOTON_BY_DEFAULT = ("F2", "FL", "F2d/F2p")
_QUESTIONS = {
    "observable": "Which quantity was measured?",
    "target": "What was the target?",
    "lepton": "Which lepton was the beam?",
    "process": "Was it the neutral current, the charged current or photon exchange alone?",
    "sqrt_s": "What was the centre-of-mass energy, or else the beam's on a target at rest?",
}
_TO_PICOBARN = {"fb": 1e-3, "pb": 1.0, "nb": 1e3, "mub": 1e6, "ub": 1e6, "mb": 1e9}


def reactions(
    sheet: Sheet, statements: list[tuple[str, pf.Array]], y: pf.Array | None
) -> dict[str, pf.Array]:
    """Observable, target, lepton and process. Each statement gives one of them for some rows."""
    said = {role: np.full(len(sheet), "", "U12") for role in VOCABULARY}
    for role, words in statements:
        distinct, first, codes = np.unique(words, return_index=True, return_inverse=True)
        meanings = [
            _translate(role, str(word), sheet.where(int(row)))
            for word, row in zip(distinct, first, strict=True)
        ]
        for aspect in VOCABULARY:
            names = np.array([each.get(aspect, "") for each in meanings])[codes]
            said[aspect] = _merge(sheet, aspect, said[aspect], names)
    observable, process = said["observable"], said["process"]
    process[(process == "") & np.isin(observable, PHOTON_BY_DEFAULT)] = "EM"
    crossing = np.isin(observable, CROSS_SECTIONS)
    charge_matters = (process == "CC") | (crossing & (process == "NC"))
    lacking = {role: said[role] == "" for role in VOCABULARY}
    lacking["lepton"] &= charge_matters | (crossing & (process == ""))
    lacking["sqrt_s"] = crossing & (y is None or ~np.isfinite(y))
    if missing := [role for role, rows in lacking.items() if rows.any()]:
        raise _ask_for(missing, sheet.where(int(np.argmax(lacking[missing[0]]))))
    return {role: np.array(names.tolist()) for role, names in said.items()}


def _ask_for(missing: list[str], place: str) -> pf.InputError:
    hints = (
        f"the {role} is not given. Add a column {role!r} or set {role}= to one of: "
        f"{', '.join(choices(role))}."
        if role in VOCABULARY
        else "a cross section needs y. Give y, sqrt_s or beam_energy."
        for role in missing
    )
    options = missing + ["beam_energy"] * ("sqrt_s" in missing)
    question = " ".join(_QUESTIONS[role] for role in missing)
    return ask(f"{place}: {' Also, '.join(hints)}", question, *options)


def choices(role: str) -> list[str]:
    return [name for name in dict.fromkeys(VOCABULARY[role].values()) if name]


def _translate(role: str, text: str, place: str) -> dict[str, str]:
    word = squeeze(text)
    if not word:
        return {}
    if role == "observable" and word in WITH_TARGET:
        observable, target = WITH_TARGET[word]
        return {role: VOCABULARY[role][observable], "target": VOCABULARY["target"][target]}
    if role == "target" and text == "N":
        raise pf.InputError(f"{place}: the target N may be a nucleon or a neutron. Spell it out.")
    if word not in VOCABULARY[role]:
        raise pf.InputError(f"{place}: {pf.unknown(role, text, choices(role))}")
    return {role: VOCABULARY[role][word]}


def _merge(sheet: Sheet, role: str, old: pf.Array, new: pf.Array) -> pf.Array:
    sheet.require(
        (old == new) | (old == "") | (new == ""),
        lambda row: f"the {role} is given both as {old[row]} and as {new[row]}.",
    )
    return np.where(old == "", new, old)


def unit_factors(sheet: Sheet, units: pf.Array, observable: pf.Array) -> pf.Array:
    """What turns each value into pb/GeV² if it is d²σ/dxdQ². Other observables have no unit."""
    distinct, codes = np.unique(units, return_inverse=True)
    words = [squeeze(str(unit).removesuffix(".0")).replace("gev-2", "/gev2") for unit in distinct]
    known = {f"{barn}/gev2": factor for barn, factor in _TO_PICOBARN.items()} | {"": 1.0}
    factors = np.where(
        observable == "dsigma_dxdq2",
        np.array([known.get(word, np.nan) for word in words])[codes],
        np.array([1.0 if word in ("", "1", "-") else np.nan for word in words])[codes],
    )
    sheet.require(
        np.isfinite(factors),
        lambda row: f"{observable[row]} cannot be in units of {str(units[row])!r}.",
    )
    return factors

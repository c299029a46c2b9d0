"""What each row measures, in the words that theories understand."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

import pdfframe as pf

from ..questions import ask
from ..sheets.sheet import Sheet
from .spellings import VOCABULARY, WITH_TARGET, is_cross_section, squeeze

_QUESTIONS = {
    "observable": "Which quantity was measured?",
    "target": "What was the target?",
    "lepton": "Which lepton was the beam?",
    "process": "Was it the neutral current, the charged current or photon exchange alone?",
    "sqrt_s": "What was the centre-of-mass energy, or else the beam's on a target at rest?",
}
_TO_PICOBARN = {"fb": 1e-3, "pb": 1.0, "nb": 1e3, "mub": 1e6, "ub": 1e6, "mb": 1e9}


def reactions(
    sheet: Sheet, headers: dict[str, str], constants: list[tuple[str, str]], y: pf.Array | None
) -> dict[str, pf.Array]:
    """Observable, target, lepton and process, from the columns of these roles and constants."""
    columns = {role: sheet.distinct(headers[role]) for role in VOCABULARY if role in headers}
    has_y = np.zeros(len(sheet), bool) if y is None else np.isfinite(y)
    group = (has_y != has_y[0]).astype(int)  # Rows that say the same, numbered as they come.
    for codes, cells in columns.values():
        group = pd.factorize(group * len(cells) + codes)[0]
    said = []
    for row in np.searchsorted(np.maximum.accumulate(group), np.arange(group.max() + 1)):
        statements = [(role, cells[codes[row]]) for role, (codes, cells) in columns.items()]
        said.append(_reaction(statements + constants, has_y[row], partial(sheet.where, int(row))))
    return {role: np.array([each[role] for each in said]).take(group) for role in VOCABULARY}


def _reaction(
    statements: list[tuple[str, str]], has_y: bool, place: Callable[[], str]
) -> dict[str, str]:
    said = dict.fromkeys(VOCABULARY, "")
    for statement in statements:
        for role, name in _translate(*statement, place).items():
            if name and said[role] not in ("", name):
                raise pf.InputError(
                    f"{place()}: the {role} is given both as {said[role]} and as {name}."
                )
            said[role] = name or said[role]
    if not said["process"] and said["lepton"].startswith("nu"):
        said["process"] = "CC"
    elif not said["process"] and said["observable"].startswith("F"):
        said["process"] = "EM"
    crossing = is_cross_section(said["observable"])
    # Charm and bottom data are often averaged over both charges.
    signed = crossing and not said["observable"].endswith(("charm", "bottom"))
    charge_matters = said["process"] == "CC" or (signed and said["process"] != "EM")
    missing = [role for role in said if not said[role] and (role != "lepton" or charge_matters)]
    missing += ["sqrt_s"] * (crossing and not has_y)
    if not missing:
        return said
    hints = (
        f"the {role} is not given. Add a column {role!r} or set {role}= to one of: "
        f"{', '.join(choices(role))}."
        if role in VOCABULARY
        else "a cross section needs y. Give y, sqrt_s or beam_energy."
        for role in missing
    )
    question = " ".join(_QUESTIONS[role] for role in missing)
    options = missing + ["beam_energy"] * ("sqrt_s" in missing)
    raise ask(f"{place()}: {' Also, '.join(hints)}", question, *options)


def choices(role: str) -> list[str]:
    return [name for name in dict.fromkeys(VOCABULARY[role].values()) if name]


def _translate(role: str, text: str, place: Callable[[], str]) -> dict[str, str]:
    word = squeeze(text)
    if not word:
        return {}
    if role == "observable" and word in WITH_TARGET:
        observable, target = WITH_TARGET[word]
        return {role: VOCABULARY[role][observable], "target": VOCABULARY["target"][target]}
    if role == "target" and text == "N":
        raise pf.InputError(f"{place()}: the target N may be a nucleon or a neutron. Spell it out.")
    if word not in VOCABULARY[role]:
        raise pf.InputError(f"{place()}: {pf.unknown(role, text, choices(role))}")
    return {role: VOCABULARY[role][word]}


def unit_factors(
    sheet: Sheet, unit: str, header: str | None, points: dict[str, pf.Array]
) -> pf.Array:
    """What turns each value into the unit of its predictions. A column may give the units."""
    codes, units = sheet.distinct(header) if header and not unit else ([0], [unit])
    words = [squeeze(unit.removesuffix(".0")).replace("gev-2", "/gev2") for unit in units]

    def look_up(known: dict[str, float]) -> pf.Array:
        return np.array([known.get(word, np.nan) for word in words])[codes]

    observable = points["observable"]
    per_gev2 = {f"{barn}/gev2": factor for barn, factor in _TO_PICOBARN.items()} | {"": 1.0}
    plain = dict.fromkeys(("", "1", "-"), 1.0)
    factors = np.where(observable == "dsigma_dxdq2", look_up(per_gev2), look_up(plain))
    if (per_energy := observable == "dsigma_dxdy").any():
        # This is predicted as (1/E) d²σ/dxdy in 10⁻³⁸ cm²/GeV, and 1 pb is 10⁻³⁶ cm².
        energy = points["q2"] / (2 * pf.PROTON_MASS * points["x"] * points["y"])
        ours = dict.fromkeys(("", "10-38cm2/gev"), 1.0)
        divided = look_up(ours | {f"{barn}/gev": 100 * pb for barn, pb in _TO_PICOBARN.items()})
        whole = 100 * look_up(_TO_PICOBARN) / energy
        factors = np.where(per_energy, np.fmax(divided, whole), factors)
    sheet.require(
        np.isfinite(factors),
        lambda row: f"{observable[row]} cannot be in units of {units[codes[row % len(codes)]]!r}.",
    )
    return factors

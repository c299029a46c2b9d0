"""The ways people spell columns, observables, targets, leptons and processes."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import pdfframe as pf

_GREEK = str.maketrans(
    {"σ": "sigma", "ν": "nu", "μ": "mu", "γ": "gamma", "√": "sqrt", "−": "-", "δ": "d"}
)
_UNIT = re.compile(
    r"(.+?)\s*(?:\[(.*)\]|(\(gev[/c]*\)[*^]*2)|\(([^=]*)\)|\sin\s(.+)|[/_\s](gev.*))\s*",
    re.IGNORECASE,
)


def fold(text: str) -> str:
    """Text in lower case, without LaTeX, Greek letters or superscripts."""
    text = unicodedata.normalize("NFKC", text).casefold().translate(_GREEK)
    return re.sub(r"\\(mathrm|text|rm|,)|[$\\{}]", "", text).strip()


def squeeze(text: str) -> str:
    """What is left of a name without its blanks and ornaments."""
    return re.sub(r"[\s_^*().,]|-(?=[a-z])", "", fold(text))


def _table(spellings: dict[str, str]) -> dict[str, str]:
    return {word: name for name, words in spellings.items() for word in words.split()}


def _spellings(names: Iterable[str], others: dict[str, str]) -> dict[str, str]:
    return {squeeze(name): name for name in names} | _table(others)


_DIS = pf.registry().get("process", "dis")
#: For each label, the name behind each squeezed spelling.
VOCABULARY = {
    "observable": _spellings(
        _DIS.observables,
        {
            "F2": "f2xq2",
            "sigma_r": "sigr sigred sigmared sigreduced sigmareduced reducedcrosssection reduced",
            "dsigma_dxdq2": "dsigma/dxdq2 d2sigma/dxdq2 d2sigma/dq2dx d2sig/dx/dq2 d2sig/dq2/dx "
            "d2sigma/dx/dq2 signonred",
            "F2d/F2p": "f2d/p",
            "F2_charm": "f2c f2cc f2ccbar",
            "F2_bottom": "f2beauty f2b f2bb f2bbbar",
            "sigma_r_charm": "sigmaredcharm sigmarccbar sigmaredccbar",
            "sigma_r_bottom": "sigmarbeauty sigmaredbeauty sigmarbbbar sigmaredbbbar",
            "dsigma_dxdy": "dsigma/dxdy d2sigma/dxdy d2sig/dx/dy d2sigma/dx/dy",
        },
    ),
    "target": _spellings(
        _DIS.targets,
        {
            "proton": "p h h1 h2 hydrogen",
            "neutron": "n",
            "deuteron": "d d2 deut deuterium",
        },
    ),
    "lepton": _spellings(
        _DIS.leptons,
        {
            "e+": "eplus positron",
            "e-": "eminus electron",
            "mu+": "muplus antimuon",
            "mu-": "muminus",
            "nu": "numu neutrino",
            "nubar": "numubar antineutrino",
            # Without its charge, a lepton serves only where the photon alone is exchanged.
            "": "e mu muon",
        },
    ),
    "process": _spellings(
        _DIS.names,
        {
            "NC": "neutralcurrent neutral",
            "EM": "photon gamma electromagnetic",
            "CC": "chargedcurrent charged",
        },
    ),
}
#: Observables whose names give the target too.
WITH_TARGET = {f"{f}{t}": (f, t) for f in ("f2", "fl") for t in "pnd"} | {
    name: (name, "d") for name in ("f2d/f2p", "f2d/p")
}

_ROLES = _table(
    {
        "x": "x xbj xb bjorkenx xbjorken",
        "q2": "q2 qsq qsquared",
        "q": "q",
        "y": "y inelasticity",
        "sqrt_s": "sqrts roots ecm",
        "s": "s",
        "beam_energy": "beamenergy ebeam elab",
        "value": "value val measurement measured central centralvalue data",
        "sigma": "sigma xsec crosssection",
        "observable": "observable obs",
        "target": "target",
        "lepton": "lepton leptonbeam beam",
        "process": "process current",
        "units": "units unit",
        "dataset": "dataset",
        "experiment": "experiment exp",
        "point": "point",
        "row": "row",
        "label": "w w2 nu bin id index run year theta epsilon",
    }
)


def is_cross_section(observable: str) -> bool:
    return "sigma" in observable


class Meaning(NamedTuple):
    """What a column's name says. It is false if it says nothing."""

    role: str = ""
    unit: str = ""
    #: For a column of values that is named after its observable.
    observable: str = ""

    def __bool__(self) -> bool:
        return bool(self.role)


@lru_cache(maxsize=4096)
def meaning(header: str) -> Meaning:
    """The role of a column that is not an error."""
    for name, unit in (header, ""), split_unit(header):
        word = squeeze(name)
        if word in VOCABULARY["observable"] or word in WITH_TARGET:
            return Meaning("value", unit, word)
        if word in _ROLES:
            return Meaning(_ROLES[word], unit)
    return Meaning()


def split_unit(header: str) -> tuple[str, str]:
    """Q2 and gev2 from "Q2 [GeV^2]"."""
    match = _UNIT.fullmatch(fold(header)[:200])
    return (match[1], squeeze("".join(filter(None, match.groups()[1:])))) if match else (header, "")

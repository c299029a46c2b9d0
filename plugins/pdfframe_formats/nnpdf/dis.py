"""The sets of inclusive DIS, each as what it really measures."""

import re
from typing import Any

import numpy as np
import xarray as xr

import pdfframe as pf

from .commondata import CommonData, folders, observables
from .nuclear import compact_sources

_FOLDER = re.compile(r"(SLAC|BCDMS|NMC)_NC_NOTFIXED(_[PD])?|HERA_[NC]C_\w+|CHORUS_CC_NOTFIXED_PB")
_LEPTONS = {"EP": "e+", "EM": "e-", "NU": "nu", "NB": "nubar"}
_SYMBOLS = {"e+": "e⁺p", "e-": "e⁻p", "nu": "ν", "nubar": "ν̄"}


def names() -> list[str]:
    return [name for own in filter(_FOLDER.fullmatch, folders()) for name in observables(own)]


def holds(name: str) -> bool:
    folder = name.rpartition("_")[0]
    return bool(_FOLDER.fullmatch(folder)) and name in observables(folder)


def read(name: str, variant: str) -> xr.Dataset:
    # Of BCDMS's averages over beam energies, only that with R from QCD is F2.
    averaged = name.startswith("BCDMS") and name.endswith("HEPDATA")
    data = CommonData.named(name, variant or ("rqcd" if averaged else ""))
    return pf.cached_dataset(
        "nnpdf", [name, data.variant, *data.files], lambda: _convert(data, averaged)
    )


def _convert(data: CommonData, averaged: bool) -> xr.Dataset:
    bins, labels = data.bins(), _description(data.name, data.variant)
    # Where a set has `xraw`, that is where it measured, and its `x` is a label for plots.
    columns = {"x": "xraw" if "xraw" in bins[0] else "x", "q2": "Q2"}
    # Sets of F2 have a y too, but it is a filler or an average over beam energies.
    columns |= {"y": "y"} if "sigma" in labels["observable"] else {}
    along = {own: np.array([b[key]["mid"] for b in bins], float) for own, key in columns.items()}
    sources = list(compact_sources(data))
    if averaged:
        sources = [
            (name, scales, _in_percent(name, sizes, data)) for name, scales, sizes in sources
        ]
    return data.measurements(sources, **along, **labels, group="DIS")


def _in_percent(name: str | None, sizes: pf.Array, data: CommonData) -> pf.Array:
    """nnpdf-data 4.1.5 has three times the value, where BCDMS's normalisation error is 3%."""
    slipped = name == f"{data.name}:norm" and np.median(sizes) > 0.1
    return sizes / 100 if slipped else sizes


def _description(name: str, variant: str) -> dict[str, Any]:
    folder, _, measured = name.rpartition("_")
    experiment, current, energy = folder.split("_")[:3]
    kind, ratio = measured.partition("-")[0], folder == "NMC_NC_NOTFIXED"
    target = "deuteron" if ratio or folder.endswith("_D") else "proton"
    found = {
        "experiment": experiment,
        "target": target,
        "process": current,
        "observable": "sigma_r",
    }
    if experiment == "CHORUS":
        lead = {"target": "nucleus", "Z": 82, "A": 208, "observable": "dsigma_dxdy"}
        return (
            found | lead | {"lepton": _LEPTONS[kind], "title": f"CHORUS {_SYMBOLS[_LEPTONS[kind]]}"}
        )
    if experiment == "HERA" and kind not in _LEPTONS:
        title = "HERA charm" if kind == "CHARM" else "HERA beauty"
        return found | {"observable": f"sigma_r_{kind.lower()}", "lepton": "", "title": title}
    if experiment == "HERA":
        beams = f"{_SYMBOLS[_LEPTONS[kind]]}" + f" {energy[:3]} GeV" * (current + kind == "NCEP")
        return found | {"lepton": _LEPTONS[kind], "title": f"HERA {current} {beams}"}
    averaged = measured.endswith("HEPDATA")
    found["title"] = f"{experiment} {'d/p' if ratio else target[0]}" + " F2" * averaged
    found["lepton"] = "e-" if experiment == "SLAC" else "mu+"
    if "F2" not in measured:
        return found
    # With R = 0, BCDMS's "F2" at each beam energy is the reduced cross section. Their average is
    # neither that nor F2, and no process predicts it.
    with_no_r = "F2(R=0)" if variant == "rzero" else "F2" if averaged else "sigma_r"
    observable = with_no_r if experiment == "BCDMS" else "F2d/F2p" if ratio else "F2"
    return found | {"process": "EM", "observable": observable}

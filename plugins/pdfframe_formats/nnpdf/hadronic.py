"""The sets that PineAPPL grids predict: hadronic collisions, and DIS that is not inclusive."""

import re
from typing import Any

import numpy as np
import xarray as xr

import pdfframe as pf

from . import dis, grids
from .commondata import CommonData, folders, metadata_of, observables
from .nuclear import compact_sources

#: Why sets of these process types cannot be predicted, even with grids.
_OBSTACLES = {
    "POS_.*|INTEG|DIS": "is a constraint or an input of NNPDF's fits, and no measurement",
    ".*POL|SHP_ASY": "needs polarised PDFs, and pdfframe has only unpolarised ones",
}
_GROUPS = {
    "DYP_FT": "Drell-Yan",
    "DY_|INC$": "W and Z",
    "JET|DIJET": "jets",
    "PHT": "photons",
    "DIS|HERA": "DIS",
}
#: The label for each variable of nnpdf-data. The first that a set has counts.
_VARIABLES = {
    "mass": ("m_ttBar", "m_jj", "m_ll", "m_ll2", "m_Z2", "m_W2", "m_V2", "M2"),
    "pt": ("pT", "pT_t", "pTavg", "ET"),
    "rapidity": ("y_ttBar", "yb", "y_t", "y", "abs_y", "eta", "abs_eta"),
    "jet_rapidity": ("ystar", "ymax"),
}
_BOSONS = {"W⁺": "[-_](Wplus|WP)_", "W⁻": "[-_](Wminus|WM)_"}


def _obstacle(name: str) -> str:
    kind = metadata_of(name)["process_type"]
    return next((why for kinds, why in _OBSTACLES.items() if re.fullmatch(kinds, kind)), "")


def names() -> list[str]:
    """The sets whose grids can be downloaded, or lie under PDFFRAME_DATA."""

    def build() -> dict[str, pf.Array]:
        every = (name for folder in folders() for name in observables(folder))
        sets = [name for name in every if not (_obstacle(name) or dis.holds(name))]
        pairs = [(n, " ".join(own)) for n in sets for own in _needs(metadata_of(n)).values()]
        return {"needs": np.array(pairs)}

    needs = pf.cached("nnpdf-needs", [pf.version_of("nnpdf-data")], build)["needs"].tolist()
    return list(dict.fromkeys(name for name, own in needs if _are_at_hand(own.split())))


def _needs(entry: dict[str, Any]) -> dict[str, list[str]]:
    """The grids of each variant, first of those that keep the set's own measurements."""
    variants: dict[str, Any] = {"": {}} if entry.get("data_uncertainties") else {}
    variants |= entry.get("variants") or {}
    order = sorted(variants, key=lambda name: "data_uncertainties" in variants[name])
    return {n: [g for own in grids.grids_of(entry | variants[n]) for g in own] for n in order}


def _are_at_hand(needed: list[str]) -> bool:
    return bool(needed) and all(map(grids.is_at_hand, needed))


def read(name: str, variant: str) -> xr.Dataset:
    """With no `variant`, the default one; or if its grids are absent, one whose grids are not."""
    if obstacle := _obstacle(name):
        raise pf.InputError(f"{name} {obstacle}.")
    data = CommonData.named(name, variant)
    needs = _needs(metadata_of(name))
    if not (variant or _are_at_hand(needs.get(data.variant, []))):
        data = CommonData.named(name, next((n for n in needs if _are_at_hand(needs[n])), ""))
    key = [name, data.variant, *data.files, grids.published()["labels"].get(name)]
    measured = pf.cached_dataset("nnpdf", key, lambda: _convert(data))
    return pf.registry().get("process", "grids").paired(measured, grids.recipe_name(data))


def _convert(data: CommonData) -> xr.Dataset:
    name, kind, bins = data.name, data.metadata["process_type"], data.bins()
    given = {key: np.array([_middle(own[key]) for own in bins]) for key in bins[0]}
    groups = (group for start, group in _GROUPS.items() if re.match(start, kind))
    group = "top" if re.search("_TTBAR_|_SINGLETOP_", name) else next(groups, kind)
    labels: dict[str, Any]
    if group == "DIS":
        labels = {own: given[own.replace("q", "Q")] for own in ("x", "q2", "y") if "x" in given}
    else:
        labels = _kinematics(data, given)
    experiment = name.partition("_")[0]
    with pf.one_thread():
        sources = list(compact_sources(data))
    measured = data.measurements(
        sources,
        **labels,
        group=group,
        experiment={"LHCB": "LHCb", "NUTEV": "NuTeV"}.get(
            experiment, experiment.removeprefix("DY")
        ),
        **grids.published()["labels"].get(name, {"title": name}),
    )
    if group == "DIS":
        return measured
    return measured.assign_coords(doubt=("point", _doubts(name, labels, measured["value"].values)))


def _middle(variable: dict[str, str]) -> float:
    if variable.get("mid", "null") not in ("null", ""):
        return float(variable["mid"])
    return (float(variable["min"]) + float(variable["max"])) / 2


def _kinematics(data: CommonData, given: dict[str, pf.Array]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for label, keys in _VARIABLES.items():
        if key := next((key for key in keys if key in given), None):
            found[label] = np.sqrt(given[key]) if key.endswith("2") else given[key]
    # Some colliders' sets give no energy, or give it in TeV, but each has it in its name.
    tev = re.search(r"_(\d+(P\d+)?)TEV", data.name)
    found["sqrt_s"] = 1000 * float(tev[1].replace("P", ".")) if tev else given.get("sqrts", np.nan)
    if "m_t2" in given and "mass" not in found:
        tops = 2 if "_TTBAR_" in data.name else 1
        found["mu"] = tops * np.sqrt(given["m_t2"] + found.get("pt", 0) ** 2)
    elif data.metadata["process_type"] == "PHT":
        found["mu"] = found["pt"]
    return found | _bosons(data)


def _bosons(data: CommonData) -> dict[str, pf.Array]:
    """From the grids' names, since the sets' own labels are missing or out of step in places."""
    bins = {
        grid: int(n) for own in grids.published()["factors"].values() for grid, n in own.items()
    }
    joined, *others = grids.grids_of(data.metadata) or [[]]
    bosons = [next((b for b, sign in _BOSONS.items() if re.search(sign, g)), "Z") for g in joined]
    if others or len(set(bosons)) < 2 or not bins.keys() >= set(joined):
        return {}
    return {"boson": np.repeat(bosons, [bins[grid] for grid in joined])}


def _doubts(name: str, own: dict[str, Any], value: pf.Array) -> pf.Array:
    """Why each point is cut, if it is: the cuts of NNPDF4.0 (arXiv:2109.02653, section 4.1)."""
    cut, reason = np.zeros(len(value), bool), ""
    if re.match(r"DYE(866|605).*_PXSEC", name):
        tau = (own["mass"] / own["sqrt_s"]) ** 2
        cut, reason = (tau > 0.08) | (abs(own["rapidity"]) > -0.663 * np.log(tau) / 2), "threshold"
    elif re.match(r"LHCB_\w+_[78]TEV_MUON_Y|LHCB_Z0_13TEV_DI\w+-Y", name):
        cut, reason = own["rapidity"] < (2.2 if "13TEV" in name else 2.25), "K-factor"
    elif name == "D0_WPWM_1P96TEV_ASY":
        cut, reason = abs(value) < 0.03, "K-factor"
    elif limit := {"ATLAS_Z0_8TEV_LOWMASS_M-Y": 116, "ATLAS_Z0_7TEV_49FB_HIMASS": 200}.get(name):
        cut, reason = own["mass"] > limit, "overlap" if limit == 116 else "electroweak"
    return np.where(cut, reason, "")

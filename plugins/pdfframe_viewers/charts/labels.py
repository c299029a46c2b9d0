"""Physics labels with units, in Unicode text that browsers and matplotlib both draw."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import xarray as xr

_AXES = {
    "q": "Q (GeV)",
    "q2": "Q² (GeV²)",
    "w2": "W² (GeV²)",
    "mu": "μ (GeV)",
    "sqrt_s": "√s (GeV)",
    "xf": "x f(x, Q)",
    "alphas": "αₛ",
    "chi2": "χ²",
    "F2": "F₂",
    "FL": "F_L",
    "xF3": "xF₃",
    "F2d/F2p": "F₂ᵈ / F₂ᵖ",
    "sigma_r": "reduced cross section σᵣ",
    "dsigma_dxdq2": "d²σ/dx dQ² (pb/GeV²)",
    "dsigma_dxdy": "d²σ/dx dy",
    "sigma_r_charm": "reduced charm cross section",
    "sigma_r_bottom": "reduced beauty cross section",
    "jet_rapidity": "jet rapidity",
    "mass": "mass (GeV)",
    "rms_residual": "r.m.s. residual",
}
_PDG = dict(zip((1, 2, 3, 4, 5, 6, 21, 0, 22), "duscbtggγ", strict=True))
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def axis_label(name: object) -> str:
    """The label of a variable or observable, such as "Q² (GeV²)"; other names stay as they are."""
    return _AXES.get(str(name), str(name))


def flavour_label(flavour: int | str) -> str:
    """The symbols of a PDG number, or of a quantity such as "uv", "F2p" or "(s+sbar)/ubar"."""
    sides = [side.strip() for side in str(flavour).split("/")]
    sides = [side[1:-1] if re.fullmatch(r"\([^()]*\)", side) else side for side in sides]
    parts = [_symbols(side) for side in sides]
    return "/".join(f"({part})" if len(parts) > 1 and " " in part else part for part in parts)


def _symbols(terms: str) -> str:
    if re.fullmatch(r"-?\d+", terms):
        terms = _PDG.get(abs(int(terms)), terms) + ("bar" if int(terms) < 0 else "")
    terms = re.sub(r"[A-Za-z]\w*", lambda name: _symbol(name[0]), terms.replace(" ", ""))
    return terms.replace("-", " − ").replace("+", " + ").strip()


def _symbol(name: str) -> str:
    if found := re.fullmatch(r"(?i)f2([pdn])", name):
        return "F₂" + found[1].lower().translate(str.maketrans("pdn", "ᵖᵈⁿ"))
    known = {"singlet": "Σ", "photon": "γ", "ubar": "ū"}
    if found := re.fullmatch(r"([gudscbt])(v|bar)?", name.lower()):
        return known.get(
            found[0], found[1] + {"v": "ᵥ", "bar": "\N{COMBINING MACRON}"}.get(found[2], "")
        )
    return known.get(name.lower(), name)


def number(value: float, digits: int = 4) -> str:
    """Up to so many significant digits, with a real minus sign."""
    rounded = float(f"{value:.{digits}g}") + 0
    return f"{rounded:.{max(digits, 6)}g}".replace("e-0", "e-").replace("-", "−")


def power_of_ten(exponent: int) -> str:
    """A tick label for a log axis, such as 10⁻³."""
    return {0: "1", 1: "10"}.get(exponent, "10" + str(exponent).translate(_SUPERSCRIPTS))


def shortened(text: str, length: int = 40) -> str:
    """Text cut in the middle, since names of datasets differ most at their ends."""
    half = (length - 1) // 2
    return text if len(text) <= length else f"{text[:half]}…{text[-half:]}"


def shortened_apart(names: Sequence[str], length: int) -> list[str]:
    """Each name `shortened`, but left whole where it would then look like another."""
    short = [shortened(name, length) for name in names]
    counts = Counter(short)
    return [cut if counts[cut] == 1 else name for name, cut in zip(names, short, strict=True)]


def readable(data: xr.Dataset, label: str, groups: Sequence[str]) -> list[str]:
    """The names to show for groups of a label: datasets go by their titles, where these differ."""
    titles: dict[str, str] = {}
    if label == "dataset" and {"dataset", "title"} <= data.variables.keys():
        names, first = np.unique(data["dataset"].values.astype(str), return_index=True)
        titles = dict(zip(names.tolist(), data["title"].values[first].tolist(), strict=True))
    shown = [str(titles.get(group) or group or "(none)") for group in map(str, groups)]
    counts = Counter(shown)
    return [
        name if counts[name] == 1 else str(own) for name, own in zip(shown, groups, strict=True)
    ]


def name_of(source: xr.Dataset, otherwise: str) -> str:
    """What a legend calls a set or a fit, such as "NNLO fit (HERA + NMC)"."""
    if source.attrs.get("name") or source.attrs.get("kind") != "fit":
        return str(source.attrs.get("name") or otherwise)
    known = "experiment" in source.variables
    data = " + ".join(np.unique(source["experiment"].values.astype(str))) if known else ""
    data = data if 0 < len(data) <= 20 else f"{source.sizes['point']:,} points"
    return f"{str(source.attrs.get('order', '')).upper()} fit ({data})".strip()


def warnings_for(fit: xr.Dataset, called: str = "Fit") -> list[str]:
    """The note that marks a fit, or a result of one, that did not converge."""
    status = fit.attrs.get("status", "converged")
    reason = status.removeprefix("not converged: ")
    return [] if status == "converged" else [f"⚠ {called} not converged: {reason}"]

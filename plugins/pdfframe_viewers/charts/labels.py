"""Physics labels with units, in Unicode text that browsers and matplotlib both draw."""

import re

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
    "rms_residual": "r.m.s. residual",
}
_PDG = dict(zip((1, 2, 3, 4, 5, 6, 21, 0, 22), "duscbtggγ", strict=True))
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def axis_label(name: object) -> str:
    """The label of a variable or observable, such as "Q² (GeV²)"; other names stay as they are."""
    return _AXES.get(str(name), str(name))


def flavour_label(flavour: int | str) -> str:
    """The symbol of a PDG number, a name such as "ubar" or "uv", or a ratio such as "d/u"."""
    parts = [_symbol(part.strip().lower()) for part in str(flavour).split("/")]
    bracketed = [f"({part})" if len(parts) > 1 and " " in part else part for part in parts]
    return "/".join(bracketed)


def _symbol(name: str) -> str:
    if re.fullmatch(r"-?\d+", name):
        name = _PDG.get(abs(int(name)), name) + ("bar" if int(name) < 0 else "")
    name = {"singlet": "Σ", "photon": "γ"}.get(name, name)
    name = name.replace("ubar", "ū").replace("bar", "\N{COMBINING MACRON}")
    return name.replace("v", "ᵥ").replace("-", " − ").replace("+", " + ")


def number(value: float) -> str:
    """Up to four significant digits, with a real minus sign."""
    return f"{float(f'{value:.4g}') + 0:g}".replace("e-0", "e-").replace("-", "−")


def power_of_ten(exponent: int) -> str:
    """A tick label for a log axis, such as 10⁻³."""
    return {0: "1", 1: "10"}.get(exponent, "10" + str(exponent).translate(_SUPERSCRIPTS))


def shortened(text: str, length: int = 40) -> str:
    """Text cut in the middle, since names of datasets differ most at their ends."""
    half = (length - 1) // 2
    return text if len(text) <= length else f"{text[:half]}…{text[-half:]}"


def warnings_for(fit: xr.Dataset, called: str = "Fit") -> list[str]:
    """The note that marks a fit, or a result of one, that did not converge."""
    status = fit.attrs.get("status", "converged")
    reason = status.removeprefix("not converged: ")
    return [] if status == "converged" else [f"⚠ {called} not converged: {reason}"]

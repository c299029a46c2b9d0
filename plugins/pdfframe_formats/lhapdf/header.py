"""The YAML header of a set (its `.info`) or of a member, and the attributes that it stands for."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import yaml

import pdfframe as pf

ORDERS = ("lo", "nlo", "nnlo", "n3lo")
#: Header keys that are kept as attributes, with the attribute's name and type.
ATTRIBUTES: dict[str, tuple[str, type]] = {
    "SetDesc": ("description", str),
    "Authors": ("authors", str),
    "Reference": ("reference", str),
    "Particle": ("particle", int),
    "FlavorScheme": ("flavour_scheme", str),
    "NumFlavors": ("max_flavours", int),
    "ForcePositive": ("force_positive", int),
    "Interpolator": ("interpolator", str),
    "Extrapolator": ("extrapolator", str),
    "MZ": ("mz", float),
    "MUp": ("m_up", float),
    "MDown": ("m_down", float),
    "MStrange": ("m_strange", float),
    "MCharm": ("mc", float),
    "MBottom": ("mb", float),
    "MTop": ("mt", float),
    "AlphaS_MZ": ("alphas_mz", float),
    "AlphaS_OrderQCD": ("alphas_order", int),
    # pdfframe's own, like those of TOLERANCE. LHAPDF passes over keys that it does not know.
    "HeavyQuarkScheme": ("scheme", str),
}
TOLERANCE: dict[str, tuple[str, type]] = {
    "Tolerance": ("tolerance", str),
    "ToleranceRule": ("tolerance_rule", str),
    "DeltaChi2": ("delta_chi2", float),
}
#: Where a quark's threshold is stated, `mc` or `mb` is that, and its mass goes by another name.
THRESHOLDS = {"Charm": ("mc", "charm_mass"), "Bottom": ("mb", "bottom_mass")}
#: What LHAPDF 6.5 takes for a key that a set leaves out.
_DEFAULTS = {
    "Format": "lhagrid1",
    "Particle": "2212",
    "FlavorScheme": "variable",
    "NumFlavors": "5",
    "ForcePositive": "0",
    "Interpolator": "logcubic",
    "Extrapolator": "continuation",
    "AlphaS_Type": "analytic",
    "MZ": "91.1876",
    "MCharm": "1.29",
    "MBottom": "4.19",
    "MTop": "172.9",
}
_TEXT_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


@dataclass(frozen=True)
class Header:
    """The keys of a header. Values stay text until asked for, as YAML misreads `1e-06`."""

    file: str
    entries: Mapping[str, Any]

    def get(self, key: str, kind: type, default: Any = None) -> Any:
        if key not in self.entries:
            return default
        if kind is str:
            return ", ".join(item for item in self._items(key) if isinstance(item, str))
        numbers = self.numbers(key)
        if len(numbers) != 1 or (kind is int and numbers[0] % 1):
            raise pf.InputError(f"{self.file}: {key} must be one {kind.__name__}.")
        return kind(numbers[0])

    def numbers(self, key: str) -> pf.Array:
        numbers = np.array([number(item) for item in self._items(key)])
        if not (len(numbers) and np.isfinite(numbers).all()):
            raise pf.InputError(f"{self.file}: {key} is missing, or is not made of numbers.")
        return numbers

    def _items(self, key: str) -> list[Any]:
        value = self.entries.get(key)
        return value if isinstance(value, list) else [value]

    def attributes(self, table: Mapping[str, tuple[str, type]]) -> dict[str, Any]:
        """The keys of `table` that are stated, under the names of their attributes."""
        return {n: self.get(key, kind) for key, (n, kind) in table.items() if key in self.entries}


def number(text: Any) -> float:
    """NaN for what is no number."""
    try:
        return float(text)
    except (TypeError, ValueError):
        return np.nan


def parse_header(content: bytes, file: str, inherited: Header | None = None) -> Header:
    """A set's `.info`, or a member's header, whose keys override those of its set."""
    # LHAPDF takes any bytes. Those that are not UTF-8 can only be in names and descriptions.
    text = content.decode("utf-8-sig", "replace").expandtabs(1)
    try:
        entries = next(yaml.load_all(text, _TEXT_LOADER), None) or {}
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        line = f", line {mark.line + 1}" if mark else ""
        cause = getattr(error, "problem", "it is not plain text")
        raise pf.InputError(f"{file}{line}: the header is not YAML: {cause}.") from None
    if not isinstance(entries, dict):
        raise pf.InputError(f"{file}: the header must be lines of 'Key: value'.")
    stated = {key: value for key, value in entries.items() if value != ""}
    return Header(file, {**(inherited.entries if inherited else _DEFAULTS), **stated})


def physics_of(header: Header) -> dict[str, Any]:
    """The attributes that say what a member's numbers mean."""
    attrs = header.attributes(ATTRIBUTES)
    for name in "flavour_scheme", "interpolator", "extrapolator":
        attrs[name] = attrs[name].lower()
    if attrs["flavour_scheme"] != "fixed":
        attrs["flavour_scheme"] = "variable"
    for quark, (threshold, mass) in THRESHOLDS.items():
        if (stated := header.get(f"Threshold{quark}", float, attrs[threshold])) != attrs[threshold]:
            attrs[mass], attrs[threshold] = attrs[threshold], stated
    if (order := header.get("OrderQCD", int)) in range(len(ORDERS)):
        attrs["order"] = ORDERS[order]
    return attrs


def format_header(entries: Mapping[str, Any]) -> bytes:
    """One line a key, since LHAPDF splits a file at its lines before it parses the YAML."""
    return "".join(f"{key}: {_formatted(value)}\n" for key, value in entries.items()).encode()


def _formatted(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_formatted, value))}]"
    if not isinstance(value, str):
        # YAML 1.1 takes 1e-05 for text, and 1.0e-05 for a number.
        return repr(value) if "." in repr(value) else repr(value).replace("e", ".0e")
    text = " ".join("".join(c if c.isprintable() else " " for c in value).split())
    # Other tools search headers for plain words such as `ErrorType: hessian`.
    plain = text.replace("+", "").isalnum() and yaml.safe_dump(text).startswith(f"{text}\n")
    return text if plain else "'{}'".format(text.replace("'", "''"))

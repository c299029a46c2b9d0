"""Unpolarised DIS on protons and deuterons from the `nnpdf-data` package."""

import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import param
import xarray as xr
import yaml

import pdfframe as pf

_FOLDER = re.compile(r"(SLAC|BCDMS|NMC)_NC_NOTFIXED(_[PD])?|HERA_[NC]C_\w+")
_UNCORRELATED, _WITHIN_SET = ("UNCORR", "THEORYUNCORR"), ("CORR", "THEORYCORR")
# All scalars stay text: resolving their types takes most of a YAML parser's time.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def _root() -> Path:
    # Importing the package would take far longer than reading a cached set.
    spec: Any = find_spec("nnpdf_data")
    return Path(spec.origin).parent / "commondata"


def _parse(path: Path) -> Any:
    return yaml.load(path.read_bytes(), _LOADER)


def _errors(path: Path) -> tuple[dict[str, Any], pf.Array]:
    """The definitions of a file's errors, and their sizes (point, error).

    The sizes are most of the package, in lines of `name: number` that need no YAML parser.
    """
    head, _, body = path.read_text(encoding="utf-8").partition("\nbins:\n")
    definitions = yaml.load(head, _LOADER)["definitions"]
    words = body.replace("\n- ", "\n").removeprefix("- ").split()
    points = len(words) // (2 * len(definitions))
    if words[::2] != [f"{name}:" for name in definitions] * points:
        raise pf.InputError(f"{path} is damaged, or from another version of nnpdf-data.")
    return definitions, np.array(words[1::2], float).reshape(points, -1)


@cache
def _observables(folder: str) -> dict[str, Any]:
    listed = _parse(_root() / folder / "metadata.yaml")["implemented_observables"]
    return {f"{folder}_{entry['observable_name']}": entry for entry in listed}


def _is_reduced(name: str) -> bool:
    """BCDMS took R = 0 for its "F2" at each beam energy, which makes that the reduced cross section."""
    return "SIGMARED" in name or (name.startswith("BCDMS") and name.endswith("EM-F2"))


def _description(name: str) -> dict[str, str]:
    folder, _, measured = name.rpartition("_")
    experiment, current = folder.split("_")[:2]
    ratio = folder == "NMC_NC_NOTFIXED"
    described = {
        "experiment": experiment,
        "target": "deuteron" if ratio or folder.endswith("_D") else "proton",
        "lepton": "e-" if experiment == "SLAC" else "mu+",
    }
    if "F2" in measured:
        observable = "sigma_r" if _is_reduced(name) else "F2d/F2p" if ratio else "F2"
        return {**described, "process": "EM", "observable": observable}
    kind = measured.partition("-")[0]
    if experiment == "HERA":
        described["lepton"] = {"EP": "e+", "EM": "e-"}.get(kind, "")
    heavy = f"_{kind.lower()}" if kind in ("CHARM", "BOTTOM") else ""
    return {**described, "process": current, "observable": f"sigma_r{heavy}"}


def _convert(name: str, kinematics: Path, central: Path, *errors: Path) -> xr.Dataset:
    bins = _parse(kinematics)["bins"]
    # Sets of F2 have a y too, but it is a filler or an average over beam energies.
    # Where a set has `xraw`, that is where it measured, and its `x` is a label for plots.
    columns = {"x": "xraw" if "xraw" in bins[0] else "x", "q2": "Q2"}
    columns |= {"y": "y"} if _is_reduced(name) else {}
    along = {own: np.array([b[key]["mid"] for b in bins], float) for own, key in columns.items()}
    variances = {"ADD": np.zeros(len(bins)), "MULT": np.zeros(len(bins))}
    sources: dict[str, dict[str, pf.Array]] = {"ADD": {}, "MULT": {}}
    for definitions, sizes in map(_errors, errors):
        for (key, definition), values in zip(definitions.items(), sizes.T, strict=True):
            treatment, scope = definition["treatment"], definition["type"]
            if scope in _UNCORRELATED:
                variances[treatment] += values**2
            elif scope != "SKIP":
                sources[treatment][f"{name}:{key}" if scope in _WITHIN_SET else scope] = values
    metadata: dict[str, Any] = {**along, **_description(name)}
    return pf.measurements(
        np.array(_parse(central)["data_central"], float),
        np.sqrt(variances["ADD"]),
        uncorrelated_mult=np.sqrt(variances["MULT"]),
        additive=sources["ADD"],
        multiplicative=sources["MULT"],
        dataset=name,
        **metadata,
    )


class NnpdfReader(pf.Reader):
    """A DIS set of the nnpdf-data package, by name, with all its correlated errors."""

    key = "nnpdf"
    kind = "measurements"
    variant = param.String(
        "", doc="The variant. By default the set's own errors, or else its first variant."
    )

    @classmethod
    def names(cls) -> list[str]:
        folders = sorted(path.name for path in _root().iterdir() if _FOLDER.fullmatch(path.name))
        return [name for folder in folders for name in _observables(folder)]

    def read_named(self, name: str) -> xr.Dataset:
        folder = name.rpartition("_")[0]
        exists = _FOLDER.fullmatch(folder) and (_root() / folder).is_dir()
        if not exists or name not in _observables(folder):
            raise pf.unknown("set of nnpdf-data", name, self.names())
        entry = _observables(folder)[name]
        variants = entry.get("variants") or {}
        variant = self.variant or ("" if entry["data_uncertainties"] else next(iter(variants)))
        if variant and variant not in variants:
            raise pf.unknown(f"variant of {name}", variant, variants)
        entry = {**entry, **variants.get(variant, {})}
        listed = [entry["kinematics"]["file"], entry["data_central"], *entry["data_uncertainties"]]
        files = [_root() / folder / file for file in listed]
        data = pf.cached_dataset("nnpdf", [name, *files], lambda: _convert(name, *files))
        return data.assign_attrs(name=name, variant=variant)

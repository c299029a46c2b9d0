"""The files of one set: metadata, kinematics, values and errors."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
import yaml

import pdfframe as pf

_UNCORRELATED, _WITHIN_SET = ("UNCORR", "THEORYUNCORR"), ("CORR", "THEORYCORR")
# All scalars stay text: resolving their types takes most of a YAML parser's time.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def root() -> Path:
    # Importing the package would take far longer than reading a cached set.
    spec: Any = find_spec("nnpdf_data")
    return Path(spec.origin).parent / "commondata"


def parse(path: Path) -> Any:
    return yaml.load(path.read_bytes(), _LOADER)


def errors(path: Path) -> tuple[dict[str, Any], pf.Array]:
    """The definitions of a file's errors, and their sizes (point, error).

    The sizes are most of the package. Where they follow their definitions line by line, as nearly
    all do, splitting the text is many times faster than parsing it.
    """
    head, _, body = path.read_text(encoding="utf-8").partition("\nbins:\n")
    definitions = yaml.load(head, _LOADER)["definitions"]
    words = body.replace("\n- ", "\n").removeprefix("- ").split()
    points = len(words) // (2 * len(definitions))
    if points and words[::2] == [f"{name}:" for name in definitions] * points:
        return definitions, np.array(words[1::2], float).reshape(points, -1)
    bins = parse(path)["bins"]
    # Some sets list their errors in another order, and some in the same order under other names.
    columns = definitions if definitions.keys() == bins[0].keys() else bins[0]
    if len(columns) != len(definitions) or any(own.keys() != columns.keys() for own in bins):
        raise pf.InputError(f"{path} is damaged, or from another version of nnpdf-data.")
    return definitions, np.array([[own[name] for name in columns] for own in bins], float)


@cache
def folders() -> list[str]:
    return sorted(path.parent.name for path in root().glob("*/metadata.yaml"))


@cache
def observables(folder: str) -> dict[str, Any]:
    """The metadata of each set in a folder, by its full name. All scalars are text."""
    if folder not in folders():
        return {}
    listed = parse(root() / folder / "metadata.yaml")["implemented_observables"]
    return {f"{folder}_{entry['observable_name']}": entry for entry in listed}


def metadata_of(name: str) -> dict[str, Any]:
    """Empty if the package has no such set."""
    return observables(name.rpartition("_")[0]).get(name, {})


@dataclass(frozen=True)
class CommonData:
    """One variant of a set."""

    name: str
    variant: str
    #: The set's metadata, with the variant's in place of its own.
    metadata: dict[str, Any]

    @classmethod
    def named(cls, name: str, variant: str = "") -> "CommonData":
        """By default with the set's own errors, or else those of its first variant."""
        if not (entry := metadata_of(name)):
            raise pf.InputError(f"This version of nnpdf-data has no set {name}.")
        variants = entry.get("variants") or {}
        variant = variant or ("" if entry["data_uncertainties"] else next(iter(variants), ""))
        if variant and variant not in variants:
            raise pf.unknown(f"variant of {name}", variant, variants)
        return cls(name, variant, {**entry, **variants.get(variant, {})})

    @property
    def files(self) -> list[Path]:
        """Kinematics, values, and then errors."""
        own = self.metadata
        listed = [own["kinematics"]["file"], own["data_central"], *own["data_uncertainties"]]
        return [root() / self.name.rpartition("_")[0] / file for file in listed]

    def bins(self) -> list[dict[str, dict[str, str]]]:
        """For each point, the `min`, `mid` and `max` of each variable, as far as they are given."""
        return parse(self.files[0])["bins"]

    def sources(self) -> Iterator[tuple[str | None, bool, pf.Array]]:
        """Each error: its name (None if uncorrelated), whether it scales, and its sizes."""
        for definitions, sizes in map(errors, self.files[2:]):
            for (key, definition), values in zip(definitions.items(), sizes.T, strict=True):
                if (scope := definition["type"]) != "SKIP":
                    name = f"{self.name}:{key}" if scope in _WITHIN_SET else scope
                    scales = definition["treatment"] == "MULT"
                    yield None if scope in _UNCORRELATED else name, scales, values

    def measurements(self, sources: Any = None, /, **labels: Any) -> xr.Dataset:
        """With the set's own `sources`, unless others are given."""
        value = np.array(parse(self.files[1])["data_central"], float)
        variances = np.zeros((2, len(value)))
        named: tuple[dict[str, pf.Array], ...] = {}, {}
        for name, scales, values in sources or self.sources():
            if name is None:
                variances[int(scales)] += values**2
            else:
                named[scales][name] = values
        data = pf.measurements(
            value,
            np.sqrt(variances[0]),
            uncorrelated_mult=np.sqrt(variances[1]),
            additive=named[False],
            multiplicative=named[True],
            dataset=self.name,
            **labels,
        )
        return data.assign_attrs(name=self.name, variant=self.variant)

"""What the readers of CTEQ-TEA's files share: experiment numbers, points and members."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf

#: By the hundreds digit of the ID. As in PDFSense, top pairs count as jets.
GROUPS = {1: "DIS", 2: "vector boson", 5: "jets"}
#: What the members of CT10, CT14 and CT18 mean. None of their files says so.
CT_ERRORS: dict[str, Any] = {"error_type": "hessian", "confidence_level": 90.0}
#: The members of CTEQ-TEA's published sets, by the start of their files' names.
_SET_SIZES = {
    r"ct18|i2t": 59,
    r"ct14|if13": 57,
    r"ct10w?nn": 51,
    r"ct10": 53,
    r"cte?q6\.?6": 45,
    r"cte?q6": 41,
}
MEMBER_NAME = re.compile(r"([^.].*?)[._-]?(\d+)")


@cache
def _experiments() -> dict[int, list[str]]:
    return pf.read_yaml(Path(__file__).with_name("experiments.yaml"))


def member_files(folder: Path, suffix: str, stem: str | None = None) -> list[Path]:
    """The files NAME.00, NAME.01, … of one set, in the order of their numbers."""
    sets: dict[str, list[tuple[int, Path]]] = {}
    for file in folder.iterdir():
        if file.suffix.lower() == suffix and (named := MEMBER_NAME.fullmatch(file.stem)):
            sets.setdefault(named[1], []).append((int(named[2]), file))
    names = [name for name in sorted(sets) if stem in (None, name)]
    if len(names) != 1:
        raise pf.InputError(
            f"{folder} must hold the members of one set, as NAME.00{suffix}, NAME.01{suffix} and "
            f"so on. Sets found: {', '.join(names) or 'none'}."
        )
    members = sorted(sets[names[0]])
    for expected, (number, _) in enumerate(members):
        if number != expected:
            fault = f"{expected} is missing" if number > expected else f"{number} is there twice"
            raise pf.InputError(f"{folder}: of the {suffix} files of {names[0]}, member {fault}.")
    return [file for _, file in members]


def physical(x: pf.Array) -> pf.Array:
    """Where x is a momentum fraction that PDFSense would place on its maps."""
    return (x > 1e-10) & (x <= 1)


def point_labels(ids: pf.Array, rows: pf.Array, **kinematics: pf.Array) -> dict[str, Any]:
    """Coordinates for points, from their experiment IDs and their row numbers within them."""
    known = _experiments()
    names, processes = zip(*(known.get(i, (f"CTEQ {i}", "other")) for i in ids), strict=True)
    labels = {
        "point": [f"{number}:{row}" for number, row in zip(ids, rows, strict=True)],
        "experiment": names,
        "experiment_id": ids.astype(str),
        "dataset": ids.astype(str),
        "group": [GROUPS.get(number // 100, "other") for number in ids],
        "process": processes,
        **kinematics,
    }
    return {name: ("point", np.asarray(values)) for name, values in labels.items()}


@dataclass(frozen=True)
class Experiment:
    """One experiment as PDFSense lists it: a row for each (x, μ) image of each point."""

    id: int
    x: pf.Array
    mu: pf.Array
    #: (image, member)
    residuals: pf.Array
    #: Equal for the images of one measured point.
    point: pf.Array


class SetReader(pf.Reader):
    """Base of CTEQ-TEA's readers, with the options by which a user says what the files do not."""

    confidence_level = param.Number(
        CT_ERRORS["confidence_level"],
        bounds=(0, 100),
        inclusive_bounds=(False, False),
        doc="Confidence level of the error members in percent, which the files do not state.",
    )

    def errors(self, whole: bool) -> dict[str, Any]:
        """The attributes that say what the members mean. Part of a set gives no uncertainty."""
        stated = CT_ERRORS | {"confidence_level": float(self.confidence_level)}
        return stated if whole else {"error_type": "none"}


class MemberFilesReader(SetReader):
    """Base of the readers that find one file for each member."""

    set_size = param.Integer(
        None,
        bounds=(3, None),
        doc="How many members the whole set has, counting the central one. By default that of "
        "the published set that the files are named after. Without it there is no uncertainty.",
    )

    def is_whole(self, files: list[Path]) -> bool:
        """No file says how many members its set has, so the last ones could be missing."""
        known = (n for start, n in _SET_SIZES.items() if re.match(start, files[0].name.lower()))
        if self.set_size is None:
            return len(files) == next(known, None)
        if len(files) != self.set_size or self.set_size % 2 == 0:
            raise pf.InputError(
                f"{files[0].parent} has {len(files)} members, and set_size is {self.set_size}. "
                "They must agree, and be a central member and pairs."
            )
        return True


class ResidualReader(SetReader):
    """Base of the readers that find CTEQ-TEA's residuals for each member."""

    leave_out = param.List(doc="IDs of experiments to leave out.")

    def responses(
        self, path: Path, experiments: Sequence[Experiment], whole: bool = True
    ) -> xr.Dataset:
        """Each measured point once, numbered by the row of its first image."""
        present = [str(experiment.id) for experiment in experiments]
        if twice := [number for number in present if present.count(number) > 1]:
            raise pf.InputError(f"{path} holds experiment {twice[0]} twice.")
        unwanted = {str(number) for number in self.leave_out}
        if absent := unwanted - set(present):
            raise pf.unknown("experiment ID", min(absent), present)
        parts = [_measured(e) for e in experiments if str(e.id) not in unwanted]
        if not parts:
            raise pf.InputError(f"{path}: no experiment is left to read.")
        ids, rows, x, x2, mu, residuals = map(np.concatenate, zip(*parts, strict=True))
        if whole and residuals.shape[1] % 2 == 0:
            raise pf.InputError(
                f"{path} has {residuals.shape[1]} members, but a Hessian set has a central one "
                "and pairs."
            )
        return pf.responses_from(
            residuals.T, point_labels(ids, rows, x=x, x2=x2, mu=mu), **self.errors(whole)
        )


def _measured(experiment: Experiment) -> tuple[pf.Array, ...]:
    first = np.unique(experiment.point, return_index=True)[1]
    last = len(experiment.point) - 1 - np.unique(experiment.point[::-1], return_index=True)[1]
    first, last = np.sort(first), last[np.argsort(first)]
    x = np.where(physical(experiment.x), experiment.x, np.nan)
    one, other = x[first], np.where(last > first, x[last], np.nan)
    return (
        np.full(len(first), experiment.id),
        first + 1,
        np.where(np.isnan(one), other, one),
        np.where(np.isnan(one), np.nan, other),
        experiment.mu[first],
        experiment.residuals[first],
    )

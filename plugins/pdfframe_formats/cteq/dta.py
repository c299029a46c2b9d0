"""CTEQ-TEA's .dta files, which compare one member of a set with every data point."""

import re
from pathlib import Path

import numpy as np
import xarray as xr

import pdfframe as pf

from ..text import read_text
from .kinematics import images
from .points import MEMBER_NAME, Experiment, MemberFilesReader, ResidualReader, member_files

#: Hundreds digits of the IDs under which predictions, not measurements, are listed.
_PREDICTIONS = (4, 7)
#: Three kinematic columns, then theory, shifted data and uncorrelated error.
_USED = (0, 1, 2, 4, 10, 11)


class DtaReader(ResidualReader, MemberFilesReader):
    """CTEQ-TEA's .dta files of one set (their folder, or any one of them), as responses."""

    key = "cteq-dta"
    # Ahead of the .pds files that are often in the same folder.
    priority = 1

    @classmethod
    def recognises(cls, path: Path) -> bool:
        if path.is_dir():
            return any(cls.recognises(file) for file in path.glob("*.[dD][tT][aA]"))
        if path.suffix.lower() != ".dta":
            return False
        with path.open("rb") as file:
            return b"DATA SET" in file.read(4096)

    def read(self, path: Path) -> xr.Dataset:
        if path.is_dir():
            files = member_files(path, ".dta")
        else:
            named = MEMBER_NAME.fullmatch(path.stem)
            files = member_files(path.parent, ".dta", named[1] if named else path.stem)
        whole = self.is_whole(files)
        key = [*files, whole, self.options()]
        return pf.cached_dataset(
            "cteq-dta", key, lambda: self.responses(path, _experiments(files), whole)
        )


def _experiments(files: list[Path]) -> list[Experiment]:
    members: list[dict[int, pf.Array]] = []
    with pf.progress("Reading .dta files", len(files)) as report:
        for file in files:
            members.append(parse_dta(read_text(file), str(file)))
            report(len(members))
    central = members[0]
    for file, member in zip(files, members, strict=True):
        for number in sorted(central.keys() | member.keys()):
            if number not in member or number not in central:
                lacking, other = (files[0], file) if number in member else (file, files[0])
                raise pf.InputError(f"{lacking} lacks data set {number}, which {other.name} has.")
            if not np.array_equal(member[number][:, :3], central[number][:, :3]):
                raise pf.InputError(
                    f"{file}, data set {number}: its points are not those of {files[0].name}."
                )
    experiments = []
    for number, table in central.items():
        theory, shifted, error = np.stack([member[number][:, 3:] for member in members]).T
        rows, x, mu = images(number, table[:, :3])
        experiments.append(Experiment(number, x, mu, ((theory - shifted) / error)[rows], rows))
    return experiments


def parse_dta(text: str, name: str) -> dict[int, pf.Array]:
    """The columns in `_USED` of each measured data set, by its ID."""
    lines = text.splitlines()
    starts = [index for index, line in enumerate(lines) if "DATA SET" in line]
    if not starts:
        raise pf.InputError(f"{name} has no line 'DATA SET'.")
    tables = {}
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        head = re.search(r"DATA SET\s*(\d{1,9})\b.*# of pts\s*=\s*(\d{1,9})", lines[start])
        if not head:
            raise pf.InputError(f"{name}, line {start + 1}: it needs an ID and '# of pts'.")
        number, count = int(head[1]), int(head[2])
        if number // 100 in _PREDICTIONS:
            continue
        if number in tables:
            raise pf.InputError(f"{name}, line {start + 1}: data set {number} is there twice.")
        # The nuisance parameters come before the labels, and comments may come after them.
        labels = next((i for i in range(start, end) if "UnCorErr" in lines[i]), None)
        if labels is None:
            raise pf.InputError(f"{name}, data set {number}: no column is labelled UnCorErr.")
        rows = [
            _row(lines[index], f"{name}, line {index + 1}")
            for index in range(labels + 1, end)
            if re.match(r"\s*[-+.\d]", lines[index])
        ]
        if len(rows) != count or not rows:
            raise pf.InputError(
                f"{name}, data set {number}: it states {count} points, but has {len(rows)}."
            )
        tables[number] = np.array(rows)
    return tables


def _row(line: str, where: str) -> list[float]:
    # In Fortran's fixed columns a minus sign can touch the number before it.
    tokens = re.sub(r"(?<=\d)-", " -", line).split()
    if len(tokens) not in (13, 14):
        raise pf.InputError(f"{where}: expected 13 or 14 columns, but there are {len(tokens)}.")
    try:
        row = [float(tokens[column]) for column in _USED]
    except ValueError as error:
        raise pf.InputError(f"{where}: {error}.") from None
    if not (np.isfinite(sum(row)) and row[-1] > 0):
        raise pf.InputError(f"{where}: the values must be finite, and UnCorErr positive.")
    return row

"""xFitter's data files for DIS, with their errors as its read_data.f takes them."""

import os
import re
from pathlib import Path

import numpy as np
import xarray as xr

import pdfframe as pf

from ..sheets.sheet import Sheet, named_columns
from ..tables.error_columns import ErrorColumn
from ..tables.measurement_table import MeasurementBuilder
from ..tables.spellings import meaning
from ..text import first_lines
from .correlations import files_beside, is_matrix_file, names_set, read_matrix
from .namelist import Namelist, opens
from .reaction import reaction

_SOURCE = re.compile(r"(?P<name>[^:]*?)(?P<side>[+-]?)(?P<modifiers>(:[^:+-]*)*)(?P<last>[+-]?)")


class XFitterData(MeasurementBuilder):
    """DIS measurements from an xFitter data file, with the matrix files beside it."""

    key = "xfitter"

    @classmethod
    def recognises(cls, path: Path) -> bool:
        return any(opens("Data", line) for line in first_lines(path))

    @classmethod
    def companions(cls, path: Path) -> list[Path]:
        return files_beside(path)

    def read(self, path: Path) -> xr.Dataset:
        header = Namelist(path, "Data")
        constants, unit = reaction(header)
        raw, typed = _columns(header)
        if len(typed["sigma"]) != 1:
            raise header.refusal("ColumnType must have one Sigma.")
        value = raw.numbers(typed["sigma"][0][0])
        flags = [raw.numbers(column).round() != 0 for column, _ in typed["flag"]]
        used = np.flatnonzero(flags[-1] if flags else np.ones(len(raw)))
        bins = [(name, raw.numbers(column)) for column, name in typed["bin"]]
        # A file of several energies gives a nominal one, so y counts where it is given.
        if any(meaning(name).role in ("y", "sqrt_s") for name, _ in bins):
            constants.pop("sqrt_s", None)
        columns = [(name if meaning(name) else f"label:{name}", cells) for name, cells in bins]
        columns += [
            (name, np.full(len(raw), v, object if isinstance(v, str) else float))
            for name, v in constants.items()
        ]
        errors = _errors(header, raw, typed["error"], value)
        columns += [("value", unit * value), *((h, unit * e[1]) for h, e in errors.items())]
        title = header.first("Name") or path.stem

        def sheet(pairs: list[tuple[str, pf.Array]], rows: pf.Array) -> Sheet:
            chosen = named_columns(str(path), [n for n, _ in pairs], [c[rows] for _, c in pairs])
            return Sheet(str(path), title, chosen, lambda row: raw.where(rows[row]), ".")

        table = self.drop_ignored(sheet(columns, used))
        files = self._matrix_files(path, title)
        points = sheet(bins, np.arange(len(raw))) if files else table
        matrices = [read_matrix(file, title, points, used, unit) for file in files or ()]
        matrices += self.given_matrices(table) if files is None else []
        return self.measure(table, {name: error[0] for name, error in errors.items()}, matrices)

    def _matrix_files(self, path: Path, name: str) -> list[Path] | None:
        """Those that `covariance` lists, or else those beside the data. None for a plain matrix."""
        if self.correlation is not None:
            return None
        if self.covariance is None:
            return [file for file in files_beside(path) if names_set(file, name)]
        given = self.covariance if isinstance(self.covariance, list) else [self.covariance]
        if not all(isinstance(each, str | os.PathLike) for each in given):
            return None
        files = [Path(each).expanduser() for each in given]
        return files if given is self.covariance or is_matrix_file(files[0]) else None


def _columns(header: Namelist) -> tuple[Sheet, dict[str, list[tuple[str, str]]]]:
    """The rows, and for each ColumnType the headers and the names of its columns."""
    types, names = header.required("ColumnType"), header.required("ColumnName")
    width = header.count("NColumn")
    if len(types) != width or len(names) < width:
        raise header.refusal(
            f"NColumn is {width}, but ColumnType has {len(types)} entries and ColumnName "
            f"{len(names)}."
        )
    headers = [f"{name} (column {number})" for number, name in enumerate(names[:width], 1)]
    typed: dict[str, list[tuple[str, str]]] = {
        kind: [] for kind in ("flag", "bin", "sigma", "error", "dummy")
    }
    for kind, column, name in zip(types, headers, names, strict=False):
        if kind.lower() not in typed:
            raise header.refusal(str(pf.unknown("ColumnType", kind, typed)))
        typed[kind.lower()].append((column, name))
    return header.rows(header.count("NData"), "NData", headers), typed


def _errors(
    header: Namelist, raw: Sheet, columns: list[tuple[str, str]], value: pf.Array
) -> dict[str, tuple[ErrorColumn, pf.Array]]:
    """Each error and its absolute shifts. Sources of one name are one in all files."""
    percent = header.logicals("Percent")
    # Past the end of the list, xFitter goes by whichever file it read before.
    if len(percent) < len(columns) and len(set(percent)) != 1:
        raise header.refusal(f"Percent has {len(percent)} entries for {len(columns)} errors.")
    percent += percent[-1:] * len(columns)
    scales = header.all("SystScales") + [""] * len(columns)
    additive = any(header.logicals("ForceAdditive"))
    errors: dict[str, tuple[ErrorColumn, pf.Array]] = {}
    sides: dict[str, set[str]] = {}
    for (column, name), relative, scale in zip(columns, percent, scales, strict=False):
        word = name.lower()
        if word in ("ignore", "total"):  # xFitter only checks the other errors against the total.
            continue
        shifts = raw.numbers(column) * header.number("SystScales", scale or "1")
        shifts = shifts * value / 100 if relative else shifts
        if word in ("stat", "stat const", "stat:a") or "uncor" in word:
            kind = "uncorrelated" if "uncor" in word else "stat"
            constant = additive or kind == "stat" or "uncor const" in word or "uncor:a" in word
            key = column if name in errors else name
            errors[key] = ErrorColumn(kind, column, modifiers=_scaling(constant)), abs(shifts)
            continue
        match = _SOURCE.fullmatch(name)
        modifiers = set(match["modifiers"].upper().split(":")[1:]) if match else set()
        if not match or match["name"].lower() == "stat" or modifiers - set("AMNCEDT"):
            raise header.refusal(
                f"the error {name!r} asks for a treatment that pdfframe does not have."
            )
        source, side = match["name"], match["side"] or match["last"]
        if sides.setdefault(source, set()) not in (set(), {"+": {"-"}, "-": {"+"}}.get(side)):
            raise header.refusal(f"two columns give the source {source!r}.")
        sides[source].add(side)
        key = f"xfitter:{source}"
        earlier, half = errors.get(key, (None, 0))
        scaling = _scaling(additive or "A" in modifiers)
        error = earlier or ErrorColumn("correlated", key, modifiers=scaling, shared=True)
        errors[key] = error, half + shifts * {"": 1, "+": 0.5, "-": -0.5}[side]
    if lone := [source for source, seen in sides.items() if seen in ({"+"}, {"-"})]:
        raise header.refusal(f"the error {lone[0]!r} has only one of its two sides.")
    return errors


def _scaling(constant: bool) -> frozenset[str]:
    return frozenset(("abs", "add" if constant else "mult"))

"""Writing PDFs, or those of a fit, as an LHAPDF 6 set."""

import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from ..archive import ARCHIVES
from .grid import check_knots, format_grid, subgrids
from .header import ATTRIBUTES, ORDERS, THRESHOLDS, TOLERANCE, format_header


class LhapdfWriter(pf.Writer):
    """A folder that LHAPDF 6 opens as a set of the same name; or NAME.tar.gz or NAME.zip of it."""

    key = "lhapdf"
    kinds = ("pdfs", "fit")
    set_description = param.String(doc="What the set is; by default, what the PDFs say.")
    authors = param.String(doc="Who made the set.")
    reference = param.String(doc="What to cite for the set.")

    @classmethod
    def accepts(cls, thing: Any) -> bool:
        return super().accepts(thing) and "xf" in thing.variables

    def write(self, thing: xr.Dataset, path: Path) -> None:
        suffix = next((end for end in ARCHIVES if path.name.lower().endswith(end)), None)
        if suffix is None:
            return self._write_folder(pf.pdfs(thing), path)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            name = path.name[: -len(suffix)]
            self._write_folder(pf.pdfs(thing), Path(scratch, name))
            packed = shutil.make_archive(f"{scratch}/{name}", ARCHIVES[suffix], scratch, name)
            Path(packed).rename(path)

    def _write_folder(self, grid: xr.Dataset, path: Path) -> None:
        _check_writable(grid, path.name)
        errors, types = _errors(grid)
        flavours, x, q, xf = (grid[name].values for name in ("flavour", "x", "q", "xf"))
        path.mkdir()
        (path / f"{path.name}.info").write_bytes(format_header(self._info(grid, errors)))
        with pf.progress(f"Writing {path.name}", len(xf)) as report:
            for number, header in enumerate(_member_headers(grid, types)):
                with (path / f"{path.name}_{number:04d}.dat").open("wb") as file:
                    file.writelines(
                        [format_header(header), format_grid(flavours, x, q, xf[number])]
                    )
                report(number + 1)

    def _info(self, grid: xr.Dataset, errors: dict[str, Any]) -> dict[str, Any]:
        attrs, own = grid.attrs, _entries(grid, ATTRIBUTES)
        description = self.set_description or own.get("SetDesc") or _described(grid)
        if (tolerance := errors.get("Tolerance", "")) not in description:
            # No colon: LHAPDF would show the whole description in quotes.
            description += f" Uncertainties ({tolerance.rstrip('.')})."
        flavours, x, q = (grid[name].values.tolist() for name in ("flavour", "x", "q"))
        info = {
            "SetDesc": "",
            "Authors": "Not stated",
            "Format": "lhagrid1",
            "DataVersion": 1,
            "NumMembers": grid.sizes["member"],
            "Particle": 2212,
            "Flavors": flavours,
            "FlavorScheme": "variable",
            "NumFlavors": max([3, *(abs(number) for number in flavours if abs(number) <= 6)]),
            "ForcePositive": 0,
            "Interpolator": "logcubic",
            "Extrapolator": "continuation",
            **{"XMin": x[0], "XMax": x[-1], "QMin": q[0], "QMax": q[-1]},
            "MZ": _mz(grid),
            "AlphaS_MZ": float(pf.alphas(grid, _mz(grid))[0]),
            **own,
            **errors,
            "AlphaS_Type": "ipol",
            "AlphaS_Qs": grid["alphas_q"].values.tolist(),
            "AlphaS_Vals": grid["alphas"].values[0].tolist(),
        }
        if "order" in attrs:
            info["OrderQCD"] = ORDERS.index(attrs["order"])
            info.setdefault("AlphaS_OrderQCD", info["OrderQCD"])
        for quark, (threshold, mass) in THRESHOLDS.items():
            if mass in attrs:
                info[f"M{quark}"] = float(attrs[mass])
                info[f"Threshold{quark}"] = float(attrs[threshold])
        texts = {"SetDesc": description, "Authors": self.authors, "Reference": self.reference}
        return info | {key: text for key, text in texts.items() if text}


def _entries(grid: xr.Dataset, table: dict[str, tuple[str, type]]) -> dict[str, Any]:
    return {
        key: kind(grid.attrs[name]) for key, (name, kind) in table.items() if name in grid.attrs
    }


def _described(grid: xr.Dataset) -> str:
    facts = [
        f"{name} {grid.attrs[name]}" for name in ("order", "fitter", "shape") if name in grid.attrs
    ]
    return f"Made with pdfframe {', '.join([pf.version_of('pdfframe'), *facts])}."


def _mz(grid: xr.Dataset) -> float:
    return float(grid.attrs.get("mz", 91.1876))


def _errors(grid: xr.Dataset) -> tuple[dict[str, Any], list[str]]:
    """The keys that say what the members mean, and each one's `PdfType`."""
    types = ["central"] * grid.sizes["member"]
    try:
        model = pf.error_model(grid)
    except pf.InputError:
        # Part of a set, or members with no known meaning: LHAPDF too must give no uncertainty.
        return {"ErrorType": "none"}, types
    types[1 : model.count + 1] = ["replica" if model.core == "replicas" else "error"] * model.count
    keys = {"ErrorType": str(grid.attrs["error_type"]), **_entries(grid, TOLERANCE)}
    if model.core != "replicas":
        keys["ErrorConfLevel"] = float(grid.attrs.get("confidence_level", pf.ONE_SIGMA))
    if "delta_chi2" in grid:
        keys["MemberDeltaChi2"] = grid["delta_chi2"].values.tolist()
    if "set" in grid["member"].attrs:
        keys["SetIdentity"] = str(grid["member"].attrs["set"])
    return {key: value for key, value in keys.items() if value != ""}, types


def _member_headers(grid: xr.Dataset, types: list[str]) -> list[dict[str, Any]]:
    """The type of each member, and its own α_s and thresholds where members differ in them."""
    tables, at_mz = grid["alphas"].values, pf.alphas(grid, _mz(grid)).values
    headers: list[dict[str, Any]] = [{"PdfType": kind, "Format": "lhagrid1"} for kind in types]
    for header, table, value in zip(headers, tables, at_mz, strict=True):
        if not np.array_equal(table, tables[0]):
            header.update(AlphaS_MZ=float(value), AlphaS_Vals=table.tolist())
    for quark, (threshold, mass) in THRESHOLDS.items():
        if f"member_{threshold}" in grid:
            key = f"Threshold{quark}" if mass in grid.attrs else f"M{quark}"
            for header, own in zip(headers, grid[f"member_{threshold}"].values, strict=True):
                header[key] = float(own)
    return headers


def _check_writable(grid: xr.Dataset, name: str) -> None:
    if (status := grid.attrs.get("status", "converged")) != "converged":
        raise pf.FitError(f"Only a converged fit can be saved as a set. Its status is: {status}")
    if not re.fullmatch(r"\w[\w.+-]*", name, re.ASCII):
        raise pf.InputError(f"The name of a set takes letters, digits and _ . + -, not {name!r}.")
    if "alphas" not in grid:
        raise pf.InputError("LHAPDF needs a table of α_s, and these PDFs have none.")
    for variable in "xf", "alphas":
        finite = np.isfinite(grid[variable].values).reshape(grid.sizes["member"], -1).all(axis=1)
        if not finite.all():
            raise pf.InputError(
                f"Member {finite.argmin()} has a value of {variable} that is not finite."
            )
    q = grid["q"].values
    for block in subgrids(q):
        check_knots(grid["x"].values, q[block], "The grid cannot be written")

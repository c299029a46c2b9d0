"""Writing PDFs, or those of a fit, as an LHAPDF 6 set."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from .grid import ATTRIBUTES, ORDERS, check_knots, format_grid, format_header, subgrids


class LhapdfWriter(pf.Writer):
    """A folder that LHAPDF 6 opens as a set of the same name."""

    key = "lhapdf"
    kinds = ("pdfs", "fit")
    set_description = param.String(doc="What the set is; by default, what the PDFs say.")
    authors = param.String(doc="Who made the set.")
    reference = param.String(doc="What to cite for the set.")

    @classmethod
    def accepts(cls, thing: Any) -> bool:
        return super().accepts(thing) and "xf" in thing.variables

    def write(self, thing: xr.Dataset, path: Path) -> None:
        grid = pf.pdfs(thing)
        _check_writable(grid, path.name)
        info = self._info(grid)
        flavours, x, q = [grid[name].values for name in ("flavour", "x", "q")]
        path.mkdir()
        (path / f"{path.name}.info").write_text(format_header(info), "utf-8")
        with pf.progress(f"Writing {path.name}", grid.sizes["member"]) as report:
            for number, header in enumerate(_member_headers(grid)):
                text = format_header(header) + format_grid(
                    flavours, x, q, grid["xf"].values[number]
                )
                (path / f"{path.name}_{number:04d}.dat").write_text(text, "utf-8")
                report(number + 1)

    def _info(self, grid: xr.Dataset) -> dict[str, Any]:
        attrs = grid.attrs
        own = {key: kind(attrs[name]) for key, (name, kind) in ATTRIBUTES.items() if name in attrs}
        description = self.set_description or own.get("SetDesc") or _described(grid)
        tolerance = str(attrs.get("tolerance", ""))
        if tolerance not in description:
            # No colon: LHAPDF would show the whole description in quotes.
            description += f" Uncertainties ({tolerance.rstrip('.')})."
        quarks = abs(grid["flavour"].values[grid["xf"].values.any(axis=(0, 2, 3))])
        x, q = grid["x"].values, grid["q"].values
        info = {
            "SetDesc": "",
            "Format": "lhagrid1",
            "DataVersion": 1,
            "NumMembers": grid.sizes["member"],
            "Particle": 2212,
            "Flavors": grid["flavour"].values.tolist(),
            "FlavorScheme": "variable",
            "NumFlavors": int(quarks[quarks <= 6].max(initial=3)),
            "ForcePositive": 0,
            "Interpolator": "logcubic",
            "Extrapolator": str(attrs.get("extrapolator", "continuation")),
            "ErrorType": str(attrs.get("error_type", "none")),
            "XMin": float(x[0]),
            "XMax": float(x[-1]),
            "QMin": float(q[0]),
            "QMax": float(q[-1]),
            "MZ": _mz(grid),
            "AlphaS_MZ": float(pf.alphas(grid, _mz(grid))[0]),
            **own,
            "AlphaS_Type": "ipol",
            "AlphaS_Qs": grid["alphas_q"].values.tolist(),
            "AlphaS_Vals": grid["alphas"].values[0].tolist(),
        }
        if "order" in attrs:
            info["OrderQCD"] = ORDERS.index(attrs["order"])
            info["AlphaS_OrderQCD"] = int(attrs.get("alphas_order", info["OrderQCD"]))
        if "hessian" in info["ErrorType"]:
            info["ErrorConfLevel"] = float(attrs.get("confidence_level", pf.ONE_SIGMA))
        texts = {
            "SetDesc": description,
            "Authors": self.authors,
            "Reference": self.reference,
            "Tolerance": tolerance,
        }
        return info | {key: text for key, text in texts.items() if text}


def _described(grid: xr.Dataset) -> str:
    facts = [
        f"{name} {grid.attrs[name]}" for name in ("order", "fitter", "shape") if name in grid.attrs
    ]
    return f"Made with pdfframe {', '.join([pf.version_of('pdfframe'), *facts])}."


def _mz(grid: xr.Dataset) -> float:
    return float(grid.attrs.get("mz", 91.1876))


def _member_headers(grid: xr.Dataset) -> list[dict[str, Any]]:
    """The type of each member, and its own α_s where that is not the central one's."""
    types = ["central"] * grid.sizes["member"]
    if grid.sizes["member"] > 1 and grid.attrs.get("error_type", "none") != "none":
        try:
            model = pf.error_model(grid)
            types[1 : model.count + 1] = [
                "replica" if model.core == "replicas" else "error"
            ] * model.count
        except pf.InputError:
            # LHAPDF opens such a set too, and objects only when asked for an uncertainty.
            types[1:] = ["error"] * (len(types) - 1)
    tables, at_mz = grid["alphas"].values, pf.alphas(grid, _mz(grid)).values
    headers: list[dict[str, Any]] = [{"PdfType": kind, "Format": "lhagrid1"} for kind in types]
    for header, table, value in zip(headers, tables, at_mz, strict=True):
        if not np.array_equal(table, tables[0]):
            header.update(AlphaS_MZ=float(value), AlphaS_Vals=table.tolist())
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

"""What the analyses ask of a set: its range, its errors and their confidence level."""

from math import erf, sqrt
from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf
from pdfframe import Array
from pdfframe.toolkit import require_same_members


def has_pdfs_with_errors(data: xr.Dataset) -> bool:
    return "xf" in data.variables and data.attrs.get("error_type", "none") != "none"


def sound_pdfs(data: xr.Dataset, purpose: str) -> xr.Dataset:
    """The PDFs of a converged fit or of a set, unless `where` has left holes in them."""
    grid = pf.pdfs(pf.require_converged(data, purpose))
    if not (finite := np.isfinite(grid["xf"].values.sum(axis=(1, 2, 3)))).all():
        member = grid["member"].values[finite.argmin()]
        raise pf.InputError(f"Member {member} of these PDFs has values that are not finite.")
    return grid


def level_option(default: float | None, doc: str) -> param.Number:
    return param.Number(default, bounds=(1, 99.99), label="Confidence level (%)", doc=doc)


class WithBand(pf.Analysis):
    """An analysis that gives a quantity for each member of a set, and its errors."""

    kinds = ("fit", "pdfs")

    confidence_level = level_option(
        pf.ONE_SIGMA, "Errors are scaled from the set's own level to this one."
    )

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return super().accepts(data) and "xf" in data.variables


def level_of(model: Any, wanted: float | None) -> tuple[float, float]:
    """The confidence level of a result, and the factor that takes the set's errors to it."""
    if wanted is None:
        return round(100 * erf(model.sigmas / sqrt(2)), 10), 1.0
    return wanted, pf.sigmas(wanted) / model.sigmas


def check_scale(source: xr.Dataset, *scales: float) -> None:
    """Beyond its grid a set is a guess, and so is the spread of its members."""
    knots = pf.pdfs(source)["q"].values
    low, high = knots.min(), knots.max()
    for q in scales:
        if not low * (1 - 1e-9) <= q <= high * (1 + 1e-9):
            raise pf.InputError(f"These PDFs cover Q from {low:.6g} to {high:g} GeV, not {q:g}.")


def spread_in_x(source: xr.Dataset, limits: Any, count: int) -> Array:
    """Evenly spaced in ln x + 4x, which resolves the valence region too."""
    knots, (low, high) = pf.pdfs(source)["x"].values, limits
    if not knots.min() <= low < high <= knots.max():
        raise pf.InputError(
            f"The range of x must rise within the grid, {knots.min():g} to {knots.max():g}, "
            f"but it is {low:g} to {high:g}."
        )
    fine = np.geomspace(low, high, 4000)
    place = np.log(fine) + 4 * fine
    return np.interp(np.linspace(place[0], place[-1], count), place, fine)


def central_member(source: xr.Dataset) -> int:
    """Where member 0 is; in a selection without it, the first."""
    return int(np.argmax(source["member"].values == 0))


def with_band(values: xr.DataArray, name: str, grid: xr.Dataset, level: float) -> xr.Dataset:
    """Values along `member` with their centre, and `plus` and `minus` if the members give any."""
    centre = values.isel(member=central_member(grid), drop=True)
    result = xr.Dataset({f"member_{name}": values, name: centre}, attrs={"kind": "analysis"})
    try:
        pf.error_model(grid)
    except pf.InputError:
        return result
    errors = pf.uncertainty(values, grid, level)
    result.update(errors[["central", "plus", "minus"]].rename(central=name))
    return result.assign_attrs(confidence_level=level, tolerance=pf.tolerance_at(grid, level))


def along_members(values: Any, source: xr.Dataset, name: str) -> Array:
    """A user's numbers as (member, …), if they belong to these members or responses."""
    members = source.sizes["member"] if "member" in source.dims else source.sizes["direction"] + 1
    if isinstance(values, xr.DataArray) and "member" in values.dims:
        require_same_members(values, source)
        labels = values["member"].values
        if labels.dtype.kind in "iu":
            if len(set(labels.tolist())) < len(labels):
                raise pf.InputError(f"{name} holds a member more than once.")
            values = values.sortby("member")
        values = values.transpose("member", ...)
    numbers = np.asarray(values)
    if numbers.shape[:1] != (members,) or numbers.dtype.kind not in "fiu":
        raise pf.InputError(
            f"{name} must have numbers for each of the {members} members along its first axis, "
            f"the central one first, but it has the shape {numbers.shape} and type {numbers.dtype}."
        )
    if not (finite := np.isfinite(numbers).reshape(members, -1).all(axis=1)).all():
        raise pf.InputError(f"{name} is not finite for member {finite.argmin()}.")
    return numbers.astype(float)

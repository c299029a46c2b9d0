"""What both kinds of sensitivity need: a named flavour at many x, and the confidence level."""

from collections.abc import Callable
from math import erf, sqrt
from typing import Any

import numpy as np
import xarray as xr

import pdfframe as pf
from pdfframe import Array

from .mellin import parton_weights
from .naming import STRUCTURE_FUNCTIONS, Observable


def varies_with_x(named: Observable, parameters: list[str]) -> bool:
    """Whether the observable is neither a function, a moment nor one of these parameters."""
    return named.function is None and not named.moment and not named.parameter(parameters)


def flavour_values(named: Observable, source: xr.Dataset) -> tuple[str, Callable[..., Array]]:
    """The name of a flavour or ratio, and a map from x and Q to its values (member, point)."""
    grid = pf.pdfs(source)
    parts = named.parts([])
    if functions := STRUCTURE_FUNCTIONS.keys() & parts:
        raise pf.InputError(f"{min(functions)} is no flavour: it needs one fixed x and q.")
    partons = grid["flavour"].values
    weights = np.array([parton_weights(part, partons) for part in parts])
    if not weights.any(axis=1).all():
        raise pf.InputError(f"These PDFs have no {parts[weights.any(axis=1).argmin()]}.")
    used = weights.any(axis=0)

    def values(x: Array, q: Any) -> Array:
        xf = pf.evaluate(grid, partons[used].tolist(), x, q).values
        above, *below = np.einsum("cf,mfp->cmp", weights[:, used], xf)
        with np.errstate(all="ignore"):
            return above / below[0] if below else above

    return "/".join(parts), values


def has_pdfs_with_errors(data: xr.Dataset) -> bool:
    return "xf" in data.variables and data.attrs.get("error_type", "none") != "none"


def level_of(model: Any, wanted: float | None) -> tuple[float, float]:
    """The confidence level of a result, and the factor that takes the set's errors to it."""
    if wanted is None:
        return round(100 * erf(model.sigmas / sqrt(2)), 10), 1.0
    return wanted, pf.sigmas(wanted) / model.sigmas


def check_scale(source: xr.Dataset, q: float) -> None:
    """Beyond its grid a set is a guess, and so is the spread of its members."""
    low, high = pf.pdfs(source)["q"].values[[0, -1]]
    if not low * (1 - 1e-9) <= q <= high:
        raise pf.InputError(f"These PDFs cover Q from {low:.6g} to {high:g} GeV, not {q:g}.")

"""New sets whose members are sums of an old set's members.

In a set's own coordinates z, a quantity is f(z) = centre + z · ∇f, and its error is |∇f|.
"""

from typing import Any

import numpy as np
import xarray as xr

import pdfframe as pf
from pdfframe import Array
from pdfframe.toolkit import sealed

#: These describe the old set, or the fit behind it, and would be untrue of the new one.
_NOT_INHERITED = (
    *("citation", "licence", "reference", "description", "setup", "fitter", "covariance"),
    *("failed_replicas", "profiled_with"),
)
_OF_MEMBERS = ("xf", "alphas", "member_mc", "member_mb")


def centre_of(values: Array, model: Any) -> Array:
    """The central value of a quantity (member, …)."""
    return values[1 : model.count + 1].mean(axis=0) if model.core == "replicas" else values[0]


def member_weights(grid: xr.Dataset, directions: Array, core: str, shift: Any = None) -> Array:
    """(new member, old member), for a set about z = `shift` whose gradient is `directions` · ∇f."""
    model, each = pf.error_model(grid), np.eye(grid.sizes["member"])
    slopes, old = pf.gradient(each, model), centre_of(each, model)
    steps = directions @ slopes
    if core == "hessian":
        steps = np.stack([steps, -steps], axis=1).reshape(-1, len(each))
    elif core == "replicas":
        steps *= np.sqrt(len(steps) - 1)
    # Variations of parameters, such as α_s, keep their distance from the centre.
    about_centre = np.vstack([np.zeros_like(old), steps, each[model.count + 1 :] - old])
    return old + about_centre + (0 if shift is None else shift @ slopes)


def recombined(grid: xr.Dataset, directions: Array, core: str, shift: Any = None) -> xr.Dataset:
    """The set of `member_weights`, with errors of type `core` and an identity of its own."""
    weights = member_weights(grid, directions, core, shift)
    old = grid[[name for name in _OF_MEMBERS if name in grid]]
    result = old.drop_dims("member")
    for name, variable in old.data_vars.items():
        result[name] = variable.dims, _summed(weights, variable.values)
    result.attrs = {name: kept for name, kept in grid.attrs.items() if name not in _NOT_INHERITED}
    result.attrs |= {
        "error_type": "+".join([core, *pf.error_model(grid).variations]),
        "authors": "A user of pdfframe",
        # Clipping at zero would make the members' errors other than those worked out.
        "force_positive": 0,
    }
    result = sealed(result)
    if "alphas" in grid and not np.array_equal(result["alphas"][0], grid["alphas"][0]):
        result.attrs["alphas_mz"] = float(pf.alphas(result, grid.attrs.get("mz", pf.Z_MASS))[0])
    return result


def _summed(weights: Array, values: Array) -> Array:
    """Through differences, so that what all members share, such as α_s, stays exactly shared."""
    rows = values.reshape(len(values), -1)
    result, step = np.empty((len(weights), rows.shape[1])), 2_000_000 // len(rows) + 1
    with pf.one_thread(), pf.progress("Combining the members", rows.shape[1]) as report:
        for first in range(0, rows.shape[1], step):
            block = rows[:, first : first + step]
            result[:, first : first + step] = weights @ (block - block[0]) + block[0]
            report(first + block.shape[1])
    return result.reshape(len(weights), *values.shape[1:])

"""How each point's residual responds to the members of a set (PDFSense, arXiv:1803.02777)."""

from typing import Any

import numpy as np
import xarray as xr

from ..framework.errors import InputError
from ..framework.integrity import whole_size
from ..framework.kinds import Array, check, make, point_coords
from ..framework.provenance import stamp
from ..qcd.process import with_images
from ..qcd.uncertainties import error_model, gradient
from .result import require_converged

_KEPT_ATTRIBUTES = ("error_type", "confidence_level", "tolerance", "tolerance_rule", "delta_chi2")
_NO_NOISE = 0.1  # an r.m.s. residual that no real measurement has


def responses_from(residuals: Array, coords: Any, **attrs: Any) -> xr.Dataset:
    """Responses from shifted residuals (member, point), of which member 0 is the central one.

    `coords` holds `point` and `experiment`. Each measured point must occur once.
    """
    if len(residuals) < 2:
        raise InputError("Responses need error members, and there is only the central one.")
    points = xr.Dataset(coords=coords)
    group = np.unique(points["experiment"].values, return_inverse=True)[1]
    rms = np.sqrt(np.bincount(group, residuals[0] ** 2) / np.bincount(group))
    # Data with no noise, or a few lucky points, are given the residuals that noise would leave.
    rms = np.where(rms < _NO_NOISE, 1.0, rms)
    return make(
        "responses",
        {
            "delta": (("point", "direction"), ((residuals[1:] - residuals[0]) / rms[group]).T),
            "rms_residual": ("point", rms[group]),
        },
        {
            **points.coords.variables,
            "residual": ("point", residuals[0]),
            "direction": np.arange(1, len(residuals)),
        },
        **attrs,
    )


def responses(fit: xr.Dataset, /) -> xr.Dataset:
    """δ(point, direction): the change of each shifted residual from member 0 to each other member,
    over the r.m.s. residual of its experiment.

    - `fit`: the result of `pf.fit` or `pf.compare`.
    """
    fit = require_converged(check(fit, "fit"), "responses")
    members, residuals = fit["member"], fit["member_residual"].values
    if members[0] != 0:
        raise InputError("Responses are measured from member 0, which must come first.")
    attrs = {name: fit.attrs[name] for name in _KEPT_ATTRIBUTES if name in fit.attrs}
    points = with_images(point_coords(fit).to_dataset())
    if "delta_chi2" in attrs and members.size == whole_size(fit, "member"):
        # How much of a shift of the point itself the fit would follow.
        moves = gradient(residuals, error_model(fit))
        points.coords["leverage"] = "point", (moves**2).sum(axis=0) / attrs["delta_chi2"]
    result = responses_from(residuals, points.coords, **attrs)
    notes = {**members.attrs, "size": whole_size(fit, "member") - 1}
    result = result.assign_coords(direction=("direction", members.values[1:], notes))
    return stamp(result, "responses", fit, None, {})

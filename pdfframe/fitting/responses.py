"""How each point's residual responds to the members of a set (PDFSense, arXiv:1803.02777)."""

from typing import Any

import numpy as np
import xarray as xr

from ..framework.errors import InputError
from ..framework.kinds import Array, check, make, point_coords
from ..framework.provenance import stamp
from .result import require_converged

_KEPT_ATTRIBUTES = ("error_type", "confidence_level", "tolerance")


def responses_from(residuals: Array, coords: Any, **attrs: Any) -> xr.Dataset:
    """Responses from shifted residuals (member, point), of which member 0 is the central one.

    `coords` holds `point` and `experiment`. Each measured point must occur once.
    """
    if len(residuals) < 2:
        raise InputError("Responses need error members, and there is only the central one.")
    points = xr.Dataset(coords=coords)
    names, group = np.unique(points["experiment"].values, return_inverse=True)
    rms = np.sqrt(np.bincount(group, residuals[0] ** 2) / np.bincount(group))
    if (rms < 1e-6).any():
        raise InputError(
            f"The residuals of {names[rms.argmin()]} are all zero, so they give no scale for its "
            "responses. Pseudo-data need noise for this."
        )
    return make(
        "responses",
        {
            "delta": (("point", "direction"), ((residuals[1:] - residuals[0]) / rms[group]).T),
            "residual": ("point", residuals[0]),
            "rms_residual": ("point", rms[group]),
        },
        points.assign_coords(direction=np.arange(1, len(residuals))).coords,
        **attrs,
    )


def responses(fit: xr.Dataset, /) -> xr.Dataset:
    """δ(point, direction): the change of each shifted residual from member 0 to each other member,
    over the r.m.s. residual of its experiment. Takes the result of `pf.fit` or `pf.compare`.
    """
    require_converged(check(fit, "fit"), "responses")
    coords = point_coords(fit)
    if "q2" in coords:
        coords = coords.assign(mu=("point", np.sqrt(coords["q2"].values)))
    attrs = {name: fit.attrs[name] for name in _KEPT_ATTRIBUTES if name in fit.attrs}
    result = responses_from(fit["member_residual"].values, coords, **attrs)
    return stamp(result, "responses", fit, None, {})

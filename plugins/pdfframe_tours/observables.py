"""The plane that best shows which points bear on an observable."""

from typing import Any

import numpy as np
import xarray as xr

import pdfframe as pf

#: Directions with less than this share of the greatest spread hold only rounding errors.
_NO_SPREAD = 1e-7


def sensitivity_to(data: xr.Dataset, pdfs: Any, **observable: Any) -> xr.Dataset:
    """The sensitivity analysis of the responses that `data` are, or stem from."""
    if pf.kind_of(data) == "responses":
        return pf.analyse(data, "sensitivity", pdfs=pdfs, **observable)
    if pf.kind_of(pdfs) != "fit":
        raise pf.InputError("To start from an observable, a tour needs the fit behind its points.")
    return pf.analyse(pdfs, "sensitivity", **observable)


def along_points(analysis: xr.Dataset, data: xr.Dataset) -> pf.Array:
    """The sensitivity of each point of `data`; NaN where it has none."""
    if "sensitivity" not in analysis or analysis["sensitivity"].dims != ("point",):
        raise pf.InputError("Of analyses, only a sensitivity can be the start of a tour.")
    return analysis["sensitivity"].reindex(point=data.indexes["point"]).values


def sensitive_plane(points: pf.Array, sensitivity: pf.Array, axes: int) -> tuple[pf.Array, float]:
    """A basis, and the share of the sensitivity's variance that its first axis shows.

    The first axis is the one best correlated with the sensitivity, by least squares. The others are
    those along which the points spread most when weighted by its square.
    """
    known = np.isfinite(sensitivity)
    if known.sum() < 2 or not np.ptp(sensitivity[known]):
        raise pf.InputError("These points do not differ in their sensitivity to that observable.")
    weights = sensitivity[known]
    centred, wanted = points[known] - points[known].mean(axis=0), weights - weights.mean()
    slope = np.linalg.lstsq(centred, wanted, rcond=_NO_SPREAD)[0]
    shown = 1 - np.sum((centred @ slope - wanted) ** 2) / np.sum(wanted**2)
    frame = np.linalg.qr(slope[:, None], mode="complete")[0]
    first, rest = frame[:, 0] * np.copysign(1, frame[:, 0] @ slope), frame[:, 1:]
    weighted = centred @ rest * weights[:, None]
    others = rest @ np.linalg.eigh(weighted.T @ weighted)[1][:, ::-1][:, : axes - 1]
    others *= np.copysign(1, weights**2 @ centred @ others)
    return np.column_stack([first, others]), float(shown)

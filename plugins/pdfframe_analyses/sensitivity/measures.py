"""Correlations, sensitivities and ranks (Wang et al., arXiv:1803.02777, sections II and IV)."""

from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf
from pdfframe import Array
from pdfframe.toolkit import parse_quantity

#: Each rank, and the value that an experiment must exceed to earn it.
SUMMED_RANKS = {"A": 100, "B": 50, "C": 20}
MEAN_RANKS = {"1*": 1, "1": 0.5, "2": 0.25, "3": 0.1}
#: A quantity whose relative error is below this varies by rounding alone.
_FLAT = 1e-11


def grouping_option(label: str, doc: str) -> param.Selector:
    return param.Selector(objects=["experiment", "dataset", "group"], label=label, doc=doc)


def require_present(quantity: str, source: xr.Dataset) -> None:
    """A parton that a set lacks is zero, and no point would seem to bear on it."""
    held = pf.pdfs(source)["flavour"].values.tolist()
    for side in parse_quantity(quantity):
        if not any(isinstance(name, str) or name in held for name in side):
            raise pf.InputError(f"These PDFs have no {quantity}.")


def unit_gradient(values: Array, model: Any) -> Array:
    """Map (member, …) to ∇f/|∇f| (direction, …): zero where f is flat, NaN where not finite."""
    with np.errstate(all="ignore"):
        slope = pf.gradient(values, model)
        length = np.linalg.norm(slope, axis=0)
        unit = np.where(length > _FLAT * abs(values[0]), slope / length, 0)
    return np.where(np.isfinite(length), unit, np.nan)


def correlation_and_sensitivity(delta: Array, values: Array, model: Any) -> tuple[Array, Array]:
    """C_f and S_f from responses (point, direction) and f as (member, point) or (member, 1)."""
    response = pf.gradient(np.vstack([np.zeros(len(delta)), delta.T]), model)
    sensitivity = (response * unit_gradient(values, model)).sum(axis=0)
    length = np.linalg.norm(response, axis=0)
    return np.clip(sensitivity / np.where(length > _FLAT, length, np.inf), -1, 1), sensitivity


def ranking(sensitivity: Array, groups: Array) -> xr.Dataset:
    """The groups by falling Σ|S_f|, from S_f (image, point).

    A point counts once, with the mean of its images; one with no value does not count.
    """
    names, group = np.unique(groups.astype(str), return_inverse=True)
    images = np.isfinite(sensitivity).sum(axis=0)
    summed = np.bincount(group, np.nansum(abs(sensitivity), axis=0) / np.maximum(images, 1))
    points = np.bincount(group, images > 0).astype(int)
    summed[points == 0] = np.nan
    mean = summed / np.maximum(points, 1)
    columns = {
        "points": points,
        "summed": summed,
        "summed_rank": _rank(summed, SUMMED_RANKS),
        "mean": mean,
        "mean_rank": _rank(mean, MEAN_RANKS),
    }
    table = xr.Dataset({name: ("ranked", v) for name, v in columns.items()}, {"ranked": names})
    return table.isel(ranked=np.argsort(-summed, kind="stable"))


def _rank(values: Array, ranks: dict[str, Any]) -> Array:
    return np.select([values > least for least in ranks.values()], list(ranks), "")

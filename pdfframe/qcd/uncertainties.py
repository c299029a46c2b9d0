"""The uncertainty of any quantity from its value for each member of a set."""

from dataclasses import dataclass
from math import erf, sqrt
from statistics import NormalDist

import numpy as np
import xarray as xr

from ..framework.errors import InputError
from ..framework.integrity import require_same_members, require_whole, whole_size
from ..framework.kinds import Array

ONE_SIGMA = 100 * erf(sqrt(0.5))


def sigmas(confidence_level: float) -> float:
    """How many standard deviations a confidence level, in percent, spans."""
    if not 1 <= confidence_level < 100:
        raise InputError(
            f"A confidence level is a percentage below 100, such as 90, not {confidence_level}."
        )
    return NormalDist().inv_cdf(0.5 + confidence_level / 200)


@dataclass(frozen=True)
class ErrorModel:
    """What the members of a set mean, from its LHAPDF `ErrorType`."""

    #: "hessian", "symmhessian" or "replicas".
    core: str
    #: Members 1 to `count` are eigenvector sets or replicas; parameter variations follow.
    count: int
    variations: tuple[str, ...]
    #: Standard deviations that the set's own errors span.
    sigmas: float


def _members_of(variation: str) -> int:
    return 1 if variation.startswith(("#", "$")) else 2


def error_model(source: xr.Dataset) -> ErrorModel:
    """Read the error type and confidence level of PDFs, a fit or responses."""
    error_type = str(source.attrs.get("error_type", "none")).lower()
    core, *variations = error_type.split("+")
    if core not in ("hessian", "symmhessian", "replicas"):
        raise InputError(f"The members give no uncertainty: their error type is {error_type!r}.")
    dim, first = ("member", 0) if "member" in source.dims else ("direction", 1)
    members = source.sizes[dim] + first
    # The first so many replicas are a fair sample. Of eigenvector sets, every one counts.
    if error_type != "replicas" or source.sizes[dim] > whole_size(source, dim):
        require_whole(source, dim, "A part of a set has no uncertainty.")
    _check_order(source[dim], first)
    count = members - 1 - sum(_members_of(v) for part in variations for v in part.split("*"))
    if count < (1 if core == "symmhessian" else 2) or (core == "hessian" and count % 2):
        raise InputError(f"{members} members cannot be a set of error type {error_type!r}.")
    level = ONE_SIGMA if core == "replicas" else source.attrs.get("confidence_level", ONE_SIGMA)
    return ErrorModel(core, count, tuple(variations), sigmas(level))


def _check_order(axis: xr.DataArray, first: int) -> None:
    if (
        axis.dtype.kind in "iu"
        and "size" in axis.attrs
        and (axis.values != np.arange(axis.size) + first).any()
    ):
        raise InputError("An uncertainty needs all the members of a set, in their own order.")


def tolerance_at(source: xr.Dataset, confidence_level: float) -> str:
    """The set's tolerance, in words that stay true of errors that are scaled to another level."""
    stated, own = source.attrs.get("tolerance", ""), source.attrs.get("confidence_level", ONE_SIGMA)
    scaled = stated and abs(own - confidence_level) > 0.01
    return f"scaled from {own:.3g}% CL at {stated}" if scaled else str(stated)


def gradient(values: Array | xr.DataArray, model: ErrorModel) -> Array:
    """Map (member, …) to (direction, …), whose length is the symmetric error at the set's level.

    The dot product of two gradients is the covariance of their quantities.
    """
    if isinstance(values, xr.DataArray) and "member" in values.dims:
        _check_order(values["member"], 0)
        values = values.transpose("member", ...)
    values = np.asarray(values)
    total = (
        1 + model.count + sum(_members_of(v) for part in model.variations for v in part.split("*"))
    )
    if values.shape[:1] != (total,):
        raise InputError(f"Expected a value for each of {total} members, not {values.shape}.")
    members = values[1 : model.count + 1]
    if model.core == "hessian":
        return (members[0::2] - members[1::2]) / 2
    if model.core == "symmhessian":
        return members - values[0]
    return (members - members.mean(axis=0)) / sqrt(model.count - 1)


def uncertainty(
    values: xr.DataArray, source: xr.Dataset, confidence_level: float | None = ONE_SIGMA
) -> xr.Dataset:
    """`central` and the errors of a quantity along `member` (arXiv:1106.5788, section 2).

    `plus`, `minus` and their mean, `average`, are LHAPDF 6.5's errplus, errminus and errsymm.
    `symmetric` is the length of the gradient, ½ √Σ(X₊ − X₋)² for pairs of Hessian members.
    `source` is the set or fit that the members belong to. A level of None keeps the set's own.
    """
    model = error_model(source)
    if getattr(values, "sizes", {}).get("member") != source.sizes["member"]:
        raise InputError(
            f"Expected a DataArray with a value for each of the {source.sizes['member']} members."
        )
    require_same_members(values, source)
    _check_order(values["member"], 0)
    values = values.transpose("member", ...)
    numbers = values.values
    core = numbers[1 : model.count + 1]
    central = core.mean(axis=0) if model.core == "replicas" else numbers[0]
    symmetric = plus = minus = (gradient(numbers, model) ** 2).sum(axis=0)
    if model.core == "hessian":
        plus = (np.maximum(np.maximum(core[0::2], core[1::2]) - central, 0) ** 2).sum(axis=0)
        minus = (np.maximum(central - np.minimum(core[0::2], core[1::2]), 0) ** 2).sum(axis=0)
    following = iter(numbers[model.count + 1 :])
    for part in model.variations:
        envelope = [central]
        for variation in part.split("*"):
            envelope += [next(following) for _ in range(_members_of(variation))]
            envelope += [2 * central - envelope[-1]] if variation.startswith("$") else []
        up, down = np.max(envelope, axis=0) - central, central - np.min(envelope, axis=0)
        plus, minus, symmetric = plus + up**2, minus + down**2, symmetric + ((up + down) / 2) ** 2
    scale = 1.0 if confidence_level is None else sigmas(confidence_level) / model.sigmas
    template = values.isel(member=0, drop=True)
    squares = {"plus": plus, "minus": minus, "symmetric": symmetric}
    errors = {name: (template.dims, scale * np.sqrt(square)) for name, square in squares.items()}
    errors["average"] = template.dims, (errors["plus"][1] + errors["minus"][1]) / 2
    return xr.Dataset({"central": (template.dims, central), **errors}, template.coords)

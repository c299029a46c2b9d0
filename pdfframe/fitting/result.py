"""The dataset that a fit leaves."""

import json
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import xarray as xr

from ..framework.errors import FitError
from ..framework.integrity import sealed
from ..framework.kinds import Array, check
from ..framework.provenance import describe
from ..framework.threads import one_thread
from ..qcd.uncertainties import ONE_SIGMA, error_model, gradient
from .covariance import Covariance
from .problem import Problem, sum_of_squares
from .tolerance import Tolerance

CONVERGED = "converged"


@dataclass(frozen=True)
class Solution:
    """What a fitter found."""

    parameters: Array
    #: `pf.CONVERGED`, or what is wrong.
    status: str = CONVERGED
    #: χ² after each iteration.
    history: Any = ()
    #: Parameters (member, parameter) of the error sets, and what they mean.
    members: Array | None = None
    error_type: str = "hessian"
    confidence_level: float = ONE_SIGMA
    #: Words for the errors, stated wherever a band is shown or saved. By default the tolerance.
    tolerance: str = ""
    #: Further variables and attributes for the fit.
    extras: xr.Dataset = field(default_factory=xr.Dataset)
    #: The members' tolerance. By default their usual rise of χ², or 1 for replicas.
    rule: Tolerance | None = None
    #: True where χ² is least, though the status tells of a Hessian that gives no errors.
    at_minimum: bool = False


def assemble(
    data: xr.Dataset, predictions: Array, covariance: Covariance, *parts: xr.Dataset, **attrs: Any
) -> xr.Dataset:
    """A dataset of kind fit, from predictions (member, point) and the variables of `parts`."""
    value, points = data.variables["value"].values, data.sizes["point"]
    residuals = covariance.shifted(predictions - value)
    shifted = residuals[:, :points]
    variables: dict[Any, Any] = {
        "chi2": ((), sum_of_squares(covariance.residuals(predictions[0] - value))),
        "prediction": ("point", predictions[0]),
        "residual": ("point", shifted[0]),
        "uncorrelated": ("point", covariance.sigma),
        "shift": ("point", shifted[0] * covariance.sigma - (predictions[0] - value)),
        "nuisance": ("source", residuals[0, points:]),
        "member_prediction": (("member", "point"), predictions),
        "member_residual": (("member", "point"), shifted),
    }
    coords: dict[Any, Any] = {"member": np.arange(len(predictions))}
    indexes: dict[Any, Any] = {}
    inherited: dict[Any, Any] = {}
    for part in data, *parts:
        coords |= {name: part.variables[name] for name in part.coords}
        indexes |= dict(part.xindexes)
        variables = {name: part.variables[name] for name in part.data_vars} | variables
        inherited |= part.attrs if part is not data else {}
    if "member" not in indexes:
        members = xr.Coordinates({"member": coords["member"]})
        coords, indexes = coords | dict(members.variables), indexes | dict(members.xindexes)
    every = {**inherited, "kind": "fit", "covariance": covariance.kind, **attrs}
    # xarray's repr shows only the first and last few variables and attributes.
    first = {name: every[name] for name in ("kind", "status", "tolerance") if name in every}
    variables = {name: variables[name] for name in ("chi2", "prediction", "residual")} | variables
    fit = xr.Dataset(variables, xr.Coordinates(coords, indexes), first | every)
    for dim in "point", "source":
        fit.variables[dim].attrs.pop("size", None)
    return check(sealed(fit))


def fit_result(problem: Problem, solution: Solution) -> xr.Dataset:
    """The fit dataset for a solution. Errors are kept only if the fit is a good one."""
    best = np.asarray(solution.parameters, float)
    if best.shape != problem.start.shape:
        raise FitError(f"Expected {len(problem.start)} parameters, not an array of {best.shape}.")
    members = best[None]
    if solution.members is not None and solution.status == CONVERGED:
        members = np.vstack([best, solution.members])
    with one_thread():
        problem = problem.recentred(best)
        predictions, every = problem.predict(members), problem.complete(members)
        if not np.isfinite(predictions).all():
            raise FitError("The fitter ended on parameters whose predictions are not finite.")
        found = xr.Dataset(
            {
                "parameters": ("parameter", every[0]),
                "member_parameters": (("member", "parameter"), every),
                "varied": ("parameter", np.isin(np.arange(every.shape[1]), problem.varied)),
                "penalty": ((), (problem.penalties(best[None]) ** 2).sum()),
                "history": ("iteration", np.asarray(solution.history, float)),
            },
            {"parameter": np.array(problem.model.names)},
            {"error_type": "none"},
        )
        if len(members) > 1:
            _add_tolerance(found, problem, solution, members, predictions)
            spread = np.linalg.norm(gradient(every, error_model(found)), axis=0)
            found["parameter_error"] = "parameter", spread
        return assemble(
            problem.data,
            predictions,
            problem.covariance,
            found,
            problem.model.describe(every),
            solution.extras,
            status=solution.status,
            at_minimum=int(solution.at_minimum or solution.status == CONVERGED),
            setup=json.dumps(describe(problem.setup), ensure_ascii=False),
        )


def _add_tolerance(
    fit: xr.Dataset, problem: Problem, solution: Solution, members: Array, predictions: Array
) -> None:
    rises, rule = np.ones(len(members)), solution.rule
    if solution.error_type != "replicas":
        # From the best fit itself, be that the very minimum or not.
        penalties = problem.penalties(members)
        of_priors = sum_of_squares(penalties - penalties[0])
        if "delta_chi2" in solution.extras:
            rises = solution.extras.variables["delta_chi2"].values
        else:
            moves = problem.covariance.residuals(predictions - predictions[0])
            rises = sum_of_squares(moves) + of_priors
        fit["prior_share"] = "member", np.minimum(of_priors / np.maximum(rises, 1e-300), 1)
    rule = rule or Tolerance(float(f"{np.median(rises[1:]):.2g}"), solution.confidence_level)
    fit.attrs |= {"error_type": solution.error_type, **rule.attrs(rises[1:])}
    fit.attrs["tolerance"] = solution.tolerance or fit.attrs["tolerance"]


def prior_share(values: xr.DataArray, fit: xr.Dataset) -> xr.DataArray:
    """The part of a quantity's variance that the priors set, not the data; NaN if not known."""
    if "prior_share" not in fit.variables:
        return xr.full_like(values.isel(member=0, drop=True), np.nan, float)
    squares = (values - values.isel(member=0, drop=True)) ** 2
    return (squares * fit["prior_share"].variable).sum("member") / squares.sum("member")


def require_converged(fit: xr.Dataset, purpose: str) -> xr.Dataset:
    """Return `fit`, unless it did not converge or has a flat direction."""
    if fit.attrs.get("status", CONVERGED) != CONVERGED:
        raise FitError(f"This fit cannot give {purpose}: {fit.attrs['status']}.")
    return fit


def chi2_by(fit: xr.Dataset, by: str = "experiment") -> xr.Dataset:
    """`chi2` (member, group) and `points` (group), for the groups of a label.

    The shares add up to the whole χ², nuisance penalties included. A group's change from one
    member to another is that due to its own pull, also where groups have sources in common.
    """
    fit = check(fit, "fit")
    if by not in fit.coords or fit[by].dims != ("point",):
        raise FitError(f"The points of this fit have no label {by!r}.")
    group, names = fit[by].to_index().factorize(use_na_sentinel=False)
    value, best = fit["value"].values, fit["prediction"].values
    with one_thread():
        covariance = Covariance(fit, fit.attrs["covariance"], best)
        shares = covariance.shares(fit["member_prediction"].values - value, best - value)
    totals = [np.bincount(group, member) for member in shares]
    return xr.Dataset(
        {"chi2": (("member", by), totals), "points": (by, np.bincount(group))},
        {"member": fit.variables["member"], by: np.array(names.tolist())},
    )

"""The dataset that a fit leaves."""

import json
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import xarray as xr

from ..framework.errors import FitError
from ..framework.kinds import Array, check
from ..framework.provenance import describe
from ..framework.threads import one_thread
from ..qcd.uncertainties import ONE_SIGMA, error_model, gradient
from .covariance import Covariance
from .problem import Problem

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
    #: A phrase such as "Δχ² = 1", which is stated wherever a band is shown or saved.
    tolerance: str = ""
    #: Further variables and attributes for the fit.
    extras: xr.Dataset = field(default_factory=xr.Dataset)


def assemble(
    data: xr.Dataset, predictions: Array, covariance: Covariance, *parts: xr.Dataset, **attrs: Any
) -> xr.Dataset:
    """A dataset of kind fit, from predictions (member, point) and the variables of `parts`."""
    value, points = data.variables["value"].values, data.sizes["point"]
    residuals = covariance.residuals(predictions - value)
    shifted = residuals[:, :points]
    variables = {
        "chi2": ((), residuals[0] @ residuals[0]),
        "prediction": ("point", predictions[0]),
        "residual": ("point", shifted[0]),
        "uncorrelated": ("point", covariance.sigma),
        "shift": ("point", shifted[0] * covariance.sigma - (predictions[0] - value)),
        "nuisance": ("source", residuals[0, points:]),
        "member_prediction": (("member", "point"), predictions),
        "member_residual": (("member", "point"), shifted),
    }
    own = xr.Dataset(variables, {"member": np.arange(len(predictions))})
    fit = xr.merge([own, data, *parts], compat="override", join="override", combine_attrs="drop")
    inherited = {name: value for part in parts for name, value in part.attrs.items()}
    every = {**inherited, "kind": "fit", "covariance": covariance.kind, **attrs}
    # xarray's repr shows only the first and last few variables and attributes.
    fit.attrs = {
        name: every[name] for name in ("kind", "status", "tolerance") if name in every
    } | every
    return check(fit)


def fit_result(problem: Problem, solution: Solution) -> xr.Dataset:
    """The fit dataset for a solution. Errors are kept only if the fit is a good one."""
    best = np.asarray(solution.parameters, float)
    if best.shape != problem.start.shape:
        raise FitError(f"Expected {len(problem.start)} parameters, not an array of {best.shape}.")
    members, errors = best[None], {"error_type": "none"}
    if solution.members is not None and solution.status == CONVERGED:
        members = np.vstack([best, solution.members])
        errors = {n: getattr(solution, n) for n in ("error_type", "confidence_level", "tolerance")}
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
            errors,
        )
        if len(members) > 1:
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
            setup=json.dumps(describe(problem.setup), ensure_ascii=False),
        )


def require_converged(fit: xr.Dataset, purpose: str) -> xr.Dataset:
    """Return `fit`, unless it did not converge or has a flat direction."""
    if fit.attrs.get("status", CONVERGED) != CONVERGED:
        raise FitError(f"This fit cannot give {purpose}: {fit.attrs['status']}.")
    return fit


def chi2_by(fit: xr.Dataset, by: str = "experiment") -> xr.Dataset:
    """`chi2` (member, group) and `points` (group), for the groups of a label.

    The shares add up to the whole χ², nuisance penalties included.
    """
    if by not in check(fit, "fit").coords or fit[by].dims != ("point",):
        raise FitError(f"The points of this fit have no label {by!r}.")
    group, names = fit[by].to_index().factorize(use_na_sentinel=False)
    difference = fit["member_prediction"].values - fit["value"].values
    shares = fit["member_residual"].values * difference / fit["uncorrelated"].values
    totals = [np.bincount(group, member) for member in shares]
    return xr.Dataset(
        {"chi2": (("member", by), totals), "points": (by, np.bincount(group))},
        {"member": fit["member"].values, by: np.array(names.tolist())},
    )

"""Monte Carlo replicas (Giele and Keller, hep-ph/9803393)."""

import warnings
from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf
from pdfframe.toolkit import Tolerance, delta_chi2_option

from ..executor import workers
from ..refitting import FitterFactory, Refitting, fixed_tolerance, minimise

#: Replicas that fail are the extreme ones, so leaving out more would narrow the errors.
_MOST_FAILED = 0.02


def _fit_replica(shared: tuple[pf.Problem, FitterFactory, int, float], number: int) -> pf.Solution:
    problem, fitters, seed, delta_chi2 = shared
    found = minimise(fitters, problem.replica(np.random.default_rng([seed, number]), delta_chi2))
    return pf.Solution(found.parameters, found.status)


class Replicas(Refitting):
    """Monte Carlo errors: fits to copies of the data that are moved at random.

    The data move by √Δχ² of their errors, so that the replicas share the tolerance of the fit.
    The result is a fit whose members are the replicas. Its PDFs of member 0 are their mean, as
    LHAPDF expects; its χ², predictions and parameters remain those of the best fit.
    """

    key = "replicas"

    replicas = param.Integer(100, bounds=(2, 5000), doc="How many replicas to fit.")
    seed = param.Integer(0, bounds=(0, None), doc="Seed of the random numbers.")
    delta_chi2 = delta_chi2_option(
        "The tolerance at one sigma. By default the fit's own; if that is dynamic, the fixed one "
        "that a fit has by default."
    )

    def analyse(self, data: xr.Dataset) -> xr.Dataset:
        problem, centre = self.minimum(self.problem_of(data))
        own: Any = fixed_tolerance(data, problem)
        # Replicas stand for one sigma, whatever the level of their fit.
        size = self.delta_chi2 or round(own.delta_chi2 / pf.sigmas(own.confidence_level) ** 2, 10)
        members, failed = self._fit(problem, size)
        tolerance = f"{self.replicas} Monte Carlo replicas, Δχ² = {size:.3g}"
        if failed:
            tolerance += f"; {len(failed)} more failed"
            message = f"{len(failed)} replicas were replaced by new ones ({failed[0]})."
            warnings.warn(message, pf.FitWarning, stacklevel=3)
        solution = pf.Solution(
            centre.parameters,
            history=centre.history,
            members=members,
            error_type="replicas",
            tolerance=tolerance,
            rule=Tolerance(size),
        )
        result = pf.fit_result(problem, solution)
        return _with_mean_pdfs(result).assign_attrs(fitter=self.fitter, failed_replicas=len(failed))

    def _fit(self, problem: pf.Problem, delta_chi2: float) -> tuple[pf.Array, list[str]]:
        good: list[pf.Array] = []
        failed: list[str] = []
        with workers(self.executor, (problem, self.fitters(), self.seed, delta_chi2)) as pool:
            while len(good) < self.replicas:
                numbers = range(len(good) + len(failed), self.replicas + len(failed))
                for found in pool.map(_fit_replica, numbers, "Fitting replicas"):
                    if found.status == pf.CONVERGED:
                        good.append(found.parameters)
                    else:
                        failed.append(found.status)
                if len(failed) > max(_MOST_FAILED * self.replicas, 1):
                    raise pf.FitError(
                        f"{len(failed)} of {len(good) + len(failed)} replicas failed "
                        f"({failed[0]}), so the rest would understate the errors."
                    )
        return np.array(good), failed


def _with_mean_pdfs(fit: xr.Dataset) -> xr.Dataset:
    if "xf" not in fit:
        return fit
    free_alphas = "alphas" in fit.indexes["parameter"]
    for name in ["xf", "alphas"] if free_alphas else ["xf"]:
        values = fit[name].values
        values[0] = values[1:].mean(axis=0)
        fit[name] = fit[name].dims, values
    if free_alphas:
        fit.attrs["alphas_mz"] = float(fit["member_parameters"].sel(parameter="alphas")[1:].mean())
    return fit

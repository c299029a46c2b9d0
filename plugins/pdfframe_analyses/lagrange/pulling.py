"""What the scanning analyses share: their tolerance, their centre, and the dataset of a scan."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf
from pdfframe.toolkit import Tolerance, delta_chi2_option

from ..executor import workers
from ..refitting import Refitting, fixed_tolerance
from .path import DeeperMinimum, Linearised, Paths, Point, Pull

_RESTARTS = 4
SIDES = (-1, 1)


class Pulling(Refitting):
    """An analysis that pulls observables away from the minimum, as far as a tolerance allows."""

    tolerance = param.Selector(
        objects=["auto", "fixed", "dynamic"],
        doc="A fixed Δχ², or dynamic: as far as every experiment allows. Auto follows the fit.",
    )
    delta_chi2 = delta_chi2_option("The fixed tolerance. By default the fit's own.")

    def tolerance_for(self, fit: xr.Dataset, problem: pf.Problem) -> Tolerance:
        own = Tolerance.of(fit) if self.tolerance == "auto" else None
        usual = own or fixed_tolerance(fit, problem)
        return Tolerance.chosen(self.tolerance, self.delta_chi2, usual)

    def pull(self, fit: xr.Dataset, near: Linearised, tolerance: Tolerance) -> xr.Dataset:
        """The result, for a problem that starts at its minimum."""
        raise NotImplementedError

    def freed(self, fit: xr.Dataset) -> dict[str, Any]:
        """Settings that differ from the fit's own."""
        return {}

    def analyse(self, data: xr.Dataset) -> xr.Dataset:
        problem = self.problem_of(data, **self.freed(data))
        tolerance = self.tolerance_for(data, problem)
        for _ in range(_RESTARTS):
            problem = self.minimum(problem)[0]
            try:
                with pf.one_thread():
                    result = self.pull(data, Linearised(problem), tolerance)
                    least = problem.chi2(problem.start[None])[0]
            except DeeperMinimum as deeper:
                problem = problem.starting_from(deeper.args[0])
                continue
            if result.attrs["status"] != pf.CONVERGED:
                warnings.warn(f"{result.attrs['status']}.", pf.FitWarning, stacklevel=3)
            own = float(data["chi2"] + data["penalty"])
            return result.assign(least_chi2=least, fit_chi2=own).assign_attrs(fitter=self.fitter)
        raise pf.FitError(
            f"The scan keeps finding a lower χ² than {self.fitter} does without a pull, so "
            "there is no minimum to measure errors from."
        )


class Scanning(Pulling):
    """An analysis that gives the whole curve of χ² for one observable."""

    steps = param.Integer(6, bounds=(1, 100), doc="Fits on each side of the minimum.")
    reach = param.Number(
        1.5, bounds=(0.1, 20), step=0.5, doc="How far the scan goes, in multiples of the error."
    )

    def scan(self, near: Linearised, pull: Pull, tolerance: Tolerance, label: str) -> xr.Dataset:
        pull.check(label)
        paths = Paths(near.problem, self.fitters(), tolerance, [pull])
        centre, shares = paths.centre(0), np.linspace(0, self.reach, self.steps + 1)[1:]
        with workers(self.executor, paths) as pool:
            limits = pool.map(Paths.limit, [(0, side) for side in SIDES], "Finding the limits")
            tasks = [
                (0, share * limit.distance, limit if share > 0.5 and _is_good(limit) else centre)
                for limit in limits
                for share in shares
            ]
            points = pool.map(Paths.fit, tasks, "Scanning χ²")
        points = sorted([centre, *points], key=lambda point: point.distance)
        result = _scan_dataset(near.problem, pull, points, limits)
        attrs = tolerance.attrs(result["limit_delta_chi2"].values)
        return result.assign_attrs(attrs, observable=label, status=status_of([*limits, *points]))


def _is_good(point: Point) -> bool:
    return point.status == pf.CONVERGED


def status_of(points: Sequence[Point]) -> str:
    """`pf.CONVERGED`, or how many points are missing and why."""
    failed = [point.status for point in points if not _is_good(point)]
    if not failed:
        return pf.CONVERGED
    return f"{len(failed)} of the scan's {len(points)} fits failed and are NaN ({failed[0]})"


def at_points(function: Callable[[pf.Array], pf.Array], points: Sequence[Point]) -> pf.Array:
    """A function of the varied parameters at each point; NaN where the fit failed."""
    good = np.array([_is_good(point) for point in points])
    with np.errstate(all="ignore"):
        values = np.array(function(np.array([point.parameters for point in points])), float)
    values[~good] = np.nan
    return values


def rises(problem: pf.Problem, points: Sequence[Point]) -> pf.Array:
    """The Δχ² of each point, priors included."""
    return at_points(problem.chi2, points) - problem.chi2(problem.start[None])


def _scan_dataset(
    problem: pf.Problem, pull: Pull, points: list[Point], limits: list[Point]
) -> xr.Dataset:
    group, experiments = problem.data["experiment"].to_index().factorize(sort=True)
    shares = at_points(problem.point_chi2, points) - problem.point_chi2(problem.start[None])
    by_experiment, total = shares @ np.eye(len(experiments))[group], rises(problem, points)
    return pf.make(
        "analysis",
        {
            "value": ("step", [point.value for point in points]),
            "multiplier": ("step", [pull.multiplier(p.value, p.distance) for p in points]),
            "delta_chi2": ("step", total),
            "experiment_delta_chi2": (("step", "experiment"), by_experiment),
            "prior_delta_chi2": ("step", total - by_experiment.sum(axis=1)),
            "parameters": (("step", "parameter"), at_points(problem.complete, points)),
            "central": pull.centre,
            "minus": pull.centre - limits[0].value,
            "plus": limits[1].value - pull.centre,
            "limit_delta_chi2": ("side", rises(problem, limits)),
        },
        {
            "step": np.arange(len(points)) - len(points) // 2,
            "side": ["low", "high"],
            "experiment": np.array(experiments.tolist()),
            "parameter": problem.model.names,
        },
    )

"""The Hessian method (Pumplin et al., hep-ph/0101032)."""

from dataclasses import replace

import numpy as np
import param
import xarray as xr

import pdfframe as pf
from pdfframe.toolkit import Tolerance, ToleranceOptions

from .curvature import Eigenvectors, FlatDirection, eigenvectors
from .descent import descend
from .error_sets import error_sets

_AT_MINIMUM = 0.02  # the most that a Newton step may still promise, in χ²
_FAR, _STIFFER = 20, 10  # χ² a point; and by how much the priors then narrow
_RESTARTS, _EAGER_STEPS = 4, 8


class Hessian(pf.Fitter, ToleranceOptions):
    """Gradient descent, with two error sets for each eigenvector of the Hessian."""

    key = "hessian"
    default = True

    iterations = param.Integer(3000, bounds=(1, 100_000), doc="The most steps in one descent.")

    def minimise(self, problem: pf.Problem) -> pf.Solution:
        with pf.progress("Minimising χ²") as report:
            return descend(problem, self.iterations, report)

    def settle(self, problem: pf.Problem, rounds: int = 20) -> tuple[pf.Problem, pf.Solution]:
        """As for any fitter, but t0 first follows every step: that saves whole descents."""
        problem, history = problem.starting_from(_approach(problem)), list[float]()
        for _ in range(min(_EAGER_STEPS, self.iterations - 1) * (problem.covariance.kind == "t0")):
            found = descend(problem.recentred(problem.start), 1)
            problem, history = problem.starting_from(found.parameters), [*history, found.history[0]]
            if found.history[0] - found.history[-1] < 1:
                break
        problem, found = super().settle(problem, rounds)
        return problem, replace(found, history=[*history, *found.history])

    def solve(self, problem: pf.Problem) -> pf.Solution:
        rule = self.tolerance_for(problem)
        history: list[float] = []
        for attempt in range(_RESTARTS):
            problem, found = self.settle(problem)
            at, history = found.parameters, [*history, *found.history]
            if found.status != pf.CONVERGED:
                return pf.Solution(at, found.status, history)
            try:
                eigen = eigenvectors(problem, at)
                if eigen.gain < _AT_MINIMUM:
                    return _with_errors(problem.starting_from(at), eigen, rule, history)
                trials = at + 0.5 ** np.arange(8)[:, None] * eigen.newton
                status = f"not converged: χ² may still fall by {eigen.gain:.2g}"
            except FlatDirection as flat:
                if flat.downhill is None or attempt == _RESTARTS - 1:
                    return pf.Solution(at, str(flat), history, at_minimum=True)
                trials = at + np.array([[0.2], [-0.2]]) * flat.downhill
            chi2 = problem.chi2(trials)
            problem = problem.starting_from(
                trials[chi2.argmin()] if np.isfinite(chi2.min()) else at
            )
        return pf.Solution(at, status, history)


def _approach(problem: pf.Problem) -> pf.Array:
    """From far off, some steps under stiff priors, or what the data barely fix would run wild."""
    priors = problem.model.priors
    if not priors or not _FAR * len(problem.values) < problem.chi2(problem.start[None])[0] < np.inf:
        return problem.start
    columns = [problem.model.names.index(name) for name in priors]
    widths = np.array([width for _, width in priors.values()]) / _STIFFER

    def stiff(every: pf.Array) -> pf.Array:
        return (every[:, columns] - problem.centres) / widths

    return descend(replace(problem, constraints=(*problem.constraints, stiff)), 6).parameters


def _with_errors(
    problem: pf.Problem, eigen: Eigenvectors, rule: Tolerance, history: list[float]
) -> pf.Solution:
    members, rises = error_sets(problem, eigen, rule)
    return pf.Solution(
        problem.start,
        history=history,
        members=members,
        confidence_level=rule.confidence_level,
        extras=xr.Dataset({"delta_chi2": ("member", np.r_[0, rises])}),
        rule=rule,
    )

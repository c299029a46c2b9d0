"""The fitter role, and `pf.fit`."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
import xarray as xr

from ..framework.errors import FitError, FitWarning, InputError, unknown
from ..framework.kinds import Array, check
from ..framework.plugin import Plugin
from ..framework.provenance import stamp
from ..framework.registry import create, registry
from ..framework.threads import one_thread
from ..qcd.process import by_process
from ..qcd.shape import NOT_ALLOWED
from .pdf_model import PdfModel
from .problem import Problem
from .result import CONVERGED, Solution, fit_result
from .settings import FitSettings, problem

_NEAR_EDGE = 2e-4  # in units of a parameter's scale
_T0_SETTLED = 0.05  # in χ²


class Fitter(Plugin):
    """Finds the parameters that minimise a `pf.Problem`."""

    role = "fitter"
    #: The key of the shape to use where the user names none; else the default shape.
    shape: ClassVar[str | None] = None

    def minimise(self, problem: Problem) -> Solution:
        """Go from `problem.start` to the least χ², with the covariance as it is."""
        raise NotImplementedError

    def solve(self, problem: Problem) -> Solution:
        """The whole fit. Override this to add error sets."""
        return self.settle(problem)[1]

    def settle(self, problem: Problem, rounds: int = 20) -> tuple[Problem, Solution]:
        """Minimise until the t0 covariance stops changing. The problem has that covariance."""
        problem, history = problem.recentred(problem.start), []
        for _ in range(rounds):
            found = self.minimise(problem)
            history += list(found.history)
            best, before = found.parameters, problem
            problem = problem.recentred(best)
            status = found.status
            if problem is before or status != CONVERGED:
                break
            miss = problem.predict(best[None])[0] - problem.values
            change = miss @ (problem.covariance.weighted(miss) - before.covariance.weighted(miss))
            problem = problem.starting_from(best)
            if abs(change) < _T0_SETTLED:
                break
            status = f"not converged: the t0 covariance still changes after {rounds} rounds"
        return problem, flag_at_limit(problem, Solution(best, status, history, extras=found.extras))


def flag_at_limit(problem: Problem, found: Solution) -> Solution:
    """Against a wall no step lowers χ², which a fitter may take for a minimum."""
    if found.status != CONVERGED:
        return found
    steps = np.diag(_NEAR_EDGE * problem.scales)
    allowed = problem.model.allows(problem.complete(found.parameters + np.vstack([steps, -steps])))
    if allowed.all():
        return found
    name = problem.names[allowed.argmin() % len(steps)]
    hint = "; widen alphas_range" if name == "alphas" else ""
    return replace(found, status=f"not converged: {name} is at the edge of what is allowed{hint}")


def fit(
    data: xr.Dataset,
    using: Any = None,
    /,
    theory: Any = None,
    shape: Any = None,
    model: Callable[..., Any] | None = None,
    **options: Any,
) -> xr.Dataset:
    """Fit PDFs, or a `model` function, to measurements.

    - `using`: a fitter or its key; by default the default one.
    - `theory`, `shape`: each a plugin or its key, as from `pf.theory` and `pf.shape`.
    - `model`: a function of labels and parameters, in place of PDFs. It needs `start`.
    - `include`, `exclude`, `points`, `without` and cuts such as `q2_min`: which points enter.
    - `covariance`, `free_alphas`, `start`, `fixed` and the rest of `pf.FitSettings`.
    - Further `options`: the fitter's, such as `delta_chi2`; see `pdfframe plugins KEY`.

    A fit that did not converge, or has a flat direction, warns, says so in its `status`, and has
    no error sets.
    """
    data = check(data, "measurements")
    kind = registry().get("fitter", using) if using is None or isinstance(using, str) else using
    settings = {name: options.pop(name) for name in FitSettings.declared() if name in options}
    for name in options:
        if name not in kind.declared():
            if name in registry().get("theory").declared():
                raise InputError(f"{name} belongs to the theory: theory=pf.theory({name}=…).")
            known = [*FitSettings.declared(), *kind.declared()]
            raise unknown(f"option of a {kind.key} fit", name, known)
    fitter = create("fitter", kind, **options)
    if model is None:
        theory, shape = create("theory", theory), create("shape", shape or fitter.shape)
    # Written out, so that the record of the fit does not depend on any release's defaults.
    defaults = FitSettings.declared()
    owners = () if model else filter(None, by_process(data))
    cuts = [name for process in owners for name in process.cut_options]
    settings = {name: defaults[name].default for name in (*cuts, "covariance")} | settings
    posed = problem(data, theory, shape, model, **settings)
    with one_thread():
        _check_start(posed)
        solution = fitter.solve(posed)
        result = fit_result(posed, solution).assign_attrs(fitter=fitter.key)
    if solution.status != CONVERGED:
        warnings.warn(f"This is not a good fit: {solution.status}.", FitWarning, stacklevel=2)
    made_of = {"model": model} if model else {"theory": theory, "shape": shape}
    return stamp(result, "fit", data, fitter.key, {**made_of, **settings, **fitter.options()})


def _check_start(problem: Problem) -> None:
    points, parameters = len(problem.values), len(problem.start)
    if points + len(problem.centres) < parameters:
        raise FitError(f"{parameters} parameters cannot be fitted to {points} points.")
    finite: Array = np.isfinite(problem.predict(problem.start[None])[0])
    if not finite.all():
        cause = f" {NOT_ALLOWED}" if isinstance(problem.model, PdfModel) else ""
        raise FitError(
            f"The first parameters give no finite prediction for point "
            f"{problem.data['point'].values[finite.argmin()]}.{cause}"
        )

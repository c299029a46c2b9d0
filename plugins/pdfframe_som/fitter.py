"""SOMPDF (Askanazi, Holcomb and Liuti, arXiv:1309.7085): a genetic algorithm guided by a map."""

from dataclasses import replace
from functools import partial

import param
import xarray as xr

import pdfframe as pf
from pdfframe import Array

from . import checks
from .breeding import alphas_span
from .checkpoint import Checkpoint
from .generation import State, advance
from .maps import map_variables
from .settings import SomSettings

_ROUND = 10  # iterations between updates of the t0 covariance, over-fit checks and checkpoints
_DESCENT = 100  # the most steps of the descent that measures the distance to the minimum
_ERROR_OPTIONS = ("tolerance", "delta_chi2", "confidence_level")

_hessian = partial(pf.create, "fitter", "hessian")


class SomGa(SomSettings):
    """A genetic algorithm whose parents are the best PDFs in each cell of a self-organising map.

    The central member is the algorithm's own result. The error sets are Hessian ones around it.
    """

    key = "som-ga"
    shape = "envelope"
    slow = True

    tolerance = param.Selector(
        objects=["auto", "fixed", "dynamic"], doc="As for the fitter `hessian`. Auto is fixed."
    )
    delta_chi2 = param.Number(
        None,
        bounds=(0, 1e4),
        inclusive_bounds=(False, True),
        label="Δχ²",
        doc="The fixed tolerance T²; by default that of all fits.",
    )
    confidence_level = param.Number(
        pf.ONE_SIGMA,
        bounds=(1, 99.99),
        label="Confidence level (%)",
        doc="What the error sets stand for, in percent.",
    )
    checkpoint = pf.Input(
        file=True, recorded=False, doc="A file in which the run is kept, and from which it goes on."
    )

    def minimise(self, problem: pf.Problem) -> pf.Solution:
        """A run and then a gradient descent: scans and replicas need χ² to much better than 1."""
        found = self._run(problem, recentre=False)[1]
        return _hessian().minimise(problem.starting_from(found.parameters))

    def settle(self, problem: pf.Problem, rounds: int = 20) -> tuple[pf.Problem, pf.Solution]:
        """As `minimise`, with the t0 covariance following the best candidate."""
        problem, found = self._run(problem, recentre=True)
        return _hessian().settle(problem.starting_from(found.parameters), rounds)

    def solve(self, problem: pf.Problem) -> pf.Solution:
        hessian = _hessian(**{name: getattr(self, name) for name in _ERROR_OPTIONS})
        problem, found = self._run(problem, recentre=True)
        return _with_errors(problem, found, hessian) if found.status == pf.CONVERGED else found

    def _run(self, posed: pf.Problem, recentre: bool) -> tuple[pf.Problem, pf.Solution]:
        def anchored(at: Array) -> pf.Problem:
            return posed.recentred(at) if recentre else posed

        state, store = State(posed.start, posed.start), None
        if self.checkpoint is not None:
            settings = {name: getattr(self, name) for name in SomSettings.declared()}
            store = Checkpoint(self.checkpoint, posed, settings | {"recentre": recentre})
            state = store.read() or state
        problem = anchored(state.anchor)
        with pf.one_thread(), pf.progress("Breeding on the map", self.iterations) as report:
            while not self._is_over(problem, state):
                state = advance(problem, state, self)
                done = len(state.history)
                if done % _ROUND == 1:
                    state, problem = replace(state, anchor=state.best), anchored(state.best)
                    if store:
                        store.write(state)
                report(done, partial(self._preview, posed, state))
            if store:
                store.write(state)
            problem = anchored(state.best)
            descent = (
                _hessian(iterations=_DESCENT).minimise(problem.starting_from(state.best)).history
            )
            gap = descent[0] - descent[-1]
            status = self._overfit(problem, state) or checks.status(state, gap, self)
        extras = map_variables(state.maps).assign(chi2_gap=gap)
        return problem, pf.Solution(state.best, status, state.history, extras=extras)

    def _is_over(self, problem: pf.Problem, state: State) -> bool:
        done = len(state.history)
        if done >= self.iterations or checks.is_flat(state, self):
            return True
        return done > 1 and done % _ROUND == 1 and bool(self._overfit(problem, state))

    def _overfit(self, problem: pf.Problem, state: State) -> str:
        if self.overfit is None:
            return ""
        rise = checks.roughness(problem, state.best)
        words = f"over-fit: χ² rises by {rise:.1%} with PDFs from every other x node"
        return words if rise > self.overfit else ""

    def _preview(self, problem: pf.Problem, state: State) -> xr.Dataset:
        maps = map_variables(state.maps)
        so_far = pf.Solution(state.best, "still running", state.history, extras=maps)
        return pf.fit_result(problem, so_far).assign_attrs(fitter=self.key)


def _with_errors(problem: pf.Problem, found: pf.Solution, hessian: pf.Fitter) -> pf.Solution:
    """Error sets from the Hessian of data that lie exactly on the result's own predictions.

    The result is the minimum for such data, so the sets are centred on it; and their errors are
    the measured ones, so the sets propagate those.
    """
    best, model = found.parameters, problem.model
    every = problem.complete(best[None])[0]
    exact = replace(
        problem.starting_from(best),
        values=problem.predict(best[None])[0],
        centres=every[[model.names.index(name) for name in model.priors]],
    )
    errors, held = hessian.solve(exact), ""
    if errors.members is None and alphas_span(problem):
        # The sets would leave the range in which α_s may lie.
        narrower = exact.fixing("alphas")
        errors, held = hessian.solve(narrower), " at fixed α_s"
        if errors.members is not None:
            errors = replace(errors, members=narrower.complete(errors.members)[:, problem.varied])
    centre = f"the GA's result, {float(found.extras['chi2_gap']):.1f} above the least χ²"
    return replace(
        errors,
        parameters=best,
        history=found.history,
        tolerance=f"{errors.rule and errors.rule.attrs()['tolerance']}; Hessian errors{held} around {centre}",
        extras=xr.merge([found.extras, errors.extras]),
    )

"""SOMPDF (Askanazi, Holcomb and Liuti, arXiv:1309.7085): a genetic algorithm guided by a map."""

from dataclasses import replace
from functools import partial

import numpy as np
import xarray as xr

import pdfframe as pf
from pdfframe import Array
from pdfframe.toolkit import ToleranceOptions, flag_at_limit

from . import checks
from .breeding import alphas_span
from .checkpoint import Checkpoint
from .generation import State, advance, rival_limit
from .maps import map_variables
from .settings import SomSettings
from .survey import survey

_ROUND = 10  # iterations between updates of the t0 covariance, over-fit checks and checkpoints
_DESCENT = 100  # the most steps from the best of a family to the bottom of its valley
_SAME = 1.0  # two minima whose residuals differ by less than this, in χ², are one

_hessian = partial(pf.create, "fitter", "hessian")


class SomGa(ToleranceOptions, SomSettings):
    """A genetic algorithm whose parents are the best PDFs in each cell of a self-organising map.

    Breeding uses no gradient. Once it has converged, gradients take the last small step to the
    minimum, give the error sets, and spread the last map over the acceptable PDFs.
    """

    key = "som-ga"
    slow = True

    checkpoint = pf.Input(
        file=True, recorded=False, doc="A file in which the run is kept, and from which it goes on."
    )

    def minimise(self, problem: pf.Problem) -> pf.Solution:
        """One family and then a descent, since scans and replicas want the nearest minimum."""
        state = self._breed(problem, self._settings(families=1), recentre=False)
        return _hessian().minimise(problem.starting_from(state.best))

    def settle(self, problem: pf.Problem, rounds: int = 20) -> tuple[pf.Problem, pf.Solution]:
        """As `minimise`, with the t0 covariance following the best candidate."""
        state = self._breed(problem, self._settings(families=1), recentre=True)
        return _hessian().settle(problem.starting_from(state.best), rounds)

    def solve(self, problem: pf.Problem) -> pf.Solution:
        rule = self.tolerance_for(problem)
        state = self._breed(problem, self._settings(), recentre=True)
        problem = problem.recentred(state.best)
        descent = _descend(problem, state.best)
        gap = descent.history[0] - descent.history[-1]
        status = self._overfit(problem, state) or checks.status(state, gap, self)
        found, maps = pf.Solution(state.best, status), state.maps
        if status == pf.CONVERGED:
            ends = np.vstack([problem.start, state.parents[: len(state.living)]])
            minima = _minima(problem, descent.parameters, ends)
            hessian = _hessian(**{n: getattr(self, n) for n in ToleranceOptions.declared()})
            found = _with_errors(problem.starting_from(minima[0]), hessian)
            gap = descent.history[0] - problem.chi2(found.parameters[None])[0]
            problem, minima[0] = problem.recentred(found.parameters), found.parameters
            last = survey(problem, minima, rule.delta_chi2 or rule.first_distance**2, self)
            maps = (*maps[:-1], maps[-1] | last)
        extras = map_variables(problem, maps).assign(chi2_gap=gap)
        return replace(found, history=state.history, extras=xr.merge([found.extras, extras]))

    def _settings(self, **changes: int) -> SomSettings:
        return SomSettings(**{n: getattr(self, n) for n in SomSettings.declared()} | changes)

    def _breed(self, posed: pf.Problem, settings: SomSettings, recentre: bool) -> State:
        def anchored(at: Array) -> pf.Problem:
            return posed.recentred(at) if recentre else posed

        state, store = State(posed.start, posed.start), None
        if self.checkpoint is not None:
            store = Checkpoint(self.checkpoint, posed, settings.options() | {"recentre": recentre})
            state = store.read() or state
        problem = anchored(state.anchor)
        with pf.one_thread(), pf.progress("Breeding on the map", self.iterations) as report:
            while not self._is_over(problem, state):
                state = advance(problem, state, settings)
                done = len(state.history)
                if done % _ROUND == 1:
                    state, problem = replace(state, anchor=state.best), anchored(state.best)
                    if store:
                        store.write(state)
                report(done, partial(self._preview, posed, state))
        if store:
            store.write(state)
        return state

    def _is_over(self, problem: pf.Problem, state: State) -> bool:
        done = len(state.history)
        if done >= self.iterations or not state.living.any():
            return True
        return done > 1 and done % _ROUND == 1 and bool(self._overfit(problem, state))

    def _overfit(self, problem: pf.Problem, state: State) -> str:
        if self.overfit is None:
            return ""
        rise = checks.roughness(problem, state.best)
        words = f"over-fit: χ² rises by {rise:.1%} with PDFs from every other x node"
        return words if rise > self.overfit else ""

    def _preview(self, problem: pf.Problem, state: State) -> xr.Dataset:
        maps = map_variables(problem, state.maps)
        so_far = pf.Solution(state.best, "still running", state.history, extras=maps)
        return pf.fit_result(problem, so_far).assign_attrs(fitter=self.key)


def _descend(problem: pf.Problem, start: Array) -> pf.Solution:
    return _hessian(iterations=_DESCENT).minimise(problem.starting_from(start))


def _minima(problem: pf.Problem, first: Array, ends: Array) -> Array:
    """The distinct minima, lowest first, among one that is known and those near any good `ends`."""
    found, known = [first], problem.residuals(first[None])

    def is_new(at: Array) -> bool:
        return pf.sum_of_squares(problem.residuals(at[None]) - known).min() > _SAME

    chi2, limit = problem.chi2(ends), rival_limit(float(pf.sum_of_squares(known[0])))
    for number in np.argsort(chi2):
        if chi2[number] < limit and is_new(ends[number]):
            bottom = flag_at_limit(problem, _descend(problem, ends[number]))
            if bottom.status == pf.CONVERGED and is_new(bottom.parameters):
                found.append(bottom.parameters)
                known = problem.residuals(np.array(found))
    return np.array(found)[np.argsort(pf.sum_of_squares(known))]


def _with_errors(problem: pf.Problem, hessian: pf.Fitter) -> pf.Solution:
    """The Hessian method's own minimum and error sets, from a start that is all but there."""
    found = hessian.solve(problem)
    if found.status != pf.CONVERGED:  # a mixture of forms has long, shallow saddles
        found = hessian.solve(problem.starting_from(found.parameters))
    if found.status == pf.CONVERGED or not alphas_span(problem):
        return found
    # α_s, or an error set, lies at an end of its range.
    narrower = problem.starting_from(found.parameters).fixing("alphas")
    held = hessian.solve(narrower)
    if held.members is None or held.rule is None:
        return found
    best, *members = narrower.complete(np.vstack([held.parameters, held.members]))[
        :, problem.varied
    ]
    words = f"{held.rule.attrs()['tolerance']}, at fixed α_s"
    return replace(held, parameters=best, members=np.array(members), tolerance=words)

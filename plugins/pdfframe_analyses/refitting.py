"""What the analyses that fit again and again share: a fitter, an executor and a minimum."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

import param
import xarray as xr

import pdfframe as pf
from pdfframe.toolkit import Tolerance

#: Makes a fitter. Each task has its own, since a fitter may keep state while it works.
FitterFactory = Callable[[], pf.Fitter]


class Refitting(pf.Analysis):
    """An analysis made of many fits."""

    kinds: ClassVar[tuple[str, ...]] = ("fit",)
    slow = True

    fitter = param.String("hessian", doc="The fitter that makes each of the fits.")
    fitter_options = param.Dict(doc="Options of that fitter, by name.")
    model = pf.Input(doc="For a fit of a model function: that function.")
    executor = pf.Input(
        recorded=False,
        doc="A concurrent.futures executor, a Dask client, or the address of a Dask scheduler. "
        "By default, threads on this machine's cores.",
    )

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return super().accepts(data) and (pf.kind_of(data) != "fit" or "setup" in data.attrs)

    def fitters(self, **more: Any) -> FitterFactory:
        """Bad options are refused here, before any work is handed out."""
        options = {**(self.fitter_options or {}), **more}
        kind: type[pf.Fitter] = type(pf.create("fitter", self.fitter, **options))
        return partial(kind, **options)

    def problem_of(self, fit: xr.Dataset, **settings: Any) -> pf.Problem:
        """The problem of a fit that is at its minimum. That needs no usable Hessian."""
        if not fit.attrs.get("at_minimum") or not fit.attrs["status"].startswith("flat"):
            pf.require_converged(fit, "errors")
        return pf.problem(fit, model=self.model, **settings)

    def minimum(self, problem: pf.Problem) -> tuple[pf.Problem, pf.Solution]:
        """The problem, starting at its minimum. A genetic fit stops a little short of that."""
        with pf.one_thread():
            problem, found = self.fitters()().settle(problem)
        if found.status != pf.CONVERGED:
            raise pf.FitError(f"{self.fitter} finds no minimum near this fit: {found.status}.")
        return problem.starting_from(found.parameters), found


def fixed_tolerance(fit: xr.Dataset, problem: pf.Problem) -> Tolerance:
    """The fit's own Δχ²; in place of a dynamic one, the default at the same confidence level."""
    own = Tolerance.of(fit) or Tolerance(None)
    return own if own.delta_chi2 else Tolerance.default(problem.model, own.confidence_level)


def delta_chi2_option(doc: str) -> param.Number:
    return param.Number(None, bounds=(0, 1e4), inclusive_bounds=(False, True), label="Δχ²", doc=doc)


def minimise(fitters: FitterFactory, problem: pf.Problem) -> pf.Solution:
    """Minimise, with a second try from where an unfinished first one stopped."""
    found = fitters().minimise(problem)
    if found.status != pf.CONVERGED:
        found = fitters().minimise(problem.starting_from(found.parameters))
    return pf.unless_on_edge(problem, found)

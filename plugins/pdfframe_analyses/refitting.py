"""What the analyses that fit again and again share: a fitter, an executor and a minimum."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

import numpy as np
import param
import xarray as xr

import pdfframe as pf
from pdfframe.toolkit import Tolerance, flag_at_limit

#: Makes a fitter. Each task has its own, since a fitter may keep state while it works.
FitterFactory = Callable[[], pf.Fitter]

_MOST_TRIES = 8
_CLEARANCE = 5e-3  # from an edge, in units of the parameter's scale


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
        if not (fit.attrs.get("at_minimum") and fit.attrs["status"].startswith("flat")):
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


def minimise(fitters: FitterFactory, problem: pf.Problem) -> pf.Solution:
    """The least χ² among allowed PDFs, with a second try for a fit that stops short.

    That least χ² may lie on an edge, as where the integral of a sum rule is about to diverge. A
    fitter stalls there, so the parameter that meets the edge is held while the others go on.
    """
    at, retried = problem.start.copy(), False
    held: dict[int, int] = {}  # the side of the edge, by parameter
    for _ in range(_MOST_TRIES):
        free = [number for number in range(len(at)) if number not in held]
        part = problem.starting_from(at).fixing(*(problem.names[number] for number in held))
        found = flag_at_limit(part, fitters().minimise(part))
        at[free] = found.parameters
        if found.status == pf.CONVERGED:
            slopes = problem.jacobian(at) @ problem.residuals(at[None])[0] if held else at
            pressing = {number: side for number, side in held.items() if side * slopes[number] < 0}
            if pressing == held:
                break
            held = pressing
        elif edge := _nearest_edge(problem, at):
            number, held[edge[0]] = edge
            at[number] -= held[number] * _CLEARANCE * problem.scales[number]
        elif retried:
            break
        else:
            retried = True
    return replace(found, parameters=at)


def _nearest_edge(problem: pf.Problem, at: pf.Array) -> tuple[int, int] | None:
    """The shape's parameter that leaves the allowed region soonest, and to which side.

    The range of α_s is the user's choice and no law, so a fit that ends there has failed.
    """
    if not isinstance(problem.model, pf.PdfModel):
        return None
    inputs = problem.model.inputs
    steps = np.vstack([np.diag(problem.scales), -np.diag(problem.scales)])

    def outside(moves: pf.Array) -> Any:
        return ~np.isfinite(inputs(problem.complete(at + moves))).all(axis=(1, 2))

    with np.errstate(all="ignore"):
        near = np.flatnonzero(outside(_CLEARANCE / 10 * steps))
        if not len(near):
            return None
        leaves = sum(outside(size * steps[near]) for size in np.geomspace(1e-13, 1e-4, 10))
    below, number = divmod(int(near[np.argmax(leaves)]), len(at))
    return number, -1 if below else 1

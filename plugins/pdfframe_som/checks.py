"""Whether a run has found the minimum."""

from copy import copy
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

import numpy as np

import pdfframe as pf
from pdfframe import Array

from .generation import State
from .settings import SomSettings

_NEGLIGIBLE = 0.1  # a distance from the minimum, in χ², that no error band would show
_STEEP = 0.01  # a relative change of χ² within the window


def status(state: State, gap: float, settings: SomSettings) -> str:
    """Whether a run has converged, given the `gap` in χ² between it and the nearest minimum.

    A flat curve alone proves nothing, since a run that has stalled has one too. So the gap must
    be under 2% of χ², and under 1 for each parameter.
    """
    recent = state.history[-settings.flat_window - 1 :]
    above = f"{gap:,.1f} above the nearest minimum after {len(state.history)} iterations"
    if gap < _NEGLIGIBLE:
        return pf.CONVERGED
    if len(recent) < 2 or np.ptp(recent) > _STEEP * recent[-1]:
        return f"not converged: χ² still falls steeply, and is {above}"
    if gap > min(0.02 * (recent[-1] - gap), len(state.best)):
        return f"not converged: χ² has stalled {above}"
    return pf.CONVERGED


def roughness(problem: pf.Problem, parameters: Array) -> float:
    """The paper's over-fit check: the relative rise in χ² with PDFs from alternate x nodes.

    Smooth PDFs lose nothing; those that chase single points do. A model function gives 0.
    """
    from scipy.interpolate import make_interp_spline

    if not isinstance(problem.model, pf.PdfModel):
        return 0.0
    shape = problem.model.shape

    def thinned(values: Array, x: Array) -> Array:
        xf = np.pad(shape.xf(values, x), ((0, 0), (0, 0), (0, 1)))  # x f vanishes at x = 1
        nodes = np.arange(xf.shape[-1])
        return make_interp_spline(nodes[::2], xf[..., ::2], k=5, axis=-1)(nodes[:-1])

    model: Any = copy(problem.model)
    model.shape = SimpleNamespace(free=shape.free, xf=thinned)
    whole, thin = (
        each.chi2(parameters[None])[0] for each in (problem, replace(problem, model=model))
    )
    return float((thin - whole) / max(whole, len(problem.values)))

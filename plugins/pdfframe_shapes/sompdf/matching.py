"""Bringing a form to any input scale, in place of the s-dependence of SOMPDF eq. 12.

MSTW's published NLO input is evolved up from 1 GeV, and the form up from the scale wanted. The
form is fitted so that the two agree at 2 GeV, or at its own scale if that is higher. So nothing
is evolved backwards, and no measurement enters.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

import pdfframe as pf
from pdfframe import Array

#: The scale in GeV at which the defaults hold: that of the default theory.
DEFAULT_Q0 = 1.9**0.5
_X = np.r_[np.geomspace(1e-4, 0.1, 13)[:-1], np.linspace(0.1, 0.8, 15)]
_FLAVOURS = ("g", "uv", "dv", "ubar", "dbar", "s")
# A miss of 5% of the value, or of 0.1% of that flavour's peak, counts as one prior width does.
_RELATIVE, _OF_PEAK = 0.05, 0.001


class Form(pf.Shape):
    """A shape all of whose parameters are `Matched`."""

    def defaults_at(self, theory: pf.Theory) -> Array:
        if np.isclose(theory.q0, DEFAULT_Q0, rtol=0.01):
            return type(self)().values()
        return matched(self, theory)


def guesses(form: Any) -> Array:
    """Where the matching of a form begins."""
    return np.array([parameter.guess for parameter in form.free().values()])


def _evolved(form: pf.Shape, theory: pf.Theory, q: float) -> Callable[[Array], Array]:
    """Maps (candidate, parameter) to x f at Q, as (candidate, flavour × x)."""
    # A model needs a point to predict; this made-up one plays no part.
    point = pf.measurements(
        [1.0], 1.0, x=0.1, q2=200.0, process="NC", observable="F2", target="proton"
    )
    model = pf.PdfModel(point, np.ones(1, bool), theory, form)
    partons = [[pf.flavour_weights(name).get(n, 0) for n in pf.PARTONS] for name in _FLAVOURS]
    weights = np.einsum("fp,xn->fxpn", partons, pf.x_basis(_X))
    weights = weights.reshape(-1, *weights.shape[2:])
    return model.linear(weights, np.full(len(weights), q))


def matched(form: pf.Shape, theory: pf.Theory) -> Array:
    """The parameters that make `form`, at the input scale of `theory`, most like MSTW's PDFs."""
    from scipy.optimize import least_squares

    shared = {name: getattr(theory, name) for name in ("alphas", "mc", "mb")}
    q = max(theory.q0, 2.0)
    mstw = pf.shape("mstw-like")
    published = _evolved(mstw, pf.theory("dglap", q0=1.0, **shared), q)
    target = published(guesses(mstw)[None]).reshape(len(_FLAVOURS), -1)
    room = _RELATIVE * abs(target) + _OF_PEAK * target.max(axis=1, keepdims=True)
    own = _evolved(form, pf.theory("dglap", q0=theory.q0, **shared), q)
    guess, widths = guesses(form), np.array([p.width for p in form.free().values()])

    def misses(moves: Array) -> Array:
        away = (own(guess + moves * widths) - target.ravel()) / room.ravel()
        return np.hstack([away, moves])

    def slopes(move: Array) -> Array:
        near = misses(move + 1e-7 * np.eye(len(move) + 1, len(move), -1))
        return (near[1:] - near[0]).T / 1e-7

    with pf.one_thread():
        found = least_squares(lambda move: misses(move[None])[0], 0 * guess, slopes, ftol=1e-10)
    return guess + found.x * widths

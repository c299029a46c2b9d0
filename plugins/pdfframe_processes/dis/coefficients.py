"""Massless coefficient functions in MSbar. Those of O(α_s) follow Bardeen et al., PRD 18, 3998."""

from functools import cache
from typing import Any

import numpy as np

import pdfframe as pf
from pdfframe import Array

from .couplings import CF, F2, FL, FLAVOUR, GLUON, SIGN, SIN2_THETA, TR, XF3, Current, Term, summed

_ROUNDING = 1e-9


def _f2_quark(z: Array) -> Array:
    return CF * ((1 + z**2) / (1 - z) * np.log((1 - z) / z) - 1.5 / (1 - z) + 3 + 2 * z)


def _f2_gluon(z: Array) -> Array:
    return TR * ((z**2 + (1 - z) ** 2) * np.log((1 - z) / z) - 1 + 8 * z * (1 - z))


@cache
def one_loop() -> tuple[Array, Array]:
    """Matrices (function, node, node) for a quark, and for the gluon per unit of summed charge."""
    f2 = pf.convolution(_f2_quark, -1.5 * CF, 2 * CF, delta=-CF * (np.pi**2 / 3 + 4.5))
    quark = f2, pf.convolution(lambda z: 2 * CF * z), f2 - pf.convolution(lambda z: CF * (1 + z))
    gluon = pf.convolution(_f2_gluon), pf.convolution(lambda z: 4 * TR * z * (1 - z)), 0 * f2
    return np.array(quark), np.array(gluon)


def _classes(current: Current, function: int) -> Array:
    """Charges (class, boson, parton) of the diagrams in which both bosons meet one quark line."""
    even, odd = current.charges()
    quarks = current.flavours >= FLAVOUR
    if function == XF3:
        return np.array([odd, odd[:, ::-1], summed(odd * SIGN, quarks * SIGN)])
    return np.array([even, even[:, ::-1], summed(even, quarks), summed(even, GLUON)])


def _by_class(function: int, response: Array, flavours: int) -> dict[str, Array]:
    """Write (boson, parton, node, node) as a matrix for each class, and charges × matrices left.

    Nothing is left before N3LO, where the bosons may meet different quark lines.
    """
    classes = _classes(Current(flavours), function)
    design, flat = classes.reshape(len(classes), -1).T, response.reshape(classes[0].size, -1)
    matrices = np.linalg.lstsq(design, flat, rcond=None)[0]
    vectors, sizes, rest = np.linalg.svd(flat - design @ matrices, full_matrices=False)
    left = sizes > _ROUNDING * np.linalg.norm(flat)
    return {
        "classes": matrices.reshape(-1, *response.shape[2:]),
        "charges": (vectors * sizes).T[left].reshape(-1, *response.shape[:2]),
        "left": rest[left].reshape(-1, *response.shape[2:]),
    }


def _cached_by_class(key: list[Any], *arguments: Any) -> dict[str, Array]:
    return pf.cached("dis-terms", key, lambda: _by_class(*arguments))


def _higher_terms(current: Current, loops: int) -> list[Term]:
    # (F2 FL xF3, power − 1, boson, parton, node out, node in), from whichever plugin has them.
    asked = {"flavours": current.flavours, "loops": loops, "sin2_theta": SIN2_THETA}
    responses = pf.registry().ask("pdfframe_dis_responses", **asked)
    if responses is None:
        raise pf.InputError("No plugin gives the coefficient functions of DIS beyond NLO.")
    terms = []
    for function, power in np.ndindex(3, loops):
        if power < 2:
            continue
        response = responses[function, power - 1]
        key = [asked, function, power, response[..., ::9, ::9]]
        found = _cached_by_class(key, function, response, current.flavours)
        parts = list(zip(_classes(current, function), found["classes"], strict=True))
        parts += [] if current.tagged else zip(found["charges"], found["left"], strict=True)
        terms += [Term(function, power, charges, matrix) for charges, matrix in parts]
    return terms


def massless_terms(current: Current, loops: int) -> list[Term]:
    """The terms up to α_s^(loops − 1)."""
    even, odd = current.charges()
    identity = np.eye(len(pf.X_NODES))
    terms = [Term(F2, 0, even, identity), Term(XF3, 0, odd, identity)]
    if loops > 1:
        quark, gluon = one_loop()
        terms += [Term(n, 1, charges, quark[n]) for n, charges in enumerate((even, even, odd))]
        terms += [Term(n, 1, summed(even, GLUON), gluon[n]) for n in (F2, FL)]
    return terms + (_higher_terms(current, loops) if loops > 2 else [])

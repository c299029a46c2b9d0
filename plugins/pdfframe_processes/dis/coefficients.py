"""Massless coefficient functions in MSbar. Those of O(α_s) follow Bardeen et al., PRD 18, 3998."""

from dataclasses import dataclass
from functools import cache

import numpy as np

import pdfframe as pf
from pdfframe import Array

CF, TR = 4 / 3, 0.5
SIN2_THETA = 0.23127
BOSONS = ("photon", "photon-Z", "Z", "W+", "W-")
LOOPS = {"lo": 1, "nlo": 2, "nnlo": 3, "n3lo": 4}
_ROUNDING = 1e-11


@dataclass(frozen=True)
class Term:
    """One part of a structure function: (α_s/2π)^power · matrix @ (charges · partons)."""

    #: 0 for F2, 1 for FL, 2 for xF3.
    function: int
    power: int
    #: (boson, parton), as in `born_charges`.
    charges: Array
    matrix: Array


def born_charges(flavours: int) -> tuple[Array, Array]:
    """Weights (boson, parton) of x q in the lowest-order F2 and xF3.

    A W couples within complete generations, with no mixing.
    """
    number = np.array(pf.PARTONS)
    quark, sign = abs(number), np.sign(number)
    up = quark % 2 == 0
    charge, axial = np.where(up, 2 / 3, -1 / 3), np.where(up, 0.5, -0.5)
    vector = axial - 2 * charge * SIN2_THETA
    paired = quark <= flavours // 2 * 2
    w_plus, w_minus = paired & (sign * charge < 0), paired & (sign * charge > 0)
    even = np.array([charge**2, 2 * charge * vector, vector**2 + axial**2, w_plus, w_minus])
    odd = np.array([0 * charge, 2 * charge * axial, 2 * vector * axial, w_plus, w_minus]) * sign
    return even * (quark <= flavours), odd * (quark <= flavours)


def _f2_quark(z: Array) -> Array:
    return CF * ((1 + z**2) / (1 - z) * np.log((1 - z) / z) - 1.5 / (1 - z) + 3 + 2 * z)


def _f2_gluon(z: Array) -> Array:
    return TR * ((z**2 + (1 - z) ** 2) * np.log((1 - z) / z) - 1 + 8 * z * (1 - z))


@cache
def _matrices() -> tuple[Array, ...]:
    f2 = pf.convolution(_f2_quark, -1.5 * CF, 2 * CF, delta=-CF * (np.pi**2 / 3 + 4.5))
    return (
        f2,
        pf.convolution(_f2_gluon),
        pf.convolution(lambda z: 2 * CF * z),
        pf.convolution(lambda z: 4 * TR * z * (1 - z)),
        f2 - pf.convolution(lambda z: CF * (1 + z)),
    )


def _lowest_terms(flavours: int, loops: int) -> list[Term]:
    even, odd = born_charges(flavours)
    identity = np.eye(len(pf.X_NODES))
    born = [Term(0, 0, even, identity), Term(2, 0, odd, identity)]
    if loops == 1:
        return born
    gluon = even.sum(axis=1, keepdims=True) * (np.array(pf.PARTONS) == 21)
    parts = zip((0, 0, 1, 1, 2), (even, gluon, even, gluon, odd), _matrices(), strict=True)
    return born + [Term(function, 1, charges, matrix) for function, charges, matrix in parts]


def _separate(function: int, power: int, response: Array) -> list[Term]:
    """Write (boson, parton, node, node) as a sum of charges × matrix, to within rounding.

    There is about one term for each flavour class, whichever classes HOPPET has at this order.
    """
    flat = response.reshape(len(BOSONS) * len(pf.PARTONS), -1)
    vectors, sizes, _ = np.linalg.svd(flat, full_matrices=False)
    charges = vectors.T[sizes > _ROUNDING * sizes[0]].reshape(-1, *response.shape[:2])
    return [Term(function, power, own, np.tensordot(own, response)) for own in charges]


def terms_of(order: str, flavours: int) -> dict[str, Array]:
    """The terms up to an order, with each field of `Term` stacked into one array."""
    loops = LOOPS[order]

    def stacked(found: list[Term]) -> dict[str, Array]:
        return {name: np.array([getattr(t, name) for t in found]) for name in Term.__annotations__}

    if loops < 3:
        return stacked(_lowest_terms(flavours, loops))
    # (F2 FL xF3, power − 1, boson, parton, node out, node in), from whichever plugin has them.
    asked = {"flavours": flavours, "loops": loops, "sin2_theta": SIN2_THETA}
    responses = pf.registry().ask("pdfframe_dis_responses", **asked)
    if responses is None:
        raise pf.InputError(f"No plugin gives the coefficient functions of DIS at {order.upper()}.")

    def separated() -> dict[str, Array]:
        found = _lowest_terms(flavours, 2)
        for function, by_power in enumerate(responses):
            for power, response in enumerate(by_power[1:], 2):
                found += _separate(function, power, response)
        return stacked(found)

    return pf.cached("dis-terms", [asked, responses[:, :, :, :, ::9, ::9]], separated)

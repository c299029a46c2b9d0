"""How each boson couples to the quarks, and the terms that structure functions are made of."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

import pdfframe as pf
from pdfframe import Array

CF, TR = 4 / 3, 0.5
SIN2_THETA = 0.23127
BOSONS = ("photon", "photon-Z", "Z", "W+", "W-")
LOOPS = {"lo": 1, "nlo": 2, "nnlo": 3, "n3lo": 4}
F2, FL, XF3 = range(3)
CHARM, BOTTOM = 4, 5

#: Along `pf.PARTONS`: the gluon, each quark's flavour, and +1 for a quark or −1 for an antiquark.
GLUON = np.array(pf.PARTONS) == 21
FLAVOUR = np.abs(pf.PARTONS)
SIGN = np.sign(pf.PARTONS) * ~GLUON

#: |V| for ud, us, cd and cs, from the fit in the Review of Particle Physics (2012).
_CKM = {(2, 1): 0.97428, (2, 3): 0.22530, (4, 1): 0.22520, (4, 3): 0.97345}
_NO_MIXING = {(2, 1): 1.0, (4, 3): 1.0}


@dataclass(frozen=True)
class Current:
    """Which quarks the bosons meet."""

    flavours: int
    mixing: bool = False
    #: The heavy quark that must be at the boson's vertex, or 0 for an inclusive observable.
    tagged: int = 0

    def charges(self) -> tuple[Array, Array]:
        """Weights (boson, parton) of x q in the lowest-order F2 and xF3."""
        up = FLAVOUR % 2 == 0
        charge, axial = np.where(up, 2 / 3, -1 / 3), np.where(up, 0.5, -0.5)
        vector = axial - 2 * charge * SIN2_THETA
        met = (self.flavours >= FLAVOUR) & ((self.tagged == FLAVOUR) | (not self.tagged))
        paired = np.zeros(len(FLAVOUR))
        for pair, element in (_CKM if self.mixing else _NO_MIXING).items():
            if max(pair) <= self.flavours and self.tagged in (0, *pair):
                paired += element**2 * np.isin(FLAVOUR, pair)
        w = [paired * (SIGN * charge < 0), paired * (SIGN * charge > 0)]
        even = met * np.array([charge**2, 2 * charge * vector, vector**2 + axial**2])
        odd = met * np.array([0 * charge, 2 * charge * axial, 2 * vector * axial])
        return np.vstack([even, *w]), np.vstack([odd, *w]) * SIGN


def summed(charges: Array, partons: Array) -> Array:
    """Each boson's charges, summed over a loop of quarks that any of `partons` may start."""
    return charges.sum(axis=1, keepdims=True) * partons


@dataclass(frozen=True)
class Term:
    """One part of a structure function: (α_s/2π)^power · matrix @ (charges · partons)."""

    function: int
    power: int
    #: (boson, parton).
    charges: Array
    #: (node, node), or several of which `mixture` takes a sum.
    matrix: Array
    #: Maps Q² (point) to the weights (point, matrix).
    mixture: Callable[[Array], Array] | None = None
    #: The least mass² of the final state. The term is read at x (1 + threshold / Q²).
    threshold: float = 0.0

    def applied(self, weights: Array, q2: Array) -> Array:
        """weights (point, node) @ the matrix at each point's Q²."""
        if self.mixture is None:
            return weights @ self.matrix
        found = np.zeros_like(weights)
        for shares, matrix in zip(self.mixture(q2).T, self.matrix, strict=True):
            if len(rows := np.flatnonzero(shares)):
                found[rows] += shares[rows, None] * (weights[rows] @ matrix)
        return found

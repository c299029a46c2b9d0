"""What FONLL adds to the massless result: Forte, Laenen, Nason and Rojo, arXiv:1001.2312.

For each heavy quark it is the massive coefficient function, less its limit for Q² ≫ m² where the
quark is active. There is no damping. At μ = Q, α_s · g is the same with and without the quark up
to O(α_s²), so the terms may act on the PDFs of the active flavours.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from pdfframe import Array

from . import heavy_loops, heavy_pairs, single_charm
from .coefficients import one_loop
from .couplings import (
    BOSONS,
    BOTTOM,
    CHARM,
    F2,
    FL,
    FLAVOUR,
    GLUON,
    Current,
    Term,
    summed,
)
from .mass_grid import KNOTS, between_knots

_CHARGED = np.char.startswith(BOSONS, "W")[:, None]


@dataclass(frozen=True)
class _Quark:
    flavour: int
    mass2: float
    active: bool

    def massive(self, function: int, power: int, charges: Array, table: Array, made: int) -> Term:
        """A term tabulated at the knots, which makes so many of these quarks."""

        def mixture(q2: Array) -> Array:
            return between_knots(np.log(q2 / self.mass2))

        return Term(function, power, charges, table, mixture, made**2 * self.mass2)

    def limit(self, function: int, power: int, charges: Array, series: Array) -> Term:
        """A polynomial in L to subtract. Beyond the knots it also stands for the massive term."""

        def mixture(q2: Array) -> Array:
            log = np.log(q2 / self.mass2)[:, None]
            sign = (log > KNOTS[-1]).astype(int) - (self.active & (log >= KNOTS[0]))
            return sign * log ** np.arange(len(series))

        return Term(function, power, charges, series, mixture)


def _pairs(quark: _Quark, own: Current, loops: int) -> Iterator[Term]:
    even = own.charges()[0] * ~_CHARGED
    channels = [(1, GLUON, heavy_pairs.first_order())] if loops > 1 else []
    if loops > 2:
        channels.append((2, GLUON, heavy_pairs.second_order("g")))
        channels.append((2, quark.flavour > FLAVOUR, heavy_pairs.second_order("q")))
    for power, partons, (massive, limit) in channels:
        for function in F2, FL:
            yield quark.massive(function, power, summed(even, partons), massive[function], 2)
            yield quark.limit(function, power, summed(even, partons), limit[function])


def _loops(quark: _Quark, current: Current) -> Iterator[Term]:
    even, odd = (charges * (quark.flavour > FLAVOUR) for charges in current.charges())
    found = heavy_loops.light_quark()
    for function, charges in enumerate((even, even, odd)):
        yield quark.massive(function, 2, charges, found["real"][function], 2)
        yield quark.limit(function, 2, charges, found["limit"][function])
        if function != FL:
            yield quark.massive(function, 2, charges, found["virtual"], 0)


def _single(quark: _Quark, own: Current, loops: int) -> Iterator[Term]:
    even, odd = (charges * _CHARGED * (FLAVOUR < CHARM) for charges in own.charges())
    born = single_charm.born()
    identity = np.eye(born.shape[-1])[None]
    for function, charges in enumerate((even, even, odd)):
        yield quark.massive(function, 0, charges, born[function], 1)
        if function != FL:
            yield quark.limit(function, 0, charges, identity)
        if loops > 1:
            gluon = summed(charges, GLUON)
            yield quark.massive(function, 1, charges, single_charm.from_quark()[function], 1)
            yield quark.limit(function, 1, charges, one_loop()[0][function][None])
            yield quark.massive(function, 1, gluon, single_charm.from_gluon()[function], 1)
            yield quark.limit(function, 1, gluon, single_charm.gluon_limit()[function])


def mass_terms(current: Current, loops: int, mc: float, mb: float, charged: bool) -> Iterator[Term]:
    """The terms for charged or for neutral bosons, up to O(α_s²) at most."""
    for flavour, mass in (CHARM, mc), (BOTTOM, mb):
        if mass <= 0:
            continue
        quark = _Quark(flavour, mass**2, flavour <= current.flavours)
        own = replace(current, flavours=flavour, tagged=flavour)
        if loops > 2:
            yield from _loops(quark, current)
        if current.tagged not in (0, flavour):
            continue
        if not charged:
            yield from _pairs(quark, own, loops)
        elif flavour == CHARM:
            yield from _single(quark, own, loops)

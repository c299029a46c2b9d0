"""From structure functions to what experiments measure.

Cross sections follow H1 and ZEUS (arXiv:1506.06042, §2); target-mass corrections follow
Schienbein et al. (arXiv:0709.1775), with FL = r² F2 − 2x F1.
"""

from functools import cache

import numpy as np

import pdfframe as pf
from pdfframe import PARTONS, PROTON_MASS, Z_MASS, Array
from pdfframe.toolkit import Qcd

from .coefficients import massless_terms
from .couplings import LOOPS, SIN2_THETA, Current, Term
from .fonll import mass_terms
from .kinematics import CROSS_SECTIONS, Kinematics
from .scales import summed_at_scales

_W_MASS = 80.385
_FERMI = 1.1663787e-5
_ALPHA = 1 / 137.036
_PICOBARN = 0.3893794e9  # per GeV⁻²
_NEUTRINO_UNIT = 0.01  # 10⁻³⁸ cm² in pb
_ISOSPIN_PARTNER = [PARTONS.index({1: 2, 2: 1, -1: -2, -2: -1}.get(p, p)) for p in PARTONS]


def _boson_weights(points: Kinematics) -> Array:
    """(point, function, boson)."""
    vector, axial = -0.5 + 2 * SIN2_THETA, -0.5
    kappa = points.q2 / (points.q2 + Z_MASS**2) / (4 * SIN2_THETA * (1 - SIN2_THETA))
    kappa = kappa * (points.process == "NC")
    charged = points.w_charge
    # All neutrinos have the helicity that a W needs, but only half of the charged leptons do.
    w = [(charged == sign) * (1 + points.neutrino) for sign in (1, -1)]
    even = [charged == 0, -vector * kappa, (vector**2 + axial**2) * kappa**2, *w]
    odd = [0 * kappa, -axial * kappa, 2 * vector * axial * kappa**2, *w]
    return np.array([even, even, odd]).transpose(2, 0, 1)


def _function_weights(points: Kinematics, mass_term: Array) -> Array:
    """(function, point): each observable as a sum of F2, FL and xF3."""
    x, q2, y = points.x, points.q2, points.y
    plus, minus = 1 + (1 - y) ** 2 + 2 * (x * y) ** 2 * mass_term, 1 - (1 - y) ** 2
    bracket = np.array([plus, -(y**2), points.lepton_number * minus])
    charged = points.process == "CC"
    reduced = np.where(charged, 0.5, 1 / plus)
    differential = (_PICOBARN / x) * np.where(
        charged,
        _FERMI**2 / (4 * np.pi) / (1 + q2 / _W_MASS**2) ** 2,
        2 * np.pi * _ALPHA**2 / q2**2,
    )
    per_energy = differential * 2 * PROTON_MASS * x / _NEUTRINO_UNIT
    observable = points.inclusive
    chosen = [observable == name for name in CROSS_SECTIONS]
    cross_section = bracket * np.select(chosen, [reduced, differential, per_energy])
    itself = observable == np.array([["F2"], ["FL"], ["xF3"]])
    return np.where(np.any(chosen, axis=0), cross_section, itself)


@cache
def _target_mass_integrals() -> tuple[Array, Array]:
    """Matrices for ξ h(ξ) and g(ξ), with h = ∫ F/u² du and g = ∫ (u − ξ) F/u² du from ξ to 1."""
    return pf.convolution(np.ones_like), pf.convolution(lambda z: 1 / z - 1)


def _node_weights(points: Kinematics, target_mass: bool, threshold: float) -> Array:
    """(function, point, node): each observable from the functions of a massless target.

    They are read at x (1 + threshold / Q²), a shift that commutes with the integrals.
    """
    x, mu = points.x, target_mass * PROTON_MASS**2 / points.q2
    f2, fl, f3 = _function_weights(points, mu)[:, :, None]
    r = np.sqrt(1 + 4 * x**2 * mu)
    xi = 2 * x / (1 + r)
    shifted = xi * (1 + threshold / points.q2)
    at_xi = pf.x_basis(np.minimum(shifted, 1)) * (shifted < 1)[:, None]
    if not target_mass:
        return np.array([f2, fl, f3]) * at_xi
    x, mu, r, xi = x[:, None], mu[:, None], r[:, None], xi[:, None]
    h, g = (at_xi @ matrix for matrix in _target_mass_integrals())
    direct, h, g = (x / xi) ** 2 * at_xi, mu * x**3 * h / xi, mu**2 * x**4 * g
    return np.array(
        [
            f2 * (direct / r**3 + 6 * h / r**4 + 12 * g / r**5)
            + fl * (4 * h / r**2 + 8 * g / r**3),
            fl * direct / r,
            f3 * (direct / r**2 + 2 * h / r**3),
        ]
    )


def _by_power(points: Kinematics, terms: list[Term], loops: int, target_mass: bool) -> Array:
    """(power of α_s/2π, point, parton, node)."""
    bosons, protons = _boson_weights(points), points.proton_share[:, None, None]
    terms = [term for term in terms if (bosons[:, term.function] @ term.charges).any()]
    nodes = {t: _node_weights(points, target_mass, t) for t in {t.threshold for t in terms}}
    weights = np.zeros((loops, len(points.x), len(PARTONS), len(pf.X_NODES)))
    for power in {term.power for term in terms}:
        own = [term for term in terms if term.power == power]
        charges = np.stack([bosons[:, t.function] @ t.charges for t in own], axis=2)
        charges = protons * charges + (1 - protons) * charges[:, _ISOSPIN_PARTNER]
        convolved = [t.applied(nodes[t.threshold][t.function], points.q2) for t in own]
        weights[power] = charges @ np.stack(convolved, axis=1)
    return weights


def parton_weights(points: Kinematics, qcd: Qcd, target_mass: bool) -> Array:
    """(point, parton, node): each linear observable from the proton's x f at the point's own Q."""
    weights = np.empty((len(points.x), len(PARTONS), len(pf.X_NODES)))
    q, loops, massive = np.sqrt(points.q2), LOOPS[qcd.theory.order], qcd.theory.scheme == "fonll"
    a = qcd.alphas(q) / (2 * np.pi)
    kinds = np.array(
        [qcd.flavours(q), points.neutrino | massive, points.tagged, points.w_charge**2]
    )
    for kind in np.unique(kinds, axis=1).T:
        rows = np.flatnonzero((kind == kinds.T).all(axis=1))
        flavours, mixing, tagged, charged = map(int, kind)
        current = Current(flavours, bool(mixing), tagged)
        terms = massless_terms(current, loops)
        terms += mass_terms(current, loops, qcd.mc, qcd.mb, bool(charged)) if massive else []
        series = _by_power(points[rows], terms, loops, target_mass)
        weights[rows] = summed_at_scales(series, a[rows], flavours, qcd.theory)
    return weights

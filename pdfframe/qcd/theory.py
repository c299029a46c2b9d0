"""The theory role: evolution and coefficient functions, as matrices on the x nodes."""

from dataclasses import dataclass
from functools import cache
from importlib.metadata import distributions
from itertools import pairwise
from typing import Any, ClassVar

import numpy as np
import param

from ..framework.cache import Arrays, cached
from ..framework.errors import InputError
from ..framework.kinds import Array
from ..framework.plugin import Plugin
from ..framework.threads import one_thread

Z_MASS = 91.1876
Q_MAX = 1e5
#: PDG numbers, in the order of every axis of partons.
PARTONS = (-5, -4, -3, -2, -1, 21, 1, 2, 3, 4, 5)

_SCALE = 0.35  # GeV. Evolution is nearly uniform in ln ln(Q / _SCALE).
_KNOT_SPACING = 0.05
_STENCIL = 5
_classes: dict[type, int] = {}


@dataclass(frozen=True)
class Term:
    """One part of a structure function: (α_s/2π)^power · matrix @ (charges · partons)."""

    #: 0 for F2, 1 for FL, 2 for xF3.
    function: int
    power: int
    #: (boson, parton), as in `pf.born_charges`.
    charges: Array
    matrix: Array


class Theory(Plugin):
    """Supplies evolution and structure functions. The core turns them into tables."""

    role = "theory"
    #: Set this to keep the matrices on disk, and raise it whenever the numbers change.
    revision: ClassVar[int | None] = None

    order = param.Selector(default="nlo", objects=["lo", "nlo"], doc="Order in α_s.")
    alphas = param.Number(
        0.118, bounds=(0.08, 0.14), step=0.0005, label="α_s(MZ)", doc="α_s at 91.1876 GeV."
    )
    mc = param.Number(1.43, bounds=(0.75, 3), label="Charm mass (GeV)", doc="Pole mass of charm.")
    mb = param.Number(4.5, bounds=(3.1, 10), label="Bottom mass (GeV)", doc="Pole mass of bottom.")
    q0 = param.Number(
        1.9**0.5, bounds=(0.7, 10), label="Q₀ (GeV)", doc="The scale of the input shape."
    )
    target_mass = param.Boolean(True, doc="Correct for the target's mass (Georgi and Politzer).")

    def evolve(self, q: Array, flavours: Array) -> Arrays:
        """`alphas` (knot) and kernels (knot, node out, node in) from Q0 to each knot.

        `flavours` counts the active quarks at each knot; a threshold occurs twice. The input has
        no heavy quarks. Kernels are named in `pf.KERNELS`, and one left out is zero.
        """
        raise NotImplementedError

    def coefficients(self, flavours: int) -> list[Term]:
        """The terms of F2, FL and xF3, which may not depend on α_s, the masses or Q0."""
        raise NotImplementedError


@cache
def _versions(libraries: tuple[str, ...]) -> list[str]:
    return [found.version for name in libraries for found in distributions(name=name)]


def cached_for(theory: Theory, topic: str, key: list[Any], build: Any, *ignored: str) -> Arrays:
    """Cache what `build` makes of a theory, whatever the values of its `ignored` options."""
    options = {name: value for name, value in theory.options().items() if name not in ignored}
    # A class with no revision may be under development, so only this very class shares results.
    kind = type(theory)
    revision = vars(kind).get("revision")
    identity = [
        kind.__module__,
        kind.key,
        revision,
        revision or _classes.setdefault(kind, id(kind)),
        *_versions(kind.libraries),
    ]
    with one_thread():
        return cached(topic, [*identity, options, *key], build, disk=revision is not None)


def terms_of(theory: Theory, flavours: int) -> Arrays:
    """The theory's terms, with each field of `Term` stacked into one array."""

    def build() -> Arrays:
        terms = theory.coefficients(flavours)
        return {name: np.array([getattr(t, name) for t in terms]) for name in Term.__annotations__}

    return cached_for(theory, "terms", [flavours], build, "alphas", "mc", "mb", "q0", "target_mass")


def evolution_of(theory: Theory) -> Arrays:
    """What `Theory.evolve` gives at the knots of `q_knots`."""

    def build() -> Arrays:
        evolution = theory.evolve(*q_knots(theory))
        if not 0 < evolution["alphas"][0] < 1.5:
            raise InputError(
                f"α_s(MZ) = {theory.alphas:g} is not perturbative at Q0 = {theory.q0:g} GeV. "
                "Raise q0, or lower alphas or alphas_range."
            )
        return evolution

    return cached_for(theory, "evolution", [], build, "target_mass")


def active_flavours(q: Array, mc: float, mb: float) -> Array:
    """A quark is active from its mass upwards."""
    return 3 + (q >= mc).astype(int) + (q >= mb)


def _time(q: Any) -> Array:
    return np.log(np.log(q / _SCALE))


def q_knots(theory: Theory) -> tuple[Array, Array]:
    """Scales from Q0 to `Q_MAX`, each threshold twice, and the active flavours at each."""
    edges = [theory.q0, *(mass for mass in (theory.mc, theory.mb) if mass > theory.q0), Q_MAX]
    segments = []
    for low, high in pairwise(edges):
        count = max(int(np.ceil((_time(high) - _time(low)) / _KNOT_SPACING)) + 1, _STENCIL)
        inner = _SCALE * np.exp(np.exp(np.linspace(_time(low), _time(high), count)[1:-1]))
        segments.append(np.r_[low, inner, high])
    flavours = active_flavours(np.array(edges[:-1]), theory.mc, theory.mb)
    return np.concatenate(segments), np.repeat(flavours, [len(knots) for knots in segments])


def q_stencils(theory: Theory, q: Array) -> tuple[Array, Array]:
    """For each Q, its first knot and the Lagrange weights of that and the next few.

    No stencil crosses a threshold.
    """
    knots, flavours = q_knots(theory)
    active = np.maximum(active_flavours(q, theory.mc, theory.mb), flavours[0])
    low, end = np.searchsorted(flavours, active), np.searchsorted(flavours, active, "right")
    time = _time(knots)
    place = low + (end - 1 - low) * (_time(q) - time[low]) / (time[end - 1] - time[low])
    first = np.clip(np.rint(place).astype(int) - _STENCIL // 2, low, end - _STENCIL)
    return first, lagrange_weights(np.arange(_STENCIL), place - first)


def lagrange_weights(nodes: Array, at: Array) -> Array:
    """Weights (query, node) of the polynomial through all the nodes."""
    same = np.eye(len(nodes), dtype=bool)
    factors = (at[:, None, None] - nodes) / np.where(same, 1, nodes[:, None] - nodes)
    return np.where(same, 1, factors).prod(axis=-1)


def coupling(theory: Theory, q: Array) -> Array:
    """α_s at each Q."""
    first, weights = q_stencils(theory, q)
    return (evolution_of(theory)["alphas"][first[:, None] + np.arange(_STENCIL)] * weights).sum(1)

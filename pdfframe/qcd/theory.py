"""The theory role: α_s and the evolution, as matrices on the x nodes."""

from functools import cache, partial
from importlib.metadata import distributions
from itertools import pairwise
from typing import Any, ClassVar

import numpy as np
import param

from ..framework.cache import Arrays, cached, source_of
from ..framework.errors import InputError
from ..framework.files import expanded
from ..framework.kinds import Array
from ..framework.plugin import Plugin
from ..framework.registry import create
from ..framework.threads import one_thread
from .process import Qcd, WithProcessOptions
from .x_grid import X_MIN

Z_MASS = 91.1876
Q_MAX = 1e5
PROTON_MASS = 0.938272

_SCALE = 0.35  # GeV. Evolution is nearly uniform in ln ln(Q / _SCALE).
_KNOT_SPACING = 0.05
_STENCIL = 5
_classes: dict[type, int] = {}


def _ratio(label: str, scale: str) -> Any:
    doc = f"{scale}, over its central value."
    return param.Number(1.0, bounds=(0.25, 4), step=0.25, label=label, doc=doc)


class Theory(WithProcessOptions, Plugin):
    """Supplies α_s and the evolution. It also holds the options that it passes on to processes."""

    role = "theory"
    places = ("theory",)
    #: Set this to keep the matrices on disk. Edits to the class's folder renew them.
    revision: ClassVar[int | None] = None
    #: Options that only processes read, so that one evolution serves all their values.
    hard_options: ClassVar[tuple[str, ...]] = ("scheme", "mu_r", "mu_f")

    order = param.Selector(default="nlo", objects=["lo", "nlo"], doc="Order in α_s.")
    alphas = param.Number(
        0.118, bounds=(0.08, 0.14), step=0.0005, label="α_s(MZ)", doc="α_s at 91.1876 GeV."
    )
    mc = param.Number(1.43, bounds=(0.75, 3), label="Charm mass (GeV)", doc="Pole mass of charm.")
    mb = param.Number(4.5, bounds=(3.1, 10), label="Bottom mass (GeV)", doc="Pole mass of bottom.")
    q0 = param.Number(
        1.9**0.5, bounds=(0.7, 10), label="Q₀ (GeV)", doc="The scale of the input shape."
    )
    scheme = param.Selector(
        objects=["fonll", "massless"], doc="How the masses of charm and bottom enter DIS."
    )
    mu_r = _ratio("μ_R / central", "Renormalisation scale of the hard process")
    mu_f = _ratio("μ_F / central", "Factorisation scale of the hard process")

    def evolve(self, q: Array, flavours: Array) -> Arrays:
        """`alphas` (knot) and kernels (knot, node out, node in) from Q0 to each knot.

        `flavours` counts the active quarks at each knot; a threshold occurs twice. Kernels
        are named in `pf.KERNELS`, and one left out is zero.
        """
        raise NotImplementedError


def theory(using: Any = None, /, **options: Any) -> Theory:
    """A theory with the given settings.

    - `using`: a theory or its key; by default the default one.
    - `order`, `scheme`: the order in α_s, and how heavy quarks are treated.
    - `alphas`, `mc`, `mb`, `q0`: α_s(MZ), the pole masses and the input scale, in GeV.
    - Further `options`: that theory's and those of the processes; see `pdfframe plugins KEY`.
    """
    return create("theory", using, **options)


@cache
def _versions(libraries: tuple[str, ...]) -> list[str]:
    return [found.version for name in libraries for found in distributions(name=name)]


def _identity(plugin: Any) -> list[Any]:
    """What a plugin's numbers rest on: its code, its libraries, and the files that it names."""
    kind = type(plugin)
    # A class with no revision may be under development, so only this very class shares results.
    revision = vars(kind).get("revision") or _classes.setdefault(kind, id(kind))
    code = [source_of(base.__module__) for base in kind.__mro__ if hasattr(base, "revision")]
    files = (getattr(plugin, name) for name in kind.input_files())
    return [kind.key, revision, code, _versions(kind.libraries), *(expanded(f) for f in files if f)]


def cached_for(
    plugins: list[Any], topic: str, key: list[Any], build: Any, *ignored: str, disk: bool = True
) -> Arrays:
    """Cache what `build` makes of a theory and any process, whatever their `ignored` options."""
    chosen, *processes = plugins
    ignored += (*chosen.of_processes(),)
    options = {name: value for name, value in chosen.options().items() if name not in ignored}
    for process in processes:
        options |= {name: getattr(process, name) for name in process.options_for("theory")}
    identities = [part for plugin in plugins for part in _identity(plugin)]
    disk &= all(vars(type(plugin)).get("revision") for plugin in plugins)
    with one_thread():
        return cached(topic, [*identities, options, *key], build, disk)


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

    return cached_for([theory], "evolution", [], build, *theory.hard_options)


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


def qcd_of(theory: Theory) -> Qcd:
    """What a process knows of the PDFs that this theory evolves."""

    def flavours(q: Array) -> Array:
        return active_flavours(np.maximum(q, theory.q0), theory.mc, theory.mb)

    alphas = partial(coupling, theory)
    return Qcd(theory, theory.mc, theory.mb, alphas, flavours, X_MIN, theory.q0, Q_MAX)

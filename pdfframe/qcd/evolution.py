"""Applying a theory's evolution kernels: forwards to PDFs, or backwards to weights."""

import numpy as np

from ..framework.kinds import Array
from .shape import COMPONENTS
from .theory import PARTONS, Theory, evolution_of, q_stencils

#: Kernels are named "output<input". `singlet` and `valence` are the sums of q ± q̄ over u, d, s;
#: `charm` and `bottom` are q + q̄, or q − q̄ when they come from `valence`. The two non-singlet
#: kernels evolve differences between light flavours of q + q̄ and of q − q̄.
KERNELS = (
    "non-singlet+",
    "non-singlet-",
    *(
        f"{to}<{of}"
        for to in ("singlet", "gluon", "charm", "bottom")
        for of in ("singlet", "gluon")
    ),
    *(f"{to}<valence" for to in ("valence", "charm", "bottom")),
)


def _channels() -> list[tuple[str, Array, Array]]:
    """Each use of a kernel, with the partons it feeds and the input components it reads."""
    parton = dict(zip(PARTONS, np.eye(len(PARTONS)), strict=True))
    g, uv, dv, ubar, dbar, s = np.eye(len(COMPONENTS))
    even = {1: dv + 2 * dbar, 2: uv + 2 * ubar, 3: 2 * s}
    odd = {1: dv, 2: uv, 3: 0 * s}
    inputs = {"gluon": g, "singlet": even[1] + even[2] + even[3], "valence": uv + dv}

    def quarks(sign: int, *numbers: int) -> Array:
        return np.mean([parton[n] + sign * parton[-n] for n in numbers], axis=0) / 2

    channels = [("non-singlet+", quarks(1, n), even[n] - inputs["singlet"] / 3) for n in even]
    channels += [("non-singlet-", quarks(-1, n), odd[n] - inputs["valence"] / 3) for n in odd]
    for name in KERNELS[2:]:
        to, of = name.split("<")
        numbers = {"charm": (4,), "bottom": (5,)}.get(to, (1, 2, 3))
        fed = parton[21] if to == "gluon" else quarks(-1 if of == "valence" else 1, *numbers)
        channels.append((name, fed, inputs[of]))
    return channels


def _in_use(theory: Theory) -> tuple[list[Array], Array, Array]:
    evolution = evolution_of(theory)
    names, fed, read = zip(*(c for c in _channels() if c[0] in evolution), strict=True)
    return [evolution[name] for name in names], np.array(fed), np.array(read)


def evolve_inputs(theory: Theory, inputs: Array) -> Array:
    """Map (member, component, node) at Q0 to (member, parton, Q knot, node)."""
    kernels, fed, read = _in_use(theory)
    members, _, nodes = inputs.shape
    evolved = np.empty((members, len(kernels), kernels[0].size // nodes))
    for channel, kernel in enumerate(kernels):
        evolved[:, channel] = (read[channel] @ inputs) @ kernel.reshape(-1, nodes).T
    return (fed.T @ evolved).reshape(members, len(PARTONS), -1, nodes)


def pull_back(theory: Theory, weights: Array, q: Array) -> Array:
    """Map weights (row, parton, node) on the PDFs at each row's Q to (row, component, node)."""
    kernels, fed, read = _in_use(theory)
    nodes = weights.shape[-1]
    first, lagrange = q_stencils(theory, q)
    pulled = np.empty((len(q), len(COMPONENTS), nodes))
    for knot in np.unique(first):
        rows = np.flatnonzero(first == knot)
        by_channel = fed @ weights[rows]
        for channel, kernel in enumerate(kernels):
            spread = lagrange[rows, :, None] * by_channel[:, channel, None]
            stencil = kernel[knot : knot + lagrange.shape[1]].reshape(-1, nodes)
            by_channel[:, channel] = spread.reshape(len(rows), -1) @ stencil
        pulled[rows] = read.T @ by_channel
    return pulled

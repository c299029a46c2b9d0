"""Applying a theory's evolution kernels: forwards to PDFs, or backwards to weights."""

from functools import cache

import numpy as np

from ..framework.errors import InputError
from ..framework.kinds import Array
from .flavours import COMPONENTS, INPUTS, PARTONS
from .theory import Theory, evolution_of, q_stencils

Flavours = tuple[str, ...]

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


@cache
def _channels(flavours: Flavours) -> list[tuple[str, Array, Array]]:
    """Each use of a kernel, with the partons that it feeds and the inputs that it reads.

    A light quark evolves as q₊ → NS₊ (q₊ − Σ/3) + singlet<singlet Σ/3. Input charm joins Σ like any
    active quark, and also stays charm through NS₊.
    """
    parton = dict(zip(PARTONS, np.eye(len(PARTONS)), strict=True))
    given = {n: np.array([INPUTS[name].partons.get(n, 0) for name in flavours]) for n in PARTONS}
    even = {n: given[n] + given[-n] for n in (1, 2, 3, 4)}
    odd = {n: given[n] - given[-n] for n in (1, 2, 3)}
    inputs = {"gluon": given[21], "singlet": sum(even.values()), "valence": sum(odd.values())}

    def quarks(sign: int, *numbers: int) -> Array:
        return np.mean([parton[n] + sign * parton[-n] for n in numbers], axis=0) / 2

    channels = [("non-singlet+", quarks(1, n), even[n] - inputs["singlet"] / 3) for n in odd]
    channels += [("non-singlet+", quarks(1, 4), even[4])] if even[4].any() else []
    channels += [("non-singlet-", quarks(-1, n), odd[n] - inputs["valence"] / 3) for n in odd]
    for name in KERNELS[2:]:
        to, of = name.split("<")
        numbers = {"charm": (4,), "bottom": (5,)}.get(to, (1, 2, 3))
        fed = parton[21] if to == "gluon" else quarks(-1 if of == "valence" else 1, *numbers)
        channels.append((name, fed, inputs[of]))
    return channels


def channels_of(theory: Theory, flavours: Flavours) -> tuple[list[Array], Array, Array]:
    """For each channel: its kernel, the partons that it feeds and the inputs that it reads."""
    if "c" in flavours and theory.q0 <= theory.mc:
        raise InputError(
            f"A shape with charm needs Q0 above the charm mass, {theory.mc:g} GeV, but it is "
            f"{theory.q0:.4g} GeV. Give the theory a q0 such as {theory.mc + 0.15:.3g}."
        )
    evolution = evolution_of(theory)
    names, fed, read = zip(*(c for c in _channels(flavours) if c[0] in evolution), strict=True)
    return [evolution[name] for name in names], np.array(fed), np.array(read)


def evolve_inputs(
    theory: Theory, inputs: Array, flavours: Flavours = COMPONENTS, knots: slice = slice(None)
) -> Array:
    """Map (member, flavour, node) at Q0 to (member, parton, Q knot, node)."""
    kernels, fed, read = channels_of(theory, flavours)
    members, _, nodes = inputs.shape
    evolved = np.empty((members, len(kernels), kernels[0][knots].size // nodes))
    for channel, kernel in enumerate(kernels):
        evolved[:, channel] = (read[channel] @ inputs) @ kernel[knots].reshape(-1, nodes).T
    return (fed.T @ evolved).reshape(members, len(PARTONS), -1, nodes)


def pull_back(theory: Theory, weights: Array, q: Array, flavours: Flavours = COMPONENTS) -> Array:
    """Map weights (row, parton, node) on the PDFs at each row's Q to (row, flavour, node)."""
    kernels, fed, read = channels_of(theory, flavours)
    nodes = weights.shape[-1]
    first, lagrange = q_stencils(theory, q)
    pulled = np.empty((len(q), len(flavours), nodes))
    for knot in np.unique(first):
        rows = np.flatnonzero(first == knot)
        by_channel = fed @ weights[rows]
        for channel, kernel in enumerate(kernels):
            spread = lagrange[rows, :, None] * by_channel[:, channel, None]
            stencil = kernel[knot : knot + lagrange.shape[1]].reshape(-1, nodes)
            by_channel[:, channel] = spread.reshape(len(rows), -1) @ stencil
        pulled[rows] = read.T @ by_channel
    return pulled

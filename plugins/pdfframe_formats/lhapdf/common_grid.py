"""One grid for members whose knots or flavours differ.

Each member is interpolated by LHAPDF's rules onto knots several times as dense as its own. Every
threshold of any member is the edge of a subgrid there, so that no step is smoothed over.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import xarray as xr

import pdfframe as pf

from .coupling import Table
from .grid import Member
from .header import physics_of

MAX_VALUES = 250_000_000
_REFINEMENT = 4
_ROUNDING = 2e-7


def on_one_grid(members: list[Member]) -> list[Member]:
    """The members with the same knots and flavours. One that lacks a flavour has zeros."""
    _check_none_cut_off(members)
    x, q = _shared_knots([m.x for m in members]), _shared_knots([m.q for m in members])
    # Nothing continues a member above its last x.
    x = np.unique(x[x <= min(member.x[-1] for member in members) * (1 + _ROUNDING)])
    flavours = np.unique(np.concatenate([member.flavours for member in members]))
    if len(members) * len(flavours) * len(x) * len(q) > MAX_VALUES:
        raise pf.InputError(
            f"{members[0].header.file}: one grid for these members would pass the limit of "
            f"{MAX_VALUES:,} values. Read fewer at a time, with the option `members`."
        )
    return [_moved(member, flavours, x, q) for member in members]


def _check_none_cut_off(members: list[Member]) -> None:
    """A file that ends after one of its subgrids looks whole, until it is set beside the others."""
    widest = max(members, key=lambda member: member.q[-1])
    thresholds = widest.q[1:][np.diff(widest.q) == 0]
    for member in members:
        if member.q[-1] <= thresholds.max(initial=0):
            raise pf.InputError(
                f"{member.header.file} is cut off: it ends at Q = {member.q[-1]:g}, but other "
                f"members go on to {widest.q[-1]:g}."
            )


def on_one_table(tables: Sequence[Table]) -> Table:
    """Knots, and α_s (member, knot)."""
    q = _shared_knots([knots for knots, _ in tables])
    rows = []
    for knots, values in tables:
        if not _alike(knots, q):
            own = _as_pdfs(np.zeros((1, 1, 1)), np.ones(1), np.ones(1))
            own["alphas"] = xr.DataArray([values], {"alphas_q": knots}, ("member", "alphas_q"))
            values = pf.alphas(own, _either_side(q)).values[0]
        rows.append(values)
    return q, np.array(rows)


def _alike(knots: pf.Array, others: pf.Array) -> bool:
    """Equal, but for the digits that a file may have rounded."""
    return len(knots) == len(others) and bool((abs(knots - others) <= _ROUNDING * others).all())


def _shared_knots(every: list[pf.Array]) -> pf.Array:
    if all(_alike(knots, every[0]) for knots in every):
        return every[0]
    edges = np.unique(np.concatenate([np.r_[k[[0, -1]], k[1:][np.diff(k) == 0]] for k in every]))
    stretches = []
    for low, high in pairwise(edges):
        inner = max((k[(k > low * 1.0001) & (k < high / 1.0001)] for k in every), key=len)
        logs = np.log(np.r_[low, inner, high])
        steps = np.arange(1, _REFINEMENT * (len(logs) - 1)) / _REFINEMENT
        stretches.append(np.r_[low, np.exp(np.interp(steps, np.arange(len(logs)), logs)), high])
    return np.concatenate(stretches)


def _either_side(q: pf.Array) -> pf.Array:
    """The knots, with the first of a repeated pair moved into the lower subgrid."""
    return np.where(np.diff(q, append=np.inf) == 0, np.nextafter(q, 0), q)


def _as_pdfs(xf: pf.Array, x: pf.Array, q: pf.Array) -> xr.Dataset:
    """The flavours of one member as the gluons of as many, since theirs may be any numbers."""
    coords = {"member": np.arange(len(xf)), "flavour": [21], "x": x, "q": q}
    return pf.make("pdfs", {"xf": (("member", "flavour", "x", "q"), xf[:, None])}, coords)


def _moved(member: Member, flavours: pf.Array, x: pf.Array, q: pf.Array) -> Member:
    values = member.xf
    if not (_alike(member.x, x) and _alike(member.q, q)):
        physics = physics_of(member.header)
        own = _as_pdfs(values, member.x, member.q).assign_attrs(
            interpolator=physics["interpolator"],
            extrapolator="nearest" if physics["extrapolator"] == "nearest" else "continuation",
        )
        at_x = xr.DataArray(np.minimum(x, min(member.x[-1], 1)), dims="x")
        values = pf.evaluate(own, 21, at_x, xr.DataArray(_either_side(q), dims="q")).values
    if len(member.flavours) < len(flavours):
        present, values = values, np.zeros((len(flavours), len(x), len(q)))
        values[np.searchsorted(flavours, member.flavours)] = present
    return replace(member, flavours=flavours, x=x, q=q, xf=values)

"""Operators contracted with PDFs on a grid, which bring their own evolution, α_s and masses."""

from typing import Any

import numpy as np
import xarray as xr

from ..framework.errors import InputError
from ..framework.integrity import require_whole
from ..framework.kinds import Array
from ..framework.threads import one_thread
from .flavours import PARTONS
from .interpolation import interpolate_coupling
from .operator import Linear
from .pdf_sets import GridValues
from .process import Qcd
from .reactions import parts_of
from .theory import Theory, active_flavours
from .x_grid import X_MIN

_VALUES_AT_ONCE = 16_000_000
#: For each particle that a set may describe, its partons that are the proton's `PARTONS`.
_AS_PROTON = {
    2212: PARTONS,
    -2212: tuple(n if n == 21 else -n for n in PARTONS),
    2112: tuple({1: 2, 2: 1, -1: -2, -2: -1}.get(n, n) for n in PARTONS),
}


def check_proton(grid: xr.Dataset) -> None:
    """Refuse a set from which the proton's PDFs do not follow."""
    require_whole(grid, "flavour", "Predictions need all of them.")
    if (particle := int(grid.attrs.get("particle", 2212))) not in _AS_PROTON:
        raise InputError(
            f"These PDFs are of the particle {particle}, and predictions need those of a proton, "
            "an antiproton or a neutron."
        )
    if not np.isin(grid["flavour"], PARTONS).any():
        held = ", ".join(map(str, grid["flavour"].values))
        raise InputError(f"This set holds no quark or gluon, only the flavours {held}.")


def contracted(data: xr.Dataset, grid: xr.Dataset, theory: Theory) -> Array:
    """Predictions (member, point)."""
    result = np.empty((grid.sizes["member"], data.sizes["point"]))
    if "alphas" not in grid:
        raise InputError("These PDFs come with no table of α_s.")
    # Members share an operator unless they differ in their thresholds or their α_s.
    masses = [
        np.broadcast_to(grid.get(f"member_{n}", grid.attrs.get(n, getattr(theory, n))), len(result))
        for n in ("mc", "mb")
    ]
    every = np.column_stack([*masses, grid["alphas"].values])
    couplings, coupling_of = np.unique(every, axis=0, return_inverse=True)
    partons = _AS_PROTON[int(grid.attrs.get("particle", 2212))]
    for number, coupling in enumerate(couplings):
        members = np.flatnonzero(coupling_of.ravel() == number)
        values = GridValues(grid if len(couplings) == 1 else grid.isel(member=members), partons)
        qcd = _qcd_of(grid, theory, coupling)
        parts, rule = parts_of(data, np.ones(result.shape[1], bool), qcd)
        rows = [np.zeros((len(members), part.size)) for part in parts]
        with one_thread():
            for part, own in zip(parts, rows, strict=True):
                outside = np.full(part.size, False)
                for term in part.terms(qcd, outside):
                    (_add_linear if isinstance(term, Linear) else _add_bilinear)(own, term, values)
                part.refuse(qcd, outside[part.rows])
        needed = [own[:, part.rows] for part, own in zip(parts, rows, strict=True)]
        result[members] = rule.points(np.hstack(needed))
    return result


def _qcd_of(grid: xr.Dataset, theory: Theory, masses_and_alphas: Array) -> Qcd:
    (mc, mb), coupling = masses_and_alphas[:2].tolist(), masses_and_alphas[2:]
    most, knots = min(int(grid.attrs.get("max_flavours", 5)), 5), grid["alphas_q"].values

    def flavours(q: Array) -> Array:
        fixed = grid.attrs.get("flavour_scheme") == "fixed"
        return np.full(len(q), most) if fixed else np.minimum(active_flavours(q, mc, mb), most)

    def alphas(q: Array) -> Array:
        return interpolate_coupling(coupling[None], knots, q)[0]

    x, q = grid["x"].values, grid["q"].values
    return Qcd(theory, mc, mb, alphas, flavours, max(X_MIN, x[0]), q[0], q[-1])


def _on_mesh(values: GridValues, x: Array, q: Array) -> Array:
    """(scale, parton × x, member). A grid may stop short of x = 1, where PDFs vanish."""
    inside = x <= values.x[-1]
    found = values.at(np.tile(x[inside], len(q)), np.repeat(q, inside.sum()))
    mesh = np.zeros((len(q), len(PARTONS), len(x), found.shape[-1]))
    mesh[:, :, inside] = found.reshape(len(q), -1, *found.shape[1:]).swapaxes(1, 2)
    return mesh.reshape(len(q), -1, found.shape[-1])


def _add_linear(rows: Array, term: Any, values: GridValues) -> None:
    scales, scale_of = np.unique(term.q, return_inverse=True)
    weights = term.weights.reshape(len(term.q), -1)
    step = _VALUES_AT_ONCE // (len(rows) * weights.shape[1]) + 1
    for first in range(0, len(scales), step):
        for number, xf in enumerate(_on_mesh(values, term.x, scales[first : first + step]), first):
            own = np.flatnonzero(scale_of == number)
            np.add.at(rows.T, term.rows[own], weights[own] @ xf)


def _add_bilinear(rows: Array, term: Any, values: GridValues) -> None:
    meshes = (_on_mesh(values, x, term.q) for x in (term.x1, term.x2))
    for (_, matrix), one, other in zip(term.matrices(), *meshes, strict=True):
        rows[:, term.row] += np.einsum("im,im->m", one, matrix @ other)

"""Mellin moments, M_n = ∫ x^(n−1) f(x) dx, of PDFs on a grid."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr

import pdfframe as pf
from pdfframe import Array

#: Names of sums over partons, besides those of `pf.FLAVOUR_NAMES`.
SUMS = ("valence", "sea", "total")
_QUARKS = [sign * number for number in range(1, 7) for sign in (1, -1)]


def parton_weights(flavour: Any, partons: Any) -> Array:
    """A flavour or one of `SUMS` as weights of the partons, which are PDG numbers."""
    name = str(flavour).strip().lower()
    if name == "total":
        return np.ones(len(partons))
    if name == "sea":
        return parton_weights("singlet", partons) - parton_weights("valence", partons)
    weights = pf.flavour_weights("uv+dv" if name == "valence" else flavour)
    return np.array([weights.get(int(parton), 0) for parton in partons], float)


def diverges(flavour: Any, order: float) -> bool:
    """Gluons and the sea are infinitely many; only in differences of quarks do they cancel."""
    return order < 2 and parton_weights(flavour, [*_QUARKS, 21, 22]).sum() != 0


def member_moments(
    grid: xr.Dataset, flavours: Sequence[Any], orders: Sequence[int], q: float
) -> tuple[Array, Array]:
    """Moments (member, flavour, order) over the grid's range of x, and what lies below that range
    if x f goes on as a power of x. Either is NaN where it diverges.
    """
    knots, scales, partons = grid["x"].values, grid["q"].values, grid["flavour"].values
    if not scales[0] * (1 - 1e-9) <= q <= scales[-1]:
        raise pf.InputError(
            f"These PDFs cover Q from {scales[0]:.6g} to {scales[-1]:g} GeV, and not {q:g}."
        )
    nodes, weights = np.polynomial.legendre.leggauss(4)
    half = np.diff(np.log(knots))[:, None] / 2
    x = (knots[:-1, None] * np.exp(half * (nodes + 1))).ravel()
    powers = np.array(orders) - 1
    measure = (half * weights).ravel()[:, None] * x[:, None] ** powers
    mixing = np.array([parton_weights(flavour, partons) for flavour in flavours])
    xf = mixing @ pf.evaluate(grid, partons.tolist(), np.r_[knots[:2], x], q).values
    first, second = xf[:, :, :1], xf[:, :, 1:2]
    with np.errstate(all="ignore"):
        rate = powers + np.log(second / first) / np.log(knots[1] / knots[0])
        below = np.where(rate > 0, first * knots[0] ** powers / rate, np.where(first, np.nan, 0))
    infinite = np.array([[diverges(flavour, order) for order in orders] for flavour in flavours])
    return np.where(infinite, np.nan, xf[:, :, 2:] @ measure), np.where(infinite, np.nan, below)

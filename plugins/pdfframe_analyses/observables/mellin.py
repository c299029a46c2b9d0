"""Mellin moments, M_n = ∫ x^(n−1) f(x) dx, of PDFs on a grid."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr

import pdfframe as pf
from pdfframe import Array
from pdfframe.toolkit import parse_quantity

from .sets import check_scale


def sums_of_partons(quantity: Any) -> list[dict[int, float]]:
    """The numerator and any denominator of a quantity that has moments."""
    sides = parse_quantity(quantity)
    if named := [name for side in sides for name in side if isinstance(name, str)]:
        raise pf.InputError(f"Moments are taken of sums of partons, and {named[0]} is none.")
    return sides


def diverges(side: dict[int, float], order: int) -> bool:
    """Gluons and the sea are infinitely many; only in differences of quarks do they cancel."""
    quarks = sum(weight for parton, weight in side.items() if abs(parton) <= 5)
    return order < 2 and (abs(quarks) > 1e-9 or bool(side.get(21) or side.get(22)))


def is_sum_rule(side: dict[int, float], order: int) -> bool:
    """Whether a moment counts valence quarks, or the momentum of all the partons."""
    weights = np.array([side.get(parton, 0) for parton in pf.PARTONS])
    return not {1: weights + weights[::-1], 2: weights - weights[0]}.get(order, weights).any()


def member_moments(
    grid: xr.Dataset, quantities: Sequence[Any], orders: Sequence[int], scales: Sequence[float]
) -> tuple[Array, Array]:
    """Moments (member, quantity, order, scale) over the grid's range of x, and what they would
    gain if x f went on below it as a power of x. Either is NaN where it diverges.

    A ratio stands for the ratio of two moments.
    """
    check_scale(grid, *scales)
    ratios, knots = [sums_of_partons(each) for each in quantities], grid["x"].values
    partons = list({parton for sides in ratios for side in sides for parton in side})
    nodes, weights = np.polynomial.legendre.leggauss(4)
    half, powers = np.diff(np.log(knots))[:, None] / 2, np.array(orders) - 1
    x = (knots[:-1, None] * np.exp(half * (nodes + 1))).ravel()
    measure = (half * weights).ravel()[:, None] * x[:, None] ** powers
    at = xr.DataArray(np.array(scales), dims="q"), xr.DataArray(np.r_[knots[:2], x], dims="x")
    xf = pf.evaluate(grid, partons, at[1], at[0]).transpose("flavour", "member", "q", "x").values

    def integrals(side: dict[int, float]) -> Array:
        summed = sum(weight * xf[partons.index(parton)] for parton, weight in side.items())
        first, second, rest = np.split(np.asarray(summed), [1, 2], axis=-1)
        rate = powers + np.log(second / first) / np.log(knots[1] / knots[0])
        below = np.where(rate > 0, first * knots[0] ** powers / rate, np.where(first, np.nan, 0))
        within = np.where([diverges(side, order) for order in orders], np.nan, rest @ measure)
        return np.array([within, within + below])

    with np.errstate(all="ignore"):
        found = [[integrals(side) for side in sides] for sides in ratios]
        within, whole = np.stack([a / b[0] if b else a for a, *b in found], axis=2).swapaxes(3, 4)
    return within, whole - within

"""The algebra of Hessian profiling (Schmidt, Pumplin and Yuan, arXiv:1806.07950, section 2).

A set's error members lie at z = ±1, where the χ² behind it has risen by T², so that with new data
χ²(z) = Σ T² z² + |r + G z|².
"""

from typing import Any

import numpy as np

import pdfframe as pf
from pdfframe import Array


def best_shift(residuals: Array, slopes: Array, rises: Array) -> Array:
    """The z of least χ², from whitened residuals r, slopes Gᵀ (direction, residual) and T²."""
    return -np.linalg.solve(slopes @ slopes.T + np.diag(rises), slopes @ residuals)


def new_directions(slopes: Array, rises: Array) -> tuple[Array, Array]:
    """The new error directions (direction, z), and the rise of the whole χ² along each.

    Each principal axis of the new data's χ² shrinks until the whole χ² rises by as much as the
    old one did there. With one T² for all, the covariance of z is then (1 + GᵀG/T²)⁻¹.
    """
    curvature = slopes @ slopes.T
    added, axes = np.linalg.eigh(curvature)
    shrink = (axes / np.sqrt(1 + np.maximum(added, 0) / (rises @ axes**2))) @ axes.T
    if np.ptp(rises) == 0:
        return shrink, rises
    # Turned so that χ² has no cross terms again, as a further profiling assumes.
    new_rises, turn = np.linalg.eigh(shrink @ (curvature + np.diag(rises)) @ shrink)
    return (shrink @ turn).T[::-1], new_rises[::-1]


def centre_of(values: Array, model: Any) -> Array:
    """The central value of a quantity (member, …)."""
    return values[1 : model.count + 1].mean(axis=0) if model.core == "replicas" else values[0]


def updated_members(values: Array, model: Any, shift: Array, directions: Array) -> Array:
    """The members (member, …) of the updated set, from those of the old one."""
    change = (values - values[0]).reshape(len(values), -1)
    slopes, old = pf.gradient(change, model), centre_of(change, model)
    steps = directions @ slopes
    if model.core == "hessian":
        steps = np.stack([steps, -steps], axis=1).reshape(model.count, -1)
    elif model.core == "replicas":
        steps *= np.sqrt(model.count - 1)
    # Variations of parameters, such as α_s, keep their distance from the centre.
    about_centre = np.vstack([np.zeros_like(old), steps, change[model.count + 1 :] - old])
    return values[0] + (old + shift @ slopes + about_centre).reshape(values.shape)

"""The algebra of Hessian profiling (Schmidt, Pumplin and Yuan, arXiv:1806.07950, section 2).

A set's error members lie at z = ±1, where the χ² behind it has risen by T², so that with new data
χ²(z) = Σ T² z² + |r + G z|².
"""

import numpy as np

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


def noise_reach(slopes: Array, rises: Array) -> float:
    """A length of the shift that the noise of the new data exceeds in under 1% of cases.

    The shift has the covariance (T² + GᵀG)⁻¹ GᵀG (T² + GᵀG)⁻¹. The bound is its r.m.s. length,
    plus three times its greatest width (Borell's inequality).
    """
    curvature = slopes @ slopes.T
    inverse = np.linalg.inv(curvature + np.diag(rises))
    variances = np.linalg.eigvalsh(inverse @ curvature @ inverse).clip(0)
    return float(variances.sum() ** 0.5 + 3 * variances[-1] ** 0.5)

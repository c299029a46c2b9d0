"""The running of a = α_s/2π at one and two loops, which is continuous at thresholds."""

import numpy as np

import pdfframe as pf
from pdfframe import Array


def beta(flavours: int, loops: int) -> tuple[float, float]:
    """β0 and β1 in da/d ln Q² = −β0 a² − β1 a³."""
    return 11 / 2 - flavours / 3, (51 / 2 - 19 / 6 * flavours) * (loops > 1)


def _run(a: float, q_from: float, q_to: Array, flavours: int, loops: int) -> Array:
    """Newton's method on the exact implicit solution for 1/a. NaN beyond the Landau pole."""
    beta0, beta1 = beta(flavours, loops)
    ratio, goal = beta1 / beta0, 1 / a + 2 * beta0 * np.log(q_to / q_from)
    inverse = np.maximum(goal, 1 / a)
    for _ in range(30):
        miss = inverse - ratio * np.log((inverse + ratio) / (1 / a + ratio)) - goal
        inverse = inverse - miss * (1 + ratio / inverse)
        inverse = np.where(inverse > 0, inverse, np.nan)
    return 1 / inverse


def running(alphas_mz: float, mc: float, mb: float, q: Array, flavours: Array, loops: int) -> Array:
    """a at each Q for its number of flavours, even beyond the thresholds of that number."""
    a_z = alphas_mz / (2 * np.pi)
    a_b = float(_run(a_z, pf.Z_MASS, np.array(mb), 5, loops))
    a_c = float(_run(a_b, mb, np.array(mc), 4, loops))
    return np.select(
        [flavours == 5, flavours == 4],
        [_run(a_z, pf.Z_MASS, q, 5, loops), _run(a_b, mb, q, 4, loops)],
        _run(a_c, mc, q, 3, loops),
    )

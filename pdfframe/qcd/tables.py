"""Theory tables: a prediction is the product of a table and the input PDFs at the nodes."""

import numpy as np
import xarray as xr

from ..framework.cache import Arrays
from ..framework.kinds import Array
from ..framework.progress import progress
from .evolution import pull_back
from .kinematics import RATIO, Kinematics, obstacles, refuse
from .observables import parton_weights
from .shape import COMPONENTS
from .theory import Q_MAX, Theory, active_flavours, cached_for, coupling
from .x_grid import X_MIN, X_NODES

_BLOCK = 2000


def table(theory: Theory, data: xr.Dataset, keep: Array) -> Array:
    """(linear row, component × node) for the points in `keep`; see `with_denominators`.

    The cached table covers every point that can be predicted, so other cuts reuse it.
    """
    points = Kinematics.of(data)
    found = obstacles(points, X_MIN, theory.q0, Q_MAX)
    refuse(data, found, keep)
    possible = ~np.any(list(found.values()), axis=0)
    points, keep = points[possible], keep[possible]
    whole = cached_for(theory, "table", list(vars(points).values()), lambda: _build(theory, points))
    return whole["rows"][np.r_[keep, keep[points.observable == RATIO]]]


def _build(theory: Theory, points: Kinematics) -> Arrays:
    points = points.with_denominators()
    q = np.sqrt(points.q2)
    rows = np.empty((len(q), len(COMPONENTS) * len(X_NODES)))
    by_scale = np.argsort(q)
    with progress("Building the theory table", len(q)) as report:
        alphas = coupling(theory, q)
        flavours = active_flavours(np.maximum(q, theory.q0), theory.mc, theory.mb)
        for start in range(0, len(q), _BLOCK):
            block = by_scale[start : start + _BLOCK]
            weights = parton_weights(theory, points[block], alphas[block], flavours[block])
            rows[block] = pull_back(theory, weights, q[block]).reshape(len(block), -1)
            report(start + len(block))
    return {"rows": rows}

"""Values between the knots of a PDF grid, by the rules of LHAPDF 6 (arXiv:1412.7420).

Its cubic Hermite interpolation is linear in the grid values, with four knots per axis. So a
query is a sparse matrix that is built once and applied to all members.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..framework.errors import InputError
from ..framework.kinds import Array

Lookup = Callable[[Array, Array], Array]
#: For each `Interpolator` of LHAPDF, its variables of x and Q, and whether it is linear.
_INTERPOLATORS: dict[str, tuple[Any, Any, bool]] = {
    "logcubic": (np.log, np.log, False),
    "log": (np.log, np.log, True),
    "cubic": (np.asarray, np.square, False),
    "linear": (np.asarray, np.square, True),
}


def hermite_weights(
    knots: Array, at: Array, linear: Array | bool = False, variable: Any = np.log
) -> tuple[Array, Array]:
    """Indices and weights, each (query, 4), for a cubic in `variable(at)`.

    A repeated knot separates two subgrids, and belongs to the upper one.
    """
    top = np.searchsorted(knots, knots[-1]) - 1
    cell = np.clip(np.searchsorted(knots, at, side="right") - 1, 0, top)
    index = np.clip(cell[:, None] + np.arange(-1, 3), 0, len(knots) - 1)
    places = variable(knots)
    before, width, after = np.diff(places[index], axis=1).T
    t = (variable(at) - places[cell]) / width
    # A knot's slope is the mean of its two secants, or the inner one at the edge of a subgrid.
    with np.errstate(divide="ignore"):
        outer_low = np.where(before > 0, 0.5 * width / before, 0.0)
        outer_high = np.where(after > 0, 0.5 * width / after, 0.0)
    low = np.where(linear, 0.0, t * (1 - t) ** 2)
    high = np.where(linear, 0.0, t * t * (t - 1))
    rise = np.where(linear, t, t * t * (3 - 2 * t))
    rise = rise + low * np.where(before > 0, 0.5, 1.0) + high * np.where(after > 0, 0.5, 1.0)
    low, high = low * outer_low, high * outer_high
    return index, np.stack([-low, 1 - rise + low, rise - high, high], axis=1)


def onto_grid(knots: Array, at: Array, name: str, extrapolator: str) -> Array:
    """Apply a set's `Extrapolator` to one coordinate; `interpolate` does the continuation."""
    inside = np.clip(at, knots[0], knots[-1])
    if extrapolator == "nearest":
        return inside
    if extrapolator != "continuation" and (inside != at).any():
        raise InputError(
            f"{name} = {at[inside != at][0]:g} is outside the grid, {knots[0]:g} to {knots[-1]:g}, "
            f"and the set's extrapolator is {extrapolator!r}."
        )
    return at


def interpolate(
    values: Array,
    x_knots: Array,
    q_knots: Array,
    x: Array,
    q: Array,
    interpolator: str = "logcubic",
) -> Array:
    """`values` (x knot, q knot, column) at each (x, q), continued outside the grid."""
    from scipy.sparse import csr_array

    if (x > x_knots[-1]).any():
        raise InputError(f"x = {x.max():g} is above the last knot of the grid, {x_knots[-1]:g}.")
    flat = values.reshape(len(x_knots) * len(q_knots), values.shape[-1])
    of_x, of_q, linear = _INTERPOLATORS[interpolator]

    def inside(x: Array, q: Array) -> Array:
        q_index, q_weight = hermite_weights(q_knots, q, linear, of_q)
        two_knots = (q_knots[q_index[:, 0]] == q_knots[q_index[:, 1]]) & (
            q_knots[q_index[:, 2]] == q_knots[q_index[:, 3]]
        )
        x_index, x_weight = hermite_weights(x_knots, x, two_knots | linear, of_x)
        weights = x_weight[:, :, None] * q_weight[:, None, :]
        columns = x_index[:, :, None] * len(q_knots) + q_index[:, None, :]
        rows = np.arange(0, weights.size + 1, 16)
        return csr_array((weights.ravel(), columns.ravel(), rows), (len(x), len(flat))) @ flat

    def any_high_q(x: Array, q: Array) -> Array:
        return _continued(lambda q, x: inside(x, q), q, x, q_knots[-1], q_knots[-2])

    def any_x(x: Array, q: Array) -> Array:
        return _continued(any_high_q, x, q, x_knots[0], x_knots[1])

    result = any_x(x, np.maximum(q, q_knots[0]))
    if (low := q < q_knots[0]).any():
        edge = result[low]
        step = any_x(x[low], np.full(low.sum(), q_knots[0] * 1.01**0.5)) - edge
        with np.errstate(divide="ignore", invalid="ignore"):
            slope = np.where(abs(edge) < 1e-5, 1.0, np.maximum(step / edge / 0.01, -2.5))
        ratio = (q[low, None] / q_knots[0]) ** 2
        result[low] = edge * ratio ** (slope * ratio + 1 - ratio)
    return result


def _continued(lookup: Lookup, at: Array, other: Array, edge: float, inner: float) -> Array:
    """`lookup(at, other)`, continued past `edge` through the last two knots."""
    outside = (at - edge) * (edge - inner) > 0
    result = lookup(np.where(outside, edge, at), other)
    if outside.any():
        near, far = result[outside], lookup(np.full(outside.sum(), inner), other[outside])
        t = (np.log(at[outside] / edge) / np.log(inner / edge))[:, None]
        with np.errstate(all="ignore"):
            power_law = near * (far / near) ** t
        result[outside] = np.where(np.minimum(near, far) > 1e-3, power_law, near + t * (far - near))
    return result


def interpolate_coupling(values: Array, q_knots: Array, q: Array) -> Array:
    """α_s (member, knot) at each q: frozen above the table, a power law below it."""
    index, weight = hermite_weights(q_knots, np.clip(q, q_knots[0], q_knots[-1]))
    result = (values[:, index] * weight).sum(axis=-1)
    result[:, q > q_knots[-1]] = values[:, -1:]
    second = np.argmax(q_knots > q_knots[0])
    power = np.log(values[:, second] / values[:, 0]) / np.log(q_knots[second] / q_knots[0])
    return np.where(q < q_knots[0], values[:, :1] * (q / q_knots[0]) ** power[:, None], result)

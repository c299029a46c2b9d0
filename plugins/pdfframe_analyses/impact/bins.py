"""The bins in x and Q² that a lepton-hadron collider sees, and integrals over them."""

from dataclasses import dataclass

import numpy as np

import pdfframe as pf
from pdfframe import Array


def edges(low: float, high: float, bins: int | None, per_decade: int, name: str) -> Array:
    """Even in the logarithm."""
    if not low < high:
        raise pf.InputError(
            f"{name}_min must be below {name}_max, but they are {low:.4g} and {high:.4g}."
        )
    return np.geomspace(low, high, (bins or max(round(per_decade * np.log10(high / low)), 1)) + 1)


@dataclass(frozen=True)
class Acceptance:
    """What a detector sees, with Q² = x y (s − M²)."""

    sqrt_s: float
    y_min: float
    y_max: float
    w2_min: float

    @property
    def reach(self) -> float:
        """Q² at x = y = 1."""
        return self.sqrt_s**2 - pf.PROTON_MASS**2

    def q2_range(self, x: Array) -> tuple[Array, Array]:
        from_mass = (self.w2_min - pf.PROTON_MASS**2) * x / (1 - x)
        return np.maximum(self.y_min * x * self.reach, from_mass), self.y_max * x * self.reach

    def bins(self, x_edges: Array, q2_edges: Array) -> tuple[Array, Array]:
        """The limits (side, bin) in x and in Q² of the bins whose centres are seen."""
        column, row = np.indices((len(q2_edges) - 1, len(x_edges) - 1)).reshape(2, -1)[::-1]
        x, q2 = x_edges[[column, column + 1]], q2_edges[[row, row + 1]]
        low, high = self.q2_range(centres(x))
        if not (seen := (centres(q2) >= low) & (centres(q2) <= high)).any():
            raise self.nothing_seen()
        return x[:, seen], q2[:, seen]

    def nothing_seen(self) -> pf.InputError:
        return pf.InputError(
            f"At √s = {self.sqrt_s:g} GeV no bin has y from {self.y_min:g} to {self.y_max:g} "
            f"and W² above {self.w2_min:g} GeV²."
        )

    def quadrature(self, x: Array, q2: Array) -> tuple[Array, Array, Array, Array]:
        """For ∫ dx dQ² over the part of each bin that is seen: bin, x, Q² and weight of nodes."""
        at_x, dx = _gauss(x[0], np.minimum(x[1], pf.X_MAX), 3)
        low, high = self.q2_range(at_x)
        low, high = np.maximum(low, q2[0, :, None]), np.minimum(high, q2[1, :, None])
        at_q2, dq2 = _gauss(low, np.maximum(low, high), 2)
        weight = dx[..., None] * dq2
        number, node, _ = seen = np.nonzero(weight > 0)
        return number, at_x[number, node], at_q2[seen], weight[seen]


def centres(limits: Array) -> Array:
    return np.sqrt(limits[0] * limits[1])


def _gauss(low: Array, high: Array, count: int) -> tuple[Array, Array]:
    """Nodes and weights (…, node) in the logarithm."""
    nodes, weights = np.polynomial.legendre.leggauss(count)
    half = np.log(high / low)[..., None] / 2
    at = low[..., None] * np.exp(half * (nodes + 1))
    return at, at * half * weights

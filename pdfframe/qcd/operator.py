"""What a process says of its points: weights on PDFs at given scales, and how rows combine."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..framework.kinds import Array
from .x_grid import X_NODES


@dataclass(frozen=True)
class Linear:
    """Adds Σ weights · x f(x, q) to each of `rows`. Partons are in the order of `pf.PARTONS`."""

    rows: Array
    #: The factorisation scale of each row, in GeV.
    q: Array
    #: (row, parton, x).
    weights: Array
    x: Array = field(default_factory=lambda: X_NODES)


@dataclass(frozen=True)
class Bilinear:
    """Adds Σ weights · channels · x₁f(x₁, q) · x₂f(x₂, q) to one row."""

    row: int
    #: The factorisation scales, in GeV.
    q: Array
    x1: Array
    x2: Array
    #: (channel, parton at x₁, parton at x₂), in the order of `pf.PARTONS`.
    channels: Array
    #: (channel, scale, x₁, x₂).
    weights: Array
    #: Yields the terms of the whole dataset, if these are some of them. FK tables are compressed
    #: to suit the whole, so that a point has one prediction whatever other points come with it.
    whole: Callable[[], Iterable["Bilinear"]] | None = None

    def matrices(self) -> Iterable[tuple[float, Array]]:
        """Each scale, with its weights as a matrix (parton × x₁, parton × x₂)."""
        for q, weights in zip(self.q, self.weights.swapaxes(0, 1), strict=True):
            matrix = np.tensordot(self.channels, weights, (0, 0)).swapaxes(1, 2)
            yield float(q), matrix.reshape(self.channels.shape[1] * len(self.x1), -1)


@dataclass(frozen=True)
class Operator:
    """Point i is row i, over its divisor's row if it has one. Terms of one row add up.

    So a sum is several terms, and an asymmetry is the row a − b over the row a + b.
    """

    #: Yields `Linear` and `Bilinear` terms. It is called only if no FK table is cached.
    terms: Callable[[], Iterable[Linear | Bilinear]]
    #: For each point, the row that divides it or −1. Such rows follow those of the points.
    divisors: Array | None = None
    #: Maps the process's own parameters, each a column (candidate, 1), to factors (candidate, row).
    factors: Callable[[dict[str, Array]], Array] | None = None
    #: Whatever else the terms rest on, such as the paths of files, whose content then counts.
    key: tuple[Any, ...] = ()

    def rows(self, points: int) -> int:
        return points if self.divisors is None else max(points, int(self.divisors.max()) + 1)


@dataclass(frozen=True)
class Rule:
    """From the rows of several operators to points."""

    numerators: Any
    #: The points that are ratios, and the row that divides each.
    ratios: Array
    divisors: Array

    def points(self, rows: Array) -> Array:
        """Map (…, row) to (…, point). The rows may be overwritten."""
        below, points = rows[..., self.divisors], rows[..., self.numerators]
        if len(self.ratios):
            points[..., self.ratios] /= below
        return points

    def slopes(self, rows: Array, slopes: Array) -> Array:
        """Map slopes (parameter, row) to (parameter, point): d(a/b) = (da − (a/b) db) / b."""
        below, points = rows[self.divisors], slopes[:, self.numerators]
        if len(self.ratios):
            ratio = rows[self.numerators][self.ratios] / below
            points[:, self.ratios] = (
                points[:, self.ratios] - ratio * slopes[:, self.divisors]
            ) / below
        return points

    def pull_back(self, rows: Array, weights: Array) -> Array:
        """The transpose of `slopes`: map weights on the points to weights on the rows."""
        weights, pulled = weights.copy(), np.zeros(len(rows))
        weights[self.ratios] /= rows[self.divisors]
        pulled[self.numerators] = weights
        ratio = rows[self.numerators][self.ratios] / rows[self.divisors]
        np.subtract.at(pulled, self.divisors, weights[self.ratios] * ratio)
        return pulled

"""Placing the error sets where the true χ² reaches the tolerance."""

import numpy as np

import pdfframe as pf
from pdfframe import Array
from pdfframe.toolkit import Tolerance

from .curvature import Eigenvectors, FlatDirection

_ACCURACY = 2e-3
_FARTHEST = 30  # times the distance that a parabola would need


def error_sets(problem: pf.Problem, eigen: Eigenvectors, rule: Tolerance) -> tuple[Array, Array]:
    """Parameters (member, parameter), the two sides of each eigenvector in turn, and their t.

    A secant search in logarithms, kept within a bracket, runs on all sides at once.
    """
    at, usage, guess = problem.start, rule.around(problem), rule.first_distance
    directions = np.repeat(eigen.directions, 2, axis=0)
    directions[1::2] *= -1
    bends = np.repeat(eigen.bends, 2, axis=0)
    count = len(directions)
    members, todo = np.empty((count, len(at))), np.arange(count)
    distance, power = np.full(count, np.log(guess)), np.full(count, 2.0)
    low, high = np.full(count, -np.inf), np.full(count, np.inf)
    last_distance, last_miss = np.full((2, count), np.nan)
    for _ in range(60):
        t = np.exp(distance[todo, None])
        members[todo] = at + t * directions[todo] + t**2 * bends[todo]
        with np.errstate(all="ignore"):
            miss = np.log(np.maximum(np.nan_to_num(usage(members[todo]), nan=np.inf), 1e-3))
            secant = (miss - last_miss[todo]) / (distance[todo] - last_distance[todo])
        power[todo] = np.where((secant > 0.5) & (secant < 50), secant, power[todo])
        last_distance[todo], last_miss[todo] = distance[todo], miss
        todo, miss = todo[abs(miss) > _ACCURACY], miss[abs(miss) > _ACCURACY]
        if not len(todo):
            return members, np.exp(distance)
        low[todo[miss < 0]], high[todo[miss > 0]] = (
            distance[todo[miss < 0]],
            distance[todo[miss > 0]],
        )
        if (low > np.log(_FARTHEST * guess)).any() or (high - low < 1e-6).any():
            break
        step = distance[todo] - np.clip(miss / power[todo], -1, 1.5)
        inside = (step > low[todo]) & (step < high[todo])
        distance[todo] = np.where(inside, step, (low[todo] + high[todo]) / 2)
    worst = todo[np.argmax(np.where(high - low < 1e-6, np.inf, low)[todo])]
    raise FlatDirection(problem, directions[worst] / np.maximum(abs(at), problem.scales))

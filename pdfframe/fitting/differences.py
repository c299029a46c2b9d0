"""Derivatives of a function of batches of parameters, for those that give none themselves."""

from collections.abc import Callable

import numpy as np

from ..framework.kinds import Array

Batched = Callable[[Array], Array]

_BATCH = 256


def first_differences(function: Batched, at: Array, scales: Array, varied: Array) -> Array:
    """(varied parameter, output), by central differences."""
    sizes = 1e-5 * np.maximum(abs(at), scales)[varied]
    steps = np.eye(len(at))[varied] * sizes[:, None]
    with np.errstate(all="ignore"):
        return (function(at + steps) - function(at - steps)) / (2 * sizes[:, None])


def second_differences(function: Batched, at: Array, steps: Array) -> Array:
    """steps H stepsᵀ, where H holds the second derivatives of a function with one output."""
    first, other = np.triu_indices(len(steps), 1)
    centre, up, down = function(at[None]), function(at + steps), function(at - steps)
    found = np.diag(up + down - 2 * centre)
    for start in range(0, len(first), _BATCH):
        i, j = first[start : start + _BATCH], other[start : start + _BATCH]
        found[i, j] = found[j, i] = function(at + steps[i] + steps[j]) - up[i] - up[j] + centre
    return found

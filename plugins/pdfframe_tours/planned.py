"""Tours through planes that are known beforehand."""

import math
from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from .bases import MovingTour, check_size
from .geodesics import distance, through


def revolving_door(count: int, chosen: int) -> list[tuple[int, ...]]:
    """All ways to choose from range(count), in a ring where neighbours differ by one swap."""
    if chosen in (0, count):
        return [tuple(range(chosen))]
    ring = [tuple(range(chosen))]
    for last in range(chosen, count):
        ring += [(*rest, last) for rest in reversed(revolving_door(last, chosen - 1))]
    return ring


class Planned(MovingTour):
    """Visits the planes that you give, in order.

    It reaches each target's plane, turned however the way there leaves it, since it never spins.
    """

    key = "planned"

    targets = param.List(
        [],
        doc="The planes to visit, such as [PC1, PC2], [PC3, PC4]. In Python, any bases. "
        "Without a start, the first is the start.",
    )

    def first_basis(self, components: pf.Array) -> pf.Array:
        if self.start is None:
            return self.checked(self._given()[0], components, "Target 1")
        return super().first_basis(components)

    def _given(self) -> Any:
        if not self.targets:
            raise pf.InputError(
                "A planned tour needs a list of targets, such as [PC1, PC2], [PC3, PC4]."
            )
        return self.targets

    def moving(self, start: pf.Array, components: pf.Array, data: xr.Dataset) -> pf.Array:
        planes = [start]
        for number, given in enumerate(self._given(), 1):
            planes.append(self.checked(given, components, f"Target {number}"))
            if planes[-1].shape != start.shape:
                raise pf.InputError(
                    f"Target {number} has {planes[-1].shape[1]} axes, and the start has "
                    f"{start.shape[1]}."
                )
        check_size(sum(map(distance, planes, planes[1:])) / self.step, start)
        return through(start, planes[1:], self.step)


class Little(MovingTour):
    """Visits every plane of plain components, such as PC1 with PC2, swapping one at a time."""

    key = "little"

    def moving(self, start: pf.Array, components: pf.Array, data: xr.Dataset) -> pf.Array:
        check_size(min(math.comb(*start.shape), 1e15) * np.pi / 2 / self.step, start)
        ring, axes = revolving_door(*start.shape), np.eye(len(start))
        return through(start, (axes[:, chosen] for chosen in [*ring, ring[0]]), self.step)

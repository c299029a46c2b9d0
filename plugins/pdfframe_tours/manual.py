"""Steering one component by hand (Cook and Buja 1997; Spyrison and Cook 2020)."""

from math import isfinite
from numbers import Real

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from .bases import ORTHONORMAL_TOLERANCE, BasisTour, MovingTour, check_size, position_of
from .geodesics import orthonormal, through, unit

_NEGLIGIBLE = 1e-6


def drag(basis: pf.Array, row: int, to: pf.Array) -> pf.Array:
    """The basis, turned like a trackball, in which component `row` has the position `to`.

    A position outside the unit circle counts as the nearest one on it. With as many axes as
    components, so does a position inside.
    """
    component = np.eye(1, len(basis), row)[0]
    hidden = _hidden_direction(basis, row)
    to = to / max(1.0, float(np.linalg.norm(to)))
    grabbed = unit(basis @ to + np.sqrt(np.maximum(0.0, 1 - to @ to)) * hidden)
    if not grabbed.any():
        return basis
    # Two reflections make the smallest rotation that takes `grabbed` to `component`.
    between = grabbed + component
    for normal in unit(between) if np.linalg.norm(between) > _NEGLIGIBLE else hidden, component:
        basis = basis - 2 * np.outer(normal, normal @ basis)
    return orthonormal(basis)


def _hidden_direction(basis: pf.Array, row: int) -> pf.Array:
    """The direction of the component's part outside the plane, or else the least shown one's."""
    for index in row, int(np.linalg.norm(basis, axis=1).round(9).argmin()):
        outside = np.eye(1, len(basis), index)[0] - basis @ basis[index]
        if np.linalg.norm(outside) > _NEGLIGIBLE:
            return unit(outside - basis @ (basis.T @ outside))
    return np.zeros(len(basis))


def _component_option() -> param.Parameter:
    return param.ClassSelector(
        default="", class_=(str, int), doc="The component to move. By default, the first."
    )


def _row(name: str | int, components: pf.Array) -> int:
    return 0 if name == "" else position_of(name, components)


class Manual(BasisTour):
    """One frame: the start basis, with one component's axis dragged to a chosen position."""

    key = "manual"

    component = _component_option()
    to = param.List(
        [], doc="Its position, one number an axis, within the unit circle. Empty for the centre."
    )

    def bases(self, start: pf.Array, components: pf.Array, data: xr.Dataset) -> pf.Array:
        to = self.to or [0] * start.shape[1]
        if len(to) != start.shape[1] or not all(isinstance(n, Real) and isfinite(n) for n in to):
            raise pf.InputError(f"`to` must be {start.shape[1]} finite numbers, not {self.to}.")
        length = float(np.linalg.norm(to))
        if length > 1 + ORTHONORMAL_TOLERANCE:
            raise pf.InputError(
                f"An axis cannot reach {to}: that is {length:.4g} from the centre, not within 1."
            )
        if self.to and len(start) == len(to) and length < 1 - ORTHONORMAL_TOLERANCE:
            raise pf.InputError(
                f"With as many axes as components, an axis can only turn. It stays 1 from the "
                f"centre, and {to} is {length:.4g} from it."
            )
        return drag(start, _row(self.component, components), np.array(to))[None]


class Radial(MovingTour):
    """Turns one component out of the view and back, to show what depends on it.

    A component that the start does not show is turned in and back, along the last axis.
    """

    key = "radial"

    component = _component_option()

    def moving(self, start: pf.Array, components: pf.Array, data: xr.Dataset) -> pf.Array:
        check_size(np.pi / self.step, start)
        row = _row(self.component, components)
        to = np.zeros(start.shape[1])
        to[-1] = np.linalg.norm(start[row]) < _NEGLIGIBLE
        out = through(start, [drag(start, row, to)], self.step)
        return np.concatenate([out, out[-2::-1]])

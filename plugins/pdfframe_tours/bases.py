"""What the tours share: their options, the bases that users give, and the resulting dataset."""

from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from .geodesics import orthonormal
from .observables import along_points, sensitive_plane, sensitivity_to

#: Enough for a basis typed with three decimals.
ORTHONORMAL_TOLERANCE = 3e-3
MAX_NUMBERS = 50_000_000


def position_of(name: Any, components: pf.Array) -> int:
    """Where a component lies, by its name in any letter case."""
    for spell in (str, lambda name: str(name).casefold()):
        names = [spell(component) for component in components]
        if spell(name) in names:
            return names.index(spell(name))
    raise pf.unknown("component", str(name), components)


def as_basis(given: Any, components: pf.Array, what: str) -> pf.Array:
    """A basis from names of components, a (component, axis) array, or a tour's last frame."""
    if isinstance(given, xr.Dataset):
        given = pf.check(given, "tour")["basis"].isel(frame=-1)
    if isinstance(given, xr.DataArray) and "component" in given.indexes:
        rows = [position_of(name, components) for name in given["component"].values]
        labelled = given.transpose("component", ...).values.reshape(len(rows), -1)
        given = np.eye(len(components))[:, rows] @ labelled
    try:
        array = np.atleast_1d(given)
        by_name = array.ndim == 1 and array.dtype.kind != "f"
        basis = array if by_name else array.astype(float).reshape(len(array), -1)
    except (TypeError, ValueError):
        raise pf.InputError(f"{what} must be names of components or a table of numbers.") from None
    if by_name:
        basis = np.eye(len(components))[:, [position_of(name, components) for name in array]]
    if array.ndim > 2 or not basis.size or len(basis) != len(components):
        raise pf.InputError(
            f"{what} needs a row for each of the {len(components)} components and a column for "
            f"each axis, but its shape is {array.shape}."
        )
    if not np.allclose(basis.T @ basis, np.eye(basis.shape[1]), 0, ORTHONORMAL_TOLERANCE):
        raise pf.InputError(
            f"{what} is not orthonormal: its axes must have length 1 and be at right angles."
        )
    return orthonormal(basis)


def check_size(frames: float, start: pf.Array) -> None:
    """Refuse a path that would fill the memory."""
    if frames * start.size > MAX_NUMBERS:
        raise pf.InputError(
            f"This tour needs {frames:,.0f} frames, and the limit with {len(start)} components is "
            f"{MAX_NUMBERS // start.size:,}. Shorten it, take a larger step, or reduce the data."
        )


class BasisTour(pf.Tour):
    """A tour that sets out from one basis."""

    dimension = param.Integer(2, bounds=(1, None), doc="The number of axes of each projection.")
    start = pf.Input(
        doc="The first basis: names of components, an orthonormal (component, axis) array, or a "
        "tour to go on from, each of which sets the dimension; or a sensitivity, for the plane "
        "that best shows it. By default, the first components."
    )
    observable = param.String(
        "",
        label="Start from observable",
        doc="Start from the plane that best shows what bears on this observable, such as g or d/u.",
    )
    x = param.Number(0.01, bounds=(1e-9, 1), label="at x", doc="The observable's x.")
    q = param.Number(10.0, bounds=(0.5, 1e5), label="and Q (GeV)", doc="The observable's scale.")
    pdfs = pf.Input(doc="For an observable: the fit that the data stem from.")

    def bases(self, start: pf.Array, components: pf.Array, data: xr.Dataset) -> pf.Array:
        """The (frame, component, axis) path."""
        raise NotImplementedError

    def first_basis(self, components: pf.Array) -> pf.Array:
        if self.start is not None:
            return self.checked(self.start, components, "The start")
        return np.eye(len(components), self._axes(components))

    def _axes(self, components: pf.Array) -> int:
        if self.dimension > len(components):
            raise pf.InputError(
                f"A tour of dimension {self.dimension} needs as many components, and the data "
                f"have {len(components)}."
            )
        return self.dimension

    def checked(self, given: Any, components: pf.Array, what: str) -> pf.Array:
        basis = as_basis(given, components, what)
        if self.dimension not in (self.param.dimension.default, basis.shape[1]):
            raise pf.InputError(
                f"{what} has {basis.shape[1]} axes, but the dimension is {self.dimension}."
            )
        return basis

    def path(self, data: xr.Dataset) -> xr.Dataset:
        components = data[pf.matrix(data.isel(point=slice(1))).dims[1]].values
        variables: dict[str, Any] = {}
        coords, attrs = {"component": components}, {}
        with pf.one_thread():
            if (analysis := self._sensitivity(data)) is None:
                start = self.first_basis(components)
            else:
                values, axes = along_points(analysis, data), self._axes(components)
                start, shown = sensitive_plane(pf.matrix(data).values, values, axes)
                variables["sensitivity"], coords["point"] = ("point", values), data["point"].values
                attrs = {"observable": analysis.attrs.get("observable", ""), "r_squared": shown}
            bases = self.bases(start, components, data)
        variables["basis"] = ("frame", "component", "axis"), bases
        return pf.make("tour", variables, coords, **attrs)

    def _sensitivity(self, data: xr.Dataset) -> xr.Dataset | None:
        """The analysis whose plane is the start, if there is one."""
        if not self.observable.strip():
            return self.start if pf.kind_of(self.start) == "analysis" else None
        if self.start is not None:
            raise pf.InputError("A tour takes a start or an observable, not both.")
        return sensitivity_to(data, self.pdfs, observable=self.observable, x=self.x, q=self.q)


class MovingTour(BasisTour):
    """A tour at constant angular speed. With no dimension to spare, it is one still frame."""

    step = param.Number(
        0.01,
        bounds=(1e-4, 0.5),
        step=0.005,
        doc="The angle between one frame's plane and the next, in radians.",
    )

    def moving(self, start: pf.Array, components: pf.Array, data: xr.Dataset) -> pf.Array:
        """The path, given that there are more components than axes."""
        raise NotImplementedError

    def bases(self, start: pf.Array, components: pf.Array, data: xr.Dataset) -> pf.Array:
        still = start.shape[0] == start.shape[1]
        return start[None] if still else self.moving(start, components, data)

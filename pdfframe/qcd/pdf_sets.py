"""Sets of PDFs on a grid: their values and α_s."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr

from ..framework.errors import InputError
from ..framework.integrity import require_whole
from ..framework.kinds import Array, check, kind_of, make
from .interpolation import interpolate, interpolate_coupling, onto_grid

#: A fit has x along its points, so its grid goes by these names.
GRID_IN_FIT = {"x": "grid_x", "q": "grid_q"}


def pdfs(source: xr.Dataset) -> xr.Dataset:
    """The PDFs of a fit; PDFs themselves are returned as they are."""
    # A part of a fit's points still has the PDFs of the whole.
    if kind_of(source) != "fit":
        return check(source, "pdfs", "fit")
    if "xf" not in source.variables:
        raise InputError("This fit is of a model function, and has no PDFs.")

    def variable(name: str) -> Any:
        found = source.variables[name].to_base_variable().copy(deep=False)
        plain = {grid: own for own, grid in GRID_IN_FIT.items()}
        found.dims = [plain.get(str(dim), dim) for dim in found.dims]
        return found

    axes = {name: name for name in ("member", "flavour", "alphas_q")} | GRID_IN_FIT
    return make(
        "pdfs",
        {
            name: variable(name)
            for name in ("xf", "alphas", "delta_chi2", "member_mc", "member_mb")
            if name in source.variables
        },
        {own: variable(name) for own, name in axes.items() if name in source.variables},
        **{name: value for name, value in source.attrs.items() if name != "kind"},
    )


class GridValues:
    """Some partons of all the members of a set, by LHAPDF's rules. An absent one is zero.

    Given the `scales` that will be asked for, it reads only the knots around them.
    """

    def __init__(self, grid: xr.Dataset, partons: Sequence[int], scales: Any = ()) -> None:
        for dim in "x", "q":
            require_whole(grid, dim, "Values beyond its new edges would be guesses.")
        self.x, self.q = grid["x"].values, grid["q"].values
        if (np.diff(self.x) < 0).any() or (np.diff(self.q) < 0).any():
            raise InputError("The knots of these PDFs must rise in x and Q. Sort them again.")
        present = grid["flavour"].values.tolist()
        if not set(partons) <= set(present):
            require_whole(grid, "flavour", "That may have removed what is asked for.")
        self._held = np.isin(partons, present)
        near = _knots_around(self.q, scales)
        self.q, table = self.q[near], grid.variables["xf"][..., near].values
        table = table[:, [present.index(n) for n in partons if n in present]]
        self._table = np.ascontiguousarray(table.transpose(2, 3, 1, 0))
        self._extrapolator = grid.attrs.get("extrapolator", "continuation")
        self._interpolator = grid.attrs.get("interpolator", "logcubic")
        self._floor = {1: 0.0, 2: 1e-10}.get(int(grid.attrs.get("force_positive", 0)))

    def at(self, x: Array, q: Array) -> Array:
        """x f (point, parton, member)."""
        x, q = (
            onto_grid(self.x, x, "x", self._extrapolator),
            onto_grid(self.q, q, "Q", self._extrapolator),
        )
        *knots, held, members = self._table.shape
        table = self._table.reshape(*knots, held * members)
        values = interpolate(table, self.x, self.q, x, q, self._interpolator)
        if self._floor is not None:
            np.maximum(values, self._floor, out=values)
        values = values.reshape(len(x), held, members)
        if self._held.all():
            return values
        every = np.zeros((len(x), len(self._held), members))
        every[:, self._held] = values
        return every


def _knots_around(knots: Array, at: Any) -> slice:
    """A cubic needs two on each side. Beyond the grid, an error must name its true ends."""
    if not (len(at) and knots[0] <= at.min() and at.max() <= knots[-1]):
        return slice(None)
    low, high = np.searchsorted(knots, [at.min(), at.max()], side="right")
    return slice(max(min(low, len(knots) - 2) - 2, 0), high + 2)


def alphas(source: xr.Dataset, q: Any = 91.1876) -> xr.DataArray:
    """The set's own α_s at Q in GeV, for every member."""
    grid = pdfs(source)
    if "alphas" not in grid:
        raise InputError("These PDFs come with no table of α_s.")
    (q,) = along_point(q)
    check_scales(q.values.ravel())
    check_within_fit(source, "Q", q.values.ravel(), *grid["alphas_q"].values[[0, -1]])
    values = interpolate_coupling(grid["alphas"].values, grid["alphas_q"].values, q.values.ravel())
    coords = {"member": grid["member"].variable, **q.coords}
    return xr.DataArray(
        values.reshape(len(values), *q.shape), coords, ("member", *q.dims), "alphas"
    )


def check_scales(q: Array) -> None:
    if not (good := np.isfinite(q) & (q > 0)).all():
        raise InputError(f"Q must be positive, but it is {q[~good][0]:g}.")


def check_within_fit(source: xr.Dataset, name: str, at: Array, low: float, high: float) -> None:
    outside = (at < low * (1 - 1e-9)) | (at > high * (1 + 1e-9))
    if "parameters" in source.variables and outside.any():
        raise InputError(
            f"This fit gives that for {name} from {low:.6g} to {high:g}, not {at[outside][0]:g}."
        )


def along_point(*arguments: Any) -> list[xr.DataArray]:
    lengths = {len(a) for a in arguments if np.ndim(a) and not isinstance(a, xr.DataArray)}
    if len(lengths) > 1 or any(np.ndim(a) > 1 and not hasattr(a, "dims") for a in arguments):
        raise InputError("Plain arrays of x and q must be 1-D and equally long; or use DataArrays.")
    return [
        a.astype(float)
        if isinstance(a, xr.DataArray)
        else xr.DataArray(np.asarray(a, float), dims=["point"][: np.ndim(a)])
        for a in arguments
    ]

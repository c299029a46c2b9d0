"""Sets of PDFs on a grid: their values and α_s."""

from typing import Any

import numpy as np
import xarray as xr

from ..framework.errors import InputError, unknown
from ..framework.kinds import Array, check, make
from .interpolation import interpolate, interpolate_coupling, onto_grid
from .x_grid import X_MAX, X_MIN

_QUARKS = {"d": 1, "u": 2, "s": 3, "c": 4, "b": 5, "t": 6}
#: Each named flavour or combination, as weights by PDG number.
FLAVOUR_NAMES: dict[str, dict[int, int]] = {
    "g": {21: 1},
    "uv": {2: 1, -2: -1},
    "dv": {1: 1, -1: -1},
    **{name: {number: 1} for name, number in _QUARKS.items()},
    **{f"{name}bar": {-number: 1} for name, number in _QUARKS.items()},
    "uv+dv": {2: 1, -2: -1, 1: 1, -1: -1},
    "dbar-ubar": {-1: 1, -2: -1},
    "singlet": {sign * number: 1 for number in _QUARKS.values() for sign in (1, -1)},
    "photon": {22: 1},
}
#: Quarks, leptons and bosons.
_PDG_NUMBERS = {
    str(n) for n in (*range(-6, 7), *range(11, 17), *range(-16, -10), *range(21, 26), -24)
}
#: Points are taken in blocks of about this many values, which bounds the working memory.
_BLOCK_VALUES = 250_000
#: A fit has x along its points, so its grid goes by these names.
GRID_IN_FIT = {"x": "grid_x", "q": "grid_q"}


def pdfs(source: xr.Dataset) -> xr.Dataset:
    """The PDFs of a fit; PDFs themselves are returned as they are."""
    if check(source, "pdfs", "fit").attrs["kind"] == "pdfs":
        return source
    if "xf" not in source.variables:
        raise InputError("This fit is of a model function, and has no PDFs.")

    def variable(name: str) -> Any:
        found = source.variables[name]
        plain = {grid: own for own, grid in GRID_IN_FIT.items()}
        return [plain.get(str(dim), dim) for dim in found.dims], found.data, found.attrs

    axes = {name: name for name in ("member", "flavour", "alphas_q")} | GRID_IN_FIT
    return make(
        "pdfs",
        {
            name: variable(name)
            for name in ("xf", "alphas", "delta_chi2")
            if name in source.variables
        },
        {own: variable(name) for own, name in axes.items() if name in source.variables},
        **{name: value for name, value in source.attrs.items() if name != "kind"},
    )


def flavour_weights(flavour: int | str) -> dict[int, int]:
    """A PDG number (0 is the gluon too) or a name in `FLAVOUR_NAMES`, as weights by number."""
    text = str(flavour).strip().lower()
    if text in FLAVOUR_NAMES:
        return FLAVOUR_NAMES[text]
    if text in _PDG_NUMBERS:
        return {int(text) or 21: 1}
    raise unknown("flavour", flavour, FLAVOUR_NAMES)


def evaluate(source: xr.Dataset, flavour: Any = 21, x: Any = 0.01, q: Any = 100.0) -> xr.DataArray:
    """x f(x, Q) of every member, with Q in GeV, as LHAPDF computes it.

    `flavour` is a PDG number, a name, a ratio like "d/u", or a list of these. Plain arrays of
    `x` and `q` pair up along `point`; DataArrays broadcast by their dimensions.
    A set is continued beyond its grid. A fit is not, and gives no ratio above `pf.X_MAX`.
    """
    grid = pdfs(source)
    x, q = xr.broadcast(*_along_point(x, q))
    xs, qs = x.values.ravel(), q.values.ravel()
    if not ((xs > 0) & (xs <= 1)).all():
        raise InputError(f"x must lie in (0, 1], but it is {xs[~((xs > 0) & (xs <= 1))][0]:g}.")
    _check_scales(qs)
    several = np.ndim(flavour) > 0
    wanted = np.asarray(flavour, object).ravel().tolist()
    ratios = [_ratio_of(name) for name in wanted]
    _check_within_fit(source, "Q", qs, *grid["q"].values[[0, -1]])
    # Towards x = 1 the PDFs fall below the error of interpolation, which only a ratio shows.
    _check_within_fit(source, "x", xs, X_MIN, X_MAX if 2 in map(len, ratios) else 1)
    values = _combinations(grid, ratios, xs, qs)
    values = values.transpose(2, 0, 1) if several else values[0].T
    return xr.DataArray(
        values.reshape(*values.shape[:-1], *x.shape),
        dims=("member", *(["flavour"] if several else []), *x.dims),
        coords={"member": grid["member"].values, **x.coords}
        | ({"flavour": wanted} if several else {}),
        name="xf",
    )


def _ratio_of(flavour: int | str) -> list[dict[int, int]]:
    """The weights of the numerator, and of the denominator if there is one."""
    return [flavour_weights(part) for part in str(flavour).split("/", 1)]


def _combinations(
    grid: xr.Dataset, ratios: list[list[dict[int, int]]], x: Array, q: Array
) -> Array:
    """(combination, point, member). Each parton is interpolated once, with shared weights."""
    present = grid["flavour"].values.tolist()
    needed = [n for n in present if any(n in weights for ratio in ratios for weights in ratio)]
    x_knots, q_knots, members = grid["x"].values, grid["q"].values, grid.sizes["member"]
    extrapolator = grid.attrs.get("extrapolator", "continuation")
    x, q = onto_grid(x_knots, x, "x", extrapolator), onto_grid(q_knots, q, "Q", extrapolator)
    table = grid["xf"].values[:, [present.index(number) for number in needed]].transpose(2, 3, 1, 0)
    table = np.ascontiguousarray(table).reshape(len(x_knots), len(q_knots), len(needed) * members)
    floor = {1: 0.0, 2: 1e-10}.get(int(grid.attrs.get("force_positive", 0)))
    result = np.empty((len(ratios), len(x), members))
    step = _BLOCK_VALUES // max(table.shape[-1], 16) + 1
    for block in (slice(start, start + step) for start in range(0, len(x), step)):
        values = interpolate(table, x_knots, q_knots, x[block], q[block])
        if floor is not None:
            np.maximum(values, floor, out=values)
        partons = {n: values[:, i * members : (i + 1) * members] for i, n in enumerate(needed)}
        for out, ratio in zip(result, ratios, strict=True):
            above, *below = (sum(w * partons.get(n, 0.0) for n, w in p.items()) for p in ratio)
            with np.errstate(divide="ignore", invalid="ignore"):
                out[block] = np.divide(above, below[0]) if below else above
    return result


def alphas(source: xr.Dataset, q: Any = 91.1876) -> xr.DataArray:
    """The set's own α_s at Q in GeV, for every member."""
    grid = pdfs(source)
    if "alphas" not in grid:
        raise InputError("These PDFs come with no table of α_s.")
    (q,) = _along_point(q)
    _check_scales(q.values.ravel())
    _check_within_fit(source, "Q", q.values.ravel(), *grid["alphas_q"].values[[0, -1]])
    values = interpolate_coupling(grid["alphas"].values, grid["alphas_q"].values, q.values.ravel())
    coords = {"member": grid["member"].values, **q.coords}
    return xr.DataArray(
        values.reshape(len(values), *q.shape), coords, ("member", *q.dims), "alphas"
    )


def _check_scales(q: Array) -> None:
    if not (good := np.isfinite(q) & (q > 0)).all():
        raise InputError(f"Q must be positive, but it is {q[~good][0]:g}.")


def _check_within_fit(source: xr.Dataset, name: str, at: Array, low: float, high: float) -> None:
    outside = (at < low * (1 - 1e-9)) | (at > high)
    if "parameters" in source.variables and outside.any():
        raise InputError(
            f"This fit gives that for {name} from {low:.6g} to {high:g}, not {at[outside][0]:g}."
        )


def _along_point(*arguments: Any) -> list[xr.DataArray]:
    lengths = {len(a) for a in arguments if np.ndim(a) and not isinstance(a, xr.DataArray)}
    if len(lengths) > 1 or any(np.ndim(a) > 1 and not hasattr(a, "dims") for a in arguments):
        raise InputError("Plain arrays of x and q must be 1-D and equally long; or use DataArrays.")
    return [
        a.astype(float)
        if isinstance(a, xr.DataArray)
        else xr.DataArray(np.asarray(a, float), dims=["point"][: np.ndim(a)])
        for a in arguments
    ]

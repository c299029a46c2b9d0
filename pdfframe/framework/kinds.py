"""The kinds of dataset that pass between steps, and their schemas."""

from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from .errors import InputError, unknown
from .integrity import require_whole, sealed

Array = NDArray[Any]

_MEASUREMENTS = {
    "value": ("point",),
    "uncorrelated_add": ("point",),
    "uncorrelated_mult": ("point",),
    "correlated": ("point", "source"),
    "multiplicative": ("source",),
    "dataset": ("point",),
    "experiment": ("point",),
}

SCHEMAS: dict[str, dict[str, tuple[str, ...]]] = {
    "measurements": _MEASUREMENTS,
    "pdfs": {
        "xf": ("member", "flavour", "x", "q"),
        "flavour": ("flavour",),
        "x": ("x",),
        "q": ("q",),
    },
    "fit": {
        **_MEASUREMENTS,
        "chi2": (),
        "prediction": ("point",),
        "residual": ("point",),
        "member_prediction": ("member", "point"),
        "member_residual": ("member", "point"),
    },
    "responses": {"delta": ("point", "direction"), "experiment": ("point",)},
    "table": {"features": ("point", "feature")},
    "projection": {"score": ("point", "component")},
    "tour": {"basis": ("frame", "component", "axis")},
    "analysis": {},
}

_LONGEST_PADDED = 200
_OF_PDFS = {"alphas": ("member", "alphas_q"), "delta_chi2": ("member",)}
_OPTIONAL = {
    "pdfs": _OF_PDFS,
    "fit": {
        **_OF_PDFS,
        "xf": ("member", "flavour", "grid_x", "grid_q"),
        "member_parameters": ("member", "parameter"),
        "prior_share": ("member",),
        "nuisance": ("source",),
        "penalty": (),
        **dict.fromkeys(("parameters", "parameter_error", "varied"), ("parameter",)),
        **dict.fromkeys(("uncorrelated", "shift"), ("point",)),
    },
}
_PART_OF_A_FIT = (
    "Its χ² and errors hold for the whole. For a part, use pf.chi2_by, slice the variables that "
    "you need, or fit again with include= or points=."
)

_MATRICES = {"responses": "delta", "table": "features", "projection": "score"}
MATRIX_KINDS = tuple(_MATRICES)


def kind_of(thing: object) -> str | None:
    """The kind of a dataset, "view" for a viewer, and None for anything else."""
    if isinstance(thing, xr.Dataset):
        return str(thing.attrs["kind"]) if "kind" in thing.attrs else None
    return "view" if getattr(thing, "role", None) == "viewer" else None


def check(dataset: Any, *kinds: str) -> xr.Dataset:
    """Return `dataset` if it follows its schema and is one of `kinds` (any, if none is given).

    Variables that `where` or `concat` spread along further dimensions come back as they were.
    """
    wanted = " or ".join(kinds or SCHEMAS)
    kind = kind_of(dataset)
    if kind == "view" or dataset is None:
        raise InputError(f"Expected a dataset of kind {wanted}, but got {kind and 'a view'}.")
    if not isinstance(dataset, xr.Dataset) or kind is None:
        raise InputError(
            f"Expected a dataset of kind {wanted}, but got a {type(dataset).__name__} with no "
            "'kind' attribute. pf.load converts files, tables and arrays."
        )
    if kind not in SCHEMAS:
        raise unknown("kind of dataset", kind, SCHEMAS)
    if kinds and kind not in kinds:
        raise InputError(f"Expected a dataset of kind {wanted}, but this one is of kind {kind}.")
    optional = {name: dims for name, dims in _OPTIONAL.get(kind, {}).items() if name in dataset}
    for name, dims in (SCHEMAS[kind] | optional).items():
        if name not in dataset.variables:
            raise InputError(f"A dataset of kind {kind} needs a variable {name!r} along {dims}.")
        if dataset.variables[name].dims != dims:
            dataset = dataset.assign({name: _gathered(dataset, name, dims)})
    if "multiplicative" in SCHEMAS[kind] and dataset.variables["multiplicative"].dtype != bool:
        raise InputError(
            "Arithmetic on a whole dataset also changes its errors and flags. Change the variables "
            "that you mean: data.assign(value=2 * data.value)."
        )
    if "point" in dataset.dims:
        _check_identities(dataset)
    for dim in ("point", "source", "parameter") if kind == "fit" else ():
        require_whole(dataset, dim, _PART_OF_A_FIT)
    return dataset


def _gathered(dataset: xr.Dataset, name: str, dims: tuple[str, ...]) -> xr.Variable:
    """The variable along `dims`, if it merely repeats itself along any others."""
    variable = dataset.variables[name]
    others = {dim: 0 for dim in variable.dims if dim not in dims}
    if set(dims) <= set(variable.dims) and all(variable.sizes[dim] for dim in others):
        first = variable.isel(others).transpose(*dims)
        if not others or (variable == first).all():
            return first.astype(bool) if name in ("multiplicative", "varied") and others else first
    kind = dataset.attrs["kind"]
    hint = " Pass drop=True to `where`, and join sets with pf.combine." * bool(others)
    raise InputError(
        f"{name!r} in a {kind} dataset must lie along {dims}, not {variable.dims}.{hint}"
    )


def _check_identities(dataset: xr.Dataset) -> None:
    if "point" not in dataset.indexes:
        raise InputError("Points need identities: give the dataset a 'point' coordinate.")
    points = dataset.indexes["point"]
    if not points.is_unique:
        raise InputError(f"Point {points[points.duplicated()][0]!r} occurs more than once.")


def make(kind: str, variables: Any, coords: Any = None, **attrs: Any) -> xr.Dataset:
    """Build and check a dataset of the given kind."""
    return sealed(check(xr.Dataset(variables, coords, {"kind": kind, **attrs})))


def matrix(dataset: xr.Dataset) -> xr.DataArray:
    """The finite (point, variable) numbers of responses, a table or a projection."""
    dataset = check(dataset, *MATRIX_KINDS)
    numbers = dataset[_MATRICES[dataset.attrs["kind"]]]
    if numbers.size == 0:
        raise InputError(f"The dataset is empty: its shape is {numbers.shape}.")
    values = numbers.values
    with np.errstate(all="ignore"):
        # A sum is finite only if its terms are, and BLAS forms it several times sooner.
        plain = (
            values.size > 1_000_000
            and np.isfinite(np.ones(len(values), values.dtype) @ values).all()
        )
    if not plain and not (finite := np.isfinite(values)).all():
        row, column = np.argwhere(~finite)[0]
        raise InputError(
            f"Point {numbers['point'].values[row]} has the value {numbers.values[row, column]} "
            f"in {numbers.dims[1]} {numbers[numbers.dims[1]].values[column]}."
        )
    return numbers


def point_coords(dataset: xr.Dataset) -> xr.Coordinates:
    """The identities and metadata of the points, to carry into a derived dataset."""
    others = [name for name, coord in dataset.coords.items() if coord.dims != ("point",)]
    return dataset.coords.to_dataset().drop_vars(others).coords


def labels(dataset: xr.Dataset) -> list[str]:
    """Names of the metadata that lie along `point`."""
    return [str(name) for name in point_coords(dataset) if name != "point"]


def as_text(values: Array) -> Array:
    """Text of one width, unless one long entry would then set the memory of all."""
    if values.dtype.kind not in "OT":
        return values.astype(str, copy=False)
    texts = [str(value) for value in values.ravel().tolist()]
    wide = max(map(len, texts), default=0) > _LONGEST_PADDED
    return np.array(texts, object if wide else str).reshape(values.shape)

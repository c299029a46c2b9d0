"""Building, checking, combining and cutting measurements."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import param
import xarray as xr
from numpy.typing import ArrayLike

from ..framework.errors import InputError, unknown
from ..framework.kinds import Array, check, kind_of, labels, make
from ..framework.plugin import Options
from ..framework.provenance import stamp

PROTON_MASS = 0.938272


def measurements(
    value: ArrayLike,
    uncorrelated: ArrayLike = 0.0,
    *,
    uncorrelated_mult: ArrayLike = 0.0,
    additive: Mapping[str, ArrayLike] | None = None,
    multiplicative: Mapping[str, ArrayLike] | None = None,
    dataset: ArrayLike = "data",
    where: Callable[[int], str] | None = None,
    **metadata: ArrayLike,
) -> xr.Dataset:
    """Measurements from arrays. All errors are absolute, and scalars apply to every point.

    `additive` and `multiplicative` map the names of correlated sources to their shifts; sets
    that use one name are correlated. `metadata` lie along `point`. A theory needs `x`, `q2`,
    `process`, `observable` and `target`, and for a cross section `y` and `lepton`.
    `where(i)` says where point i was written, for error messages.
    """
    size = np.size(value)
    if size == 0:
        raise InputError("There are no measurements.")

    def column(name: str, values: Any, dtype: Any = None) -> Array:
        try:
            array = np.asarray(values, dtype)
        except (ValueError, TypeError) as error:
            raise InputError(f"{name} must be one number for each point: {error}.") from None
        if array.shape not in ((), (size,)):
            found = " × ".join(map(str, array.shape))
            raise InputError(f"{name} has {found} entries for {size} points.")
        return np.broadcast_to(array.astype(str) if array.dtype.kind == "O" else array, size).copy()

    additive, multiplicative = additive or {}, multiplicative or {}
    if both := additive.keys() & multiplicative.keys():
        raise InputError(f"The source {min(both)!r} is both additive and multiplicative.")
    sources = {**additive, **multiplicative}
    shifts = np.empty((size, len(sources)))
    for number, (name, values) in enumerate(sources.items()):
        shifts[:, number] = column(name, values, float)
    if taken := metadata.keys() & {"source", "uncorrelated_add", "correlated"}:
        raise InputError(f"The name {min(taken)!r} is taken; give that label another.")
    # Beside Q², these are kinematics. Elsewhere x and y may be anything.
    types = dict.fromkeys(("x", "q2", "y"), float) if "q2" in metadata else {}
    along = {name: column(name, values, types.get(name)) for name, values in metadata.items()}
    along["dataset"] = column("dataset", dataset, str)
    along["experiment"] = along.get("experiment", along["dataset"]).astype(str)
    along.setdefault("row", np.arange(size))
    along.setdefault(
        "point", np.char.add(np.char.add(along["dataset"], ":"), along["row"].astype(str))
    )
    data = make(
        "measurements",
        {
            "value": ("point", column("value", value, float)),
            "uncorrelated_add": ("point", column("uncorrelated", uncorrelated, float)),
            "uncorrelated_mult": ("point", column("uncorrelated_mult", uncorrelated_mult, float)),
            "correlated": (("point", "source"), shifts),
            "multiplicative": ("source", np.arange(len(sources)) >= len(additive)),
        },
        {"source": np.array(list(sources), str), **{k: ("point", v) for k, v in along.items()}},
    )
    check_values(data, where)
    return data


def check_values(data: xr.Dataset, where: Callable[[int], str] | None = None) -> None:
    """Refuse the first number that no measurement can have."""

    def require(good: Array, values: Array, rule: str) -> None:
        if not good.all():
            row = int(np.argmin(good))
            place = where(row) if where else f"Point {data['point'].values[row]}"
            raise InputError(f"{place}: {rule}, but it is {values[row]:g}.")

    value, added, scaled, shifts = (
        data.variables[name].values
        for name in ("value", "uncorrelated_add", "uncorrelated_mult", "correlated")
    )
    require(np.isfinite(value), value, "the value must be a number")
    for error in added, scaled:
        require(np.isfinite(error) & (error >= 0), error, "an uncorrelated error must be positive")
    require(added + scaled > 0, added, "the uncorrelated error must be positive")
    total = shifts.sum(axis=1)
    require(np.isfinite(total), total, "each correlated error must be a number")
    if "q2" in data.variables:
        q2 = data.variables["q2"].values
        require(np.isfinite(q2) & (q2 > 0), q2, "Q² must be positive")
        if "x" in data.variables:
            x = data.variables["x"].values
            require((x > 0) & (x <= 1), x, "x must lie in (0, 1]")
        if "y" in data.variables:
            y = data.variables["y"].values
            require(np.isnan(y) | ((y >= 0) & (y <= 1)), y, "y must lie in [0, 1]")


def combine(parts: Sequence[xr.Dataset]) -> xr.Dataset:
    """Join measurements. Sources of one name become one source."""
    return stamp(joined(parts), "load", list(parts), None, {})


def joined(parts: Sequence[xr.Dataset]) -> xr.Dataset:
    """`combine`, with no record of where the parts came from."""
    if not parts:
        raise InputError("There is nothing to combine.")
    parts = [check(part, "measurements") for part in parts]
    scales: dict[str, bool] = {}
    for part in parts:
        for name, scaled in zip(part["source"].values, part["multiplicative"].values, strict=True):
            if scales.setdefault(str(name), scaled) != scaled:
                raise InputError(f"The source {name} is additive in one set but not in another.")
    columns = {name: number for number, name in enumerate(scales)}
    ends = np.cumsum([part.sizes["point"] for part in parts])
    shifts = np.zeros((ends[-1], len(columns)))
    for part, end in zip(parts, ends, strict=True):
        own = [columns[name] for name in part["source"].values]
        shifts[end - part.sizes["point"] : end, own] = part["correlated"].values

    def column(name: str) -> tuple[str, Array]:
        pieces = [part.variables[name].values if name in part.variables else None for part in parts]
        text = any(piece is not None and piece.dtype.kind in "OUT" for piece in pieces)
        filled = [
            np.full(part.sizes["point"], "" if text else np.nan) if piece is None else piece
            for part, piece in zip(parts, pieces, strict=True)
        ]
        return "point", np.concatenate([piece.astype(str) if text else piece for piece in filled])

    points = pd.Index(column("point")[1])
    if not points.is_unique:
        raise InputError(
            f"Point {points[points.duplicated()][0]} is in two of the sets. Load a set once, or "
            "give each a name of its own with dataset=."
        )
    names = dict.fromkeys(name for part in parts for name in ["point", *labels(part)])
    return make(
        "measurements",
        {
            **{name: column(name) for name in ("value", "uncorrelated_add", "uncorrelated_mult")},
            "correlated": (("point", "source"), shifts),
            "multiplicative": ("source", np.array(list(scales.values()), bool)),
        },
        {"source": np.array(list(scales), str), **{name: column(name) for name in names}},
    )


def total_error(data: xr.Dataset) -> xr.DataArray:
    """All errors of each point in quadrature."""
    correlated = (data["correlated"] ** 2).sum("source")
    variance = data["uncorrelated_add"] ** 2 + data["uncorrelated_mult"] ** 2 + correlated
    return (variance**0.5).rename("total_error")


class Cuts(Options):
    """Which points to keep."""

    key = "cut"
    q2_min = param.Number(None, bounds=(0, None), label="Q² min (GeV²)", doc="Least Q², in GeV².")
    w2_min = param.Number(None, bounds=(0, None), label="W² min (GeV²)", doc="Least W², in GeV².")
    include = param.List(doc="Experiments, datasets or groups to keep; all, if empty.")
    exclude = param.List(doc="Experiments, datasets or groups to leave out.")
    points = param.List(doc="Identities of the points to keep; all, if empty.")
    without = param.List(doc="Identities of points to leave out.")

    def keeps(self, data: xr.Dataset) -> Array:
        """Whether each point passes."""
        keep = np.ones(data.sizes["point"], bool)
        if self.q2_min is not None:
            keep &= _kinematic(data, "q2") >= self.q2_min
        if self.w2_min is not None:
            x, q2 = _kinematic(data, "x"), _kinematic(data, "q2")
            keep &= q2 * (1 - x) / x + PROTON_MASS**2 >= self.w2_min
        if self.include:
            keep &= _belongs(data, self.include)
        if self.exclude:
            keep &= ~_belongs(data, self.exclude)
        if self.points:
            keep &= _listed(data, self.points)
        if self.without:
            keep &= ~_listed(data, self.without)
        if not keep.any():
            raise InputError("No point is left after the cuts.")
        return keep


def _kinematic(data: xr.Dataset, name: str) -> Array:
    if name not in data.variables:
        raise InputError(f"Cuts on Q² and W² need x and q2, and this dataset lacks {name}.")
    return data.variables[name].values


def _belongs(data: xr.Dataset, names: list[Any]) -> Array:
    groupings = [name for name in ("experiment", "dataset", "group") if name in data.variables]
    columns = [data.variables[name].values.astype(str) for name in groupings]
    known = set().union(*(column.tolist() for column in columns))
    wanted = []
    for name in map(str, names):
        alike = [name] if name in known else [k for k in known if k.casefold() == name.casefold()]
        if len(alike) != 1:
            raise unknown("experiment or dataset", name, sorted(known))
        wanted += alike
    return np.any([np.isin(column, wanted) for column in columns], axis=0)


def _listed(data: xr.Dataset, points: list[Any]) -> Array:
    rows = data.indexes["point"].astype(str).get_indexer([str(point) for point in points])
    if (rows < 0).any():
        raise InputError(f"The dataset has no point {points[int(np.argmin(rows))]!r}.")
    listed = np.zeros(data.sizes["point"], bool)
    listed[rows] = True
    return listed


def subset(data: xr.Dataset, keep: Array) -> xr.Dataset:
    """The points marked in `keep`, without the sources that touched only the others."""
    kept = data.isel(point=np.flatnonzero(keep))
    if kind_of(kept) not in ("measurements", "fit"):
        return kept
    touches = data.variables["correlated"].values != 0
    used = touches[keep].any(axis=0) | ~touches.any(axis=0)
    return kept if used.all() else kept.isel(source=np.flatnonzero(used))


def cut(data: xr.Dataset, /, **options: Any) -> xr.Dataset:
    """Keep some points of measurements, responses, a table or a projection; see `pf.Cuts`."""
    check(data, "measurements", "responses", "table", "projection")
    cuts = Cuts(**options)
    given = {name: value for name, value in cuts.options().items() if name in options}
    return stamp(subset(data, cuts.keeps(data)), "cut", data, None, given)

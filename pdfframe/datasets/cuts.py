"""Choosing points."""

from copy import copy
from typing import Any, ClassVar

import numpy as np
import param
import xarray as xr

from ..framework.errors import InputError, unknown
from ..framework.kinds import Array, as_text, check, kind_of
from ..framework.provenance import stamp
from ..framework.registry import registry
from ..qcd.process import WithProcessOptions, by_process, governed
from .catalog import catalog
from .io import load

_GROUPINGS = ("experiment", "dataset", "group", "title")


class Cuts(WithProcessOptions):
    """Which points to keep."""

    key = "cut"
    places: ClassVar[tuple[str, ...]] = ("cut",)
    include = param.List(
        doc="Experiments, datasets, groups or catalog entries to keep; all, if empty."
    )
    exclude = param.List(doc="Experiments, datasets, groups or catalog entries to leave out.")
    points = param.List(doc="Identities of the points to keep; all, if empty.")
    without = param.List(doc="Identities of points to leave out.")

    @classmethod
    def of_processes(cls) -> dict[str, Any]:
        """A fit has each process's default cuts, but `pf.cut` has none."""
        options = super().of_processes()
        if cls is Cuts:
            options = {name: copy(option) for name, option in options.items()}
            for option in options.values():
                option.default = None
        return options

    def keeps(self, data: xr.Dataset) -> Array:
        """Whether each point passes. A process's cuts spare the points of other processes."""
        keep, claims = np.ones(data.sizes["point"], bool), by_process(data)
        for kind in registry().plugins("process").values():
            if any(getattr(self, name, None) is not None for name in kind.cut_options):
                for rows, passes in governed(kind, claims, data, kind.given(self).keeps):
                    keep[rows] &= passes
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


def _belongs(data: xr.Dataset, names: list[Any]) -> Array:
    columns = [as_text(data.variables[n].values) for n in _GROUPINGS if n in data.variables]
    known = set().union(*(column.tolist() for column in columns))
    wanted = []
    for name in map(str, names):
        alike = [name] if name in known else [k for k in known if k.casefold() == name.casefold()]
        listed = known.intersection(_datasets_of(name.casefold())) if not alike else ()
        if len(alike) != 1 and not listed:
            raise unknown("experiment or dataset", name, sorted(known))
        wanted += [*alike, *listed]
    return np.any([np.isin(column, wanted) for column in columns], axis=0)


def _datasets_of(name: str) -> list[str]:
    """The labels `dataset` of what a catalog entry holds."""
    entry = {key.casefold(): entry for key, entry in catalog().entries.items()}.get(name)
    if entry is None or entry.kind != "measurements":
        return []
    return np.unique(load(entry.name)["dataset"]).tolist()


def _listed(data: xr.Dataset, points: list[Any]) -> Array:
    rows = data.indexes["point"].astype(str).get_indexer([str(point) for point in points])
    if (rows < 0).any():
        raise InputError(f"The dataset has no point {points[int(np.argmin(rows))]!r}.")
    listed = np.zeros(data.sizes["point"], bool)
    listed[rows] = True
    return listed


def subset(data: xr.Dataset, keep: Array) -> xr.Dataset:
    """The points marked in `keep`, without the sources that touched only the others."""
    if keep.all():
        return data
    chosen = {"point": np.flatnonzero(keep)}
    if kind_of(data) != "measurements":
        return data.isel(chosen)
    shifts = data.variables["correlated"].values
    kept, others = shifts[keep], np.ones(shifts.shape[1], bool)
    unused = np.flatnonzero(~kept.any(axis=0))
    others[unused] = ~shifts[:, unused].any(axis=0)
    if not others.all():
        chosen["source"], kept = np.flatnonzero(others), kept.compress(others, axis=1)
    # xarray would take rows and columns at once, which is several times slower.
    return data.drop_vars("correlated").isel(chosen).assign(correlated=(("point", "source"), kept))


def cut(data: xr.Dataset, /, **options: Any) -> xr.Dataset:
    """Keep some points of measurements, responses, a table or a projection.

    - `include`, `exclude`: names of experiments, datasets, groups or catalog entries.
    - `points`, `without`: identities of points.
    - The cuts of each process, such as `q2_min`; see `pf.Cuts`. None applies by default.
    """
    data = check(data, "measurements", "responses", "table", "projection")
    cuts = Cuts(**options)
    given = {name: value for name, value in cuts.options().items() if name in options}
    return stamp(subset(data, cuts.keeps(data)), "cut", data, None, given)

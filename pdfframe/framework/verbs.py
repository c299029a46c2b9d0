"""The verbs that run one plugin on one dataset."""

from collections.abc import Container
from typing import Any

import numpy as np
import xarray as xr

from .errors import InputError, unknown
from .kinds import MATRIX_KINDS, check, make, matrix, point_coords
from .provenance import stamp
from .registry import create, registry
from .viewer import Link, Viewer


def reduce(data: xr.Dataset, using: Any = None, /, **options: Any) -> xr.Dataset:
    """Reduce responses, a table or a projection to a projection.

    - `data`: the dataset to reduce.
    - `using`: a reducer or its key; by default the default one.
    - `options`: that reducer's, as `pdfframe plugins KEY` lists them.
    """
    data = check(data, *MATRIX_KINDS)
    reducer = create("reducer", using, **options)
    result = reducer.reduce(data)
    if not isinstance(result, xr.Dataset):
        scores = np.asarray(result)
        if scores.ndim != 2 or len(scores) != data.sizes["point"]:
            raise InputError(f"{reducer.key} must return one row a point, not {scores.shape}.")
        names = [f"{reducer.key} {number + 1}" for number in range(scores.shape[1])]
        result = make("projection", {"score": (("point", "component"), scores)}, point_coords(data))
        result = result.assign_coords(component=names)
    result = check(result, "projection").assign_attrs(reducer=reducer.key)
    return stamp(result, "reduce", data, reducer.key, reducer.options(), reducer.libraries)


def tour(data: xr.Dataset, using: Any = None, /, **options: Any) -> xr.Dataset:
    """A path of projections of responses, a table or a projection.

    - `data`: the dataset to tour.
    - `using`: a tour or its key; by default the default one.
    - `options`: that tour's, as `pdfframe plugins KEY` lists them.
    """
    data = check(data)
    numbers = matrix(data)
    planner = create("tour", using, **options)
    result = planner.path(data)
    if not isinstance(result, xr.Dataset):
        components = {"component": numbers[numbers.dims[1]].values}
        result = make("tour", {"basis": (("frame", "component", "axis"), result)}, components)
    return stamp(
        check(result, "tour"), "tour", data, planner.key, planner.options(), planner.libraries
    )


def analyse(data: xr.Dataset, using: Any, /, **options: Any) -> xr.Dataset:
    """Run an analysis, such as a sensitivity or a Lagrange scan.

    - `data`: a dataset of a kind that the analysis takes.
    - `using`: an analysis or its key; `pdfframe plugins analysis` lists them.
    - `options`: that analysis's, as `pdfframe plugins KEY` lists them.
    """
    analysis = create("analysis", using, **options)
    result = check(analysis.analyse(check(data, *analysis.kinds)))
    result = result.assign_attrs(analysis=analysis.key)
    return stamp(result, "analyse", data, analysis.key, analysis.options(), analysis.libraries)


def link(**state: Any) -> Link:
    """State for views to share, as their option `link`: selection, pinned fit, theme, colours."""
    for name in state:
        if name not in Link.param:
            raise unknown("option of a link", name, Link.param)
    try:
        return Link(**state)
    except ValueError as error:
        raise InputError(f"Bad option for a link: {error}") from None


def viewers_for(data: xr.Dataset, without: Container[Any] = ()) -> list[Any]:
    """The viewer classes that can show a dataset, the most fitting first."""
    able = []
    for viewer in registry().plugins("viewer").values():
        with registry().reporting(f"viewer {viewer.key}"):
            able += [viewer] if viewer not in without and viewer.accepts(data) else []
    return sorted(able, key=lambda viewer: viewer.order)


def view(data: xr.Dataset, using: Any = None, /, **options: Any) -> Viewer:
    """A view of a dataset. It shows in a notebook, is `.servable()`, and can be saved.

    - `data`: the dataset to show.
    - `using`: a viewer or its key; by default the first of `pf.viewers_for(data)`.
    - `options`: that viewer's, as `pdfframe plugins KEY` lists them.
    """
    able = viewers_for(data := check(data))
    wanted = registry().get("viewer", using) if isinstance(using, str) else using
    chosen = wanted or next(iter(able), None)
    if chosen is None or not chosen.accepts(data):
        raise InputError(
            f"{chosen.key + ' cannot' if chosen else 'No viewer can'} show this "
            f"{data.attrs['kind']} dataset. Those that can: "
            f"{', '.join(viewer.key for viewer in able) or 'none'}."
        )
    return create("viewer", chosen, data=data, **options)

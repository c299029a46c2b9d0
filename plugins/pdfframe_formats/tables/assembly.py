"""The dataset, from values, absolute errors and labels."""

from typing import Any

import numpy as np
import xarray as xr

import pdfframe as pf

from ..sheets.sheet import Sheet
from .errors import Error, in_quadrature

_LONGEST_NAME = 200


def assemble(
    sheet: Sheet,
    value: pf.Array,
    errors: list[Error],
    covariances: pf.Array | None,
    scope: str,
    labels: dict[str, Any],
) -> xr.Dataset:
    """A source is named `scope:name`, unless it is shared."""
    sources: dict[str, tuple[bool, pf.Array]] = {}
    for error in (error for error in errors if error.is_source):
        name = error.column.name if error.column.shared else f"{scope}:{error.column.name}"
        if name in sources:
            raise pf.InputError(f"two columns give the source {error.column.name!r}.")
        sources[name] = error.scales, error.shifts
    if covariances is not None and covariances[1].any():
        own = pf.measurements(value, 1, covariance=covariances[1], dataset=labels["dataset"])
        for name, shifts in zip(own["source"].values, own["correlated"].values.T, strict=True):
            sources[f"{name} (relative)"] = True, shifts
    # Text that was too long to pad to one width must stay so.
    long = {name: cells for name, cells in labels.items() if np.asarray(cells).dtype == object}
    for name in long.keys() & {"dataset", "experiment", "point", "row"}:
        if max(map(len, long.pop(name))) > _LONGEST_NAME:
            raise pf.InputError(f"a {name} is longer than {_LONGEST_NAME} characters.")
    added, scaled = (
        in_quadrature([e for e in errors if not e.is_source and e.scales == scales], len(sheet))
        for scales in (False, True)
    )
    data = pf.measurements(
        value,
        added,
        uncorrelated_mult=scaled,
        additive={name: shifts for name, (scales, shifts) in sources.items() if not scales},
        multiplicative={name: shifts for name, (scales, shifts) in sources.items() if scales},
        covariance=None if covariances is None else covariances[0],
        where=sheet.where,
        **{name: cells for name, cells in labels.items() if name not in long},
    )
    names = data["source"].values.tolist()
    order = [*sources, *(name for name in names if name not in sources)]
    data = data if order == names else data.sel(source=order)
    return data.assign_coords({name: ("point", cells) for name, cells in long.items()})

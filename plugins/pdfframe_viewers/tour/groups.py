"""From a label along `point` to the tour's colours."""

from dataclasses import dataclass, field

import numpy as np
import xarray as xr

import pdfframe as pf

from ..charts import theme
from ..charts.chart import Scale

NOTHING = "nothing"
MAX_GROUPS = 256
MAX_FACETS = 60


@dataclass(frozen=True)
class Colouring:
    """Point i has the colour `palette[codes[i]]`, which stands for a group or lies on a scale."""

    codes: pf.Array
    palette: list[str]
    groups: list[str] = field(default_factory=list)
    scale: Scale | None = None


def usable_labels(data: xr.Dataset) -> tuple[list[str], list[str]]:
    """The labels that can give colours, and those that can give facets."""
    import pandas as pd

    counts = {name: len(pd.unique(data[name].values)) for name in pf.labels(data)}
    return (
        [name for name, n in counts.items() if n <= MAX_GROUPS or data[name].dtype.kind in "fiu"],
        [name for name, n in counts.items() if n <= MAX_FACETS],
    )


def colouring(data: xr.Dataset, by: str, link: pf.Link) -> Colouring:
    """Colours for groups (text, or integers with few values), or else along a scale."""
    if by == NOTHING:
        return Colouring(np.zeros(data.sizes["point"], np.uint8), [theme.BLUE])
    values = data[by].values
    if values.dtype.kind != "f":
        codes, groups = theme.groups_of(values)
        if len(groups) <= MAX_GROUPS:
            colours = link.colours_for(by, groups)
            names = [group or "(none)" for group in groups]
            return Colouring(codes.astype(np.uint8), [colours[group] for group in groups], names)
        values = values.astype(float)
    shades, scale = theme.colouring(xr.Dataset({by: ("point", values)}), by, link)
    assert isinstance(scale, Scale)
    return Colouring(shades.codes.astype(np.uint8), list(shades.categories), scale=scale)

"""From a label or a number along `point` to the tour's colours."""

from dataclasses import dataclass, field

import numpy as np
import xarray as xr

import pdfframe as pf

from ..charts import theme
from ..charts.chart import Scale
from ..charts.labels import readable

NOTHING = "nothing"
MAX_GROUPS = 256
MAX_FACETS = 60
#: Numbers whose few large values are what one looks for.
_LARGEST_ON_TOP = ("residual", "leverage", "sensitivity", "correlation")


@dataclass(frozen=True)
class Colouring:
    """Point i has the colour `palette[codes[i]]`, which stands for a group or lies on a scale."""

    codes: pf.Array
    palette: list[str]
    #: Points with higher values are drawn later.
    height: pf.Array | None = None
    groups: list[str] = field(default_factory=list)
    #: The readable name of each group.
    names: list[str] = field(default_factory=list)
    scale: Scale | None = None

    def drawing_order(self) -> pf.Array:
        if self.height is None:
            return np.arange(len(self.codes))
        return np.argsort(self.height, kind="stable")


def usable_labels(data: xr.Dataset) -> tuple[list[str], list[str]]:
    """The labels and numbers that can give colours, and the labels that can give facets."""
    import pandas as pd

    counts = {name: len(pd.unique(data[name].values)) for name in pf.labels(data)}
    if "dataset" in counts:  # whose groups go by their titles
        counts.pop("title", None)
    colours = [
        name for name, n in counts.items() if n <= MAX_GROUPS or data[name].dtype.kind in "fiu"
    ]
    numbers = [name for name in _LARGEST_ON_TOP if name in data.data_vars]
    return [*colours, *numbers], [name for name, n in counts.items() if n <= MAX_FACETS]


def colouring(data: xr.Dataset, by: str, values: pf.Array | None, link: pf.Link) -> Colouring:
    """Colours for groups (text, or integers with few values), or else along a scale."""
    if values is None:
        return Colouring(np.zeros(data.sizes["point"], np.uint8), [theme.BLUE])
    if values.dtype.kind != "f":
        codes, groups = theme.groups_of(values)
        if len(groups) <= MAX_GROUPS:
            palette = list(link.colours_for(by, groups).values())
            # The largest groups go first, so that they bury no small one.
            height, names = -np.bincount(codes)[codes], readable(data, by, groups)
            groups = [group or "(none)" for group in groups]
            return Colouring(codes.astype(np.uint8), palette, height, groups, names)
        values = values.astype(float)
    scale = theme.scale_for(by, values)
    shades = theme.shades(values, scale)
    size = np.nan_to_num(abs(values)) if by in _LARGEST_ON_TOP else None
    return Colouring(shades.codes.astype(np.uint16), list(shades.categories), size, scale=scale)

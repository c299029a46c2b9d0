"""Measurements paired with the PineAPPL grids that predict them."""

from pathlib import Path
from typing import Any

import param
import xarray as xr

import pdfframe as pf


class GridsReader(pf.Reader):
    """Measurements, in any format or in memory, with the PineAPPL grids that predict them."""

    key = "grids"

    grids = pf.Input(file=True, doc="A PineAPPL grid, or a YAML recipe of grids and K-factors.")
    table = param.Dict(doc="Options for reading the measurements, as for `pf.load`.")

    def read(self, path: Path) -> xr.Dataset:
        return self.convert(path)

    def convert(self, thing: Any) -> xr.Dataset:
        if not isinstance(self.grids, str | Path):
            raise pf.InputError("Give the path of a grid or of a recipe, as the option grids.")
        data = pf.check(pf.load(thing, **self.table or {}), "measurements")
        paired = pf.registry().get("process", "grids").paired(data, self.grids)
        # The record of how the table was read would not name the grids.
        paired.attrs = {name: own for name, own in data.attrs.items() if name != "provenance"}
        return paired

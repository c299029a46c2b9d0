"""The PDFs of every member along x, from the set that some responses stem from."""

from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf

_X_MAX, _X_POINTS = 0.8, 100


class AlongX(pf.Analysis):
    """An analysis of some flavours as functions of x, at one scale."""

    flavours = param.List(
        ["g", "uv", "dv", "ubar", "dbar", "s"], doc='Flavours, or ratios of them such as "d/u".'
    )
    q = param.Number(10.0, bounds=(0.5, 1e5), step=1, label="Q (GeV)", doc="The scale, in GeV.")
    x_min = param.Number(1e-4, bounds=(1e-9, 0.5), label="Least x", doc="Where the curves begin.")
    pdfs = pf.Input(doc="The fit or the PDF set whose members the responses stem from.")

    def members(self, source: Any, data: xr.Dataset) -> xr.DataArray:
        """x f (member, flavour, x) of `source`, which must be the one behind `data`."""
        check_origin(source, data)
        if not self.flavours:
            raise pf.InputError("Name at least one flavour.")
        grid = pf.pdfs(source)
        low, high = grid["q"].values[[0, -1]]
        if not low * (1 - 1e-9) <= self.q <= high:
            raise pf.InputError(f"These PDFs cover Q from {low:.6g} to {high:g} GeV, not {self.q}.")
        x = np.geomspace(max(self.x_min, grid["x"].values[0]), _X_MAX, _X_POINTS)
        flavours = list(dict.fromkeys(map(str, self.flavours)))
        values = pf.evaluate(source, flavours, xr.DataArray(x, {"x": x}, "x"), self.q)
        return values.transpose("member", "flavour", "x")


def check_origin(source: Any, data: xr.Dataset) -> None:
    """Refuse PDFs whose members cannot be the directions of `data`."""
    if pf.kind_of(source) not in ("fit", "pdfs") or "xf" not in source.variables:
        raise pf.InputError("This needs the fit or the PDF set that the responses stem from.")
    members, needed = source.sizes["member"], data.sizes["direction"] + 1
    if members != needed:
        raise pf.InputError(
            f"These responses stem from {needed} members, but the PDFs have {members}."
        )
    ours, theirs = (one.attrs.get("error_type") for one in (data, source))
    if ours is not None and ours != theirs:
        raise pf.InputError(f"These responses stem from {ours} members, not from {theirs} ones.")
    if "residual" in data.variables and "residual" in source.variables:
        rows = source.indexes["point"].get_indexer(data.indexes["point"])
        fitted = source["residual"].values[rows[rows >= 0]]
        if not np.allclose(data["residual"].values[rows >= 0], fitted, atol=1e-6):
            raise pf.InputError("These responses stem from another fit: their residuals differ.")

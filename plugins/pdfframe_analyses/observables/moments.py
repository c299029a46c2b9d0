"""Mellin moments and momentum fractions (Askanazi et al., arXiv:1309.7085, table 1)."""

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from .mellin import member_moments
from .sets import WithBand, central_member, sound_pdfs, with_band


class Moments(WithBand):
    """Mellin moments and momentum fractions of PDFs, with their errors.

    Integrals start at the grid's least x. `below_grid` estimates what that leaves out, and is not
    added. First moments that diverge, such as the gluon's, are NaN.
    """

    key = "moments"

    flavours = param.List(
        ["uv", "dv", "valence", "sea", "g", "total"],
        bounds=(1, None),
        doc="Flavours or their sums. A ratio such as (s+sbar)/(ubar+dbar) is of two moments.",
    )
    orders = param.List(
        [2, 3, 4],
        bounds=(1, None),
        doc="Each n of ∫ xⁿ⁻¹ f dx: 1 counts partons, and 2 is their share of the momentum.",
    )
    q = param.List([2.0, 10.0, 100.0], bounds=(1, None), label="Q (GeV)", doc="The scales, in GeV.")

    def analyse(self, data: xr.Dataset) -> xr.Dataset:
        grid = sound_pdfs(data, "moments")
        if not all(type(order) is int and 1 <= order <= 20 for order in self.orders):
            raise pf.InputError(f"orders must be whole numbers from 1 to 20, not {self.orders}.")
        if not all(isinstance(q, int | float) for q in self.q):
            raise pf.InputError(f"q must be numbers, in GeV, not {self.q}.")
        flavours, scales = list(dict.fromkeys(map(str, self.flavours))), np.unique(self.q) * 1.0
        orders = sorted({*self.orders, 2})
        values, below = member_moments(grid, flavours, orders, scales.tolist())
        axes = {"flavour": flavours, "order": orders, "q": scales}
        members = xr.DataArray(values, {"member": grid["member"].variable, **axes})
        result = with_band(members, "moment", grid, self.confidence_level)
        result["below_grid"] = tuple(axes), below[central_member(grid)]
        result["momentum_fraction"] = result["moment"].sel(order=2, drop=True)
        return result.sel(order=sorted(set(self.orders))).assign_attrs(x_min=float(grid["x"][0]))

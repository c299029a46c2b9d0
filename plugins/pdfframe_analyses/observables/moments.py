"""Mellin moments and momentum fractions (Askanazi et al., arXiv:1309.7085, table 1)."""

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from .mellin import member_moments


class Moments(pf.Analysis):
    """Mellin moments and momentum fractions of PDFs, with their errors.

    Integrals start at the grid's least x. `below_grid` estimates what that leaves out, and is not
    added. First moments that diverge, such as the gluon's, are NaN.
    """

    key = "moments"
    kinds = ("fit", "pdfs")

    flavours = param.List(
        ["uv", "dv", "valence", "sea", "g", "total"],
        bounds=(1, None),
        doc="Names or PDG numbers of flavours; or valence, sea (all other quarks) or total.",
    )
    orders = param.List(
        [2, 3, 4],
        bounds=(1, None),
        doc="Each n of ∫ xⁿ⁻¹ f dx: 1 counts partons, and 2 is their share of the momentum.",
    )
    q = param.List([2.0, 10.0, 100.0], bounds=(1, None), label="Q (GeV)", doc="The scales, in GeV.")
    confidence_level = param.Number(
        pf.ONE_SIGMA,
        bounds=(1, 99.99),
        label="Confidence level (%)",
        doc="Errors are scaled from the set's own level to this one.",
    )

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return super().accepts(data) and "xf" in data.variables

    def analyse(self, data: xr.Dataset) -> xr.Dataset:
        grid = pf.pdfs(pf.require_converged(data, "moments"))
        if not all(type(order) is int and 1 <= order <= 20 for order in self.orders):
            raise pf.InputError(f"orders must be whole numbers from 1 to 20, not {self.orders}.")
        if not all(isinstance(q, int | float) for q in self.q):
            raise pf.InputError(f"q must be numbers, in GeV, not {self.q}.")
        flavours, scales = list(dict.fromkeys(map(str, self.flavours))), np.unique(self.q) * 1.0
        orders = sorted({*self.orders, 2})
        values, below = np.stack([member_moments(grid, flavours, orders, q) for q in scales], -1)
        dims = "flavour", "order", "q"
        result = pf.make(
            "analysis",
            {
                "member_moment": (("member", *dims), values),
                "moment": (dims, values[0]),
                "below_grid": (dims, below[0]),
            },
            {"member": grid["member"].values, "flavour": flavours, "order": orders, "q": scales},
            x_min=float(grid["x"][0]),
        )
        if _has_errors(grid):
            errors = pf.uncertainty(result["member_moment"], grid, self.confidence_level)
            result.update(errors[["central", "plus", "minus"]].rename(central="moment"))
            result.attrs["confidence_level"] = self.confidence_level
            result.attrs["tolerance"] = pf.tolerance_at(grid, self.confidence_level)
        result["momentum_fraction"] = result["moment"].sel(order=2, drop=True)
        return result.sel(order=sorted(set(self.orders)))


def _has_errors(grid: xr.Dataset) -> bool:
    try:
        pf.error_model(grid)
    except pf.InputError:
        return False
    return True

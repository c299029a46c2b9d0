"""α_s(MZ), order by order."""

import json
from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf
from pdfframe.toolkit import Tolerance

from .covariance import TheoryCovariance, VariesScales

_ORDERS = ["lo", "nlo", "nnlo"]
_NUMBERS = (
    "alphas",
    "experimental",
    "theory",
    "total",
    "alphas_at_central_scales",
    "chi2",
    "points",
)


class AlphasByOrder(VariesScales):
    """α_s(MZ) at each order, fitted with the PDFs and a theory covariance.

    Its `experimental` error is that of the same fit without that covariance, and its `theory` error
    is what the covariance adds in quadrature. A fit lends its points, shape, theory and settings.
    """

    key = "alphas"
    kinds = ("measurements", "fit")
    slow = True

    orders = param.ListSelector(_ORDERS[1:], objects=_ORDERS, doc="The orders in α_s to fit at.")
    theory_options = param.Dict(doc="Options of the theory at every order, such as mc, by name.")
    settings = param.Dict(doc="Options of each fit, such as q2_min or delta_chi2, by name.")

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return pf.kind_of(data) == "measurements" or TheoryCovariance.accepts(data)

    def analyse(self, data: xr.Dataset) -> xr.Dataset:
        if not self.orders:
            raise pf.InputError("Choose at least one order.")
        rows = []
        with pf.progress("Fitting α_s", len(self.orders)) as report:
            for order in self.orders:
                row, fit = self._at(data, order)
                rows.append(row)
                report(len(rows))
        variables = {name: ("order", [row[n] for row in rows]) for n, name in enumerate(_NUMBERS)}
        kept = ("tolerance", "tolerance_rule", "delta_chi2", "confidence_level")
        return pf.make(
            "analysis",
            variables,
            {"order": self.orders},
            **{n: fit.attrs[n] for n in kept if n in fit.attrs},
        )

    def _at(self, data: xr.Dataset, order: str) -> tuple[list[float], xr.Dataset]:
        theories = pf.registry().plugins("theory").values()
        kind = next(theory for theory in theories if order in theory.param.order.objects)
        of_theory, settings = _lent(data) if pf.kind_of(data) == "fit" else ({}, {})
        data = pf.measurements_of(data) if of_theory else data
        theory = pf.theory(kind, **of_theory | (self.theory_options or {}) | {"order": order})
        options: dict[str, Any] = (
            settings | {"theory": theory, "free_alphas": True} | (self.settings or {})
        )
        plain = pf.require_converged(pf.fit(data, **options), f"α_s at {order.upper()}")
        varied = TheoryCovariance(factor=self.factor, factorisation=self.factorisation).analyse(
            plain
        )
        # The cuts have been made, and names that they removed are gone.
        options = {
            n: v for n, v in options.items() if n not in ("include", "exclude", "points", "without")
        }
        options["start"] = plain["parameters"].to_series().to_dict()
        fit = pf.require_converged(pf.fit(varied, **options), f"α_s at {order.upper()}")
        before, after = (
            pf.uncertainty(f["member_parameters"].sel(parameter="alphas"), f) for f in (plain, fit)
        )
        measured, total = float(before["average"]), float(after["average"])
        added = np.sqrt(max(total**2 - measured**2, 0))
        centres = float(after["central"]), float(before["central"])
        return [
            centres[0],
            measured,
            added,
            total,
            centres[1],
            float(fit["chi2"]),
            fit.sizes["point"],
        ], fit


def _lent(fit: xr.Dataset) -> tuple[dict[str, Any], dict[str, Any]]:
    """The options of a fit's theory, and those that make the fit again from its own points."""
    setup, rule = json.loads(fit.attrs["setup"]), Tolerance.of(fit) or Tolerance(None)
    settings = setup["settings"] | dict.fromkeys(pf.Cuts.of_processes())
    settings |= {"shape": pf.shape(setup["shape"][0], **setup["shape"][1])}
    settings |= {"delta_chi2": rule.delta_chi2, "confidence_level": rule.confidence_level}
    return setup["theory"][1], settings

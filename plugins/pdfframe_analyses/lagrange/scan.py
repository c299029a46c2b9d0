"""Lagrange-multiplier scans (Askanazi et al., arXiv:1309.7085, eq. 17)."""

from typing import Any

import param
import xarray as xr

import pdfframe as pf
from pdfframe.toolkit import Tolerance

from ..observables.mellin import is_sum_rule
from ..observables.naming import NamesObservable, Observable
from .path import Linearised, Pull
from .pulling import Scanning


class Lagrange(NamesObservable, Scanning):
    """The least χ² for each value of an observable, by experiment, and the errors that follow.

    A parameter that the fit held fixed, such as α_s, is set free for its own scan.
    """

    key = "lagrange"

    alphas_range = param.Range(
        None,
        bounds=(0.08, 0.14),
        step=0.001,
        label="α_s range",
        doc="Where α_s may go, if it is scanned or fitted. By default the fit's own range.",
    )

    def freed(self, fit: xr.Dataset) -> dict[str, Any]:
        settings: dict[str, Any] = {"alphas_range": self.alphas_range} if self.alphas_range else {}
        if "parameters" not in fit:
            return settings
        names = fit["parameter"].values.tolist()
        if scanned := Observable.named_by(self).parameter(names):
            held = fit["parameter"].values[~fit["varied"].values].tolist()
            settings["fixed"] = [name for name in held if name != scanned]
            settings |= {"free_alphas": True} if scanned not in names and "xf" in fit else {}
        return settings

    def pull(self, fit: xr.Dataset, near: Linearised, tolerance: Tolerance) -> xr.Dataset:
        observable, model = Observable.named_by(self), near.problem.model
        pull = Pull(*Pull.fields_for(near, observable.of_parameters(model)))
        label = observable.label(model.names)
        sides = observable.sides(model.names) if self.moment and not self.function else []
        if sides and all(is_sum_rule(side, self.moment) for side in sides):
            raise pf.InputError(f"A sum rule fixes {label}.")
        scan = self.scan(near, pull, tolerance, label)
        if "edge" in scan.attrs["status"] and "alphas" in near.problem.names:
            scan.attrs["status"] += ". If α_s reaches the end of alphas_range, widen that"
        return scan

"""Bands of PDFs from scans at each x (Askanazi et al., arXiv:1309.7085, figures 7 to 12)."""

from dataclasses import replace

import numpy as np
import param
import xarray as xr

import pdfframe as pf
from pdfframe import Array
from pdfframe.toolkit import Tolerance

from ..executor import workers
from ..observables.naming import X_RANGE, Observable
from ..observables.sets import spread_in_x
from .path import Linearised, Paths, Point, Pull
from .pulling import SIDES, Pulling, at_points, rises, status_of
from .shifted_data import DataShift

_DIMS = ("flavour", "x")


class LagrangeBand(Pulling):
    """Error bands of PDFs or structure functions over x, from a pair of scans at each x.

    With shifted data, the band is the envelope of the fits in which single measured points reach
    their limits. At a fixed Δχ² it holds only about the part `captured` of the whole error.
    """

    key = "lagrange-band"

    flavours = param.List(
        ["g", "uv", "dv", "ubar"],
        bounds=(1, 30),
        doc="What pf.evaluate takes, such as g, u+ubar, d/u or F2p.",
    )
    q = param.Number(2.0, bounds=(0.5, 1e5), step=1, label="Q (GeV)", doc="The scale, in GeV.")
    x_range = param.Range(
        (1e-4, 0.7), bounds=X_RANGE, label="Range of x", doc="The least and greatest x."
    )
    points = param.Integer(12, bounds=(2, 200), doc="How many values of x to scan at.")
    method = param.Selector(
        objects=["multiplier", "shifted-data"],
        doc="Pull on each PDF itself; or shift the measured points that bear most on the PDFs, "
        "as the SOMPDF paper does, which at a fixed Δχ² gives a narrower band.",
    )

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return super().accepts(data) and "xf" in data.variables

    def pull(self, fit: xr.Dataset, near: Linearised, tolerance: Tolerance) -> xr.Dataset:
        flavours = list(dict.fromkeys(map(str, self.flavours)))
        x = spread_in_x(fit, self.x_range, self.points)
        own = _own_band(pf.evaluate(fit, flavours, x, self.q), fit)
        observables = [Observable(flavour, at, self.q) for flavour in flavours for at in x]
        model = near.problem.model
        pulls = [Pull(*Pull.fields_for(near, each.of_parameters(model))) for each in observables]
        for pull, observable in zip(pulls, observables, strict=True):
            pull.check(observable.label(model.names))
        paths = Paths(near.problem, self.fitters(), tolerance, pulls)
        if self.method == "multiplier":
            limits = self._limits(paths)
            low, high = np.reshape([limit.value for limit in limits], (-1, 2)).T
            variables = {"low": low, "high": high}
        else:
            limits, variables = self._by_shifted_data(near, paths)
        variables["central"] = np.array([pull.centre for pull in pulls])
        variables |= own
        return pf.make(
            "analysis",
            {name: (_DIMS, np.reshape(v, (len(flavours), -1))) for name, v in variables.items()},
            {"flavour": flavours, "x": x},
            q=self.q,
            method=self.method,
            status=status_of(limits),
            fit_tolerance=fit.attrs.get("tolerance", ""),
            **tolerance.attrs(rises(near.problem, limits)),
        )

    def _limits(self, paths: Paths) -> list[Point]:
        tasks = [(number, side) for number in range(len(paths.pulls)) for side in SIDES]
        with workers(self.executor, paths) as pool:
            return pool.map(Paths.limit, tasks, "Finding the limits")

    def _by_shifted_data(
        self, near: Linearised, paths: Paths
    ) -> tuple[list[Point], dict[str, Array]]:
        problem, pulls = paths.problem, paths.pulls
        of_points = near.moves @ problem.model.jacobian(problem.origin, problem.varied)
        of_points /= np.maximum(np.linalg.norm(of_points, axis=0), 1e-300)
        correlation = abs(
            np.array([near.gradient(p.quantity) / p.sigma for p in pulls]) @ of_points
        )
        rows, own = np.unique(correlation.argmax(axis=1), return_inverse=True)
        shifts: list[Pull] = [DataShift.of_point(near, int(row)) for row in rows]
        limits = self._limits(replace(paths, pulls=shifts))
        values = at_points(
            lambda fitted: np.transpose([p.quantity(problem.complete(fitted)) for p in pulls]),
            limits,
        )
        values = np.vstack([values, [pull.centre for pull in pulls]])
        found = np.isfinite(np.reshape([limit.value for limit in limits], (-1, 2))).all(axis=1)[own]
        return limits, {
            "low": np.where(found, np.nanmin(values, axis=0), np.nan),
            "high": np.where(found, np.nanmax(values, axis=0), np.nan),
            "captured": correlation.max(axis=1),
        }


def _own_band(values: xr.DataArray, fit: xr.Dataset) -> dict[str, Array]:
    """The fit's own values, and its band if it has one."""
    if fit.attrs["error_type"] == "none":
        return {"fit_central": values.isel(member=0).values}
    errors = pf.uncertainty(values, fit, None)
    central = errors["central"].values
    return {
        "fit_central": central,
        "fit_low": central - errors["minus"].values,
        "fit_high": central + errors["plus"].values,
    }

"""Scans by refitting shifted pseudo-data (Askanazi et al., arXiv:1309.7085, §III.5).

Adding λ T to χ², where T is the prediction for one point, is the same as moving the data by
−λ/2 times that point's column of the covariance. With no correlations only that point moves.
"""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf
from pdfframe import Array
from pdfframe.toolkit import Tolerance, with_images

from .path import Linearised, Pull
from .pulling import Scanning


@dataclass(frozen=True)
class DataShift(Pull):
    """Pulls the prediction for one point by moving the data."""

    column: Array

    @classmethod
    def of_point(cls, near: Linearised, row: int) -> "DataShift":
        quantity = partial(_prediction, near.problem.model, row)
        column = near.problem.covariance.times(np.arange(len(near.problem.values)) == row)
        return cls(*cls.fields_for(near, quantity), column)

    def applied(self, problem: pf.Problem, distance: float) -> pf.Problem:
        return replace(problem, values=problem.values + distance / self.sigma * self.column)

    def multiplier(self, value: float, distance: float) -> float:
        return -2 * distance / self.sigma if np.isfinite(value) else np.nan


def _prediction(model: Any, row: int, parameters: Array) -> Array:
    return model.predict(parameters)[:, row]


class ShiftedData(Scanning):
    """A scan of one measured point's prediction, by refitting data that are shifted up and down."""

    key = "shifted-data"

    point = param.String(doc="The point's identity. If empty, the one nearest to x and Q.")
    dataset = param.String(doc="Look for the nearest point in this dataset or experiment alone.")
    x = param.Number(0.1, bounds=(1e-7, 1), label="x", doc="Momentum fraction.")
    q = param.Number(3.0, bounds=(0.5, 1e5), step=1, label="Q (GeV)", doc="The scale, in GeV.")

    def pull(self, fit: xr.Dataset, near: Linearised, tolerance: Tolerance) -> xr.Dataset:
        data = with_images(near.problem.data)
        row = self._row(data)
        pull, point = DataShift.of_point(near, row), data.isel(point=row)
        label = f"prediction for {point['point'].item()}"
        if {"x", "mu"} <= set(data.variables):
            label += f" at x = {point['x'].item():.4g}, Q = {point['mu'].item():.4g} GeV"
        result = self.scan(near, pull, tolerance, label)
        result["data_shift"] = -result["multiplier"] / 2 * pull.column[row]
        return result.assign_attrs(shifted_point=str(point["point"].item()))

    def _row(self, data: xr.Dataset) -> int:
        points = data["point"].values.astype(str).tolist()
        if self.point:
            if self.point not in points:
                raise pf.unknown("fitted point", self.point, points)
            return points.index(self.point)
        if "x" not in data.variables or "mu" not in data.variables:
            raise pf.InputError(f"These data have no x and Q. Name a point, like {points[0]!r}.")
        away = np.hypot(np.log(data["x"].values / self.x), 2 * np.log(data["mu"].values / self.q))
        away[np.isnan(away)] = 1e300
        if self.dataset:
            names = np.array([data["experiment"].values, data["dataset"].values], str)
            within = (np.char.lower(names) == self.dataset.strip().lower()).any(axis=0)
            if not within.any():
                raise pf.unknown("dataset or experiment", self.dataset, np.unique(names))
            away[~within] = np.inf
        return int(away.argmin())

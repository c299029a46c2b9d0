"""Replicas from a Hessian set (Watt and Thorne, arXiv:1205.4024), a Hessian set from replicas,
and fewer members for chosen observables (Carrazza et al., arXiv:1602.00005).
"""

import warnings
from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf
from pdfframe import Array
from pdfframe.toolkit import Tolerance

from ..observables.sets import (
    along_members,
    check_scale,
    has_pdfs_with_errors,
    sound_pdfs,
    spread_in_x,
)
from .linear import centre_of, member_weights, recombined

#: The partons, and the sums of them that data fix far better than their terms.
_ALL_ROUND = (
    *("g", "u", "d", "s", "c", "b", "ubar", "dbar", "sbar", "photon"),
    *("uv", "dv", "sv", "valence", "dbar-ubar", "singlet"),
    *("4u+4ubar+4c+4cbar+d+dbar+s+sbar", "4d+4dbar+4c+4cbar+u+ubar+s+sbar"),
)
_X_POINTS = 40
_ROUNDING = 1e-6  # a smaller relative error is none
_PROMISED = 0.05


def leading_directions(values: Array, model: Any, accuracy: float) -> Array:
    """The fewest principal axes (axis, z) that keep the error of each value (member, value).

    Each value counts in units of its own error, so that small ones matter as much as large ones.
    """
    slopes = pf.gradient(values, model)
    errors = np.linalg.norm(slopes, axis=0)
    if not (varied := _varied(values, errors, model)).any():
        raise pf.InputError("None of these observables has an uncertainty to keep.")
    with pf.one_thread():
        axes, strength, parts = np.linalg.svd(slopes[:, varied] / errors[varied], False)
    kept = np.sqrt(np.cumsum((strength[:, None] * parts) ** 2, axis=0)).min(axis=1)
    return axes.T[: np.searchsorted(kept, 1 - accuracy - 1e-9) + 1]


def _varied(values: Array, errors: Array, model: Any) -> Array:
    return errors > _ROUNDING * abs(centre_of(values, model))


def _all_round(grid: xr.Dataset) -> Array:
    """(member, value): PDFs for x from 10⁻⁵ to 0.8, from the least scale to 1 TeV."""
    knots, scales = grid["x"].values, grid["q"].values
    x = spread_in_x(grid, (max(knots.min(), 1e-5), min(knots.max(), 0.8)), _X_POINTS)
    q = np.clip([scales.min(), 2, 10, 100, 1000], scales.min(), scales.max())
    values = _on_mesh(grid, _ALL_ROUND, x, q).reshape(grid.sizes["member"], len(_ALL_ROUND), -1)
    # Such as heavy quarks at their thresholds, or a difference of two equal flavours.
    spread = np.ptp(values, axis=0)
    return values[:, spread > _ROUNDING * spread.max(axis=0)]


def _on_mesh(grid: xr.Dataset, names: Any, x: Array, q: Any) -> Array:
    values = pf.evaluate(grid, list(names), np.tile(x, len(q)), np.repeat(q, len(x))).values
    return values.reshape(len(values), -1)


class Converting(pf.Analysis):
    """An analysis that gives a set of PDFs with other members."""

    kinds = ("pdfs", "fit")

    accuracy = param.Number(
        1.0,
        bounds=(0, 50),
        label="Accuracy (%)",
        doc="The most that an error may lose, where members are left out.",
    )

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return super().accepts(data) and has_pdfs_with_errors(data)

    def analyse(self, data: xr.Dataset) -> xr.Dataset:
        grid = sound_pdfs(data, "another set")
        result, how = self.converted(grid, pf.error_model(grid))
        origin, level = grid.attrs.get("name", "fit"), result.attrs.get("confidence_level")
        result.attrs.pop("tolerance", None)
        if own := Tolerance.of(grid):
            scale = (pf.sigmas(level or pf.ONE_SIGMA) / pf.sigmas(own.confidence_level)) ** 2
            rise = own.delta_chi2 and round(own.delta_chi2 * scale, 10)
            result.attrs |= Tolerance(rise, level or pf.ONE_SIGMA).attrs()
        return result.assign_attrs(
            name=f"{origin} ({how})",
            description=f"Not an original release. Made with pdfframe from {origin} ({how}).",
        )

    def converted(self, grid: xr.Dataset, model: Any) -> tuple[xr.Dataset, str]:
        """The new set, and a few words for it."""
        raise NotImplementedError


class ToReplicas(Converting):
    """Gaussian replicas of any set, drawn so that they keep its centre and covariance exactly.

    With too few replicas for that, the directions that matter least are left out.
    """

    key = "to-replicas"

    replicas = param.Integer(
        None, bounds=(2, 5000), doc="How many. If empty, 100 or as many as the set needs."
    )
    seed = param.Integer(0, bounds=(0, None), doc="Seed of the random numbers.")

    def converted(self, grid: xr.Dataset, model: Any) -> tuple[xr.Dataset, str]:
        axes = np.eye(model.count // 2 if model.core == "hessian" else model.count)
        count = self.replicas or max(100, len(axes) + 1)
        if count <= len(axes):
            axes = leading_directions(_all_round(grid), model, self.accuracy / 100)
        if count <= len(axes):
            raise pf.InputError(
                f"It takes {len(axes) + 1} replicas to keep these errors to {self.accuracy:g}%."
            )
        draws = np.random.default_rng(self.seed).standard_normal((count, len(axes)))
        # The nearest draws whose mean is 0 and whose covariance is 1.
        left, _, right = np.linalg.svd(draws - draws.mean(axis=0), full_matrices=False)
        result = recombined(grid, left @ right @ axes / model.sigmas, "replicas")
        return result.assign_attrs(confidence_level=pf.ONE_SIGMA), "as replicas"


class ToHessian(Converting):
    """A Hessian set with the errors of replicas, or of any set, in as few members as that takes."""

    key = "to-hessian"

    error_type = param.Selector(
        objects=["symmhessian", "hessian"], doc="One member for each direction, or a pair."
    )

    def converted(self, grid: xr.Dataset, model: Any) -> tuple[xr.Dataset, str]:
        axes = leading_directions(_all_round(grid), model, self.accuracy / 100)
        return recombined(grid, axes, self.error_type), "as a Hessian set"


class Compress(ToHessian):
    """A Hessian set with the few members that keep the errors of chosen observables.

    It understates the error of anything else. `error_change` is the greatest relative change
    among the chosen ones.
    """

    key = "compress"

    observables = param.List(
        doc="What pf.evaluate takes, such as g, d/u or F2p. If nothing at all is chosen, g."
    )
    x_range = param.Range(
        (1e-4, 0.6), bounds=(1e-9, 1), label="Range of x", doc="Where those observables matter."
    )
    q = param.List([100.0], bounds=(1, None), label="Q (GeV)", doc="Their scales, in GeV.")
    measurements = pf.Input(doc="Measurements whose predictions are to keep their errors.")
    values = pf.Input(
        doc="Your own numbers along `member`, or the result of `luminosity` or `moments`."
    )

    def analyse(self, data: xr.Dataset) -> xr.Dataset:
        result = super().analyse(data)
        # In the caption of every band, since only the chosen observables have their whole error.
        words = [result.attrs.get("tolerance"), "compressed for chosen observables"]
        return result.assign_attrs(tolerance=", ".join(filter(None, words)))

    def converted(self, grid: xr.Dataset, model: Any) -> tuple[xr.Dataset, str]:
        own = self._own(grid)
        before = np.hstack([self._named(grid), own])
        axes = leading_directions(before, model, self.accuracy / 100)
        result = recombined(grid, axes, self.error_type)
        after = np.hstack([self._named(result), member_weights(grid, axes, self.error_type) @ own])
        old = np.linalg.norm(pf.gradient(before, model), axis=0)
        new = np.linalg.norm(pf.gradient(after, pf.error_model(result)), axis=0)
        varied = _varied(before, old, model)
        change = float(abs(new[varied] / old[varied] - 1).max())
        if change > max(_PROMISED, self.accuracy / 100 + 1e-6):
            message = f"An error changes by {change:.0%}: its observable is far from linear."
            warnings.warn(message, pf.FitWarning, stacklevel=5)
        return result.assign(error_change=change), "compressed"

    def _named(self, grid: xr.Dataset) -> Array:
        parts = [np.empty((grid.sizes["member"], 0))]
        if self.observables or (self.measurements is None and self.values is None):
            if not all(isinstance(q, int | float) for q in self.q):
                raise pf.InputError(f"q must be numbers, in GeV, not {self.q}.")
            check_scale(grid, *self.q)
            x = spread_in_x(grid, self.x_range, _X_POINTS)
            parts.append(_on_mesh(grid, self.observables or ["g"], x, self.q))
        if self.measurements is not None:
            parts.append(pf.predict(self.measurements, grid).values)
        return along_members(np.hstack(parts), grid, "An observable") if parts[1:] else parts[0]

    def _own(self, grid: xr.Dataset) -> Array:
        given = self.values
        if given is None:
            return np.empty((grid.sizes["member"], 0))
        if isinstance(given, xr.Dataset):
            names = [name for name in pf.check(given, "analysis") if "member" in given[name].dims]
            if not names:
                raise pf.InputError("This result has no values along `member`.")
            given = given[names[0]]
        return along_members(given, grid, "values").reshape(grid.sizes["member"], -1)

"""What new measurements would do to a set of PDFs, without a refit."""

import warnings
from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf
from pdfframe import Array
from pdfframe.toolkit import Tolerance

from ..members.linear import centre_of, recombined
from ..observables.sets import along_members, has_pdfs_with_errors, sound_pdfs
from .update import best_shift, new_directions, noise_reach


class Profile(pf.Analysis, pf.DataSettings):
    """Update PDFs with new measurements by Hessian profiling, honouring the set's tolerance.

    The result is a set of PDFs with symmetric errors. It also holds the new data's `chi2_before`
    and `chi2_after`, the rise `chi2_cost` of the old χ², the `distance` that the centre moved in
    units of the old errors, and the old members as `xf_before`.
    """

    key = "profile"
    kinds = ("fit", "pdfs")

    measurements = pf.Input(doc="The new measurements, which the PDFs were not fitted to.")
    theory = pf.Input(doc="The theory that predicts them; by default that of the fit or set.")
    predictions = pf.Input(
        doc="Your own predictions, in place of a theory: an array (member, point), or a table with "
        "a row for each point and a column for each member. No cut then applies by default."
    )
    delta_chi2 = param.Number(
        None,
        bounds=(1e-3, 1e4),
        label="Δχ² of the set",
        doc="The tolerance T² at which the error members lie. If empty, the set's own; for one "
        "that states none, that of its confidence level: 1 at 68%, 2.71 at 90%.",
    )
    max_distance = param.Number(
        None,
        bounds=(0.01, 100),
        label="Greatest trusted shift",
        doc="A result whose centre moves farther, in units of the set's errors, is marked as "
        "unsound and cannot be exported. If empty, 1 plus what the new data's noise can explain.",
    )

    def __init__(self, **options: Any) -> None:
        if options.get("predictions") is not None:
            options = dict.fromkeys(pf.Cuts.of_processes()) | options
        super().__init__(**options)

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return super().accepts(data) and has_pdfs_with_errors(data)

    def analyse(self, data: xr.Dataset) -> xr.Dataset:
        grid = sound_pdfs(data, "profiled PDFs")
        model = pf.error_model(grid)
        rises, rule, origin = self._tolerance(grid, model)
        new = self._new_measurements(data)
        predictions = self._predictions(new, data)
        with pf.one_thread():
            shift, slopes, chi2 = self._minimise(new, predictions, model, rises)
            directions, new_rises = new_directions(slopes, rises)
            trusted = self.max_distance or 1 + noise_reach(slopes, rises)
        result = recombined(grid, directions, model.core, shift)
        distance, stated = float(np.linalg.norm(shift)), rule.attrs(new_rises)
        stated["tolerance"] += origin
        result = result.assign(
            xf_before=grid["xf"].variable,
            chi2_before=chi2[0],
            chi2_after=chi2[1],
            chi2_cost=rises @ shift**2,
            new_points=new.sizes["point"],
            distance=distance,
            delta_chi2=("member", _by_member(new_rises, model, grid.sizes["member"])),
        )
        return result.assign_attrs(
            _described(grid, new) | stated, status=_status(distance, trusted)
        )

    def _tolerance(self, grid: xr.Dataset, model: Any) -> tuple[Array, Tolerance, str]:
        """T² of each direction, the rule behind it, and words for one that is only assumed."""
        every = np.ones(model.count // 2 if model.core == "hessian" else model.count)
        own, level = Tolerance.of(grid), grid.attrs.get("confidence_level", pf.ONE_SIGMA)
        level = pf.ONE_SIGMA if model.core == "replicas" else level
        if fixed := self.delta_chi2 or (own and own.delta_chi2):
            return fixed * every, Tolerance(fixed, level), ""
        if own is None:
            assumed = model.sigmas**2
            return assumed * every, Tolerance(assumed, level), ", assumed from the confidence level"
        if "delta_chi2" not in grid:
            raise pf.InputError(
                "These PDFs have a dynamic tolerance, but no longer its value for each member. "
                "Profile the fit itself, or give one delta_chi2 for all."
            )
        reach = np.sqrt(grid["delta_chi2"].values[1 : model.count + 1])
        return reach.reshape(len(every), -1).mean(axis=1) ** 2, own, ""

    def _new_measurements(self, data: xr.Dataset) -> xr.Dataset:
        if self.measurements is None:
            raise pf.InputError("Profiling needs new data: pass them as measurements=.")
        cuts = {name: getattr(self, name) for name in pf.Cuts.declared()}
        new = pf.cut(pf.check(self.measurements, "measurements"), **cuts)
        if "parameters" in data:
            _check_independent(new, data)
        return new

    def _predictions(self, new: xr.Dataset, data: xr.Dataset) -> Array:
        """(member, point), for the points that pass the cuts."""
        if self.predictions is None:
            return pf.predict(new, data, self.theory).values
        if self.theory is not None:
            raise pf.InputError("Give predictions or a theory, not both.")
        given, points = self.predictions, self.measurements.indexes["point"]
        if isinstance(given, xr.Dataset):
            given = pf.matrix(pf.check(given, "table")).T
            # Without identities of their own, the rows of a table count in order.
            given = given if points.isin(given.indexes["point"]).any() else given.values
        if isinstance(given, xr.DataArray) and "point" in given.indexes:
            given, points = given.transpose(..., "point"), given.indexes["point"]
        numbers = along_members(given, data, "predictions")
        if numbers.shape[1:] != (len(points),) or not points.is_unique:
            raise pf.InputError(
                f"predictions must hold each of the {len(points)} points once for each member, "
                f"but have the shape {numbers.shape}."
            )
        if ((columns := points.get_indexer(new.indexes["point"])) < 0).any():
            raise pf.InputError(
                f"There is no prediction for {new['point'].values[columns.argmin()]}."
            )
        return numbers[:, columns]

    def _minimise(
        self, new: xr.Dataset, predictions: Array, model: Any, rises: Array
    ) -> tuple[Array, Array, tuple[float, float]]:
        """The shift, the whitened slopes, and the new data's χ² before and after."""
        start, slopes = centre_of(predictions, model), pf.gradient(predictions, model)
        value, moved = new["value"].values, start

        def chi2(prediction: Array) -> float:
            residuals = pf.Covariance(new, self.covariance, prediction).residuals(
                prediction - value
            )
            return float(residuals @ residuals)

        # As in a fit, t0 errors follow the prediction.
        for _ in range(3 if self.covariance == "t0" else 1):
            covariance = pf.Covariance(new, self.covariance, moved)
            whitened = covariance.residuals(slopes)
            shift = best_shift(covariance.residuals(start - value), whitened, rises)
            moved = start + shift @ slopes
        return shift, whitened, (chi2(start), chi2(moved))


def _status(distance: float, trusted: float) -> str:
    if distance <= trusted:
        return pf.CONVERGED
    status = (
        f"the new data move the PDFs by {distance:.2f} times their uncertainty, which is too "
        "far for profiling; refit with these data"
    )
    warnings.warn(f"Do not trust this result: {status}.", pf.FitWarning, stacklevel=4)
    return status


def _check_independent(new: xr.Dataset, fit: xr.Dataset) -> None:
    values, fitted = xr.align(*(d["value"].reset_coords(drop=True) for d in (new, fit)))
    if (twice := values.values == fitted.values).any():
        raise pf.InputError(
            f"Point {values['point'].values[twice][0]} is in the fit already, and would count "
            "twice. Fit without these measurements first, or leave them out here."
        )
    own, old = (d["source"].values[d["correlated"].values.any(axis=0)] for d in (new, fit))
    if len(shared := np.intersect1d(own, old)):
        raise pf.InputError(
            f"The new measurements share the error source {shared[0]} with the fitted ones, which "
            "profiling cannot allow for. Fit them together."
        )


def _by_member(rises: Array, model: Any, members: int) -> Array:
    own = np.repeat(rises, model.count // len(rises))
    return np.r_[0, own, np.full(members - 1 - model.count, np.nan)]


def _described(grid: xr.Dataset, new: xr.Dataset) -> dict[str, str]:
    origin = str(grid.attrs.get("name", "fit"))
    experiments = ", ".join(dict.fromkeys(new["experiment"].values.astype(str)))
    earlier = grid.attrs.get("profiled_with")
    added = f"{earlier}, {experiments}" if earlier else experiments
    origin = origin.removesuffix(" (profiled)")
    return {
        "name": f"{origin} (profiled)",
        "profiled_with": added,
        "description": f"Not an original release. Profiled with pdfframe from {origin}, using "
        f"{added}.",
        "reference": "Hessian profiling as in arXiv:1806.07950",
    }

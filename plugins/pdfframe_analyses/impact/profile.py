"""What new measurements would do to a set of PDFs, without a refit."""

import re
import warnings
from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf
from pdfframe import Array

from ..observables.sets import has_pdfs_with_errors
from .update import best_shift, centre_of, new_directions, updated_members

#: These describe the old set, or the fit behind it, and would be untrue of the new one.
_NOT_INHERITED = ("citation", "licence", "setup", "fitter", "covariance")
_STATED = re.compile(r"Δχ² = (\d+\.?\d*(?:e[+-]\d+)?)")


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
    delta_chi2 = param.Number(
        None,
        bounds=(1e-3, 1e4),
        label="Δχ² of the set",
        doc="The tolerance T² at which the error members lie. If empty, the fit's own; for a set "
        "that states none, that of its confidence level: 1 at 68%, 2.71 at 90%.",
    )
    max_distance = param.Number(
        1.0,
        bounds=(0.01, 100),
        label="Greatest trusted shift",
        doc="A result whose centre moves farther, in units of the set's errors, is marked as "
        "unsound and cannot be exported.",
    )

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return super().accepts(data) and has_pdfs_with_errors(data)

    def analyse(self, data: xr.Dataset) -> xr.Dataset:
        grid = pf.pdfs(pf.require_converged(data, "profiled PDFs"))
        model = pf.error_model(grid)
        rises, tolerance = self._tolerance(data, model)
        new = self._new_measurements(data)
        predictions = pf.predict(new, data, self.theory).values
        with pf.one_thread():
            shift, slopes, chi2 = self._minimise(new, predictions, model, rises)
            directions, new_rises = new_directions(slopes, rises)
            result = _updated(grid, model, shift, directions)
        if np.ptp(rises):
            tolerance = f"dynamic tolerance, Δχ² = {new_rises.min():.2g} to {new_rises.max():.3g}"
        distance = float(np.linalg.norm(shift))
        result = result.assign(
            chi2_before=chi2[0],
            chi2_after=chi2[1],
            chi2_cost=rises @ shift**2,
            new_points=new.sizes["point"],
            distance=distance,
            delta_chi2=("member", _by_member(new_rises, model, grid.sizes["member"])),
        )
        return result.assign_attrs(
            _described(grid, new), tolerance=tolerance, status=self._status(distance)
        )

    def _tolerance(self, data: xr.Dataset, model: Any) -> tuple[Array, str]:
        """T² of each direction, and the words that say where it comes from."""
        stated, paired = str(data.attrs.get("tolerance", "")), model.core == "hessian"
        every = np.ones(model.count // 2 if paired else model.count)
        if self.delta_chi2 is not None:
            return self.delta_chi2 * every, f"Δχ² = {self.delta_chi2:.4g}"
        if "delta_chi2" in data:
            reach = np.sqrt(data["delta_chi2"].values[1 : model.count + 1])
            return reach.reshape(len(every), -1).mean(axis=1) ** 2, stated
        if "dynamic" in stated:
            raise pf.InputError(
                f"These PDFs have a {stated}, but no longer its value for each member. Profile "
                "the fit itself, or give one delta_chi2 for all."
            )
        if found := _STATED.search(stated):
            return float(found[1]) * every, stated
        assumed = model.sigmas**2
        return assumed * every, f"Δχ² = {assumed:.3g}, assumed from the confidence level"

    def _new_measurements(self, data: xr.Dataset) -> xr.Dataset:
        if self.measurements is None:
            raise pf.InputError("Profiling needs new data: pass them as measurements=.")
        cuts = {name: getattr(self, name) for name in pf.Cuts.declared()}
        new = pf.cut(pf.check(self.measurements, "measurements"), **cuts)
        if "parameters" in data:
            _check_independent(new, data)
        return new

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

    def _status(self, distance: float) -> str:
        if distance <= self.max_distance:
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


def _updated(grid: xr.Dataset, model: Any, shift: Array, directions: Array) -> xr.Dataset:
    result = grid[[name for name in ("xf", "alphas") if name in grid]]
    result.attrs = {k: v for k, v in grid.attrs.items() if k not in _NOT_INHERITED}
    # Clipping at zero would make the members' errors other than those worked out.
    result.attrs["force_positive"] = 0
    before = grid["xf"].values
    after = np.empty_like(before)
    with pf.progress("Updating the members", before.shape[1]) as report:
        for flavour in range(before.shape[1]):
            after[:, flavour] = updated_members(before[:, flavour], model, shift, directions)
            report(flavour + 1)
    result = result.assign(xf=(grid["xf"].dims, after), xf_before=(grid["xf"].dims, before))
    if "alphas" in grid:
        couplings = updated_members(grid["alphas"].values, model, shift, directions)
        result["alphas"] = grid["alphas"].dims, couplings
        if not np.array_equal(couplings[0], grid["alphas"].values[0]):
            result.attrs["alphas_mz"] = float(pf.alphas(result, grid.attrs.get("mz", pf.Z_MASS))[0])
    return result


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
        "authors": "A user of pdfframe",
        "reference": "Hessian profiling as in arXiv:1806.07950",
    }

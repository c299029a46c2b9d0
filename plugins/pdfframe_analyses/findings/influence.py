"""Each point against the prediction of all the others, with the fit taken as linear.

With J the slopes of the predictions and G = J C⁻¹ Jᵀ plus the priors' part, let H be the diagonal
of C⁻¹ Jᵀ G⁻¹ J C⁻¹, and M that of C⁻¹, less H. Then y = C⁻¹ d gives the pull y/√M, and leaving
the point out moves the parameters by |y| √H / M standard deviations (Cook, Technometrics 19, 15).
"""

import numpy as np
import xarray as xr

import pdfframe as pf


class Influence(pf.Analysis):
    """Outlying and influential points: each one's `pull`, `leverage` and `influence`.

    The pull is its distance in σ from what all other points predict. The influence is the most
    that any quantity moves without it, in units of its error at Δχ² = 1.
    """

    key = "influence"
    kinds = ("fit",)

    model = pf.Input(doc="For a fit of a model function: that function.")

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return super().accepts(data) and "setup" in data.attrs

    def analyse(self, data: xr.Dataset) -> xr.Dataset:
        problem = pf.problem(pf.require_converged(data, "influences"), model=self.model)
        covariance, at = problem.covariance, problem.start
        with pf.one_thread():
            slopes = problem.jacobian(at)
            norms = np.linalg.norm(slopes, axis=1)[:, None]
            root = np.asarray(np.linalg.qr((slopes / norms).T, mode="r"))
            weighted = covariance.weighted(problem.model.jacobian(problem.origin, problem.varied))
            followed = (np.linalg.solve(root.T, weighted / norms) ** 2).sum(axis=0)
            force = covariance.weighted(problem.predict(at[None])[0] - problem.values)
            whole = covariance.inverse_diagonal()
        left = np.maximum(whole - followed, 1e-12 * whole)
        found = {
            "pull": force / np.sqrt(left),
            "influence": abs(force) * np.sqrt(followed) / left,
            "leverage": followed / whole,
        }
        variables = {name: ("point", values) for name, values in found.items()}
        return pf.make("analysis", variables, pf.point_coords(data))

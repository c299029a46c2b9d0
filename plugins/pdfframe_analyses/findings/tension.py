"""Each group of points against the prediction of all the others.

Let D be the least χ² with the group, less the least χ² without it. For a linear model, D = dᵀV⁻¹d,
where d is the group's distance from what the rest predict, and V holds its own errors and those of
that prediction, common sources included. So for compatible data D follows χ² with one degree of
freedom a point.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import param
import xarray as xr

import pdfframe as pf
from pdfframe import Array

from ..executor import workers
from ..refitting import FitterFactory, Refitting, minimise

MAX_GROUPS = 1000
_FLAVOURS = ["g", "u", "d", "ubar", "dbar", "s"]
_X = np.r_[np.geomspace(1e-4, 0.1, 16)[:-1], np.linspace(0.1, 0.7, 13)]


class _SomePoints:
    """A model, seen at some of its points."""

    def __init__(self, model: Any, keep: Array) -> None:
        self._model, self._keep = model, keep

    def __getattr__(self, name: str) -> Any:
        return getattr(self._model, name)

    def predict(self, parameters: Array) -> Array:
        return self._model.predict(parameters)[:, self._keep]

    def jacobian(self, at: Array, varied: Array) -> Array:
        return self._model.jacobian(at, varied)[:, self._keep]

    def curvature(self, at: Array, weights: Array, steps: Array) -> Array:
        every = np.zeros(len(self._keep))
        every[self._keep] = weights
        return self._model.curvature(at, every, steps)


def _without(shared: tuple[pf.Problem, FitterFactory, Array], group: int) -> tuple[Array, Array]:
    """The parameters that the rest prefer, and the rest's χ² at the whole fit's and at those."""
    whole, fitters, groups = shared
    keep, model = groups != group, whole.model
    data, best = whole.data.isel(point=keep), whole.predict(whole.start[None])[0]
    # The t0 errors stay those of the whole fit, or the two χ² would not compare.
    covariance = pf.Covariance(data, whole.covariance.kind, best[keep])
    some: Any = _SomePoints(model, keep)
    rest = replace(whole, data=data, model=some, covariance=covariance, values=whole.values[keep])
    found = minimise(fitters, rest)
    at = found.parameters if found.status == pf.CONVERGED else found.parameters * np.nan
    return at, rest.chi2(np.array([whole.start, at]))


class Tension(Refitting):
    """How far each group of points lies from the prediction of all the rest, in σ.

    A group that agrees has a `significance` of 0 ± 1. The `shift` of each PDF without the group is
    in units of the fit's error.
    """

    key = "tension"

    by = param.String(
        "dataset", doc="The label whose groups are left out in turn; or several, as in dataset, x."
    )
    q = param.Number(10.0, bounds=(0.7, 1e5), label="Q (GeV)", doc="The scale of the PDFs' shifts.")

    def analyse(self, data: xr.Dataset) -> xr.Dataset:
        dim, groups, names = self._groups(data)
        whole = self.minimum(self.problem_of(data))[0]
        with workers(self.executor, (whole, self.fitters(), groups)) as pool:
            found = list(pool.map(_without, range(len(names)), "Refitting without each group"))
        parameters, chi2 = map(np.array, zip(*found, strict=True))
        chi2[np.isinf(chi2[:, 1])] = np.nan
        distance, points = whole.chi2(whole.start[None])[0] - chi2[:, 1], np.bincount(groups)
        labels = {
            n: data[n].variable
            for n in ("point", "title", "dataset")
            if n in data.coords and n != dim
        }
        result = pf.make(
            "analysis",
            {
                "significance": (dim, _in_sigmas(distance, points)),
                "chi2": (dim, distance),
                "points": (dim, points),
                "gain_of_the_rest": (dim, chi2[:, 0] - chi2[:, 1]),
                "parameters": ((dim, "parameter"), whole.complete(parameters)),
                "group_of_point": ("point", groups),
            },
            {dim: names, "parameter": whole.model.names, **labels},
            by=dim,
        )
        if isinstance(whole.model, pf.PdfModel) and data.sizes["member"] > 1:
            result = result.assign(self._shifts(data, whole, result["parameters"].values, dim))
        return result

    def _groups(self, fit: xr.Dataset) -> tuple[str, Array, Array]:
        """The name of the result's dimension, each point's group, and the groups' names."""
        labels = [name.strip() for name in self.by.split(",")]
        for name in (name for name in labels if name not in pf.labels(fit)):
            raise pf.unknown("label", name, pf.labels(fit))
        columns = [fit[name].values for name in labels]
        if len(labels) > 1:
            columns[0] = (
                fit["title"].values if labels[0] == "dataset" and "title" in fit else columns[0]
            )
            words = [
                c if c.dtype.kind in "OU" else [f"{n} = {v:g}" for v in c]
                for n, c in zip(labels, columns, strict=True)
            ]
            columns = [np.array([", ".join(row) for row in zip(*words, strict=True)])]
        groups, names = pd.factorize(columns[0], use_na_sentinel=False)
        if not 2 <= len(names) <= MAX_GROUPS:
            raise pf.InputError(
                f"A tension needs 2 to {MAX_GROUPS:,} groups, and {self.by} has {len(names):,}."
            )
        return "_".join(labels), groups, np.array(names.tolist())

    def _shifts(self, fit: xr.Dataset, whole: pf.Problem, parameters: Array, dim: str) -> Any:
        partons = [[pf.flavour_weights(name).get(n, 0) for n in pf.PARTONS] for name in _FLAVOURS]
        weights = np.einsum("fp,xn->fxpn", partons, pf.x_basis(_X)).reshape(
            -1, len(pf.PARTONS), len(pf.X_NODES)
        )
        model: Any = whole.model
        at_q = model.linear(weights, np.full(len(weights), self.q))
        errors = pf.error_model(fit)
        spread = np.linalg.norm(pf.gradient(at_q(fit["member_parameters"].values), errors), axis=0)
        moved = (at_q(parameters) - at_q(whole.origin[None])) * errors.sigmas / spread
        coords = {"flavour": _FLAVOURS, "pdf_x": _X}
        shift = xr.DataArray(
            moved.reshape(len(moved), len(_FLAVOURS), -1),
            coords,
            (dim, *coords),
            attrs={"q": self.q},
        )
        return {"shift": shift, "largest_shift": abs(shift).max("pdf_x")}


def _in_sigmas(chi2: Array, points: Array) -> Array:
    """The Gaussian deviate that is as unlikely. Far out, where the chance underflows, by Wilson and
    Hilferty's cube root.
    """
    from scipy.special import chdtrc, ndtri

    exact = -ndtri(chdtrc(points, np.maximum(chi2, 1e-12)))
    rough = (np.cbrt(chi2 / points) - 1 + 2 / (9 * points)) / np.sqrt(2 / (9 * points))
    return np.where(np.isfinite(exact), exact, rough)

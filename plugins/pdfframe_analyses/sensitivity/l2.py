"""L2 sensitivity (Hobbs et al., arXiv:1904.00022; Jing et al., arXiv:2306.03918)."""

from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf
from pdfframe import Array

from ..observables.sets import (
    check_scale,
    has_pdfs_with_errors,
    level_of,
    level_option,
    spread_in_x,
)
from .measures import grouping_option, require_present, unit_gradient

_VALUES_AT_ONCE = 2_000_000


def paired_gradient(chi2: Array, rises: Array | None) -> Array:
    """∇χ² (direction, group) from χ² (member, group) of a central member and pairs about it.

    This is (χ²₊ − χ²₋)/2 where both members of a pair lie equally far out. Where their total
    `rises` differ, it is the slope at the centre of the parabola through all three.
    """
    change = chi2[1:] - chi2[0]
    ratio = 1.0 if rises is None else np.sqrt(rises[2::2] / rises[1::2])[:, None]
    return (change[0::2] * ratio - change[1::2] / ratio) / 2


def _member_chi2(fit: xr.Dataset, by: str, mirrored: bool) -> xr.DataArray:
    """χ² (member, group), of the members or of their mirror images in the central one."""
    step = _VALUES_AT_ONCE // fit.sizes["point"] + 1
    blocks = []
    for first in range(0, fit.sizes["member"], step):
        block = fit.isel(member=slice(first, first + step))
        if mirrored:
            own = block["member_prediction"]
            block[own.name] = own.copy(data=2 * fit["prediction"].values - own.values)
        blocks.append(pf.chi2_by(block, by)["chi2"])
    return xr.concat(blocks, "member")


def _penalties(fit: xr.Dataset, mirrored: bool) -> Array:
    """The priors' χ² for each member, or for its mirror image. A comparison has none."""
    if "member_parameters" not in fit:
        return np.zeros(fit.sizes["member"])
    problem = pf.problem(fit)
    members = fit["member_parameters"].values[:, problem.varied]
    return pf.sum_of_squares(problem.penalties(2 * members[0] - members if mirrored else members))


def chi2_gradient(fit: xr.Dataset, by: str, model: Any) -> tuple[Array, Array]:
    """The names of the groups, and ∇χ² (direction, group) with the priors' as a last column."""
    chi2 = _member_chi2(fit, by, False)
    shares = np.column_stack([chi2, _penalties(fit, False)])
    if model.core == "hessian":
        core = slice(model.count + 1)
        rises = fit["delta_chi2"].values[core] if "delta_chi2" in fit else None
        return chi2[by].values, paired_gradient(shares[core], rises)
    # With no opposite member, the curvature of χ² would pass for a slope.
    mirrors = np.column_stack([_member_chi2(fit, by, True), _penalties(fit, True)])
    return chi2[by].values, pf.gradient((shares - mirrors) / 2, model)


class L2Sensitivity(pf.Analysis):
    """How each experiment's χ² changes when a PDF rises by its uncertainty, along x.

    Gives `l2` (experiment, x), where positive means that the experiment pulls the PDF down;
    `priors`, the same for a fit's priors; and `total`, which is near zero at a minimum of χ².
    """

    key = "l2"
    kinds = ("fit",)

    observable = param.String("g", doc="What pf.evaluate takes, such as g, u+ubar, d/u or F2p.")
    q = param.Number(10.0, bounds=(0.5, 1e5), step=1, label="Q (GeV)", doc="The scale, in GeV.")
    x_min = param.Number(1e-4, bounds=(1e-9, 1), label="Least x", doc="Where the curves begin.")
    x_max = param.Number(0.8, bounds=(1e-9, 1), label="Greatest x", doc="Where the curves end.")
    steps = param.Integer(120, bounds=(2, 2000), doc="How many values of x.")
    by = grouping_option("Curves by", "What each curve stands for.")
    confidence_level = level_option(
        None, "The PDF rises by its uncertainty at this level; if empty, at the set's own."
    )

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return super().accepts(data) and has_pdfs_with_errors(data)

    def analyse(self, data: xr.Dataset) -> xr.Dataset:
        model = pf.error_model(pf.require_converged(data, "L2 sensitivities"))
        name, x = self.observable.strip(), spread_in_x(data, (self.x_min, self.x_max), self.steps)
        require_present(name, data)
        check_scale(data, self.q)
        values = pf.evaluate(data, name, x, self.q).values
        if not np.isfinite(values).all(axis=0).any():
            raise pf.InputError(f"{name} is not finite for every member of these PDFs.")
        level, scale = level_of(model, self.confidence_level)
        with pf.one_thread():
            groups, slopes = chi2_gradient(data, self.by, model)
            l2 = scale * slopes.T @ unit_gradient(values, model)
        variables = {"l2": ((self.by, "x"), l2[:-1]), "total": ("x", l2.sum(axis=0))}
        if "member_parameters" in data:
            variables["priors"] = "x", l2[-1]
        coords: dict[str, Any] = {self.by: groups, "x": x}
        if self.by == "dataset" and "title" in data.coords:
            titles = dict(zip(data["dataset"].values, data["title"].values, strict=True))
            coords["title"] = "dataset", [str(titles[name]) for name in groups]
        return pf.make(
            "analysis",
            variables,
            coords,
            observable=name,
            q=self.q,
            confidence_level=level,
            tolerance=pf.tolerance_at(data, level),
        )

"""The change in the PDFs that a component, or an axis of a tour, stands for.

A component with loadings w gives point i the score Σₗ wₗ (rᵢₗ − rᵢ₀), up to a scale and a shift,
where l runs over the error members, each side on its own. To first order that is the change of
its residual rᵢ when the PDFs change by Σₗ wₗ (fₗ − f₀).
"""

from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from .curves import AlongX

_AXES = ["horizontal", "vertical"]


class Directions(AlongX):
    """The change in the PDFs that each component, or each axis of a tour's view, stands for.

    `change` (component, flavour, x) is that of x f for a step of one error towards high scores.
    It is at most `error`, the r.m.s. shift of the members. `overlap` holds the dot products of the
    loadings.
    """

    key = "directions"
    kinds = ("projection", "responses")

    basis = pf.Input(doc="A tour path or a view's basis(), whose axes replace the components.")
    frame = param.Integer(0, bounds=(0, None), precedence=-1, doc="The frame of that path.")

    def analyse(self, data: xr.Dataset) -> xr.Dataset:
        names, loadings = _loadings(data)
        if self.basis is not None:
            plane = _plane(self.basis, self.frame, names)
            count = plane.shape[1]
            names = _AXES[:count] if count <= 2 else [f"axis {n + 1}" for n in range(count)]
            loadings = loadings @ plane
        values = self.members(self.pdfs, data)
        model = pf.error_model(self.pdfs)
        # The squared shifts of the members add up to this many times the squared error.
        repeats = {"hessian": 2, "symmhessian": 1, "replicas": model.count - 1}[model.core]
        shifts = (values.values[1:] - values.values[0]) / np.sqrt(repeats)
        lengths = np.linalg.norm(loadings, axis=0)
        steps = loadings / np.where(lengths > 0, lengths, 1)
        along = ("flavour", "x")
        # Directions are numbered by their member, and may come in any order.
        change = np.tensordot(steps.T, shifts[data["direction"].values - 1], 1)
        return pf.make(
            "analysis",
            {
                "change": (("component", *along), change),
                "central": (along, values.values[0]),
                "error": (along, np.linalg.norm(shifts, axis=0)),
                "overlap": (("component", "other_component"), loadings.T @ loadings),
            },
            {"component": names, "flavour": values["flavour"].values, "x": values["x"].values},
            q=self.q,
            confidence_level=self.pdfs.attrs.get("confidence_level", pf.ONE_SIGMA)
            if model.core != "replicas"
            else pf.ONE_SIGMA,
        )


def _loadings(data: xr.Dataset) -> tuple[list[str], pf.Array]:
    """The names of the components, and their weights (direction, component)."""
    if pf.kind_of(data) == "responses":
        return list(map(str, data["direction"].values)), np.eye(data.sizes["direction"])
    if "loading" not in data or data["loading"].dims[0] != "direction":
        raise pf.InputError(
            "These components stand for no change in the PDFs: they are not sums of responses."
        )
    return list(map(str, data["component"].values)), data["loading"].values


def _plane(basis: Any, frame: int, names: list[str]) -> pf.Array:
    if isinstance(basis, xr.Dataset):
        bases = pf.check(basis, "tour")["basis"]
        if frame >= len(bases):
            raise pf.InputError(f"The path's frames are 0 to {len(bases) - 1}.")
        basis = bases[frame]
    if not isinstance(basis, xr.DataArray) or basis.dims != ("component", "axis"):
        raise pf.InputError("The basis must be a tour path, or a DataArray (component, axis).")
    if list(map(str, basis["component"].values)) != names:
        raise pf.InputError("The basis was made for other components than those of these data.")
    return basis.values

"""Scale variations as correlated sources (NNPDF, arXiv:1906.10698, its five-point prescription).

With Δ the shift of the predictions when one scale is halved or doubled, the theory covariance is
½ Σ Δ Δᵀ. The factorisation scale moves all points at once, and the renormalisation scale each kind
of reaction by itself.
"""

from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf
from pdfframe import Array, toolkit

_PREFIX = "scale:"


class VariesScales(pf.Analysis):
    """The options of a variation."""

    factor = param.Number(
        2.0, bounds=(1.05, 2), doc="Each scale is multiplied and divided by this."
    )
    factorisation = param.Selector(
        objects=["mu_f", "mu_evolution"],
        doc="What stands for the missing orders of the evolution: the factorisation scale "
        "of the hard process, or the scale of α_s in the evolution itself.",
    )


class TheoryCovariance(VariesScales):
    """A fit's measurements, with the shifts from varied scales as further correlated sources.

    Fit these to include the theory's error. The label `scales_vary` tells which points have one.
    """

    key = "theory-covariance"
    kinds = ("fit",)
    slow = True

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return super().accepts(data) and "setup" in data.attrs and "xf" in data

    def analyse(self, data: xr.Dataset) -> xr.Dataset:
        measured = pf.measurements_of(pf.require_converged(data, "theory errors"))
        if any(name.startswith(_PREFIX) for name in measured["source"].values):
            raise pf.InputError("These measurements have a theory covariance already.")
        shifts, reactions = self._shifts(data, measured), _reactions(measured)
        sources: dict[str, Array] = {}
        for (scale, way), shift in shifts.items():
            kinds = np.unique(reactions) if scale == "mu_r" else [""]
            for kind in kinds:
                own = shift * (reactions == kind if kind else 1) / np.sqrt(2)
                sources |= {f"{_PREFIX} {scale} {way} {kind}".strip(): own} if own.any() else {}
        varies = np.any(list(shifts.values()), axis=0)
        if not sources:
            raise pf.InputError("No point of this fit follows the scales at its order.")
        added = xr.Dataset(
            {
                "correlated": (("point", "source"), np.transpose(list(sources.values()))),
                "multiplicative": ("source", np.full(len(sources), False)),
            },
            {"source": list(sources), "point": measured["point"].values},
        )
        old = measured[["correlated", "multiplicative"]].reset_coords(drop=True)
        both = xr.concat([old, added], "source", data_vars="all")
        result = measured.drop_dims("source").assign(both.data_vars)
        fixed = np.unique(measured.get("title", measured["dataset"]).values[~varies])
        return result.assign_coords(scales_vary=("point", varies)).assign_attrs(
            without_theory_error=", ".join(fixed) or "none"
        )

    def _shifts(self, fit: xr.Dataset, measured: xr.Dataset) -> dict[tuple[str, str], Array]:
        """At the fit's own input PDFs and α_s."""
        own = toolkit.model_like(fit, measured.isel(point=[0]))
        everything, best = np.ones(measured.sizes["point"], bool), fit["parameters"].values[None]

        def predictions(**scale: Any) -> Array:
            theory = pf.theory(own.theory, alphas=round(fit.attrs["alphas_mz"], 5), **scale)
            model = pf.PdfModel(measured, everything, theory, own.shape, **own.options)
            return model.taking(own.names).predict(best)[0]

        ways = {"up": self.factor, "down": 1 / self.factor}
        wanted = [(scale, way) for scale in ("mu_r", self.factorisation) for way in ways]
        centre, shifts = predictions(), {}
        with pf.progress("Varying the scales", len(wanted)) as report:
            for scale, way in wanted:
                shift = predictions(**{scale: getattr(own.theory, scale) * ways[way]}) - centre
                # Tables that are compressed apart differ by rounding, even where no scale moves.
                shifts[scale, way] = np.where(abs(shift) > 1e-9 * abs(centre), shift, 0)
                report(len(shifts))
        return shifts


def _reactions(data: xr.Dataset) -> Array:
    """Points of one kind share their hard process, and so its missing orders."""
    process = np.where(data["process"] == "EM", "NC", data["process"].values)
    group = data["group"].values if "group" in data.coords else np.full(len(process), "")
    return np.where(np.isin(process, ("NC", "CC")) | (group == ""), process, group)

"""Which flavours, at which x, some of the points constrain.

More weight wᵢ on point i lowers the variance of f at the rate −∂σ²/∂wᵢ = cov(rᵢ, f)², where rᵢ is
its shifted residual. A group's share is its part of the sum of these rates over all the points.
"""

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from .curves import AlongX

#: A quantity whose relative error is below this varies by rounding alone.
_FLAT = 1e-11


class Constraints(AlongX):
    """The share that chosen points, or each experiment, have in the constraint on each PDF.

    `share` (group, flavour, x) lies between 0 and 1, and the shares of all points add up to 1.
    """

    key = "constraints"
    kinds = ("fit", "responses")

    points = param.List(
        [],
        precedence=-1,
        doc="Identities of the points of one cluster, such as a link's selection.",
    )
    by = param.String("experiment", doc="With no points, the label whose groups are compared.")

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return super().accepts(data) and data.attrs.get("error_type", "none") != "none"

    def analyse(self, data: xr.Dataset) -> xr.Dataset:
        responses = pf.responses(data) if pf.kind_of(data) == "fit" else data
        source = data if self.pdfs is None else self.pdfs
        values, model = self.members(source, responses), pf.error_model(responses)
        groups = self._groups(responses)
        titled = self.by == "dataset" and "title" in responses.coords and not self.points
        titles = [
            str(responses["title"].values[rows[0]]) if titled else name
            for name, rows in groups.items()
        ]
        # Responses are in units of their experiment's r.m.s. residual, which is no part of χ².
        unscaled = pf.matrix(responses) * responses.get("rms_residual", 1)
        shifts = unscaled.sortby("direction").values.T
        slopes = pf.gradient(np.vstack([np.zeros(shifts.shape[1]), shifts]), model)
        flat = values.values.reshape(len(values), -1)
        towards = pf.gradient(flat, model)
        towards *= np.linalg.norm(towards, axis=0) > _FLAT * abs(flat[0])

        def rate(of: pf.Array) -> pf.Array:
            return np.einsum("kf,kf->f", of @ of.T @ towards, towards)

        with pf.one_thread(), np.errstate(invalid="ignore"):
            share = np.array([rate(slopes[:, rows]) for rows in groups.values()]) / rate(slopes)
        return pf.make(
            "analysis",
            {"share": (("group", "flavour", "x"), share.reshape(-1, *values.shape[1:]))},
            {
                "group": list(groups),
                "title": ("group", titles),
                "flavour": values["flavour"].values,
                "x": values["x"].values,
            },
            q=self.q,
            by="" if self.points else self.by,
        )

    def _groups(self, responses: xr.Dataset) -> dict[str, pf.Array]:
        """The rows of each group, by its name."""
        if self.points:
            rows = responses.indexes["point"].get_indexer(self.points)
            if (rows < 0).any():
                raise pf.InputError(f"There is no point {self.points[rows.argmin()]!r} here.")
            rows = np.unique(rows)
            return {f"{len(rows):,} chosen point{'s' * (len(rows) > 1)}": rows}
        labels = [name for name in pf.labels(responses) if responses[name].dtype.kind != "f"]
        if self.by not in labels:
            raise pf.unknown("label", self.by, labels)
        codes, names = responses[self.by].to_index().factorize(use_na_sentinel=False)
        return {str(name): np.flatnonzero(codes == code) for code, name in enumerate(names)}

"""PDFSense's correlation and sensitivity of each point (Wang et al., arXiv:1803.02777)."""

from collections.abc import Callable
from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf
from pdfframe import Array
from pdfframe.toolkit import require_same_members, with_images

from ..observables.naming import NamesObservable, Observable, is_of_partons
from ..observables.sets import along_members, check_scale, level_of, level_option
from .measures import correlation_and_sensitivity, grouping_option, ranking, require_present

_VALUES_AT_ONCE = 2_000_000

#: Maps the rows of some points to f, as (member, point) or (member, 1).
Values = Callable[[Array], Array]


class Sensitivity(NamesObservable):
    """How strongly each point constrains a flavour or observable, and a ranking of experiments.

    Gives `correlation` and `sensitivity` along the points, and `correlation2` and `sensitivity2`
    where points have a second x. The ranking lies along `ranked`.
    """

    key = "sensitivity"
    kinds = ("fit", "responses")

    x = param.Number(None, allow_None=True, doc="Momentum fraction; if empty, each point's own.")
    q = param.Number(None, allow_None=True, doc="The scale, in GeV; if empty, each point's own.")
    by = grouping_option("Rank by", "What is ranked.")
    confidence_level = level_option(
        None, "Scale sensitivities to this level. If empty they keep the set's own, as in PDFSense."
    )
    values = pf.Input(doc="An observable of your own, as one number for each member.")
    pdfs = pf.Input(doc="For responses: the PDFs or the fit whose members they stem from.")

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return super().accepts(data) and data.attrs.get("error_type", "none") != "none"

    def analyse(self, data: xr.Dataset) -> xr.Dataset:
        fitted = pf.kind_of(data) == "fit"
        if fitted and self.pdfs is not None:
            raise pf.InputError("A fit has its own PDFs. For others, start from pf.compare.")
        responses = pf.responses(data) if fitted else with_images(data)
        if self.by not in responses.coords:
            raise pf.unknown("label of the points", self.by, pf.labels(responses))
        delta, model = pf.matrix(responses).values, pf.error_model(responses)
        level, scale = level_of(model, self.confidence_level)
        label, images = self._images(responses, data if fitted else self.pdfs)
        found = np.full((2, len(images), len(delta)), np.nan)
        step = _VALUES_AT_ONCE // delta.shape[1] + 1
        with pf.one_thread(), pf.progress("Sensitivities", len(images) * len(delta)) as report:
            for image, (rows, values) in enumerate(images):
                for block in (rows[first : first + step] for first in range(0, len(rows), step)):
                    both = correlation_and_sensitivity(delta[block], values(block), model)
                    found[:, image, block] = both
                    report(image * len(delta) + block[-1] + 1)
        if np.isnan(found).all():
            raise pf.InputError(f"{label} is off the grid, or not finite for every member.")
        found[1] *= scale
        variables = {
            name + "2" * image: ("point", row)
            for name, rows in zip(("correlation", "sensitivity"), found, strict=True)
            for image, row in enumerate(rows)
        }
        result = pf.make(
            "analysis",
            variables,
            pf.point_coords(responses),
            observable=label,
            by=self.by,
            confidence_level=level,
            tolerance=pf.tolerance_at(responses, level),
        )
        return result.merge(ranking(found[1], responses[self.by].values))

    def _images(self, responses: xr.Dataset, source: Any) -> tuple[str, list[tuple[Array, Values]]]:
        """Words for f; and for each x of a point, the points that have one and their values."""
        every = np.arange(responses.sizes["point"])
        if self.values is not None:
            if self.function is not None:
                raise pf.InputError("Give the observable as values or as a function, not both.")
            values = along_members(self.values, responses, "values")
            if values.ndim > 1:
                raise pf.InputError(f"values must be one number a member, not {values.shape}.")
            label = str(getattr(self.values, "name", None) or "your observable")
            return label, [(every, lambda _: values[:, None])]
        _check_members(source, responses)
        named = Observable.named_by(self)
        names = source["parameter"].values.tolist() if "member_parameters" in source else []
        if named.moment and self.q is None:
            raise pf.InputError("A moment needs its scale: give q.")
        if self.q is not None and "xf" in source.variables:
            check_scale(source, self.q)
        varies = named.function is None and not named.moment and not named.parameter(names)
        if varies:
            sides = named.sides(names)
            require_present(named.name, source)
        if not varies or (self.x is not None and self.q is not None):
            values = named.of_members(source).values
            return named.label(names), [(every, lambda _: values[:, None])]
        q = _kinematics(responses, "mu", self.q)
        second = self.x is None and "x2" in responses.coords
        # A set goes on beyond its grid by LHAPDF's rules. Fits and structure functions do not.
        bounded = bool(names) or not is_of_partons(sides)

        def image(x: Array) -> tuple[Array, Values]:
            known = _on_grid(pf.pdfs(source), x, q) if bounded else (x > 0) & (x <= 1) & (q > 0)
            return every[known], lambda at: pf.evaluate(source, named.name, x[at], q[at]).values

        where = {
            (True, True): "each point's own x and μ",
            (True, False): f"each point's own x, Q = {self.q or 0:.4g} GeV",
            (False, True): f"x = {self.x or 0:.4g} and each point's own μ",
        }[self.x is None, self.q is None]
        columns = ["x", "x2"] if second else ["x"]
        return f"{named.name} at {where}", [
            image(_kinematics(responses, c, self.x)) for c in columns
        ]


def _kinematics(responses: xr.Dataset, name: str, fixed: float | None) -> Array:
    if fixed is not None:
        return np.full(responses.sizes["point"], fixed, float)
    if name not in responses.coords:
        raise pf.InputError(f"These points have no {name} of their own: give both x and q.")
    return responses[name].values


def _on_grid(grid: xr.Dataset, x: Array, q: Array) -> Array:
    low, high = grid["q"].values[[0, -1]]
    return (x >= max(grid["x"].values[0], pf.X_MIN)) & (x <= pf.X_MAX) & (q >= low) & (q <= high)


def _check_members(source: Any, responses: xr.Dataset) -> None:
    if source is None:
        raise pf.InputError(
            "Responses hold no PDFs. Pass the set or fit that they stem from as pdfs=, or an "
            "observable's value for each member as values=."
        )
    members, needed = pf.check(source, "pdfs", "fit").sizes["member"], responses.sizes["direction"]
    if members != needed + 1 or pf.error_model(source).core != pf.error_model(responses).core:
        raise pf.InputError(
            f"These responses stem from {needed + 1} members of type "
            f"{responses.attrs['error_type']}, but the PDFs have {members} of type "
            f"{source.attrs.get('error_type', 'none')}."
        )
    require_same_members(source, responses)

"""How far χ² may rise within an error band. Every kind of error follows the one rule."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import param
import xarray as xr

from ..framework.errors import InputError
from ..framework.kinds import Array
from ..framework.plugin import Options
from ..qcd.uncertainties import ONE_SIGMA, sigmas
from .model import Model
from .pdf_model import PdfModel
from .problem import Problem, sum_of_squares

#: Maps candidates to the part of the tolerance that they use up: 1 on its boundary.
Usage = Callable[[Array], Array]


@dataclass(frozen=True)
class Tolerance:
    """A fixed Δχ² at a confidence level, or with None a dynamic one."""

    delta_chi2: float | None
    confidence_level: float = ONE_SIGMA

    @classmethod
    def chosen(cls, rule: str, delta_chi2: float | None, usual: "Tolerance") -> "Tolerance":
        """From a user's options. The rule "auto" with no Δχ² leaves the `usual` one."""
        if rule == "dynamic" and delta_chi2 is not None:
            raise InputError("Choose a dynamic tolerance or a fixed delta_chi2, not both.")
        if rule == "dynamic" or delta_chi2 is not None:
            return cls(delta_chi2, usual.confidence_level)
        return usual

    @classmethod
    def default(cls, model: Any, confidence_level: float = ONE_SIGMA) -> "Tolerance":
        """For the `model` of a problem."""
        return cls(model.delta_chi2 * round(sigmas(confidence_level) ** 2, 12), confidence_level)

    @classmethod
    def of(cls, result: xr.Dataset) -> "Tolerance | None":
        """The one that a fit, a set or responses carry; for a fit with no errors, the default."""
        level = float(result.attrs.get("confidence_level", ONE_SIGMA))
        if "tolerance_rule" in result.attrs:
            fixed = result.attrs["tolerance_rule"] == "fixed"
            return cls(float(result.attrs["delta_chi2"]) if fixed else None, level)
        if "parameters" in result.variables:
            return cls.default(PdfModel if "xf" in result.variables else Model, level)
        return None

    def attrs(self, rises: Any = ()) -> dict[str, Any]:
        """What a result says of its errors, given the rises of χ² at their limits."""
        found: dict[str, Any] = {"confidence_level": self.confidence_level}
        if self.delta_chi2:
            phrase = f"Δχ² = {self.delta_chi2:.3g}"
            return found | {
                "tolerance": phrase,
                "tolerance_rule": "fixed",
                "delta_chi2": float(self.delta_chi2),
            }
        rises = np.asarray(rises, float)[np.isfinite(rises)]
        span = f", Δχ² = {rises.min():.2g} to {rises.max():.3g}" if len(rises) else ""
        return found | {"tolerance": f"dynamic tolerance{span}", "tolerance_rule": "dynamic"}

    @property
    def first_distance(self) -> float:
        """A guess at the limit, in standard deviations."""
        return self.delta_chi2**0.5 if self.delta_chi2 else 2 * sigmas(self.confidence_level)

    def around(self, problem: Problem) -> Usage:
        """The rule for a problem that starts at its minimum."""
        if (goal := self.delta_chi2) is None:
            return _dynamic(problem, self.confidence_level)
        least = problem.chi2(problem.start[None])
        return lambda candidates: (problem.chi2(candidates) - least) / goal


def delta_chi2_option(doc: str) -> param.Number:
    """The option for a fixed tolerance, which may be left empty."""
    return param.Number(None, bounds=(0, 1e4), inclusive_bounds=(False, True), label="Δχ²", doc=doc)


class ToleranceOptions(Options):
    """For a fitter that gives error sets to inherit."""

    tolerance = param.Selector(
        objects=["auto", "fixed", "dynamic"],
        doc="A fixed Δχ², or dynamic: as far along each eigenvector as every experiment allows. "
        "Auto is fixed.",
    )
    delta_chi2 = delta_chi2_option(
        "The fixed tolerance T². By default 9 for PDFs and 1 for a function, at one sigma."
    )
    confidence_level = param.Number(
        ONE_SIGMA,
        bounds=(1, 99.99),
        label="Confidence level (%)",
        doc="What the error sets stand for, in percent.",
    )

    def tolerance_for(self, problem: Problem) -> Tolerance:
        usual = Tolerance.default(problem.model, self.confidence_level)
        return Tolerance.chosen(self.tolerance, self.delta_chi2, usual)


def _dynamic(problem: Problem, confidence_level: float) -> Usage:
    """As far as every experiment stays within its own confidence region (MSTW, arXiv:0901.0002,
    §6.2), and the parameters within the widths of their priors; but no less than the Δχ² of
    that level.
    """
    from scipy.special import chdtri

    if confidence_level <= 50:
        raise InputError("A dynamic tolerance needs a confidence level above 50%.")
    group, names = problem.data["experiment"].to_index().factorize()
    member_of = (group[:, None] == np.arange(len(names))).astype(float)
    best, priors = (
        problem.point_chi2(problem.start[None]) @ member_of,
        problem.penalties(problem.start[None]),
    )
    points = member_of.sum(axis=0)
    quantile, median = chdtri(points, 1 - confidence_level / 100), chdtri(points, 0.5)
    # An experiment that fits too well (pseudo-data with no noise) keeps its statistical room.
    allowed = np.maximum(best, median) * (quantile / median - 1)
    plain = sigmas(confidence_level) ** 2

    def usage(candidates: Array) -> Array:
        rise, penalties = (
            problem.point_chi2(candidates) @ member_of - best,
            problem.penalties(candidates),
        )
        total = rise.sum(axis=1) + sum_of_squares(penalties) - sum_of_squares(priors)
        moved = sum_of_squares(penalties - priors) / plain
        return np.minimum(np.maximum((rise / allowed).max(axis=1), moved), total / plain)

    return usage

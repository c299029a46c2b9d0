"""PineAPPL grids as processes."""

from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf
from pdfframe import Array
from pdfframe.toolkit import Axis, Bilinear, Linear, Operator, Points, Qcd

from ..dis.process import Dis
from . import kinematics
from .formula import LOOPS, Formula, Weigher, outline_of
from .recipe import recipe_for, recipe_from


class GridProcess(pf.Process):
    """Each point is the `bin` of the recipe that its label `grids` names."""

    labels = ("grids", "bin", "doubt")
    libraries = ("pineappl",)

    @staticmethod
    def paired(data: xr.Dataset, grids: str | Path) -> xr.Dataset:
        """The measurements, each as the bin of the same number of a grid or a recipe."""
        recipe, size = recipe_from(grids), data.sizes["point"]
        outline = outline_of(label := recipe.label, recipe)
        if len(outline["divisor"]) != size:
            raise pf.InputError(
                f"{grids} has {len(outline['divisor'])} bins for the {size} points of "
                f"{data['dataset'].values[0]}."
            )
        (process,) = (HadronicGrids if outline["hadrons"] == 2 else DisGrids).names
        return data.assign_coords(
            process=("point", np.full(size, process)),
            grids=("point", np.full(size, label)),
            bin=("point", np.arange(size)),
        )

    def operator(self, points: Points, qcd: Qcd) -> Operator:
        divisors, _ = _divisors(_outlines(points, qcd))
        return Operator(partial(self._terms, points, qcd), divisors)

    def _terms(self, points: Points, qcd: Qcd) -> Iterator[Linear | Bilinear]:
        label = str(points["grids"][0])
        formula, weigher = Formula(recipe_for(label)), Weigher(qcd)

        def terms(chosen: Points) -> Iterator[Any]:
            own, bins = _outlines(chosen, qcd), chosen["bin"].astype(int)
            _, below = _divisors(own)
            rows = [formula.above[n] for n in bins] + [formula.below[n] for n in bins[below]]
            return weigher.terms(rows, np.r_[own["varies"], own["varies"][below]])

        def whole() -> Iterator[Bilinear]:
            size = len(formula.above)
            every = {"grids": np.full(size, label), "bin": np.arange(size)}
            possible = ~np.any(list(self.obstacles(every, qcd).values()), axis=0)
            return terms({name: values[possible] for name, values in every.items()})

        for term in terms(points):
            yield replace(term, whole=whole) if isinstance(term, Bilinear) else term

    def parts(self, points: Points) -> Array:
        # Doubtful points are apart, so that a fit's own points find the tables that made it.
        return np.char.add(points["grids"].astype(str), np.where(_doubtful(points), "?", ""))

    def varies(self, points: Points, qcd: Qcd) -> Array:
        """Whether each point follows the theory's `mu_r` and `mu_f`. The others stay central."""
        return _outlines(points, qcd)["varies"]

    def obstacles(self, points: Points, qcd: Qcd) -> dict[str, Array]:
        own, order = _outlines(points, qcd), qcd.theory.order
        lacking = (
            "its grids end before NNLO, and it has no K-factors. Give them as `nnlo` in its "
            "recipe, or for a set of nnpdf-data as kfactors/CF_QCD_<grid>.dat under PDFFRAME_DATA"
        )
        return {
            lacking if LOOPS[order] == 3 else "its grids hold only LO": ~own["held"],
            f"it has no bin in its grids, or its factor at {order.upper()} is 0": own["empty"],
            f"its grids reach below x = {qcd.x_min:g}": own["x_min"] < qcd.x_min * (1 - 1e-9),
            f"its grids reach below Q = {qcd.q_min:.4g} GeV": own["q_min"] < qcd.q_min,
            f"its grids reach above Q = {qcd.q_max:g} GeV": own["q_max"] > qcd.q_max,
        }

    def describe(self, point: Mapping[str, Any]) -> str:
        return f"bin {point['bin']:g} of {str(point['grids']).rpartition('#')[0]}"


class HadronicGrids(GridProcess):
    """Collisions of two hadrons, from PineAPPL grids: Drell-Yan, W and Z, jets and top."""

    key = "grids"
    revision = 1
    names = ("hadronic grid",)
    cut_options = ("hadronic_cuts",)

    hadronic_cuts = param.Boolean(
        True,
        allow_None=True,
        doc="Leave out the hadronic points whose label `doubt` gives a reason to distrust theory.",
    )

    def keeps(self, points: Points) -> Array | bool:
        return ~_doubtful(points) if self.hadronic_cuts else True

    def images(self, points: Points) -> Points:
        return kinematics.images(points)

    def axis(self, points: Points) -> Axis:
        return kinematics.axis(points)


class DisGrids(GridProcess):
    """Deep-inelastic scattering from PineAPPL grids, such as NuTeV's dimuons."""

    key = "dis-grids"
    revision = 1
    names = ("DIS grid",)
    cut_options = Dis.cut_options

    q2_min, w2_min, q2_max, x_min, x_max = (
        copy(Dis.param[name]) for name in ("q2_min", "w2_min", "q2_max", "x_min", "x_max")
    )

    def keeps(self, points: Points) -> Array | bool:
        return Dis.given(self).keeps(points) if {"x", "q2"} <= points.keys() else True

    def images(self, points: Points) -> Points:
        return Dis().images(points)

    def axis(self, points: Points) -> Axis:
        return Dis().axis(points) if {"x", "q2"} <= points.keys() else Axis()


def _divisors(outlines: dict[str, Array]) -> tuple[Array, Array]:
    """`Operator.divisors`, and for each such row the first point that it divides."""
    divided = outlines["divisor"] >= 0
    # Points share a divisor, such as a total cross section, if they have the same scales.
    kinds = (2 * outlines["divisor"] + outlines["varies"])[divided]
    _, first, shared = np.unique(kinds, return_index=True, return_inverse=True)
    divisors = np.full(len(divided), -1)
    divisors[divided] = len(divided) + shared
    return divisors, np.flatnonzero(divided)[first]


def _doubtful(points: Points) -> Array:
    if "doubt" not in points or points["doubt"].dtype.kind not in "OUT":
        return np.zeros(len(next(iter(points.values()))), bool)
    return points["doubt"] != ""


def _outlines(points: Points, qcd: Qcd) -> dict[str, Array]:
    """`Formula.outline` for these points, at the theory's order."""
    if not {"grids", "bin"} <= points.keys():
        raise pf.InputError('These points name no grids. Load them with format="grids".')
    if qcd.theory.order not in LOOPS:
        raise pf.unknown("order for grids", qcd.theory.order, LOOPS)
    found: dict[str, Array] = {}
    for label in set(points["grids"].tolist()):
        rows, outline = points["grids"] == label, outline_of(str(label))
        bins = points["bin"][rows]
        if not ((bins >= 0) & (bins < len(outline["divisor"])) & (bins % 1 == 0)).all():
            raise pf.InputError(f"The label `bin` of some points is no bin of {label}.")
        for name, values in outline.items():
            if values.ndim:
                column = values[:, LOOPS[qcd.theory.order] - 1] if values.ndim == 2 else values
                own = found.setdefault(name, np.empty(len(rows), values.dtype))
                own[rows] = column[bins.astype(int)]
    low, high = sorted([qcd.theory.mu_r, qcd.theory.mu_f])
    found["varies"] &= (low * found["q_min"] >= qcd.q_min) & (high * found["q_max"] <= qcd.q_max)
    return found

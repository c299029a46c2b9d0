"""Predictions from a shape and a theory, with α_s and the processes' own parameters if fitted."""

from collections.abc import Callable
from copy import copy
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np
import xarray as xr

from ..framework.errors import InputError
from ..framework.kinds import Array
from ..framework.progress import progress
from ..qcd.evolution import pull_back
from ..qcd.fk_table import FkTable, matvec
from ..qcd.flavours import PARTONS
from ..qcd.reactions import parts_of
from ..qcd.shape import Shape
from ..qcd.theory import Q_MAX, Theory, evolution_of, q_knots, qcd_of
from ..qcd.x_grid import X_FINE, X_NODES
from .differences import first_differences, second_differences
from .evolved_grid import lazy_grid
from .free_alphas import shares_at, theories_over
from .model import Model


class PdfModel(Model):
    """point = rule(factors × Σ shares × FK table(shape)). `options` are the processes' for fits.

    The parameters are the shape's, then `alphas` with an `alphas_range`, then the processes'.
    """

    # Real experiments, left out in turn, lie about three times further off than Δχ² = 1 allows.
    delta_chi2 = 9.0
    scanned = ("alphas",)

    def __init__(
        self,
        data: xr.Dataset,
        keep: Array,
        theory: Theory,
        shape: Shape,
        alphas_range: tuple[float, float] | None = None,
        **options: Any,
    ) -> None:
        # Copies, as the PDFs are worked out later, when the caller may have changed its own.
        self.theory, self.shape = type(theory)(**theory.options()), type(shape)(**shape.options())
        self.alphas_range, self.options = alphas_range, options
        self._theories = theories_over(theory, alphas_range) if alphas_range else [self.theory]
        self._tables = []
        with progress("Preparing the theory", len(self._theories)) as report:
            for qcd in map(qcd_of, self._theories):
                parts, self._rule = parts_of(data, keep, qcd, SimpleNamespace(**options))
                self._tables.append(FkTable(parts, qcd, shape.flavours))
                report(len(self._tables))
        own = {name: p for part in parts for name, p in part.process.parameters().items()}
        self._own = {name: free.default for name, free in own.items()}
        self._factors = [(part.operator.factors, part.rows) for part in parts]
        #: The keys of the processes that predict these points.
        self.processes = list(dict.fromkeys(part.process.key for part in parts))
        start = dict(zip(shape.free(), shape.values(), strict=True))
        if alphas_range:
            start["alphas"] = np.clip(theory.alphas, alphas_range[0] + 1e-4, alphas_range[1] - 1e-4)
        if taken := start.keys() & own.keys():
            raise InputError(f"The shape and a process both have a parameter {min(taken)}.")
        self._name(start | self._own)
        self.priors = {n: (p.centre, p.width) for n, p in (shape.free() | own).items() if p.width}
        self.quick_curvature = shape.has_derivatives()
        moving: Any = self._factor_slopes(self.start).any(axis=1) if own else ()
        self.idle = tuple(name for name, moves in zip(own, moving, strict=True) if not moves)

    def _name(self, start: dict[str, float]) -> None:
        self.names, self.start = list(start), np.array(list(start.values()), float)
        self.scales = np.array([0.1 if name == "alphas" else 1.0 for name in start])

    def taking(self, names: list[str]) -> "PdfModel":
        """For arrays of these parameters: those of a fit whose points had other processes."""
        other = copy(self)
        other._name(dict.fromkeys(names, 0.0))
        return other

    def like(self, data: xr.Dataset) -> "PdfModel":
        """For all the points of other data, as a function of the same parameters."""
        everything = np.ones(data.sizes["point"], bool)
        made = PdfModel(
            data, everything, self.theory, self.shape, self.alphas_range, **self.options
        )
        return made.taking(self.names)

    def inputs(self, parameters: Array) -> Array:
        """x f (candidate, flavour, node) at Q0."""
        return self.shape.xf(parameters[:, : len(self.shape.free())], X_NODES)

    def _shares(self, parameters: Array) -> Array:
        if not self.alphas_range:
            return np.ones((len(parameters), 1))
        return shares_at(self._theories, self.alphas_range, parameters[:, len(self.shape.free())])

    def _mixed(self, by_theory: list[Array], parameters: Array) -> Array:
        if not self.alphas_range:
            return by_theory[0]
        return np.einsum("ct,tcr->cr", self._shares(parameters), by_theory)

    def _factors_at(self, parameters: Array) -> Array:
        """(candidate, row), from the processes' own parameters."""
        given = dict(zip(self.names, parameters.T[:, :, None], strict=True))
        own = {n: given.get(n, np.full((len(parameters), 1), v)) for n, v in self._own.items()}
        return np.hstack(
            [
                factors(own)[:, rows] if factors else np.ones((len(parameters), len(rows)))
                for factors, rows in self._factors
            ]
        )

    def _own_columns(self) -> Array:
        return np.array([n for n, name in enumerate(self.names) if name in self._own], int)

    def _factor_slopes(self, at: Array) -> Array:
        return first_differences(self._factors_at, at, self.scales, self._own_columns())

    def _rows(self, parameters: Array, inputs: Array) -> Array:
        rows = self._mixed([table.rows(inputs) for table in self._tables], parameters)
        return rows * self._factors_at(parameters) if self._own else rows

    def predict(self, parameters: Array) -> Array:
        with np.errstate(all="ignore"):
            return self._rule.points(self._rows(parameters, self.inputs(parameters)))

    def allows(self, parameters: Array) -> Array:
        return np.isfinite(
            self.inputs(parameters).sum(axis=(1, 2)) + self._shares(parameters)[:, 0]
        )

    def jacobian(self, at: Array, varied: Array) -> Array:
        count, shares = len(self.shape.free()), self._shares(at[None])[0]
        inputs, moves = self.inputs(at[None])[0], self.shape.jacobian(at[None, :count], X_NODES)[0]
        with np.errstate(all="ignore"):
            each = [table.linearised(inputs, moves) for table in self._tables]
            rows, slopes = each[0]
            if self.alphas_range:
                rows, slopes = (np.tensordot(shares, part, 1) for part in zip(*each, strict=True))
                tilt = first_differences(self._shares, at, self.scales, np.array([count]))
                slopes = np.vstack([slopes, tilt @ [own for own, _ in each]])
            if len(slopes) < len(at) or self._own:
                factors, of_own = (
                    self._factors_at(at[None])[0],
                    np.zeros((len(at) - len(slopes), len(rows))),
                )
                of_own[self._own_columns() - len(slopes)] = rows * self._factor_slopes(at)
                rows, slopes = rows * factors, np.vstack([slopes * factors, of_own])
            return self._rule.slopes(rows, slopes if len(varied) == len(at) else slopes[varied])

    def curvature(self, at: Array, weights: Array, steps: Array) -> Array:
        """That of the shape alone. The rest is smaller than JᵀJ by the data's relative error."""
        count, inputs = len(self.shape.free()), self.inputs(at[None])
        on_rows = self._rule.pull_back(self._rows(at[None], inputs)[0], weights)
        on_rows = on_rows * self._factors_at(at[None])[0] if self._own else on_rows
        pulled = [table.pull_back(inputs[0], on_rows) for table in self._tables]
        on_inputs = np.tensordot(self._shares(at[None])[0], pulled, 1)
        at, steps = at[:count], steps[:, :count]
        if not self.shape.has_derivatives():

            def weighed(moved: Array) -> Array:
                return np.tensordot(self.shape.xf(moved, X_NODES) - inputs, on_inputs, 2)

            return second_differences(weighed, at, steps)
        batches = np.array_split(np.vstack([at, at + steps]), len(steps) // 100 + 1)
        slopes = np.vstack([self.shape.jacobian(batch, X_NODES, on_inputs) for batch in batches])
        found = (slopes[1:] - slopes[0]) @ steps.T
        return (found + found.T) / 2

    def linear(self, weights: Array, q: Array) -> Callable[[Array], Array]:
        """A quick map from parameters to Σ weights · x f(Q), for weights (row, parton, node)."""
        if not ((q >= self.theory.q0) & (q <= Q_MAX)).all():
            raise InputError(f"Q must lie between Q0 = {self.theory.q0:.6g} and {Q_MAX:g} GeV.")
        tables = [pull_back(theory, weights, q, self.shape.flavours) for theory in self._theories]
        return partial(self._apply, [table.reshape(len(table), -1) for table in tables])

    def _apply(self, tables: list[Array], parameters: Array) -> Array:
        inputs = self.inputs(parameters).reshape(len(parameters), -1)
        with np.errstate(all="ignore"):
            return self._mixed([matvec(table, inputs) for table in tables], parameters)

    def describe(self, members: Array) -> xr.Dataset:
        q, shares = q_knots(self.theory)[0], self._shares(members)
        grid = lazy_grid(self._theories, shares, self.inputs(members), self.shape.flavours)
        best = dict(zip(self.names, members[0], strict=True))
        couplings = shares @ [evolution_of(theory)["alphas"] for theory in self._theories]
        return xr.Dataset(
            {
                "xf": (("member", "flavour", "grid_x", "grid_q"), grid),
                "alphas": (("member", "alphas_q"), couplings),
            },
            {"flavour": np.array(PARTONS), "grid_x": X_FINE, "grid_q": q, "alphas_q": q},
            {
                "theory": self.theory.key,
                "shape": self.shape.key,
                **{n: getattr(self.theory, n) for n in ("order", "scheme", "mc", "mb", "q0")},
                "alphas_mz": float(best.get("alphas", self.theory.alphas)),
            },
        )

"""Predictions of DIS from a shape and a theory, with α_s and higher twists if they are fitted."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np
import xarray as xr
from xarray.backends import BackendArray
from xarray.core import indexing

from ..framework.errors import InputError
from ..framework.kinds import Array
from ..framework.progress import progress
from ..framework.threads import one_thread
from ..qcd.evolution import evolve_inputs, pull_back
from ..qcd.kinematics import CROSS_SECTIONS, RATIO, Kinematics, form_ratios
from ..qcd.shape import Shape
from ..qcd.tables import table
from ..qcd.theory import PARTONS, Q_MAX, Z_MASS, Theory, evolution_of, lagrange_weights, q_knots
from ..qcd.x_grid import X_FINE, X_NODES, x_basis
from .covariance import each_through
from .model import Model

_TWISTS = [f"twist_{target}{power}" for target in "pd" for power in range(3)]
_MEMBERS_AT_ONCE = 32
_RUNNING = 1.44  # the mean of d(1/α_s)/d ln Q between Q0 and MZ


class PdfModel(Model):
    """With `alphas_range`, tables at a few values of α_s are joined by a polynomial."""

    def __init__(
        self,
        data: xr.Dataset,
        keep: Array,
        theory: Theory,
        shape: Shape,
        alphas_range: tuple[float, float] | None = None,
        higher_twist: bool = False,
    ) -> None:
        # Copies, as the PDFs are worked out later, when the caller may have changed its own.
        self.theory, self.shape = type(theory)(**theory.options()), type(shape)(**shape.options())
        self.alphas_range, self.higher_twist = alphas_range, higher_twist
        start = dict(zip(shape.free(), shape.values(), strict=True))
        self.priors = {n: (p.centre, p.width) for n, p in shape.free().items() if p.width}
        self._theories = [self.theory]
        if alphas_range:
            start["alphas"] = np.clip(theory.alphas, alphas_range[0] + 1e-4, alphas_range[1] - 1e-4)
            self._theories = [
                type(theory)(**{**theory.options(), "alphas": value})
                for value in _alphas_nodes(*alphas_range, theory.q0)
            ]
        tables = []
        with progress("Preparing the theory", len(self._theories)) as report:
            for each in self._theories:
                tables.append(table(each, data, keep))
                report(len(tables))
        self._table = np.concatenate(tables) if alphas_range else tables[0]
        points = Kinematics.of(data)[keep]
        self._ratios = np.flatnonzero(points.observable == RATIO)
        if higher_twist:
            self._twists = _twist_basis(points.with_denominators())
            start |= dict.fromkeys(_TWISTS, 0.0)
            self.idle = tuple(np.array(_TWISTS)[~self._twists.any(axis=1)].tolist())
        self.names, self.start = list(start), np.array(list(start.values()))
        self.scales = np.array([0.1 if name == "alphas" else 1.0 for name in start])

    def _inputs(self, parameters: Array) -> Array:
        return self.shape.xf(parameters[:, : len(self.shape.free())], X_NODES)

    def _shares(self, parameters: Array) -> Array:
        """(candidate, theory): how much each of the theories counts."""
        if not self.alphas_range:
            return np.ones((len(parameters), 1))
        value = parameters[:, len(self.shape.free())]
        inside = (value >= self.alphas_range[0]) & (value <= self.alphas_range[1])
        nodes = np.array([theory.alphas for theory in self._theories])
        at = np.where(inside, value, np.nan)
        return lagrange_weights(*(_log_coupling(each, self.theory.q0) for each in (nodes, at)))

    def _apply(self, tables: Array, parameters: Array) -> Array:
        with np.errstate(all="ignore"):
            rows = each_through(tables, self._inputs(parameters).reshape(len(parameters), -1))
        if not self.alphas_range:
            return rows
        by_theory = rows.reshape(len(parameters), len(self._theories), -1)
        return (self._shares(parameters)[:, None] @ by_theory)[:, 0]

    def predict(self, parameters: Array) -> Array:
        rows = self._apply(self._table, parameters)
        with np.errstate(all="ignore"):
            if self.higher_twist:
                rows *= 1 + parameters[:, -len(_TWISTS) :] @ self._twists
            return form_ratios(rows, self._ratios)

    def linear(self, weights: Array, q: Array) -> Callable[[Array], Array]:
        """A quick map from parameters to Σ weights · x f(Q), for weights (row, parton, node)."""
        if not ((q >= self.theory.q0) & (q <= Q_MAX)).all():
            raise InputError(f"Q must lie between Q0 = {self.theory.q0:.6g} and {Q_MAX:g} GeV.")
        tables = np.concatenate([pull_back(theory, weights, q) for theory in self._theories])
        return partial(self._apply, tables.reshape(len(tables), -1))

    def describe(self, members: Array) -> xr.Dataset:
        q, shares = q_knots(self.theory)[0], self._shares(members)
        grid = _Grid(self._theories, shares, self._inputs(members))
        best = dict(zip(self.names, members[0], strict=True))
        couplings = shares @ [evolution_of(theory)["alphas"] for theory in self._theories]
        return xr.Dataset(
            {
                "xf": (
                    ("member", "flavour", "grid_x", "grid_q"),
                    indexing.LazilyIndexedArray(grid),
                ),
                "alphas": (("member", "alphas_q"), couplings),
            },
            {"flavour": np.array(PARTONS), "grid_x": X_FINE, "grid_q": q, "alphas_q": q},
            {
                "theory": self.theory.key,
                "shape": self.shape.key,
                **{name: getattr(self.theory, name) for name in ("order", "mc", "mb", "q0")},
                "alphas_mz": float(best.get("alphas", self.theory.alphas)),
            },
        )


class _Grid(BackendArray):
    """The members' x f, evolved when first looked at: that takes longer than most fits."""

    def __init__(self, theories: list[Theory], shares: Array, inputs: Array) -> None:
        self._theories, self._shares, self._inputs = theories, shares, inputs
        self.shape = (len(inputs), len(PARTONS), len(X_FINE), len(q_knots(theories[0])[0]))
        self.dtype = np.dtype(float)

    @cached_property
    def _values(self) -> Array:
        values, refine = np.empty(self.shape), x_basis(X_FINE) * (X_FINE < 1)[:, None]
        with one_thread():
            for first in range(0, len(values), _MEMBERS_AT_ONCE):
                block = slice(first, first + _MEMBERS_AT_ONCE)
                evolved: Any = sum(
                    evolve_inputs(theory, share[block, None, None] * self._inputs[block])
                    for theory, share in zip(self._theories, self._shares.T, strict=True)
                )
                np.matmul(refine, evolved.swapaxes(2, 3), out=values[block])
        return values

    def __getitem__(self, key: Any) -> Array:
        support = indexing.IndexingSupport.BASIC
        return indexing.explicit_indexing_adapter(
            key, self.shape, support, self._values.__getitem__
        )


def _log_coupling(alphas: Any, q0: float) -> Array:
    """Roughly −ln α_s(Q0), in which tables are far nearer to polynomials than in α_s(MZ)."""
    return np.log(1 / alphas - _RUNNING * np.log(Z_MASS / q0))


def _alphas_nodes(low: float, high: float, q0: float) -> list[float]:
    """Chebyshev nodes in `_log_coupling`, enough for predictions good to about 10⁻⁴."""
    if not 0.08 <= low < high - 1e-3 < high <= 0.14:
        raise InputError(f"alphas_range must rise within 0.08 to 0.14, not ({low}, {high}).")
    first, last = _log_coupling(low, q0), _log_coupling(high, q0)
    places = np.polynomial.chebyshev.chebpts1(3 + int(np.ceil((first - last) / 0.36)))
    nodes = first + (last - first) * (1 + places) / 2
    return (1 / (np.exp(nodes) + _RUNNING * np.log(Z_MASS / q0))).tolist()


def _twist_basis(rows: Kinematics) -> Array:
    """(parameter, row) for F2 → F2 (1 + H/Q²), with H = x (h0 + h1 x + h2 x²) / (1 − x) GeV²."""
    size = np.isin(rows.observable, ("F2", *CROSS_SECTIONS)) * rows.x / (1 - rows.x) / rows.q2
    shares = 2 * rows.proton_share - 1, 2 - 2 * rows.proton_share
    return np.array([share * size * rows.x**power for share in shares for power in range(3)])

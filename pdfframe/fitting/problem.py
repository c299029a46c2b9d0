"""All that a fitter sees: parameters in, residuals out, in batches."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import xarray as xr

from ..framework.errors import FitError, InputError, unknown
from ..framework.kinds import Array
from .covariance import Covariance
from .differences import first_differences
from .model import Model, check_first_value


@dataclass(frozen=True)
class Problem:
    """Arrays of parameters here are (candidate, parameter), for the varied parameters alone."""

    data: xr.Dataset
    model: Model
    covariance: Covariance
    #: The numbers that are fitted; a replica has its own.
    values: Array
    #: All the model's parameters where the fit starts, and which of them it varies.
    origin: Array
    varied: Array
    #: The centre of each prior; a replica has its own.
    centres: Array
    #: Each maps all the model's parameters to further residuals (candidate, residual).
    constraints: tuple[Callable[[Array], Array], ...] = ()
    #: What `pf.problem` needs to build this again from a fit.
    setup: dict[str, Any] = field(default_factory=dict)

    def __repr__(self) -> str:
        return (
            f"<Problem: {len(self.values):,} points, {self.covariance.kind}, varying {self.names}>"
        )

    @property
    def names(self) -> list[str]:
        return [self.model.names[number] for number in self.varied]

    @property
    def start(self) -> Array:
        return self.origin[self.varied]

    @property
    def scales(self) -> Array:
        """The size of a large change in each parameter."""
        return self.model.scales[self.varied]

    @cached_property
    def _priors(self) -> tuple[list[int], Array]:
        columns = [self.model.names.index(name) for name in self.model.priors]
        return columns, np.array([width for _, width in self.model.priors.values()])

    def complete(self, parameters: Array) -> Array:
        """All the model's parameters for each candidate, with the fixed ones filled in."""
        if len(self.varied) == len(self.origin):
            return parameters
        every = np.tile(self.origin, (len(parameters), 1))
        every[:, self.varied] = parameters
        return every

    def predict(self, parameters: Array) -> Array:
        """(candidate, point). A candidate that is not allowed is NaN."""
        return self.model.predict(self.complete(parameters))

    def penalties(self, parameters: Array) -> Array:
        """The residuals that do not come from data: priors, then constraints."""
        every, (columns, widths) = self.complete(parameters), self._priors
        priors = (every[:, columns] - self.centres) / widths
        return np.hstack([priors, *(constraint(every) for constraint in self.constraints)])

    def residuals(self, parameters: Array) -> Array:
        """(candidate, residual): points, nuisance parameters, penalties. Minimise their squares."""
        with np.errstate(all="ignore"):
            from_data = self.covariance.residuals(self.predict(parameters) - self.values)
        penalties = self.penalties(parameters)
        return np.hstack([from_data, penalties]) if penalties.size else from_data

    def chi2(self, parameters: Array) -> Array:
        """The sum of squared residuals of each candidate; infinite where it is not allowed."""
        return sum_of_squares(self.residuals(parameters))

    def jacobian(self, at: Array) -> Array:
        """The slopes (parameter, residual) of `residuals` for one candidate."""
        every, (columns, widths) = self.complete(at[None])[0], self._priors
        with np.errstate(all="ignore"):
            slopes = [self.covariance.residuals(self.model.jacobian(every, self.varied))]
        slopes.append((self.varied[:, None] == np.array(columns)) / widths)
        slopes += [
            first_differences(c, every, self.model.scales, self.varied) for c in self.constraints
        ]
        return np.hstack(slopes) if columns or self.constraints else slopes[0]

    def curvature(self, at: Array, steps: Array) -> Array:
        """What the Hessian of χ²/2 has beyond J Jᵀ, between small `steps` (step, parameter).

        That is Σ r ∇²r over the data's residuals. Priors have none, and constraints are left out.
        """
        every, moves = self.complete(at[None]), np.zeros((len(steps), len(self.origin)))
        moves[:, self.varied] = steps
        with np.errstate(all="ignore"):
            weights = self.covariance.weighted(self.model.predict(every)[0] - self.values)
            return self.model.curvature(every[0], weights, moves)

    def point_chi2(self, parameters: Array) -> Array:
        """(candidate, point): each point's share of the data's χ², to be summed by experiment.

        Its change from `start` is that due to the point's own pull.
        """
        with np.errstate(all="ignore"):
            difference = self.predict(np.vstack([self.start, parameters])) - self.values
            return self.covariance.shares(difference[1:], difference[0])

    def recentred(self, parameters: Array) -> "Problem":
        """With t0 errors taken from one set of parameters; itself, for other covariances."""
        if self.covariance.kind != "t0":
            return self
        prediction = self.predict(parameters[None])[0]
        if not np.isfinite(prediction).all():
            raise FitError("The predictions are not finite, so they cannot scale the errors.")
        return replace(self, covariance=self.covariance.around(prediction))

    def replica(self, rng: np.random.Generator, delta_chi2: float = 1.0) -> "Problem":
        """With the data, and the centres of the priors, moved at random by √Δχ² of their errors."""
        size = delta_chi2**0.5
        moved = self.centres + size * self._priors[1] * rng.standard_normal(len(self.centres))
        return replace(self, values=self.values + size * self.covariance.noise(rng), centres=moved)

    def starting_at(self, **values: float) -> "Problem":
        """With other first values for some parameters, be they varied or fixed."""
        origin = self.origin.copy()
        for name, value in values.items():
            check_first_value(name, value)
            origin[self._number(name)] = value
        return replace(self, origin=origin)

    def starting_from(self, parameters: Array) -> "Problem":
        """With these first values of the varied parameters."""
        return replace(self, origin=self.complete(np.array([parameters], float))[0])

    def fixing(self, *names: str) -> "Problem":
        """With these parameters held at their first values."""
        varied = np.setdiff1d(self.varied, [self._number(name) for name in names])
        if not len(varied):
            raise InputError("Every parameter is fixed, so there is nothing to fit.")
        return replace(self, varied=varied)

    def _number(self, name: str) -> int:
        if name not in self.model.names:
            raise unknown("parameter", name, self.model.names)
        return self.model.names.index(name)


def sum_of_squares(residuals: Array) -> Array:
    """Along the last axis, with infinity in place of NaN."""
    with np.errstate(all="ignore"):
        total = np.vecdot(residuals, residuals)
    return np.where(np.isnan(total), np.inf, total)

"""What a fit varies: named parameters, and predictions for batches of them."""

import inspect
from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np
import xarray as xr

from ..framework.errors import InputError, unknown
from ..framework.kinds import Array, labels
from .differences import first_differences, second_differences


def check_first_value(name: str, value: Any) -> None:
    """Refuse anything but a finite number."""
    if not (isinstance(value, Real) and np.isfinite(float(value))):
        raise InputError(f"The first value of {name} must be a number, not {value!r}.")


class Model:
    """Arrays of parameters here are (candidate, parameter), with fixed parameters included."""

    names: list[str]
    start: Array
    #: The size of a large change in each parameter.
    scales: Array
    #: Centre and width of each prior, by the parameter's name.
    priors: dict[str, tuple[float, float]]
    #: Parameters that no point depends on, which stay fixed.
    idle: tuple[str, ...] = ()
    #: Parameters that are results in themselves, whose errors must be those of a scan.
    scanned: tuple[str, ...] = ()
    #: Whether `curvature` costs no more than about a Jacobian.
    quick_curvature = False
    #: The tolerance Δχ² at one sigma, unless the user gives another.
    delta_chi2 = 1.0

    def predict(self, parameters: Array) -> Array:
        """(candidate, point). A candidate that is not allowed is NaN."""
        raise NotImplementedError

    def allows(self, parameters: Array) -> Array:
        """Whether each candidate is allowed."""
        return np.isfinite(self.predict(parameters).sum(axis=1))

    def jacobian(self, at: Array, varied: Array) -> Array:
        """The slopes (varied parameter, point) of the predictions for one candidate."""
        return first_differences(self.predict, at, self.scales, varied)

    def curvature(self, at: Array, weights: Array, steps: Array) -> Array:
        """steps H stepsᵀ, where H holds the second derivatives of Σ weights · predictions."""
        centre = self.predict(at[None])
        return second_differences(lambda moved: (self.predict(moved) - centre) @ weights, at, steps)

    def describe(self, members: Array) -> xr.Dataset:
        """Variables and attributes that a fit with these members gains."""
        return xr.Dataset()


class FunctionModel(Model):
    """A user's function. Its arguments are parameters, or else metadata of the points."""

    def __init__(self, function: Callable[..., Any], start: dict[str, float], data: xr.Dataset):
        if not callable(function):
            raise InputError(f"model must be a function, not a {type(function).__name__}.")
        arguments = inspect.signature(function).parameters
        if not start:
            raise InputError("Give the model's parameters their first values: start={'a': 1.0}.")
        for name, value in start.items():
            check_first_value(name, value)
            if name not in arguments:
                raise unknown("argument of the model", name, arguments)
        self._metadata = {}
        for name in (name for name in arguments if name not in start):
            if name in labels(data):
                self._metadata[name] = data.variables[name].values
            elif arguments[name].default is inspect.Parameter.empty:
                raise InputError(
                    f"The model's argument {name!r} is not in `start`, nor among the data's "
                    f"columns: {', '.join(labels(data))}."
                )
        self._function, self._points = function, data.sizes["point"]
        self.names, self.priors = list(start), {}
        self.start = np.array(list(start.values()), float)
        self.scales = np.where(self.start == 0, 1.0, abs(self.start))

    def predict(self, parameters: Array) -> Array:
        result = np.empty((len(parameters), self._points))
        with np.errstate(all="ignore"):
            for row, values in zip(result, parameters, strict=True):
                # Copies, since a function may change its arguments in place.
                columns = {name: column.copy() for name, column in self._metadata.items()}
                given = self._function(**columns, **dict(zip(self.names, values, strict=True)))
                if np.shape(given) not in ((), row.shape):
                    raise InputError(f"The model gave {np.shape(given)} for {len(row)} points.")
                row[:] = given
        return result

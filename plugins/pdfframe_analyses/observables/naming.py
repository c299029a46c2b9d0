"""Naming one number that depends on the PDFs, and working it out in two ways: for the members of
any set, and quickly for a fit's parameters.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf
from pdfframe import Array
from pdfframe.toolkit import parse_quantity, quantity_points

from .mellin import diverges, member_moments, sums_of_partons

#: Maps all of a model's parameters (candidate, parameter) to a number for each candidate.
Quantity = Callable[[Array], Array]

#: Where a fit's PDFs are accurate.
X_RANGE = (pf.X_MIN, pf.X_MAX)


class NamesObservable(pf.Analysis):
    """The options that name an observable. `Observable.named_by` reads them."""

    observable = param.String(
        "g",
        doc="What pf.evaluate takes, such as g, u+ubar, d/u or F2p; a parameter of the fit; or "
        "alphas for α_s(MZ).",
    )
    x = param.Number(0.01, bounds=X_RANGE, label="x", doc="Momentum fraction.")
    q = param.Number(10.0, bounds=(0.5, 1e5), step=1, label="Q (GeV)", doc="The scale, in GeV.")
    moment = param.Integer(
        None,
        bounds=(1, 20),
        doc="Take the Mellin moment of this order in place of the value at x; 2 is the momentum.",
    )
    function = pf.Input(
        doc="An observable of your own. Its arguments are names of parameters, or `xf` to be "
        "called as xf(flavour, x, q). Each gives an array along candidates or members."
    )


@dataclass(frozen=True)
class Observable:
    """See `NamesObservable` for the fields. A parameter's name wins over a flavour's."""

    name: str = "g"
    x: float = 0.01
    q: float = 10.0
    moment: int | None = None
    function: Callable[..., Any] | None = None

    @classmethod
    def named_by(cls, options: NamesObservable) -> "Observable":
        return cls(
            options.observable.strip(), options.x, options.q, options.moment, options.function
        )

    def parameter(self, names: list[str]) -> str | None:
        """The parameter that is meant, among `names` and alphas; None if it is something else."""
        if self.function is not None:
            return None
        known = [*names, "alphas"]
        alike = [name for name in known if name.lower() == self.name.lower()]
        if self.name not in known and (len(alike) != 1 or self.name in pf.FLAVOUR_NAMES):
            return None
        if self.moment:
            raise pf.InputError(f"{self.name} is a parameter, and has no moments.")
        return self.name if self.name in known else alike[0]

    def label(self, names: list[str]) -> str:
        """Words for an axis, such as "xg at x = 0.01, Q = 10 GeV"."""
        if self.function is not None:
            return getattr(self.function, "__name__", "<lambda>").replace("<lambda>", "function")
        if parameter := self.parameter(names):
            return "αₛ(MZ)" if parameter == "alphas" else parameter
        above, *below = self.sides(names)
        name = "".join(self.name.split())
        if self.moment:
            return f"moment {self.moment} of {name} at Q = {self.q:.4g} GeV"
        if not below and is_of_partons([above]):
            name = f"x {name}" if name.isalpha() else f"x ({name})"
        return f"{name} at x = {self.x:.4g}, Q = {self.q:.4g} GeV"

    def of_members(self, source: xr.Dataset) -> xr.DataArray:
        """The value for each member of a PDF set or a fit, to pass to `pf.uncertainty`."""
        fitted = "member_parameters" in source
        names = source["parameter"].values.tolist() if fitted else []
        columns: Any = source["member_parameters"].values.T if fitted else []
        parameter = self.parameter(names)
        values: Any
        if self.function is not None:
            given = dict(zip(names, columns, strict=True))
            values = _call(
                self.function, given, partial(_members_xf, source), source.sizes["member"]
            )
        elif parameter:
            values = columns[names.index(parameter)] if parameter in names else pf.alphas(source)
        else:
            self.sides(names)
            values = (
                member_moments(pf.pdfs(source), [self.name], [self.moment], [self.q])[0].ravel()
                if self.moment
                else pf.evaluate(source, self.name, self.x, self.q)
            )
        return xr.DataArray(np.asarray(values), {"member": source["member"].variable}, "member")

    def of_parameters(self, model: Any) -> Quantity:
        """For the `model` of a `pf.Problem`."""
        if self.function is not None:
            return _OwnFunction(self.function, model)
        parameter = self.parameter(model.names)
        if parameter in model.names:
            return partial(np.take, indices=model.names.index(parameter), axis=1)
        if parameter or not isinstance(model, pf.PdfModel):
            raise pf.unknown("parameter", self.name, model.names)
        at = np.array([self.x]), np.array([self.q])
        return partial(_first, _tabulated(model, self.sides(model.names), *at, self.moment))

    def sides(self, names: list[str]) -> list[dict[Any, float]]:
        """The numerator, and any denominator. `names` are what else a typo may have meant."""
        try:
            sides: Any = sums_of_partons(self.name) if self.moment else parse_quantity(self.name)
        except pf.InputError:
            if get_close_matches(self.name, known := [*names, "alphas"], cutoff=0.7):
                raise pf.unknown("observable", self.name, known) from None
            raise
        if self.moment and any(diverges(side, self.moment) for side in sides):
            raise pf.InputError(f"Moment {self.moment} of {self.name} diverges at small x.")
        return sides


def is_of_partons(sides: list[dict[Any, float]]) -> bool:
    """Whether a quantity needs the PDFs alone, and no process."""
    return not any(isinstance(name, str) for side in sides for name in side)


def _tabulated(
    model: pf.PdfModel, sides: list[dict[Any, float]], x: Array, q: Array, moment: int | None = None
) -> Callable[[Array], Array]:
    """A quick map from parameters to a quantity (candidate, point)."""
    nodes = pf.x_integral(moment - 2)[None] if moment else pf.x_basis(x)
    sums = []
    for side in sides:
        partons = np.array([side.get(parton, 0) for parton in pf.PARTONS], float)
        named = [name for name in side if isinstance(name, str)]
        terms: list[Any] = [
            (side[name], model.like(quantity_points(name, x, q)).predict) for name in named
        ]
        if partons.any() or not named:
            terms.append((1.0, model.linear(partons[:, None] * nodes[:, None], q)))
        sums.append(terms)
    return partial(_quotient, sums)


def _quotient(sums: list[Any], parameters: Array) -> Array:
    above, *below = (sum(weight * term(parameters) for weight, term in terms) for terms in sums)
    with np.errstate(all="ignore"):
        return np.asarray(above / below[0] if below else above)


def _first(values: Callable[[Array], Array], parameters: Array) -> Array:
    return values(parameters)[:, 0]


def _members_xf(source: xr.Dataset, quantity: Any, x: Any, q: Any) -> Array:
    x, q = np.broadcast_arrays(x, q)
    return pf.evaluate(source, quantity, x.ravel(), q.ravel()).values.reshape(-1, *x.shape)


def _call(function: Any, parameters: dict[str, Array], xf: Any, count: int) -> Array:
    if not callable(function):
        raise pf.InputError(f"function must be a function, not a {type(function).__name__}.")
    offered, given = {"xf": xf, **parameters}, {}
    for name, argument in inspect.signature(function).parameters.items():
        if name in offered:
            given[name] = offered[name]
        elif argument.default is inspect.Parameter.empty:
            raise pf.unknown("argument of the function", name, offered)
    with np.errstate(all="ignore"):
        values = np.asarray(function(**given), float)
    if values.shape != (count,):
        raise pf.InputError(
            f"The function must give one number for each of {count} candidates, along the first "
            f"axis of its arguments, but gave an array of shape {values.shape}."
        )
    return values


class _OwnFunction:
    """A user's function, with a table kept for each call of `xf` that it makes."""

    def __init__(self, function: Callable[..., Any], model: Any) -> None:
        self._function, self._model = function, model
        self._maps: dict[Any, Callable[[Array], Array]] = {}

    def __call__(self, parameters: Array) -> Array:
        named = dict(zip(self._model.names, parameters.T, strict=True))
        return _call(self._function, named, partial(self._xf, parameters), len(parameters))

    def _xf(self, parameters: Array, flavour: Any, x: Any, q: Any) -> Array:
        x, q = np.broadcast_arrays(np.asarray(x, float), np.asarray(q, float))
        key = flavour, x.tobytes(), q.tobytes()
        if key not in self._maps:
            if not isinstance(self._model, pf.PdfModel):
                raise pf.InputError("This fit is of a model function, and has no PDFs.")
            if not ((x >= X_RANGE[0]) & (x <= X_RANGE[1])).all():
                raise pf.InputError(f"x must lie between {X_RANGE[0]:g} and {X_RANGE[1]:g}.")
            self._maps[key] = _tabulated(self._model, parse_quantity(flavour), x.ravel(), q.ravel())
        return self._maps[key](parameters).reshape(len(parameters), *x.shape)

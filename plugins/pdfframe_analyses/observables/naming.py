"""Naming one number that depends on the PDFs, and working it out in two ways: for the members of
any set, and quickly for a fit's parameters.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf
from pdfframe import Array

from .mellin import SUMS, diverges, member_moments, parton_weights

#: Maps all of a model's parameters (candidate, parameter) to a number for each candidate.
Quantity = Callable[[Array], Array]

#: Where a fit's PDFs are accurate.
X_RANGE = (pf.X_MIN, pf.X_MAX)
_TARGETS = {"p": "proton", "n": "neutron", "d": "deuteron"}
#: Photon exchange, per nucleon.
STRUCTURE_FUNCTIONS = {f + t: (f, target) for f in ("F2", "FL") for t, target in _TARGETS.items()}
_SPELLINGS = {name.lower(): name for name in (*STRUCTURE_FUNCTIONS, *pf.FLAVOUR_NAMES, *SUMS)}
_SPELLINGS |= {"f2": "F2p", "fl": "FLp", "gluon": "g"}


class NamesObservable(pf.Analysis):
    """The options that name an observable. `Observable.named_by` reads them."""

    observable = param.String(
        "g",
        doc="A flavour (g, uv, sea …), a structure function (F2p, F2d, FLp …), a ratio of two "
        "such (d/u), a parameter of the fit, or alphas for α_s(MZ).",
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
        parts = self.parts(names)
        name = "/".join(parts)
        if self.moment:
            return f"moment {self.moment} of {name} at Q = {self.q:.4g} GeV"
        if len(parts) == 1 and name not in STRUCTURE_FUNCTIONS:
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
            above, *below = (self._part_of_members(source, part) for part in self.parts(names))
            values = above / below[0] if below else above
        return xr.DataArray(np.asarray(values), {"member": source["member"].values}, "member")

    def of_parameters(self, model: Any) -> Quantity:
        """For the `model` of a `pf.Problem`."""
        if self.function is not None:
            return _OwnFunction(self.function, model)
        parameter = self.parameter(model.names)
        if parameter in model.names:
            return partial(np.take, indices=model.names.index(parameter), axis=1)
        if parameter or not isinstance(model, pf.PdfModel):
            raise pf.unknown("parameter", self.name, model.names)
        return partial(_quotient, [self._part_of_model(model, p) for p in self.parts(model.names)])

    def parts(self, names: list[str]) -> list[str]:
        """The numerator, and the denominator if there is one."""
        parts = [part.replace(" ", "") for part in self.name.split("/", 1)]
        parts = [_SPELLINGS.get(part.lower(), part) for part in parts]
        for part in parts:
            if part not in _SPELLINGS.values() and not part.lstrip("-").isdecimal():
                raise pf.unknown("observable", part, [*_SPELLINGS.values(), "alphas", *names])
            if self.moment and part in STRUCTURE_FUNCTIONS:
                raise pf.InputError(f"Moments are taken of flavours, and {part} is none.")
            if self.moment and diverges(part, self.moment):
                raise pf.InputError(f"Moment {self.moment} of {part} diverges at small x.")
        return parts

    def _point(self, part: str) -> xr.Dataset:
        function, target = STRUCTURE_FUNCTIONS[part]
        reaction: dict[str, Any] = {"process": "EM", "observable": function, "target": target}
        return pf.measurements([1.0], 1.0, dataset=part, x=self.x, q2=self.q**2, **reaction)

    def _part_of_members(self, source: xr.Dataset, part: str) -> Array:
        if part in STRUCTURE_FUNCTIONS:
            return pf.predict(self._point(part), source).values[:, 0]
        if self.moment:
            return member_moments(pf.pdfs(source), [part], [self.moment], self.q)[0][:, 0, 0]
        return _members_xf(source, part, self.x, self.q)

    def _part_of_model(self, model: pf.PdfModel, part: str) -> Callable[[Array], Array]:
        if part in STRUCTURE_FUNCTIONS:
            return model.like(self._point(part)).predict
        nodes = pf.x_integral(self.moment - 2) if self.moment else pf.x_basis(self.x)
        return _linear(model, part, nodes[None], np.array([self.q]))


def _linear(model: pf.PdfModel, flavour: Any, nodes: Array, q: Array) -> Callable[[Array], Array]:
    partons = parton_weights(flavour, pf.PARTONS)
    return model.linear(partons[:, None] * nodes[:, None], q)


def _quotient(parts: list[Callable[[Array], Array]], parameters: Array) -> Array:
    above, *below = (part(parameters)[:, 0] for part in parts)
    with np.errstate(all="ignore"):
        return above / below[0] if below else above


def _members_xf(source: xr.Dataset, flavour: Any, x: Any, q: Any) -> Array:
    partons = source["flavour"].values if "xf" in source else pf.PARTONS
    weights = parton_weights(flavour, partons)
    return np.einsum("f,mf...->m...", weights, pf.evaluate(source, list(partons), x, q).values)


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
            self._maps[key] = _linear(self._model, flavour, pf.x_basis(x.ravel()), q.ravel())
        return self._maps[key](parameters).reshape(len(parameters), *x.shape)

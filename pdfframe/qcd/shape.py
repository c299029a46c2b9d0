"""The shape role: PDFs at the input scale as functions of parameters, with exact sum rules."""

from functools import cache
from typing import Any

import numpy as np
import param

from ..framework.errors import InputError
from ..framework.kinds import Array
from ..framework.plugin import Plugin

#: What a shape gives, in the order of every axis of components. `s` is also s̄.
COMPONENTS = ("g", "uv", "dv", "ubar", "dbar", "s")
NOT_ALLOWED = "For this shape a sum rule diverges, or a parameter is out of its bounds."
_GIVEN = ({*COMPONENTS}, {*COMPONENTS, "g_extra"})

# Double-exponential quadrature (Takahasi and Mori) is exact to rounding for x^a (1 − x)^b.
_STEP = 0.1
_T = np.arange(-5.2, 3.0, _STEP)
_X = 1 / (1 + np.exp(-np.pi * np.sinh(_T)))
_DX = _STEP * np.pi * np.cosh(_T) * _X * (1 - _X)
_WEIGHTS = np.stack([_DX / _X, _DX], axis=1)
_LOST_TAIL = 1e-7


class Free(param.Number):
    """A parameter that fits vary. With a `width`, it has a Gaussian prior around `centre`.

    A fit may not leave its `bounds`, and has not converged if it ends on one.
    """

    __slots__ = ("centre", "width")

    def __init__(
        self, default: float = 0.0, *, centre: float = 0.0, width: float | None = None, **rest: Any
    ) -> None:
        super().__init__(default=default, **rest)
        self.centre, self.width = centre, width


class Shape(Plugin):
    """An input parametrisation. Declare each parameter as a `pf.Free`."""

    role = "shape"

    def components(self, x: Array, p: dict[str, Array]) -> dict[str, Array]:
        """x f for each name in `pf.COMPONENTS`; `p` holds a (candidate, 1) column per parameter.

        The sum rules then scale `uv`, `dv` and `g`. An optional `g_extra` is added unscaled.
        """
        raise NotImplementedError

    @classmethod
    @cache
    def free(cls) -> dict[str, Free]:
        """The parameters, in the order of every axis of parameters."""
        return {name: p for name, p in cls.declared().items() if isinstance(p, Free)}

    @classmethod
    @cache
    def _bounded(cls) -> list[tuple[int, float, float]]:
        limits = (p.bounds or (None, None) for p in cls.free().values())
        return [
            (number, -np.inf if low is None else low, np.inf if high is None else high)
            for number, (low, high) in enumerate(limits)
            if (low, high) != (None, None)
        ]

    def values(self) -> Array:
        """The current value of each parameter."""
        return np.array([getattr(self, name) for name in self.free()], float)

    def defaults_at(self, theory: Any) -> Array:
        """What the defaults would be at the input scale of `theory`. Priors move with them."""
        return np.array([p.default for p in self.free().values()], float)

    def xf(self, parameters: Array, x: Array) -> Array:
        """Map (candidate, parameter) to (candidate, component, x).

        A candidate whose sum rules diverge, or that is out of bounds, is NaN.
        """
        columns = dict(zip(self.free(), parameters.T[:, :, None], strict=True))
        parts = np.empty((len(parameters), len(COMPONENTS) + 1, len(x) + len(_X)))
        with np.errstate(all="ignore"):
            given = self.components(np.concatenate([x, _X]), columns)
            _fill(parts, given)
            tail, moments = parts[:, :, len(x)], parts[:, :, len(x) :] @ _WEIGHTS
            scale = np.ones(tail.shape)
            scale[:, 1:3] = (2, 1) / moments[:, 1:3, 0]
            carried = (scale * moments[:, :, 1]) @ (0, 1, 1, 2, 2, 2, 1)
            scale[:, 0] = (1 - carried) / moments[:, 0, 1]
            lost = abs(scale * tail) @ (_DX[0] * np.array([1, 1 / _X[0], 1 / _X[0], 1, 1, 1, 1]))
            scale[~(lost < _LOST_TAIL)] = np.nan
            for number, low, high in self._bounded():
                scale[(parameters[:, number] < low) | (parameters[:, number] > high)] = np.nan
            result = parts[:, :-1, : len(x)] * scale[:, :-1, None]
            result[:, 0] += parts[:, -1, : len(x)]
        return result


def _fill(parts: Array, given: Any) -> None:
    """Copy what `Shape.components` gave into (candidate, component, x)."""
    if not isinstance(given, dict) or given.keys() not in _GIVEN:
        found = ", ".join(map(str, given)) if isinstance(given, dict) else type(given).__name__
        raise InputError(
            f"A shape's components are a dict of {', '.join(COMPONENTS)} and maybe g_extra, "
            f"but this one gave: {found}."
        )
    for number, name in enumerate((*COMPONENTS, "g_extra")):
        try:
            parts[:, number] = given.get(name, 0.0)
        except ValueError:
            raise InputError(
                f"The shape's {name} must be an array (candidate, x) of {parts[:, 0].shape}, "
                f"not of {np.shape(given[name])}."
            ) from None


def power_law(x: Array, a: Any, b: Any) -> Array:
    """x^a (1 − x)^b."""
    return np.exp(a * np.log(x) + b * np.log1p(-x))

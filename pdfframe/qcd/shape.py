"""The shape role: PDFs at the input scale as functions of parameters, with exact sum rules."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, ClassVar

import numpy as np
import param

from ..framework.errors import InputError
from ..framework.kinds import Array
from ..framework.plugin import Plugin
from ..framework.registry import create
from .flavours import COMPONENTS
from .sum_rules import MOMENTS, X_QUADRATURE, sum_rules

NOT_ALLOWED = "For this shape a sum rule diverges, or a parameter is out of its bounds."
_STEP = 1e-5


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


class FreeArray(param.NumericTuple):
    """Several parameters as one option. A fit calls those of `c` by the names c1, c2 and so on."""

    __slots__ = ("centre", "width")

    def __init__(
        self,
        default: Sequence[float] = (0.0,),
        *,
        centre: Any = 0.0,
        width: Any = None,
        **rest: Any,
    ) -> None:
        super().__init__(default=tuple(map(float, default)), **rest)
        self.centre, self.width = centre, width

    def elements(self) -> list[Free]:
        rows = zip(*np.broadcast_arrays(self.default, self.centre, self.width), strict=True)
        return [
            Free(float(value), centre=float(centre), width=width and float(width), doc=self.doc)
            for value, centre, width in rows
        ]


class Shape(Plugin):
    """An input parametrisation. Declare each parameter as a `pf.Free`."""

    role = "shape"
    #: What `components` gives. Beside the usual six there are `sv` (s − s̄) and `c` (c and c̄).
    flavours: ClassVar[tuple[str, ...]] = COMPONENTS

    def components(self, x: Array, p: dict[str, Array]) -> dict[str, Array]:
        """x f for each of `flavours`; `p` holds an array (candidate, 1 or more) for each option.

        The sum rules then scale `g`, `uv`, `dv` and `sv`. Any `g_extra`, `sv_extra` and so on are
        added unscaled.
        """
        raise NotImplementedError

    def derivatives(self, x: Array, p: dict[str, Array]) -> Iterable[tuple[str, Any, Array]]:
        """Optional: yield a component, the names of options, and its slopes by their parameters.

        Slopes are (candidate, parameter, x), before the sum rules. Without them, differences serve.
        """
        raise NotImplementedError

    @classmethod
    @cache
    def free(cls) -> dict[str, Free]:
        """The parameters, in the order of every axis of parameters."""
        found: dict[str, Free] = {}
        for name, option in cls.declared().items():
            if isinstance(option, FreeArray):
                found |= {f"{name}{k}": one for k, one in enumerate(option.elements(), 1)}
            elif isinstance(option, Free):
                found[name] = option
        return found

    @classmethod
    @cache
    def _columns(cls) -> dict[str, slice]:
        options = {n: p for n, p in cls.declared().items() if isinstance(p, Free | FreeArray)}
        ends = np.cumsum([0, *(np.size(option.default) for option in options.values())]).tolist()
        return dict(zip(options, map(slice, ends, ends[1:]), strict=False))

    @classmethod
    @cache
    def _bounded(cls) -> list[tuple[int, float, float]]:
        limits = (p.bounds or (None, None) for p in cls.free().values())
        return [
            (number, -np.inf if low is None else low, np.inf if high is None else high)
            for number, (low, high) in enumerate(limits)
            if (low, high) != (None, None)
        ]

    @classmethod
    @cache
    def has_derivatives(cls) -> bool:
        """Inherited ones do not count once a subclass has changed the functions."""
        for base in cls.__mro__:
            if own := vars(base).keys() & {"derivatives", "components", "xf"}:
                return base is not Shape and "derivatives" in own and "xf" not in own
        return False

    def values(self) -> Array:
        """The current value of each parameter."""
        return np.hstack([[], *(getattr(self, name) for name in self._columns())])

    def defaults_at(self, theory: Any) -> Array:
        """What the defaults would be at the input scale of `theory`. Priors move with them."""
        return np.array([p.default for p in self.free().values()], float)

    def xf(self, parameters: Array, x: Array) -> Array:
        """Map (candidate, parameter) to (candidate, flavour, x).

        A candidate whose sum rules diverge, or that is out of bounds, is NaN.
        """
        count, rules = len(self.flavours), sum_rules(self.flavours)
        with np.errstate(all="ignore"):
            pieces, scale, _, extras = self._pieces(parameters, x)
            result = pieces[:, :count, : len(x)] * scale[:, :count, None]
            for piece in extras:
                result[:, rules.owners[piece]] += pieces[:, piece, : len(x)]
        return result

    def jacobian(self, parameters: Array, x: Array, onto: Array | None = None) -> Array:
        """The slopes (candidate, parameter, flavour, x) of `xf`.

        With weights `onto` (flavour, x), those (candidate, parameter) of Σ onto · xf.
        """
        with np.errstate(all="ignore"):
            if self.has_derivatives():
                return self._chained(parameters, x, onto)
            slopes = np.array([self._differences(row, x) for row in parameters])
            return slopes if onto is None else np.tensordot(slopes, onto, 2)

    def _differences(self, at: Array, x: Array) -> Array:
        steps = np.diag(_STEP * np.maximum(abs(at), 1))
        moved = self.xf(np.vstack([at + steps, at - steps]), x)
        return (moved[: len(at)] - moved[len(at) :]) / (2 * steps.diagonal()[:, None, None])

    def _chained(self, parameters: Array, x: Array, onto: Array | None) -> Array:
        count, rules, columns = len(self.flavours), sum_rules(self.flavours), self._columns()
        pieces, scale, moments, _ = self._pieces(parameters, x)
        numbers = np.arange(parameters.shape[1])
        direct = np.zeros((*parameters.shape, count, len(x) if onto is None else 1))
        moved = np.zeros((*parameters.shape, count, 2))
        for name, options, slopes in self.derivatives(
            np.r_[x, X_QUADRATURE], self._named(parameters)
        ):
            piece = rules.pieces.index(name)
            flavour, size = rules.owners[piece], scale[:, piece, None, None]
            listed = [options] if isinstance(options, str) else options
            own = np.concatenate([numbers[columns[option]] for option in listed])
            at_x = slopes[..., : len(x)]
            direct[:, own, flavour] += size * (
                at_x if onto is None else at_x @ onto[flavour, :, None]
            )
            moved[:, own, flavour] += size * (slopes[..., len(x) :] @ MOMENTS)
        main = pieces[:, None, :count, : len(x)]
        main = main if onto is None else (main * onto).sum(axis=-1, keepdims=True)
        direct += rules.slopes(moments, moved)[..., None] * main
        return direct if onto is None else direct.sum(axis=(2, 3))

    def _named(self, parameters: Array) -> dict[str, Array]:
        return {name: parameters[:, columns] for name, columns in self._columns().items()}

    def _pieces(self, parameters: Array, x: Array) -> tuple[Array, Array, Array, list[int]]:
        """Unscaled (candidate, piece, x and quadrature), scales, moments, and the extras given."""
        rules = sum_rules(self.flavours)
        given = self.components(np.concatenate([x, X_QUADRATURE]), self._named(parameters))
        if not (isinstance(given, dict) and {*self.flavours} <= given.keys() <= {*rules.pieces}):
            found = ", ".join(map(str, given)) if isinstance(given, dict) else type(given).__name__
            raise InputError(
                f"A shape's components are a dict of {', '.join(self.flavours)} and maybe g_extra, "
                f"but this one gave: {found}."
            )
        pieces = np.empty((len(parameters), len(rules.pieces), len(x) + len(X_QUADRATURE)))
        for number, name in enumerate(rules.pieces):
            try:
                pieces[:, number] = given.get(name, 0.0)
            except ValueError:
                raise InputError(
                    f"The shape's {name} must be an array (candidate, x) of {pieces[:, 0].shape}, "
                    f"not of {np.shape(given[name])}."
                ) from None
        scale, moments = rules.scales(pieces[:, :, len(x) :])
        for number, low, high in self._bounded():
            scale[(parameters[:, number] < low) | (parameters[:, number] > high)] = np.nan
        extras = [
            n for n, name in enumerate(rules.pieces) if n >= len(self.flavours) and name in given
        ]
        return pieces, scale, moments, extras


def shape(using: Any = None, /, **parameters: Any) -> Shape:
    """An input parametrisation.

    - `using`: a shape or its key; by default the default one.
    - `parameters`: their first values, by the names that `pdfframe plugins KEY` lists.
    """
    return create("shape", using, **parameters)


def power_law(x: Array, a: Any, b: Any) -> Array:
    """x^a (1 − x)^b."""
    return np.exp(a * np.log(x) + b * np.log1p(-x))

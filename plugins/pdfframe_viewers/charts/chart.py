"""What a viewer draws, said once: `screen` shows it with Bokeh, and `paper` through HoloViews.

A layer holds any number of marks, and costs one renderer. Keep to a few layers a chart.
A layer's `colour` is one colour, `INK`, or a sequence with a colour for each mark.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

import pdfframe as pf

HEIGHT = 340
#: Stands for the colour of text: dark on a light page and on paper, light on a dark page.
INK = "ink"
GREY = "#8a8f98"


@dataclass
class Dots:
    """Markers. With `points`, their identities, they share the link's selection."""

    x: pf.Array
    y: pf.Array
    colour: Any = INK
    size: Any = 5.0
    alpha: float = 0.85
    hollow: bool = False
    #: A pandas Index, such as `data.indexes["point"]`.
    points: Any = None
    #: The tooltip: a value for each marker, by label.
    tips: dict[str, Any] = field(default_factory=dict)


@dataclass
class Lines:
    """Curves, each an (x, y) pair of arrays. `dash` is solid, dashed, dotted or dashdot."""

    paths: Sequence[tuple[Any, Any]]
    colour: Any = INK
    width: float = 1.5
    dash: str = "solid"
    #: Lines of the tooltip, each with an entry a curve: one value, or one for each vertex.
    #: Plain axes add their own values. None for no tooltip.
    tips: dict[str, Any] | None = field(default_factory=dict)


@dataclass
class Areas:
    """Filled polygons, each an (x, y) pair of arrays."""

    paths: Sequence[tuple[Any, Any]]
    colour: Any = GREY
    alpha: float = 0.3


@dataclass
class Segments:
    """Straight strokes, such as error bars. Scalars apply to all."""

    x0: Any
    y0: Any
    x1: Any
    y1: Any
    colour: Any = INK
    width: float = 1.0


@dataclass
class Boxes:
    """Rectangles, such as bars or the cells of a map. Scalars apply to all."""

    x0: Any
    y0: Any
    x1: Any
    y1: Any
    colour: Any = GREY
    alpha: float = 1.0
    tips: dict[str, Any] = field(default_factory=dict)


@dataclass
class Texts:
    """Small words within the plot; `align` is left, center or right."""

    x: Any
    y: Any
    texts: Sequence[str]
    align: str = "left"
    #: In pixels.
    size: int = 11


@dataclass
class Axis:
    """`limits` may run backwards. `ticks` maps positions to their labels."""

    label: str
    limits: tuple[float, float]
    log: bool = False
    ticks: dict[float, str] | None = None
    grid: bool = True
    #: Gives the ticks between two ends, after a zoom.
    ticks_between: Callable[[float, float], dict[float, str]] | None = None

    @classmethod
    def around(cls, label: str, *values: Any, log: bool = False, pad: float = 0.05) -> "Axis":
        """An axis that spans the finite values. It is linear unless all are positive."""
        numbers = np.concatenate([np.ravel(part) for part in values]).astype(float)
        numbers = numbers[np.isfinite(numbers)] if np.isfinite(numbers).any() else np.ones(1)
        low, high = numbers.min(), numbers.max()
        log = bool(log and low > 0)
        low, high = np.log10([low, high]) if log else (low, high)
        margin = pad * (high - low) if high > low else 0.1 * abs(low) or 0.5
        ends = np.array([low - margin, high + margin])
        low, high = (10**ends if log else ends).tolist()
        return cls(label, (low, high), log)

    def with_limits(self, limits: tuple[float, float] | None) -> "Axis":
        """The axis with the ends that a user asked for, if any."""
        if limits and self.log and min(limits) <= 0:
            raise pf.InputError(
                f"The axis of {self.label} is logarithmic: its ends must be positive."
            )
        return replace(self, limits=limits or self.limits)

    def fraction(self, values: Any) -> pf.Array:
        """Where values lie along the axis, from 0 to 1."""
        with np.errstate(divide="ignore", invalid="ignore"):
            low, high = np.log(self.limits) if self.log else self.limits
            return ((np.log(values) if self.log else np.asarray(values)) - low) / (high - low)


@dataclass
class Key:
    """An entry of the legend; `mark` is dot, ring, box, shade (a pale box) or a line's dash."""

    label: str
    colour: str
    mark: str = "dot"


@dataclass
class Scale:
    """A colour bar: `palette` spread evenly along `axis`. `keys` explain any other marks."""

    axis: Axis
    palette: Sequence[str]
    keys: Sequence[Key] = ()


@dataclass
class Chart:
    """Layers from back to front. `notes` are printed above them."""

    x: Axis
    y: Axis
    layers: list[Any]
    legend: Sequence[Key] | Scale = ()
    notes: Sequence[str] = ()
    height: int = HEIGHT
    #: Whether `Facets` made it. Its axes then run over the panels, which have their own frames.
    faceted: bool = False
    title: str = ""

    @property
    def keys(self) -> Sequence[Key]:
        return self.legend.keys if isinstance(self.legend, Scale) else self.legend

    def with_keys(self, keys: Sequence[Key]) -> "Chart":
        scale = self.legend if isinstance(self.legend, Scale) else None
        return replace(self, legend=replace(scale, keys=keys) if scale else keys)


def band(x: pf.Array, low: pf.Array, high: pf.Array) -> tuple[pf.Array, pf.Array]:
    """The outline of the area between two curves, for `Areas`."""
    good = np.isfinite(x) & np.isfinite(low) & np.isfinite(high)
    return np.r_[x[good], x[good][::-1]], np.r_[low[good], high[good][::-1]]


def corners(layer: Segments | Boxes) -> list[pf.Array]:
    """x0, y0, x1 and y1, each with one value a mark."""
    ends = np.broadcast_arrays(*np.atleast_1d(layer.x0, layer.y0, layer.x1, layer.y1))
    return [end.astype(float) for end in ends]

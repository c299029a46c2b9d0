"""A chart as a matplotlib figure. It uses no pyplot, so no window opens and any thread will do."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np

import pdfframe as pf

from . import density
from .chart import GREY, INK, Areas, Axis, Boxes, Chart, Dots, Key, Lines, Scale, Texts, corners
from .labels import shortened
from .linking import selected_rows

#: A pixel of the screen, in points.
PIXEL = 0.75


def figure(chart: Chart, link: pf.Link, wide: bool = False) -> Any:
    """The figure, always dark on white, with the link's selection standing out as on screen."""
    from matplotlib.figure import Figure

    made = Figure((8.0 if wide else 5.6, 0.3 + chart.height / 96), layout="constrained")
    axes = made.add_subplot()
    for depth, layer in enumerate(chart.layers):
        if isinstance(layer, Texts):
            for x, y, text in np.broadcast(layer.x, layer.y, layer.texts):
                axes.text(x, y, str(text), ha=layer.align, va="center", fontsize=7, clip_on=True)
        else:
            _draw(axes, layer, chart, link).set_zorder(2 + depth / 100)
    axes.set(xscale="log" if chart.x.log else "linear", yscale="log" if chart.y.log else "linear")
    _set_axis(chart.x, axes.xaxis)
    _set_axis(chart.y, axes.yaxis)
    axes.spines[:].set_visible(chart.framed)
    axes.set(xlim=chart.x.limits, ylim=chart.y.limits, axisbelow=True)
    lines = [line for note in chart.notes for line in textwrap.wrap(note, 120 if wide else 80)]
    axes.set_title("\n".join(lines), loc="left", fontsize=8)
    add_legend(made, chart.legend)
    return as_plain_text(made)


def as_plain_text(made: Any) -> Any:
    """Stop a figure's words being read as mathtext or TeX. Numbers on the axes still are."""
    from matplotlib.text import Text

    for axes in made.axes:
        axes.get_xticklabels(), axes.get_yticklabels()  # brings them into being
    for text in made.findobj(Text):
        if "$" in text.get_text() and not text.get_text().startswith(r"$\mathdefault{"):
            text.set(parse_math=False, usetex=False)
    return made


def add_legend(made: Any, legend: Sequence[Key] | Scale) -> None:
    """Put a colour bar beside a figure, or keys under it; the figure grows to hold them."""
    from matplotlib import cm, colors

    if isinstance(legend, Scale):
        norm = (colors.LogNorm if legend.axis.log else colors.Normalize)(*legend.axis.limits)
        shades = cm.ScalarMappable(norm, colors.ListedColormap(legend.palette))
        made.colorbar(shades, ax=made.axes, label=legend.axis.label)
    elif legend:
        names = [shortened(key.label, 60) for key in legend]
        width, height = made.get_size_inches()
        width, font = (width, 8) if len(names) <= 20 else (8.0, 6)
        entry = font * (4 + 0.53 * max(map(len, names))) / 72
        columns = min(len(names), max(int(width / entry), 1))
        made.set_size_inches(width, height + 0.021 * font * -(-len(names) // columns))
        look = {"frameon": False, "fontsize": font, "columnspacing": 1.0, "handletextpad": 0.4}
        handles = [_handle(key) for key in legend]
        made.legend(handles, names, loc="outside lower center", ncols=columns, **look)


def _handle(key: Key) -> Any:
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch

    colour = _colour(key.colour)
    if key.mark == "box":
        return Patch(facecolor=colour, alpha=0.75)
    if key.mark in ("dot", "ring"):
        face = colour if key.mark == "dot" else "none"
        return Line2D([], [], color=colour, linestyle="", marker="o", markersize=5, mfc=face)
    return Line2D([], [], color=colour, linestyle=key.mark)  # type: ignore[arg-type]


def _colour(colour: Any) -> Any:
    return ("black" if colour == INK else colour) if isinstance(colour, str) else list(colour)


def _set_axis(axis: Axis, drawn: Any) -> None:
    drawn.set_label_text(axis.label)
    drawn.set_tick_params(labelsize=9 if axis.ticks is None else 8)
    if axis.ticks is not None:
        drawn.set_ticks(list(axis.ticks), list(axis.ticks.values()))
    elif not axis.log:
        drawn.get_major_locator().set_params(nbins=7)
    if axis.grid:
        drawn.grid(color=GREY, alpha=0.18)


def _draw(axes: Any, layer: Any, chart: Chart, link: pf.Link) -> Any:
    from matplotlib.collections import LineCollection, PolyCollection

    if isinstance(layer, Dots):
        return _dots(axes, layer, chart, link)
    colour = _colour(layer.colour)
    shapes: Any
    if isinstance(layer, Lines | Areas):
        shapes = [np.column_stack(path) for path in layer.paths]
    else:
        x0, y0, x1, y1 = corners(layer)
        box = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]
        shapes = np.array(box if isinstance(layer, Boxes) else box[::2]).transpose(2, 0, 1)
    if isinstance(layer, Areas | Boxes):
        return axes.add_collection(PolyCollection(shapes, fc=colour, alpha=layer.alpha, lw=0))
    dash = layer.dash if isinstance(layer, Lines) else "solid"
    lines = LineCollection(shapes, colors=colour, linewidths=layer.width * PIXEL, linestyles=dash)
    return axes.add_collection(lines)


def _dots(axes: Any, dots: Dots, chart: Chart, link: pf.Link) -> Any:
    chosen = np.zeros(0, int) if dots.points is None else selected_rows(dots.points, link)
    if density.is_dense(dots):
        image = density.shade(dots, chart.x, chart.y, "black", chosen)
        whole = {"extent": (0, 1, 0, 1), "transform": axes.transAxes, "aspect": "auto"}
        return axes.imshow(image, origin="lower", interpolation="nearest", **whole)
    alpha = np.full(len(dots.x), 0.12 if len(chosen) else dots.alpha)
    alpha[chosen] = 1
    colour, area = _colour(dots.colour), (PIXEL * np.asarray(dots.size)) ** 2
    if dots.hollow:
        return axes.scatter(dots.x, dots.y, area, facecolors="none", edgecolors=colour, lw=0.9)
    return axes.scatter(dots.x, dots.y, area, color=colour, alpha=alpha, linewidths=0)

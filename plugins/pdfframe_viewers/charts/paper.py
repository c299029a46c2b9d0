"""Figures for a paper: any HoloViews plot, drawn by matplotlib.

Nothing here uses pyplot, so no window opens and any thread will do.
"""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np

import pdfframe as pf

from . import elements, theme
from .chart import GREY, INK, Chart, Dots, Key, Scale
from .labels import shortened_apart
from .linking import selected_rows

#: A pixel of the screen, in points.
PIXEL = 0.75
_SAME = (
    *("logx", "logy", "logz", "xlabel", "ylabel", "title", "xlim", "ylim", "clim"),
    *("xticks", "yticks", "invert_axes", "invert_xaxis", "invert_yaxis", "show_grid"),
    *("show_legend", "color", "cmap", "alpha", "symmetric"),
)
#: matplotlib's name for each Bokeh option that carries over, and its value there.
_OPTIONS: dict[str, tuple[str, Any]] = {name: (name, lambda same: same) for name in _SAME} | {
    "line_width": ("linewidth", lambda width: width * PIXEL),
    "line_dash": ("linestyle", lambda dash: dash),
    "line_color": ("edgecolor", lambda colour: "none" if colour is None else colour),
    "fill_color": ("facecolor", lambda colour: "none" if colour is None else colour),
    "fill_alpha": ("alpha", lambda alpha: alpha),
    "size": ("s", lambda size: (size * PIXEL) ** 2),
    "text_align": ("horizontalalignment", lambda align: align),
    "text_color": ("color", lambda colour: colour),
    "text_font_size": ("size", lambda size: 0.85 * PIXEL * float(size.rstrip("ptx"))),
}


def figure_from(plot: Any) -> Any:
    """Draw an element, an overlay or a layout of these, keeping its labels, scales and colours."""
    hv = theme.holoviews()
    from holoviews.plotting.mpl import MPLRenderer
    from matplotlib.figure import Figure

    if not isinstance(plot, hv.core.Dimensioned):
        raise pf.InputError("This view is no HoloViews plot and has no figure(). Save it as html.")
    parts = list(plot) if isinstance(plot, hv.Layout | hv.NdLayout) else [plot]
    columns = min(len(parts), 2)
    rows = -(-len(parts) // columns)
    made = Figure((5.6 * columns, 3.9 * rows), layout="constrained")
    for number, part in enumerate(parts, 1):
        frame = part[()] if isinstance(part, hv.DynamicMap) and not part.kdims else part
        frame = frame.last if isinstance(frame, hv.HoloMap) else frame
        styled = frame.map(lambda node: _restyled(hv, node), [hv.Element, hv.Overlay, hv.NdOverlay])
        axes = made.add_subplot(rows, columns, number)
        where = {"fig": made, "axis": axes, "aspect": "auto", "renderer": MPLRenderer.instance()}
        drawing = MPLRenderer.plotting_class(styled)(styled, **where)
        drawing.update(0)
        # HoloViews' own colour bars would lie on top of the axes.
        for layer in drawing.traverse():
            given = layer.current_frame.opts.get(backend="bokeh", defaults=False).kwargs
            if given.get("colorbar") and "artist" in layer.handles:
                label = given.get("clabel", layer.current_frame.vdims[0].pprint_label)
                made.colorbar(layer.handles["artist"], ax=axes, label=label)
    return made


def _restyled(hv: Any, node: Any) -> Any:
    given = node.opts.get(backend="bokeh", defaults=False).kwargs
    known = hv.Store.options("matplotlib")[type(node).__name__].groups.values()
    allowed = {name for group in known for name in group.allowed_keywords}
    carried = {}
    for option in given.keys() & _OPTIONS.keys():
        name, convert = _OPTIONS[option]
        column = option in ("size", "line_width") and isinstance(given[option], str)
        if spelling := next((each for each in (name, f"{name}s") if each in allowed), None):
            carried[spelling] = convert(hv.dim(given[option]) if column else given[option])
    return node.opts(**carried, backend="matplotlib", clone=True) if carried else node


def figure(chart: Chart, view: pf.Viewer) -> Any:
    """A chart with its notes and legend, always dark on white."""
    made = figure_from(elements.overlay(chart, view.link, "black"))
    made.set_size_inches(view.figure_size or (8.0 if view.wide else 5.6, 0.3 + chart.height / 96))
    (axes,) = made.axes
    axes.set(axisbelow=True, title="")
    axes.spines[:].set_visible(not chart.faceted)
    for axis, drawn in (chart.x, axes.xaxis), (chart.y, axes.yaxis):
        drawn.set_tick_params(labelsize=9 if axis.ticks is None else 8)
        if axis.ticks is None and not axis.log:
            drawn.get_major_locator().set_params(nbins=7)
        if axis.grid:
            drawn.grid(True, color=GREY, alpha=0.18)
    for image in axes.images:  # its pixels are even on the page, whatever the scales
        image.set(transform=axes.transAxes, extent=(0, 1, 0, 1))
    axes.set(xlim=chart.x.limits, ylim=chart.y.limits)
    letters = round(145 * made.get_figwidth() / view.font_size)
    lines = [line for note in chart.notes for line in textwrap.wrap(note, letters)]
    # Beside named rows the axes are narrow, and the notes reach out over the names.
    axes.set_title("\n".join(lines), loc="left" if chart.y.label else "right", fontsize=8)
    linked = [dots.points for dots in chart.layers if isinstance(dots, Dots)]
    if any(len(selected_rows(points, view.link)) for points in linked if points is not None):
        chart = chart.with_keys([*chart.keys, Key(renamed(view, "selected"), INK, "ring")])
    add_legend(made, chart.legend, view)
    return finish(made, view)


def renamed(view: pf.Viewer, label: str) -> str:
    """An entry of the legend, by the name that the user gave it."""
    return {str(old): str(new) for old, new in view.legend_names.items()}.get(label, label)


def finish(made: Any, view: pf.Viewer, titled: bool = False) -> Any:
    """Give a figure the view's size, font size and, unless it is `titled`, its title."""
    from matplotlib.text import Text

    if view.plot_title and not titled:
        made.suptitle(view.plot_title, fontsize=11)
    if view.figure_size:
        made.set_size_inches(view.figure_size)
    as_plain_text(made)
    if (factor := view.font_size / 10) != 1:
        for text, size in [(text, text.get_fontsize()) for text in made.findobj(Text)]:
            text.set_fontsize(factor * size)
    return made


def as_plain_text(made: Any) -> Any:
    """Stop a figure's words being read as mathtext or TeX. Numbers on the axes still are."""
    from matplotlib.text import Text

    for axes in made.axes:
        axes.get_xticklabels(), axes.get_yticklabels()  # brings them into being
    for text in made.findobj(Text):
        if "$" in text.get_text() and not text.get_text().startswith(r"$\mathdefault{"):
            text.set(parse_math=False, usetex=False)
    return made


def add_legend(made: Any, legend: Sequence[Key] | Scale, view: pf.Viewer | None = None) -> None:
    """Put a colour bar beside a figure, and keys under it; the figure grows to hold them."""
    from matplotlib import cm, colors

    if isinstance(legend, Scale):
        norm = (colors.LogNorm if legend.axis.log else colors.Normalize)(*legend.axis.limits)
        shades = cm.ScalarMappable(norm, colors.ListedColormap(legend.palette))
        made.colorbar(shades, ax=made.axes, label=legend.axis.label)
        legend = legend.keys
    if legend:
        names = shortened_apart([key.label for key in legend], 60)
        (width, height), font = made.get_size_inches(), 8 if len(names) <= 20 else 6.5
        width = width if len(names) <= 20 or (view and view.figure_size) else 8.0
        printed = font * (view.font_size / 10 if view else 1)
        widths = [printed * (3.8 + 0.55 * len(name)) / 72 for name in names]
        columns = max(
            count
            for count in range(1, len(names) + 1)
            if count == 1 or sum(map(max, np.array_split(widths, count))) <= width
        )
        made.set_size_inches(width, height + 0.021 * printed * -(-len(names) // columns))
        look = {"frameon": False, "fontsize": font, "columnspacing": 1.0, "handletextpad": 0.4}
        handles = [_handle(key) for key in legend]
        made.legend(handles, names, loc="outside lower center", ncols=columns, **look)


def _handle(key: Key) -> Any:
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch

    colour = "black" if key.colour == INK else key.colour
    if key.mark in ("box", "shade"):
        return Patch(facecolor=colour, alpha=0.75 if key.mark == "box" else 0.3)
    if key.mark in ("dot", "ring"):
        face = colour if key.mark == "dot" else "none"
        return Line2D([], [], color=colour, linestyle="", marker="o", markersize=5, mfc=face)
    return Line2D([], [], color=colour, linestyle=key.mark)  # type: ignore[arg-type]

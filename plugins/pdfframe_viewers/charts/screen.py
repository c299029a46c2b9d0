"""A chart as HoloViews elements on Bokeh.

Building a plot takes Python and the browser far longer than refilling one. So a later chart with
the same layers, as after a refit, is written into the plot that is there.
"""

from collections.abc import Callable
from functools import partial
from typing import Any
from weakref import WeakSet

import numpy as np

import pdfframe as pf

from . import density, theme
from .chart import INK, Areas, Axis, Boxes, Chart, Dots, Lines, Segments, Texts, corners
from .linking import Brush, DenseBrush


class Screen:
    """The HoloViews `overlay` of a chart, one element a layer, and its renderings in browsers."""

    def __init__(self, chart: Chart, link: pf.Link) -> None:
        self.chart, self.link, self.ink = chart, link, theme.ink(link.dark)
        self._build = _build(chart, self.ink)
        self._renderings: WeakSet[_Rendering] = WeakSet()
        self._holder = [self]

    def overlay(self) -> Any:
        hv, chart = theme.holoviews(), self.chart
        # The chart has its own limits and legend, so HoloViews need not look for any.
        bare = {"show_legend": False, "default_tools": []}
        elements = [
            _element(hv, layer, chart, self.ink).opts(
                **{k: v for k, v in _style(layer, self.ink).items() if v is not None},
                **bare,
                apply_ranges=False,
                backend="bokeh",
            )
            for layer in chart.layers
        ]
        return hv.Overlay(elements).opts(
            **theme.plot_options(
                self.link.dark, partial(_rendered, self._holder), height=chart.height
            ),
            **bare,
            xlim=tuple(sorted(chart.x.limits)),
            ylim=tuple(sorted(chart.y.limits)),
            logx=chart.x.log,
            logy=chart.y.log,
        )

    def refill(self, chart: Chart) -> bool:
        """Show another chart in the same plots, if it is built like the present one."""
        if _build(chart, theme.ink(self.link.dark)) != self._build:
            return False
        self.chart = chart
        self._each(_Rendering.fill)
        return True

    def highlight(self) -> None:
        """Show the link's selection."""
        self._each(_Rendering.highlight)

    def adopt(self, plot: Any) -> None:
        """Fill a plot that HoloViews has just made of the overlay."""
        plot.handles["rendering"] = _Rendering(self, plot)
        self._renderings.add(plot.handles["rendering"])

    def release(self) -> None:
        """HoloViews keeps hooks in a global store, which would keep the chart and link for ever."""
        self._holder.clear()

    def _each(self, change: Callable[["_Rendering"], None]) -> None:
        """Change each rendering, from any thread, on a server or in a notebook."""
        from panel.io.notebook import push_on_root

        for rendering in list(self._renderings):
            document, root = rendering.figure.document, rendering.plot.root
            if document and document.session_context:
                document.add_next_tick_callback(lambda own=rendering: change(own))
            else:
                change(rendering)
                if document and root:
                    push_on_root(root.ref["id"])


def _rendered(holder: list[Screen], plot: Any, _: Any) -> None:
    if holder and "rendering" not in plot.handles:  # hooks can run twice
        holder[0].adopt(plot)


class _Rendering:
    """The Bokeh figure of a screen in one document."""

    def __init__(self, screen: Screen, plot: Any) -> None:
        from bokeh import models

        self.screen, self.plot, self.figure = screen, plot, plot.state
        self.renderers = list(self.figure.renderers)
        self.brushes: dict[int, Brush] = {}
        zoom = models.BoxZoomTool()
        self.figure.add_tools(zoom, models.PanTool(), models.WheelZoomTool(), models.ResetTool())
        self.figure.toolbar.update(active_drag=zoom, active_scroll=None)
        for place, layer in enumerate(screen.chart.layers):
            renderer = self.renderers[place]
            _use_columns(renderer, _style(layer, screen.ink))
            if tips := _tips(layer):
                self.figure.add_tools(_hover(tips, renderer))
            if isinstance(layer, Dots) and layer.points is not None:
                brush = DenseBrush if density.is_dense(layer) else Brush
                self.brushes[place] = brush(self.figure, renderer, screen.link)
        self.fill()

    def fill(self) -> None:
        chart, figure = self.screen.chart, self.figure
        figure.height, figure.title.text = chart.height, theme.plain("\n".join(chart.notes))
        _set_axis(chart.x, figure.xaxis[0], figure.xgrid[0], figure.x_range)
        _set_axis(chart.y, figure.yaxis[0], figure.ygrid[0], figure.y_range)
        for place, layer in enumerate(chart.layers):
            brush = self.brushes.get(place)
            if not isinstance(brush, DenseBrush):
                self.renderers[place].data_source.data = _columns(layer, chart, self.screen.ink)
            if brush:
                brush.show(layer, chart.x, chart.y)

    def highlight(self) -> None:
        for brush in self.brushes.values():
            brush.highlight()


def _build(chart: Chart, ink: str) -> Any:
    """All that cannot change without a new plot."""
    axes = [(axis.log, axis.ticks is None) for axis in (chart.x, chart.y)]
    layers = [
        (type(layer), _style(layer, ink), _tips(layer), getattr(layer, "points", None) is None)
        for layer in chart.layers
    ]
    return ink, axes, layers


def _element(hv: Any, layer: Any, chart: Chart, ink: str) -> Any:
    if density.is_dense(layer):
        (left, right), (low, high) = chart.x.limits, chart.y.limits
        image = density.shade(layer, chart.x, chart.y, ink, np.zeros(0, int))
        return hv.RGB(image[::-1], bounds=(left, low, right, high))
    if isinstance(layer, Lines | Areas):
        kind = hv.Path if isinstance(layer, Lines) else hv.Polygons
        return kind([np.column_stack(path) for path in layer.paths])
    kind = {Dots: hv.Points, Texts: hv.Labels, Segments: hv.Segments, Boxes: hv.Rectangles}
    return kind[type(layer)](tuple(_places(layer).values()), datatype=["dictionary"])


def _places(layer: Any) -> dict[str, Any]:
    """Where the marks are, under the column names that HoloViews gives to Bokeh."""
    if isinstance(layer, Dots):
        return {"x": np.asarray(layer.x), "y": np.asarray(layer.y)}
    if isinstance(layer, Texts):
        x, y = (np.full(len(layer.texts), place, float) for place in (layer.x, layer.y))
        return {"x": x, "y": y, "Label": [str(text) for text in layer.texts]}
    if isinstance(layer, Lines | Areas):
        xs, ys = ([np.asarray(path[i], float) for path in layer.paths] for i in (0, 1))
        if isinstance(layer, Areas):  # each has one part, and that has no holes
            return {"xs": [[[x]] for x in xs], "ys": [[[y]] for y in ys]}
        return {"xs": xs, "ys": ys}
    names = "x0 y0 x1 y1" if isinstance(layer, Segments) else "left bottom right top"
    return dict(zip(names.split(), corners(layer), strict=True))


def _columns(layer: Any, chart: Chart, ink: str) -> dict[str, Any]:
    if density.is_dense(layer):
        return density.columns(layer, chart.x, chart.y, ink, np.zeros(0, int))
    own: dict[str, Any] = {"colour": getattr(layer, "colour", None)}
    own["size"] = np.asarray(getattr(layer, "size", 0), float)
    own |= {f"tip{i}": values for i, values in enumerate(getattr(layer, "tips", {}).values())}
    arrays = {name: np.asarray(values) for name, values in own.items() if np.ndim(values)}
    texts = {
        name: v.astype(str).tolist()
        for name, v in arrays.items()
        if v.dtype.kind != "f" or not v.size
    }
    return _places(layer) | arrays | texts


def _style(layer: Any, ink: str) -> dict[str, Any]:
    """HoloViews' options. A colour or size that differs between marks stands as None here."""
    if density.is_dense(layer):
        return {}
    if isinstance(layer, Texts):
        return {"text_align": layer.align, "text_color": ink, "text_font_size": "11px"}
    colour = (ink if layer.colour == INK else layer.colour) if np.ndim(layer.colour) == 0 else None
    if isinstance(layer, Areas | Boxes):
        return {"fill_color": colour, "fill_alpha": layer.alpha, "line_alpha": 0}
    if isinstance(layer, Lines | Segments):
        dash = layer.dash if isinstance(layer, Lines) else "solid"
        return {"line_color": colour, "line_width": layer.width, "line_dash": dash}
    return {
        "size": None if np.ndim(layer.size) else layer.size,
        "fill_color": colour,
        "line_color": colour,
        "fill_alpha": 0 if layer.hollow else layer.alpha,
        "line_width": 1.0 if layer.hollow else 0,
        "nonselection_alpha": 0.12,
        "selection_fill_alpha": 1,
        "selection_line_width": 1.5,
    }


def _use_columns(renderer: Any, style: dict[str, Any]) -> None:
    """Through HoloViews, each mark's colour would be validated one by one."""
    fields = {k: "size" if k == "size" else "colour" for k, v in style.items() if v is None}
    for glyph in renderer.glyph, renderer.selection_glyph, renderer.nonselection_glyph:
        if fields and glyph not in (None, "auto"):
            glyph.update(**{name: {"field": column} for name, column in fields.items()})


def _tips(layer: Any) -> list[tuple[str, bool]]:
    """The label of each line of the tooltip, and whether it shows a decimal number."""
    tips = {} if density.is_dense(layer) else getattr(layer, "tips", {})
    return [(label, np.asarray(values).dtype.kind == "f") for label, values in tips.items()]


def _hover(tips: list[tuple[str, bool]], renderer: Any) -> Any:
    """Bokeh shows plain columns and their labels as text, whatever markup they hold."""
    from bokeh.models import HoverTool

    lines = [(label, f"@tip{i}" + "{%.4g}" * decimal) for i, (label, decimal) in enumerate(tips)]
    formatters = {f"@tip{i}": "printf" for i, (_, decimal) in enumerate(tips) if decimal}
    return HoverTool(
        tooltips=lines, formatters=formatters, renderers=[renderer], visible=False, limit=2
    )


def _set_axis(axis: Axis, drawn: Any, grid: Any, span: Any) -> None:
    from bokeh.models import FixedTicker

    start, end = map(float, axis.limits)
    span.update(start=start, end=end, reset_start=start, reset_end=end)
    drawn.axis_label, grid.visible = theme.plain(axis.label), axis.grid
    if not axis.log:
        drawn.formatter.power_limit_low = -6  # 0.0005 reads better than 5.000e-4
    if axis.ticks is not None:
        labels = {float(place): theme.plain(text) for place, text in axis.ticks.items()}
        if not isinstance(drawn.ticker, FixedTicker):
            drawn.ticker = grid.ticker = FixedTicker()
        drawn.ticker.ticks, drawn.major_label_overrides = list(labels), labels

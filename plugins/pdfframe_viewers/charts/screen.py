"""A chart on a page, as Bokeh's own models: through HoloViews it takes three times as long.

Building a plot takes Python and the browser far longer than refilling one. So a later chart with
the same layers, as after a refit, is written into the plot that is there.
"""

from collections.abc import Callable
from typing import Any

import pdfframe as pf

from . import density, glyphs, theme
from .chart import GREY, Axis, Chart, Dots
from .linking import Brush, DenseBrush

_FILL = {"sizing_mode": "stretch_width", "margin": 0}
# Bokeh's own reset would also clear the selection, and so that of every linked view.
_RESET = "for (const r of [cb_obj.origin.x_range, cb_obj.origin.y_range]) r.reset()"

Tap = Callable[[float, float], None]


class Screen:
    """The notes, plot and legend of a chart in one Panel `pane`. `tap(x, y)` hears of clicks."""

    def __init__(self, chart: Chart, link: pf.Link, tap: Tap | None = None) -> None:
        import panel as pn
        from bokeh import models

        self.link, self._tap = link, tap
        words = {"disable_math": True, "stylesheets": [":host > div {width: 100%}"], **_FILL}
        self._notes, self._legend = models.Div(**words), models.Div(**words)
        self._plot: _Plot | None = None
        # Within a Pane a plot is laid out alone. In a layout, any change on the page lays out
        # every plot again, hidden ones too.
        self._frame = models.Pane(styles={"display": "flex", "width": "100%", "contain": "strict"})
        self._column = models.Column(children=[self._notes, self._frame, self._legend], **_FILL)
        self._draw(chart)
        self.pane = pn.pane.Bokeh(self._column, autodispatch=False)

    def show(self, chart: Chart) -> None:
        self._apply(lambda: self._draw(chart))

    def highlight(self) -> None:
        """Show the link's selection."""
        self._apply(lambda: self._plot.highlight() if self._plot else None)

    def _apply(self, change: Callable[[], Any]) -> None:
        """Change the models from any thread, on a server or in a notebook."""
        from panel.io.notebook import push_notebook

        document = self._column.document
        if document and document.session_context:
            document.add_next_tick_callback(change)
        else:
            change()
            push_notebook(self.pane)

    def _draw(self, chart: Chart) -> None:
        dark, layers = self.link.dark, glyphs.shown_layers(chart)
        self._notes.text = theme.notes_html(chart.title, chart.notes, dark)
        self._legend.text = theme.legend_html(chart.legend, dark)
        self._frame.styles = {**self._frame.styles, "height": f"{chart.height}px"}
        if self._plot is None or self._plot.outline != _outline(chart, layers, dark):
            self._plot = _Plot(chart, layers, self.link, self._tap)
        self._plot.fill(chart, layers)
        self._frame.elements = [self._plot.model]


def _outline(chart: Chart, layers: list[Any], dark: bool) -> Any:
    """All that cannot change without a new plot."""
    axes = [(axis.log, axis.grid, axis.ticks is None) for axis in (chart.x, chart.y)]
    marks = [(glyphs.glyph_of(each, ""), glyphs.tooltip_of(each), _linked(each)) for each in layers]
    return dark, axes, marks


def _linked(layer: Any) -> bool:
    return isinstance(layer, Dots) and layer.points is not None


class _Plot:
    """A Bokeh plot with a renderer for each layer."""

    def __init__(self, chart: Chart, layers: list[Any], link: pf.Link, tap: Tap | None) -> None:
        from bokeh import models

        self.outline, ink = _outline(chart, layers, link.dark), theme.ink(link.dark)
        self._axes = [_axis(axis, ink) for axis in (chart.x, chart.y)]
        scales = [(models.LogScale if a.log else models.LinearScale)() for a in (chart.x, chart.y)]
        faint = {"grid_line_color": GREY, "grid_line_alpha": 0.18}
        zoom = models.BoxZoomTool()
        tools = [zoom, models.PanTool(), models.WheelZoomTool(), models.ResetTool()]
        self.model = models.Plot(
            x_range=models.Range1d(),
            y_range=models.Range1d(),
            x_scale=scales[0],
            y_scale=scales[1],
            below=self._axes[:1],
            left=self._axes[1:],
            center=[
                models.Grid(axis=self._axes[dimension], dimension=dimension, **faint)
                for dimension, axis in enumerate((chart.x, chart.y))
                if axis.grid
            ],
            renderers=_renderers(layers, ink),
            toolbar=models.Toolbar(tools=tools, logo=None, active_drag=zoom, active_scroll=None),
            title=None,
            reset_policy="event_only",
            sizing_mode="stretch_both",
            background_fill_color=None,
            border_fill_color=None,
            outline_line_color=None,
        )
        self._brushes: dict[int, Brush] = {}
        for place, (layer, renderer) in enumerate(zip(layers, self.model.renderers, strict=True)):
            if tooltip := glyphs.tooltip_of(layer):
                look = {"visible": False, "limit": 2}
                self.model.add_tools(models.HoverTool(renderers=[renderer], **tooltip, **look))
            if _linked(layer):
                brush = DenseBrush if density.is_dense(layer) else Brush
                self._brushes[place] = brush(self.model, renderer, link)
        self.model.js_on_event("reset", models.CustomJS(code=_RESET))
        self.model.on_event(
            "reset", lambda _: self._zoomed(self.chart.x.limits, self.chart.y.limits)
        )
        self.model.on_event("rangesupdate", lambda to: self._zoomed((to.x0, to.x1), (to.y0, to.y1)))
        if tap:
            self.model.on_event("tap", lambda event: tap(event.x, event.y))

    def fill(self, chart: Chart, layers: list[Any]) -> None:
        self.chart, plot = chart, self.model
        spans = plot.x_range, plot.y_range
        for axis, drawn, span in zip((chart.x, chart.y), self._axes, spans, strict=True):
            start, end = map(float, axis.limits)
            span.update(start=start, end=end, reset_start=start, reset_end=end)
            drawn.axis_label = theme.plain(axis.label)
            if axis.ticks is not None:
                _set_ticks(drawn, axis.ticks)
        for place, layer in enumerate(layers):
            if place in self._brushes:
                self._brushes[place].show(layer, chart.x, chart.y)
            elif density.is_dense(layer):
                ink = theme.ink(self.outline[0])
                plot.renderers[place].data_source.data = density.columns(
                    layer, chart.x, chart.y, ink
                )
            else:
                plot.renderers[place].data_source.data = glyphs.columns(layer)

    def highlight(self) -> None:
        for brush in self._brushes.values():
            brush.highlight()

    def _zoomed(self, *spans: tuple[float, float]) -> None:
        for axis, drawn, span in zip((self.chart.x, self.chart.y), self._axes, spans, strict=True):
            if axis.ticks_between and axis.ticks is not None:
                whole = tuple(span) == tuple(axis.limits)
                _set_ticks(drawn, axis.ticks if whole else axis.ticks_between(*sorted(span)))
        for brush in self._brushes.values():
            brush.zoomed(*spans)


def _renderers(layers: list[Any], ink: str) -> list[Any]:
    from bokeh import models

    # Each model costs time whenever the page changes, so those without state are shared.
    every_row, policy = models.AllIndices(), models.UnionRenderers()
    return [
        models.GlyphRenderer(
            glyph=getattr(models, name)(**properties),
            data_source=models.ColumnDataSource(selection_policy=policy),
            view=models.CDSView(filter=every_row),
        )
        for name, properties in (glyphs.glyph_of(layer, ink) for layer in layers)
    ]


def _axis(axis: Axis, ink: str) -> Any:
    from bokeh import models

    look: dict[str, Any] = {
        **{f"{part}_line_color": GREY for part in ("axis", "major_tick", "minor_tick")},
        **{f"{part}_label_text_color": ink for part in ("axis", "major")},
        "major_tick_in": 0,
        "major_tick_out": 4,
        "minor_tick_out": 2,
        "axis_label_text_font_style": "normal",
        "axis_label_text_font_size": "13px",
    }
    if axis.ticks is not None:
        look["ticker"] = models.FixedTicker()
    elif not axis.log:  # 0.0005 reads better than 5.000e-4
        look["formatter"] = models.BasicTickFormatter(power_limit_low=-6)
    return (models.LogAxis if axis.log else models.LinearAxis)(**look)


def _set_ticks(drawn: Any, ticks: dict[float, str]) -> None:
    labels = {float(place): theme.plain(text) for place, text in ticks.items()}
    drawn.major_label_overrides, drawn.ticker.ticks = labels, list(labels)

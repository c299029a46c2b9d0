"""Base classes: a viewer defines `chart()`, and gets its page, its figure and its selection."""

from dataclasses import replace
from typing import Any
from weakref import WeakSet

import param
import xarray as xr

import pdfframe as pf

from . import paper, theme
from .chart import Axis, Chart, Dots
from .labels import axis_label, warnings_for
from .screen import Screen

_IN_TOOLTIPS = ("point", "experiment", "x", "q2", "mu")


class ChartViewer(pf.Viewer):
    """Shows the `Chart` that `chart()` returns. Its `Dots` with `points` join the link."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._screens: WeakSet[Screen] = WeakSet()
        self.follow(self.link, ["selection"], self._highlight)

    def chart(self) -> Chart:
        """What to draw for the present data and options."""
        raise NotImplementedError

    def plot(self) -> Any:
        """The HoloViews overlay, without the legend that goes under it."""
        return self._screen(self._marked_chart()).overlay()

    def figure(self) -> Any:
        """A matplotlib figure for a paper."""
        return paper.figure(self._marked_chart(), self.link, self.wide)

    def __panel__(self) -> Any:
        import panel as pn

        fill = {"sizing_mode": "stretch_width", "margin": 0}
        picture = pn.pane.HoloViews(backend="bokeh", linked_axes=False, **fill)
        notes, legend = (pn.pane.HTML(disable_math=True, **fill) for _ in range(2))
        screen: Screen | None = None

        def redraw() -> None:
            nonlocal screen
            chart = self._marked_chart()
            notes.object = theme.notes_html(chart.notes, self.link.dark)
            legend.object = theme.legend_html(chart.legend, self.link.dark)
            chart.notes = ()
            if not (screen and screen.refill(chart)):
                if screen:
                    screen.release()
                screen = self._screen(chart)
                picture.object = screen.overlay()

        self.on_change(redraw)
        return pn.Column(notes, picture, legend, **fill)

    def close(self) -> None:
        super().close()
        for screen in list(self._screens):
            screen.release()

    def _marked_chart(self) -> Chart:
        chart = self.chart()
        return replace(chart, notes=[*warnings_for(self.data), *chart.notes])

    def _screen(self, chart: Chart) -> Screen:
        self._screens.add(screen := Screen(chart, self.link))
        return screen

    def _highlight(self) -> None:
        for screen in list(self._screens):
            screen.highlight()


class PointsViewer(ChartViewer):
    """A scatter of the dataset's points, coloured by a label. `chart()` calls `scatter`."""

    by = param.Selector(label="Colour by", doc="The label of the points that sets their colour.")

    @classmethod
    def choices(cls, data: xr.Dataset) -> dict[str, list[Any]]:
        names = [name for name in pf.labels(data) if name != "row"]
        return {"by": [*sorted(names, key=lambda name: name != "experiment"), "nothing"]}

    def scatter(
        self, x: pf.Array, y: pf.Array, x_axis: Axis, y_axis: Axis, rows: Any = None, **tips: Any
    ) -> Chart:
        """A chart with a linked dot for each point, or for each of `rows`, which may repeat.

        `tips` are further lines of the tooltip.
        """
        data = self.data if rows is None else self.data.isel(point=rows)
        colour, legend = theme.colouring(data, self.by, self.link)
        size = 7.0 if len(x) < 300 else 5.0 if len(x) < 5000 else 3.0
        tips = tooltips(data, self.by) | tips
        dots = Dots(x, y, colour, size, points=data.indexes["point"], tips=tips)
        return Chart(x_axis, y_axis, [dots], legend)


def tooltips(data: xr.Dataset, *more: str) -> dict[str, Any]:
    """The identity and kinematics of each point, and any `more` of its variables, by label."""
    names = [name for name in (*_IN_TOOLTIPS, *more) if name in data.variables]
    return {axis_label(name): data[name].values for name in names if data[name].dims == ("point",)}

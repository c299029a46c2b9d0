"""Base classes: a viewer defines `chart()`, and gets its page, its figure and its selection."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from . import elements, paper, theme
from .chart import Axis, Chart, Dots
from .facets import Facets
from .labels import axis_label, warnings_for
from .screen import Screen, Tap

_IN_TOOLTIPS = ("point", "title", "experiment", "x", "q2", "mu")
_OF_A_FIT = ("residual", "leverage")


class ChartViewer(pf.Viewer):
    """Shows the `Chart` that `chart()` returns. Its `Dots` with `points` join the link."""

    show_notes = param.Boolean(
        True, precedence=1, doc="Print the notes above the plot. Warnings are always printed."
    )

    def chart(self) -> Chart:
        """What to draw for the present data and options."""
        raise NotImplementedError

    def facets(self, titles: Sequence[str], columns: int, x: Axis, ys: Sequence[Axis]) -> Facets:
        """Panels for `chart()`, each with the ranges that the user asked for."""
        ys = [y.with_limits(self.y_range) for y in ys]
        return Facets(titles, columns, x.with_limits(self.x_range), ys)

    def styled_chart(self) -> Chart:
        """`chart()` with its warnings, and with the user's title, labels, ranges and names."""
        chart = self.chart()
        x, y = self._axis(chart, chart.x, "x"), self._axis(chart, chart.y, "y")
        notes = [*warnings_for(self.data), *chart.notes]
        notes = [note for note in notes if self.show_notes or note.startswith("⚠")]
        keys = [replace(key, label=paper.renamed(self, key.label)) for key in chart.keys]
        return replace(chart, x=x, y=y, notes=notes, title=self.plot_title).with_keys(keys)

    def _axis(self, chart: Chart, axis: Axis, name: str) -> Axis:
        axis = replace(axis, label=getattr(self, f"{name}_label") or axis.label)
        if chart.faceted:
            return axis
        if axis.ticks and self.legend_names:  # rows that are named on the axis have no legend
            ticks = {at: paper.renamed(self, text) for at, text in axis.ticks.items()}
            axis = replace(axis, ticks=ticks, ticks_between=None)
        return axis.with_limits(getattr(self, f"{name}_range"))

    def plot(self) -> Any:
        """A HoloViews overlay that follows no change, without the notes and the legend."""
        return elements.overlay(self.styled_chart(), self.link, theme.ink(self.link.dark))

    def figure(self) -> Any:
        """A matplotlib figure for a paper."""
        return paper.figure(self.styled_chart(), self)

    def screen(self, tap: Tap | None = None) -> Any:
        """The live chart as a Panel pane. `tap(x, y)` hears of clicks on it."""
        screen = Screen(self.styled_chart(), self.link, tap)
        self.follow(self, self.declared(), lambda: screen.show(self.styled_chart()))
        self.follow(self.link, self.follows, lambda: screen.show(self.styled_chart()))
        self.follow(self.link, ["selection"], screen.highlight)
        return screen.pane

    def __panel__(self) -> Any:
        return self.screen()


class PointsViewer(ChartViewer):
    """A scatter of the dataset's points, coloured by a label. `chart()` calls `scatter`."""

    by = param.Selector(label="Colour by", doc="The label or number that sets a point's colour.")
    colour_from = pf.Input(
        doc="An analysis result along `point`, such as a sensitivity, or a DataArray along it. "
        "Its numbers join the choices of `by`."
    )

    @classmethod
    def choices(cls, data: xr.Dataset) -> dict[str, Any]:
        names = [name for name in pf.labels(data) if name not in ("row", "title")]
        names += [name for name in _OF_A_FIT if name in data.data_vars]
        return {"by": [*sorted(names, key=lambda name: name != "experiment"), "nothing"]}

    def offered(self) -> dict[str, Any]:
        offered = super().offered()
        return offered | {"by": list(dict.fromkeys([*self._numbers(), *offered["by"]]))}

    def _numbers(self) -> dict[str, xr.DataArray]:
        return {} if self.colour_from is None else numbers_along_point(self.colour_from)

    def scatter(
        self, x: pf.Array, y: pf.Array, x_axis: Axis, y_axis: Axis, rows: Any = None, **tips: Any
    ) -> Chart:
        """A chart with a linked dot for each point, or for each of `rows`, which may repeat.

        `tips` are further lines of the tooltip.
        """
        shown = [
            name for name in (*_IN_TOOLTIPS, "dataset", self.by) if name in self.data.variables
        ]
        data = xr.Dataset({name: self.data.variables[name] for name in shown})
        if (numbers := self._numbers().get(self.by)) is not None:
            data[self.by] = "point", numbers.reindex(point=data["point"].values).values
        data = data if rows is None else data.isel(point=rows)
        colour, legend = theme.colouring(data, self.by, self.link)
        size = 7.0 if len(x) < 300 else 5.0 if len(x) < 5000 else 3.0
        tips = tooltips(data, self.by) | tips
        dots = Dots(x, y, colour, size, points=data.indexes["point"], tips=tips)
        return Chart(x_axis, y_axis, [dots], legend)


def numbers_along_point(result: Any) -> dict[str, xr.DataArray]:
    """The numbers that a result gives to each point, by name, with a sensitivity first."""
    if isinstance(result, xr.DataArray):
        result = result.reset_coords(drop=True).to_dataset(name=result.name or "value")
    variables = result.data_vars if isinstance(result, xr.Dataset) else {}
    numbers = {
        str(name): result[name].reset_coords(drop=True).astype(float)
        for name in sorted(variables, key=lambda name: name != "sensitivity")
        if result[name].dims == ("point",) and np.issubdtype(result[name].dtype, np.number)
    }
    if not numbers or "point" not in result.indexes:
        raise pf.InputError(
            "Colours can come only from numbers along `point`, with its identities."
        )
    return numbers


def tooltips(data: xr.Dataset, *more: str) -> dict[str, Any]:
    """The identity and kinematics of each point, and any `more` of its variables, by label."""
    names = [name for name in (*_IN_TOOLTIPS, *more) if name in data.variables]
    tips = {axis_label(name): data[name].values for name in names if data[name].dims == ("point",)}
    titled = {"dataset": tips.pop("title")} if "title" in tips else {}
    return tips | titled

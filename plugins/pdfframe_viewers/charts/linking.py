"""Keeps the selection in a drawn plot and the link's selection the same, with no redraw."""

from dataclasses import replace
from typing import Any

import numpy as np

import pdfframe as pf

from . import density
from .chart import Axis, Dots
from .theme import ink


def selected_rows(points: Any, link: pf.Link) -> pf.Array:
    """The positions, in a pandas Index of identities, of those that the link has selected."""
    return np.flatnonzero(points.isin(link.selection)) if link.selection else np.zeros(0, int)


class Brush:
    """Gives a Bokeh figure a lasso, box and tap, and ties one renderer's markers to a link."""

    def __init__(self, figure: Any, renderer: Any, link: pf.Link) -> None:
        from bokeh.models import BoxSelectTool, LassoSelectTool, TapTool

        self.source, self.link = renderer.data_source, link
        self.shown: list[int] = []
        on = {"renderers": self.listen(figure, renderer)}
        lasso = LassoSelectTool(continuous=False, **on)
        figure.add_tools(lasso, BoxSelectTool(**on), TapTool(mode="replace", **on))
        figure.toolbar.active_drag, renderer.name = lasso, "points"

    def listen(self, figure: Any, renderer: Any) -> list[Any]:
        """Start hearing from the browser, and return the renderers that it is to select from."""
        # Rows, never geometry: the browser knows best what lay under the lasso.
        self.source.selected.on_change("indices", self._picked)
        return [renderer]

    def show(self, dots: Dots, x: Axis, y: Axis) -> None:
        self.dots, self.x, self.y = dots, x, y
        self.highlight()

    def highlight(self) -> None:
        rows = selected_rows(self.dots.points, self.link).tolist()
        if rows != self.shown:
            self.shown = rows
            self.source.selected.indices = rows

    def _picked(self, attr: str, old: Any, new: Any) -> None:
        # Our own highlight comes back here too, and must not drop points that this plot lacks.
        rows = sorted(self.source.selected.indices)
        if rows != self.shown:
            self.shown = rows
            self._select(rows)

    def _select(self, rows: Any) -> None:
        self.link.selection = self.dots.points[rows].unique().tolist()


class DenseBrush(Brush):
    """Does the same for an image of the points, and shades it anew after a zoom."""

    def listen(self, figure: Any, renderer: Any) -> list[Any]:
        figure.on_event("selectiongeometry", self._drawn)
        figure.on_event("rangesupdate", self._zoomed)
        figure.on_event("reset", lambda _: self._select([]))
        return []

    def highlight(self) -> None:
        chosen = selected_rows(self.dots.points, self.link)
        self.source.data = density.columns(self.dots, self.x, self.y, ink(self.link.dark), chosen)

    def _drawn(self, event: Any) -> None:
        if event.final:
            self._select(density.rows_within(self.dots, self.x, self.y, event.geometry))

    def _zoomed(self, event: Any) -> None:
        x = replace(self.x, limits=(event.x0, event.x1))
        self.show(self.dots, x, replace(self.y, limits=(event.y0, event.y1)))

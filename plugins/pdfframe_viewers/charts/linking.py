"""Keeps the selection in a drawn plot and the link's selection the same, with no redraw."""

from dataclasses import replace
from typing import Any

import numpy as np

import pdfframe as pf

from . import density, glyphs
from .chart import Axis, Dots
from .theme import ink

#: The size of a selected marker, in pixels, and the opacity of the others.
SELECTED_SIZE, FADED = 8.0, 0.18


def selected_rows(points: Any, link: pf.Link) -> pf.Array:
    """The positions, in a pandas Index of identities, of those that the link has selected."""
    return np.flatnonzero(points.isin(link.selection)) if link.selection else np.zeros(0, int)


class Brush:
    """Gives a Bokeh plot a lasso, box and tap, and ties one renderer's markers to a link.

    One more row, never drawn, stands for the selected points that this plot lacks. So Bokeh's own
    rules decide their fate too: a lasso drops them, and one with Shift keeps them.
    """

    def __init__(self, plot: Any, renderer: Any, link: pf.Link) -> None:
        from bokeh.models import BoxSelectTool, LassoSelectTool, TapTool

        self.renderer, self.source, self.link = renderer, renderer.data_source, link
        self.shown: list[int] = []
        on = {"renderers": self.listen(plot)}
        lasso = LassoSelectTool(continuous=False, **on)
        plot.add_tools(lasso, BoxSelectTool(**on), TapTool(mode="replace", visible=False, **on))
        plot.toolbar.active_drag, renderer.name = lasso, "points"

    def listen(self, plot: Any) -> list[Any]:
        """Start hearing from the browser, and return the renderers that it is to select from."""
        glyph, outline = self.renderer.glyph, ink(self.link.dark)
        self.renderer.update(
            selection_glyph=glyph.clone(size=SELECTED_SIZE, fill_alpha=1, line_color=outline),
            nonselection_glyph=glyph.clone(),
        )
        # Rows, never geometry: the browser knows best what lay under the lasso.
        self.source.selected.on_change("indices", self._picked)
        return [self.renderer]

    def show(self, dots: Dots, x: Axis, y: Axis) -> None:
        self.dots = dots
        columns = {name: np.r_[v, v[:1]] for name, v in glyphs.columns(dots).items()}
        columns["x"][-1:] = columns["y"][-1:] = np.nan
        self.source.data = columns
        self.highlight()

    def zoomed(self, x: tuple[float, float], y: tuple[float, float]) -> None:
        """The browser redraws markers by itself."""

    def highlight(self) -> None:
        points = self.dots.points
        rows = selected_rows(points, self.link).tolist()
        all_elsewhere = self.link.selection and not rows
        self.renderer.nonselection_glyph.fill_alpha = self.dots.alpha if all_elsewhere else FADED
        if len(points) and points[rows].nunique() < len(set(self.link.selection)):
            rows.append(len(points))
        if rows != self.shown:
            self.shown = rows
            self.source.selected.indices = rows

    def _picked(self, attr: str, old: Any, new: Any) -> None:
        rows, points = sorted(self.source.selected.indices), self.dots.points
        if rows != self.shown:  # our own highlight comes back here too
            self.shown, own = rows, set(points)
            before = self.link.selection if len(points) in rows else []
            picked = points[[row for row in rows if row < len(points)]].unique().tolist()
            self.link.selection = [*(point for point in before if point not in own), *picked]


class DenseBrush(Brush):
    """Does the same for an image of the points, and shades it anew after a zoom."""

    def listen(self, plot: Any) -> list[Any]:
        plot.on_event("selectiongeometry", self._drawn)
        return []

    def show(self, dots: Dots, x: Axis, y: Axis) -> None:
        self.dots, self.x, self.y = dots, x, y
        self.highlight()

    def zoomed(self, x: tuple[float, float], y: tuple[float, float]) -> None:
        self.show(self.dots, replace(self.x, limits=x), replace(self.y, limits=y))

    def highlight(self) -> None:
        chosen = selected_rows(self.dots.points, self.link)
        self.source.data = density.columns(self.dots, self.x, self.y, ink(self.link.dark), chosen)

    def _drawn(self, event: Any) -> None:
        if event.final:
            rows = density.rows_within(self.dots, self.x, self.y, event.geometry)
            self.link.selection = self.dots.points[rows].unique().tolist()

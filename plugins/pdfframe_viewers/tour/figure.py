"""A tour's view drawn by Matplotlib, laid out as in figure 6 of EPJC 78, 742."""

import textwrap
from math import ceil, sqrt
from typing import TYPE_CHECKING, Any

import numpy as np

import pdfframe as pf

from ..charts import paper
from ..charts.chart import GREY, Key
from ..charts.labels import shortened
from .displays import contour_shares, contours, in_slice, smoothing_kernel
from .scene import SYMBOLS, THEMES

if TYPE_CHECKING:
    from .viewer import TourViewer

_INK, _GREY = THEMES[False]["ink"], THEMES[False]["grey"]
_NAMED_AXES = 10
_REACH = 1.04
#: Above this many points a vector file would be too large, so the dots become an image.
_RASTERIZED = 20_000


class TourFigure:
    """One figure for a viewer's present options, in which `show` draws any plane."""

    def __init__(self, viewer: "TourViewer") -> None:
        from matplotlib.colors import to_rgba_array
        from matplotlib.figure import Figure

        self.viewer, self.scene = viewer, viewer.scene
        colouring = self.scene.colouring
        hidden = {str(group) for group in viewer.hidden}
        off = [code for code, group in enumerate(colouring.groups) if group in hidden]
        order = self.scene.drawing_order()
        self.visible = order[~np.isin(colouring.codes[order], off)]
        self.colours = to_rgba_array(colouring.palette)[colouring.codes]

        self.figure = Figure(figsize=(7, 4.8), layout="constrained")
        self._add_axes()
        keys = zip(colouring.groups, colouring.palette, strict=False)
        legend = [Key(group, colour) for group, colour in keys if group not in hidden]
        # Where each group has a panel, the titles are the legend.
        paper.add_legend(
            self.figure, colouring.scale or ([] if viewer.by == viewer.facet else legend)
        )
        paper.as_plain_text(self.figure)

    def _add_axes(self) -> None:
        facets = self.scene.facets or [""]
        if self.scene.facets:
            columns = ceil(sqrt(len(facets) + 1))
            rows = ceil((len(facets) + 1) / columns)
            self.figure.set_size_inches(7, (7 / columns + 0.25) * rows)
            grid = self.figure.add_gridspec(rows, columns)
        else:
            grid = self.figure.add_gridspec(1, 2, width_ratios=(1, 2.3))
        self.circle, *self.panels = (
            self.figure.add_subplot(grid[n], aspect=1, xticks=[], yticks=[])
            for n in range(len(facets) + 1)
        )
        self.circle.set(xlim=(-1.4, 1.4), ylim=(-1.4, 1.4), frame_on=False)
        for panel, name in zip(self.panels, facets, strict=True):
            panel.set(xlim=(-_REACH, _REACH), ylim=(-_REACH, _REACH))
            title = textwrap.fill(shortened(name, 40), 30 if len(facets) < 9 else 18)
            panel.set_title(title, fontsize=9 if len(facets) < 16 else 6, pad=3)
            panel.spines[:].set_color(_GREY)

    def moving(self) -> list[Any]:
        """The artists that differ from one plane to the next."""
        return [
            artist
            for axes in (self.circle, *self.panels)
            for artist in (*axes.collections, *axes.lines, *axes.texts)
        ]

    def clear(self) -> None:
        for artist in self.moving():
            artist.remove()

    def show(self, plane: pf.Array) -> Any:
        """Draw the points times `plane` in place of what was there, and return the figure."""
        viewer, scene = self.viewer, self.scene
        self.clear()
        xy = viewer.positions(plane)
        display, active = viewer.shown_display(), self.visible
        if display == "slice":
            active = active[in_slice(scene.points[active], plane, viewer.slice_thickness())]
        selected = np.intersect1d(scene.rows(viewer.link.selection), self.visible)
        alpha = 0.25 if len(selected) or display == "density" else 0.8
        for number, panel in enumerate(self.panels):
            rows = active[scene.facet_codes[active] == number]
            if scene.facets or display == "slice":
                self._dots(panel, xy[self.visible], color=_GREY)
            self._dots(panel, xy[rows], c=self.colours[rows], alpha=alpha)
            bright = rows[np.isin(rows, selected)]
            self._dots(panel, xy[bright], 1.6, c=self.colours[bright], ec=_INK, lw=0.4)
            if display == "density":
                self._contours(panel, xy, rows)
            self._marks(panel, xy, self.visible[scene.facet_codes[self.visible] == number])
            if outside := int((np.abs(xy[rows]) > _REACH).any(axis=1).sum()):
                panel.text(-1, -1, f"{outside:,} out of view", size=6, color=GREY)
        self._axes_circle(plane)
        return self.figure

    def _dots(self, panel: Any, xy: pf.Array, grow: float = 1, lw: float = 0, **style: Any) -> None:
        many = len(self.scene.points) > _RASTERIZED
        diameter = (
            grow
            * self.viewer.point_size
            * (0.25 if many else 0.4 if len(self.panels) > 9 else 0.65)
        )
        if len(xy):
            panel.scatter(*xy.T, s=diameter**2, lw=lw, rasterized=many, **style)

    def _contours(self, panel: Any, xy: pf.Array, rows: pf.Array) -> None:
        from matplotlib.collections import LineCollection

        kernel = smoothing_kernel(self.viewer.bandwidth)
        shares = contour_shares(self.viewer.contours)
        colouring = self.scene.colouring
        parts = [(rows, _INK)]
        if self.scene.contoured_by_group:
            codes = colouring.codes[rows]
            parts = [(rows[codes == code], colour) for code, colour in enumerate(colouring.palette)]
        for part, colour in parts:
            lines = LineCollection(contours(xy[part], kernel, shares), color=colour, lw=1)
            panel.add_collection(lines, autolim=False)

    def _marks(self, panel: Any, xy: pf.Array, here: pf.Array) -> None:
        for symbol, marked in self.viewer.marked_rows():
            rows = np.intersect1d(marked, here)
            style = {"marker": SYMBOLS[symbol], "ec": _INK, "lw": 0.6, "zorder": 3}
            panel.scatter(
                *xy[rows].T, s=90 if symbol == "star" else 40, c=self.colours[rows], **style
            )

    def _axes_circle(self, plane: pf.Array) -> None:
        names = self.scene.components
        ends = plane[: len(names)].copy()
        lengths = np.linalg.norm(ends, axis=1)
        if self.scene.flat:
            ends[:, 1] = 1 - (2 * np.arange(len(names)) + 1) / len(names)
            self.circle.plot([-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1], color=_GREY, lw=1)
        else:
            turn = np.linspace(0, 2 * np.pi, 121)
            self.circle.plot(np.cos(turn), np.sin(turn), color=_GREY, lw=1)
        size = 8 if len(self.panels) < 9 else 5
        named: list[pf.Array] = []
        for rank, k in enumerate(np.argsort(-lengths, kind="stable")):
            start = ends[k] * [0, self.scene.flat]
            self.circle.plot(*np.transpose([start, ends[k]]), color=_INK, lw=0.8)
            angle = np.arctan2(*(ends[k] - start)[::-1])
            spot = ends[k] + np.array([0.22 * np.cos(angle), 0.12 * np.sin(angle)])
            tries = spot + np.array([[0, 0], [0, -0.16], [0, 0.16]])
            free = [
                spot
                for spot in tries
                if all((np.abs(spot - other) > [0.36, 0.15]).any() for other in named)
            ]
            if rank < _NAMED_AXES and free:
                named.append(free[0])
                (x, y), name = free[0], shortened(names[k], 14)
                self.circle.text(x, y, name, size=size, ha="center", va="center", parse_math=False)

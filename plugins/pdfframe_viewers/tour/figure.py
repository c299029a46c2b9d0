"""A tour's view drawn by Matplotlib, laid out as in figure 6 of EPJC 78, 742."""

import textwrap
from dataclasses import replace
from math import ceil, sqrt
from typing import TYPE_CHECKING, Any

import numpy as np

import pdfframe as pf

from ..charts import paper, theme
from ..charts.chart import GREY, INK, Key
from ..charts.labels import shortened, shortened_apart
from .displays import contour_shares, contours, in_slice, smoothing_kernel
from .pdf_changes import CURVES, PdfChanges
from .scene import SYMBOLS, THEMES

if TYPE_CHECKING:
    from .viewer import TourViewer

_INK, _GREY = THEMES[False]["ink"], THEMES[False]["grey"]
_NAMED_AXES = 10
_REACH = 1.04
_PDF_COLUMNS = 3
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
        order = colouring.drawing_order()
        self.visible = order[~np.isin(colouring.codes[order], off)]
        self.colours = to_rgba_array(colouring.palette)[colouring.codes]

        self.selected = np.intersect1d(self.scene.rows(viewer.link.selection), self.visible)
        changes = viewer.pdf_changes()
        self.changes = changes if isinstance(changes, PdfChanges) else None
        self.limits = [ends or (-_REACH, _REACH) for ends in (viewer.x_range, viewer.y_range)]

        self.figure = Figure(layout="constrained")
        self._keys: list[Key] = []
        self._add_axes()
        self._add_legend(hidden)
        if isinstance(changes, str):
            self.figure.supxlabel(textwrap.fill(changes, 110), fontsize=7, color=GREY)
        paper.finish(self.figure, viewer)

    def _add_axes(self) -> None:
        viewer, scene = self.viewer, self.scene
        facets = shortened_apart(viewer.named(scene.facets, scene.facet_names), 40) or [""]
        columns = ceil(sqrt(len(facets) + 1))
        rows = ceil((len(facets) + 1) / columns)
        heights = [(7 / columns + 0.25) * rows if scene.facets else 4.8]
        if self.changes:
            heights.append(0.6 + 1.1 * ceil(len(self.changes.flavours) / _PDF_COLUMNS))
        self.figure.set_size_inches(viewer.figure_size or (7, sum(heights)))
        parts = self.figure.add_gridspec(len(heights), 1, height_ratios=heights)
        grid = parts[0].subgridspec(rows, columns, width_ratios=None if scene.facets else (1, 2.3))
        self.circle, *self.panels = (
            self.figure.add_subplot(grid[n], aspect=1, xticks=[], yticks=[])
            for n in range(len(facets) + 1)
        )
        self.circle.set(xlim=(-1.4, 1.4), ylim=(-1.4, 1.4), frame_on=False)
        for panel, name in zip(self.panels, facets, strict=True):
            panel.set(xlim=self.limits[0], ylim=self.limits[1])
            panel.set(xlabel=viewer.x_label, ylabel=viewer.y_label)
            title = textwrap.fill(name, 30 if len(facets) < 9 else 18)
            panel.set_title(title, fontsize=9 if len(facets) < 16 else 6, pad=3)
            panel.spines[:].set_color(_GREY)
        if scale := scene.colouring.scale:  # before the PDFs, so that it stands beside the points
            paper.add_legend(self.figure, replace(scale, keys=()), viewer)
        self.pdf_panels = self._add_pdf_panels(parts[1], self.changes) if self.changes else []

    def _add_pdf_panels(self, place: Any, changes: PdfChanges) -> list[Any]:
        count = len(changes.flavours)
        columns = min(count, _PDF_COLUMNS)
        grid = place.subgridspec(ceil(count / columns), columns)
        words, self.share = self.viewer.selection_share()
        panels = [self.figure.add_subplot(grid[n], xscale="log") for n in range(count)]
        for n, (panel, flavour) in enumerate(zip(panels, changes.flavours, strict=True)):
            panel.set(xlim=changes.x[[0, -1]], ylim=(-1.05, 1.05), yticks=[-1, 0, 1])
            lowest = n + columns >= count
            panel.tick_params(labelsize=8, labelleft=n % columns == 0, labelbottom=lowest)
            panel.set_xlabel("x" * lowest, fontsize=9)
            panel.set_ylabel(flavour, rotation=0, ha="right", va="center", labelpad=2)
            panel.grid(axis="y", color=_GREY)
        panels[0].set_title(changes.title, fontsize=9, loc="left")
        curves = CURVES[: 1 if self.scene.flat else 2]
        self._keys += [Key(name, colour or INK, dash) for name, colour, dash in curves]
        self._keys += [] if self.share is None else [Key(words, theme.BLUE, "shade")]
        return panels

    def _add_legend(self, hidden: set[str]) -> None:
        viewer, colouring = self.viewer, self.scene.colouring
        display, names = viewer.shown_display(), viewer.named(colouring.groups, colouring.names)
        # Where each group has a panel, the titles are its key.
        groups = [
            Key(name, colour)
            for group, name, colour in zip(colouring.groups, names, colouring.palette, strict=False)
            if group not in hidden and viewer.by != viewer.facet
        ]
        keys = list(colouring.scale.keys) if colouring.scale else []
        if self.scene.facets or display == "slice":
            keys.append(Key("all points" if self.scene.facets else "outside the slice", _GREY))
        if display == "density":
            shares = ", ".join(f"{share:.0%}" for share in contour_shares(viewer.contours))
            keys.append(Key(f"contours of the densest {shares}", INK, "solid"))
        keys += [Key("selected", INK, "ring")] if len(self.selected) else []
        keys = [replace(key, label=paper.renamed(viewer, key.label)) for key in keys + self._keys]
        marks = [(name, symbol) for name, symbol, rows in viewer.marked_rows() if len(rows)]
        keys = [*groups, *keys, *(Key(name, INK, "ring") for name, _ in marks)]
        paper.add_legend(self.figure, keys, viewer)
        handles: list[Any] = self.figure.legends[0].legend_handles if marks else []
        for handle, (_, symbol) in zip(handles[len(handles) - len(marks) :], marks, strict=True):
            handle.set(marker=SYMBOLS[symbol], markersize=9 if symbol == "star" else 6, mew=0.6)

    def moving(self) -> list[Any]:
        """The artists that differ from one plane to the next."""
        return [
            artist
            for axes in (self.circle, *self.panels, *self.pdf_panels)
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
        selected, (low, high) = self.selected, np.sort(self.limits).T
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
            if outside := int(((xy[rows] < low) | (xy[rows] > high)).any(axis=1).sum()):
                words = f"{outside:,} out of view"
                panel.text(0.02, 0.02, words, size=6, color=GREY, transform=panel.transAxes)
        self._axes_circle(plane)
        if self.changes:
            self._pdf_curves(self.changes, plane[: len(scene.components), : 1 if scene.flat else 2])
        for text in (text for axes in (self.circle, *self.panels) for text in axes.texts):
            text.set_fontsize(text.get_fontsize() * viewer.font_size / 10)
        return self.figure

    def _pdf_curves(self, changes: PdfChanges, basis: pf.Array) -> None:
        curves = changes.along(basis)
        for n, panel in enumerate(self.pdf_panels):
            if self.share is not None:
                panel.fill_between(changes.x, self.share[n], color=theme.BLUE, alpha=0.3, lw=0)
            for values, (_, colour, dash) in zip(curves[:, n], CURVES, strict=False):
                panel.plot(changes.x, values, color=colour or _INK, ls=dash, lw=1.2)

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
        for _, symbol, marked in self.viewer.marked_rows():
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
            if rank < _NAMED_AXES and free and (lengths[k] > 0.01 or self.scene.flat):
                named.append(free[0])
                (x, y), name = free[0], shortened(names[k], 14)
                self.circle.text(x, y, name, size=size, ha="center", va="center", parse_math=False)

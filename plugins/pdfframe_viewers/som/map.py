"""The map of a SOM fit (SOMPDF, figure 5) or of the `som` reducer, with its chosen cell."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from ..charts.base import ChartViewer
from ..charts.chart import Axis, Boxes, Chart, Lines, Scale
from ..charts.theme import RED, sequential, shades
from . import cells as som_cells
from .run import map_at

_HALF = 0.47  # of a cell's side, which leaves a gap


class _Beside(ChartViewer):
    """Shows the chart that it is handed."""

    shown: Any = pf.Input()

    def chart(self) -> Chart:
        return self.shown


class SomMap(ChartViewer):
    """A self-organising map, coloured by χ² or any feature. Click a cell to see what it holds."""

    key = "som-map"
    kinds = ("fit", "projection")
    section, title, order, wide = "SOM", "Map", 60, True

    colour = param.Selector(
        label="Colour by", doc="χ², the U-matrix, the hits, a PDF, or a parameter or variable."
    )
    x = param.Number(0.1, bounds=(1e-4, 0.9), label="x", doc="Where a PDF colours the cells.")
    iteration = param.Integer(
        None, bounds=(1, None), precedence=-1, doc="The map to show; by default the latest."
    )
    cell = param.Integer(
        None,
        bounds=(0, None),
        precedence=-1,
        doc="The chosen cell, as row × size + column; by default the best, or the fullest.",
    )

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return super().accepts(data) and "map_row" in data.dims

    @classmethod
    def choices(cls, data: xr.Dataset) -> dict[str, list[Any]]:
        return {"colour": list(dict.fromkeys(som_cells.feature_names(data)))}

    def _cells(self) -> xr.Dataset:
        return self.data if "code" in self.data else map_at(self.data, self.iteration)

    def _chosen(self, cells: xr.Dataset) -> tuple[int, int]:
        merit = cells["hits"].values if "code" in cells else -cells["map_chi2"].values
        known = self.cell is not None and self.cell < merit.size
        return divmod(self.cell if known else int(np.nanargmax(merit)), merit.shape[1])

    def chart(self) -> Chart:
        cells = self._cells()
        label, values = som_cells.feature(cells, self.colour, self.x)
        row, column = np.nonzero(np.isfinite(values))
        scale, shown = Scale(Axis.around(label, values, pad=0), sequential()), values[row, column]
        corners = column - _HALF, row - _HALF, column + _HALF, row + _HALF
        tips = {"row": row, "column": column, "value": shown}
        up, across = self._chosen(cells)
        frame = across + np.array([-1, 1, 1, -1, -1]) / 2, up + np.array([-1, -1, 1, 1, -1]) / 2
        layers = [
            Boxes(*corners, shades(shown, scale), tips=tips),
            Lines([frame], RED, 3, tips=None),
        ]
        if "code" in cells:
            note = f"{cells.sizes['point']:,} points"
        else:
            note = f"Iteration {int(cells['map_iteration'])} of {self.data.sizes['iteration']}"
            note += "; blank cells are empty" * bool(len(shown) < values.size)
        rows, columns = values.shape
        return Chart(_axis("column", columns), _axis("row", rows), layers, scale, [note])

    def content(self) -> Chart:
        """What the chosen cell holds."""
        cells = self._cells()
        return som_cells.content(self.data, cells, *self._chosen(cells), self.link)

    def figure(self) -> Any:
        made = super().figure()
        made.set_size_inches(self.figure_size or (5.2, 4.2))
        made.axes[0].set_aspect("equal")
        return made

    def __panel__(self) -> Any:
        import panel as pn

        beside = _Beside(data=xr.Dataset(), shown=self.content())

        def redraw() -> None:
            beside.link.dark, beside.shown = self.link.dark, self.content()

        self.on_change(redraw)
        halves = [self.screen(self.click), beside.__panel__()]
        fill = {"sizing_mode": "stretch_width", "margin": 0}
        return pn.Column(self._slider(), pn.Row(*halves, **fill), **fill)

    @contextmanager
    def snapshot(self) -> Iterator[Any]:
        with super().snapshot() as shown:
            yield shown[1]  # a saved page has no Python to answer the slider

    def _slider(self) -> Any:
        """At its right end it follows a running fit."""
        from panel.widgets import IntSlider

        slider = IntSlider(label="Iteration", start=1, end=2, sizing_mode="stretch_width")
        slider.margin = (0, 25)

        def place() -> int:
            last = self.data.sizes.get("iteration", 1)
            return min(self.iteration or last, last)

        def follow() -> None:
            last = self.data.sizes.get("iteration", 1)
            slider.param.update(end=max(last, 2), value=place(), visible=last > 1)

        def moved() -> None:
            if slider.value != place():
                self.iteration = slider.value if slider.value < slider.end else None

        follow()
        self.follow(self, ["data", "iteration"], follow)
        self.follow(slider, ["value"], moved)
        return slider

    def click(self, x: float, y: float) -> None:
        """Choose the cell at a place on the map. The reducer's points in it become selected."""
        column, row, sizes = round(x), round(y), self.data.sizes
        if 0 <= row < sizes["map_row"] and 0 <= column < sizes["map_column"]:
            self.cell = row * sizes["map_column"] + column
            if "code" in self.data:
                inside = (self.data["score"].values == (column, row)).all(axis=1)
                self.link.selection = self.data["point"].values[inside].tolist()


def _axis(label: str, size: int) -> Axis:
    ticks = {float(place): str(place) for place in range(0, size, -(-size // 16))}
    return Axis(label, (-0.55, size - 0.45), ticks=ticks, grid=False)

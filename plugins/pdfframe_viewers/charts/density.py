"""Too many points for markers: an image shaded by density, and selection by geometry."""

from typing import Any

import numpy as np

import pdfframe as pf

from .chart import INK, Axis, Dots

#: Above this, markers make a browser slow.
MAX_MARKERS = 30_000
ROWS, COLUMNS = 240, 400


def is_dense(layer: Any) -> bool:
    """Whether a layer is drawn as an image."""
    return isinstance(layer, Dots) and len(layer.x) > MAX_MARKERS


def columns(dots: Dots, x: Axis, y: Axis, ink: str, chosen: Any = ()) -> dict[str, Any]:
    """The data of Bokeh's ImageRGBA that fills the axes."""
    (left, right), (low, high) = x.limits, y.limits
    image = shade(dots, x, y, ink, chosen)[:: 1 if low < high else -1, :: 1 if left < right else -1]
    return {
        "image": [np.ascontiguousarray(image).view(np.uint32)[..., 0]],
        "x": [min(left, right)],
        "y": [min(low, high)],
        "dw": [abs(right - left)],
        "dh": [abs(high - low)],
    }


def shade(dots: Dots, x: Axis, y: Axis, ink: str, chosen: pf.Array) -> pf.Array:
    """RGBA bytes (row, column, 4), bottom row first. With rows `chosen`, the others fade."""
    import pandas as pd
    from matplotlib.colors import to_rgba_array

    column, row = x.fraction(dots.x) * COLUMNS, y.fraction(dots.y) * ROWS
    seen = (column >= 0) & (column < COLUMNS) & (row >= 0) & (row < ROWS)
    cell = np.where(seen, np.floor(row) * COLUMNS + np.floor(column), ROWS * COLUMNS).astype(int)
    if isinstance(dots.colour, str):
        codes, palette = np.zeros(len(cell), int), [ink if dots.colour == INK else dots.colour]
    else:
        coded = pd.Categorical(dots.colour)
        codes, palette = coded.codes, list(coded.categories)
    channels = to_rgba_array(palette)[:, :3].T

    def paint(rows: Any) -> pf.Array:
        def total(weights: Any = None) -> pf.Array:
            return np.bincount(cell[rows], weights, ROWS * COLUMNS + 1)[:-1]

        count = total()
        mean = [total(channel[codes[rows]]) / np.maximum(count, 1) for channel in channels]
        opacity = 0.45 + 0.55 * np.log1p(count) / np.log1p(max(count.max(), 1))
        return np.stack([*mean, opacity * (count > 0)], axis=-1)

    image = paint(slice(None))
    if len(chosen):
        front = paint(chosen)
        image = np.where(front[:, 3:] > 0, front, image * [1, 1, 1, 0.2])
    return (255 * image).round().astype(np.uint8).reshape(ROWS, COLUMNS, 4)


def rows_within(dots: Dots, x: Axis, y: Axis, geometry: dict[str, Any]) -> pf.Array:
    """The rows within Bokeh's lasso or box, or the row next to its tap."""
    from matplotlib.path import Path

    if geometry["type"] == "rect":
        (left, right), (low, high) = (sorted((geometry[f"{a}0"], geometry[f"{a}1"])) for a in "xy")
        inside = (dots.x >= left) & (dots.x <= right) & (dots.y >= low) & (dots.y <= high)
        return np.flatnonzero(inside)
    places = np.column_stack([x.fraction(dots.x), y.fraction(dots.y)])
    drawn = np.column_stack([x.fraction(geometry["x"]), y.fraction(geometry["y"])])
    if geometry["type"] == "point":
        cells = np.nan_to_num(np.hypot(*((places - drawn) * [COLUMNS, ROWS]).T), nan=np.inf)
        return np.array([cells.argmin()] if cells.min() < 3 else [], int)
    near = np.flatnonzero(((places >= drawn.min(0)) & (places <= drawn.max(0))).all(axis=1))
    return near[Path(drawn).contains_points(places[near])]

"""A chart as a HoloViews overlay, which is its way to paper."""

from dataclasses import replace
from typing import Any

import numpy as np

import pdfframe as pf

from . import density, theme
from .chart import INK, Areas, Boxes, Chart, Dots, Lines, Segments, Texts, corners
from .linking import FADED, SELECTED_SIZE, selected_rows


def overlay(chart: Chart, link: pf.Link, ink: str) -> Any:
    """An element for each layer, with the link's present selection standing out."""
    hv = theme.holoviews()
    parts = [part for layer in chart.layers for part in _elements(hv, layer, chart, link, ink)]
    bare = {"show_legend": False, "backend": "bokeh"}
    options = {"height": chart.height, "responsive": True, "title": chart.title}
    for name, axis in ("x", chart.x), ("y", chart.y):
        options |= {
            f"{name}label": axis.label,
            f"{name}lim": tuple(sorted(axis.limits)),
            f"log{name}": axis.log,
            f"invert_{name}axis": bool(axis.limits[0] > axis.limits[1]),
        }
        options |= {f"{name}ticks": list(axis.ticks.items())} if axis.ticks else {}
    parts = [part.opts(**bare) for part in parts if len(part)] or [hv.Points([])]
    return hv.Overlay(parts).opts(**options, **bare)


def _elements(hv: Any, layer: Any, chart: Chart, link: pf.Link, ink: str) -> list[Any]:
    if not isinstance(layer, Dots):
        return [_element(hv, layer, ink)]
    chosen = np.zeros(0, int) if layer.points is None else selected_rows(layer.points, link)
    if density.is_dense(layer):
        (left, right), (low, high) = chart.x.limits, chart.y.limits
        image = density.shade(layer, chart.x, chart.y, ink, chosen)
        return [hv.RGB(image[::-1], bounds=(left, low, right, high))]
    if not len(chosen):
        return [_element(hv, layer, ink)]
    colour = np.asarray(layer.colour)[chosen] if np.ndim(layer.colour) else layer.colour
    front = Dots(np.asarray(layer.x)[chosen], np.asarray(layer.y)[chosen], colour, SELECTED_SIZE, 1)
    layers = replace(layer, alpha=FADED), front, replace(front, colour=INK, hollow=True)
    return [_element(hv, each, ink) for each in layers]


def _element(hv: Any, layer: Any, ink: str) -> Any:
    if isinstance(layer, Texts):
        x, y = (np.full(len(layer.texts), place, float) for place in (layer.x, layer.y))
        look = {"text_align": layer.align, "text_color": ink, "text_font_size": f"{layer.size}px"}
        return hv.Labels((x, y, list(layer.texts))).opts(**look, backend="bokeh")
    colours = np.where(np.asarray(layer.colour, str) == INK, ink, np.asarray(layer.colour, str))
    single = len(distinct := np.unique(colours)) == 1
    colour = distinct.item() if single else hv.dim("colour")
    style: dict[str, Any]
    if isinstance(layer, Lines | Areas):
        each = np.broadcast_to(colours, len(layer.paths)).tolist()
        paths = [
            {"x": np.asarray(x, float), "y": np.asarray(y, float), "colour": own}
            for (x, y), own in zip(layer.paths, each, strict=True)
            if len(x)
        ]
        made = (hv.Contours if isinstance(layer, Lines) else hv.Polygons)(paths, vdims="colour")
    elif isinstance(layer, Dots):
        columns = np.broadcast_arrays(layer.x, layer.y, colours, layer.size)
        made = hv.Points(tuple(columns), vdims=["colour", "size"])
    else:
        kind = hv.Segments if isinstance(layer, Segments) else hv.Rectangles
        made = kind(tuple(np.broadcast_arrays(*corners(layer), colours)), vdims="colour")
    if isinstance(layer, Areas | Boxes):
        style = {"color": colour, "alpha": layer.alpha, "line_width": 0}
        # A polygon's default fill would win over a single colour.
        style |= {"fill_color": colour} if single and isinstance(layer, Areas) else {}
    elif isinstance(layer, Lines | Segments):
        dash = layer.dash if isinstance(layer, Lines) else "solid"
        style = {"color": colour, "line_width": layer.width, "line_dash": dash}
    elif layer.hollow:
        style = {"fill_color": None, "line_color": colour, "line_width": 1, "size": hv.dim("size")}
    else:
        style = {"color": colour, "alpha": layer.alpha, "line_width": 0, "size": hv.dim("size")}
    return made.opts(**style, backend="bokeh")

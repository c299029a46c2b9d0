"""A chart's layers as Bokeh's glyphs, with their columns and tooltips."""

from typing import Any

import numpy as np

from . import density
from .chart import INK, Areas, Boxes, Chart, Dots, Lines, Segments, Texts, corners


def shown_layers(chart: Chart) -> list[Any]:
    """The layers that have marks, then unseen dots along the curves, for their values on hover."""
    import pandas as pd

    layers = [layer for layer in chart.layers if len(next(iter(_places(layer).values())))]
    curves = [
        pd.DataFrame(_vertices(layer, at, chart))
        for layer in chart.layers
        if isinstance(layer, Lines) and layer.tips is not None and (layer.tips or not chart.faceted)
        for at in range(len(layer.paths))
    ]
    if not curves:
        return layers
    table = pd.concat(curves).dropna(subset=[0, 1])
    tips = {
        label: column.to_numpy() if column.dtype.kind == "f" else column.fillna("").to_numpy(str)
        for label, column in table.drop(columns=[0, 1]).items()
    }
    unseen = Dots(table[0].to_numpy(), table[1].to_numpy(), size=12, alpha=0, tips=tips)
    return [*layers, unseen] if tips and not density.is_dense(unseen) else layers


def _vertices(lines: Lines, at: int, chart: Chart) -> dict[Any, Any]:
    places = [np.asarray(values, float) for values in lines.paths[at]]
    axes = zip((chart.x, chart.y), places, strict=True)
    plain = {axis.label: values for axis, values in axes if axis.ticks is None}
    tips = {label: entries[at] for label, entries in (lines.tips or {}).items()}
    return dict(enumerate(places)) | tips | plain


def glyph_of(layer: Any, ink: str) -> tuple[str, dict[str, Any]]:
    """The name of the glyph's class, and its properties."""
    if density.is_dense(layer):
        return "ImageRGBA", _fields("image x y dw dh")
    if isinstance(layer, Texts):
        look = {
            "text_align": layer.align,
            "text_baseline": "middle",
            "text_font_size": f"{layer.size}px",
        }
        return "Text", _fields("x y text") | look | {"text_color": ink}
    colour = "colour" if np.ndim(layer.colour) else ink if layer.colour == INK else layer.colour
    if isinstance(layer, Areas | Boxes):
        fill = {"fill_color": colour, "fill_alpha": layer.alpha, "line_color": None}
        if isinstance(layer, Areas):
            return "Patches", _fields("xs ys") | fill
        return "Quad", _fields("left bottom right top") | fill
    if isinstance(layer, Lines | Segments):
        stroke = {"line_color": colour, "line_width": layer.width}
        if isinstance(layer, Lines):
            return "MultiLine", _fields("xs ys") | stroke | {"line_dash": layer.dash}
        return "Segment", _fields("x0 y0 x1 y1") | stroke
    return "Scatter", _fields("x y") | {
        "size": "size" if np.ndim(layer.size) else layer.size,
        "fill_color": None if layer.hollow or not layer.alpha else colour,
        "line_color": colour if layer.hollow else None,
        "fill_alpha": layer.alpha,
    }


def _fields(names: str) -> dict[str, Any]:
    return {name: name for name in names.split()}


def columns(layer: Any) -> dict[str, Any]:
    """The glyph's data. All are arrays, which Bokeh need not search for models as it does lists."""
    own: dict[str, Any] = {"colour": getattr(layer, "colour", None)}
    own["size"] = np.asarray(getattr(layer, "size", 0), float)
    own |= {f"tip{i}": values for i, values in enumerate(_tips(layer).values())}
    arrays = {name: np.asarray(values) for name, values in own.items() if np.ndim(values)}
    texts = {name: v.astype(str) for name, v in arrays.items() if v.dtype.kind != "f"}
    return _places(layer) | arrays | texts


def _places(layer: Any) -> dict[str, Any]:
    if isinstance(layer, Dots):
        return {"x": np.asarray(layer.x, float), "y": np.asarray(layer.y, float)}
    if isinstance(layer, Texts):
        x, y = (np.full(len(layer.texts), place, float) for place in (layer.x, layer.y))
        return {"x": x, "y": y, "text": np.asarray(layer.texts, str)}
    if isinstance(layer, Lines | Areas):
        xs, ys = ([np.asarray(path[i], float) for path in layer.paths] for i in (0, 1))
        return {"xs": xs, "ys": ys}
    names = "x0 y0 x1 y1" if isinstance(layer, Segments) else "left bottom right top"
    return dict(zip(names.split(), corners(layer), strict=True))


def _tips(layer: Any) -> dict[str, Any]:
    return layer.tips if isinstance(layer, Dots | Boxes) and not density.is_dense(layer) else {}


def tooltip_of(layer: Any) -> dict[str, Any]:
    """A HoverTool's properties. Bokeh shows plain columns as text, whatever markup they hold."""
    lines = []
    formatters: dict[str, str] = {}
    for number, (label, values) in enumerate(_tips(layer).items()):
        decimal = np.asarray(values).dtype.kind == "f"
        lines.append((label, f"@tip{number}" + "{%.4g}" * decimal))
        formatters |= {f"@tip{number}": "printf"} if decimal else {}
    return {"tooltips": lines, "formatters": formatters} if lines else {}

"""The look that all viewers share: colours, light and dark, and legends."""

import html
import re
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import xarray as xr

import pdfframe as pf

from .chart import GREY, HEIGHT, INK, Axis, Key, Scale
from .labels import axis_label, number, shortened

BLUE, ORANGE, GREEN, RED = "#0072b2", "#e69f00", "#009e73", "#d55e00"
#: A label with more groups than this has no useful legend; the tooltips still name them.
MAX_KEYS = 100
_SWATCHES = {
    "dot": "width:9px;height:9px;border-radius:50%;background:{}",
    "ring": "width:6px;height:6px;border-radius:50%;border:1.5px solid {}",
    "box": "width:14px;height:9px;opacity:.75;background:{}",
    "dashdot": "width:22px;height:2px;"
    "background:repeating-linear-gradient(90deg,{0} 0 7px,#0000 0 10px,{0} 0 12px,#0000 0 15px)",
} | {dash: f"width:18px;border-top:2px {dash} {{}}" for dash in ("solid", "dashed", "dotted")}


def ink(dark: bool) -> str:
    """The colour of text."""
    return "#e3e5e8" if dark else "#24292f"


def sequential() -> list[str]:
    """Blue to yellow, safe for colour-blind readers, without the ends that a page would hide."""
    from colorcet import b_linear_bgy_10_95_c74 as colours

    return colours[36:236]


def diverging() -> list[str]:
    """Blue, grey, red: for a signed quantity on an axis that is symmetric about zero."""
    from colorcet import b_diverging_bwr_40_95_c42 as colours

    return list(colours)


def shades(values: pf.Array, scale: Scale) -> Any:
    """The colour of each value on a scale, as a pandas Categorical; grey where it is missing."""
    steps = len(scale.palette)
    place = np.clip(scale.axis.fraction(values) * steps, 0, steps - 1)
    return _coded(np.nan_to_num(place, nan=steps).astype(int), [*scale.palette, GREY])


def _coded(codes: pf.Array, palette: list[str]) -> Any:
    import pandas as pd

    distinct, merged = np.unique(palette, return_inverse=True)
    return pd.Categorical.from_codes(merged[codes], distinct)


def groups_of(values: pf.Array) -> tuple[pf.Array, list[str]]:
    """The group number of each value, and the names of the groups in order."""
    import pandas as pd

    codes, groups = pd.factorize(values, sort=True, use_na_sentinel=False)
    return codes, [str(group) for group in groups]


def colouring(data: xr.Dataset, by: str, link: pf.Link) -> tuple[Any, Sequence[Key] | Scale]:
    """Each point's colour by a label, and the legend. Only floats count as quantities."""
    if by not in data.variables:
        return BLUE, ()
    values = data[by].values
    if values.dtype.kind == "f":
        axis = Axis.around(axis_label(by), values, log=by in ("x", "q2", "mu"), pad=0)
        return shades(values, scale := Scale(axis, sequential())), scale
    codes, groups = groups_of(values)
    colours = link.colours_for(by, groups)
    keys = [Key(group or "(none)", colours[group]) for group in groups]
    return _coded(codes, [key.colour for key in keys]), keys if len(keys) <= MAX_KEYS else ()


def legend_html(legend: Sequence[Key] | Scale, dark: bool) -> str:
    """A legend to put under a plot. It wraps to any width, and scrolls past six rows."""
    if isinstance(legend, Scale):
        low, high = map(number, legend.axis.limits)
        if low == high:
            low, high = (f"{limit:.7g}" for limit in legend.axis.limits)
        ramp = ",".join(legend.palette[:: max(len(legend.palette) // 16, 1)])
        label = html.escape(legend.axis.label) + (", log scale" if legend.axis.log else "")
        bar = f'<i style="width:150px;height:9px;background:linear-gradient(90deg,{ramp})"></i>'
        entries = [f"{label}:&ensp;{low}{bar}{high}"]
    else:
        entries = [
            f'<i style="{_SWATCHES[key.mark].format(_css(key.colour))}"></i>'
            f'<span title="{html.escape(key.label)}">{html.escape(shortened(key.label, 60))}</span>'
            for key in legend
        ]
    item = '<span style="display:inline-flex;align-items:center;gap:4px;white-space:nowrap">'
    return (
        '<div class="legend" style="display:flex;flex-wrap:wrap;padding:0 10px;'
        f"justify-content:{'center' if len(entries) < 13 else 'start'};"
        "gap:1px 12px;max-height:110px;overflow-y:auto;font:11px/16px sans-serif;"
        f'color:{ink(dark)}">'
        f"{''.join(f'{item}{entry}</span>' for entry in entries)}</div>"
    )


def notes_html(notes: Sequence[str], dark: bool) -> str:
    """Notes to put above a plot, where they wrap as a title would not. Warnings stand out."""
    looks = {True: f"color:{RED};font-weight:bold", False: f"color:{ink(dark)}"}
    return "".join(
        f'<div style="font:12px/17px sans-serif;padding:0 10px;{looks[note.startswith("⚠")]}">'
        f"{html.escape(note)}</div>"
        for note in notes
    )


def _css(colour: str) -> str:
    return "currentColor" if colour == INK else html.escape(colour)


def plain(text: str) -> str:
    """Text that Bokeh will not take for TeX: an invisible character parts its delimiters."""
    return re.sub(r"(\$(?=\$)|\\(?=[(\[]))", "\\1\N{WORD JOINER}", text)


def holoviews() -> Any:
    """HoloViews with Bokeh loaded, whichever back end the user has chosen."""
    import holoviews as hv
    import holoviews.plotting.bokeh

    return hv


def plot_options(dark: bool, *hooks: Any, height: int = HEIGHT) -> dict[str, Any]:
    """For `.opts(**plot_options(link.dark))` on an element or an overlay."""
    return {
        "backend": "bokeh",
        "responsive": True,
        "height": height,
        "toolbar": "right",
        "show_grid": True,
        "shared_axes": False,
        "hooks": [partial(_style, dark), *hooks],
    }


def _style(dark: bool, plot: Any, _: Any) -> None:
    figure, text = plot.state, ink(dark)
    figure.update(background_fill_color=None, border_fill_color=None, outline_line_color=None)
    figure.output_backend, figure.toolbar.logo = "canvas", None
    figure.title.update(text_color=text, text_font_size="11px", text_font_style="normal")
    for grid in figure.grid:
        grid.update(grid_line_color=GREY, grid_line_alpha=0.18)
    for axis in figure.axis:
        axis.update(
            axis_line_color=GREY,
            major_tick_line_color=GREY,
            minor_tick_line_color=GREY,
            major_tick_in=0,
            major_tick_out=4,
            minor_tick_out=2,
            major_label_text_color=text,
            axis_label_text_color=text,
            axis_label_text_font_style="normal",
            axis_label_text_font_size="13px",
        )
    for legend in figure.legend:
        legend.update(label_text_color=text, background_fill_alpha=0, border_line_color=None)

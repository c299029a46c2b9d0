"""The look that all viewers share: colours, light and dark, and legends."""

import html
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr

import pdfframe as pf

from .chart import GREY, INK, Axis, Key, Scale
from .labels import axis_label, number, readable, shortened_apart

BLUE, ORANGE, GREEN, RED = "#0072b2", "#e69f00", "#009e73", "#d55e00"
#: A label with more groups than this has no useful legend; the tooltips still name them.
MAX_KEYS = 100
_LONG_TAILED = ("residual", "leverage", "sensitivity")
_SWATCHES = {
    "dot": "width:9px;height:9px;border-radius:50%;background:{}",
    "ring": "width:6px;height:6px;border-radius:50%;border:1.5px solid {}",
    "box": "width:14px;height:9px;opacity:.75;background:{}",
    "shade": "width:14px;height:9px;opacity:.3;background:{}",
    "dashdot": "width:22px;height:2px;"
    "background:repeating-linear-gradient(90deg,{0} 0 7px,#0000 0 10px,{0} 0 12px,#0000 0 15px)",
} | {dash: f"width:18px;border-top:2px {dash} {{}}" for dash in ("solid", "dashed", "dotted")}


def ink(dark: bool) -> str:
    """The colour of text."""
    return "#e3e5e8" if dark else "#24292f"


def sequential() -> list[str]:
    """Blue to yellow, safe for colour-blind readers, without the ends that a page would hide."""
    from bokeh.palettes import Viridis256

    return list(Viridis256[30:245])


def diverging() -> list[str]:
    """Blue, grey, red: for a signed quantity on an axis that is symmetric about zero."""
    return _ramp("#2151db", "#9a9ce8", "#ececec", "#eb907c", "#c00206")


def diverging_for_dots() -> list[str]:
    """As `diverging`, with a middle dark enough for small marks to show."""
    return _ramp("#1f4fe0", "#9a9a9e", "#e8230a")


def _ramp(*colours: str) -> list[str]:
    from bokeh.palettes import interp_palette

    return list(interp_palette(colours, 201))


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
        return shades(values, scale := scale_for(by, values)), scale
    codes, groups = groups_of(values)
    colours = link.colours_for(by, groups).values()
    keys = list(map(Key, readable(data, by, groups), colours))
    return _coded(codes, [key.colour for key in keys]), keys if len(keys) <= MAX_KEYS else ()


def scale_for(name: str, values: pf.Array) -> Scale:
    """The colour bar of a quantity. One that takes both signs is grey at zero."""
    label, known = axis_label(name), values[np.isfinite(values)]
    keys = [Key("no value", GREY)] if len(known) < len(values) else []
    if name in _LONG_TAILED and len(known) > 100:
        # A few outliers would otherwise leave all the rest in one colour.
        top = float(np.quantile(abs(known), 0.99)) or np.inf
        label += " (saturating)" * bool((abs(known) > top).any())
        known = known.clip(-top, top)
    if len(known) and known.min() < 0 < known.max():
        return Scale(Axis.around(label, known, -known, pad=0), diverging_for_dots(), keys)
    axis = Axis.around(label, known, log=name in ("x", "x2", "q2", "mu"), pad=0)
    return Scale(axis, sequential(), keys)


def legend_html(legend: Sequence[Key] | Scale, dark: bool) -> str:
    """A legend to put under a plot. It wraps to any width, and scrolls past six rows."""
    entries = []
    if isinstance(legend, Scale):
        low, high = (number(limit, 3) for limit in legend.axis.limits)
        if low == high:
            low, high = (number(limit, 7) for limit in legend.axis.limits)
        ramp = ",".join(legend.palette[:: max(len(legend.palette) // 16, 1)])
        label = html.escape(legend.axis.label) + (", log scale" if legend.axis.log else "")
        bar = f'<i style="width:150px;height:9px;background:linear-gradient(90deg,{ramp})"></i>'
        entries, legend = [f"{label}:&ensp;{low}{bar}{high}"], legend.keys
    entries += [
        f'<i style="{_SWATCHES[key.mark].format(_css(key.colour))}"></i>'
        f'<span title="{html.escape(key.label)}">{html.escape(name)}</span>'
        for key, name in zip(legend, shortened_apart([k.label for k in legend], 60), strict=True)
    ]
    item = '<span style="display:inline-flex;align-items:center;gap:4px;white-space:nowrap">'
    return (
        '<div class="legend" style="display:flex;flex-wrap:wrap;padding:0 10px;'
        f"justify-content:{'center' if len(entries) < 13 else 'start'};"
        "gap:1px 12px;max-height:110px;overflow-y:auto;font:11px/16px sans-serif;"
        f'color:{ink(dark)}">'
        f"{''.join(f'{item}{entry}</span>' for entry in entries)}</div>"
    )


def notes_html(title: str, notes: Sequence[str], dark: bool) -> str:
    """Words to put above a plot, where they wrap as Bokeh's title would not. Warnings stand out."""
    looks = {True: f"color:{RED};font-weight:bold", False: f"color:{ink(dark)}"}
    heading = f'<div style="font:bold 14px/22px sans-serif;text-align:center;{looks[False]}">'
    return f"{heading}{html.escape(title)}</div>" + "".join(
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

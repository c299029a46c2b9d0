"""A matplotlib figure from the HoloViews object of a viewer that has no `figure()`."""

from typing import Any

import pdfframe as pf

from . import theme

_SAME = (
    *("logx", "logy", "logz", "xlabel", "ylabel", "title", "xlim", "ylim", "clim"),
    *("xticks", "yticks", "invert_axes", "invert_xaxis", "invert_yaxis", "show_grid"),
    *("show_legend", "color", "cmap", "alpha", "symmetric"),
)
#: matplotlib's name for each Bokeh option that carries over.
_OPTIONS = {name: name for name in _SAME} | {
    "line_width": "linewidth",
    "line_dash": "linestyle",
    "fill_color": "facecolor",
    "fill_alpha": "alpha",
}


def figure_from(plot: Any) -> Any:
    """Draw an element, an overlay or a layout of these, keeping its labels, scales and colours."""
    hv = theme.holoviews()
    from holoviews.plotting.mpl import MPLRenderer
    from matplotlib.figure import Figure

    if not isinstance(plot, hv.core.Dimensioned):
        raise pf.InputError("This view is no HoloViews plot and has no figure(). Save it as html.")
    parts = list(plot) if isinstance(plot, hv.Layout | hv.NdLayout) else [plot]
    columns = min(len(parts), 2)
    rows = -(-len(parts) // columns)
    # Our own figure and axes keep pyplot, and with it the user's back end, out of this.
    made = Figure((5.6 * columns, 3.9 * rows), layout="constrained")
    for number, part in enumerate(parts, 1):
        frame = part[()] if isinstance(part, hv.DynamicMap) and not part.kdims else part
        frame = frame.last if isinstance(frame, hv.HoloMap) else frame
        styled = frame.map(lambda node: _restyled(hv, node), [hv.Element, hv.Overlay, hv.NdOverlay])
        axes = made.add_subplot(rows, columns, number)
        where = {"fig": made, "axis": axes, "aspect": "auto", "renderer": MPLRenderer.instance()}
        drawing = MPLRenderer.plotting_class(styled)(styled, **where)
        drawing.update(0)
        # HoloViews' own colour bars would lie on top of the axes.
        for layer in drawing.traverse():
            given = layer.current_frame.opts.get(backend="bokeh", defaults=False).kwargs
            if given.get("colorbar") and "artist" in layer.handles:
                label = given.get("clabel", layer.current_frame.vdims[0].pprint_label)
                made.colorbar(layer.handles["artist"], ax=axes, label=label)
    return made


def _restyled(hv: Any, node: Any) -> Any:
    given = node.opts.get(backend="bokeh", defaults=False).kwargs
    known = hv.Store.options("matplotlib")[type(node).__name__].groups.values()
    allowed = {name for group in known for name in group.allowed_keywords}
    carried = {_OPTIONS[k]: v for k, v in given.items() if _OPTIONS.get(k) in allowed}
    return node.opts(**carried, backend="matplotlib", clone=True) if carried else node

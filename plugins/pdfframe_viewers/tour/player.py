"""The Panel component that plays a tour in the browser, and what is sent to it."""

from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import param

import pdfframe as pf

from ..charts.labels import axis_label
from ..charts.theme import holoviews
from .displays import GRID, contour_shares, smoothing_kernel
from .scene import FRAME_RATE, THEMES
from .viewer import CONTROLS, TourViewer

#: Above this many points, pixels are shaded by density and tooltips hold less.
DENSE = 30_000
_TOOLTIP_LABELS = ("experiment", "x", "q2", "mu")


def new_player(viewer: TourViewer) -> Any:
    return _player_class()(viewer)


def _scene(viewer: TourViewer, version: int) -> dict[str, Any]:
    scene, colouring = viewer.scene, viewer.scene.colouring
    scale = colouring.scale
    dense = len(scene.points) > DENSE
    return {
        "version": version,
        "components": scene.components,
        "points": scene.points.ravel(),
        "columns": scene.points.shape[1],
        "bases": scene.bases.ravel(),
        "rate": FRAME_RATE,
        "closed": scene.closed,
        "dense": dense,
        "order": None if dense else scene.drawing_order().astype(np.uint32),
        "codes": colouring.codes,
        "palette": colouring.palette,
        "groups": colouring.groups,
        "scale": scale
        and {"ramp": scale.palette, "limits": scale.axis.limits, "log": scale.axis.log},
        "title": axis_label(viewer.by),
        "facetCodes": scene.facet_codes,
        "facets": scene.facets,
        "contouredByGroup": scene.contoured_by_group,
        "tooltips": _tooltips(viewer, dense),
    }


def _tooltips(viewer: TourViewer, dense: bool) -> list[dict[str, Any]]:
    """The columns to show on hover, beside the point's group."""
    data = viewer.data
    names = ["point", viewer.by, *(() if dense else (viewer.facet, *_TOOLTIP_LABELS))]
    columns = []
    for name in dict.fromkeys(names):
        if name not in data.coords or (name == viewer.by and viewer.scene.colouring.groups):
            continue
        values = data[name].values
        if values.dtype.kind == "f" and name != "point":
            values = values.astype(np.float32)
        elif not (dense and values.dtype.kind in "iu" and np.abs(values).max() < 2**31):
            values = values.astype(str).tolist()
        columns.append({"name": axis_label(name), "values": values})
    return columns


def _look(viewer: TourViewer) -> dict[str, Any]:
    display = viewer.shown_display()
    look = {"display": display, "size": viewer.point_size, **THEMES[viewer.link.dark]}
    if display == "density":
        kernel, shares = smoothing_kernel(viewer.bandwidth), contour_shares(viewer.contours)
        look |= {"grid": GRID, "kernel": kernel.tolist(), "shares": shares}
    if display == "slice":
        look["thickness"] = viewer.slice_thickness()
    if display == "sage":
        look["stretch"] = viewer.stretch(np.linspace(0, 1, 4097)).tolist()
    look["dark"] = viewer.link.dark
    return look


def _act(viewer: TourViewer, message: dict[str, Any]) -> None:
    match message["action"]:
        case "select":
            rows = np.asarray(message["rows"], int)
            viewer.link.selection = viewer.scene.identities[rows].tolist()
        case "mark":
            viewer.mark_selection()
        case "unmark":
            viewer.marked = []
        case "drag":
            viewer.param.update(playing=False, frame=message["frame"])
            viewer.drag(message["component"], tuple(message["to"]))
        case "release":
            viewer.release()


def _surface() -> Any:
    """An image with fixed ranges, and empty layers that the browser fills in place."""
    import panel as pn
    from bokeh.models import ColumnDataSource

    def add_layers(plot: Any, _: Any) -> None:
        figure = plot.state
        if figure.select(name="contours"):  # hooks can run twice
            return
        plot.handles["glyph_renderer"].name = "image"
        plot.handles["glyph"].origin = "top_left"
        figure.update(
            min_border=0,
            outline_line_color=None,
            background_fill_color=None,
            border_fill_color=None,
        )
        figure.output_backend = "canvas"
        lines = ColumnDataSource({"xs": [], "ys": [], "colour": []})
        figure.multi_line("xs", "ys", color="colour", line_width=1.5, source=lines, name="contours")
        marks = ColumnDataSource({name: [] for name in ("x", "y", "marker", "colour", "ink")})
        style = {"marker": "marker", "fill_color": "colour", "line_color": "ink", "size": 14}
        figure.scatter("x", "y", source=marks, name="marks", **style)

    image = (
        holoviews()
        .RGB(np.zeros((2, 2, 4), np.uint8), bounds=(0, 0, 1, 1))
        .opts(
            backend="bokeh",
            responsive=True,
            xaxis=None,
            yaxis=None,
            toolbar=None,
            border=0,
            default_tools=[],
            shared_axes=False,
            hooks=[add_layers],
        )
    )
    return pn.pane.HoloViews(
        image, backend="bokeh", linked_axes=False, sizing_mode="stretch_both", margin=0
    )


@cache
def _player_class() -> type:
    """Defined on first use, so that listing the plugins does not import Panel."""
    from panel.custom import Child, JSComponent

    folder = Path(__file__).parent

    class TourPlayer(JSComponent):
        _esm = "\n".join(script.read_text("utf-8") for script in sorted(folder.glob("*.js")))
        _stylesheets = [(folder / "player.css").read_text("utf-8")]  # noqa: RUF012

        surface = Child()
        scene = param.Dict()
        look = param.Dict()
        picked = param.Dict(doc="Selected and marked rows, and the version of their scene.")
        dragged = param.List()
        playing = param.Boolean()
        frame = param.Integer()
        speed = param.Number()
        zoom = param.Number()
        hidden = param.List()

        def __init__(self, viewer: TourViewer) -> None:
            super().__init__(surface=_surface(), sizing_mode="stretch_width", height=540, margin=0)
            self._viewer = viewer
            self._serial = count()
            self.refresh({"scene", *CONTROLS})
            self.param.watch(self._report, list(CONTROLS))

        def refresh(self, changed: set[str]) -> None:
            viewer = self._viewer
            update = {name: getattr(viewer, name) for name in changed.intersection(CONTROLS)}
            if "hidden" in update:
                update["hidden"] = [str(group) for group in viewer.hidden]
            if "scene" in changed:
                update["scene"] = _scene(viewer, next(self._serial))
            if changed & {"scene", "selection", "marked"}:
                update["picked"] = {
                    # Also makes it new to Bokeh, which does not see what a lasso did on the page.
                    "serial": next(self._serial),
                    "version": update.get("scene", self.scene)["version"],
                    "selected": viewer.scene.rows(viewer.link.selection),
                    "marked": [
                        {"symbol": symbol, "rows": rows.tolist()}
                        for symbol, rows in viewer.marked_rows()
                    ],
                }
            update["dragged"] = [] if viewer.dragged is None else viewer.dragged.ravel().tolist()
            self.param.update(update, look=_look(viewer))

        def _report(self, *events: Any) -> None:
            self._viewer.param.update({event.name: event.new for event in events})

        def _handle_msg(self, message: dict[str, Any]) -> None:
            problem = ""
            try:
                # What was done on the picture of earlier data would mean other points now.
                if message["version"] == self.scene["version"]:
                    _act(self._viewer, message)
            except pf.InputError as error:
                problem = str(error)
            if message["action"] in ("drag", "mark", "unmark"):
                self._send_msg({"problem": problem})

    return TourPlayer

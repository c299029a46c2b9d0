"""The Panel component that plays a tour in the browser, and what is sent to it."""

from functools import cache
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import param

import pdfframe as pf

from ..charts.chart import Axis
from ..charts.labels import axis_label, power_of_ten
from .displays import GRID, contour_shares, smoothing_kernel
from .options import CONTROLS
from .pdf_changes import CURVES, PdfChanges
from .scene import FRAME_RATE, THEMES

if TYPE_CHECKING:
    from .viewer import TourViewer

#: Above this many points, pixels are shaded by density and tooltips hold less.
DENSE = 30_000
_TOOLTIP_LABELS = ("title", "experiment", "x", "q2", "mu")


def new_player(viewer: "TourViewer") -> Any:
    return _player_class()(viewer)


def _scene(viewer: "TourViewer", version: int) -> dict[str, Any]:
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
        "order": None if dense else colouring.drawing_order().astype(np.uint32),
        "codes": colouring.codes,
        "palette": colouring.palette,
        "groups": colouring.groups,
        "names": viewer.named(colouring.groups, colouring.names),
        "observable": scene.observable,
        "scale": scale
        and {"ramp": scale.palette, "limits": scale.axis.limits, "log": scale.axis.log},
        "keys": [[key.label, key.colour] for key in scale.keys] if scale else [],
        "title": scale.axis.label if scale else axis_label(viewer.by),
        "facetCodes": scene.facet_codes,
        "facets": viewer.named(scene.facets, scene.facet_names),
        "contouredByGroup": scene.contoured_by_group,
        "tooltips": _tooltips(viewer, dense),
    }


def _tooltips(viewer: "TourViewer", dense: bool) -> list[dict[str, Any]]:
    """The columns to show on hover, beside the point's group."""
    data = viewer.data
    names = ["point", viewer.by, *(() if dense else (viewer.facet, *_TOOLTIP_LABELS))]
    columns = []
    for name in dict.fromkeys(names):
        if name == viewer.by and viewer.scene.colouring.scale:
            values = np.asarray(viewer.colour_values())
        elif name != viewer.by and name in data.coords:
            values = data[name].values
        else:
            continue
        if values.dtype.kind == "f" and name != "point":
            values = values.astype(np.float32)
        elif not (dense and values.dtype.kind in "iu" and np.abs(values).max() < 2**31):
            values = values.astype(str).tolist()
        columns.append({"name": axis_label(name), "values": values})
    return columns


def _look(viewer: "TourViewer") -> dict[str, Any]:
    display = viewer.shown_display()
    look = {"display": display, "size": viewer.point_size, **THEMES[viewer.link.dark]}
    if display == "density":
        kernel, shares = smoothing_kernel(viewer.bandwidth), contour_shares(viewer.contours)
        look |= {"grid": GRID, "kernel": kernel.tolist(), "shares": shares}
    if display == "slice":
        look["thickness"] = viewer.slice_thickness()
    if display == "sage":
        look["stretch"] = viewer.stretch(np.linspace(0, 1, 4097)).tolist()
    return look | {"dark": viewer.link.dark, "heading": viewer.plot_title, "notes": viewer.notes()}


def _changes(viewer: "TourViewer", serial: int) -> dict[str, Any]:
    """They take longer than the rest of a new scene, so the page asks once it has shown that."""
    changes = viewer.pdf_changes(compute=False)
    if not isinstance(changes, PdfChanges):
        return {"awaited": serial} if changes is None and viewer.shows_pdfs() else {}
    axis = Axis.around("x", changes.x, log=True, pad=0)
    powers = range(int(np.ceil(np.log10(changes.x[0]) - 1e-9)), 0)
    curves = CURVES[: 1 if viewer.scene.flat else 2]
    return {
        "title": changes.title,
        "flavours": changes.flavours,
        "curves": [dict(zip(("name", "colour", "dash"), curve, strict=True)) for curve in curves],
        "places": axis.fraction(changes.x).tolist(),
        "ticks": [[float(axis.fraction(10.0**power)), power_of_ten(power)] for power in powers],
        "scaled": changes.scaled.astype(np.float32).ravel(),
        "overlap": changes.overlap.ravel(),
    }


def _share(viewer: "TourViewer") -> dict[str, Any]:
    if not isinstance(viewer.pdf_changes(compute=False), PdfChanges):
        return {}
    words, values = viewer.selection_share()
    return {"words": words, "values": None if values is None else values.ravel()}


def _act(viewer: "TourViewer", message: dict[str, Any]) -> None:
    match message["action"]:
        case "select":
            rows = np.asarray(message["rows"], int)
            viewer.link.selection = viewer.scene.identities[rows].tolist()
        case "mark":
            viewer.mark_selection()
        case "unmark":
            viewer.marked = []
        case "drag":
            viewer.param.update(
                playing=False, frame=min(message["frame"], len(viewer.scene.bases) - 1)
            )
            viewer.drag(message["component"], tuple(message["to"]))
        case "release":
            viewer.steered = {}


def _surface() -> Any:
    """An image with fixed ranges, and empty layers that the browser fills in place."""
    import panel as pn
    from bokeh import models

    def layer(name: str, glyph: Any, **columns: Any) -> Any:
        source = models.ColumnDataSource(columns)
        return models.GlyphRenderer(glyph=glyph, data_source=source, name=name)

    image = models.ImageRGBA(image="image", x=0, y=0, dw=1, dh=1, origin="top_left")
    lines = models.MultiLine(xs="xs", ys="ys", line_color="colour", line_width=1.5)
    marks = models.Scatter(
        x="x", y="y", marker="marker", fill_color="colour", line_color="ink", size=14
    )
    plot = models.Plot(
        x_range=models.Range1d(0, 1),
        y_range=models.Range1d(0, 1),
        renderers=[
            layer("image", image, image=[np.zeros((2, 2), np.uint32)]),
            layer("contours", lines, xs=[], ys=[], colour=[]),
            layer("marks", marks, x=[], y=[], marker=[], colour=[], ink=[]),
        ],
        title=None,
        toolbar_location=None,
        min_border=0,
        outline_line_color=None,
        background_fill_color=None,
        border_fill_color=None,
        sizing_mode="stretch_both",
    )
    return pn.pane.Bokeh(plot, autodispatch=False)


@cache
def _player_class() -> type:
    """Defined on first use, so that listing the plugins does not import Panel."""
    from panel.custom import Child, JSComponent

    folder = Path(__file__).parent

    class TourPlayer(JSComponent):
        _esm = "\n".join(script.read_text("utf-8") for script in sorted(folder.glob("*.js")))

        surface = Child()
        scene = param.Dict()
        look = param.Dict()
        picked = param.Dict(doc="Selected and marked rows, and the version of their scene.")
        changes = param.Dict(doc="The change in the PDFs along each component.")
        share = param.Dict(doc="That of the selected points in the constraints on the PDFs.")
        answer = param.Dict(doc="Any problem with the page's last request.")
        steered = param.List()
        playing = param.Boolean()
        frame = param.Integer()
        speed = param.Number()
        zoom = param.Number()
        hidden = param.List()

        def __init__(self, viewer: "TourViewer") -> None:
            style = [(folder / "player.css").read_text("utf-8")]
            layout = {"sizing_mode": "stretch_width", "height": 540, "margin": 0}
            super().__init__(surface=_surface(), stylesheets=style, **layout)
            self._viewer = viewer
            self._serial = count()
            self.refresh({"scene", *CONTROLS})
            self.param.watch(self._report, list(CONTROLS))
            self.on_msg(lambda event: self.receive(event.data))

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
                        {"name": name, "symbol": symbol, "rows": rows.tolist()}
                        for name, symbol, rows in viewer.marked_rows()
                    ],
                }
            if changed & {"scene", "pdfs"}:
                update["changes"] = _changes(viewer, next(self._serial))
            if changed & {"scene", "pdfs", "selection"}:
                update["share"] = _share(viewer)
            steered = viewer.steered_plane()
            update["steered"] = [] if steered is None else steered.ravel().tolist()
            self.param.update(update, look=_look(viewer))

        def _report(self, *events: Any) -> None:
            self._viewer.param.update({event.name: event.new for event in events})

        def receive(self, message: dict[str, Any]) -> None:
            problem = ""
            if message["action"] == "pdfs":
                self._viewer.pdf_changes()
                self.refresh({"pdfs"})
            try:
                # What was done on the picture of earlier data would mean other points now.
                if message["version"] == self.scene["version"]:
                    _act(self._viewer, message)
            except pf.InputError as error:
                problem = str(error)
            if message["action"] in ("drag", "mark", "unmark"):
                self.answer = {"problem": problem, "serial": next(self._serial)}

    return TourPlayer

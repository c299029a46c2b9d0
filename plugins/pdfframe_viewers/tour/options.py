"""The options of the tour viewer, and their choices."""

from typing import Any

import param
import xarray as xr

import pdfframe as pf

from .colouring import NOTHING, usable_labels
from .scene import FRAME_RATE

#: Options that the player's own controls set.
CONTROLS = ("playing", "frame", "speed", "zoom", "hidden")


class TourOptions(pf.Viewer):
    path = pf.Input(doc="The tour path to play. By default, that of pf.tour(data).")
    by = param.Selector(
        label="Colour by",
        doc="The label or number that gives the colours. By default, the experiment.",
    )
    colour_from = pf.Input(
        doc="An analysis result along `point`, such as a sensitivity, or a DataArray along it. "
        "Its numbers join the choices of `by`."
    )
    facet = param.Selector(
        label="Facet by",
        doc="A label whose groups each get a panel, with all the data in grey behind.",
    )
    display = param.Selector(
        objects=["points", "density", "slice", "sage"],
        doc="Plain points, density contours, a slice through the centre, or the centre enlarged.",
    )
    pdfs = pf.Input(doc="The fit or set behind the data, to show what the axes mean for the PDFs.")
    flavours = param.List(
        ["g", "uv", "dv", "ubar", "dbar", "s"],
        doc='The flavours, or ratios such as "d/u", whose changes are shown. Empty for none.',
    )
    q = param.Number(10.0, bounds=(0.5, 1e5), label="Q (GeV)", doc="The scale of those PDFs.")
    point_size = param.Number(4.0, bounds=(1, 12), step=0.5, doc="A point's diameter in pixels.")
    contours = param.Integer(
        3, bounds=(1, 9), doc="Density: how many contours. The outermost holds 90% of the points."
    )
    bandwidth = param.Number(
        0.03,
        bounds=(0.01, 0.2),
        step=0.01,
        doc="Density: the width of the smoothing, as a share of the view's radius.",
    )
    thickness = param.Number(
        0.5,
        bounds=(0.01, 3),
        step=0.01,
        label="Slice thickness",
        doc="Slice: the greatest distance from the plane, in median distances from the centre.",
    )
    gamma = param.Number(
        1.0,
        bounds=(0.1, 20),
        step=0.1,
        label="Sage strength",
        doc="Sage: a factor on the number of dimensions. More enlarges the centre more.",
    )
    marked = param.List(
        precedence=-1,
        doc="Identities of points to mark with a star, or lists of them for one symbol each.",
    )
    hidden = param.List(precedence=-1, doc="Groups of the colour label that are not shown.")
    playing = param.Boolean(True, precedence=-1, doc="Whether the tour is moving.")
    frame = param.Integer(
        0, bounds=(0, None), precedence=-1, doc="The frame at which it starts or was last paused."
    )
    speed = param.Number(
        1.0,
        bounds=(0.1, 10),
        precedence=-1,
        doc=f"At 1, {FRAME_RATE} frames of the path pass each second.",
    )
    zoom = param.Number(
        1.0, bounds=(0.5, 64), precedence=-1, doc="At 1, every point fits in every frame."
    )
    steered = param.Dict(
        {},
        precedence=-1,
        doc="A view turned by hand, shown in place of the path's until that plays or steps: the "
        "end [x, y] of each component's axis, by name.",
    )
    lenient = param.Boolean(
        False,
        precedence=-1,
        doc="Keep marks, hidden groups and a steered view that the data lack, for when they come "
        "back. The viewer sets this once they are changed; until then they are refused as slips.",
    )

    @classmethod
    def choices(cls, data: xr.Dataset) -> dict[str, Any]:
        colours, facets = usable_labels(data)
        return {"by": [*colours, NOTHING], "facet": [NOTHING, *facets]}

    def fallback(self, name: str, choices: list[Any]) -> Any:
        return "experiment" if name == "by" and "experiment" in choices else NOTHING

"""The tour viewer: its options, and what keeps its players in step with them."""

from itertools import cycle
from typing import Any
from weakref import WeakSet

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from . import scene as tour_scene
from .displays import sage_stretch
from .figure import TourFigure
from .groups import NOTHING, colouring, usable_labels

#: Options that the player's own controls set.
CONTROLS = ("playing", "frame", "speed", "zoom", "hidden")
MAX_MARKED = 1000
_SCENE = {"data", "path", "by", "facet"}


class TourViewer(pf.Viewer):
    """A moving projection of the points, to pause, lasso and steer by hand."""

    key = "tour"
    title = "Tour"
    section = "Tour"
    order = 0
    wide = True
    kinds = pf.MATRIX_KINDS

    path = pf.Input(doc="The tour path to play. By default, that of pf.tour(data).")
    by = param.Selector(
        label="Colour by",
        doc="The label that gives the colours. By default the experiment, where there is one.",
    )
    facet = param.Selector(
        label="Facet by",
        doc="A label whose groups each get a panel, with all the data in grey behind.",
    )
    display = param.Selector(
        objects=["points", "density", "slice", "sage"],
        doc="Plain points, density contours, a slice through the centre, or the centre enlarged.",
    )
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
        doc=f"At 1, {tour_scene.FRAME_RATE} frames of the path pass each second.",
    )
    zoom = param.Number(
        1.0, bounds=(0.5, 64), precedence=-1, doc="At 1, every point fits in every frame."
    )

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        #: The (column, 2) basis to which an axis was dragged, until the tour moves again.
        self.dragged: pf.Array | None = None
        self._players: WeakSet[Any] = WeakSet()
        self._build()
        if self.frame >= len(self.scene.bases):
            raise pf.InputError(f"The path's frames are 0 to {len(self.scene.bases) - 1}.")
        for identity in (identity for marks in self._mark_sets() for identity in marks):
            if identity not in self.scene.identities:
                raise pf.InputError(f"There is no point {identity!r} to mark.")
        for group in map(str, self.hidden):
            if group not in self.scene.colouring.groups:
                raise pf.unknown("group", group, self.scene.colouring.groups)
        self.param.watch(self._changed, [name for name in self.declared() if name != "link"])
        self.follow(self.link, ["selection"], lambda: self._tell({"selection"}))
        self.follow(self.link, ["dark"], lambda: self._tell({"dark"}))

    @classmethod
    def choices(cls, data: xr.Dataset) -> dict[str, list[Any]]:
        colours, facets = usable_labels(data)
        return {"by": [*colours, NOTHING], "facet": [NOTHING, *facets]}

    def fallback(self, name: str, choices: list[Any]) -> Any:
        return "experiment" if name == "by" and "experiment" in choices else NOTHING

    def basis(self) -> xr.DataArray:
        """The (component, axis) basis of the paused view."""
        axes = ["x"] if self.scene.flat else ["x", "y"]
        return xr.DataArray(
            self.plane()[: len(self.scene.components), : len(axes)].copy(),
            {"component": self.scene.components, "axis": axes},
            ("component", "axis"),
            name="basis",
        )

    def figure(self) -> Any:
        """The paused view as a Matplotlib figure."""
        return TourFigure(self).show(self.plane())

    def plot(self) -> Any:
        from .player import new_player

        player = new_player(self)
        self._players.add(player)
        return player

    def __panel__(self) -> Any:
        return self.plot()

    def close(self) -> None:
        super().close()
        self._players.clear()

    def drag(self, component: int, to: tuple[float, float]) -> None:
        """Pause, and turn the view so that a component's axis ends at `to` in the axes circle."""
        start = self.basis().values
        # A manual path does not depend on the points, so one of them will do.
        path = pf.tour(
            self.data.isel(point=slice(1)),
            "manual",
            start=start,
            component=self.scene.components[component],
            to=list(to[: start.shape[1]]),
        )
        self.playing = False
        plane = self.plane().copy()
        plane[: len(start), : start.shape[1]] = path["basis"].values[-1]
        self.dragged = plane
        self._tell({"dragged"})

    def release(self) -> None:
        """Return from a dragged view to the path."""
        self.dragged = None
        self._tell({"dragged"})

    def plane(self) -> pf.Array:
        """The matrix that takes the scene's points to the paused view."""
        return self.scene.bases[self.frame] if self.dragged is None else self.dragged

    def shown_display(self) -> str:
        """The sage transformation is for planes, so a 1-D path shows points instead."""
        return "points" if self.scene.flat and self.display == "sage" else self.display

    def slice_thickness(self) -> float:
        return self.thickness * self.scene.median_radius

    def stretch(self, radius: pf.Array) -> pf.Array:
        """The sage display's factor at each radius of the zoomed view."""
        return sage_stretch(radius, self.gamma * len(self.scene.components))

    def positions(self, plane: pf.Array) -> pf.Array:
        """Where each point is shown, in units of the view's radius."""
        xy = self.scene.points @ plane * [self.zoom, 1 if self.scene.flat else self.zoom]
        return xy * self.stretch(np.hypot(*xy.T))[:, None] if self.shown_display() == "sage" else xy

    def marked_rows(self) -> list[tuple[str, pf.Array]]:
        """The symbol and the rows of each set of marked points."""
        return list(zip(cycle(tour_scene.SYMBOLS), map(self.scene.rows, self._mark_sets())))

    def mark_selection(self) -> None:
        """Give the selected points the next symbol."""
        if len(self.link.selection) > MAX_MARKED:
            raise pf.InputError(f"At most {MAX_MARKED:,} points can be marked at once.")
        self.marked = [*self._mark_sets(), list(self.link.selection)]

    def _mark_sets(self) -> list[list[Any]]:
        sets = [list(item) for item in self.marked if np.ndim(item)]
        single = [item for item in self.marked if not np.ndim(item)]
        return [single, *sets] if single else sets

    def _build(self) -> None:
        path = pf.tour(self.data) if self.path is None else self.path
        colours = colouring(self.data, self.by, self.link)
        self.scene = tour_scene.build(self.data, path, colours, self.facet)

    def _changed(self, *events: Any) -> None:
        names = {event.name for event in events}
        if names & {*_SCENE, "frame"} or self.playing:
            self.dragged = None
        if names & _SCENE:
            self._build()
            names.add("scene")
        with param.parameterized.batch_call_watchers(self):
            if "by" in names and "hidden" not in names:
                self.hidden = []
            if "data" in names:
                self._forget_the_absent()
            self.frame = min(self.frame, len(self.scene.bases) - 1)
        self._tell(names)

    def _forget_the_absent(self) -> None:
        """Drop marks and hidden groups that new data lack, which a saved study would refuse."""
        self.hidden = [group for group in self.hidden if str(group) in self.scene.colouring.groups]
        sets = [[p for p in marks if p in self.scene.identities] for marks in self._mark_sets()]
        if sets != self._mark_sets():
            self.marked = [marks for marks in sets if marks]

    def _tell(self, changed: set[str]) -> None:
        for player in list(self._players):
            player.refresh(changed)

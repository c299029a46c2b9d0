"""The tour viewer: its options, and what keeps its players in step with them."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import cycle
from typing import Any
from weakref import WeakSet

import numpy as np
import xarray as xr

import pdfframe as pf

from ..charts.base import numbers_along_point
from ..charts.paper import renamed
from .colouring import NOTHING, colouring
from .displays import sage_stretch
from .figure import TourFigure
from .options import TourOptions
from .pdf_changes import PdfChanges, share_of
from .player import new_player
from .scene import SYMBOLS, build

MAX_MARKED = 1000
_SCENE = {"data", "path", "by", "facet", "colour_from", "legend_names"}
_PDF_CHANGES = {"data", "pdfs", "flavours", "q"}


class TourViewer(TourOptions):
    """A moving projection of the points, to pause, lasso and steer by hand."""

    key = "tour"
    title = "Tour"
    section = "Tour"
    order = 0
    wide = True
    kinds = pf.MATRIX_KINDS

    def __init__(self, **options: Any) -> None:
        super().__init__(**({"playing": False} if options.get("steered") else {}) | options)
        self._players: WeakSet[Any] = WeakSet()
        self._following = False
        self._hidden_by_label: dict[str, list[Any]] = {}
        self._pdf_changes: PdfChanges | str | None = None
        self._build()
        if self.pdfs is not None:
            pf.check(self.pdfs, "fit", "pdfs", *pf.MATRIX_KINDS)
        if not self.lenient:
            self._refuse_the_absent()
        self.frame = min(self.frame, len(self.scene.bases) - 1)
        self.param.watch(self._changed, [name for name in self.declared() if name != "link"])
        self.follow(self.link, ["selection"], lambda: self._tell({"selection"}))
        self.follow(self.link, ["dark"], lambda: self._tell({"dark"}))

    def _refuse_the_absent(self) -> None:
        if self.frame >= len(self.scene.bases):
            raise pf.InputError(f"The path's frames are 0 to {len(self.scene.bases) - 1}.")
        if absent := self._absent_marks():
            raise pf.InputError(f"There is no point {absent[0]!r} to mark.")
        for group in map(str, self.hidden):
            if group not in self.scene.colouring.groups:
                raise pf.unknown("group", group, self.scene.colouring.groups)
        if self.steered:
            self.scene.plane_of(self.steered)

    def offered(self) -> dict[str, Any]:
        offered = super().offered()
        return offered | {"by": list(dict.fromkeys([*self._numbers(), *offered["by"]]))}

    def _numbers(self) -> dict[str, xr.DataArray]:
        """Those of `colour_from`, and the sensitivity of a path that starts from an observable."""
        sensitive = pf.kind_of(self.path) == "tour" and "sensitivity" in self.path
        numbers = numbers_along_point(self.path) if sensitive else {}
        return (
            numbers if self.colour_from is None else numbers | numbers_along_point(self.colour_from)
        )

    def colour_values(self) -> pf.Array | None:
        """What `by` is for each point."""
        if (numbers := self._numbers().get(self.by)) is not None:
            return numbers.reindex(point=self.data.indexes["point"]).values
        return None if self.by == NOTHING else self.data[self.by].values

    def named(self, groups: list[str], names: list[str]) -> list[str]:
        """What to call groups: as in `legend_names`, under either name, or by the readable one."""
        return [
            own if (own := renamed(self, group)) != group else renamed(self, name)
            for group, name in zip(groups, names, strict=True)
        ]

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
        player = new_player(self)
        self._players.add(player)
        return player

    def __panel__(self) -> Any:
        return self.plot()

    @contextmanager
    def snapshot(self) -> Iterator[Any]:
        self.pdf_changes()  # which a saved page cannot ask for
        yield new_player(self)

    def close(self) -> None:
        super().close()
        self._players.clear()

    def drag(self, component: int, to: tuple[float, float]) -> None:
        """Pause, and turn the view so that a component's axis ends as near `to` as it can."""
        start = self.basis().values
        end = np.array(to[: start.shape[1]], float)
        length = float(np.linalg.norm(end))
        if length > 1 or len(start) == len(end):
            end = end / length if length else start[component]
        # A manual path does not depend on the points, so one of them will do.
        names, one = self.scene.components, self.data.isel(point=slice(1))
        path = pf.tour(one, "manual", start=start, component=names[component], to=end.tolist())
        ends = dict(zip(names, path["basis"].values[-1].tolist(), strict=True))
        self.param.update(playing=False, steered=ends)

    def steered_plane(self) -> pf.Array | None:
        """The view turned by hand, if there is one that suits the present data and path."""
        with suppress(pf.InputError):
            return self.scene.plane_of(self.steered) if self.steered else None
        return None

    def plane(self) -> pf.Array:
        """The matrix that takes the scene's points to the paused view."""
        steered = self.steered_plane()
        return self.scene.bases[self.frame] if steered is None else steered

    def shows_pdfs(self) -> bool:
        """Not if `pdfs` are responses, as in a study that loads them and has its fit off."""
        return bool(self.flavours) and pf.kind_of(self.pdfs) in ("fit", "pdfs")

    def pdf_changes(self, compute: bool = True) -> PdfChanges | str | None:
        """What the components mean, or why that cannot be said. None if it is not asked for."""
        if compute and self._pdf_changes is None and self.shows_pdfs():
            try:
                self._pdf_changes = PdfChanges.of(self.data, **self._pdf_options())
            except pf.InputError as error:
                self._pdf_changes = f"No PDFs are shown. {error}"
        return self._pdf_changes

    def selection_share(self) -> tuple[str, pf.Array | None]:
        """Words for the selected points' share in the constraints, and that share (flavour, x)."""
        chosen = self.scene.identities[self.scene.rows(self.link.selection)].tolist()
        return share_of(chosen, self.data, **self._pdf_options())

    def _pdf_options(self) -> dict[str, Any]:
        return {"pdfs": self.pdfs, "flavours": self.flavours, "q": self.q}

    def notes(self) -> list[str]:
        """Why the picture may not be what the user expects."""
        scene, notes = self.scene, []
        if scene.path_axes > 2:
            notes.append(f"This path has {scene.path_axes} axes, and the first two are shown.")
        if len(scene.components) == scene.path_axes:
            notes.append("The tour stands still, as it has no more components than axes.")
        elif len(scene.bases) == 1:
            notes.append("This path is one view. Drag the end of an axis in the circle to turn it.")
        if scene.observable:
            notes.append(
                f"At frame 0, left to right shows {scene.r_squared:.0%} of the variance of the "
                f"sensitivity to {scene.observable}."
                + " More components would show more."
                * (scene.r_squared < 0.5)
            )
        if self.steered and self.steered_plane() is None:
            notes.append("The view turned by hand is kept for the components that it was made of.")
        if absent := self._absent_marks():
            notes.append(f"Marked points that these data lack: {len(absent):,}.")
        return [*notes, self._pdf_changes] if isinstance(self._pdf_changes, str) else notes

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

    def marked_rows(self) -> list[tuple[str, str, pf.Array]]:
        """The name, the symbol and the rows of each set of marked points."""
        sets = enumerate(zip(cycle(SYMBOLS), self._mark_sets()), 1)
        return [
            (renamed(self, f"mark {number}"), symbol, self.scene.rows(marks))
            for number, (symbol, marks) in sets
        ]

    def mark_selection(self) -> None:
        """Give the selected points the next symbol."""
        if len(self.link.selection) > MAX_MARKED:
            raise pf.InputError(f"At most {MAX_MARKED:,} points can be marked at once.")
        self.marked = [*self._mark_sets(), list(self.link.selection)]

    def _mark_sets(self) -> list[list[Any]]:
        sets = [list(item) for item in self.marked if np.ndim(item)]
        single = [item for item in self.marked if not np.ndim(item)]
        return [single, *sets] if single else sets

    def _absent_marks(self) -> list[Any]:
        return [p for marks in self._mark_sets() for p in marks if p not in self.scene.identities]

    def _build(self) -> None:
        path = pf.tour(self.data) if self.path is None else self.path
        colours = colouring(self.data, self.by, self.colour_values(), self.link)
        self.scene = build(self.data, path, colours, self.facet)

    def _changed(self, *events: Any) -> None:
        if self._following:
            return
        before = {event.name: event.old for event in events}
        names, observable = set(before), self.scene.observable
        follow: dict[str, Any] = {}
        if names & _PDF_CHANGES:
            self._pdf_changes = None
            names.add("pdfs")
        if names & _SCENE:
            self._build()
            names.add("scene")
        if "steered" in names:
            follow |= {"playing": False} if self.steered else {}
        elif "frame" in names or ("playing" in names and self.playing):
            follow["steered"] = {}
        if self.frame >= len(self.scene.bases):
            follow |= {"frame": len(self.scene.bases) - 1}
        if "by" in names and "hidden" not in names:
            self._hidden_by_label[before["by"]] = self.hidden
            follow["hidden"] = self._hidden_by_label.get(self.by, [])
        if self.scene.observable not in ("", observable):
            follow |= {"frame": 0, "playing": False, "steered": {}}
        if self.marked or self.hidden or self.steered:
            follow["lenient"] = True
        # What follows from a change is not itself a move of the user's.
        self._following = True
        try:
            self.param.update(follow)
        finally:
            self._following = False
        self._tell(names | follow.keys())

    def _tell(self, changed: set[str]) -> None:
        for player in list(self._players):
            player.refresh(changed)

"""The pluggy hooks, one per role. Each is first called when its role is first needed."""

from collections.abc import Iterable
from pathlib import Path

import pluggy

hookspec = pluggy.HookspecMarker("pdfframe")
hookimpl = pluggy.HookimplMarker("pdfframe")

HOOKS = {
    "reader": "pdfframe_readers",
    "writer": "pdfframe_writers",
    "theory": "pdfframe_theories",
    "process": "pdfframe_processes",
    "shape": "pdfframe_shapes",
    "fitter": "pdfframe_fitters",
    "analysis": "pdfframe_analyses",
    "reducer": "pdfframe_reducers",
    "tour": "pdfframe_tours",
    "index": "pdfframe_indices",
    "viewer": "pdfframe_viewers",
}


@hookspec
def pdfframe_catalogs() -> Iterable[Path] | None:
    """Return the paths of YAML catalogs."""


@hookspec
def pdfframe_readers() -> Iterable[type] | None:
    """Return subclasses of `pf.Reader`."""


@hookspec
def pdfframe_writers() -> Iterable[type] | None:
    """Return subclasses of `pf.Writer`."""


@hookspec
def pdfframe_theories() -> Iterable[type] | None:
    """Return subclasses of `pf.Theory`."""


@hookspec
def pdfframe_processes() -> Iterable[type] | None:
    """Return subclasses of `pf.Process`."""


@hookspec
def pdfframe_shapes() -> Iterable[type] | None:
    """Return subclasses of `pf.Shape`."""


@hookspec
def pdfframe_fitters() -> Iterable[type] | None:
    """Return subclasses of `pf.Fitter`."""


@hookspec
def pdfframe_analyses() -> Iterable[type] | None:
    """Return subclasses of `pf.Analysis`."""


@hookspec
def pdfframe_reducers() -> Iterable[type] | None:
    """Return subclasses of `pf.Reducer`."""


@hookspec
def pdfframe_tours() -> Iterable[type] | None:
    """Return subclasses of `pf.Tour`."""


@hookspec
def pdfframe_indices() -> Iterable[type] | None:
    """Return subclasses of `pf.Index`."""


@hookspec
def pdfframe_viewers() -> Iterable[type] | None:
    """Return subclasses of `pf.Viewer`."""


class Claims:
    """The hook by which one plugin takes a thing for its own. A class's `claims` answers it."""

    @hookspec(firstresult=True)
    def pdfframe_claim(self, thing: object) -> type | None:
        """Return the class, if it takes this file, object in memory or kind of point."""

"""The Panel app: viewers and controls around one study. It knows no physics."""

import gc
import importlib
import os
from typing import Any

from ..datasets.catalog import catalog
from ..framework.errors import InputError
from ..study.graph import Study

#: A closed tab's work stops within ten seconds, where Bokeh would take thirty.
SESSIONS = {
    "check_unused_sessions_milliseconds": 2000,
    "unused_session_lifetime_milliseconds": 8000,
}
_YOUNG_OBJECTS = 50_000
Source = Study | str | os.PathLike[str]


def _opened(source: Source) -> Study:
    """A study, or for the name of a catalog's dataset the workbench on that data."""
    if isinstance(source, Study):
        return source
    known = catalog()
    if source not in known.entries or source in known.studies or os.path.isfile(source):  # noqa: PTH113
        return Study.open(source)
    if known.entries[str(source)].kind == "pdfs":
        raise InputError(
            f"{source} is a PDF set. Serve a dataset, and choose the set as an overlay."
        )
    study = Study.open(known.studies["workbench"])
    study.set("data", using=source)
    return study


def page(study: Source = "workbench") -> Any:
    """One visitor's page. Under `panel serve`, call `.servable()` on it."""
    from .workbench import Workbench

    return Workbench(_opened(study)).page


def serve(study: Source = "workbench", port: int = 5006, show: bool = True) -> None:
    """Serve the app on loopback, until interrupted."""
    opened = _opened(study)
    from .work import Work

    # Visitors share equal results, so these are ready for all of them while the server runs.
    ahead = Work(opened)
    ahead.want(list(ahead.study))
    import panel as pn
    from tornado.netutil import bind_sockets

    try:
        (probe,) = bind_sockets(port, "127.0.0.1")
    except OSError as error:
        raise InputError(f"Port {port} is not free ({error.strerror}). Choose another.") from None
    port = probe.getsockname()[1]
    probe.close()
    importlib.import_module(".workbench", __name__)
    # The libraries' objects would else be walked by each collection, while a visitor waits.
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS)
    pn.serve(
        lambda: page(opened),
        port=port,
        address="127.0.0.1",
        websocket_origin=[f"127.0.0.1:{port}", f"localhost:{port}"],
        title="pdfframe",
        location=False,
        show=show,
        **SESSIONS,
    )

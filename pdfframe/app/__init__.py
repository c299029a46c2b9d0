"""The Panel app: viewers and widgets around one study. It knows no physics."""

import os
from typing import Any

from ..framework.errors import InputError
from ..study.graph import Study

#: A closed tab's work and memory go within ten seconds, where Bokeh would take thirty.
SESSIONS = {
    "check_unused_sessions_milliseconds": 2000,
    "unused_session_lifetime_milliseconds": 8000,
}


def page(study: Study | str | os.PathLike[str] = "workbench") -> Any:
    """One visitor's page. Under `panel serve`, call `.servable()` on it."""
    from .workbench import Workbench

    return Workbench(study if isinstance(study, Study) else Study.open(study)).page


def serve(
    study: Study | str | os.PathLike[str] = "workbench", port: int = 5006, show: bool = True
) -> None:
    """Serve the app on loopback, until interrupted."""
    opened = study if isinstance(study, Study) else Study.open(study)
    import panel as pn
    from tornado.netutil import bind_sockets

    from .workbench import Workbench

    try:
        (probe,) = bind_sockets(port, "127.0.0.1")
    except OSError as error:
        raise InputError(f"Port {port} is not free ({error.strerror}). Choose another.") from None
    port = probe.getsockname()[1]
    probe.close()
    pn.serve(
        lambda: Workbench(opened).page,
        port=port,
        address="127.0.0.1",
        websocket_origin=[f"127.0.0.1:{port}", f"localhost:{port}"],
        title="pdfframe",
        show=show,
        **SESSIONS,
    )

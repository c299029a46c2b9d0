"""One page: its parts, and the flow of each new state to them."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import nullcontext, suppress
from contextvars import copy_context
from typing import Any

import panel as pn
import param

from ..study.graph import Study
from ..study.runner import State
from .browser.form import Form, Tag, tag
from .browser.visit import Visit
from .controls.bars import error_notices, top_bar
from .controls.fields import button, notice
from .controls.selection import pin_notice, points_notice, selection_bar
from .controls.sidebar import Controls
from .controls.sources import Source
from .controls.upload import UploadDialog
from .messages import message_of
from .saving import SaveDialog
from .tabs import Tabs
from .visitors import KEPT_MINUTES, visitors
from .work import Work

_FILL = {"sizing_mode": "stretch_both", "margin": 0}
_SHRINK = {"min-width": "0", "min-height": "0"}
_SIDEBAR = {"overflow-y": "auto", "border-right": "1px solid #8885", "flex": "none"}
_EXPIRED = (
    f"Your earlier work is gone: it is kept for {KEPT_MINUTES} minutes after its page is closed, "
    "and only while the server runs."
)
_MOVED = "This work is now open in another tab. Reload to bring it back here."


class Workbench(param.Parameterized):
    """Empty until the browser has said whose work it shows. Every part then follows `state`.

    The page changes only in what `_schedule` runs, in order and under the lock of its document.
    """

    state = param.Parameter(State(), instantiate=False, doc="The runner's state, as shown.")

    def __init__(self, opened: Study) -> None:
        super().__init__()
        self._opened = opened
        self._document: Any = pn.state.curdoc
        self._token, self._complaint, self._due = "", "", False
        self._dialog: Any = None
        self._watchers: list[Any] = []
        self.visit = Visit(width=0, height=0, margin=0)
        self.visit.on_msg(
            lambda event: self._schedule(lambda: self._enter(event.data.get("token")))
        )
        self._holder = pn.Column(styles=_SHRINK, **_FILL)
        self.page = pn.Column(self.visit, self._holder, styles={"height": "100vh"}, **_FILL)
        if self._served:
            self._loop = asyncio.get_running_loop()
            pn.state.on_session_destroyed(lambda _: self.close())

    @property
    def _served(self) -> bool:
        return self._document is not None and self._document.session_context is not None

    def _enter(self, kept: str | None) -> None:
        if self._token:
            return
        self._token, work = visitors.enter(str(kept), lambda: Work(self._opened), self._dismiss)
        self.work, self._complaint = work, _EXPIRED if kept and kept != self._token else ""
        controls = Controls(work, self._receive)
        self.tabs = Tabs(work, controls, self)
        self._watchers = [
            work.runner.param.watch(self._notify, "state"),
            work.link.param.watch(self._notify, "selection"),
        ]
        work.runner.approve(work.runner.state.errors)
        self._refresh()
        self._dialogs = self.form(self._dialog_box)
        sidebar = self.form(
            controls.sidebar, width=324, sizing_mode="stretch_height", styles=_SIDEBAR
        )
        main = pn.Column(self.form(self._under_top).panel, self.tabs.panel, styles=_SHRINK, **_FILL)
        self.visit.token = self._token
        self._holder.objects = [
            self.form(lambda state: top_bar(work, state, self._open_saving)).panel,
            pn.Row(sidebar.panel, main, styles=_SHRINK, **_FILL),
            self._dialogs.panel,
        ]

    def form(self, describe: Callable[[State], Tag], state: Any = None, **layout: Any) -> Form:
        """A part of the page that follows a reference to a state, by default the page's."""
        return Form(describe, state or self.param.state, self._act, **layout)

    def _act(self, action: Callable[[], Any]) -> None:
        """Do what the user asked, as one change that can be undone. Any thread may call this."""
        self.soon(lambda: self._perform(action))

    def _perform(self, action: Callable[[], Any]) -> None:
        try:
            self._complaint = ""
            with self.work.changing():
                action()
        except Exception as error:
            self._complaint = message_of(error)
        self._refresh()

    def _later(self, work: Callable[[], Any], then: Callable[[Any], None]) -> None:
        """Do `work` in a thread, and pass its result or its error to `then` on the page."""

        def run() -> None:
            try:
                outcome = work()
            except Exception as error:
                outcome = error
            self._act(lambda: then(outcome))

        threading.Thread(target=copy_context().run, args=[run], daemon=True).start()

    def _schedule(self, change: Callable[[], Any]) -> Any:
        if not self._served:
            return change()

        def add() -> None:
            # The session may end at any moment.
            with suppress(AttributeError):
                self._document.add_next_tick_callback(lambda: self._as_one(change))

        # A callback that is added while the document holds its events can get lost among them.
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(add)

    def _as_one(self, change: Callable[[], Any]) -> Any:
        """Sent at its end, by Bokeh: Panel can strand a message when the socket is busy."""
        if self._document.callbacks.hold_value is not None:
            return change()
        self._document.hold("combine")
        try:
            return change()
        finally:
            self._document.unhold()

    def soon(self, change: Callable[[], Any]) -> None:
        """Make a change after those under way have been sent, if the page is still live."""
        self._schedule(lambda: self._watchers and change())

    def frozen(self) -> Any:
        """Bokeh walks all the page's models once, after the block, and not at each change."""
        return self._document.models.freeze() if self._served else nullcontext()

    def _notify(self, *_: Any) -> None:
        """Called from any thread. One refresh serves all that came before it."""

        def refresh() -> None:
            self._due = False
            self._refresh()

        if not self._due:
            self._due = True
            self.soon(refresh)

    def _refresh(self) -> None:
        state = self.work.runner.state
        self.work.take_note(state)
        self.tabs.refresh(state)
        self.visit.dark = self.work.link.dark
        self.state = state

    def _under_top(self, state: State) -> Tag:
        work = self.work
        dismiss = button("Dismiss", lambda: None)
        return tag(
            "div",
            tag("nav.row", self.tabs.bar(), selection_bar(work, state, self.tabs.show_pinned)),
            tag(
                "div.notices",
                self._complaint
                and not self._dialog
                and notice(self._complaint, dismiss, alert=True),
                *error_notices(work, state, self.tabs.needed or []),
                points_notice(work),
                pin_notice(work),
            ),
        )

    def _receive(self, source: Source, upload: tuple[str, bytes | None]) -> None:
        self._dialog = UploadDialog(source, *upload, self._later)

    def _open_saving(self) -> None:
        self._dialog = SaveDialog(self.work, self.tabs.cards, self._later, self._dialogs.download)

    def _dialog_box(self, state: State) -> Tag:
        if self._dialog is None or self._dialog.done:
            self._dialog = None
            return tag("div")
        title, body, buttons = self._dialog.describe(state)

        def close(*_: Any) -> None:
            self._dialog = None

        return tag(
            "dialog",
            tag("h2", title),
            *body,
            self._complaint and notice(self._complaint, alert=True, key="complaint"),
            tag("div.row", button("Close", close), *buttons, key="buttons"),
            key="dialog",
            on=close,
            aria_label=title,
        )

    def _dismiss(self) -> None:
        self._let_go()
        self._schedule(lambda: self.visit.param.update(ended=_MOVED))

    def _let_go(self) -> None:
        while self._watchers:
            watcher = self._watchers.pop()
            watcher.inst.param.unwatch(watcher)
        self.tabs.close()

    def close(self) -> None:
        """The page has gone. Its work is kept for a while."""
        if self._watchers:
            self._let_go()
            visitors.leave(self._token)

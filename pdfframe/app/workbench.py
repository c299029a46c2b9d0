"""One visitor's page: the parts, and the flow of each new state to them."""

from contextlib import suppress
from typing import Any

import panel as pn
import panel_material_ui as mui
from panel.util import edit_readonly

from ..datasets.measurements import cut
from ..fitting.summary import headline
from ..framework.kinds import kind_of
from ..framework.viewer import Link
from ..study.graph import Study
from ..study.steps import Step, ancestors, without_off
from .plan import homes, section_of, split, without_pinned
from .runner import Runner, State
from .saving import SaveDialog
from .selection import ON_BAR, Actions
from .sidebar import Sidebar
from .sources import SourceControls
from .steering import StepControls, has_controls
from .tabs import Tabs, title_of
from .widgets import Text, button, error_text

_BLUE = "#0b6aa8"
_THEME = {
    mode: {
        "palette": {"primary": {"main": colour, "contrastText": "#fff"}},
        "typography": {"fontSize": 13, "button": {"textTransform": "none"}},
    }
    for mode, colour in (("light", _BLUE), ("dark", "#2f8fd0"))
}
_PATIENCE_MS = 500
_OLD = " (out of date)"
_ONE_LINE = "color: white; white-space: nowrap; overflow: hidden; text-overflow: ellipsis"


class Workbench:
    """Works on a copy of the study, so that visitors share nothing."""

    def __init__(self, opened: Study) -> None:
        work, self._views = split(opened.graph)
        self.study, self.link = opened.copy(work), Link()
        self._homes = homes(work, self._views)
        self._line = [name for name, home in self._homes.items() if home is None]
        self._links = [name for name, step in work.items() if step.do == "link"]
        self._document, self._due, self._complaint = pn.state.curdoc, False, ""
        #: The last state in which the whole main line was up to date.
        self._complete = State()
        self.runner = Runner(self.study, self._notify)
        self.tabs = Tabs(self.runner, self.link, self._views, self._homes, self._controls)
        steered = without_pinned(self._line, work, self._views)
        self._sidebar = Sidebar(self.study, steered, self._controls, self._complain)
        self._actions = Actions(self.study, self.link, steered, self._show_fit)
        self._error, self._dialog = error_text(), SaveDialog(self._savable)
        self.page = mui.Page(
            title="pdfframe",
            header=[self._header()],
            sidebar=[self._sidebar.panel],
            main=[self._error.pane, self.tabs.panel, self._dialog.panel],
            sidebar_width=322,
            theme_config=_THEME,
            sx={"& .MuiAppBar-root": {"background": _BLUE}},
            busy_indicator=None,
        )
        # The page follows a process-wide flag, which would keep it and all its results for ever.
        with edit_readonly(self.page):
            self.page.busy = False
        self.link.dark = self.page.dark_theme
        self.page.param.watch(lambda event: self.link.param.update(dark=event.new), "dark_theme")
        self.study.watch(self._on_change)
        if self._served:
            pn.state.on_session_destroyed(lambda _: self.close())
            # Changes sent while the browser is still building the page can get lost.
            self._due = True
            pn.state.onload(self._refresh)
        self.runner.approve(self._line)
        self._actions.refresh(self.runner.state)
        self.runner.thread.start()

    @property
    def _served(self) -> bool:
        return self._document is not None and self._document.session_context is not None

    def _on_change(self, changed: set[str]) -> None:
        self._complain("")
        steps = self.study.graph
        if any(steps[name].do == "load" for name in changed.intersection(self._line)):
            # In other data, the same identities mean other points.
            self.link.selection = []
        if self._served:
            # A step that reports no progress would leave the old picture looking current.
            self._document.add_timeout_callback(self._notify, _PATIENCE_MS)

    def _header(self) -> Any:
        self._status = Text(
            "Starting…",
            _ONE_LINE,
            "status",
            align="center",
            sizing_mode="stretch_width",
            min_width=60,
        )
        self._bar = mui.LinearProgress(width=110, color="warning", align="center", visible=False)
        self._run = button("Run", self._approve, color="warning", align="center", visible=False)
        self._cancel = button("Cancel", self.runner.cancel, visible=False, **ON_BAR)
        self._status.pane.css_classes = ["status"]
        working = [self._run, self._bar, self._cancel, self._status.pane]
        save = button("Save…", self._dialog.open, **ON_BAR)
        return pn.Row(
            *working,
            *self._actions.buttons,
            save,
            sizing_mode="stretch_width",
            margin=(0, 0, 0, 24),
        )

    def _controls(self, name: str) -> Any:
        steps = {**self.study.graph, **self._views}
        if steps[name].do == "load":
            is_input = any(step.input == name for step in steps.values())
            return SourceControls(self.study, name, is_input, self._complain).panel
        if has_controls(steps[name].do):
            return StepControls(self.study, name, self._complain, name not in self._line).panel
        return None

    def _approve(self) -> None:
        self.runner.approve(self.runner.state.waiting.intersection(self._line))

    def _complain(self, message: str) -> None:
        self._complaint = message
        errors = [text for name, text in self.runner.state.errors.items() if name in self._line]
        self._error.show("\n".join([*([message] if message else []), *errors]))

    def _show_fit(self) -> None:
        """Open the tab of the first view that compares with a pinned fit."""
        for card in self.tabs.cards.values():
            if "pinned" in card.kind.follows:
                return self.tabs.open(section_of(card.step))

    def _notify(self) -> None:
        """Called from the runner's thread. One refresh serves all states that came before it."""
        if not self._served:
            self._refresh()
        elif not self._due:
            self._due = True
            # The session may end at any moment.
            with suppress(AttributeError, RuntimeError):
                self._document.add_next_tick_callback(self._refresh)

    def _refresh(self) -> None:
        self._due, state = False, self.runner.state
        if state.fresh.issuperset(self._line):
            self._complete = state
        with pn.io.hold(self._document):
            while self._links and self._links[0] in state.fresh:
                self._adopt(self._links.pop(0), state)
            self._complain(self._complaint)
            self._actions.refresh(state)
            self._sidebar.refresh(state)
            self.tabs.refresh(state)
            self._show_status(state)

    def _adopt(self, name: str, state: State) -> None:
        saved = state.results[name]
        self.link.param.update(
            selection=saved.selection, pinned=saved.pinned, colours=saved.colours
        )
        self._actions.pinned_steps = {
            other: state.steps[other] for other in ancestors(state.steps, state.steps[name].needs)
        }

    def _show_status(self, state: State) -> None:
        update, waiting = state.progress, state.waiting.intersection(self._line)
        self._run.visible = bool(waiting) and update is None
        self._bar.visible = self._cancel.visible = update is not None
        fit = self._actions.fit_step() or ""
        failed = state.errors.keys() & self._line
        if update is not None:
            share = 100 * update.done / update.total if update.total else 0
            self._bar.param.update(
                value=min(int(share), 100), variant="determinate" if share else "indeterminate"
            )
            self._status.show(f"{update.label}…")
        elif waiting:
            self._status.show(f"Out of date: {title_of(min(waiting))} waits for Run")
        elif fit in state.fresh and (state is self._complete or failed):
            self._status.show(headline(state.results[fit]))
        elif state is not self._complete:
            self._status.show("Out of date" if failed else "Working…")
        else:
            self._status.show(self.study.title)

    def _views_in(self, state: State) -> dict[str, Step]:
        """The views whose pictures are, or on opening their tab would be, those of `state`."""
        blocked = {*state.waiting, *state.errors, *(set(self._line) - state.fresh)}
        return {
            name: card.as_shown()
            for name, card in self.tabs.cards.items()
            if state.steps
            and card.applies(state)
            and blocked.isdisjoint(ancestors(state.steps, card.step.needs))
        }

    def _shown_state(self) -> State:
        """The present state if it has any picture, or else the last one that had them all."""
        state = self.runner.state
        return state if self._views_in(state) or not self._complete.steps else self._complete

    def _study_of(self, state: State) -> Study:
        """The study that makes what the page shows, views and their options included."""
        views = self._views_in(state)
        shown = ancestors(state.steps, [name for view in views.values() for name in view.needs])
        steps, passed = without_off({name: state.steps[name] for name in shown})
        link: dict[str, Any] = {"do": "link", "selection": self.link.selection}
        link["colours"] = {k: dict(v) for k, v in self.link.colours.items() if len(v) <= 100}
        if pinned := self._actions.pinned_steps:
            link["pinned"] = {"step": list(pinned)[-1]}
        linked = {
            n: v.rewired(passed).changed({"link": {"step": "link"}}) for n, v in views.items()
        }
        outputs = {f"{name}.nc": name for name in steps if steps[name].do == "fit"}
        return Study({**steps, **pinned, "link": link, **linked}, self.study.title, outputs)

    def _savable(self) -> dict[str, Any]:
        now, state = self.runner.state, self._shown_state()
        if not state.steps:
            return {}
        old = "" if state.fresh <= now.fresh else _OLD
        things: dict[str, Any] = {f"The study on screen{old}": self._study_of(state)}
        results = {
            name: state.results[name]
            for name, step in state.steps.items()
            if name in state.fresh and not step.is_off and kind_of(state.results[name])
        }
        things |= {f"Result{old}: {name}": result for name, result in results.items()}
        for name in self._line if self.link.selection else ():
            if (
                name in results
                and "point" in results[name].dims
                and kind_of(results[name]) != "fit"
            ):
                points = results[name].indexes["point"]
                if len(chosen := points[points.isin(self.link.selection)]):
                    things[f"Selection{old}: selected {name}"] = cut(
                        results[name], points=chosen.tolist()
                    )
        return things | {
            f"Figure{'' if card.current else _OLD}: {card.title}": card.viewer
            for card in self.tabs.drawn()
        }

    def close(self) -> None:
        self.runner.close()
        self.tabs.close()
        self._complete = State()

"""One visitor's work, which outlives the page that shows it."""

import weakref
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import xarray as xr

from ..framework.kinds import kind_of
from ..framework.viewer import Link
from ..study.graph import Study
from ..study.runner import Runner, State
from ..study.steps import CHOOSING_VERBS, Step, ancestors
from .layout import Layout
from .pins import Pin

UNDO_STEPS = 50


@dataclass(frozen=True, eq=False)
class _Moment:
    study: Study
    pin: Pin | None
    selection: list[Any]
    #: Only starting over changes the views' options, so only its undoing brings them back.
    view_options: dict[str, dict[str, Any]] | None = None


class Work:
    """A copy of the opened study, with its uploads, pin, selection, views and history."""

    def __init__(self, opened: Study) -> None:
        self.layout, self.outputs = Layout.of(opened.graph), opened.outputs
        self.study, self.link = opened.for_visitor(self.layout.computing), Link()
        self.runner, self.main_line = Runner(self.study), self.layout.main_line
        #: The content of each upload, by the key of its step.
        self.files: dict[str, bytes] = {}
        #: The options of each view that was changed on the page. A new dict resets all views.
        self.view_options: dict[str, dict[str, Any]] = {}
        self.tab = ""
        self.pin: Pin | None = None
        #: The main line's last good fit.
        self.last_fit: Pin | None = None
        self.past: deque[_Moment] = deque(maxlen=UNDO_STEPS)
        self.future: list[_Moment] = []
        self._links = [name for name, step in self.layout.computing.items() if step.do == "link"]
        self._first, self._changed = self._now(), set[str]()
        self.study.watch(self._changed.update)
        self.runner.approve([*self.main_line, *self.layout.behind_links])

    def want(self, names: list[str]) -> None:
        """Keep the main line up to date, and these steps too."""
        self.runner.want([*self.main_line, *names, *self._links])

    def fit_step(self, state: State) -> str | None:
        """The main line's first result that is a fit."""
        return next((n for n in self.main_line if kind_of(state.results.get(n)) == "fit"), None)

    def choosing_step(self, state: State) -> str | None:
        """The main line's first fit, comparison or cut that is on and has had its input."""
        for name in self.main_line:
            step = state.steps.get(name)
            if step and step.do in CHOOSING_VERBS and not step.is_off:
                return name if step.input in state.results else None
        return None

    def narrowing_step(self) -> str | None:
        """The main line's last cut, which chooses what is reduced and toured."""
        steps = self.layout.computing
        return next((name for name in reversed(self.main_line) if steps[name].do == "cut"), None)

    def selected_in(self, result: Any) -> list[Any]:
        """The selected points that a result has."""
        points = getattr(result, "indexes", {}).get("point")
        if points is None or not self.link.selection:
            return []
        return list(points[points.isin(self.link.selection)].tolist())

    def take_note(self, state: State) -> None:
        """Remember the last good fit, and take over a saved link once it is there."""
        name = self.fit_step(state)
        if name is None or name in state.fresh:
            self.last_fit = Pin.of(state, name, self.files) if name else None
        while self._links and self._links[0] in state.fresh:
            saved = state.results[link := self._links.pop(0)]
            self.link.param.update(
                selection=saved.selection, colours=saved.colours, dark=saved.dark
            )
            for pinned in state.steps[link].needs_for("pinned"):
                self.set_pin(Pin.of(state, pinned, {}))
            self._first = replace(self._first, pin=self.pin, selection=saved.selection)

    def set_pin(self, pin: Pin | None) -> None:
        self.pin, fit = pin, pin.fit if pin else None
        if fit is not self.link.pinned:
            self.link.pinned = fit

    def add_upload(self, name: str, step: Step, data: xr.Dataset, content: bytes) -> None:
        self.study.provide(name, data, step)
        key = self.study.key(name)
        self.files[key] = content
        weakref.finalize(data, self.files.pop, key)

    def choosers_after(self, name: str) -> dict[str, Step]:
        """The steps that choose among the points of this one."""
        steps = self.study.graph
        return {
            other: step
            for other, step in steps.items()
            if step.do in CHOOSING_VERBS and step.input and name in ancestors(steps, [step.input])
        }

    @contextmanager
    def changing(self) -> Iterator[None]:
        """What the block does to the study or the pin can be undone, as one change."""
        before, history = self._now(), [*self.past, None, *self.future]
        self._changed.clear()
        yield
        travelled = history != [*self.past, None, *self.future]
        if not travelled and (self._changed or self.pin is not before.pin):
            self._widen(self._changed)
            self.past.append(before)
            self.future.clear()

    def undo(self) -> None:
        if self.past:
            self.future.append(self._go_to(self.past.pop()))

    def redo(self) -> None:
        if self.future:
            self.past.append(self._go_to(self.future.pop()))

    def start_over(self) -> None:
        self.past.append(self._go_to(replace(self._first, view_options={})))
        self.future.clear()

    def _now(self) -> _Moment:
        return _Moment(self.study.snapshot(), self.pin, self.link.selection)

    def _go_to(self, moment: _Moment) -> _Moment:
        """Returns the moment that was left."""
        left = self._now()
        if moment.view_options is not None:
            left = replace(left, view_options=self.view_options)
            self.view_options = moment.view_options
        self.study.restore(moment.study)
        self.set_pin(moment.pin)
        self.link.selection = moment.selection
        return left

    def _widen(self, changed: set[str]) -> None:
        """Other data, or another fit, may lack the points that the last cut was narrowed to."""
        if name := self.narrowing_step():
            step = self.study.graph[name]
            if step.options.get("points") and step.input in changed:
                self.study.update({name: step.without("points")})

"""What can be done with the selected points, and with a pinned fit."""

from collections.abc import Callable
from typing import Any

import panel as pn

from ..framework.kinds import kind_of
from ..framework.viewer import Link
from ..study.graph import Study
from ..study.steps import Step, ancestors, without_off
from .runner import State
from .ticks import CHOOSING_VERBS, choosing_step
from .widgets import Text, button

ON_BAR = {"variant": "text", "align": "center", "sx": {"color": "white", "whiteSpace": "nowrap"}}


class Actions:
    """`line` names the steps of the main line. Its last cut narrows what is reduced and toured."""

    def __init__(self, study: Study, link: Link, line: list[str], show_fit: Callable) -> None:
        self._study, self._link, self._line, self._show_fit = study, link, line, show_fit
        self._state = State()
        self._chooser: str | None = None
        self._cut = next((n for n in reversed(line) if study.graph[n].do == "cut"), None)
        #: The steps that make the pinned fit, the fit itself last.
        self.pinned_steps: dict[str, Step] = {}
        self._count = Text(style="color: white; white-space: nowrap", role="status", align="center")
        self._alone = button("PCA on it alone", self._narrow, **ON_BAR)
        self._without = button("Refit without it", self._leave_out, **ON_BAR)
        self._clear = button("Clear", lambda: link.param.update(selection=[]), **ON_BAR)
        self._restore = button("Restore all points", self._bring_back, **ON_BAR)
        self._pin = button("Pin fit", self._toggle_pin, **ON_BAR)
        self.buttons = [self._count.pane, self._alone, self._without, self._clear]
        self.buttons += [self._restore, self._pin]
        link.param.watch(lambda _: self.refresh(self._state), "selection")
        study.watch(self._widen_if_outdated)

    def fit_step(self) -> str | None:
        """The main line's first result that is a fit."""
        return next((n for n in self._line if kind_of(self._state.results.get(n)) == "fit"), None)

    def refresh(self, state: State) -> None:
        self._state, count = state, len(self._link.selection)
        self._chooser = choosing_step(state, self._line)
        steps = self._study.graph
        with pn.io.hold():
            self._count.show(f"{count:,} selected:" if count else "")
            self._clear.visible = count > 0
            self._alone.visible = count > 2 and self._cut is not None
            self._without.visible = count > 0 and self._chooser is not None
            fitting = self._chooser is not None and steps[self._chooser].do == "fit"
            self._without.label = "Refit without it" if fitting else "Leave it out"
            self._restore.visible = any(
                steps[name].options.get("points") or steps[name].options.get("without")
                for name in self._line
            )
            self._pin.label = "Pin fit" if self._link.pinned is None else "Unpin"
            self._pin.visible = self._link.pinned is not None or self.fit_step() in state.fresh

    def _selected_in(self, name: str) -> list[Any]:
        """The selected points that the step's input has."""
        points = self._state.results[self._state.steps[name].input].indexes["point"]
        return points[points.isin(self._link.selection)].tolist()

    def _narrow(self) -> None:
        if self._cut and self._state.steps[self._cut].input in self._state.fresh:
            self._study.set(self._cut, points=self._selected_in(self._cut))

    def _leave_out(self) -> None:
        if (name := self._chooser) is None:
            return
        step = self._study.graph[name]
        if self._link.pinned is None and self.fit_step() in self._state.fresh:
            self._toggle_pin()
        without = [*step.options.get("without", []), *self._selected_in(name)]
        self._study.set(name, without=list(dict.fromkeys(without)))
        self._link.selection = []
        if step.do == "fit":
            self._show_fit()

    def _bring_back(self) -> None:
        steps, lists = self._study.graph, ("points", "without")
        self._study.update(
            {
                name: steps[name].without(*lists)
                for name in self._line
                if steps[name].do in CHOOSING_VERBS
            }
        )

    def _widen_if_outdated(self, changed: set[str]) -> None:
        """Other data, or another fit, may lack the points that the cut was narrowed to."""
        step = self._study.graph.get(self._cut or "")
        if (
            self._cut
            and step
            and step.options.get("points")
            and step.input in changed
            and not step.is_off
        ):
            self._study.update({self._cut: step.without("points")})

    def _toggle_pin(self) -> None:
        name = self.fit_step()
        if self._link.pinned is not None or name is None:
            self._link.pinned, self.pinned_steps = None, {}
        else:
            steps = without_off(self._state.steps)[0]
            names = {old: f"pinned_{old}" for old in ancestors(steps, [name])}
            self.pinned_steps = {new: steps[old].rewired(names) for old, new in names.items()}
            self._link.pinned = self._state.results[name]
        self.refresh(self._state)

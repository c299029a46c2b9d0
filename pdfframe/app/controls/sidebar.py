"""The controls of the study's main line, one folding section a step."""

from collections.abc import Callable
from typing import Any

from ...datasets.cuts import Cuts
from ...study.runner import State
from ..browser.form import Tag, tag
from ..layout import parts_of_loads
from ..messages import declared_for, title_of
from ..work import Work
from .fields import folded
from .sources import ABOUT_POINTS, Source
from .steps import step_controls
from .tree import DataTree

_OPEN_AT_FIRST = 2


class Controls:
    """The controls of each step, for the sidebar and for the tabs."""

    def __init__(self, work: Work, receive: Callable[[Source, Any], None]) -> None:
        self._work, self._tree = work, DataTree(work.study)
        loads = [name for name, step in work.layout.computing.items() if step.do == "load"]
        self._sources = {name: Source(work, name, receive) for name in loads}

    def of(self, name: str, state: State, in_one_row: bool) -> list[Any]:
        """None for a step that has no part to play with the present data."""
        steps = self._work.study.graph
        if name not in steps or name in parts_of_loads(steps):
            return []
        asked = steps[name]
        if asked.do == "load":
            return self._sources[name].describe(state)
        run = self._work.study.adapted(name, state.results)
        if (run.do, run.is_off) != (asked.do, asked.is_off):
            return []
        taken = any(name in step.needs for step in (state.steps or steps).values())
        if asked.do in ("theory", "shape") and not taken:
            return []
        opened = self._work.layout.computing[name]
        return step_controls(self._work.study, name, opened.options if in_one_row else None)

    def sidebar(self, state: State) -> Tag:
        sections: list[Tag] = []
        for name in self._work.main_line:
            if controls := self.of(name, state, in_one_row=False):
                controls += [] if sections else self._choice_of_points(state)
                heading, body = tag("summary", title_of(name)), tag("div.fields", *controls)
                unfolded = len(sections) < _OPEN_AT_FIRST
                sections.append(tag(f"details.step-{name}", heading, body, key=name, open=unfolded))
        return tag("aside", *sections)

    def _choice_of_points(self, state: State) -> list[Any]:
        if (name := self._work.choosing_step(state)) is None:
            return []
        study, step = self._work.study, state.steps[name]
        data, values = state.results[str(step.input)], study.graph[name].options
        declared = Cuts.declared() | declared_for(step)
        cuts = {
            option: declared[option]
            for option in Cuts.declared()
            if option not in ABOUT_POINTS and ("q2" in data.variables or option in values)
        }
        return [
            self._tree.describe(name, data, state.results[name] if name in state.fresh else None),
            *folded(cuts, values, lambda k, v: study.set(name, **{k: v}), 2, label="More cuts"),
        ]

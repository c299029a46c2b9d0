"""The controls of the study's main line, one folding section a step."""

import html
from collections.abc import Callable
from typing import Any

import panel as pn
import panel_material_ui as mui

from ..study.graph import Study
from .runner import State
from .steering import has_controls
from .tabs import title_of
from .ticks import Ticks, choosing_step

_OPEN_AT_FIRST = 2


class Sidebar:
    """A section's widgets are made when it is first unfolded, which keeps the page quick."""

    def __init__(
        self, study: Study, line: list[str], controls: Callable[[str], Any], complain: Callable
    ) -> None:
        self._study, self._line, self._controls = study, line, controls
        self._ticks, self._sections = Ticks(study, complain), {}
        steps = study.graph
        steered = [n for n in line if steps[n].do == "load" or has_controls(steps[n].do)]
        for number, name in enumerate(steered):
            self._sections[name] = section = mui.Card(
                title=html.escape(title_of(name)),
                title_variant="subtitle2",
                collapsed=number >= _OPEN_AT_FIRST,
                variant="outlined",
                sizing_mode="stretch_width",
                margin=(3, 0),
                css_classes=["step", f"step-{name}"],
                sx={
                    "& .MuiCardHeader-root": {"p": "2px 8px"},
                    "& .MuiCardHeader-root button": {"color": "text.secondary"},
                    "& .MuiCardContent-root": {"p": "0 2px !important"},
                },
            )
            section.param.watch(lambda _, name=name: self._fill(name), "collapsed")
            self._fill(name)
        self.panel = pn.Column(*self._sections.values(), sizing_mode="stretch_width", margin=(4, 6))

    def _fill(self, name: str) -> None:
        section = self._sections[name]
        if not (section.collapsed or section.objects):
            first = name == next(iter(self._sections))
            section.objects = [self._controls(name), *([self._ticks.panel] if first else [])]

    def refresh(self, state: State) -> None:
        self._ticks.refresh(state, choosing_step(state, self._line))
        asked = self._study.graph
        used = {other for step in state.steps.values() for other in step.needs}
        for name, section in self._sections.items():
            step = state.steps.get(name, asked[name])
            bypassed = step.is_off and not asked[name].is_off
            idle = step.do in ("theory", "shape") and name not in used
            section.visible = not (bypassed or idle)

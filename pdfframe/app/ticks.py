"""Ticks for the experiments, and the cuts, of the first step that chooses points."""

from collections.abc import Callable
from typing import Any

import numpy as np
import panel_material_ui as mui

from ..datasets.measurements import Cuts
from ..fitting.settings import DataSettings
from ..framework.errors import InputError
from ..study.graph import Study
from .runner import State
from .widgets import WIDE_FIELD, fields, flow, several

#: The verbs whose options choose points.
CHOOSING_VERBS = ("fit", "compare", "cut")
_MOST_TICKS = 100


def choosing_step(state: State, among: list[str]) -> str | None:
    """The first fit, comparison or cut that is on and has its input."""
    for name in among:
        step = state.steps.get(name)
        if step and step.do in CHOOSING_VERBS and not step.is_off:
            return name if step.input in state.fresh else None
    return None


class Ticks:
    def __init__(self, study: Study, complain: Callable[[str], None]) -> None:
        self._study, self._complain = study, complain
        self._shown: tuple[str, Any] = ("", None)
        self.panel = flow()

    def refresh(self, state: State, name: str | None) -> None:
        if name is None:
            self.panel.visible = state.progress is not None or bool(state.errors)
            return
        self.panel.visible = True
        step = self._study.graph[name]
        data = state.results[step.input]
        if name == self._shown[0] and data is self._shown[1]:
            return
        self._shown = name, data
        widgets = self._ticks(name, data) if "experiment" in data.variables else []
        if {"x", "q2"} <= data.variables.keys():
            declared = (Cuts if step.do == "cut" else DataSettings).declared()
            cuts = {key: declared[key] for key in ("q2_min", "w2_min")}
            widgets += fields(
                cuts,
                step.options,
                lambda key, value: self._study.set(name, **{key: value}),
                self._complain,
            )
        self.panel.objects = widgets

    def _ticks(self, name: str, data: Any) -> list[Any]:
        step = self._study.graph[name]
        experiments, datasets = (
            data[label].values.astype(str) if label in data.variables else np.array([])
            for label in ("experiment", "dataset")
        )
        offered, parts = (list(dict.fromkeys(names.tolist())) for names in (experiments, datasets))
        if len(offered) > _MOST_TICKS:
            return []
        try:
            kept = Cuts(**{key: step.options.get(key, []) for key in ("include", "exclude")}).keeps(
                data
            )
        except InputError:
            kept = np.ones(len(experiments), bool)
        on = set(experiments[kept].tolist())
        ticks = mui.CheckBoxGroup(
            options=offered,
            value=[each for each in offered if each in on],
            inline=True,
            sx={"maxHeight": 230, "overflowY": "auto"},
            **WIDE_FIELD | {"margin": (0, 5, 0, 10)},
        )
        finer = len(offered) < len(parts) <= _MOST_TICKS
        gone = set(datasets[~kept & np.isin(experiments, list(on))].tolist()) if finer else set()
        left_out = several("Datasets left out", parts if finer else [], sorted(gone))
        left_out.visible = finer

        def change(_: Any) -> None:
            now = self._study.graph[name].without("include")
            unticked = [each for each in offered if each not in ticks.value]
            self._study.update({name: now.changed({"exclude": [*unticked, *left_out.value]})})

        for widget in ticks, left_out:
            widget.param.watch(change, "value")
        return [ticks, left_out]

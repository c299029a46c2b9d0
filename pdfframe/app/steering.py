"""The controls of one step: its plugin, and that plugin's options."""

from collections.abc import Callable
from typing import Any

from ..datasets.measurements import Cuts
from ..fitting.settings import DataSettings, FitSettings
from ..framework.errors import InputError
from ..framework.option_text import settable
from ..framework.registry import registry
from ..study.graph import Study
from ..study.steps import OFF, VERBS, Step
from .widgets import choice, fields, flow, folded

_IN_A_ROW = 3
_SETTINGS: dict[str, Any] = {"fit": FitSettings, "compare": DataSettings}


def has_controls(verb: str) -> bool:
    return verb in _SETTINGS or VERBS[verb] is not None


class StepControls:
    """Every change goes into the study at once. The runner decides when it is computed."""

    def __init__(
        self, study: Study, name: str, complain: Callable[[str], None], in_one_row: bool
    ) -> None:
        self._study, self._name, self._complain = study, name, complain
        self._in_one_row = in_one_row
        step = study.graph[name]
        role, self._selector = VERBS[step.do], []
        if role and role != "analysis":
            keys = [*([OFF] if role == "reducer" else []), *registry().plugins(role)]
            current = getattr(step.plugin, "key", OFF)
            offered = list(dict.fromkeys([*keys, current]))
            self._selector = [choice(role.capitalize(), offered, current, self._switch)]
        self._plugin = step.plugin
        self.panel = flow(*self._widgets())
        study.watch(lambda _: self._follow())

    def _follow(self) -> None:
        plugin = self._study.graph[self._name].plugin
        if plugin is not self._plugin:
            self._plugin = plugin
            for selector in self._selector:
                selector.value = getattr(plugin, "key", OFF)
            self.panel.objects = self._widgets()

    def _widgets(self) -> list[Any]:
        step = self._study.graph[self._name]
        plugin, settings = step.plugin, _SETTINGS.get(step.do)
        declared = settings.declared() if settings else {}
        declared = {
            name: option for name, option in declared.items() if name not in Cuts.declared()
        }
        declared |= plugin.declared() if plugin else {}
        if step.do == "shape":
            how = self._values, self._change, self._complain
            first, rest = folded(declared, *how, (), 0, "Starting values")
            return [*self._selector, *first, rest]
        if not self._in_one_row:
            return [*self._selector, *fields(declared, step.options, self._change, self._complain)]
        room = _IN_A_ROW - 2 * len(self._selector)
        first, rest = folded(
            declared, self._values, self._change, self._complain, step.options, room
        )
        return [*self._selector, *first, rest]

    def _values(self) -> dict[str, Any]:
        return dict(self._study.graph[self._name].options)

    def _change(self, option: str, value: Any) -> None:
        if self._study.graph[self._name].do == "analyse":
            _refuse_inputs(value)
        self._study.set(self._name, **{option: value})

    def _switch(self, key: str) -> None:
        step = self._study.graph[self._name]
        old, new = step.plugin, step.changed({"using": key}).plugin
        if new is old:
            return
        for option, value in step.options.items():
            if old and option in old.declared() and not _suits(new, option, value):
                step = step.without(option)
        changes: dict[str, Any] = {self._name: step.changed({"using": key})}
        for name in Step("fit", options={"shape": step.options.get("shape")}).needs:
            # A shape that the user has not chosen is the fitter's own.
            shape = self._study.graph[name]
            if shape.plugin is registry().get("shape", old.shape) and not shape.options:
                changes[name] = {"do": "shape", "using": registry().get("shape", new.shape).key}
        self._study.update(changes)


def _refuse_inputs(value: Any) -> None:
    """An analysis that refits passes options on by name. None may be a path or an address."""
    named = list(value) if isinstance(value, dict) else [value]
    for role in "fitter", "theory", "shape":
        for plugin in registry().plugins(role).values():
            for name in plugin.declared().keys() - settable(plugin.declared()).keys():
                if name in named:
                    raise InputError(f"{name} can be set only in Python or in a study file.")


def _suits(plugin: Any, option: str, value: Any) -> bool:
    try:
        return plugin is not None and bool(plugin(**{option: value}))
    except InputError:
        return False

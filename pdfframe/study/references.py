"""Options that follow a widget, a Param or an `rx`."""

from collections.abc import Callable
from typing import Any

from param.parameterized import resolve_ref, resolve_value

from ..framework.provenance import is_flat
from .steps import Step


def _sources(value: Any) -> list[Any]:
    return [] if is_flat(value) else resolve_ref(value, recursive=True)


def references_in(given: Any) -> dict[str, Any]:
    """The fields of a step, or of its mapping, that are references or hold one."""
    fields = given.as_mapping() if isinstance(given, Step) else given
    return {k: v for k, v in fields.items() if _sources(v)} if isinstance(fields, dict) else {}


def resolved(given: Any) -> Any:
    """The step or its mapping, with each reference at its present value."""
    values = {name: resolve_value(reference) for name, reference in references_in(given).items()}
    if not values:
        return given
    return given.changed(values) if isinstance(given, Step) else given | values


class Bindings:
    """The references behind the fields of each step. `changed(steps)` gets their new values."""

    def __init__(self, changed: Callable[[dict[str, dict[str, Any]]], None]) -> None:
        self.of_step: dict[str, dict[str, Any]] = {}
        self._changed = changed
        self._watchers: list[Any] = []

    def bind(self, of_step: dict[str, dict[str, Any]]) -> None:
        """Replace the references of these steps."""
        self.of_step = {name: own for name, own in (self.of_step | of_step).items() if own}
        for watcher in self._watchers:
            (watcher.inst or watcher.cls).param.unwatch(watcher)
        sources = {
            (id(source.owner), source.name): source
            for own in self.of_step.values()
            for source in _sources(list(own.values()))
        }
        # One widget may steer several steps, which must then change as one.
        self._watchers = [s.owner.param.watch(self._follow, s.name) for s in sources.values()]

    def _follow(self, *_: Any) -> None:
        self._changed({name: resolved(own) for name, own in self.of_step.items()})

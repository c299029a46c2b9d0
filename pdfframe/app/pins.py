"""A fit together with the steps that made it, and how two such fits differ."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..framework.option_text import as_text
from ..study.runner import State
from ..study.steps import Step, ancestors, without_off
from .messages import declared_for

_COUNTED = {"without": "Points left out", "points": "Points kept"}
_LABELS = {"exclude": "Left out", "include": "Kept", **_COUNTED}


@dataclass(frozen=True, eq=False)
class Pin:
    """The last of `steps` makes `fit`. `files` holds the uploads among them."""

    fit: Any
    steps: dict[str, Step]
    files: dict[str, bytes]
    #: Made by "Refit without it", so that the next such refit replaces it.
    automatic: bool = False

    @classmethod
    def of(cls, state: State, name: str, files: Mapping[str, bytes]) -> "Pin":
        """`files` are the contents of uploads, by the keys of their steps."""
        steps = without_off({n: state.steps[n] for n in ancestors(state.steps, [name])})[0]
        own = {n: files[state.keys[n]] for n in steps if state.keys[n] in files}
        return cls(state.results[name], steps, own)

    def differences(self, other: "Pin") -> list[str]:
        """Each setting that differs, as "label: this one's → the other's"."""
        (mine, defaults), (theirs, their_defaults) = self._settings(), other._settings()
        found = []
        for label in mine | theirs:
            old = mine.get(label, defaults.get(label))
            new = theirs.get(label, their_defaults.get(label))
            if old != new:
                found.append(f"{label}: {_as_words(label, old)} → {_as_words(label, new)}")
        theirs = other._uploads()
        changed = [name for name, v in self._uploads().items() if theirs.get(name, v) != v]
        return found + [f"{name} was uploaded anew" for name in changed]

    def _uploads(self) -> dict[str, bytes]:
        return {str(self.steps[name].using): content for name, content in self.files.items()}

    def _settings(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """By label: what the steps say, and the default of each option."""
        given: dict[str, Any] = {"Data": []}
        defaults: dict[str, Any] = {}
        for step in self.steps.values():
            if step.do == "load":
                parts = step.using if isinstance(step.using, list) else [step.using]
                given["Data"] += [str(part) for part in parts if not isinstance(part, dict)]
            elif step.role and step.plugin:
                given[step.role.capitalize()] = step.plugin.key
            declared = declared_for(step)
            labels = {name: option.label for name, option in declared.items()} | _LABELS
            defaults |= {labels[name]: option.default for name, option in declared.items()}
            for name, value in step.options.items():
                if not step.needs_for(name):
                    value = (
                        sorted(map(str, value))
                        if name in _LABELS and isinstance(value, list)
                        else value
                    )
                    given[labels.get(name, name.capitalize())] = value
        return given | {"Data": sorted(given["Data"])}, defaults


def _as_words(label: str, value: Any) -> str:
    if label in _COUNTED.values() and isinstance(value, list) and value:
        return f"{len(value):,}"
    return "on" if value is True else "off" if value is False else as_text(value) or "none"

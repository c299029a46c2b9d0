"""What one step of a study means: a call of one of the public verbs."""

import importlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ..framework.errors import InputError, unknown
from ..framework.kinds import MATRIX_KINDS, kind_of
from ..framework.provenance import is_flat
from ..framework.registry import registry

#: Each verb, and the role of the plugin that it uses.
VERBS = {
    "load": None,
    "cut": None,
    "theory": "theory",
    "shape": "shape",
    "fit": "fitter",
    "compare": None,
    "responses": None,
    "analyse": "analysis",
    "reduce": "reducer",
    "tour": "tour",
    "view": "viewer",
    "link": None,
}
_WITHOUT_INPUT = ("load", "theory", "shape", "link")
_TAKES = {
    "cut": ("measurements", *MATRIX_KINDS),
    "fit": ("measurements",),
    "compare": ("measurements",),
    "responses": ("fit",),
    "reduce": MATRIX_KINDS,
    "tour": MATRIX_KINDS,
}
#: The verbs whose options choose points.
CHOOSING_VERBS = ("fit", "compare", "cut")
#: As `using`, this switches a step off: its result is its input, or None if it has none.
OFF = "none"


@dataclass(frozen=True)
class Step:
    """The call `pf.<do>(input, using, **options)`. A value `{"step": name}` is another's result."""

    do: str
    input: str | None = None
    using: Any = None
    options: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, name: str, given: Any) -> "Step":
        """From the mapping in a study file. Refuses a step that could not run on any data."""
        if not isinstance(given, Step | dict):
            raise InputError(f"Step {name} must be a mapping, such as {{do: load, using: NAME}}.")
        step = given if isinstance(given, Step) else cls("").changed(given)
        if fault := step._fault():
            raise InputError(f"Step {name}: {fault}")
        return step

    def changed(self, fields: Mapping[str, Any]) -> "Step":
        """With some of `do`, `input`, `using` and the options replaced."""
        options = {**self.options, **fields}
        own = {name: options.pop(name) for name in ("do", "input", "using") if name in fields}
        return replace(self, **own, options=options)

    def without(self, *options: str) -> "Step":
        """With these options back at their defaults."""
        return replace(self, options={k: v for k, v in self.options.items() if k not in options})

    def as_mapping(self) -> dict[str, Any]:
        """As a study file has it."""
        own = {"do": self.do, "input": self.input, "using": self.using}
        return {name: v for name, v in own.items() if v is not None} | dict(self.options)

    @property
    def role(self) -> str | None:
        return VERBS[self.do]

    @property
    def is_off(self) -> bool:
        return isinstance(self.using, str) and self.using.lower() == OFF

    @cached_property
    def needs(self) -> list[str]:
        """The steps whose results this one takes."""
        names = [self.input] if self.input else []
        if not self.is_off:
            substitute([self.using, *self.options.values()], names.append)
        return list(dict.fromkeys(names))

    def needs_for(self, option: str) -> list[str]:
        """The steps whose results one option takes."""
        names: list[str] = []
        substitute(self.options.get(option), names.append)
        return names

    @property
    def plugin(self) -> Any:
        """The class of the plugin that the step uses, or None if that is not known."""
        chosen_by_data = self.using is None and self.role in ("viewer", "analysis")
        if self.is_off or self.role is None or chosen_by_data or isinstance(self.using, dict):
            return None
        named = self.using is None or isinstance(self.using, str)
        return registry().get(self.role, self.using) if named else self.using

    @property
    def is_slow(self) -> bool:
        with suppress(InputError):
            return bool(getattr(self.plugin, "slow", False))
        return False

    def suited_to(self, source: Any) -> "Step":
        """Itself, if it can take this input. Else it is off, or only chooses its points."""
        kind = kind_of(source)
        if self.is_off or kind in _TAKES.get(self.do, ()):
            return self
        if self.do in CHOOSING_VERBS and kind in MATRIX_KINDS:
            cuts = _public("Cuts").declared()
            return Step(
                "cut", self.input, options={k: v for k, v in self.options.items() if k in cuts}
            )
        # An unknown plugin is reported when the step runs.
        with suppress(InputError):
            if self.do in _TAKES or not kind or (self.plugin and not self.plugin.accepts(source)):
                # An input would be mistaken for the findings of an analysis.
                return Step(self.do, None if self.do == "analyse" else self.input, OFF)
        return self

    def mapped(self, change: Callable[[Any], Any]) -> "Step":
        """With `change` applied to `using` and to the value of each option."""
        options = {name: change(value) for name, value in self.options.items()}
        return replace(self, using=change(self.using), options=options)

    def rewired(self, names: Mapping[str, str | None]) -> "Step":
        """Taking other steps in place of those named. None stands for no result."""

        def other(name: str) -> dict[str, str] | None:
            return {"step": new} if (new := names.get(name, name)) else None

        step = self.mapped(lambda value: substitute(value, other))
        return replace(step, input=self.input and names.get(self.input, self.input))

    def arguments(self, result_of: Callable[[str], Any]) -> tuple[list[Any], dict[str, Any]]:
        """The positional and keyword arguments of the call."""
        filled = self.mapped(lambda value: substitute(value, result_of))
        positional = [result_of(self.input)] if self.input else []
        return positional + [filled.using] * (self.using is not None), dict(filled.options)

    def run(self, results: dict[str, Any]) -> Any:
        """Call the verb, given the results of the steps that this one needs."""
        if self.is_off:
            return results[self.input] if self.input else None
        positional, options = self.arguments(results.__getitem__)
        if self.do == "responses" and options:
            raise InputError(f"responses takes no options, but got {', '.join(options)}.")
        if self.do == "compare" and "pdfs" not in options:
            raise InputError("compare needs `pdfs: {step: name}`.")
        return _public(self.do)(*positional, **options)

    def check_names(self) -> None:
        """Refuse an unknown plugin or option, without running anything."""
        if (plugin := self.plugin) is None:
            return
        known = list(plugin.declared())
        if self.do == "fit":
            known += ["theory", "shape", "model", *_public("FitSettings").declared()]
        for name in (name for name in self.options if name not in known):
            if self.do == "fit" and name in registry().get("theory").declared():
                raise InputError(f"{name} belongs in a step of its own, with `do: theory`.")
            raise unknown(f"option of {plugin.key}", name, known)

    def _fault(self) -> str | None:
        verb, using = self.do, self.using
        if not isinstance(verb, str) or verb not in VERBS:
            return str(unknown("verb (`do`)", verb, VERBS))
        if not isinstance(self.input, str | None):
            return f"`input` is the name of one step, not {self.input!r}."
        if bool(self.input) == (verb in _WITHOUT_INPUT) and (self.input or not self.is_off):
            return f"{verb} {'takes no' if verb in _WITHOUT_INPUT else 'needs an'} `input`."
        if verb in ("load", "analyse") and using is None:
            return f"say what to {verb} with `using`."
        several = isinstance(using, list) or (isinstance(using, dict) and using.keys() != {"step"})
        if isinstance(using, int | float) or (several and verb != "load"):
            return f"`using` cannot be {using!r}. Give a name, or {OFF}."
        if self.role is None and verb != "load" and using is not None and not self.is_off:
            return f"{verb} takes no `using`."
        for key in self.options:
            if not (isinstance(key, str) and key.isidentifier()):
                return f"{key!r} cannot be the name of an option."
        return None


def substitute(value: Any, result_of: Callable[[str], Any]) -> Any:
    """`value`, with `result_of(name)` wherever it holds `{"step": name}`."""
    if isinstance(value, dict) and value.keys() == {"step"}:
        return result_of(str(value["step"]))
    if isinstance(value, dict):
        return {name: substitute(item, result_of) for name, item in value.items()}
    if isinstance(value, list):
        return list(value) if is_flat(value) else [substitute(item, result_of) for item in value]
    return value


def ancestors(steps: Mapping[str, Step], names: Iterable[str]) -> list[str]:
    """These steps and all that they rest on, in the order of `steps`."""
    found = set(names)
    for name in reversed(list(steps)):
        if name in found:
            found.update(steps[name].needs)
    return [name for name in steps if name in found]


def without_off(steps: Mapping[str, Step]) -> tuple[dict[str, Step], dict[str, str | None]]:
    """The steps that are on, and for each other one the step whose result it passes on."""
    kept: dict[str, Step] = {}
    passed: dict[str, str | None] = {}
    for name, step in steps.items():
        if step.is_off:
            passed[name] = step.rewired(passed).input
        else:
            kept[name] = step.rewired(passed)
    return kept, passed


def check_used(steps: Mapping[str, Step]) -> None:
    """Refuse a theory or shape that nothing takes, where a fit would quietly use the default."""
    taken = {other for step in steps.values() for other in step.needs}
    for name, step in steps.items():
        if step.do not in ("theory", "shape") or name in taken or step.is_off:
            continue
        users = ("fit", "compare") if step.do == "theory" else ("fit",)
        for user, other in steps.items():
            if other.do in users and other.options.get(step.do, name) == name and not other.is_off:
                raise InputError(
                    f"No step uses the {step.do} {name!r}. Give step {user} the option "
                    f"`{step.do}: {{step: {name}}}`, or remove {name}."
                )


def _public(name: str) -> Any:
    return getattr(importlib.import_module("pdfframe"), name)

"""What one step of a study means: a call of one of the public verbs."""

import importlib
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from ..framework.errors import InputError, unknown
from ..framework.provenance import is_flat
from ..framework.registry import registry

Step = dict[str, Any]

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
#: As `using`, this switches a step off: its result is its input, or None if it has none.
OFF = "none"


def substitute(value: Any, replace: Callable[[str], Any]) -> Any:
    """`value`, with `replace(name)` wherever it holds `{"step": name}`."""
    if isinstance(value, dict) and value.keys() == {"step"}:
        return replace(str(value["step"]))
    if isinstance(value, dict):
        return {name: substitute(item, replace) for name, item in value.items()}
    if isinstance(value, list):
        return list(value) if is_flat(value) else [substitute(item, replace) for item in value]
    return value


def is_off(step: Step) -> bool:
    return isinstance(step.get("using"), str) and step["using"].lower() == OFF


def needs(step: Step) -> list[str]:
    """The steps whose results this one takes."""
    names = [str(step["input"])] if step.get("input") else []
    if not is_off(step):
        substitute(list(step.values()), names.append)
    return list(dict.fromkeys(names))


def ancestors(steps: dict[str, Step], names: Iterable[str]) -> list[str]:
    """These steps and all that they rest on, in the order of `steps`."""
    found = set(names)
    for name in reversed(steps):
        if name in found:
            found.update(needs(steps[name]))
    return [name for name in steps if name in found]


def rewired(step: Step, names: Mapping[str, str | None]) -> Step:
    """The step, taking other steps in place of those named. None stands for no result."""

    def other(name: str) -> Step | None:
        return {"step": new} if (new := names.get(name, name)) else None

    changed = {key: substitute(value, other) for key, value in step.items()}
    return changed | ({"input": names[step["input"]]} if step.get("input") in names else {})


def without_off(steps: dict[str, Step]) -> tuple[dict[str, Step], dict[str, str | None]]:
    """The steps that are on, and for each other one the step whose result it passes on."""
    kept: dict[str, Step] = {}
    passed: dict[str, str | None] = {}
    for name, step in steps.items():
        if is_off(step):
            passed[name] = rewired(step, passed).get("input")
        else:
            kept[name] = rewired(step, passed)
    return kept, passed


def options_of(step: Step) -> dict[str, Any]:
    """All of a step but `do`, `input` and `using`."""
    return {name: value for name, value in step.items() if name not in ("do", "input", "using")}


def plugin_of(step: Step) -> Any:
    """The class of the plugin that a step uses, or None if its verb has none."""
    role, using = None if is_off(step) else VERBS[step["do"]], step.get("using")
    if (
        role is None
        or isinstance(using, dict)
        or (using is None and role in ("viewer", "analysis"))
    ):
        return None
    return registry().get(role, using) if using is None or isinstance(using, str) else using


def check_step(name: str, step: Step, names: Collection[str]) -> None:
    """Refuse a step that could not run whatever the data."""
    verb = step.get("do")
    if not isinstance(verb, str) or verb not in VERBS:
        raise InputError(f"Step {name}: {unknown('verb (`do`)', verb, VERBS)}")
    if not isinstance(step.get("input"), str | None):
        raise InputError(f"Step {name}: `input` is the name of one step, not {step['input']!r}.")
    if bool(step.get("input")) == (verb in _WITHOUT_INPUT):
        wrong = "takes no" if verb in _WITHOUT_INPUT else "needs an"
        raise InputError(f"Step {name}: {verb} {wrong} `input`.")
    if verb in ("load", "analyse") and step.get("using") is None:
        raise InputError(f"Step {name}: say what to {verb} with `using`.")
    using = step.get("using")
    stray = isinstance(using, dict) and using.keys() != {"step"} and verb != "load"
    if isinstance(using, int | float) or stray or (isinstance(using, list) and verb != "load"):
        raise InputError(f"Step {name}: `using` cannot be {using!r}. Give a name, or {OFF}.")
    if VERBS[verb] is None and verb != "load" and using is not None and not is_off(step):
        raise InputError(f"Step {name}: {verb} takes no `using`.")
    for key in step:
        if not (isinstance(key, str) and key.isidentifier()):
            raise InputError(f"Step {name}: {key!r} cannot be the name of an option.")
    for other in needs(step):
        if other not in names:
            raise InputError(f"Step {name}: {unknown('step', other, names)}")


def check_names(step: Step) -> None:
    """Refuse an unknown plugin or option, without running anything."""
    plugin = plugin_of(step)
    if plugin is None:
        return
    known = list(plugin.declared())
    if step["do"] == "fit":
        known += ["theory", "shape", "model", *_public("FitSettings").declared()]
    for name in options_of(step):
        if name not in known:
            if step["do"] == "fit" and name in registry().get("theory").declared():
                raise InputError(f"{name} belongs in a step of its own, with `do: theory`.")
            raise unknown(f"option of {plugin.key}", name, known)


def check_used(steps: dict[str, Step]) -> None:
    """Refuse a theory or shape that nothing takes, where a fit would quietly use the default."""
    taken = {other for step in steps.values() for other in needs(step)}
    for name, step in steps.items():
        role = step["do"]
        if role not in ("theory", "shape") or name in taken or is_off(step):
            continue
        users = ("fit", "compare") if role == "theory" else ("fit",)
        for user, other in steps.items():
            if other["do"] in users and other.get(role, name) == name and not is_off(other):
                raise InputError(
                    f"No step uses the {role} {name!r}. Give step {user} the option "
                    f"`{role}: {{step: {name}}}`, or remove {name}."
                )


def _public(name: str) -> Any:
    return getattr(importlib.import_module("pdfframe"), name)


def arguments(step: Step, result_of: Callable[[str], Any]) -> tuple[list[Any], dict[str, Any]]:
    """The positional and keyword arguments of the step's call."""
    positional = [result_of(str(step["input"]))] if step.get("input") else []
    if step.get("using") is not None:
        positional.append(substitute(step["using"], result_of))
    return positional, {k: substitute(v, result_of) for k, v in options_of(step).items()}


def run_step(step: Step, results: dict[str, Any]) -> Any:
    """Call the step's verb, given the results of the steps it needs."""
    if is_off(step):
        return next(iter(results.values()), None)
    positional, options = arguments(step, results.__getitem__)
    if step["do"] == "responses" and options:
        raise InputError(f"responses takes no options, but got {', '.join(options)}.")
    if step["do"] == "compare" and "pdfs" not in options:
        raise InputError("compare needs `pdfs: {step: name}`.")
    return _public(step["do"])(*positional, **options)

"""The controls of one step: its plugin, and that plugin's options."""

from collections.abc import Collection
from functools import partial
from typing import Any

from ...datasets.cuts import Cuts
from ...framework.errors import InputError
from ...framework.option_text import settable
from ...framework.registry import registry
from ...study.graph import Study
from ...study.steps import OFF, Step
from ..browser.form import Tag
from ..messages import declared_for
from .fields import choice, fields, folded

_IN_A_ROW = 3


def step_controls(study: Study, name: str, in_row: Collection[str] | None) -> list[Tag]:
    """Every change goes into the study at once. The runner decides when it is computed.

    With `in_row` they take one row, which these options have first claim to.
    """
    step, selector = study.graph[name], []
    if step.role and step.role != "analysis" and isinstance(step.using, str | None):
        keys = [*([OFF] if step.role == "reducer" else []), *registry().plugins(step.role)]
        current = step.using or step.plugin.key
        selector = [choice(step.role.capitalize(), keys, current, partial(_switch, study, name))]
    cuts = Cuts.declared() if step.do in ("fit", "compare") else {}
    declared = {
        option: p
        for option, p in declared_for(step).items()
        if option not in cuts and not step.needs_for(option)
    }
    change = partial(_change, study, name)
    if step.do == "shape":
        return [*selector, *folded(declared, step.options, change, 0, label="Starting values")]
    if in_row is None:
        return [*selector, *fields(declared, step.options, change)]
    room = _IN_A_ROW - 2 * len(selector)
    return [*selector, *folded(declared, step.options, change, room, in_row)]


def _change(study: Study, name: str, option: str, value: Any) -> None:
    if study.graph[name].do == "analyse":
        _refuse_inputs(value)
    study.set(name, **{option: value})


def _switch(study: Study, name: str, key: str) -> None:
    step = study.graph[name]
    switched = step.changed({"using": key})
    old, new = step.plugin, switched.plugin
    if new is old:
        return
    own = [option for option in step.options if old and option in old.declared()]
    changes = {name: switched.without(*(o for o in own if not _suits(new, o, step.options[o])))}
    for other in step.needs_for("shape"):
        # A shape that the user has not chosen is the fitter's own.
        shape = study.graph[other]
        if shape.plugin is registry().get("shape", old.shape) and not shape.options:
            changes[other] = Step("shape", using=registry().get("shape", new.shape).key)
    study.update(changes)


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

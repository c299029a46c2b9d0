"""Buttons, and a field for each declared option."""

from collections.abc import Callable, Collection, Mapping
from copy import copy
from typing import Any

import param

from ...framework.errors import InputError
from ...framework.option_text import as_text, explanation, from_text, settable
from ...framework.plugin import Options
from ..browser.form import Tag, tag
from ..messages import message_of

Change = Callable[[str, Any], Any]


def button(label: str, action: Callable[[], Any], kind: str = "", **more: Any) -> Tag:
    return tag(f"button.{kind}".rstrip("."), label, key=label, on=lambda _: action(), **more)


def notice(words: str, *buttons: Any, alert: bool = False, key: str = "") -> Tag:
    role = "alert" if alert else "status"
    return tag("div.row.notice", tag("span.grow", words), *buttons, role=role, key=key)


def labelled(label: str, control: Tag, help: str = "", wide: bool = False, key: str = "") -> Tag:
    kind = "div.field.wide" if wide else "div.field"
    return tag(kind, tag("label", label), _help(help), control, key=key or label)


def select(label: str, choices: Mapping[str, Any], value: Any, react: Callable) -> Tag:
    """`choices` are by their text. Only one that was offered is passed on."""
    return tag(
        "select.choice",
        *(tag("option", text, value=text) for text in choices),
        value=next((text for text, choice in choices.items() if choice == value), ""),
        aria_label=label,
        on=lambda text: react(choices[text]) if text in choices else None,
    )


def choice(label: str, choices: list[str], value: str, react: Callable) -> Tag:
    offered = {name: name for name in [*choices, value]}
    return labelled(label, select(label, offered, value, react), wide=True)


def text_box(label: str, text: str, react: Callable, **more: Any) -> Tag:
    return tag("input:text", value=text, aria_label=label, on=react, key="text", **more)


def shown_options(declared: dict[str, Any]) -> dict[str, Any]:
    """Those that a page may set, and that their plugin does not hide."""
    return {name: p for name, p in settable(declared).items() if (p.precedence or 0) >= 0}


def fields(declared: dict[str, Any], values: Mapping[str, Any], change: Change) -> list[Tag]:
    """`change(name, value)` gets only values that the option's Param takes."""
    return [
        _field(name, option, values.get(name, option.default), change)
        for name, option in shown_options(declared).items()
    ]


def folded(
    declared: dict[str, Any],
    values: Mapping[str, Any],
    change: Change,
    room: int,
    preferred: Collection[str] = (),
    label: str = "Options",
) -> list[Tag]:
    """Fields for as many options as there is `room`, and the others in a fold."""
    declared = shown_options(declared)
    compact = [
        n for n, p in declared.items() if not (isinstance(p, param.ListSelector) or p.precedence)
    ]
    first = {
        name: declared[name] for name in sorted(compact, key=lambda n: n not in preferred)[:room]
    }
    rest = fields({name: p for name, p in declared.items() if name not in first}, values, change)
    fold = tag("details.more", tag("summary", label), tag("div.fields", *rest))
    return [*fields(first, values, change), *([fold] if rest else [])]


def _help(words: str) -> Tag | None:
    about: dict[str, Any] = {"tabindex": 0, "role": "note", "aria_label": f"Help: {words}"}
    return tag("span.help", "?", tag("span", words, role="tooltip"), **about) if words else None


def _field(name: str, option: Any, value: Any, change: Change) -> Tag:
    label, help = option.label, explanation(option)

    def accept(given: Any, typed: bool = False) -> None:
        try:
            given = from_text(name, option, str(given)) if typed else given
            trial = type("Trial", (Options,), {"key": "", name: copy(option)})
            given = getattr(trial(**{name: given}), name)
        except InputError as error:
            why = message_of(error, {name: option}).removeprefix("Bad option for : ")
            why = why.removeprefix("Option ").removeprefix(name).removeprefix(f"“{label}”")
            raise InputError(f"{label}: {why.strip()}") from None
        change(name, given)

    if isinstance(option, param.Boolean) and option.default is not None:
        box = tag("input:checkbox", checked=bool(value), on=accept)
        return tag("div.field.tick", tag("label", box, label), _help(help), key=name)
    if isinstance(option, param.ListSelector) and option.objects:
        return labelled(label, _several(option.objects, value, accept), help, True, name)
    if isinstance(option, param.Boolean) or (isinstance(option, param.Selector) and option.objects):
        choices = [*getattr(option, "objects", [None, True, False]), value]
        named = {choice: name for name, choice in (getattr(option, "names", None) or {}).items()}
        control = select(
            label, {named.get(c) or _choice_text(c): c for c in choices}, value, accept
        )
        return labelled(label, control, help, key=name)
    control = text_box(label, as_text(value), lambda text: accept(text, typed=True))
    if not (isinstance(option, param.Number) and _suits_a_slider(option, value)):
        return labelled(label, control, help, key=name)
    span = {"min": option.bounds[0], "max": option.bounds[1], "step": option.step}
    slider = tag("input:range", value=value, aria_label=label, on=control.on, **span)
    return labelled(label, tag("div.slider", control, slider), help, True, name)


def _choice_text(choice: Any) -> str:
    return "yes" if choice is True else "no" if choice is False else as_text(choice) or "—"


def _several(choices: list[Any], value: Any, accept: Callable) -> Tag:
    chosen = list(value) if isinstance(value, list | tuple) else [value] * (value is not None)

    def tick(choice: Any) -> Tag:
        others = [other for other in chosen if other != choice]
        box = tag(
            "input:checkbox",
            checked=choice in chosen,
            on=lambda on: accept([*others, choice] if on else others),
        )
        return tag("label", box, str(choice), key=str(choice))

    ticks = map(tick, dict.fromkeys([*choices, *chosen]))
    return tag("details.several", tag("summary", as_text(chosen) or "—"), *ticks)


def _suits_a_slider(option: Any, value: Any) -> bool:
    if option.bounds is None or None in (*option.bounds, option.step, value):
        return False
    low, high = option.bounds
    return isinstance(value, int | float) and low <= value <= high <= low + 1000 * option.step

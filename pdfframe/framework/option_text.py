"""Options as people type them, on the command line or in a text field."""

from typing import Any

import param

from .errors import InputError
from .plugin import Input
from .yaml_files import parse_yaml

MAX_CHARACTERS = 100_000


def settable(declared: dict[str, Any]) -> dict[str, Any]:
    """The options that text can give: no datasets, functions, paths or addresses."""
    unsafe = (Input, param.Path, param.Callable)
    return {name: option for name, option in declared.items() if not isinstance(option, unsafe)}


def from_text(name: str, declared: Any, text: str) -> Any:
    """Lists are written `a, b` and mappings `a=1, b=2`. The plugin checks the value itself."""
    text = text.strip()
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The text for {name} is longer than {MAX_CHARACTERS:,} characters.")
    try:
        return _parsed(name, declared, text)
    except InputError:
        raise InputError(f"{text[:80]!r} cannot be read as a value of {name}.") from None


def _parsed(name: str, declared: Any, text: str) -> Any:
    if isinstance(declared, param.String | Input):
        return text
    if isinstance(declared, param.List | param.Tuple | param.ListSelector):
        if not text and declared.allow_None:
            return None
        # A blank after each comma keeps "1,2" two numbers.
        listed = parse_yaml(f"[{text.replace(',', ', ')}]", name)
        return listed[0] if text.startswith("[") and len(listed) == 1 else listed
    if isinstance(declared, param.Dict):
        return parse_yaml(f"{{{text.strip('{}').replace('=', ': ').replace(',', ', ')}}}", name)
    if isinstance(declared, param.Selector):
        return next((choice for choice in declared.objects if str(choice) == text), text)
    return None if text.lower() == "none" else parse_yaml(text, name)


def as_text(value: Any) -> str:
    """What `from_text` reads as this value."""
    if isinstance(value, dict):
        return ", ".join(f"{name}={item}" for name, item in value.items())
    if isinstance(value, list | tuple):
        items = (f"[{as_text(i)}]" if isinstance(i, list | tuple) else str(i) for i in value)
        return ", ".join(items)
    return "" if value is None else f"{value:.10g}" if isinstance(value, float) else str(value)


def explanation(declared: Any) -> str:
    """An option's documentation with its choices or bounds, on one line."""
    words = " ".join((declared.doc or "").split())
    if isinstance(declared, param.Selector) and declared.objects:
        return f"{words} Choices: {as_text(list(declared.objects))}.".strip()
    low, high = getattr(declared, "bounds", None) or (None, None)
    ranged = isinstance(declared, param.Number) and low is not None and high is not None
    return f"{words} From {low:g} to {high:g}." if ranged else words

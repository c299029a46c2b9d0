"""Errors and names in the words of the page."""

import logging
import re
from typing import Any

from ..fitting.settings import DataSettings, FitSettings
from ..framework.errors import InputError, PdfframeError
from ..framework.registry import registry
from ..study.steps import VERBS, Step

_CODE = re.compile(r"\bpf\.\w|\bpdfframe\.\w")
_ARGUMENT = re.compile(r"""`?\b([a-z][a-z0-9_]*)(=("[^"]*"|'[^']*'|\w+(?:\.\w+)?)?)?`?""")


def title_of(name: str) -> str:
    """A step's name as a heading."""
    words = re.sub(r"(?<!α)_", " ", name)
    own_case = words[:2] != words[:2].lower() or "-" in words[:2] or not words[:1].isascii()
    return words if own_case else words[:1].upper() + words[1:]


def declared_for(step: Step) -> dict[str, Any]:
    """The Params behind all the options of a step."""
    settings: Any = {"fit": FitSettings, "compare": DataSettings}.get(step.do)
    try:
        plugin = step.plugin
    except InputError:
        plugin = None
    return (settings.declared() if settings else {}) | (plugin.declared() if plugin else {})


def message_of(error: Exception, own: dict[str, Any] | None = None) -> str:
    """Options are named as their fields are. A fault in the program goes to the server's log."""
    if not isinstance(error, PdfframeError):
        if error.__traceback__:
            logging.getLogger("pdfframe").error("Unexpected error", exc_info=error)
        return f"{type(error).__name__}: {error}"
    declared = dict(FitSettings.declared())
    for role in ("reader", "writer", *filter(None, VERBS.values())):
        for plugin in registry().plugins(role).values():
            declared |= plugin.declared()
    declared |= own or {}

    def label(found: re.Match[str]) -> str:
        name, assigned, value = found.groups()
        if name not in declared or not (assigned or "_" in name):
            return found[0]
        value = {"True": "on", "False": "off", "None": "empty"}.get(value, value)
        return f"“{declared[name].label}”" + (f" {value}" if value else "")

    text = re.sub(r"^Step ([^:]+):", lambda found: f"{title_of(found[1])}:", str(error))
    first, *advice = re.split(r"(?<=[.?]) (?=[A-Z])", text)
    return _ARGUMENT.sub(label, " ".join([first, *(s for s in advice if not _CODE.search(s))]))

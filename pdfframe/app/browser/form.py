"""Any number of the browser's own controls as one Panel component.

A widget costs several models, a shadow root and a layout pass, and a page has hundreds. Here Python
describes the controls afresh for each state, so they cannot disagree with the study.
"""

import base64
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import param
from panel.custom import JSComponent

#: A saved fit with its error sets has 40 MB or more.
MAX_UPLOAD_MB = 200
Handler = Callable[[Any], Any]
_FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Tag:
    """An HTML element. Text among its children always stays text."""

    name: str
    children: tuple[Any, ...]
    attributes: dict[str, Any]
    key: str
    on: Handler | None


def tag(
    selector: str, /, *children: Any, key: str = "", on: Handler | None = None, **more: Any
) -> Tag:
    """`selector` is "name.class.class" or "input:type". Children that are false are left out.

    `on(value)` hears of a click or a change. It is found by the keys on the way to its element.
    """
    name, *classes = selector.split(".")
    name, _, kind = name.partition(":")
    more = {"type": kind or None, "class": " ".join(classes) or None, **more}
    given = {k.replace("_", "-"): v for k, v in more.items() if v is not None and v is not False}
    return Tag(name, tuple(filter(None, children)), given, key, on)


class FormPainter(JSComponent):
    tree = param.String(allow_refs=True)
    download = param.Dict()

    _esm = (_FOLDER / "form.js").read_text("utf-8")
    _stylesheets = [(_FOLDER / "form.css").read_text("utf-8")]  # noqa: RUF012


class Form:
    """Shows `describe(value)` for each value of a reference. `act(action)` runs each action."""

    def __init__(
        self, describe: Callable[[Any], Tag], reference: Any, act: Callable, **layout: Any
    ) -> None:
        self._act, self._answered, self._downloads = act, 0, 0
        self._handlers: dict[str, Handler] = {}
        self._arriving = bytearray()
        tree = param.bind(lambda value: self._as_json(describe(value)), reference)
        self.panel = FormPainter(
            tree=tree, **{"margin": 0, "sizing_mode": "stretch_width", **layout}
        )
        self.panel.on_msg(lambda event: self._act(lambda: self._hear(event.data)))

    def download(self, name: str, content: bytes) -> None:
        """Have the browser save a file."""
        self._downloads += 1
        self.panel.download = {"name": name, "content": content, "serial": self._downloads}

    def _as_json(self, root: Tag) -> str:
        self._handlers = {}

        def encode(node: Any, path: str) -> Any:
            if not isinstance(node, Tag):
                return str(node)
            path, attributes = f"{path}/{node.key}" if node.key else path, node.attributes
            if node.on:
                self._handlers[path], attributes = node.on, attributes | {"data-on": path}
            return [node.name, node.key, attributes, [encode(c, path) for c in node.children]]

        return json.dumps([self._answered, encode(root, "")], separators=(",", ":"))

    def _hear(self, message: dict[str, Any]) -> None:
        value = message.get("value")
        if "part" in message:
            if len(self._arriving) <= MAX_UPLOAD_MB * 10**6:
                self._arriving += base64.b64decode(message["part"])
            return
        if "size" in message:
            whole = len(self._arriving) == message["size"] <= MAX_UPLOAD_MB * 10**6
            value, self._arriving = (value, bytes(self._arriving) if whole else None), bytearray()
        self._answered = message["serial"]
        # The control may have gone while the message was on its way.
        if handler := self._handlers.get(message["on"]):
            handler(value)

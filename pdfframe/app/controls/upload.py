"""The dialog that shows an upload, and asks for what its reader still needs."""

import json
import os
import re
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import param
import xarray as xr

from ...datasets.io import load
from ...fitting.summary import headline
from ...framework.errors import InputError
from ...framework.registry import registry
from ...study.runner import State
from ...study.steps import Step
from ..browser.form import MAX_UPLOAD_MB, Tag, tag
from ..messages import message_of
from .fields import button, fields, folded, notice
from .sources import Source

_PREVIEW_BYTES, _PREVIEW_LINES = 20_000, 8


def harmless_name(filename: str) -> str:
    last = re.split(r"[/\\]", filename)[-1]
    return re.sub(r"[^\w.+ -]", "_", last).strip(". ")[-120:] or "file"


def read_upload(name: str, content: bytes, options: dict[str, Any]) -> tuple[Any, Any]:
    """The class of the reader, and the dataset or the error. No copy of the file stays on disk."""
    with tempfile.TemporaryDirectory(prefix="pdfframe-upload-") as folder:
        # A folder of its own inside, as some readers look beside the file or name it by its folder.
        path = Path(folder, "upload", name)
        path.parent.mkdir()
        path.write_bytes(content)
        prefix, reader = f"{path.parent}{os.sep}", None
        try:
            if (reader := registry().claimant("reader", path)) is None:
                raise InputError(f"{name} is in no format that pdfframe reads.")
            data = load(path, **options)
        except InputError as error:
            error.args = (str(error).replace(prefix, ""),)
            return reader, error
    record = data.attrs["provenance"].replace(json.dumps(prefix, ensure_ascii=False)[1:-1], "")
    return reader, data.assign_attrs(provenance=record)


class UploadDialog:
    """`later(work, then)` does the work in a thread, and gives `then` its result or its error."""

    def __init__(
        self, source: Source, filename: str, content: bytes | None, later: Callable
    ) -> None:
        self._source, self._name, self._later = source, harmless_name(filename), later
        if content is None:
            raise InputError(f"{self._name} was not uploaded. The limit is {MAX_UPLOAD_MB} MB.")
        if not content:
            raise InputError(f"{self._name} is empty.")
        self._content, self.done = content, False
        self._options: dict[str, Any] = {}
        self._declared: dict[str, Any] = {}
        self._asked: dict[str, Any] = {}
        self._read()

    def _read(self) -> None:
        options, self._found = self._options, None

        def keep(outcome: Any) -> None:
            if options is not self._options:
                return
            reader, found = (None, outcome) if isinstance(outcome, Exception) else outcome
            self._declared, self._found = reader.declared() if reader else {}, found
            for name in getattr(found, "missing", ()) if isinstance(found, Exception) else ():
                self._asked[name] = option = self._declared[name]
                if choices := getattr(found, "choices", {}).get(name):
                    self._asked[name] = param.Selector(objects=[None, *choices], label=option.label)
            if isinstance(found, xr.Dataset) and not self._suits(kind := found.attrs["kind"]):
                wanted = " or ".join(self._source.kinds)
                self._found = InputError(f"The file holds {kind}, and this place takes {wanted}.")

        self._later(lambda: read_upload(self._name, self._content, options), keep)

    def _suits(self, kind: str) -> bool:
        return kind in self._source.kinds or (kind == "fit" and self._source.kinds == ["pdfs"])

    def _answer(self, name: str, value: Any) -> None:
        self._options = {**self._options, name: value}
        self._read()

    def _use(self, data: xr.Dataset, add: bool) -> None:
        self._source.use(Step("load", None, self._name, self._options), data, self._content, add)
        self.done = True

    def _first_lines(self) -> str:
        start = self._content[:_PREVIEW_BYTES]
        with suppress(UnicodeError):
            if b"\0" not in start:
                return b"\n".join(start.splitlines()[:_PREVIEW_LINES]).decode("utf-8-sig")
        return ""

    def describe(self, state: State) -> list[Any]:
        found, buttons = self._found, []
        if found is None:
            outcome = notice("Reading…")
        elif isinstance(found, Exception):
            question = getattr(found, "question", "")
            outcome = notice(question or message_of(found, self._declared), alert=not question)
        else:
            outcome = notice(f"Read as {headline(found)}")
            if adds := self._source.can_add(found, state):
                again = self._source.has(self._name)
                label = "Replace the earlier upload" if again else "Add to the present data"
                buttons.append(button(label, lambda: self._use(found, True), "main"))
            alone = "Use it alone" if adds else "Use it"
            buttons.append(button(alone, lambda: self._use(found, False), "" if adds else "main"))
        others = {name: p for name, p in self._declared.items() if name not in self._asked}
        questions: list[Tag] = fields(self._asked, self._options, self._answer)
        questions += folded(others, self._options, self._answer, 0, label="How it is read")
        lines = self._first_lines()
        return [
            self._name,
            [lines and tag("pre", lines), outcome, tag("div.fields", *questions)],
            buttons,
        ]

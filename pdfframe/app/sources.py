"""Choosing what a load step loads: a catalog entry, an installed set or an upload."""

import asyncio
import json
import os
import re
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import panel_material_ui as mui
import xarray as xr

from ..datasets.catalog import catalog
from ..datasets.io import load
from ..framework.errors import InputError
from ..framework.kinds import SCHEMAS
from ..framework.option_text import as_text
from ..framework.registry import registry
from ..study.graph import Study
from ..study.steps import OFF, Step, ancestors
from .runner import message_of
from .ticks import CHOOSING_VERBS
from .widgets import FIELD, choice, flow

#: A saved fit with its error sets has 40 MB or more.
MAX_UPLOAD_MB = 200
_ABOUT_POINTS = ("include", "exclude", "points", "without")


def read_upload(filename: str, content: bytes) -> tuple[str, xr.Dataset]:
    """The harmless name that an upload goes by, and its dataset. No copy of the file is kept."""
    name = re.sub(r"[^\w.+ -]", "_", re.split(r"[/\\]", filename)[-1]).strip(". ")[-120:] or "file"
    if len(content) > MAX_UPLOAD_MB * 10**6:
        raise InputError(f"{name} is larger than the limit of {MAX_UPLOAD_MB} MB for uploads.")
    with tempfile.TemporaryDirectory(prefix="pdfframe-upload-") as folder:
        # A folder of its own inside, as some readers look beside the file or name it by its folder.
        path = Path(folder, "upload", name)
        path.parent.mkdir()
        path.write_bytes(content)
        prefix = f"{path.parent}{os.sep}"
        try:
            data = load(path)
        except InputError as error:
            raise InputError(str(error).replace(prefix, "")) from None
    record = data.attrs["provenance"].replace(json.dumps(prefix, ensure_ascii=False)[1:-1], "")
    return name, data.assign_attrs(provenance=record)


class SourceControls:
    """A step that is another's input takes data. One that is an option keeps to its kind."""

    def __init__(self, study: Study, name: str, is_input: bool, complain: Callable) -> None:
        self._study, self._name, self._complain = study, name, complain
        step, entries = study.graph[name], catalog().entries
        self._current = as_text(step.using)
        own = entries[self._current].kind if self._current in entries else "pdfs"
        data_kinds = [kind for kind in SCHEMAS if kind not in ("pdfs", "tour", "analysis")]
        self._kinds = data_kinds if is_input and not step.is_off else [own]
        self._names = [OFF] if step.is_off else []
        self._names += [key for key, entry in entries.items() if entry.kind in (*self._kinds, "")]
        for reader in registry().plugins("reader").values():
            if reader.kind in self._kinds:
                self._names += [found for found in reader.names() if found not in self._names]
        label = "Dataset" if is_input else "PDF set"
        self._select = choice(label, self._offered(), self._current, self._choose)
        self._upload = mui.FileInput(
            label="Upload a file",
            uploaded_label="Upload a file",
            max_file_size=MAX_UPLOAD_MB * 10**6,
            description=f"At most {MAX_UPLOAD_MB} MB.",
            variant="outlined",
            **FIELD,
        )
        self._upload.param.watch(self._receive, "value", onlychanged=False)
        # The widget has no answer of its own to the browser's refusal of a file.
        self._pass_on, self._upload._handle_msg = self._upload._handle_msg, self._hear
        self._adding = mui.Switch(
            label="Add to these",
            description="Combine uploaded measurements with the present ones.",
            visible=is_input,
            **FIELD,
        )
        self.panel = flow(self._select, self._upload, self._adding)

    def _hear(self, message: dict[str, Any]) -> None:
        if message["status"] == "error":
            self._complain(f"The file was not uploaded. The limit is {MAX_UPLOAD_MB} MB.")
        else:
            self._pass_on(message)

    def _offered(self) -> list[str]:
        return list(dict.fromkeys([*self._names, self._current]))

    def _choose(self, name: str) -> None:
        if name != self._current and name in self._names:
            self._current = name
            self._study.update({**self._cleared(), self._name: {"do": "load", "using": name}})
            self._select.options = self._offered()

    def _cleared(self) -> dict[str, Step | None]:
        """The later steps, without their choices of points, which other data would not have."""
        steps = self._study.graph
        return {
            name: step.without(*_ABOUT_POINTS)
            for name, step in steps.items()
            if step.do in CHOOSING_VERBS and self._name in ancestors(steps, step.needs)
        }

    async def _receive(self, event: Any) -> None:
        if not event.new:
            self._complain("The file is empty.")
            return
        content, before = event.new, self._study.snapshot()
        self._upload.loading = True
        try:
            name, data, using = await asyncio.to_thread(self._read, before, content)
        except Exception as error:
            self._complain(message_of(error))
            return
        finally:
            self._upload.loading = False
        # Whatever was chosen while the file was being read is the newer wish.
        if before.key(self._name) == self._study.key(self._name):
            self._current = name
            self._study.provide(self._name, data, {"do": "load", "using": using})
            self._study.update(self._cleared())
            self._select.param.update(options=self._offered(), value=name)

    def _read(self, study: Study, content: bytes) -> tuple[str, xr.Dataset, Any]:
        name, data = read_upload(self._upload.filename, content)
        if data.attrs["kind"] == "fit" and self._kinds == ["pdfs"]:
            return name, data, name
        if data.attrs["kind"] not in self._kinds:
            wanted = " or ".join(self._kinds)
            raise InputError(f"{name} holds {data.attrs['kind']}, and this place takes {wanted}.")
        if not self._adding.value:
            return name, data, name
        present = study.graph[self._name].using
        using = [*(present if isinstance(present, list) else [present]), name]
        return as_text(using), load([study[self._name], data]), using

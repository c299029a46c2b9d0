"""The dialog through which anything on the page is downloaded."""

import asyncio
import io
import re
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import panel_material_ui as mui

from ..datasets.io import save
from ..framework.registry import registry
from ..study.graph import Study
from .runner import message_of
from .widgets import WIDE_FIELD, error_text

_STUDY_FORMATS = {"study file (.yaml)": "yaml", "Python (.py)": "py"}


def formats_of(thing: Any) -> dict[str, str]:
    """By label, the key of each writer that takes it."""
    if isinstance(thing, Study):
        return _STUDY_FORMATS
    able = [writer for writer in registry().plugins("writer").values() if writer.accepts(thing)]
    return {f"{w.key} ({w.suffixes[0] if w.suffixes else 'archive'})": w.key for w in able}


def as_file(thing: Any, title: str, format: str) -> tuple[str, bytes]:
    """A file name and its content. A folder, or several files, become one archive."""
    stem = re.sub(r"[^A-Za-z0-9]+", "_", title.rpartition(": ")[2]).strip("_").lower() or "result"
    if isinstance(thing, Study):
        text = thing.to_yaml() if format == "yaml" else thing.to_python()
        return f"study.{format}", text.encode()
    suffix = next(iter(registry().get("writer", format).suffixes), "")
    with tempfile.TemporaryDirectory(prefix="pdfframe-download-") as scratch:
        path = save(thing, Path(scratch, "files", stem + suffix), format)
        if not path.is_file() or len(list(path.parent.iterdir())) > 1:
            path = Path(shutil.make_archive(f"{scratch}/{stem}", "zip", path.parent))
        return path.name, path.read_bytes()


class SaveDialog:
    """`offer()` gives, by title, what can be saved at this moment."""

    def __init__(self, offer: Callable[[], dict[str, Any]]) -> None:
        self._offer = offer
        self._things: dict[str, Any] = {}
        self.panel = mui.Dialog(
            title="Save",
            show_close_button=True,
            close_on_click=True,
            margin=0,
            sx={"& .MuiIconButton-root": {"color": "text.secondary"}},
        )

    def open(self) -> None:
        if not self.panel.objects:
            self._build()
        self._things = {title: thing for title, thing in self._offer().items() if formats_of(thing)}
        self._what.param.update(options=list(self._things), value=next(iter(self._things), None))
        self._list_formats()
        self.panel.open = True

    def _build(self) -> None:
        self._what = mui.Select(label="What", **WIDE_FIELD)
        self._format = mui.Select(label="Format", **WIDE_FIELD)
        self._what.param.watch(lambda _: self._list_formats(), "value")
        self._error = error_text()
        self._download = mui.FileDownload(label="Download", filename="result", **WIDE_FIELD)
        # With no file set the widget does nothing on a click, which leaves the work to us.
        self._download.param.watch(self._deliver, "_clicks")
        self.panel.objects = [self._what, self._format, self._download, self._error.pane]

    def _list_formats(self) -> None:
        formats = formats_of(self._things[self._what.value]) if self._what.value else {}
        self._format.param.update(options=formats, value=next(iter(formats.values()), None))
        self._error.show("")

    async def _deliver(self, _: Any) -> None:
        title = self._what.value
        self._download.loading = True
        try:
            made = await asyncio.to_thread(as_file, self._things[title], title, self._format.value)
        except Exception as error:
            self._error.show(message_of(error))
        else:
            # The browser downloads when the data change, so the same file twice needs a reset.
            self._download.param.update(data=None, filename=made[0], file=io.BytesIO(made[1]))
            self._download.transfer(download=True)
            self._download.file = None
        finally:
            self._download.loading = False

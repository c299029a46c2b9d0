"""Choosing what a load step loads: a catalog entry, a set by its name, or uploads."""

import os
import re
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import xarray as xr

from ...datasets.catalog import catalog
from ...datasets.cuts import Cuts
from ...framework.errors import InputError
from ...framework.kinds import SCHEMAS
from ...framework.option_text import as_text
from ...framework.registry import registry
from ...study.runner import State
from ...study.steps import OFF, Step
from ..browser.form import MAX_UPLOAD_MB, Tag, tag
from ..work import Work
from .fields import button, choice, labelled, text_box
from .tree import LEVELS

#: The options that name points, or groups of them.
ABOUT_POINTS = ("include", "exclude", "points", "without")
_SET_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.+-]{0,99}")
_BY_NAME = "A standard LHAPDF set, which the server downloads."
_UPLOADED = "uploaded files"


class Source:
    """A step that is another's input takes data. One that is only an option keeps to its kind.

    Each upload is a step of its own, which this one takes, so it has its own reader's options.
    """

    def __init__(self, work: Work, name: str, receive: Callable[["Source", Any], None]) -> None:
        self._work, self._study, self._name, self._receive = work, work.study, name, receive
        steps = work.layout.computing | work.layout.views
        self._is_input = any(step.input == name for step in steps.values())
        self._is_data = self._is_input and not steps[name].is_off
        entry = catalog().entries.get(as_text(steps[name].using))
        data_kinds = [kind for kind in SCHEMAS if kind not in ("pdfs", "tour", "analysis")]
        self.kinds = data_kinds if self._is_data else [entry.kind if entry else "pdfs"]

    @cached_property
    def _names(self) -> list[str]:
        names = [] if self._is_data else [OFF]
        names += [k for k, entry in catalog().entries.items() if entry.kind in (*self.kinds, "")]
        readers = registry().plugins("reader").values()
        return names + [
            n for reader in readers if reader.kind in self.kinds for n in reader.names()
        ]

    def _parts(self) -> list[Any]:
        using = self._study.graph[self._name].using
        return list(using) if isinstance(using, list) else [using]

    def _uploads(self) -> list[str]:
        return self._study.graph[self._name].needs

    def describe(self, state: State) -> list[Any]:
        named = as_text([part for part in self._parts() if not isinstance(part, dict)]) or _UPLOADED
        label = "Dataset" if self._is_input else "PDF set"
        by_name = text_box("Or by name", "", self._fetch, placeholder="CT18NNLO")
        upload = tag(
            "input:file",
            key="upload",
            title=f"At most {MAX_UPLOAD_MB} MB",
            data_limit=MAX_UPLOAD_MB * 10**6,
            on=partial(self._receive, self),
        )
        return [
            choice(label, self._names, named, self._choose),
            self.kinds == ["pdfs"] and labelled("Or by name", by_name, _BY_NAME),
            tag("label.button", "Upload a file", upload),
            *(self._listed(upload, state) for upload in self._uploads()),
        ]

    def _listed(self, upload: str, state: State) -> Tag:
        file = as_text(self._study.graph[upload].using)
        remove = button(
            "Remove", lambda: self._remove(upload), "small", aria_label=f"Remove {file}"
        )
        chooser, lost = self._work.choosing_step(state), ""
        if chooser in self._work.choosers_after(upload) and {upload, chooser} <= state.fresh:
            points = state.results[upload].indexes["point"]
            if count := (~points.isin(state.results[chooser].indexes["point"])).sum():
                lost = f"{count:,} of its {len(points):,} points are cut or left out."
        about = tag("span.grow", file, lost and tag("div.warn", lost))
        return tag("div.whole.row", about, remove, key=upload)

    def _choose(self, name: str) -> None:
        if name in self._names:
            entry = catalog().entries.get(name)
            self._replace(name, entry.kind if entry else "measurements")

    def _fetch(self, text: str) -> None:
        if not (name := str(text).strip()):
            return
        # A name that is also a file of the server would be read as that file.
        if not _SET_NAME.fullmatch(name) or os.path.lexists(name):
            raise InputError("Give the name of an LHAPDF set alone, such as CT18NNLO.")
        self._replace(name, "pdfs")

    def _replace(self, using: Any, kind: str, kept: str = "") -> None:
        """Other data would not have the points that later steps chose."""
        dropped = ABOUT_POINTS if kind == "measurements" else Cuts.declared()
        choosers = self._work.choosers_after(self._name)
        changes: dict[str, Any] = {name: step.without(*dropped) for name, step in choosers.items()}
        changes |= {upload: None for upload in self._uploads() if upload != kept}
        self._study.update(changes | {self._name: Step("load", using=using)})
        if choosers:
            self._work.link.selection = []

    def can_add(self, data: xr.Dataset, state: State) -> bool:
        present = state.results[self._name] if self._name in state.fresh else data
        return self._is_data and {data.attrs["kind"], present.attrs["kind"]} == {"measurements"}

    def step_for(self, file: str) -> str:
        return f"{file} in {self._name}"

    def has(self, file: str) -> bool:
        return self.step_for(file) in self._uploads()

    def use(self, step: Step, data: xr.Dataset, content: bytes, add: bool) -> None:
        """Take an upload, alone or beside the present data, in place of any of the same name."""
        name = self.step_for(step.using)
        choosers = self._forgetting(name, data) if add and self.has(step.using) else {}
        self._work.add_upload(name, step, data, content)
        if not add:
            return self._replace({"step": name}, data.attrs["kind"], kept=name)
        for other, chooser in (self._work.choosers_after(self._name) | choosers).items():
            if kept := chooser.options.get("include"):
                added = dict.fromkeys(data["dataset"].values.tolist())
                choosers[other] = chooser.changed({"include": [*_as_list(kept), *added]})
        parts = [*(part for part in self._parts() if part != {"step": name}), {"step": name}]
        return self._study.update({**choosers, self._name: self._with(parts)})

    def _with(self, parts: list[Any]) -> Step:
        using = parts if len(parts) > 1 else parts[0]
        return self._study.graph[self._name].changed({"using": using})

    def _remove(self, upload: str) -> None:
        if parts := [part for part in self._parts() if part != {"step": upload}]:
            changes = {**self._forgetting(upload), self._name: self._with(parts), upload: None}
            return self._study.update(changes)
        first = self._work.layout.computing[self._name]
        opened = self._names[0] if first.needs else first.using
        return self._replace(opened, "measurements")

    def _forgetting(self, upload: str, new: xr.Dataset | None = None) -> dict[str, Step]:
        """The later steps, less their words about points and names that go with an upload."""
        state = self._work.runner.state
        if (old := state.results.get(upload)) is None:
            return {}
        points = set(old["point"].values.tolist())
        remaining = _names_in(new) if new is not None else set()
        if (whole := state.results.get(self._name)) is not None:
            remaining |= _names_in(whole.isel(point=~whole.indexes["point"].isin(points)))
        gone = points | (_names_in(old) - remaining)
        self._work.link.selection = [p for p in self._work.link.selection if p not in points]
        return {
            name: step.changed(
                {
                    option: [item for item in _as_list(value) if item not in gone]
                    for option, value in step.options.items()
                    if option in ABOUT_POINTS
                }
            )
            for name, step in self._work.choosers_after(self._name).items()
        }


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _names_in(data: xr.Dataset) -> set[str]:
    levels = [level for level in LEVELS if level in data.variables]
    return {name for level in levels for name in data[level].values.astype(str).tolist()}

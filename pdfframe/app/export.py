"""A visitor's work as files: the study that makes the page again, its script and its results."""

import io
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..datasets.io import save
from ..framework.registry import registry
from ..study.graph import Study
from ..study.runner import State
from ..study.steps import Step, ancestors
from ..study.text import output_of
from .cards import Card
from .work import Work

_MOST_COLOURS = 100


@dataclass(frozen=True)
class SavedWork:
    """`page` has every step and view. `shown` has only what has been drawn, as it was run."""

    page: Study
    shown: Study
    uploads: dict[str, bytes]

    @classmethod
    def of(cls, work: Work, cards: list[Card], state: State) -> "SavedWork":
        keys, layout = work.study.keys(), work.layout
        steps = {n: s for n, s in work.study.graph.items() if n not in layout.behind_links}
        uploads = {s.using: work.files[keys[n]] for n, s in steps.items() if keys[n] in work.files}
        linking, pinned_uploads = _link_steps(work, uploads)
        link = {"link": {"step": "link"}}
        drawn = [c for c in cards if c.name in work.view_options or c.viewer is not None]
        views = {
            c.name: c.as_shown().changed(link)
            for c in cards
            if c.name in layout.views or c in drawn
        }

        run = {name: work.study.adapted(name, state.results) for name in steps}
        blocked = {*state.errors, *state.waiting.difference(work.main_line)}
        run |= {card.name: views[card.name] for card in drawn if card.applies(state)}
        run = linking | run
        wanted = [name for name in run if name in views or name in work.main_line]
        wanted = [name for name in wanted if blocked.isdisjoint(ancestors(run, [name]))]
        run = {name: run[name] for name in ancestors(run, wanted)}

        outputs = {
            f"{name}.nc": name
            for name, step in run.items()
            if step.do == "fit" and not step.is_off and name in steps
        }
        for file, given in work.outputs.items():
            if (
                (name := output_of(given)[0]) in run
                and not run[name].is_off
                and run[name].do == (steps | views)[name].do
            ):
                outputs[file] = given
        title = work.study.title
        page = Study(steps | linking | views, title, outputs, adaptive=True)
        return cls(page, Study(run, title, outputs), uploads | pinned_uploads)

    def formats(self) -> dict[str, str]:
        packed = {"study, script and uploads (.zip)": "zip"} if self.uploads else {}
        return packed | {"study file (.yaml)": "yaml", "Python (.py)": "py"}

    def as_file(self, stem: str, format: str) -> tuple[str, bytes]:
        texts = {"yaml": self.page.to_yaml, "py": self.shown.to_python}
        if format in texts:
            return f"{stem}.{format}", texts[format]().encode()
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in [
                *(self.as_file(stem, own) for own in texts),
                *self.uploads.items(),
            ]:
                archive.writestr(name, content)
        return f"{stem}.zip", packed.getvalue()


def _link_steps(work: Work, uploads: dict[str, bytes]) -> tuple[dict[str, Step], dict[str, bytes]]:
    """The steps that make the link and its pinned fit, and the uploads behind that fit."""
    link, steps, files = work.link, {}, {}
    colours = {label: dict(own) for label, own in link.colours.items() if len(own) <= _MOST_COLOURS}
    options: dict[str, Any] = {"selection": link.selection, "colours": colours, "dark": link.dark}
    if pin := work.pin:
        names = {name: f"pinned_{name.removeprefix('pinned_')}" for name in pin.steps}
        steps = {names[name]: step.rewired(names) for name, step in pin.steps.items()}
        for name, content in pin.files.items():
            file = pin.steps[name].using
            file = file if uploads.get(file, content) == content else f"pinned/{file}"
            steps[names[name]], files[file] = steps[names[name]].changed({"using": file}), content
        options["pinned"] = {"step": list(steps)[-1]}
    return steps | {"link": Step("link", options=options)}, files


def formats_of(thing: Any) -> dict[str, str]:
    """By label, the key of each writer that takes it."""
    if isinstance(thing, SavedWork):
        return thing.formats()
    able = [writer for writer in registry().plugins("writer").values() if writer.accepts(thing)]
    return {f"{w.key} ({w.suffixes[0] if w.suffixes else 'archive'})": w.key for w in able}


def as_file(thing: Any, stem: str, format: str, options: dict[str, Any]) -> tuple[str, bytes]:
    """A file name and its content. A folder, or several files, become one archive."""
    if isinstance(thing, SavedWork):
        return thing.as_file(stem, format)
    suffix = next(iter(registry().get("writer", format).suffixes), "")
    with tempfile.TemporaryDirectory(prefix="pdfframe-download-") as scratch:
        path = save(thing, Path(scratch, "files", stem + suffix), format, **options)
        if not path.is_file() or len(list(path.parent.iterdir())) > 1:
            folder, path = path.parent, Path(scratch, f"{stem}.zip")
            # The usual level is far slower over a set's digits, and gains little.
            with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                for file in sorted(folder.rglob("*")):
                    archive.write(file, file.relative_to(folder))
        return path.name, path.read_bytes()

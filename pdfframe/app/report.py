"""A whole study as one page that needs no server."""

import html
from collections.abc import Callable
from pathlib import Path
from typing import Any

import panel as pn

from ..datasets.io import save
from ..fitting.summary import summary
from ..framework.errors import FitError, InputError
from ..framework.files import check_writable
from ..framework.kinds import kind_of
from ..framework.plugin import Input
from ..framework.progress import progress
from ..framework.provenance import version_of
from ..framework.viewer import Link, Viewer
from ..study.graph import Study
from .layout import further_views

REPORT_FILE = "report.html"


class Report(Viewer):
    """The summary of each fit, the study's views (or else all that apply), and its file."""

    key = "report"
    title = "pdfframe report"
    study = Input(doc="The pf.Study.")

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._results, self._errors = _outcomes(self.study, lambda _: None)

    def _views(self) -> list[Viewer]:
        steps, results = self.study.graph, self._results
        if views := [result for result in results.values() if kind_of(result) == "view"]:
            return list(dict.fromkeys(views))
        link, found = Link(), further_views(steps, results, {}).values()
        return [step.changed({"link": link}).run(results) for step in found]

    def plot(self) -> Any:
        def text(tag: str, words: str) -> Any:
            markup = f"<{tag}>{html.escape(words)}</{tag}>"
            return pn.pane.HTML(markup, disable_math=True, sizing_mode="stretch_width")

        parts = [text("h1", self.study.title or self.title)]
        parts += [text("p", message) for message in self._errors]
        for name, result in self._results.items():
            if not self.study.adapted(name, self._results).is_off and kind_of(result) == "fit":
                parts += [text("h2", name), text("pre", summary(result))]
        for view in self._views():
            parts += [text("h2", view.title or view.key), view.__panel__()]
        parts += [
            text("h2", "To make this again"),
            text("p", f"Run this study with pdfframe {version_of('pdfframe')}."),
            text("pre", self.study.to_yaml()),
        ]
        return pn.Column(*parts, sizing_mode="stretch_width", max_width=1100, margin=(0, 20))


def _outcomes(study: Study, report: Callable[[int], None]) -> tuple[dict[str, Any], list[str]]:
    """The result of each step. An adaptive study goes on after an error, and lists it."""
    results: dict[str, Any] = {}
    errors = []
    for done, name in enumerate(study, 1):
        try:
            if results.keys() >= {*study.graph[name].needs}:
                results[name] = study[name]
        except (InputError, FitError) as error:
            if not study.adaptive:
                raise
            errors.append(str(error))
        report(done)
    return results, errors


def run_and_report(study: Study, folder: Path, overwrite: bool) -> list[Path]:
    """Compute every step, then write the outputs and the report."""
    study.check()
    if any(str(Path(file)).casefold() == REPORT_FILE for file in study.outputs):
        raise InputError(f"The name {REPORT_FILE} is kept for the report. Rename that output.")
    for file in (*study.outputs, REPORT_FILE):
        check_writable(folder / file, overwrite)
    with progress("Running the study", len(study.graph) + 2) as report:
        _outcomes(study, report)
        written = study.run(folder, overwrite)
        report(len(study.graph) + 1)
        return [*written, save(Report(study=study), folder / REPORT_FILE, overwrite=overwrite)]

"""Keeps a study's results up to date, in a thread of its own."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from contextvars import copy_context
from dataclasses import dataclass, field, replace
from typing import Any

from ..framework.errors import Cancelled, PdfframeError
from ..framework.kinds import MATRIX_KINDS, kind_of
from ..framework.progress import Update, monitor
from ..study.graph import Study
from ..study.steps import OFF, Step, ancestors

_REPORT_SECONDS = 0.3
_PREVIEW_SECONDS = 0.8
_TAKES = {
    "cut": ("measurements", *MATRIX_KINDS),
    "fit": ("measurements",),
    "compare": ("measurements",),
    "responses": ("fit",),
    "reduce": MATRIX_KINDS,
    "tour": MATRIX_KINDS,
}


@dataclass(frozen=True)
class State:
    """What the page shows. A new one replaces the last as a whole."""

    #: The steps behind the results, with those switched off that cannot take their input.
    steps: dict[str, Step] = field(default_factory=dict)
    #: The last good result of each step, and the steps for which that is the current one.
    results: dict[str, Any] = field(default_factory=dict)
    fresh: frozenset[str] = frozenset()
    #: Steps that wait for "Run".
    waiting: frozenset[str] = frozenset()
    errors: dict[str, str] = field(default_factory=dict)
    progress: Update | None = None
    previews: dict[str, Any] = field(default_factory=dict)

    def without(self, changed: set[str]) -> "State":
        """The state once these steps have changed: only their last results remain."""
        return replace(
            self,
            fresh=self.fresh - changed,
            waiting=self.waiting - changed,
            errors={name: text for name, text in self.errors.items() if name not in changed},
            previews={name: seen for name, seen in self.previews.items() if name not in changed},
        )


def message_of(error: Exception) -> str:
    """Plain words for the page. A fault in the program also goes to the server's log."""
    if isinstance(error, PdfframeError):
        return str(error)
    logging.getLogger("pdfframe").error("Unexpected error", exc_info=error)
    return f"{type(error).__name__}: {error}"


class Runner:
    """Computes the wanted steps after each change, and calls `notify()` when `state` is new."""

    def __init__(self, study: Study, notify: Callable[[], None]) -> None:
        self.study, self.state, self._notify = study, State(), notify
        self._wanted: list[str] = []
        # Steps are known here by their keys, so that a changed step starts afresh.
        self._approved: set[str] = set()
        self._stopped: set[str] = set()
        self._failed: dict[str, str] = {}
        self._passed_on: set[str] = set()
        self._running: tuple[str, str] | None = None
        self._changed, self._abort, self._closed = threading.Event(), False, False
        self._next_report = self._next_preview = 0.0
        # The steps that changed since the present pass began, and a lock for them and `state`.
        self._outdated: set[str] = set()
        self._lock = threading.Lock()
        study.watch(self._on_change)
        self.thread = threading.Thread(target=copy_context().run, args=[self._work], daemon=True)

    def want(self, names: Iterable[str]) -> None:
        self._wanted = list(names)
        self._changed.set()

    def approve(self, names: Iterable[str]) -> None:
        """Let these steps run as they now are, though they are slow, were stopped or failed."""
        keys = {self.study.key(name) for name in names}
        self._approved, self._stopped = self._approved | keys, self._stopped - keys
        self._failed = {key: text for key, text in self._failed.items() if key not in keys}
        self._changed.set()

    def cancel(self) -> None:
        if running := self._running:
            self._stopped = self._stopped | {running[1]}
            self._abort = True

    def close(self) -> None:
        self._closed = self._abort = True
        self._changed.set()

    def _on_change(self, names: set[str]) -> None:
        with self._lock:
            self._outdated |= names
            self.state = self.state.without(names)
        self._changed.set()
        if (running := self._running) and running[0] in names:
            self._abort = True

    def _work(self) -> None:
        while self._changed.wait() and not self._closed:
            self._changed.clear()
            try:
                with monitor(self._on_progress):
                    self._pass()
            except Cancelled:
                self._changed.set()
        self.state = State()

    def _pass(self) -> None:
        with self._lock:
            asked, self._outdated = self.study.snapshot(), set()
        study, wanted = asked.snapshot(), ancestors(asked.graph, self._wanted)
        self._next_report = self._next_preview = time.monotonic() + _REPORT_SECONDS
        self._draft = State(study.graph, self.state.results)
        for name, step in asked.graph.items():
            key, draft = asked.key(name), self._draft
            try:
                source = step.input
                if source in draft.fresh and not _takes(step, draft.results[source]):
                    study.set(name, using=OFF)
                    step, draft = study.graph[name], replace(draft, steps=study.graph)
                elif source in draft.fresh and not step.is_off and name in self._passed_on:
                    # It only handed on its input, which is no last result of its own.
                    results = {k: v for k, v in draft.results.items() if k != name}
                    draft = replace(draft, results=results)
                if not draft.fresh.issuperset(step.needs):
                    pass
                elif key in self._failed:
                    draft = replace(draft, errors={**draft.errors, name: self._failed[key]})
                elif self._held(step, key) and not study.ready(name):
                    draft = replace(draft, waiting=draft.waiting | {name})
                elif name in wanted or study.ready(name) or step.is_off:
                    results = {**draft.results, name: self._compute(study, name, key)}
                    draft = replace(draft, results=results, fresh=draft.fresh | {name})
                    (self._passed_on.add if step.is_off else self._passed_on.discard)(name)
            except Cancelled:
                raise
            except Exception as error:
                self._failed[key] = message_of(error)
                draft = replace(draft, errors={**draft.errors, name: self._failed[key]})
            self._draft = draft
        self._publish(self._draft)

    def _held(self, step: Step, key: str) -> bool:
        return key in self._stopped or (_is_slow(step) and key not in self._approved)

    def _compute(self, study: Study, name: str, key: str) -> Any:
        self._abort, self._running = False, (name, key)
        try:
            if self._changed.is_set() or self._closed:
                raise Cancelled
            if not study.ready(name):
                if _is_slow(study.graph[name]):
                    self._next_report = 0
                self._on_progress(Update(f"Computing {name.replace('_', ' ')}", 0, None))
            return study[name]
        finally:
            self._running = None

    def _on_progress(self, update: Update) -> None:
        if self._abort:
            raise Cancelled
        now, previews = time.monotonic(), self.state.previews
        due = update.preview is not None and now >= self._next_preview
        if due and update.preview and self._running:
            previews = {self._running[0]: update.preview()}
            self._next_preview = time.monotonic() + _PREVIEW_SECONDS
        if due or now >= self._next_report:
            self._next_report = now + _REPORT_SECONDS
            shown = {name: v for name, v in previews.items() if name not in self._draft.fresh}
            progress = replace(update, preview=None)
            self._publish(replace(self._draft, progress=progress, previews=shown))

    def _publish(self, state: State) -> None:
        # After a change, another pass follows; what this one ended with is already out of date.
        if not self._closed and (state.progress or not self._changed.is_set()):
            with self._lock:
                self.state = state.without(self._outdated)
            self._notify()


def _is_slow(step: Step) -> bool:
    return getattr(step.plugin, "slow", False)


def _takes(step: Step, source: Any) -> bool:
    if step.do == "analyse" and not step.is_off:
        return source is not None and step.plugin.accepts(source)
    return step.is_off or kind_of(source) in _TAKES[step.do]

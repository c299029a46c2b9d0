"""Keeps a study's results up to date in the background, for the app and for dashboards."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from contextvars import copy_context
from dataclasses import dataclass, field, replace
from typing import Any

import param

from ..framework.errors import Cancelled, PdfframeError
from ..framework.progress import Update, monitor
from ..framework.registry import registry, using_registry
from .steps import Step, ancestors

_REPORT_SECONDS = 0.3
_PREVIEW_SECONDS = 0.8
_POLL_SECONDS = 0.05
_SLOW_RESULTS_KEPT = 10


@dataclass(frozen=True, eq=False)
class State:
    """All that is known of a study at one moment. A new one replaces the last as a whole."""

    #: The steps as they are run, which in an adaptive study depends on their inputs.
    steps: dict[str, Step] = field(default_factory=dict)
    keys: dict[str, str] = field(default_factory=dict)
    #: The last good result of each step, and the steps for which that is the current one.
    results: dict[str, Any] = field(default_factory=dict)
    fresh: frozenset[str] = frozenset()
    #: Steps that wait to be approved.
    waiting: frozenset[str] = frozenset()
    errors: dict[str, Exception] = field(default_factory=dict)
    progress: Update | None = None
    previews: dict[str, Any] = field(default_factory=dict)

    def without(self, changed: set[str]) -> "State":
        """The state once these steps have changed: only their last results remain."""
        return replace(
            self,
            fresh=self.fresh - changed,
            waiting=self.waiting - changed,
            errors={name: error for name, error in self.errors.items() if name not in changed},
            previews={name: seen for name, seen in self.previews.items() if name not in changed},
        )


class Runner(param.Parameterized):
    """Computes the wanted steps after each change. Its thread lives only while there is work."""

    state = param.Parameter(State(), instantiate=False, doc="Set from the runner's thread.")

    def __init__(self, study: Any, slow_steps_wait: bool = True) -> None:
        super().__init__()
        self.study, self._slow_steps_wait, self._registry = study, slow_steps_wait, registry()
        # Guards `state` and all that follows, up to what belongs to the thread alone.
        self._lock = threading.RLock()
        self._asked, self._wanted = study.snapshot(), list[str]()
        # Steps are known here by their keys, so that a changed step starts afresh.
        self._approved: set[str] = set()
        self._stopped: set[str] = set()
        self._failed: dict[str, Exception] = {}
        self._running: tuple[str, str] | None = None
        self._outdated: set[str] = set()
        self._due = self._abort = self.busy = False

        self._draft = State()
        self._passed_on: set[str] = set()
        self._slow_results: deque[Any] = deque(maxlen=_SLOW_RESULTS_KEPT)
        self._next_report = self._next_preview = 0.0
        study.watch(self._on_change)

    def want(self, names: Iterable[str]) -> None:
        with self._lock:
            self._wanted = list(names)
            self._wake()

    def approve(self, names: Iterable[str]) -> None:
        """Let these steps run as they now are, though they are slow, were stopped or failed."""
        present = self.study.keys()
        keys = {present[name] for name in names}
        with self._lock:
            self._approved |= keys
            self._stopped -= keys
            self._failed = {key: error for key, error in self._failed.items() if key not in keys}
            self._wake()

    def cancel(self) -> None:
        """Stop the running step, which then waits to be approved."""
        with self._lock:
            if self._running:
                self._stopped.add(self._running[1])
                self._abort = True

    def rx(self, name: str) -> Any:
        """The step's last good result, or its error, as a `param.rx`."""
        latest = param.rx([self.study[name]])

        def show(event: Any) -> None:
            state = event.new
            found = state.errors.get(name, state.results.get(name))
            if (name in state.fresh or name in state.errors) and found is not latest.rx.value[0]:
                latest.rx.value = [found]

        self.param.watch(show, "state")
        self.want([*self._wanted, name])
        return latest.rx.pipe(_result_in)

    def _on_change(self, names: set[str]) -> None:
        with self._lock:
            self._asked = self.study.snapshot()
            self._outdated |= names
            self._abort |= self._running is not None and self._running[0] in names
            self.state = self.state.without(names)
            self._wake()

    def _wake(self) -> None:
        self._due = True
        if not self.busy:
            self.busy = True
            threading.Thread(target=self._work, daemon=True).start()

    def _work(self) -> None:
        with using_registry(self._registry), monitor(self._on_progress):
            while True:
                with self._lock:
                    if not self._due:
                        self.busy = False
                        return
                    self._due, self._outdated = False, set()
                    study, wanted = self._asked, self._wanted
                try:
                    self._pass(study, ancestors(study.graph, wanted))
                except Cancelled:
                    with self._lock:
                        self._due = True

    def _pass(self, study: Any, wanted: list[str]) -> None:
        keys, steps = study.keys(), study.graph
        with self._lock:
            self._failed = {key: self._failed[key] for key in keys.values() if key in self._failed}
            results = {name: v for name, v in self.state.results.items() if name in steps}
        self._next_report = self._next_preview = time.monotonic() + _REPORT_SECONDS
        steps = {name: study.adapted(name, results) for name in steps}
        self._draft = State(steps, keys, results)
        for name in steps:
            self._advance(study, name, name in wanted)
        self._publish(self._draft)

    def _advance(self, study: Any, name: str, wanted: bool) -> None:
        draft = self._draft
        step, key = study.adapted(name, draft.results), draft.keys[name]
        asked = study.graph[name]
        if name in self._passed_on and asked.input in draft.fresh and not step.is_off:
            # It only handed on its input, which is no last result of its own.
            draft = replace(draft, results={k: v for k, v in draft.results.items() if k != name})
        self._draft = draft = replace(draft, steps=draft.steps | {name: step})
        if not draft.fresh.issuperset(asked.needs):
            return
        with self._lock:
            error = self._failed.get(key)
            unapproved = step.is_slow and self._slow_steps_wait and key not in self._approved
            held = unapproved or key in self._stopped
        ready = study.ready(name, key)
        if error is None and held and not ready:
            self._draft = replace(draft, waiting=draft.waiting | {name})
        elif error is None and (wanted or ready or step.is_off):
            try:
                results = draft.results | {name: self._compute(study, name, ready)}
                self._draft = replace(draft, results=results, fresh=draft.fresh | {name})
                (self._passed_on.add if step.is_off else self._passed_on.discard)(name)
            except Cancelled:
                raise
            except Exception as raised:
                if not isinstance(raised, PdfframeError):
                    logging.getLogger("pdfframe").exception("Unexpected error")
                with self._lock:
                    error = self._failed[key] = raised.with_traceback(None)
        if error is not None:
            self._draft = replace(draft, errors=draft.errors | {name: error})

    def _compute(self, study: Any, name: str, ready: bool) -> Any:
        step, keys = self._draft.steps[name], self._draft.keys
        if ready:
            return study.result(name, keys)
        with self._lock:
            if self._due:
                raise Cancelled
            self._abort, self._running = False, (name, keys[name])
        try:
            self._next_report = 0 if step.is_slow else self._next_report
            label = f"{'Loading' if step.do == 'load' else 'Computing'} {name.replace('_', ' ')}"
            self._on_progress(Update(label, 0, None))
            if step.do == "load":
                return self._abandonable(lambda: study.result(name, keys), label)
            result = study.result(name, keys)
            self._slow_results.extend([result] * step.is_slow)
            return result
        finally:
            with self._lock:
                self._running = None

    def _abandonable(self, work: Callable[[], Any], label: str) -> Any:
        """A download may hang between two reports, so it runs in a thread that can be left."""
        future: Future[Any] = Future()
        updates, left = [Update(label, 0, None)], threading.Event()

        def listen(update: Update) -> None:
            if left.is_set():
                raise Cancelled
            updates[0] = update

        def run() -> None:
            try:
                with monitor(listen):
                    future.set_result(work())
            except Exception as error:
                future.set_exception(error)

        threading.Thread(target=copy_context().run, args=[run], daemon=True).start()
        try:
            while not wait([future], _POLL_SECONDS).done:
                self._on_progress(updates[0])
            return future.result()
        finally:
            left.set()

    def _on_progress(self, update: Update) -> None:
        with self._lock:
            if self._abort:
                raise Cancelled
            running, previews = self._running, self.state.previews
        now = time.monotonic()
        due = update.preview is not None and now >= self._next_preview
        if due and update.preview and running:
            previews = {running[0]: update.preview()}
            self._next_preview = time.monotonic() + _PREVIEW_SECONDS
        if due or now >= self._next_report:
            self._next_report = now + _REPORT_SECONDS
            shown = {name: v for name, v in previews.items() if running and name == running[0]}
            progress = replace(update, preview=None)
            self._publish(replace(self._draft, progress=progress, previews=shown))

    def _publish(self, state: State) -> None:
        with self._lock:
            # After a change, another pass follows; what this one ended with is already out of date.
            if state.progress or not self._due:
                self.state = state.without(self._outdated)


def _result_in(latest: list[Any]) -> Any:
    if isinstance(latest[0], Exception):
        raise latest[0]
    return latest[0]

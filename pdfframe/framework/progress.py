"""Progress and cancellation of long work."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

_QUIET_SECONDS = 1.0


@dataclass(frozen=True)
class Update:
    """One report from running work. `preview`, if given, builds the result so far."""

    label: str
    done: float
    total: float | None
    preview: Callable[[], Any] | None = None


_listener: ContextVar[Callable[[Update], None] | None] = ContextVar("listener", default=None)


@contextmanager
def monitor(listener: Callable[[Update], None]) -> Iterator[None]:
    """Send progress in this block to `listener`, which may raise `pf.Cancelled` to stop it."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def progress(label: str, total: float | None = None) -> Iterator[Callable[..., None]]:
    """Yield `report(done, preview=None)`. Work can be cancelled wherever it reports.

    With no monitor, a bar appears in a terminal or notebook once the work has lasted a second.
    """
    outer = _listener.get()
    bar = _Bar()
    listener = outer or bar

    def report(done: float, preview: Callable[[], Any] | None = None) -> None:
        listener(Update(label, done, total, preview))

    try:
        with monitor(listener):
            report(0)
            yield report
    finally:
        bar.close()


class _Bar:
    """Made late, as most work is over before a bar is due."""

    def __init__(self) -> None:
        self._due = time.monotonic() + _QUIET_SECONDS
        self._bar: Any = None

    def __call__(self, update: Update) -> None:
        watched = sys.stderr and (sys.stderr.isatty() or "ipykernel" in sys.modules)
        if not watched or time.monotonic() < self._due:
            return
        label = "".join(filter(str.isprintable, update.label))[:48]
        if self._bar is None:
            from tqdm import tqdm

            layout = "{desc} {bar:24} {percentage:3.0f}%"
            self._bar = tqdm(None, label, 1, leave=False, miniters=0, bar_format=layout)
        self._bar.set_description_str(label, refresh=False)
        share = min(update.done / update.total, 1) if update.total else 0
        self._bar.update(share - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

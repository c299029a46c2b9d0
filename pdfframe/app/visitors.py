"""Keeps each visitor's work for a while after the page has gone, under a secret token."""

import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass

from .work import Work

KEPT_MINUTES = 60
MOST_KEPT = 30


@dataclass
class _Entry:
    work: Work
    #: Tells the page that shows the work to let go of it; None while there is no such page.
    dismiss: Callable[[], None] | None
    expiry: threading.Timer | None = None


class Visitors:
    """One page at a time shows a piece of work. The latest to ask for it gets it."""

    def __init__(self) -> None:
        self._entries: dict[str, _Entry] = {}
        self._lock = threading.RLock()

    def enter(
        self, token: str, new: Callable[[], Work], dismiss: Callable[[], None]
    ) -> tuple[str, Work]:
        """The token's work, or else new work under a new token."""
        with self._lock:
            if (entry := self._entries.get(token)) is None:
                token, entry = secrets.token_urlsafe(32), _Entry(new(), None)
            if entry.dismiss:
                entry.dismiss()
            if entry.expiry:
                entry.expiry.cancel()
            self._entries[token] = _Entry(entry.work, dismiss)
            return token, entry.work

    def leave(self, token: str) -> None:
        """The page has gone: stop the work, and start the clock."""
        with self._lock:
            work = self._entries.pop(token).work
            work.runner.want([])
            work.runner.cancel()
            expiry = threading.Timer(60 * KEPT_MINUTES, self._forget, [token])
            expiry.daemon = True
            self._entries[token] = _Entry(work, None, expiry)
            expiry.start()
            left = [other for other, entry in self._entries.items() if entry.expiry]
            # Work in which nothing was changed goes first, and then the oldest.
            left.sort(key=lambda other: bool(self._entries[other].work.past))
            for other in left[:-MOST_KEPT]:
                self._forget(other)

    def _forget(self, token: str) -> None:
        with self._lock:
            if (entry := self._entries.get(token)) and entry.expiry:
                entry.expiry.cancel()
                del self._entries[token]


visitors = Visitors()

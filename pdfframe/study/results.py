"""The results that a study keeps, by key. Visitors of one server may share them."""

import threading
import weakref
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable
from typing import Any

import xarray as xr

from ..framework.progress import progress
from ..framework.registry import registry

_KEPT_PER_STEP = 3
_POLL_SECONDS = 0.05

# A shared result lives as long as any study keeps it.
_shared: weakref.WeakValueDictionary[Hashable, xr.Dataset] = weakref.WeakValueDictionary()
_turns: weakref.WeakValueDictionary[Hashable, Any] = weakref.WeakValueDictionary()
_lock = threading.Lock()


class Results:
    """The last few results of each step. Those of one `scope` make each dataset only once."""

    def __init__(self, scope: Hashable = None) -> None:
        self._scope = scope
        self._kept: dict[str, OrderedDict[str, tuple[Any, Any]]] = {}

    def has(self, name: str, key: str) -> bool:
        with _lock:
            return key in self._kept.get(name, ())

    def get(self, name: str, key: str, make: Callable[[], Any], steps: Any) -> Any:
        """Objects in `steps` are known by their address, so they must outlive the result."""
        with _lock:
            kept = self._kept.setdefault(name, OrderedDict())
            if key in kept:
                kept.move_to_end(key)
                return kept[key][0]
        result = make() if self._scope is None else _once((self._scope, key), make, steps)
        with _lock:
            kept[key] = result, steps
            while len(kept) > _KEPT_PER_STEP:
                kept.popitem(last=False)
        return result

    def keep_only(self, names: Iterable[str]) -> None:
        with _lock:
            self._kept = {name: self._kept[name] for name in names if name in self._kept}


def _once(key: Hashable, make: Callable[[], Any], steps: Any) -> Any:
    key = registry(), key
    with _lock:
        turn = _turns.setdefault(key, threading.Lock())
    if not turn.acquire(blocking=False):
        with progress("Computing") as report:
            while not turn.acquire(timeout=_POLL_SECONDS):
                report(0)
    try:
        if (result := _shared.get(key)) is None and isinstance(result := make(), xr.Dataset):
            _shared[key] = result
            weakref.finalize(result, id, steps)
        return result
    finally:
        turn.release()

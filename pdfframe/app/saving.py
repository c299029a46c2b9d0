"""The dialog through which anything on the page is downloaded."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..datasets.cuts import cut
from ..framework.errors import InputError
from ..framework.kinds import kind_of
from ..framework.registry import registry
from ..study.runner import State
from .browser.form import tag
from .cards import Card
from .controls.fields import button, folded, labelled, notice, select, text_box
from .export import SavedWork, as_file, formats_of
from .work import Work

_STUDY = "The study on screen"
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_+-]{0,99}")


@dataclass(frozen=True)
class _Offer:
    stem: str
    get: Callable[[], Any]
    current: bool = True


class SaveDialog:
    """Follows the state while it is open. `later` is as for an upload; `send` takes the file."""

    def __init__(self, work: Work, cards: dict[str, Card], later: Callable, send: Callable) -> None:
        self._work, self._cards, self._later, self._send = work, cards, later, send
        self._what, self._format, self._stem = _STUDY, "", ""
        self._options: dict[str, Any] = {}
        self._busy = self.done = False

    def _offers(self, state: State) -> dict[str, _Offer]:
        work, cards = self._work, list(self._cards.values())
        offers = {_STUDY: _Offer("study", lambda: SavedWork.of(work, cards, state))}
        hidden = work.layout.hidden(state.steps)
        for name, step in state.steps.items():
            result, current = state.results.get(name), name in state.fresh
            if name in hidden or step.is_off or result is None or not kind_of(result):
                continue
            offers[f"Result: {name}"] = _Offer(name, partial(state.results.get, name), current)
            divisible = name in work.main_line and kind_of(result) != "fit"
            if divisible and (chosen := work.selected_in(result)):
                selected = partial(cut, result, points=chosen)
                offers[f"Selection: {name}"] = _Offer(f"selected {name}", selected, current)
        for card in (card for card in cards if card.viewer is not None):
            figure = partial(_caught_up, card, state)
            offers[f"Figure: {card.title}"] = _Offer(card.title, figure, card.is_current(state))
        return offers

    def describe(self, state: State) -> list[Any]:
        offers = self._offers(state)
        offer = offers.get(self._what, offers[_STUDY])
        thing = offer.get()
        formats = formats_of(thing)
        format = (
            self._format if self._format in formats.values() else next(iter(formats.values()), "")
        )
        stem = (
            self._stem or re.sub(r"[^A-Za-z0-9]+", "_", offer.stem).strip("_").lower() or "result"
        )
        titles = {
            title + ("" if o.current else " (out of date)"): title for title, o in offers.items()
        }
        what = select("What", titles, self._what if self._what in offers else _STUDY, self._choose)
        writer = registry().plugins("writer").get(format)
        declared = writer.declared() if writer else {}
        options = {name: value for name, value in self._options.items() if name in declared}
        controls = tag(
            "div.fields",
            labelled("What", what, wide=True),
            labelled(
                "Format",
                select("Format", formats, format, partial(setattr, self, "_format")),
                wide=True,
            ),
            labelled(
                "Name",
                text_box("Name", stem, self._rename),
                "Of the file, and of an LHAPDF set.",
                True,
            ),
            *folded(declared, options, self._options.__setitem__, 0),
            style="width: 282px",
        )
        make = partial(as_file, thing, stem, format, options)
        download = button(
            "Download", partial(self._download, make), "main", disabled=self._busy or not format
        )
        return ["Save", [controls, self._busy and notice("Writing the file…")], [download]]

    def _choose(self, title: str) -> None:
        self._what, self._stem = title, ""

    def _rename(self, text: str) -> None:
        if not _NAME.fullmatch(str(text).strip()):
            raise InputError("A name has only letters, digits, _, + and -.")
        self._stem = str(text).strip()

    def _download(self, make: Callable[[], tuple[str, bytes]]) -> None:
        def deliver(outcome: Any) -> None:
            self._busy = False
            if isinstance(outcome, Exception):
                raise outcome
            self._send(*outcome)

        self._busy = True
        self._later(make, deliver)


def _caught_up(card: Card, state: State) -> Any:
    """The viewer of a card whose tab may have been closed since the last change."""
    card.refresh(state)
    return card.viewer

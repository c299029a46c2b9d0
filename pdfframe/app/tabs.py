"""The page's tabs: cards by section, under the controls of the steps that they alone need."""

from functools import partial
from typing import Any

from ..study.runner import State
from ..study.steps import ancestors
from .browser.box import Box
from .browser.form import Tag, tag
from .cards import Card
from .controls.fields import button
from .controls.sidebar import Controls
from .layout import further_views, tab_of
from .messages import title_of
from .work import Work


class Tabs:
    """A tab is built when it is first opened. `page` is the workbench."""

    def __init__(self, work: Work, controls: Controls, page: Any) -> None:
        self._work, self._controls, self._page = work, controls, page
        self.cards = {name: Card(name, s, work, page) for name, s in work.layout.views.items()}
        self._strips: dict[tuple[str, str], Any] = {}
        self._pages: dict[str, Any] = {}
        self._titles: list[str] = []
        self._searched: list[Any] = []
        self._undrawn: list[Card] = []
        #: The steps that the open tab's views take.
        self.needed: list[str] | None = None
        self.panel = Box(sizing_mode="stretch_both", margin=0, styles={"overflow-y": "auto"})

    def bar(self) -> Tag:
        def tab(title: str) -> Tag:
            selected = str(title == self._work.tab).lower()
            return button(title, partial(self.open, title), role="tab", aria_selected=selected)

        return tag("div", *map(tab, self._titles), role="tablist", key="tabs")

    def open(self, title: str) -> None:
        self._work.tab = title

    def show_pinned(self) -> None:
        """Open the tab of the first view that compares with a pinned fit."""
        for card in self.cards.values():
            if "pinned" in card.kind.follows:
                return self.open(tab_of(card.step))

    def refresh(self, state: State) -> None:
        self._discover(state)
        applying = [card for card in self.cards.values() if card.applies(state)]
        self._titles = list(dict.fromkeys(tab_of(card.step) for card in applying))
        if self._titles and self._work.tab not in self._titles:
            self._work.tab = self._titles[0]
        own = [card for card in self.cards.values() if tab_of(card.step) == self._work.tab]
        if (needed := [name for card in own for name in card.step.needs]) != self.needed:
            self.needed = needed
            self._work.want(needed)
        # Drawn before they join the page, as each change to the page walks all its models.
        for card in self.cards.values():
            if card not in applying:
                card.clear()
        self._undrawn = [card for card in own if card in applying and card.can_begin(state)]
        for card in own:
            if card in self._undrawn:
                card.state = state
            elif card in applying:
                card.refresh(state)
        self._lay_out(own, applying)
        # The browser paints the frames, and then the first picture, while the rest are made.
        for count in (1, len(own))[: len(self._undrawn)]:
            self._page.soon(partial(self._draw, count))

    def _draw(self, count: int) -> None:
        """From the latest refresh, which may have come since this was asked for."""
        cards, self._undrawn = self._undrawn[:count], self._undrawn[count:]
        if cards:
            with self._page.frozen():
                for card in cards:
                    card.refresh(card.state)

    def _discover(self, state: State) -> None:
        work = self._work
        hidden = work.layout.hidden(state.steps)
        known = {n: state.results[n] for n in sorted(state.fresh - hidden)} | state.previews
        if list(map(id, known.values())) == list(map(id, self._searched)):
            return
        self._searched = list(known.values())
        for name, step in further_views(state.steps, known, work.layout.views).items():
            card = self.cards.get(name)
            if card is None or (card.step != step and not card.applies(state)):
                if card is not None:
                    card.clear()
                self.cards[name] = Card(name, step, work, self._page)

    def _lay_out(self, cards: list[Card], applying: list[Card]) -> None:
        work, parts = self._work, dict[str, Any]()
        for card in cards:
            for name in ancestors(work.layout.computing, card.step.needs):
                place = work.tab, name
                if name not in work.main_line and card in applying and place not in self._strips:
                    strip = self._page.form(partial(self._strip, name), styles={"flex": "1 1 100%"})
                    self._strips[place] = strip.panel
                # Controls outlive their card, or a choice that hid it could not be undone.
                if place in self._strips:
                    parts.setdefault(name, self._strips[place])
            if card in applying:
                parts[card.name] = card.panel
        # All at once and empty, since one more would make the browser draw the others again.
        for title in (title for title in self._titles if title not in self._pages):
            self._pages[title] = Box(sizing_mode="stretch_width", margin=0)
        _fill(self.panel, list(self._pages.values()))
        for title, page in self._pages.items():
            page.styles = {"display": "flex" if title == work.tab else "none", "flex-wrap": "wrap"}
            if title == work.tab:
                _fill(page, list(parts.values()))

    def _strip(self, name: str, state: State) -> Tag:
        """A step's controls within a tab, with its own Run button."""
        controls = [] if self._is_spare(name, state) else self._controls.of(name, state, True)
        run = name in state.waiting and button(
            "Run", partial(self._work.runner.approve, [name]), "main"
        )
        if not (controls or run):
            return tag("div")
        return tag(f"div.fields.strip.step-{name}", tag("h2", title_of(name)), run, *controls)

    def _is_spare(self, name: str, state: State) -> bool:
        """A load that is off, and that only analyses take, shows when one of them fails."""
        steps = self._work.study.graph
        users = [other for other, step in steps.items() if name in step.needs]
        unset = name in steps and steps[name].do == "load" and steps[name].is_off
        viewed = any(name in card.step.needs for card in self.cards.values())
        return unset and not viewed and state.errors.keys().isdisjoint(users)

    def close(self) -> None:
        for card in self.cards.values():
            card.close()


def _fill(box: Box, parts: list[Any]) -> None:
    if list(map(id, box.parts)) != list(map(id, parts)):
        box.parts = parts

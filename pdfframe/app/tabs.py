"""The page's tabs: cards by section, under the controls of steps that only that tab needs."""

from collections.abc import Callable
from typing import Any

import panel as pn
import panel_material_ui as mui

from ..framework.viewer import Link
from ..study.steps import Step, ancestors
from .cards import Card
from .plan import further_views, section_of
from .runner import Runner, State
from .widgets import Text, button, error_text, flow


class Tabs:
    """`controls(name)` makes a step's widgets. `homes` gives each step's tab, if it has one."""

    def __init__(
        self,
        runner: Runner,
        link: Link,
        views: dict[str, Step],
        homes: dict[str, str | None],
        controls: Callable[[str], Any],
    ) -> None:
        self._runner, self._link, self._views = runner, link, views
        self._homes, self._controls = homes, controls
        self.cards = {name: Card(step, link) for name, step in views.items()}
        self._strips: dict[str, _Strip] = {}
        self._pages: dict[str, Any] = {}
        self._sections: list[str] = []
        self.active = next(map(section_of, views.values()), "")
        self._bar = mui.TabMenu(items=[], margin=0, sizing_mode="stretch_width")
        self._bar.param.watch(lambda event: self._on_click(event.new), "active")
        self._holder = pn.Column(sizing_mode="stretch_width", margin=0)
        self.panel = pn.Column(self._bar, self._holder, sizing_mode="stretch_width", margin=0)
        self._ask()

    def _ask(self) -> None:
        line = [name for name, home in self._homes.items() if home is None]
        open_cards = [card for card in self.cards.values() if section_of(card.step) == self.active]
        self._runner.want([*line, *(name for card in open_cards for name in card.step.needs)])

    def _on_click(self, index: int | None) -> None:
        if index is not None and index < len(self._sections):
            self.open(self._sections[index])

    def open(self, section: str) -> None:
        if section != self.active and section in self._sections:
            self.active = section
            self._ask()
            with pn.io.hold():
                self.refresh(self._runner.state)

    def refresh(self, state: State) -> None:
        self._discover(state)
        applying = {name: card for name, card in self.cards.items() if card.applies(state)}
        self._sections = list(dict.fromkeys(section_of(card.step) for card in applying.values()))
        if self._sections and self.active not in self._sections:
            self.active = self._sections[0]
            self._ask()
        items = [{"label": section} for section in self._sections]
        index = self._sections.index(self.active) if self._sections else None
        if items != self._bar.items:
            # The bar checks `active` against the items it had before.
            self._bar.param.update(items=items, active=None)
        self._bar.active = index
        for name in self.cards.keys() - applying.keys():
            self.cards[name].hide()
        cards = [card for card in applying.values() if section_of(card.step) == self.active]
        # Drawn before they join the page, as each change to the page walks all its models.
        for card in cards:
            card.refresh(state)
        self._lay_out(cards, state)

    def _discover(self, state: State) -> None:
        known = {name: state.results[name] for name in state.fresh} | state.previews
        for name, step in further_views(state.steps, known, self._views).items():
            card = self.cards.get(name)
            if card is None or (card.step != step and not card.applies(state)):
                if card is not None:
                    card.hide()
                self.cards[name] = Card(step, self._link)

    def _lay_out(self, cards: list[Card], state: State) -> None:
        placed: dict[str, Any] = {}
        for number, card in enumerate(self.cards.values()):
            for name in self._behind(card):
                # Controls outlive their card, or a choice that hid it could not be undone.
                if name not in placed and (card in cards or name in self._strips):
                    if name not in self._strips:
                        self._strips[name] = _Strip(name, self._controls(name), self._runner)
                    placed[name] = self._strips[name].refresh(state)
            if card in cards:
                placed[f"card {number}"] = card.panel
        if self.active not in self._pages:
            self._pages[self.active] = flow(*placed.values())
            self._holder.append(self._pages[self.active])
        for section, page in self._pages.items():
            page.visible = section == self.active
            if page.visible and list(map(id, page.objects)) != list(map(id, placed.values())):
                page.objects = list(placed.values())

    def _behind(self, card: Card) -> list[str]:
        own = {name for name, home in self._homes.items() if home == self.active}
        return [
            name for name in ancestors(self._runner.study.graph, card.step.needs) if name in own
        ]

    def drawn(self) -> list[Card]:
        """The cards that have a picture. Those in closed tabs first catch up, where they can."""
        for card in self.cards.values():
            if card.viewer is not None:
                card.refresh(self._runner.state)
        return [card for card in self.cards.values() if card.viewer is not None]

    def close(self) -> None:
        for card in self.cards.values():
            card.close()


class _Strip:
    """A step's controls within a tab, with its own Run button and its own error."""

    def __init__(self, name: str, controls: Any, runner: Runner) -> None:
        self._name, self._study, self._error = name, runner.study, error_text()
        self._has_controls = controls is not None and any(
            isinstance(part, pn.widgets.WidgetBase) for part in controls.objects
        )
        self._run = button(
            "Run", lambda: runner.approve([name]), variant="contained", margin=(10, 5)
        )
        title = Text(
            title_of(name), "font-size: 16px; font-weight: 500", "heading", margin=(14, 12, 0, 5)
        )
        self._panel = pn.Column(
            pn.Row(title.pane, self._run, controls or flow(), sizing_mode="stretch_width"),
            self._error.pane,
            css_classes=["step", f"step-{name}"],
            margin=(4, 12, 0, 12),
            styles={"flex": "1 1 100%"},
        )

    def refresh(self, state: State) -> Any:
        step = state.steps.get(self._name)
        bypassed = step is not None and step.is_off and not self._study.graph[self._name].is_off
        self._run.visible = self._name in state.waiting
        self._error.show(state.errors.get(self._name, ""))
        useful = self._has_controls or self._run.visible or self._error.pane.visible
        self._panel.visible = useful and not bypassed and not self._is_spare(state)
        return self._panel

    def _is_spare(self, state: State) -> bool:
        """A load that is off, and that only analyses take, shows when one of them fails."""
        steps = self._study.graph
        users = [name for name, step in steps.items() if self._name in step.needs]
        unset = steps[self._name].do == "load" and steps[self._name].is_off
        return unset and bool(users) and state.errors.keys().isdisjoint(users)


def title_of(name: str) -> str:
    words = name.replace("_", " ")
    return (
        words
        if words[:2] != words[:2].lower() or "-" in words[:2]
        else words[0].upper() + words[1:]
    )

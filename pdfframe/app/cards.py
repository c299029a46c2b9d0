"""One view on the page: its title, its options and its picture."""

from typing import Any

import panel as pn

from ..framework.kinds import kind_of
from ..framework.option_text import settable
from ..framework.verbs import view
from ..framework.viewer import Link, Viewer
from ..study.steps import Step, ancestors
from .runner import State, message_of
from .widgets import Text, error_text, flow, folded, shown_options

_ALWAYS_SHOWN = 3
_FILL = {"sizing_mode": "stretch_width", "margin": 0}


def _why(state: State, needed: list[str]) -> str:
    """Why there is nothing to show yet."""
    behind = ancestors(state.steps, needed)
    if state.errors.keys() & behind:
        return "no result"
    return "waits for Run" if state.waiting.intersection(behind) else "working…"


class Card:
    """Draws only while its tab is open, and keeps its last picture while that is out of date."""

    def __init__(self, step: Step, link: Link) -> None:
        self.step, self._link = step, link
        self.kind = step.plugin
        self.title = self.kind.title or self.kind.key
        self.viewer: Viewer | None = None
        #: Whether the picture was that of the present results at the last `refresh`.
        self.current = False
        self._inputs: dict[str, Any] = {}
        self._choices: Any = None
        self._panel: Any = None

    def applies(self, state: State) -> bool:
        """False once it is known that the viewer cannot show its step's result."""
        source = self.step.input
        if source not in state.fresh and source not in state.previews:
            return source not in state.results or self._accepts(state.results[source])
        return self._accepts(state.previews.get(source, state.results.get(source)))

    def _accepts(self, data: Any) -> bool:
        return kind_of(data) is not None and self.kind.accepts(data)

    @property
    def panel(self) -> Any:
        if self._panel is None:
            self._build()
        return self._panel

    def _build(self) -> None:
        self._mark = Text(style="color: #d55e00; font-weight: 500", role="status", align="center")
        self._error, self._body = error_text(), pn.Column(**_FILL)
        title = Text(self.title, "font-size: 16px; font-weight: 500", "heading", align="center")
        self._first, self._rest = flow(), pn.Column(**_FILL)
        self._first.justify_content = "flex-end"
        self._panel = pn.Column(
            pn.Row(title.pane, self._mark.pane, self._first, **_FILL),
            self._rest,
            self._error.pane,
            self._body,
            margin=4,
            css_classes=["card", f"card-{self.kind.key}"],
            styles={
                "align-self": "stretch",
                "height": "auto",
                "flex": f"1 1 {'100%' if self.kind.wide else '45%'}",
                "min-width": "min(420px, 95%)",
                "padding": "2px 8px 6px",
                "border": "1px solid #8884",
                "border-radius": "6px",
            },
        )

    def refresh(self, state: State) -> None:
        needed, values = self.step.needs, {**state.results, **state.previews}
        current = all(name in state.fresh or name in state.previews for name in needed)
        self.panel.visible, self.current = True, current
        if current or (self.viewer is None and all(name in values for name in needed)):
            self._draw({name: values[name] for name in needed})
        self._mark.show("" if current else "out of date" if self.viewer else _why(state, needed))
        self._body.styles = {"opacity": "1" if current else "0.45"}

    def _draw(self, inputs: dict[str, Any]) -> None:
        if self._inputs and all(inputs[name] is self._inputs[name] for name in inputs):
            return
        self._inputs = inputs
        (data, *_), options = self.step.arguments(inputs.__getitem__)
        try:
            if self.viewer is None:
                self.viewer = view(data, self.kind, link=self._link, **options)
                self._body.objects = [self.viewer.__panel__()]
            else:
                linked = {
                    n: v
                    for n, v in options.items()
                    if Step("view", options={n: self.step.options[n]}).needs
                }
                self.viewer.param.update(data=data, **linked)
            self._error.show("")
            self._offer_options(self.viewer)
        except Exception as error:
            self.close()
            self._body.objects = []
            self._error.show(message_of(error))

    def _offer_options(self, viewer: Viewer) -> None:
        declared = shown_options({name: viewer.param[name] for name in viewer.declared()})
        choices = [list(getattr(option, "objects", ())) for option in declared.values()]
        if choices == self._choices:
            return
        self._choices, room = choices, _ALWAYS_SHOWN if self.kind.wide else 1
        first, rest = folded(
            declared, viewer.options, self._change, self._error.show, self.step.options, room
        )
        self._first.objects, self._rest.objects = first, [rest]

    def _change(self, name: str, value: Any) -> None:
        if self.viewer is None:
            return
        before = getattr(self.viewer, name)
        try:
            self.viewer.set(name, value)
        except Exception:
            setattr(self.viewer, name, before)
            raise
        self._error.show("")

    def as_shown(self) -> Step:
        """The view's step, with the options as they are on the page."""
        if self.viewer is None:
            return self.step
        declared = settable(self.viewer.declared()).items()
        now = {name: getattr(self.viewer, name) for name, _ in declared}
        changed = [name for name, option in declared if now[name] != option.default]
        return self.step.changed({n: now[n] for n in now if n in changed or n in self.step.options})

    def close(self) -> None:
        if self.viewer is not None:
            self.viewer.close()
        self.viewer = self._choices = None

    def hide(self) -> None:
        if self._panel is not None and self._panel.visible:
            self.close()
            self._inputs, self._body.objects, self._panel.visible = {}, [], False

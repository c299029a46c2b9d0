"""One view on the page: its title, its options and its picture."""

from contextlib import suppress
from functools import cached_property
from typing import Any

import panel as pn
import param

from ..framework.errors import PdfframeError
from ..framework.kinds import kind_of
from ..framework.option_text import settable
from ..framework.verbs import view
from ..framework.viewer import Viewer
from ..study.runner import State
from ..study.steps import Step, ancestors
from .browser.box import Box
from .browser.form import Tag, tag
from .controls.fields import folded, notice
from .messages import message_of
from .work import Work

_ALWAYS_SHOWN = 3
_FILL = {"sizing_mode": "stretch_width", "margin": 0}


class Card(param.Parameterized):
    """Draws only while its tab is open, and keeps its last picture while that is out of date.

    The options set on the page are kept in the work, so they outlast the viewer and the page.
    """

    state = param.Parameter(State(), instantiate=False, doc="What its heading follows.")

    def __init__(self, name: str, step: Step, work: Work, page: Any) -> None:
        super().__init__(name=name)
        self.step, self._work, self._page = step, work, page
        self.kind = step.plugin
        self.title = str(step.options.get("plot_title") or self.kind.title or self.kind.key)
        self.viewer: Viewer | None = None
        self._inputs: dict[str, Any] = {}
        self._asked: tuple[Any, bool] = None, False
        self._error, self._previewing, self._options = "", False, work.view_options

    def applies(self, state: State) -> bool:
        """False once it is known that the viewer cannot show its step's result."""
        source, values = self.step.input, state.results | state.previews
        if source not in values:
            return True
        if (data := values[source]) is not self._asked[0]:
            self._asked = data, kind_of(data) is not None and self.kind.accepts(data)
        return self._asked[1]

    def can_begin(self, state: State) -> bool:
        """Whether it has no picture yet, and all that one needs."""
        return self.viewer is None and {*state.results, *state.previews} >= {*self.step.needs}

    def is_current(self, state: State) -> bool:
        return all(name in state.fresh or name in state.previews for name in self.step.needs)

    @cached_property
    def _body(self) -> Any:
        return pn.Column(styles={"isolation": "isolate", "z-index": "-2"}, **_FILL)

    @cached_property
    def panel(self) -> Any:
        head = self._page.form(self._head, self.param.state, styles={"position": "static"})
        look = {
            "flex": f"1 1 {'100%' if self.kind.wide else '45%'}",
            "min-width": "min(420px, 95%)",
            "height": "auto",
            "--design-background-text-color": "CanvasText",
            "padding": "2px 8px 6px",
            "border": "1px solid #8884",
            "border-radius": "6px",
            "isolation": "isolate",
        }
        classes = ["card", f"card-{self.kind.key}"]
        return Box(parts=[head.panel, self._body], styles=look, css_classes=classes, margin=4)

    def refresh(self, state: State) -> None:
        needed, values = self.step.needs, state.results | state.previews
        current = self.is_current(state)
        # A picture of work that has stopped would still say that it runs.
        if (self._previewing and not current) or self._options is not self._work.view_options:
            self.clear()
        if current or self.can_begin(state):
            self._previewing = any(name in state.previews for name in needed)
            self._draw({name: values[name] for name in needed})
        self.state = state

    def _draw(self, inputs: dict[str, Any]) -> None:
        if self._inputs and all(inputs[name] is self._inputs[name] for name in inputs):
            return
        (data, *_), options = self.step.arguments(inputs.__getitem__)
        linked = {name: value for name, value in options.items() if self.step.needs_for(name)}
        self._remember()
        try:
            if self.viewer is None:
                self.viewer = self._create(data, options, linked)
                self._show([self.viewer.__panel__()])
            else:
                self.viewer.param.update(data=data, **linked)
            self._error = ""
        except Exception as error:
            self._drop_viewer()
            self._show([])
            self._error = message_of(error, self.kind.declared())
        self._inputs = inputs

    def _show(self, pictures: list[Any]) -> None:
        self._page.visit.introduce_models()
        self._body.objects = pictures

    def _create(self, data: Any, options: dict[str, Any], linked: dict[str, Any]) -> Viewer:
        own = {
            k: v for k, v in (options | self._options.get(self.name, {})).items() if k not in linked
        }
        try:
            return view(data, self.kind, link=self._work.link, **linked, **own)
        except PdfframeError:
            if self.name not in self._options:
                raise
        # Some of what was set on the page does not suit these data.
        viewer = view(data, self.kind, link=self._work.link, **linked)
        for name, value in own.items():
            with suppress(PdfframeError):
                _set(viewer, name, value)
        return viewer

    def _head(self, state: State) -> Tag:
        viewer, controls, current = self.viewer, [], self.is_current(state)
        if viewer is not None:
            declared = {name: viewer.param[name] for name in viewer.declared()}
            room = _ALWAYS_SHOWN if self.kind.wide else 1
            controls = folded(
                declared,
                viewer.options(),
                lambda *given: _set(viewer, *given),
                room,
                self.step.options,
            )
        mark = "" if current else "out of date"
        mark = mark if viewer or self._error else self._why_empty(state)
        return tag(
            "div.fields.head",
            tag("h2", self.title),
            tag("span.warn", mark, role="status"),
            *controls,
            self._error and tag("div.whole", notice(self._error, alert=True)),
            viewer and not current and tag("div.veil", key="veil"),
        )

    def _why_empty(self, state: State) -> str:
        behind = ancestors(state.steps, self.step.needs)
        if state.errors.keys() & behind:
            return "no result"
        return "waits for Run" if state.waiting.intersection(behind) else "working…"

    def _remember(self) -> None:
        if self.viewer is not None:
            declared = settable(self.viewer.declared())
            now = {name: getattr(self.viewer, name) for name in declared}
            self._options[self.name] = {
                name: value
                for name, value in now.items()
                if not self.step.needs_for(name)
                and (name in self.step.options or value != declared[name].default)
            }

    def as_shown(self) -> Step:
        """The view's step, with the options as they are on the page."""
        self._remember()
        return self.step.changed(self._work.view_options.get(self.name, {}))

    def close(self) -> None:
        self._remember()
        self._drop_viewer()

    def clear(self) -> None:
        """Close the viewer, and take its picture off the page."""
        if self.viewer is not None:
            self.close()
            self._show([])
        self._inputs, self._previewing, self._options = {}, False, self._work.view_options

    def _drop_viewer(self) -> None:
        if self.viewer is not None:
            self.viewer.close()
        self.viewer = None


def _set(viewer: Viewer, name: str, value: Any) -> None:
    before = getattr(viewer, name)
    try:
        viewer.set(name, value)
    except Exception:
        setattr(viewer, name, before)
        raise

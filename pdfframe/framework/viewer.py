"""The viewer role, and the state that linked viewers share."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, ClassVar

import param
import xarray as xr

from .colours import deal
from .errors import InputError, unknown
from .plugin import Input
from .roles import DatasetPlugin


class Link(param.Parameterized):
    """Shared by the viewers of one page or notebook; never by two visitors."""

    selection = param.List(doc="Identities of the selected points.")
    pinned = param.Parameter(doc="An earlier fit to compare with.")
    dark = param.Boolean(False, doc="Whether the page has a dark background.")
    colours = param.Dict({}, doc="For each label, the colour that each of its groups keeps.")

    def __repr__(self) -> str:
        pinned = "" if self.pinned is None else ", a pinned fit"
        return f"<link: {len(self.selection):,} points selected{pinned}>"

    def colours_for(self, label: str, groups: Iterable[Any]) -> dict[str, str]:
        """The colour of each group on show, by its text. A group keeps its colour when others go,
        unless it is too like that of another on show."""
        return deal(list(dict.fromkeys(map(str, groups))), self.colours.setdefault(label, {}))


class Viewer(DatasetPlugin):
    """Shows datasets of `kinds`. Setting `data` or any option redraws it."""

    role = "viewer"
    #: The app's tab for this viewer, its heading there, and its place (low comes first).
    section: ClassVar[str] = "More"
    title: ClassVar[str] = ""
    order: ClassVar[int] = 50
    #: Takes a whole row of the app's tab, where others take half.
    wide: ClassVar[bool] = False
    #: Attributes of the link whose change redraws the plot.
    follows: ClassVar[tuple[str, ...]] = ("dark",)
    #: Options below that mean nothing for this viewer, which then refuses them.
    lacks: ClassVar[tuple[str, ...]] = ()

    data = Input(recorded=False, doc="The dataset shown.")
    link = Input(recorded=False, constant=True, doc="A pf.Link, shared with other viewers.")

    plot_title = param.String("", precedence=1, doc="A title above the plot.")
    x_label = param.String("", precedence=1, doc="Words for the horizontal axis.")
    y_label = param.String("", precedence=1, doc="Words for the vertical axis.")
    x_range = param.NumericTuple(
        None, length=2, precedence=1, doc="The ends of the horizontal axis; automatic if empty."
    )
    y_range = param.NumericTuple(
        None, length=2, precedence=1, doc="The ends of the vertical axis; automatic if empty."
    )
    legend_names = param.Dict({}, precedence=1, doc="A new name for any entry of the legend.")
    figure_size = param.NumericTuple(
        None,
        length=2,
        precedence=1,
        label="Figure size (inches)",
        doc="The width and height of a saved figure; automatic if empty.",
    )
    font_size = param.Number(
        10, bounds=(4, 30), precedence=1, doc="In points, for the axis labels of a saved figure."
    )

    def __init__(self, **options: Any) -> None:
        data = options.get("data")
        names = [] if data is None else self.choices(data)
        # Kept from the constructor, which would add them to the choices of the whole class.
        given = {name: options.pop(name) for name in names if name in options}
        super().__init__(**{**options, "link": options.get("link") or Link()})
        self._watching: list[Any] = []
        self._check_spans()
        offered = {} if data is None else self.offered()
        asked = {name: value for name, value in given.items() if value is not None}
        self._offer(offered, {name: _among(name, v, offered[name]) for name, v in asked.items()})
        inputs = [name for name, option in self.declared().items() if isinstance(option, Input)]
        self.param.watch(lambda *_: self._offer(self.offered(), {}), inputs)
        self.param.watch(lambda *_: self._check_spans(), ["x_range", "y_range", "figure_size"])

    @classmethod
    def declared(cls) -> dict[str, Any]:
        """The Param behind each option, with the viewer's own before those of every figure."""
        options = sorted(super().declared().items(), key=lambda item: (item[1].precedence or 0) > 0)
        return {name: option for name, option in options if name not in cls.lacks}

    def _check_spans(self) -> None:
        for name in "x_range", "y_range":
            if (ends := getattr(self, name)) and not 0 < abs(ends[1] - ends[0]) < float("inf"):
                raise InputError(f"Option {name} needs two finite ends that differ, not {ends}.")
        if self.figure_size and not all(1 <= side <= 40 for side in self.figure_size):
            raise InputError(f"A figure measures 1 to 40 inches a side, not {self.figure_size}.")

    @classmethod
    def choices(cls, data: xr.Dataset) -> dict[str, Any]:
        """What each Selector that depends on the data may be. Declare it with no objects.

        Each is a list of values, or a dict of them by their readable names.
        """
        return {}

    def offered(self) -> dict[str, Any]:
        """The `choices` for the present data. Extend it where they depend on other inputs too."""
        return self.choices(self.data)

    def fallback(self, name: str, choices: list[Any]) -> Any:
        """The choice to take when the user made none, or new data lack it."""
        return choices[0]

    def _offer(self, offered: dict[str, Any], values: dict[str, Any]) -> None:
        for name, choices in offered.items():
            self.param[name].check_on_set = False
            if getattr(self, name) not in _values(choices):
                values.setdefault(name, self.fallback(name, _values(choices)))
        # Values go first, or a widget whose value is no longer offered would pick its own.
        self.param.update(values)
        for name, choices in offered.items():
            self.param[name].objects = choices
            self.param[name].check_on_set = True

    def plot(self) -> Any:
        """Return a HoloViews object, or anything else that Panel can show."""
        raise NotImplementedError

    def styled_plot(self) -> Any:
        """`plot()`; if it is HoloViews, with the title, labels, ranges and names asked for."""
        plot, names = self.plot(), self.legend_names
        asked = {"title": self.plot_title, "xlabel": self.x_label, "ylabel": self.y_label}
        asked |= {"xlim": self.x_range, "ylim": self.y_range}
        asked = {name: value for name, value in asked.items() if value}
        if not ((asked or names) and hasattr(plot, "opts")):
            return plot
        import holoviews as hv
        import holoviews.plotting.bokeh

        plot = plot.map(lambda part: part.relabel(names.get(part.label, part.label)), hv.Element)
        drawn = [hv.Element, hv.Overlay, hv.NdOverlay]
        return plot.map(lambda part: part.opts(**asked, backend="bokeh", clone=True), drawn)

    def follow(self, owner: param.Parameterized, names: Iterable[str], react: Callable) -> None:
        """Call `react()` when any of these attributes of `owner` changes, until `close`."""
        self._watching.append(owner.param.watch(lambda *_: react(), list(names)))

    def on_change(self, redraw: Callable[[], None]) -> None:
        """Call `redraw()` now, and after each change of data, an option or what it `follows`."""
        redraw()
        self.follow(self, self.declared(), redraw)
        self.follow(self.link, self.follows, redraw)

    def __panel__(self) -> Any:
        import panel as pn

        holder = pn.Column(sizing_mode="stretch_width")

        def redraw() -> None:
            holder.objects = [pn.panel(self.styled_plot(), sizing_mode="stretch_width")]

        self.on_change(redraw)
        return holder

    @contextmanager
    def snapshot(self) -> Iterator[Any]:
        """The view as a Panel object, to be saved: it follows no change after the block."""
        kept = len(self._watching)
        try:
            yield self.__panel__()
        finally:
            self._stop_following(kept)

    def close(self) -> None:
        """Stop any work and let go of the link; the app calls this when it drops the viewer."""
        self._stop_following(0)

    def _stop_following(self, kept: int) -> None:
        while len(self._watching) > kept:
            watcher = self._watching.pop()
            watcher.inst.param.unwatch(watcher)

    def servable(self, **options: Any) -> Any:
        """Make this view a page of `panel serve`."""
        return self.__panel__().servable(**options)

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> Any:
        _load_panel_into_notebook()
        return self.__panel__()._repr_mimebundle_(include, exclude)


@cache
def _load_panel_into_notebook() -> None:
    import panel as pn

    pn.extension(inline=True)


def _values(choices: Any) -> list[Any]:
    return list(choices.values() if isinstance(choices, dict) else choices)


def _among(name: str, value: Any, choices: Any) -> Any:
    if value in _values(choices):
        return value
    spellings = {str(choice): choice for choice in _values(choices)}
    spellings |= choices if isinstance(choices, dict) else {}
    for spelling, choice in spellings.items():
        if spelling.casefold() == str(value).casefold():
            return choice
    raise unknown(f"value of {name}", value, spellings)

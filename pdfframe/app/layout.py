"""Which views a study gets, and where its steps belong on the page."""

from dataclasses import dataclass
from typing import Any

from ..framework.errors import InputError
from ..framework.kinds import kind_of
from ..framework.verbs import viewers_for
from ..study.steps import Step, ancestors


@dataclass(frozen=True)
class Layout:
    """A study's steps, sorted by their part on the page."""

    views: dict[str, Step]
    computing: dict[str, Step]
    #: The sidebar's steps: what the first view rests on, and what several tabs or none need.
    main_line: list[str]
    #: The steps that only make a saved link and its pinned fit.
    behind_links: list[str]

    @classmethod
    def of(cls, steps: dict[str, Step]) -> "Layout":
        # The page gives all its views one link.
        views = {n: s.without("link") for n, s in steps.items() if s.do == "view" and not s.is_off}
        for name, view in views.items():
            if view.plugin is None:
                raise InputError(
                    f"Step {name}: on a page, a view must name its viewer with `using`."
                )
        computing = {name: step for name, step in steps.items() if step.do != "view"}
        tabs: dict[str, set[str | None]] = {name: set() for name in computing}
        for number, view in enumerate(views.values()):
            for name in ancestors(computing, view.needs):
                tabs[name].add(tab_of(view) if number else None)
        linked = ancestors(computing, [name for name, s in computing.items() if s.do == "link"])
        used = ancestors(computing, [n for n in computing if tabs[n] or n not in linked])
        main_line = [
            name
            for name in used
            if None in tabs[name]
            or not tabs[name]
            or (len(tabs[name]) > 1 and computing[name].do != "analyse")
        ]
        return cls(views, computing, main_line, [name for name in linked if name not in used])

    def hidden(self, steps: dict[str, Step]) -> set[str]:
        """Those whose results are neither viewed nor offered."""
        return {*self.behind_links, *parts_of_loads(steps)}


def tab_of(view: Step) -> str:
    return str(getattr(view.plugin, "section", "More"))


def parts_of_loads(steps: dict[str, Step]) -> set[str]:
    """The steps, such as uploads, whose data another load step takes."""
    loads = {name: step for name, step in steps.items() if step.do == "load"}
    return {other for step in loads.values() for other in step.needs if other in loads}


def further_views(
    steps: dict[str, Step], results: dict[str, Any], views: dict[str, Step]
) -> dict[str, Step]:
    """A view for each viewer that `views` lacks, of the last fit or else result it can show."""
    used = {view.plugin for view in views.values()}
    found: dict[str, Step] = {}
    for name in sorted(steps, key=lambda name: steps[name].do in ("fit", "compare")):
        if not steps[name].is_off and kind_of(results.get(name)) not in (None, "view"):
            for viewer in viewers_for(results[name], without=used):
                found[f"{viewer.key} view"] = Step("view", name, viewer.key)
    return dict(sorted(found.items(), key=lambda item: item[1].plugin.order))

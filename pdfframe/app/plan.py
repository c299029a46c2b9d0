"""Which views a study gets, and where its steps belong on the page."""

from typing import Any

from ..framework.errors import InputError
from ..framework.kinds import kind_of
from ..framework.verbs import viewers_for
from ..study.steps import Step, ancestors


def split(steps: dict[str, Step]) -> tuple[dict[str, Step], dict[str, Step]]:
    """The steps that compute, and the views. The page gives all its views one link."""
    views = {
        name: step.without("link")
        for name, step in steps.items()
        if step.do == "view" and not step.is_off
    }
    for name, step in views.items():
        if step.plugin is None:
            raise InputError(f"Step {name}: on a page, a view must name its viewer with `using`.")
    return {name: step for name, step in steps.items() if step.do != "view"}, views


def section_of(view: Step) -> str:
    return str(getattr(view.plugin, "section", "More"))


def homes(work: dict[str, Step], views: dict[str, Step]) -> dict[str, str | None]:
    """For each step, the one tab that needs it, or None if it is on the study's main line.

    The main line is what the first view rests on, and any step that several tabs or none need.
    """
    sections: dict[str, set[str | None]] = {name: set() for name in work}
    for number, view in enumerate(views.values()):
        for name in ancestors(work, view.needs):
            sections[name].add(section_of(view) if number else None)
    return {name: found.pop() if len(found) == 1 else None for name, found in sections.items()}


def without_pinned(line: list[str], work: dict[str, Step], views: dict[str, Step]) -> list[str]:
    """The main line, less the steps that only make a saved link's pinned fit."""
    pinned = ancestors(work, [name for name, step in work.items() if step.do == "link"])
    others = [name for name in work if name not in pinned]
    shown = ancestors(work, [*others, *(name for view in views.values() for name in view.needs)])
    return [name for name in line if name in shown]


def further_views(
    steps: dict[str, Step], results: dict[str, Any], views: dict[str, Step]
) -> dict[str, Step]:
    """A view for each viewer that `views` lacks, of the last fit or else result it can show."""
    used = {view.plugin for view in views.values()}
    found: dict[str, Step] = {}
    for name in sorted(steps, key=lambda name: steps[name].do in ("fit", "compare")):
        if not steps[name].is_off and kind_of(results.get(name)) not in (None, "view"):
            for viewer in viewers_for(results[name]):
                if viewer not in used:
                    view = Step("view", name, viewer.key)
                    found[f"{viewer.key} view"] = view
    return dict(sorted(found.items(), key=lambda item: item[1].plugin.order))

"""What can be done with the selected points and the pinned fit, and what has been."""

from collections.abc import Callable
from dataclasses import replace

from ...study.runner import State
from ...study.steps import CHOOSING_VERBS
from ..browser.form import Tag, tag
from ..work import Work
from .fields import button, notice

_FEWEST_TO_REDUCE = 3


def selection_bar(work: Work, state: State, show_pinned: Callable[[], None]) -> Tag | None:
    """Counts only the selected points that the page still shows."""
    chooser, cut = work.choosing_step(state), work.narrowing_step()
    shown = work.selected_in(state.results.get(chooser or next(iter(work.main_line), "")))
    if not shown:
        return None
    source = state.steps[cut].input if cut else None
    alone = work.selected_in(state.results[source]) if source in state.fresh else []
    refits = chooser is not None and state.steps[chooser].do == "fit"

    def leave_out() -> None:
        if work.last_fit and refits and (work.pin is None or work.pin.automatic):
            work.set_pin(replace(work.last_fit, automatic=True))
        before = work.study.graph[str(chooser)].options.get("without", [])
        work.study.set(str(chooser), without=list(dict.fromkeys([*before, *shown])))
        work.link.selection = []
        if refits:
            show_pinned()

    return tag(
        "div.row.selection",
        tag("span", f"{len(shown):,} selected:", role="status"),
        len(alone) >= _FEWEST_TO_REDUCE
        and button("PCA on it alone", lambda: work.study.set(str(cut), points=alone)),
        chooser and button("Refit without it" if refits else "Leave it out", leave_out),
        button("Clear", lambda: work.link.param.update(selection=[])),
    )


def points_notice(work: Work) -> Tag | None:
    """Says that the study is narrowed to some points, or lacks some."""
    steps = work.study.graph
    choosers = {n: steps[n] for n in work.main_line if n in steps and steps[n].do in CHOOSING_VERBS}
    words = []
    for name, step in choosers.items():
        if without := step.options.get("without"):
            words.append(f"{len(without):,} selected points are left out.")
        if points := step.options.get("points"):
            what = "reduced and toured" if name == work.narrowing_step() else "used"
            words.append(f"Only {len(points):,} selected points are {what}.")

    def restore() -> None:
        work.study.update({name: s.without("points", "without") for name, s in choosers.items()})
        if work.pin and work.pin.automatic:
            work.set_pin(None)

    return notice(" ".join(words), button("Restore all points", restore)) if words else None


def pin_notice(work: Work) -> Tag | None:
    if work.pin is None:
        return None
    found = work.pin.differences(work.last_fit) if work.last_fit else []
    words = f"From the pinned fit to this one. {'; '.join(found)}." if found else ""
    words = words or (
        "The pinned fit has this one's settings." if work.last_fit else "A fit is pinned."
    )
    return notice(words, button("Unpin", lambda: work.set_pin(None)), key="pin")

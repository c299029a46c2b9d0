"""The bars that never scroll away: the status at the top, and the errors under the tabs."""

from collections.abc import Callable
from functools import partial

from ...fitting.summary import headline
from ...study.runner import State
from ...study.steps import ancestors
from ..browser.form import Tag, tag
from ..messages import declared_for, message_of, title_of
from ..work import Work
from .fields import button, notice


def top_bar(work: Work, state: State, save: Callable[[], None]) -> Tag:
    update, link = state.progress, work.link
    waiting = [name for name in ancestors(state.steps, work.main_line) if name in state.waiting]
    share = update.done / update.total if update and update.total else None
    return tag(
        "header",
        tag("h1", "pdfframe"),
        waiting and not update and button("Run", lambda: work.runner.approve(waiting), "main"),
        update and tag("progress", value=share or None, key=str(not share)),
        update and button("Cancel", work.runner.cancel),
        tag("p.status.grow", _status(work, state, waiting), role="status"),
        button("Undo", work.undo, disabled=not work.past),
        button("Redo", work.redo, disabled=not work.future),
        button("Start over", work.start_over),
        button("Pin fit", lambda: work.set_pin(work.last_fit), disabled=not work.last_fit),
        button("Save…", save),
        button("◐", lambda: link.param.update(dark=not link.dark), aria_label="Dark theme"),
    )


def _status(work: Work, state: State, waiting: list[str]) -> str:
    """A number stands here only while it is that of the present study."""
    line = ancestors(state.steps, work.main_line)
    fit, failed = work.fit_step(state), state.errors.keys() & line
    if state.progress:
        return f"{state.progress.label}…"
    if waiting:
        return f"Out of date: {title_of(waiting[0])} waits for Run"
    complete = bool(line) and state.fresh.issuperset(line)
    if fit and fit in state.fresh and (complete or failed):
        return headline(state.results[fit])
    return work.study.title if complete else "Out of date" if failed else "Working…"


def error_notices(work: Work, state: State, needed: list[str]) -> list[Tag]:
    """The errors of the main line, and of the steps that the open tab needs."""
    return [
        notice(
            message_of(state.errors[name], declared_for(state.steps[name])),
            button("Try again", partial(work.runner.approve, [name])),
            alert=True,
            key=name,
        )
        for name in ancestors(state.steps, [*work.main_line, *work.layout.behind_links, *needed])
        if name in state.errors
    ]

"""The data as a tree of groups, experiments and datasets, to tick and untick."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from ...datasets.cuts import Cuts
from ...framework.errors import InputError
from ...framework.kinds import Array
from ...study.graph import Study
from ..browser.form import Tag, tag
from .fields import button

LEVELS = ("group", "experiment", "dataset")
_MOST_LEAVES = 1000
_FLAT_UP_TO = 8


class DataTree:
    """Edits `include` and `exclude` of a step. A leaf is one combination of the labels."""

    def __init__(self, study: Study) -> None:
        self._study, self._search = study, ""
        self._unfolded: set[tuple[str, ...]] = set()
        self._data: Any = None
        self._choice: Any = None
        self._counted: Any = None
        self._used: Any = None

    def describe(self, name: str, data: Any, result: Any) -> Tag | None:
        """`result` is the step's present result, if any, whose points are counted."""
        if data is not self._data:
            self._index(data)
        if not 0 < len(self._leaves) <= _MOST_LEAVES:
            return None
        options = self._study.graph[name].options
        choice = {key: options.get(key, []) for key in ("include", "exclude")}
        if choice != self._choice:
            self._choice, self._on = choice, self._ticked(choice)
        self._name = name
        if result is None:
            self._used = self._counted = None
        elif result is not self._counted:
            self._counted = result
            used = data.indexes["point"].get_indexer(result.indexes["point"])
            self._used = np.bincount(self._leaf_of[used[used >= 0]], minlength=len(self._leaves))
        found = np.char.find(self._words, self._search.casefold().strip()) >= 0
        tools = tag(
            "div.row",
            tag(
                "input:search",
                placeholder="Search",
                aria_label="Search the data",
                key="search",
                on=self._find,
            ),
            button("All", lambda: self._keep(self._on | found), "small"),
            button("None", lambda: self._keep(self._on & ~found), "small"),
        )
        return tag("div.whole.tree", tools, tag("ul", *self._branches(found, ())), key="tree")

    def _index(self, data: Any) -> None:
        self._data, self._leaves = data, pd.DataFrame()
        self._choice = self._counted = None
        if not (levels := [level for level in LEVELS if level in data.variables]):
            return
        points = pd.DataFrame({level: data[level].values.astype(str) for level in levels})
        self._leaf_of = points.groupby(levels, sort=False).ngroup().to_numpy()
        _, self._first, self._sizes = np.unique(self._leaf_of, True, return_counts=True)
        self._leaves = points.iloc[self._first]
        self._labels = {level: self._leaves[level].to_numpy(str) for level in levels}
        names = self._labels[levels[-1]]
        titles = (
            data["title"].values[self._first].astype(str) if "title" in data.variables else names
        )
        self._titles = np.where(titles == "", names, titles)
        self._words = np.array(
            [" ".join(row).casefold() for row in zip(*self._labels.values(), titles, strict=True)]
        )
        # A few experiments are quicker to tick without their groups.
        few = len(set(self._labels.get("experiment", names))) <= _FLAT_UP_TO
        self._levels = levels[1:] if few and levels[0] == "group" and levels[1:] else levels

    def _ticked(self, choice: dict[str, Any]) -> Array:
        # A choice that leaves nothing is refused.
        with suppress(InputError):
            return np.asarray(Cuts(**choice).keeps(self._data)[self._first])
        return np.zeros(len(self._leaves), bool)

    def _find(self, text: str) -> None:
        self._search = str(text)

    def _branches(self, within: Array, path: tuple[str, ...]) -> Iterator[Tag]:
        labels = self._labels[self._levels[len(path)]]
        for label in dict.fromkeys(labels[within].tolist()):
            yield self._branch(within & (labels == label), (*path, label))

    def _branch(self, own: Array, path: tuple[str, ...]) -> Tag:
        last = len(path) == len(self._levels)
        label = str(self._titles[own][0]) if last and self._levels[-1] == "dataset" else path[-1]
        label, on = label or "other", self._on[own]
        divides = not last and (own.sum() > 1 or len(path) < len(self._levels) - 1)
        unfolded = divides and (path in self._unfolded or bool(self._search))
        fold = tag(
            "button.fold",
            "▾" if unfolded else "▸",
            key="fold",
            on=lambda _: self._unfolded.symmetric_difference_update({path}),
            aria_label=f"Parts of {label}",
            aria_expanded=str(unfolded).lower(),
        )
        box = tag(
            "input:checkbox",
            checked=bool(on.all()),
            indeterminate=bool(on.any() and not on.all()),
            on=lambda ticked: self._keep(np.where(own, bool(ticked), self._on)),
        )
        count = f"{self._sizes[own].sum():,}"
        if self._used is not None and on.any() and self._used[own].sum() < self._sizes[own].sum():
            count = f"{self._used[own].sum():,} of {count}"
        row = tag(
            "div.row",
            fold if divides else tag("span.fold"),
            tag("label.grow", box, label),
            tag("small", count, title="Points"),
            button("only", lambda: self._keep(own), "small", aria_label=f"Only {label}"),
        )
        parts = unfolded and tag("ul", *self._branches(own, path))
        return tag("li", row, parts, key=f"[{path[-1]}]")

    def _keep(self, on: Array) -> None:
        """Leave out the rest by the fewest names. Data that are added later then come in."""
        names, covered = [], on.copy()
        for level in self._levels:
            for label in dict.fromkeys(self._labels[level][~covered].tolist()):
                named = np.any([own == label for own in (*self._labels.values(), self._titles)], 0)
                if label and not on[named].any():
                    names.append(label)
                    covered |= named
        step = self._study.graph[self._name].without("include", "exclude")
        if not covered.all():
            raise InputError("These points have no name of their own. Select them in a view.")
        self._study.update({self._name: step.changed({"exclude": names} if names else {})})

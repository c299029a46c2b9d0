"""Sorting points into the operators that predict them, for a fit and a published set alike."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from ..framework.errors import InputError
from ..framework.kinds import Array
from ..framework.registry import registry
from .operator import Bilinear, Linear, Operator, Rule
from .process import Labels, Points, Process, Qcd, by_process
from .x_grid import X_NODES


@dataclass(frozen=True)
class Part:
    """Points with one operator. It covers all that can be predicted, so other cuts reuse it."""

    process: Process
    points: Points
    operator: Operator
    #: How many rows the operator has, and those that the kept points need.
    size: int
    rows: Array
    #: The identities of its points, fetched only for a message.
    identities: Callable[[], Array]

    def terms(self, qcd: Qcd, outside: Array) -> Iterator[Linear | Bilinear]:
        """The operator's terms, less those beyond the PDFs, whose rows are marked in `outside`."""
        for term in self.operator.terms():
            x = np.r_[term.x1, term.x2] if isinstance(term, Bilinear) else term.x
            good = (term.q >= qcd.q_min * (1 - 1e-9)) & (term.q <= qcd.q_max * (1 + 1e-9))
            good &= x is X_NODES or ((x >= qcd.x_min * (1 - 1e-9)) & (x <= 1 + 1e-9)).all()
            if good.all():
                yield term
            elif isinstance(term, Bilinear):
                outside[term.row] = True
            else:
                outside[term.rows[~good]] = True
                if good.any():
                    yield Linear(term.rows[good], term.q[good], term.weights[good], term.x)

    def identity(self, rows: Array) -> list[Any]:
        """What fixes some rows, as it would be for an operator of their points alone."""
        own, divisors = rows[rows < len(self.points["process"])], self.operator.divisors
        below = np.full(len(own), -1) if divisors is None else divisors[own]
        renumbered = np.where(below < 0, -1, np.searchsorted(rows, below))
        labels = (values[own] for values in self.points.values())
        return [list(self.points), *labels, len(rows), renumbered, *self.operator.key]

    def refuse(self, qcd: Qcd, outside: Array) -> None:
        """Raise if any of the needed rows is `outside` the PDFs."""
        if len(rows := self.rows[outside]):
            names, divisors = self.identities(), self.operator.divisors
            point = rows[0] if rows[0] < len(names) else np.argmax(divisors == rows[0])
            raise InputError(
                f"Point {names[point]} cannot be predicted: it needs PDFs outside their range, "
                f"x from {qcd.x_min:g} to 1 and Q from {qcd.q_min:.4g} to {qcd.q_max:g} GeV."
            )


def parts_of(data: xr.Dataset, keep: Array, qcd: Qcd, *hosts: Any) -> tuple[list[Part], Rule]:
    """The parts, and the rule from their needed rows, end to end, to the kept points."""
    parts, first = [], 0
    numerators, divisors = np.full((2, len(keep)), -1)
    for process, own, points in _grouped(data, keep, qcd, hosts):
        operator, kept = process.operator(points, qcd), np.flatnonzero(keep[own])
        identities = partial(Labels(data, own).__getitem__, "point")
        below = np.full(len(kept), -1) if operator.divisors is None else operator.divisors[kept]
        rows = np.union1d(kept, below[below >= 0])
        numerators[own[kept]] = first + np.searchsorted(rows, kept)
        divisors[own[kept]] = np.where(below >= 0, first + np.searchsorted(rows, below), -1)
        parts.append(Part(process, points, operator, operator.rows(len(own)), rows, identities))
        first += len(rows)
    numerators, divisors = numerators[keep], divisors[keep]
    in_order = np.array_equal(numerators, np.arange(len(numerators)))
    ratios = np.flatnonzero(divisors >= 0)
    return parts, Rule(slice(len(numerators)) if in_order else numerators, ratios, divisors[ratios])


def _grouped(data: xr.Dataset, keep: Array, qcd: Qcd, hosts: Any) -> Any:
    """Each process, with the numbers and the labels of the points of one of its parts."""
    labels = Labels(data)
    for kind, claimed in by_process(data).items():
        if not (claimed & keep).any():
            continue
        if kind is None:
            _refuse_unclaimed(labels, claimed & keep)
        process, own = kind.given(qcd.theory, *hosts), np.flatnonzero(claimed)
        points = {
            n: labels[n][own] for n in dict.fromkeys(("process", *kind.labels)) if n in labels
        }
        possible = np.ones(len(own), bool)
        for reason, applies in process.obstacles(points, qcd).items():
            if len(barred := own[applies & keep[own]]):
                about = process.describe({n: values[barred[0]] for n, values in labels.items()})
                _refuse(labels, barred, f"({about}) cannot be predicted: {reason}")
            possible &= ~applies
        names = process.parts(points)
        numbers = np.zeros(len(own), int) if names is None else pd.factorize(names)[0]
        for number in np.unique(numbers[keep[own]]):
            chosen = possible & (numbers == number)
            yield process, own[chosen], {name: values[chosen] for name, values in points.items()}


def _refuse_unclaimed(labels: Points, rows: Array) -> None:
    known = ", ".join(name for p in registry().plugins("process").values() for name in p.names)
    name = str(labels["process"][rows][0]) if "process" in labels else ""
    lack = f"its process {name!r} is unknown" if name else "it lacks the label `process`"
    _refuse(labels, np.flatnonzero(rows), f"cannot be predicted: {lack}. Known: {known}")


def _refuse(labels: Points, rows: Array, words: str) -> None:
    others = f" The same holds for {len(rows) - 1} more points." if len(rows) > 1 else ""
    raise InputError(f"Point {labels['point'][rows[0]]} {words}.{others}")

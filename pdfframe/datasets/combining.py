"""Joining sets of measurements, none of which may count twice."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import xarray as xr

from ..framework.errors import InputError
from ..framework.kinds import Array, as_text, check, labels, make
from ..framework.provenance import stamp
from ..framework.registry import registry


def combine(parts: Sequence[xr.Dataset]) -> xr.Dataset:
    """Join measurements. Sources of one name become one source."""
    return stamp(joined(parts), "load", list(parts), None, {})


def joined(parts: Sequence[xr.Dataset]) -> xr.Dataset:
    """`combine`, with no record of where the parts came from."""
    if not parts:
        raise InputError("There is nothing to combine.")
    parts = [check(part, "measurements") for part in parts]
    scales: dict[str, bool] = {}
    for part in parts:
        for name, scaled in zip(part["source"].values, part["multiplicative"].values, strict=True):
            if scales.setdefault(str(name), scaled) != scaled:
                raise InputError(f"The source {name} is additive in one set but not in another.")
    columns = {name: number for number, name in enumerate(scales)}
    ends = np.cumsum([part.sizes["point"] for part in parts])
    shifts = np.zeros((ends[-1], len(columns)))
    for part, end in zip(parts, ends, strict=True):
        own = [columns[name] for name in part["source"].values]
        shifts[end - part.sizes["point"] : end, own] = part["correlated"].values

    def column(name: str) -> tuple[str, Array]:
        # A set with no title of its own goes by its name.
        found = (
            p.variables.get(name, p.variables["dataset"] if name == "title" else None)
            for p in parts
        )
        pieces = [None if variable is None else variable.values for variable in found]
        text = any(piece is not None and piece.dtype.kind in "OUT" for piece in pieces)
        filled = [
            np.full(part.sizes["point"], "" if text else np.nan) if piece is None else piece
            for part, piece in zip(parts, pieces, strict=True)
        ]
        return "point", np.concatenate([as_text(piece) if text else piece for piece in filled])

    points = pd.Index(column("point")[1])
    if not points.is_unique:
        raise InputError(
            f"Point {points[points.duplicated()][0]} is in two of the sets. Load a set once, or "
            "give each a name of its own with dataset=."
        )
    names = dict.fromkeys(name for part in parts for name in ["point", *labels(part)])
    data = make(
        "measurements",
        {
            **{name: column(name) for name in ("value", "uncorrelated_add", "uncorrelated_mult")},
            "correlated": (("point", "source"), shifts),
            "multiplicative": ("source", np.array(list(scales.values()), bool)),
        },
        {"source": np.array(list(scales), str), **{name: column(name) for name in names}},
    )
    _refuse_repeats(data, np.repeat(np.arange(len(parts)), np.diff(ends, prepend=0)))
    return data


def _refuse_repeats(data: xr.Dataset, part: Array) -> None:
    """Two parts are one measurement if most points of one recur in the other under new names.

    A point recurs if it has the same reaction, place and relative error, and either the same
    value or, as where one file gives a reduced cross section, another observable.
    """
    own = {str(name): variable.values for name, variable in data.variables.items()}
    numbers = [name for name in labels(data) if own[name].dtype.kind == "f"]
    # Where x and Q² place a point, files may differ in the rounding of its other numbers.
    placed = np.isfinite(own["q2"]) if "q2" in numbers else np.full(len(part), False)
    places = [np.where(placed & (n not in ("x", "q2")), 0, np.nan_to_num(own[n])) for n in numbers]
    if part[-1] == 0 or not places:
        return
    value, shifts = own["value"], own["correlated"]
    variance = (
        own["uncorrelated_add"] ** 2 + own["uncorrelated_mult"] ** 2 + np.vecdot(shifts, shifts)
    )
    error = np.sqrt(variance) / np.where(value == 0, 1, abs(value))
    order = np.lexsort([error, *places])
    one, other = np.sort([order[:-1], order[1:]], axis=0)
    alike = np.all([place[one] == place[other] for place in places], axis=0)
    alike &= (part[one] != part[other]) & np.isclose(error[one], error[other], rtol=0.02, atol=0)
    reactions = {
        name for process in registry().plugins("process").values() for name in process.labels
    }
    for name in reactions.intersection(own) - {"process", "observable", *numbers}:
        texts = own[name][one], own[name][other]
        alike &= (texts[0] == texts[1]) | (texts[0] == "") | (texts[1] == "")
    same = np.isclose(value[one], value[other], rtol=2e-4, atol=0)
    if (
        "observable" in own
        and alike.any()
        and np.ptp(error[one[alike]]) > error[one[alike]].max() / 5
    ):
        same |= placed[one] & (own["observable"][one] != own["observable"][other])
    one, other, sizes = one[alike & same], other[alike & same], np.bincount(part)
    pairs = np.unique([part[one], part[other]], axis=1, return_index=True, return_counts=True)
    for pair, first, count in zip(pairs[0].T, *pairs[1:], strict=True):
        if count >= max(sizes[pair].min() / 2, min(sizes[pair].min(), 3)):
            a, b = one[first], other[first]
            raise InputError(
                f"{own['dataset'][a]} and {own['dataset'][b]} hold the same measurements, which "
                f"would count twice: {count} points agree, such as {own['point'][a]} and "
                f"{own['point'][b]}. Leave one of them out."
            )

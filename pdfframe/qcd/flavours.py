"""The names of flavours: those that a shape may give at Q0, and the sums that users ask for."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from ..framework.errors import InputError, unknown
from ..framework.kinds import Array

#: PDG numbers, in the order of every axis of partons.
PARTONS = (-5, -4, -3, -2, -1, 21, 1, 2, 3, 4, 5)


@dataclass(frozen=True)
class InputFlavour:
    """One of the functions that a shape may give."""

    #: What it adds to each parton, by PDG number.
    partons: dict[int, float]
    #: A, a and b of its rough size A x^a (1 − x)^b.
    size: tuple[float, float, float]
    #: ∫ f dx, if a sum rule fixes it.
    number: float | None = None

    def usual(self, x: Array) -> Array:
        return self.size[0] * x ** self.size[1] * (1 - x) ** self.size[2]


#: `s` is the mean of s and s̄, and `sv` is s − s̄. `c` is also c̄.
INPUTS = {
    "g": InputFlavour({21: 1}, (2.0, -0.05, 4)),
    "uv": InputFlavour({2: 1}, (4.0, 0.6, 3), number=2),
    "dv": InputFlavour({1: 1}, (2.0, 0.6, 3.5), number=1),
    "ubar": InputFlavour({2: 1, -2: 1}, (0.15, -0.15, 6)),
    "dbar": InputFlavour({1: 1, -1: 1}, (0.15, -0.15, 6)),
    "s": InputFlavour({3: 1, -3: 1}, (0.1, -0.15, 6)),
    "sv": InputFlavour({3: 0.5, -3: -0.5}, (0.1, 0.5, 6), number=0),
    "c": InputFlavour({4: 1, -4: 1}, (0.03, -0.15, 4)),
}
#: What a shape gives unless it declares other `flavours`.
COMPONENTS = ("g", "uv", "dv", "ubar", "dbar", "s")

_QUARKS = {"d": 1, "u": 2, "s": 3, "c": 4, "b": 5, "t": 6}
#: Each named flavour or combination, as weights by PDG number.
FLAVOUR_NAMES: dict[str, dict[int, float]] = {
    "g": {21: 1},
    "uv": {2: 1, -2: -1},
    "dv": {1: 1, -1: -1},
    **{name: {number: 1} for name, number in _QUARKS.items()},
    **{f"{name}bar": {-number: 1} for name, number in _QUARKS.items()},
    "uv+dv": {2: 1, -2: -1, 1: 1, -1: -1},
    "dbar-ubar": {-1: 1, -2: -1},
    "singlet": {sign * number: 1 for number in _QUARKS.values() for sign in (1, -1)},
    "photon": {22: 1},
}
_NAMES: dict[str, Any] = FLAVOUR_NAMES | {
    "gluon": {21: 1},
    "sv": {3: 1, -3: -1},
    "valence": FLAVOUR_NAMES["uv+dv"],
    "sea": FLAVOUR_NAMES["singlet"] | {1: 0, 2: 0, -1: 2, -2: 2},
    "total": FLAVOUR_NAMES["singlet"] | {21: 1, 22: 1},
}
#: Quarks, leptons and bosons.
_PDG_NUMBERS = {
    str(n) for n in (*range(-6, 7), *range(11, 17), *range(-16, -10), *range(21, 26), -24)
}
_TERM = r"([+-]?)(?:(\d+\.?\d*|\.\d+)\*?)?([a-z]\w*)"


def parse(quantity: Any, others: Collection[str] = ()) -> list[dict[Any, float]]:
    """The numerator of a quantity such as `(s+sbar)/(ubar+dbar)`, and any denominator.

    Each maps PDG numbers, and names among `others`, to their weights.
    """
    sides = "".join(str(quantity).lower().replace("−", "-").split()).split("/")
    bare = [side[1:-1] if re.fullmatch(r"\(.*\)", side) else side for side in sides]
    loose = [s for s in sides if s in bare and s not in _NAMES and re.search(r".[+-]", s)]
    if len(sides) > 2 or (len(sides) == 2 and loose):
        raise InputError(f"Write {quantity!r} as one ratio, with brackets: (s+sbar)/(ubar+dbar).")
    return [_sum(side, {name.lower(): name for name in others}) for side in bare]


def _sum(text: str, others: dict[str, str]) -> dict[Any, float]:
    if text in _PDG_NUMBERS:
        return {int(text) or 21: 1}
    terms = list(re.finditer(_TERM, text))
    if not text or "".join(term[0] for term in terms) != text or not all(t[1] for t in terms[1:]):
        raise unknown("flavour", text, [*_NAMES, *others.values()])
    weights: dict[Any, float] = {}
    for sign, factor, name in (term.groups() for term in terms):
        if name not in _NAMES and name not in others:
            raise unknown("flavour", name, [*_NAMES, *others.values()])
        parts: dict[Any, float] = _NAMES[name] if name in _NAMES else {others[name]: 1}
        for part, weight in parts.items():
            weights[part] = weights.get(part, 0) + float(sign + (factor or "1")) * weight
    return weights


def flavour_weights(flavour: int | str) -> dict[int, float]:
    """A PDG number (0 is the gluon too), a name or a sum such as `4*u+d`, as weights by number."""
    above, *below = parse(flavour)
    if below:
        raise InputError(f"{flavour} is a ratio, where a sum of flavours is needed.")
    return above

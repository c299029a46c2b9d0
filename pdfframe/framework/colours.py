"""Colours for groups: lasting where they can be, and always far enough apart to be told apart."""

from functools import cache
from itertools import product

import numpy as np

from .kinds import Array

# Okabe and Ito's colour-blind-safe set without black and yellow, then three of Paul Tol's.
_SAFE = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"),
    *("#999933", "#882255", "#7766cc"),
)
#: Further apart than this in Oklab, two colours are never confused.
_CLEARLY_APART = 0.12
# Björn Ottosson's matrices: from linear sRGB to the cones, and from their cube roots to Oklab.
_CONES = np.array([[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]])
_OKLAB = np.array([[0.2105, 0.7936, -0.0041], [1.978, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]])


def oklab(colours: list[str]) -> Array:
    """(colour, 3): a space in which distance is the difference that the eye sees."""
    rgb = np.array([list(bytes.fromhex(colour[1:])) for colour in colours]) / 255
    return np.cbrt(rgb**2.2 @ _CONES.T) @ _OKLAB.T


@cache
def _palette() -> tuple[list[str], Array]:
    """The safe colours, then each time the one furthest from all before it; and all distances."""
    grid = ["#" + bytes(rgb).hex() for rgb in product(range(10, 256, 32), repeat=3)]
    lightness, *hue = oklab(grid).T
    # They show on white and on black, and are neither grey nor glaring.
    usable = (abs(lightness - 0.63) < 0.19) & (abs(np.hypot(*hue) - 0.13) < 0.08)
    colours = [*_SAFE, *np.array(grid)[usable].tolist()]
    places = oklab(colours)
    distances = np.linalg.norm(places[:, None] - places, axis=-1)
    order = list(range(len(_SAFE)))
    nearest = distances[order].min(axis=0)
    while len(order) < len(colours):
        order.append(int(nearest.argmax()))
        nearest = np.minimum(nearest, distances[order[-1]])
    return [colours[at] for at in order], distances[np.ix_(order, order)]


def deal(names: list[str], kept: dict[str, str]) -> dict[str, str]:
    """A colour for each name. `kept` has those of earlier deals, and gains the new names.

    A name gives up its colour, for this deal alone, if that is too like another's on show.
    """
    palette, distances = _palette()
    room = min(max(len(names), len(_SAFE)), len(palette))
    # As far apart as this many colours can be; the safe ones always go together.
    apart = min(_CLEARLY_APART, distances[room - 1, : room - 1].min())
    clash = distances < (apart if room > len(_SAFE) else _CLEARLY_APART)
    clash[: len(_SAFE), : len(_SAFE)] = np.eye(len(_SAFE), dtype=bool)
    places = {colour: at for at, colour in enumerate(palette)}
    dealt = {name: kept[name] for name in names if name in kept and kept[name] not in places}
    taken: list[int] = []
    for at, name in sorted((places[kept[n]], n) for n in names if n in kept and n not in dealt):
        if not clash[at, taken].any():
            dealt[name] = palette[at]
            taken.append(at)
    for name in (name for name in names if name not in dealt):
        free, owned = np.flatnonzero(~clash[:, taken].any(axis=1)).tolist(), set(kept.values())
        unowned = [at for at in free if at < room and palette[at] not in owned]
        furthest = distances[:, taken].min(axis=1, initial=np.inf)
        spare = int(furthest.argmax()) if furthest.any() else len(taken) % len(palette)
        taken.append([*unowned, *free, spare][0])
        dealt[name] = palette[taken[-1]]
        kept.setdefault(name, dealt[name])
    return {name: dealt[name] for name in names}

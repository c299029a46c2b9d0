"""Lines of descent that breed apart, each with mutations that it learns from its own children.

This is covariance matrix adaptation (Hansen, arXiv:1604.00772). Children are
`centre + step × z @ axes`, in pairs ±z. Selection alone moves the centre. Every array has the
family as its first axis.
"""

from dataclasses import dataclass, replace

import numpy as np

from pdfframe import Array

# Hansen's rates are safe for thousands of generations; within 200, faster learning gets further.
_HASTE, _FASTEST = 4.0, 0.5
_EVENING = 0.3  # the share of the imbalance between mutations that one generation takes away
_BEND = 2.0  # how much the curvature of the residuals counts against a long mutation
_HOPELESS = 1e30  # a χ² beyond which residuals tell nothing


@dataclass(frozen=True)
class Families:
    """What each family has learnt."""

    #: The crossing of its parents.
    centre: Array
    axes: Array
    step: Array
    #: A fading sum of the centre's moves, in units of z. A long one asks for longer steps.
    path: Array
    #: Where it began, and how firmly (1/width) each parameter is at first tethered there.
    home: Array
    tether: Array
    #: A large change in each parameter, at its home.
    sizes: Array

    @classmethod
    def founded(cls, homes: Array, tether: Array, sizes: Array, steps: Array) -> "Families":
        axes = sizes[:, None] * np.eye(homes.shape[1])
        return cls(homes, axes, steps, np.zeros(homes.shape), homes, tether, sizes)

    def only(self, chosen: Array) -> "Families":
        return Families(*(values[chosen] for values in vars(self).values()))

    def updated(self, chosen: Array, others: "Families") -> "Families":
        """With `others` in place of the chosen families."""
        made = Families(*(values.copy() for values in vars(self).values()))
        for name, values in vars(made).items():
            values[chosen] = getattr(others, name)
        return made

    def mutations(self, brood: int, rng: np.random.Generator) -> Array:
        """z (family, child, parameter). The first pairs stand at right angles to each other."""
        count, size = self.centre.shape
        z = rng.standard_normal((count, brood // 2, size))
        z[:, :size] = np.linalg.qr(z[:, :size].mT)[0].mT * size**0.5
        return np.hstack([z, -z])

    def children(self, z: Array) -> Array:
        return self.centre[:, None] + self.step[:, None, None] * z @ self.axes

    def strain(self, candidates: Array) -> Array:
        """The residual (family, candidate, 1) that keeps a family apart from the others."""
        return (candidates - self.home[:, None]) @ self.tether[..., None]

    def learn(self, z: Array, ranking: Array, changes: Array) -> "Families":
        """Cross the first quarter of the `ranking`, and mutate more like them than like the last.

        `changes` are the children's residuals less those of their centre.
        """
        size, count = z.shape[2], z.shape[1] // 4
        weights = np.log(count + 0.5) - np.log(np.arange(1, count + 1))
        weights /= weights.sum()
        ranked = np.take_along_axis(z, ranking[..., None], axis=1)
        good, bad = ranked[:, :count], ranked[:, ::-1][:, :count]
        effective, move = 1 / (weights @ weights), weights @ good
        rate = min(_HASTE * 2 * effective / ((size + 2) ** 2 + effective), _FASTEST)
        favoured = (good.mT * weights) @ good - (bad.mT * weights) @ bad
        reach = np.maximum(self.sizes, abs(self.centre))[:, None]
        uneven = _imbalance(z, changes, (self.children(z) - self.centre[:, None]) / reach)
        growth, directions = np.linalg.eigh(rate * favoured - _EVENING * uneven)
        stretch = (directions * np.exp(growth.clip(-3, 1) / 2)[:, None]) @ directions.mT
        fading = (effective + 2) / (size + effective + 5)
        path = (1 - fading) * self.path + np.sqrt(fading * (2 - fading) * effective) * move
        excess = np.linalg.norm(path, axis=1) / np.sqrt(size - 0.5 + 1 / (7 * size)) - 1
        step = self.step * np.exp(np.minimum(fading / (1 + fading) * excess, 1))
        centre = self.children(move[:, None])[:, 0]
        return replace(self, centre=centre, axes=stretch @ self.axes, step=step, path=path)


def _imbalance(z: Array, changes: Array, moves: Array) -> Array:
    """ln of how much each direction of z moves the residuals, less the mean, as a matrix.

    Ranks would show this too, but need about as many times more children as there are parameters.
    """
    half, size = z.shape[1] // 2, z.shape[2]
    pairs = min(half, size)
    forth, back = changes[:, :pairs], changes[:, half : half + pairs]
    with np.errstate(all="ignore"):
        straight, bent = forth - back, forth + back
        products, bends = straight @ straight.mT, np.vecdot(bent, bent)
    # A pair that is not allowed counts as the stiffest of its family.
    usable = products.diagonal(axis1=1, axis2=2) + bends < _HOPELESS
    products = np.where(usable[:, None] & usable[..., None], products, 0)
    products += np.eye(pairs) * ~usable[:, None] * products.max(axis=(1, 2), keepdims=True)
    # The `moves` of the parameters count too, or a flat direction would grow without end.
    typical = np.median(products.diagonal(axis1=1, axis2=2), axis=1)[:, None, None] / size
    products += typical * moves[:, :pairs] @ moves[:, :pairs].mT
    floor = _BEND * np.median(np.where(usable, bends, 0), axis=1, keepdims=True) / size
    squares, mixing = np.linalg.eigh(products)
    logs = np.log(np.maximum(squares + floor, 1e-6 * squares[:, -1:] + 1e-100))
    directions = z[:, :pairs].mT @ mixing / size**0.5
    return (directions * (logs - logs.mean(axis=1, keepdims=True))[:, None]) @ directions.mT

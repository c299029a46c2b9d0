"""The number and momentum sum rules, which scale the valence quarks and the gluon.

Each such flavour is scale × main + extra, and the rule fixes the scale.
"""

from functools import cache

import numpy as np

from ..framework.errors import InputError, unknown
from ..framework.kinds import Array
from .flavours import INPUTS

# Double-exponential quadrature (Takahasi and Mori) is exact to rounding for x^a (1 − x)^b.
_STEP = 0.1
_T = np.arange(-5.2, 3.0, _STEP)
X_QUADRATURE = 1 / (1 + np.exp(-np.pi * np.sinh(_T)))
_DX = _STEP * np.pi * np.cosh(_T) * X_QUADRATURE * (1 - X_QUADRATURE)
#: Maps x f at `X_QUADRATURE` to its number and its momentum.
MOMENTS = np.stack([_DX / X_QUADRATURE, _DX], axis=1)
_LOST_TAIL = 1e-7


class SumRules:
    """For one choice of flavours. Its `pieces` are the flavours' main parts, then the extras."""

    def __init__(self, flavours: tuple[str, ...]) -> None:
        for name in (name for name in flavours if name not in INPUTS):
            raise unknown("flavour of a shape", name, INPUTS)
        if not {"g", "uv", "dv"} <= set(flavours):
            raise InputError("The flavours of a shape must include g, uv and dv.")
        counted = [name for name in flavours if INPUTS[name].number is not None]
        self.flavours, self.gluon = flavours, flavours.index("g")
        self.pieces = (*flavours, *(f"{name}_extra" for name in ("g", *counted)))
        #: The flavour of each piece.
        self.owners = [flavours.index(piece.removesuffix("_extra")) for piece in self.pieces]
        self.valence = [flavours.index(name) for name in counted]
        self._numbers = np.array([INPUTS[name].number for name in counted])
        self._extras = slice(len(flavours) + 1, None)
        #: The momentum that each piece carries, per unit of ∫ x f.
        self.carries = np.array([sum(INPUTS[flavours[n]].partons.values()) for n in self.owners])
        self._tail = MOMENTS[0, [int(owner not in self.valence) for owner in self.owners]]

    def scales(self, pieces: Array) -> tuple[Array, Array]:
        """From (candidate, piece, `X_QUADRATURE`): the scale of each piece, and its moments.

        The scales are NaN where an integral diverges.
        """
        moments, scale = pieces @ MOMENTS, np.ones(pieces.shape[:2])
        missing = self._numbers - moments[:, self._extras, 0]
        scale[:, self.valence] = missing / moments[:, self.valence, 0]
        scale[:, self.gluon] = 0
        scale[:, self.gluon] = 1 - (scale * moments[:, :, 1]) @ self.carries
        scale[:, self.gluon] /= moments[:, self.gluon, 1]
        scale[~(abs(scale * pieces[:, :, 0]) @ self._tail < _LOST_TAIL)] = np.nan
        return scale, moments

    def slopes(self, moments: Array, moved: Array) -> Array:
        """How the scales (candidate, parameter, flavour) move, so that the rules still hold.

        `moved` (candidate, parameter, flavour, 2) is how the moments would move at fixed scales.
        """
        count, main = len(self.flavours), moments[:, None]
        slopes = np.zeros(moved.shape[:-1])
        slopes[..., self.valence] = -moved[..., self.valence, 0] / main[..., self.valence, 0]
        momentum = (moved[..., 1] + slopes * main[..., :count, 1]) @ self.carries[:count]
        slopes[..., self.gluon] = -momentum / main[..., self.gluon, 1]
        return slopes


sum_rules = cache(SumRules)

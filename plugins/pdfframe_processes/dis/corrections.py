"""Fitted corrections, as factors on the rows of an operator."""

import numpy as np

import pdfframe as pf
from pdfframe import Array

from .kinematics import CROSS_SECTIONS, Kinematics

TWISTS = {
    f"twist_{target}{power}": pf.Free(0.0, doc=f"h{power} of the 1/Q² term for {target}, in GeV².")
    for target in "pd"
    for power in range(3)
}


class Twists:
    """F2 → F2 (1 + H/Q²), with H = x (h0 + h1 x + h2 x²) / (1 − x)."""

    def __init__(self, rows: Kinematics) -> None:
        size = np.isin(rows.observable, ("F2", *CROSS_SECTIONS)) * rows.x / (1 - rows.x) / rows.q2
        shares = 2 * rows.proton_share - 1, 2 - 2 * rows.proton_share
        self._basis = np.array([share * size * rows.x**n for share in shares for n in range(3)])

    def __call__(self, parameters: dict[str, Array]) -> Array:
        return 1 + np.hstack([parameters[name] for name in TWISTS]) @ self._basis

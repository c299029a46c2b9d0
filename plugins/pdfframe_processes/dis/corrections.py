"""Fitted corrections, as factors on the rows of an operator."""

from typing import ClassVar

import numpy as np

import pdfframe as pf
from pdfframe import Array

from .kinematics import CROSS_SECTIONS, Kinematics


class Twists:
    """F2 → F2 (1 + H/Q²), with H = x (h0 + h1 x + h2 x²) / (1 − x)."""

    parameters: ClassVar[dict[str, pf.Free]] = {
        f"twist_{target}{n}": pf.Free(0.0, doc=f"h{n} of the 1/Q² term for {target}, in GeV².")
        for target in "pd"
        for n in range(3)
    }

    def __init__(self, rows: Kinematics) -> None:
        size = np.isin(rows.observable, ("F2", *CROSS_SECTIONS)) * rows.x / (1 - rows.x) / rows.q2
        shares = 2 * rows.proton_share - 1, 2 - 2 * rows.proton_share
        self._basis = np.array([share * size * rows.x**n for share in shares for n in range(3)])

    def __call__(self, values: dict[str, Array]) -> Array:
        return 1 + np.hstack([values[name] for name in self.parameters]) @ self._basis


class Deuteron:
    """The deuteron over the mean of proton and neutron, in the form of MMHT (arXiv:1412.3989).

    The priors are wide. They hold the parameters that the kept data do not reach.
    """

    pivot = 0.03
    parameters: ClassVar[dict[str, pf.Free]] = {
        "deuteron_n": pf.Free(0.0, width=2.0, doc="The deuteron's correction at x = 0.03, in %."),
        "deuteron_c1": pf.Free(0.0, width=1.0, doc="Its ln² term at lower x, in %."),
        "deuteron_c2": pf.Free(0.0, width=1.0, doc="Its ln² term at higher x, in %."),
        "deuteron_c3": pf.Free(0.0, width=0.2, doc="Its ln²⁰ term at higher x, in 10⁻⁸ %."),
    }

    def __init__(self, rows: Kinematics) -> None:
        self._applies = rows.target == "deuteron"
        log = np.log(rows.x / self.pivot) * self._applies
        below, above = np.minimum(log, 0), np.maximum(log, 0)
        self._basis = 0.01 * np.array([below**2, above**2, 1e-8 * above**20])

    def __call__(self, values: dict[str, Array]) -> Array:
        norm, *shape = (values[name] for name in self.parameters)
        return (1 + 0.01 * norm * self._applies) * (1 + np.hstack(shape) @ self._basis)

"""What is measured at each point, and which points cannot be predicted."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

import pdfframe as pf
from pdfframe import Array
from pdfframe.toolkit import Points, Qcd

RATIO = "F2d/F2p"
CROSS_SECTIONS = ("sigma_r", "dsigma_dxdq2")
#: The share of protons in each target.
TARGETS = {"proton": 1.0, "neutron": 0.0, "deuteron": 0.5}
LEPTON_CHARGES = {"e+": 1, "e-": -1, "mu+": 1, "mu-": -1}
VOCABULARY = {
    "process": ("EM", "NC", "CC"),
    "observable": ("F2", "FL", "xF3", RATIO, *CROSS_SECTIONS),
    "target": tuple(TARGETS),
}
_OPTIONAL = {"y": np.nan, "lepton": ""}


@dataclass(frozen=True)
class Kinematics:
    """One array along the points for each field."""

    x: Array
    q2: Array
    y: Array
    process: Array
    observable: Array
    target: Array
    lepton: Array

    @classmethod
    def of(cls, points: Points) -> "Kinematics":
        columns: dict[str, Any] = {}
        for name in (field.name for field in fields(cls)):
            if name in points:
                columns[name] = points[name]
            elif name in _OPTIONAL:
                columns[name] = np.full(len(points["process"]), _OPTIONAL[name])
            else:
                raise pf.InputError(f"DIS needs `{name}` for each point, which these data lack.")
        numeric = ("x", "q2", "y")
        return cls(**{n: np.asarray(c, float if n in numeric else str) for n, c in columns.items()})

    def __getitem__(self, rows: Any) -> "Kinematics":
        return Kinematics(*(column[rows] for column in vars(self).values()))

    @property
    def proton_share(self) -> Array:
        return _lookup(TARGETS, self.target)

    @property
    def lepton_charge(self) -> Array:
        """Zero where no lepton is given."""
        return _lookup(LEPTON_CHARGES, self.lepton)

    def with_denominators(self) -> "Kinematics":
        """Linear rows: one per point, and then the proton's F2 for each ratio."""
        ratios = np.flatnonzero(self.observable == RATIO)
        rows = self[np.r_[np.arange(len(self.x)), ratios]]
        denominator = np.arange(len(rows.x)) >= len(self.x)
        target = np.where(rows.observable == RATIO, "deuteron", rows.target)
        observable = np.where(rows.observable == RATIO, "F2", rows.observable)
        target = np.where(denominator, "proton", target)
        return Kinematics(**{**vars(rows), "target": target, "observable": observable})


def _lookup(table: dict[str, float] | dict[str, int], names: Array) -> Array:
    return np.select([names == name for name in table], list(table.values()))


def obstacles(points: Kinematics, qcd: Qcd) -> dict[str, Array]:
    """Each reason why a point may not be predicted, and the points to which it applies."""
    x_min, q_min, q_max = qcd.x_min, qcd.q_min, qcd.q_max
    found = {
        f"its {name} is not one of {', '.join(known)}": ~np.isin(getattr(points, name), known)
        for name, known in VOCABULARY.items()
    }
    cross_section = np.isin(points.observable, CROSS_SECTIONS)
    signed = (points.process == "CC") | (cross_section & (points.process == "NC"))
    on_grid = (points.x >= x_min) & (points.x <= pf.X_MAX)
    return found | {
        f"it needs a lepton among {', '.join(LEPTON_CHARGES)}": signed
        & ~np.isin(points.lepton, list(LEPTON_CHARGES)),
        "a cross section needs y in (0, 1]": cross_section & ~((points.y > 0) & (points.y <= 1)),
        f"its Q is below {q_min:.4g} GeV, where the PDFs start; cut it with q2_min": ~(
            points.q2 >= q_min**2 * (1 - 1e-9)
        ),
        f"its Q is above {q_max:.4g} GeV, where the PDFs end": points.q2 > q_max**2 * (1 + 1e-9),
        f"its x is outside the grid, {x_min:g} to {pf.X_MAX:g}": ~on_grid,
    }

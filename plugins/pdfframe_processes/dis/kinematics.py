"""What is measured at each point, and which points cannot be predicted."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

import pdfframe as pf
from pdfframe import Array
from pdfframe.toolkit import Points, Qcd

from .couplings import BOTTOM, CHARM

RATIO = "F2d/F2p"
CROSS_SECTIONS = ("sigma_r", "dsigma_dxdq2", "dsigma_dxdy")
#: The observables of one heavy quark: their inclusive counterpart, and that quark.
HEAVY = {
    f"{inclusive}_{name}": (inclusive, flavour)
    for inclusive in ("F2", "sigma_r")
    for name, flavour in {"charm": CHARM, "bottom": BOTTOM}.items()
}
#: The share of protons in each target. That of a nucleus is Z/A.
TARGETS = {"proton": 1.0, "neutron": 0.0, "deuteron": 0.5, "nucleus": np.nan}
#: The charge of the W that each lepton emits, and +1 for a particle or −1 for an antiparticle.
LEPTONS = {"e+": (1, -1), "e-": (-1, 1), "mu+": (1, -1), "mu-": (-1, 1)}
NEUTRINOS = {"nu": (1, 1), "nubar": (-1, -1)}
LEPTONS |= NEUTRINOS
VOCABULARY = {
    "process": ("EM", "NC", "CC"),
    "observable": ("F2", "FL", "xF3", RATIO, *CROSS_SECTIONS, *HEAVY),
    "target": tuple(TARGETS),
}
_OPTIONAL = {"y": np.nan, "lepton": "", "Z": np.nan, "A": np.nan}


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
    Z: Array
    A: Array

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
        for name in ("Z", "A"):
            if columns[name].dtype.kind not in "iuf":
                raise pf.InputError(f"{name} must be one number for each point.")
        numeric = ("x", "q2", "y", "Z", "A")
        return cls(**{n: np.asarray(c, float if n in numeric else str) for n, c in columns.items()})

    def __getitem__(self, rows: Any) -> "Kinematics":
        return Kinematics(*(column[rows] for column in vars(self).values()))

    @property
    def proton_share(self) -> Array:
        of_nucleus = self.Z / np.maximum(self.A, 1)
        return np.where(self.target == "nucleus", of_nucleus, _lookup(TARGETS, self.target))

    @property
    def w_charge(self) -> Array:
        """Zero for a neutral current."""
        charges = {name: charge for name, (charge, _) in LEPTONS.items()}
        return _lookup(charges, self.lepton) * (self.process == "CC")

    @property
    def lepton_number(self) -> Array:
        """Zero where no lepton is given, which makes a cross section the mean of both charges."""
        return _lookup({name: number for name, (_, number) in LEPTONS.items()}, self.lepton)

    @property
    def neutrino(self) -> Array:
        return np.isin(self.lepton, list(NEUTRINOS))

    @property
    def tagged(self) -> Array:
        """The heavy quark that is observed, or 0."""
        return _lookup({name: flavour for name, (_, flavour) in HEAVY.items()}, self.observable)

    @property
    def inclusive(self) -> Array:
        """The observable, whichever quarks it counts."""
        conditions = [self.observable == name for name in HEAVY]
        return np.select(conditions, [name for name, _ in HEAVY.values()], self.observable)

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
    cross_section, charged = np.isin(points.inclusive, CROSS_SECTIONS), points.process == "CC"
    averaged = (points.tagged > 0) & (points.lepton == "")
    signed = charged | (cross_section & (points.process == "NC") & ~averaged)
    nucleus = (points.A >= 1) & (points.Z >= 0) & (points.Z <= points.A) & np.isfinite(points.A)
    on_grid = (points.x >= x_min) & (points.x <= pf.X_MAX)
    return found | {
        f"it needs a lepton among {', '.join(LEPTONS)}": signed
        & ~np.isin(points.lepton, list(LEPTONS)),
        "neutrinos are predicted only for the process CC": points.neutrino & ~charged,
        "a W does not couple to bottom here": charged & (points.tagged == BOTTOM),
        "a nucleus needs the labels Z and A, with 0 ≤ Z ≤ A": (points.target == "nucleus")
        & ~nucleus,
        "a cross section needs y in (0, 1]": cross_section & ~((points.y > 0) & (points.y <= 1)),
        f"its Q is below {q_min:.4g} GeV, where the PDFs start; cut it with q2_min": ~(
            points.q2 >= q_min**2 * (1 - 1e-9)
        ),
        f"its Q is above {q_max:.4g} GeV, where the PDFs end": points.q2 > q_max**2 * (1 + 1e-9),
        f"its x is outside the grid, {x_min:g} to {pf.X_MAX:g}": ~on_grid,
    }

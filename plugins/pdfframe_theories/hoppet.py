"""Evolution and coefficient functions from HOPPET (arXiv:0804.3755 and 2510.09310).

Both are linear, so the matrices follow from passing each basis function in x through HOPPET.
"""

from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np
import param

import pdfframe as pf
from pdfframe import Array

from .hoppet_process import run

_LOOPS = {"lo": 1, "nlo": 2, "nnlo": 3, "n3lo": 4}
#: By PDG number, each parton among HOPPET's 13, which run from t̄ to t.
_PARTON = dict(zip(pf.PARTONS, np.eye(13)[1:-1], strict=True))


@cache
def _basis() -> dict[str, Array]:
    x = run("grid", "Starting HOPPET")["x"]
    return {"x": x, "basis": pf.x_basis(x) * (x < 1)[:, None], "nodes": pf.X_NODES}


def _pass_basis(task: str, label: str, **request: Any) -> dict[str, Array]:
    return run(task, label, len(pf.X_NODES), **_basis(), **request)


def _quarks(sign: int, *numbers: int) -> Array:
    """The sum of q + q̄, or of q − q̄."""
    return np.sum([_PARTON[n] + sign * _PARTON[-n] for n in numbers], axis=0)


def _kernels(xf: Array) -> dict[str, Array]:
    """From the evolved (column, quarks or gluon, knot, node, parton)."""
    from_quarks, from_gluon = xf.transpose(1, 2, 3, 0, 4)
    heavy = {"charm": (4,), "bottom": (5,)}
    kernels = {
        "non-singlet+": from_quarks @ (_quarks(1, 2) - _quarks(1, 1)),
        "non-singlet-": from_quarks @ (_quarks(-1, 2) - _quarks(-1, 1)),
    }
    even = {name: _quarks(1, *n) for name, n in {"singlet": (1, 2, 3), **heavy}.items()}
    for name, partons in {**even, "gluon": _PARTON[21]}.items():
        kernels[f"{name}<singlet"] = from_quarks @ partons
        kernels[f"{name}<gluon"] = from_gluon @ partons
    for name, numbers in {"valence": (1, 2, 3), **heavy}.items():
        kernels[f"{name}<valence"] = from_quarks @ _quarks(-1, *numbers)
    return kernels


def _alike(parton: int, flavours: int) -> int:
    """The lightest quark that couples to every boson as this parton's quark does."""
    return {3: 1 if flavours > 3 else 3, 4: 2}.get(abs(parton), abs(parton))


def dis_responses(flavours: int, loops: int, sin2_theta: float) -> Array:
    """DIS coefficient functions (F2 FL xF3, power − 1, boson, parton, node out, node in)."""
    version = pf.version_of("hoppet") if find_spec("hoppet") else None
    key = [flavours, loops, sin2_theta, version, pf.X_NODES]
    return pf.cached("hoppet", key, lambda: {"all": _responses(flavours, loops, sin2_theta)})["all"]


def _responses(flavours: int, loops: int, sin2_theta: float) -> Array:
    active = [parton for parton in pf.PARTONS if parton == 21 or abs(parton) <= flavours]
    distinct = sorted({_alike(parton, flavours) for parton in active})
    found = _pass_basis(
        "convolve",
        f"HOPPET: coefficient functions for {flavours} flavours",
        mixtures=[_PARTON[parton] for parton in distinct],
        loops=loops,
        flavours=flavours,
        sin2_theta=sin2_theta,
    )
    f1, f2, f3 = found["functions"].transpose(4, 1, 2, 5, 3, 0)
    x = pf.X_NODES[:, None]
    of_quarks = np.stack([f2, f2 - 2 * x * f1, x * f3], axis=1)
    # Charge conjugation swaps the two W and the sign of xF3.
    of_antiquarks = np.stack([f2, f2 - 2 * x * f1, -x * f3], axis=1)[:, :, :, [0, 1, 2, 4, 3]]
    responses = np.zeros((len(pf.PARTONS), *of_quarks.shape[1:]))
    for parton in active:
        source = of_quarks if parton > 0 else of_antiquarks
        responses[pf.PARTONS.index(parton)] = source[distinct.index(_alike(parton, flavours))]
    return np.moveaxis(responses, 0, 3)


class Hoppet(pf.Theory):
    """LO to N3LO evolution, from HOPPET."""

    key = "hoppet"
    slow = True
    revision = 1
    libraries = ("hoppet",)

    order = param.Selector(
        default="nnlo",
        objects=list(_LOOPS),
        doc="Order in α_s. The N3LO splitting functions are in part approximate.",
    )

    def evolve(self, q: Array, flavours: Array) -> dict[str, Array]:
        # Singlet, valence and the two non-singlets do not mix, so one input holds a unit of each.
        quarks = (_PARTON[1] + _PARTON[2] + _PARTON[3]) / 3 + (_PARTON[2] - _PARTON[1]) / 2
        found = _pass_basis(
            "evolve",
            f"HOPPET: evolution at {self.order.upper()}",
            mixtures=[quarks, _PARTON[21]],
            loops=_LOOPS[self.order],
            q=q,
            flavours=flavours,
            z_mass=pf.Z_MASS,
            **{name: float(getattr(self, name)) for name in ("alphas", "mc", "mb")},
        )
        return {"alphas": found["alphas"], **(_kernels(found["xf"]) if "xf" in found else {})}

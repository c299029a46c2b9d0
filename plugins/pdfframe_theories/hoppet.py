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

from .base import LOOPS, Collinear
from .hoppet_process import run

#: By PDG number, each parton among HOPPET's 13, which run from t̄ to t.
_PARTON = dict(zip(pf.PARTONS, np.eye(13)[1:-1], strict=True))


@cache
def _basis() -> dict[str, Array]:
    x = run("grid", "Starting HOPPET")["x"]
    return {"x": x, "basis": pf.x_basis(x) * (x < 1)[:, None], "nodes": pf.X_NODES}


def _cached(key: list[Any], build: Any) -> dict[str, Array]:
    version = pf.version_of("hoppet") if find_spec("hoppet") else None
    return pf.cached("hoppet", [*key, version, pf.X_NODES], build)


def _pass_basis(task: str, label: str, **request: Any) -> dict[str, Array]:
    return run(task, label, len(pf.X_NODES), **_basis(), **request)


def _quarks(sign: int, *numbers: int) -> Array:
    """The sum of q + q̄, or of q − q̄."""
    return np.sum([_PARTON[n] + sign * _PARTON[-n] for n in numbers], axis=0)


def _unit_inputs(light: int) -> list[Array]:
    """Singlet, valence and the two non-singlets do not mix, so one input holds a unit of each."""
    mean = np.mean([_PARTON[n + 1] for n in range(light)], axis=0)
    return [mean + (_PARTON[2] - _PARTON[1]) / 2, _PARTON[21]]


def _kernels(xf: Array, light: int) -> dict[str, Array]:
    """From what `_unit_inputs` became: (column, quarks or gluon, knot, node, parton)."""
    from_quarks, from_gluon = xf.transpose(1, 2, 3, 0, 4)
    lights, heavy = tuple(range(1, light + 1)), {"charm": (4,), "bottom": (5,)}
    kernels = {
        "non-singlet+": from_quarks @ (_quarks(1, 2) - _quarks(1, 1)),
        "non-singlet-": from_quarks @ (_quarks(-1, 2) - _quarks(-1, 1)),
    }
    even = {name: _quarks(1, *n) for name, n in {"singlet": lights, **heavy}.items()}
    for name, partons in {**even, "gluon": _PARTON[21]}.items():
        kernels[f"{name}<singlet"] = from_quarks @ partons
        kernels[f"{name}<gluon"] = from_gluon @ partons
    for name, numbers in {"valence": lights, **heavy}.items():
        kernels[f"{name}<valence"] = from_quarks @ _quarks(-1, *numbers)
    return kernels


def _alike(parton: int, flavours: int) -> int:
    """The lightest quark that couples to every boson as this parton's quark does."""
    return {3: 1 if flavours > 3 else 3, 4: 2}.get(abs(parton), abs(parton))


def dis_responses(flavours: int, loops: int, sin2_theta: float) -> Array:
    """DIS coefficient functions (F2 FL xF3, power − 1, boson, parton, node out, node in)."""
    key = [flavours, loops, sin2_theta]
    return _cached(key, lambda: {"all": _responses(flavours, loops, sin2_theta)})["all"]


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


class Hoppet(Collinear):
    """LO to N3LO evolution, from HOPPET."""

    key = "hoppet"
    slow = True
    revision = 1
    libraries = ("hoppet",)

    order = param.Selector(
        default="nnlo",
        objects=list(LOOPS),
        doc="Order in α_s. The N3LO splitting functions are in part approximate.",
    )

    def evolve(self, q: Array, flavours: Array) -> dict[str, Array]:
        if self.mu_evolution != 1 and self.order == "n3lo":
            raise pf.InputError("mu_evolution can be varied only up to NNLO.")
        found = _pass_basis(
            "evolve",
            f"HOPPET: evolution at {self.order.upper()}",
            mixtures=_unit_inputs(3),
            loops=LOOPS[self.order],
            q=q,
            flavours=flavours,
            z_mass=pf.Z_MASS,
            **{name: float(getattr(self, name)) for name in ("alphas", "mc", "mb", "mu_evolution")},
        )
        possible = self.perturbative(found["alphas"][0], float(found["varied"])) and "xf" in found
        return {"alphas": found["alphas"], **(_kernels(found["xf"], 3) if possible else {})}

    def splitting(self, flavours: int, loops: int) -> list[dict[str, Array]]:
        def third() -> dict[str, Array]:
            label = f"HOPPET: splitting functions for {flavours} flavours"
            found = _pass_basis("split", label, mixtures=_unit_inputs(flavours), flavours=flavours)
            return {name: own[0] for name, own in _kernels(found["xf"], flavours).items()}

        found = super().splitting(flavours, loops)
        return found + ([_cached(["splitting", flavours], third)] if loops > 2 else [])

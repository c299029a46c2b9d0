"""Inputs and made-up points for the tests of the theories."""

import itertools

import numpy as np
import pytest

import pdfframe as pf
from pdfframe.qcd.evolution import pull_back
from pdfframe.qcd.process import Labels, Qcd
from pdfframe_processes.dis.process import Dis

#: Each theory at each of its orders.
ORDERS = ["dglap lo", "dglap nlo", "hoppet lo", "hoppet nlo", "hoppet nnlo", "hoppet n3lo"]
BOTH = ["dglap nlo", "hoppet nnlo"]


def theory_of(name, **options):
    """The theory for a name in `ORDERS`, with massless quarks unless a scheme is given."""
    key, order = name.split()
    if key == "hoppet":
        pytest.importorskip("hoppet", reason="needs HOPPET")
    return pf.theory(key, order=order, **{"scheme": "massless"} | options)


class LesHouches(pf.Shape):
    """The toy input of Giele et al. (hep-ph/0204316), which HOPPET has built in."""

    key = "les-houches"
    sea = pf.Free(0.1939875)

    def components(self, x, p):
        dbar = p["sea"] * pf.power_law(x, -0.1, 6)
        ubar = (1 - x) * dbar
        valence = {"uv": pf.power_law(x, 0.8, 3), "dv": pf.power_law(x, 0.8, 4)}
        sea = {"ubar": ubar, "dbar": dbar, "s": 0.2 * (ubar + dbar)}
        return {"g": pf.power_law(x, -0.1, 5), **valence, **sea}


def made_up(x, q2, process="EM", observable="F2", target="proton", lepton="", y=0.6, **labels):
    """Measurements whose values mean nothing."""
    size = np.broadcast(x, q2, process, observable, target, lepton, y).size
    kinematics = {"x": x, "q2": q2, "y": y, "process": process, "observable": observable}
    kinematics |= labels
    return pf.measurements(
        np.ones(size), 0.1, dataset="made-up", target=target, lepton=lepton, **kinematics
    )


def every_observable(x, q):
    """Each observable, process, lepton and target at each x and Q."""
    kinds = [
        (process, observable, target, lepton)
        for process, lepton in [("EM", ""), ("NC", "e+"), ("NC", "mu-"), ("CC", "e+"), ("CC", "e-")]
        for observable in ("F2", "FL", "xF3", "sigma_r", "dsigma_dxdq2")
        for target in ("proton", "neutron", "deuteron")
    ]
    kinds.append(("EM", "F2d/F2p", "deuteron", ""))
    rows = [(a, b**2, *kind) for a, b, kind in itertools.product(x, q, kinds)]
    return made_up(*map(np.array, zip(*rows, strict=True)))


def around_thresholds(q0, mc, mb):
    """Q0, just either side of each threshold above it, and two high scales."""
    sides = [mass * side for mass in (mc, mb) for side in (0.998, 1.002)]
    return np.array([q0 * (1 + 1e-9), *(q for q in sides if q > q0), 37.0, 3000.0])


def _model(theory, shape=None):
    return pf.PdfModel(made_up(0.1, 1e3), np.array([True]), theory, shape or LesHouches())


def stored_grid(theory, shape=None):
    """The evolved toy input, or another shape, as a fit would store it."""
    model = _model(theory, shape)
    grid = model.describe(model.start[None]).rename(grid_x="x", grid_q="q")
    return grid.assign_coords(member=[0]).assign_attrs(kind="pdfs")


def evolved(theory, x, q):
    """x f (q, x, parton) of the toy input, by the route that predictions take."""
    model, partons = _model(theory), len(pf.PARTONS)
    weights = np.einsum("pf,xn->xpfn", np.eye(partons), pf.x_basis(x)).reshape(
        -1, partons, len(pf.X_NODES)
    )
    pulled = pull_back(theory, np.tile(weights, (len(q), 1, 1)), np.repeat(q, len(weights)))
    return np.tensordot(pulled, model.inputs(model.start[None])[0]).reshape(len(q), len(x), partons)


def contracted(data, xf, theory, flavours, alphas=0.25, mc=1.51, mb=4.92):
    """DIS predictions from a function x f(parton, x) and an α_s that are the same at every Q."""
    constants = (lambda q, value=value: np.full(len(q), value) for value in (alphas, flavours))
    qcd = Qcd(theory, mc, mb, *constants, 1e-7, 1.0, 1e5)
    (term,) = Dis(target_mass=False).operator(Labels(data), qcd).terms()
    at_nodes = [xf(parton, pf.X_NODES) + 0 * pf.X_NODES for parton in pf.PARTONS]
    return np.tensordot(term.weights, at_nodes)[np.argsort(term.rows)]

"""Made-up sets of every error type that describe one and the same Gaussian."""

import numpy as np

import pdfframe as pf
from pdfframe.toolkit import sealed

ERROR_TYPES = ("hessian", "symmhessian", "replicas", "hessian+as")


def linear_set(fit, error_type, directions=4, replicas=12, **attrs):
    """The central PDFs of a fit, with errors along its first few eigenvectors, exactly linear."""
    grid = pf.pdfs(fit).drop_vars("delta_chi2").isel(member=slice(2 * directions + 1))
    xf = grid["xf"].values
    unit = np.eye(directions)
    if error_type == "replicas":
        draws = np.random.default_rng(0).normal(size=(replicas, directions))
        places = np.linalg.qr(draws - draws.mean(axis=0))[0] * np.sqrt(replicas - 1)
    elif error_type == "symmhessian":
        places = unit
    else:
        places = np.stack([unit, -unit], axis=1).reshape(-1, directions)
    if error_type.endswith("+as"):
        places = np.vstack([places, 3 * unit[0], -2 * unit[1]])
    places = np.vstack([np.zeros(directions), places])
    members = np.tensordot(places, (xf[1::2] - xf[2::2]) / 2, 1)
    members += xf[0]
    made = grid.isel(member=np.zeros(len(places), int)).drop_vars("member")
    made["xf"] = made["xf"].dims, members
    kept = {name: grid.attrs[name] for name in ("kind", "order", "mc", "mb")}
    made.attrs = {**kept, "name": "made up", "error_type": error_type, **attrs}
    return sealed(made)


def made_up_responses(delta, error_type="hessian", **labels):
    """Responses with these numbers (point, direction)."""
    delta = np.array(delta, float)
    coords = {"point": np.arange(len(delta)), "direction": np.arange(1, delta.shape[1] + 1)}
    labels.setdefault("experiment", ["made up"] * len(delta))
    coords |= {name: ("point", values) for name, values in labels.items()}
    variables = {"delta": (("point", "direction"), delta)}
    return pf.make("responses", variables, coords, error_type=error_type)


def power_laws(a, b, x_min=1e-6):
    """Made-up PDFs: x g = x^a (1 − x)^b, x u half of that, and members 10% above and below."""
    x = np.r_[np.geomspace(x_min, 0.1, 120, endpoint=False), np.linspace(0.1, 1, 120)]
    xf = np.einsum("m,f,x,q->mfxq", [1, 1.1, 0.9], [1, 0.5], x**a * (1 - x) ** b, np.ones(4))
    coords = {"member": [0, 1, 2], "flavour": [21, 2], "x": x, "q": [1.0, 5, 20, 100]}
    variables = {"xf": (("member", "flavour", "x", "q"), xf)}
    return pf.make("pdfs", variables, coords, error_type="hessian", confidence_level=90)


def band(source, flavours=("g", "u", "d", "ubar", "s"), x=(1e-3, 0.01, 0.1, 0.3, 0.5), q=3.0):
    """Central values and symmetric errors, at the set's own level, in one row each."""
    errors = pf.uncertainty(pf.evaluate(source, list(flavours), list(x), q), source, None)
    return errors["central"].values.ravel(), errors["symmetric"].values.ravel()


def dense_covariance(data, prediction):
    """The t0 covariance, written out in full."""
    ratio = np.asarray(prediction) / data["value"].values
    shifts = data["correlated"].values * np.where(data["multiplicative"], ratio[:, None], 1)
    own = data["uncorrelated_add"].values ** 2 + (data["uncorrelated_mult"].values * ratio) ** 2
    return np.diag(own) + shifts @ shifts.T

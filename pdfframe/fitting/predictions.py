"""Predictions for measurements from a shape, a fit or a set of PDFs."""

from typing import Any

import numpy as np
import xarray as xr

from ..datasets.measurements import check_values, subset
from ..framework.errors import InputError
from ..framework.kinds import Array, check, kind_of, point_coords
from ..framework.progress import progress
from ..framework.provenance import stamp
from ..framework.registry import create, registry
from ..framework.threads import one_thread
from ..qcd.kinematics import RATIO, Kinematics, form_ratios, obstacles, refuse
from ..qcd.observables import parton_weights
from ..qcd.pdf_sets import GRID_IN_FIT, alphas, evaluate, pdfs
from ..qcd.shape import NOT_ALLOWED
from ..qcd.theory import PARTONS, Theory, active_flavours
from ..qcd.x_grid import X_MIN, X_NODES
from .covariance import Covariance
from .pdf_model import PdfModel
from .result import assemble
from .settings import DataSettings, model_like

_MEMBERS_AT_ONCE = 128
_VALUES_AT_ONCE = 16_000_000


def predict(data: xr.Dataset, source: Any = None, /, theory: Any = None) -> xr.DataArray:
    """Predictions along `point` from a shape; from PDFs or a fit, along `member` too.

    PDFs bring their own evolution, α_s and masses. By default the theory has their order.
    """
    coords = point_coords(check(data, "measurements", "fit"))
    if kind_of(source) is None:
        everything = np.ones(data.sizes["point"], bool)
        model = PdfModel(data, everything, create("theory", theory), create("shape", source))
        values = model.predict(model.start[None])[0]
        if not np.isfinite(values).all():
            raise InputError(f"These parameters give no finite predictions. {NOT_ALLOWED}")
        return xr.DataArray(values, coords, "point", "prediction")
    if "setup" in source.attrs and "member_parameters" in source and theory is None:
        values = model_like(source, data).predict(source["member_parameters"].values)
    else:
        grid, theory = pdfs(source), _theory_for(source, theory)
        firsts = range(0, grid.sizes["member"], _MEMBERS_AT_ONCE)
        blocks = (grid.isel(member=slice(first, first + _MEMBERS_AT_ONCE)) for first in firsts)
        values = np.concatenate([_from_grid(data, block, theory) for block in blocks])
    result = xr.DataArray(values, coords, ("member", "point"), "prediction")
    return result.assign_coords(member=source["member"].values)


def _theory_for(source: xr.Dataset, theory: Any) -> Theory:
    if isinstance(theory, Theory):
        return theory
    if "order" not in source.attrs:
        raise InputError("These PDFs do not say their order. Pass theory=pf.theory(order=…).")
    order = source.attrs["order"]
    theories = registry().plugins("theory").items()
    able = (key for key, known in theories if order in known.param.order.objects)
    return create("theory", theory or next(able, None), order=order)


def _from_grid(data: xr.Dataset, grid: xr.Dataset, theory: Theory) -> Array:
    points, x_knots, q_knots = Kinematics.of(data), grid["x"].values, grid["q"].values
    refuse(data, obstacles(points, max(X_MIN, x_knots[0]), q_knots[0], q_knots[-1]))
    rows = points.with_denominators()
    scales, scale_of = np.unique(np.sqrt(rows.q2), return_inverse=True)
    masses = (grid.attrs.get(name, getattr(theory, name)) for name in ("mc", "mb"))
    # A set with at most three or four flavours may state the heavier masses all the same.
    filled = grid["flavour"].values[grid["xf"].values[0].any(axis=(1, 2))]
    flavours = np.minimum(active_flavours(scales, *masses), 3 + np.isin((4, 5), filled).sum())
    couplings, coupling_of = np.unique(alphas(grid, scales).values, axis=0, return_inverse=True)
    nodes = xr.DataArray(X_NODES[: np.searchsorted(X_NODES, x_knots[-1])], dims="node")
    members = grid.sizes["member"]
    step = _VALUES_AT_ONCE // (max(members, 50) * len(PARTONS) * nodes.size) + 1
    result = np.empty((members, len(scale_of)))
    with one_thread(), progress("Predicting", len(scales)) as report:
        for first in range(0, len(scales), step):
            q = xr.DataArray(scales[first : first + step], dims="scale")
            xf = evaluate(grid, list(PARTONS), nodes, q).transpose("scale", "member", ...).values
            block = np.flatnonzero((scale_of >= first) & (scale_of < first + step))
            own = scale_of[block]
            for number, coupling in enumerate(couplings):
                sharing = np.flatnonzero(coupling_of == number)
                weights = parton_weights(theory, rows[block], coupling[own], flavours[own])
                weights = weights[:, :, : nodes.size].reshape(len(block), -1)
                for scale in np.unique(own):
                    values = xf[scale - first, sharing].reshape(len(sharing), -1)
                    result[np.ix_(sharing, block[own == scale])] = values @ weights[own == scale].T
            report(first + step)
    return form_ratios(result, np.flatnonzero(points.observable == RATIO))


def compare(
    data: xr.Dataset, /, pdfs: xr.Dataset, theory: Any = None, **options: Any
) -> xr.Dataset:
    """Set given PDFs against measurements. The result is a dataset of kind fit, unfitted.

    `options` are those of `pf.DataSettings`.
    """
    settings = DataSettings(**options)
    kept = subset(check(data, "measurements"), settings.keeps(data))
    check_values(kept)
    predictions = predict(kept, check(pdfs, "pdfs", "fit"), theory).values
    with one_thread():
        covariance = Covariance(kept, settings.covariance, predictions[0])
        result = assemble(kept, predictions, covariance, _as_in_a_fit(pdfs))
    options = {n: getattr(settings, n) for n in ("q2_min", "w2_min", "covariance", *options)}
    return stamp(result, "compare", data, None, {"pdfs": pdfs, "theory": theory, **options})


def _as_in_a_fit(source: xr.Dataset) -> xr.Dataset:
    grid = pdfs(source).rename(GRID_IN_FIT)
    grid.attrs = {k: v for k, v in grid.attrs.items() if k not in ("setup", "fitter")}
    return grid

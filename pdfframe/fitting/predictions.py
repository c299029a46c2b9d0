"""Predictions for measurements from a shape, a fit or a set of PDFs."""

import json
from typing import Any

import numpy as np
import xarray as xr

from ..datasets.cuts import subset
from ..datasets.measurements import check_values
from ..framework.errors import InputError
from ..framework.kinds import check, kind_of, point_coords
from ..framework.provenance import stamp
from ..framework.registry import create, registry
from ..framework.threads import one_thread
from ..qcd.pdf_sets import GRID_IN_FIT, pdfs
from ..qcd.process import by_process
from ..qcd.published import check_proton, contracted
from ..qcd.shape import NOT_ALLOWED
from ..qcd.theory import Theory
from .covariance import Covariance
from .pdf_model import PdfModel
from .result import assemble
from .settings import DataSettings, model_like

_MEMBERS_AT_ONCE = 128


def predict(data: xr.Dataset, source: Any = None, /, theory: Any = None) -> xr.DataArray:
    """Predictions along `point` from a shape; from PDFs or a fit, along `member` too.

    - `data`: the measurements, or a fit for its points.
    - `source`: a shape or its key, a fit, or a set of PDFs.
    - `theory`: PDFs bring their own evolution, α_s and masses. By default it is that of
      their fit, or else has their order.
    """
    data = check(data, "measurements", "fit")
    coords = point_coords(data)
    if kind_of(source) is None:
        everything = np.ones(data.sizes["point"], bool)
        model = PdfModel(data, everything, create("theory", theory), create("shape", source))
        values = model.predict(model.start[None])[0]
        if not np.isfinite(values).all():
            raise InputError(f"These parameters give no finite predictions. {NOT_ALLOWED}")
        return xr.DataArray(values, coords, "point", "prediction")
    source = check(source, "pdfs", "fit")
    own = theory is None or (isinstance(theory, str) and theory == source.attrs.get("theory"))
    if "setup" in source.attrs and "member_parameters" in source and own:
        values = model_like(source, data).predict(source["member_parameters"].values)
    else:
        grid, theory = pdfs(source), _theory_for(source, theory)
        check_proton(grid)
        firsts = range(0, grid.sizes["member"], _MEMBERS_AT_ONCE)
        blocks = (grid.isel(member=slice(first, first + _MEMBERS_AT_ONCE)) for first in firsts)
        values = np.concatenate([contracted(data, block, theory) for block in blocks])
    result = xr.DataArray(values, coords, ("member", "point"), "prediction")
    return result.assign_coords(member=source["member"].variable)


def _theory_for(source: xr.Dataset, theory: Any) -> Theory:
    if theory is not None and not isinstance(theory, str):
        return create("theory", theory)
    if "order" not in source.attrs:
        raise InputError("These PDFs do not say their order. Pass theory=pf.theory(order=…).")
    order = source.attrs["order"]
    theories = registry().plugins("theory").items()
    able = (key for key, known in theories if order in known.param.order.objects)
    # A fit or its export says in which scheme its PDFs were found, and they hold in no other.
    schemes = Theory.param.scheme.objects
    scheme = {"scheme": source.attrs["scheme"]} if source.attrs.get("scheme") in schemes else {}
    # PDFs that stem from a fit keep that fit's other options too, such as its scales.
    key, options = json.loads(source.attrs.get("setup", "{}")).get("theory", (None, {}))
    kind = registry().get("theory", theory or (key if key in dict(theories) else next(able, None)))
    options = {name: value for name, value in options.items() if name in kind.declared()}
    return create("theory", kind, **options | {"order": order, **scheme})


def compare(
    data: xr.Dataset, /, pdfs: xr.Dataset, theory: Any = None, **options: Any
) -> xr.Dataset:
    """Set given PDFs against measurements. The result is a dataset of kind fit, unfitted.

    - `pdfs`: a set of PDFs, or a fit.
    - `theory`: as for `pf.predict`.
    - `options`: the cuts and the `covariance`; see `pf.DataSettings`.
    """
    settings = DataSettings(**options)
    data = check(data, "measurements")
    kept = subset(data, settings.keeps(data))
    check_values(kept)
    predictions = predict(kept, check(pdfs, "pdfs", "fit"), theory).values
    with one_thread():
        covariance = Covariance(kept, settings.covariance, predictions[0])
        result = assemble(kept, predictions, covariance, _as_in_a_fit(pdfs))
    cuts = [name for process in filter(None, by_process(data)) for name in process.cut_options]
    options = {name: getattr(settings, name) for name in (*cuts, "covariance", *options)}
    return stamp(result, "compare", data, None, {"pdfs": pdfs, "theory": theory, **options})


def _as_in_a_fit(source: xr.Dataset) -> xr.Dataset:
    grid = pdfs(source).rename(GRID_IN_FIT)
    grid.attrs = {k: v for k, v in grid.attrs.items() if k not in ("setup", "fitter")}
    return grid

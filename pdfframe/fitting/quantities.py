"""The values of flavours, sums, ratios and the processes' own quantities, for every member."""

from typing import Any

import numpy as np
import xarray as xr

from ..datasets.measurements import measurements
from ..framework.errors import InputError
from ..framework.kinds import Array
from ..framework.registry import registry
from ..qcd.flavours import parse
from ..qcd.pdf_sets import GridValues, along_point, check_scales, check_within_fit, pdfs
from ..qcd.x_grid import X_MAX, X_MIN
from .predictions import predict

#: Points are taken in blocks of about this many values, which bounds the working memory.
_BLOCK_VALUES = 250_000


def _of_processes() -> dict[str, Any]:
    processes = registry().plugins("process").values()
    return {name: labels for process in processes for name, labels in process.quantities.items()}


def parse_quantity(quantity: Any) -> list[dict[Any, float]]:
    """The numerator of a quantity, and any denominator, as `pf.evaluate` reads it.

    Each maps to weights from PDG numbers, and from names such as F2p; see `quantity_points`.
    """
    return parse(quantity, _of_processes())


def quantity_points(name: str, x: Any, q: Any) -> xr.Dataset:
    """Blank measurements whose predictions are a process's quantity, such as F2p, at x and Q."""
    x, q = np.broadcast_arrays(np.atleast_1d(x), q)
    return measurements(np.ones(len(x)), 1.0, dataset=name, x=x, q2=q**2, **_of_processes()[name])


def evaluate(source: xr.Dataset, flavour: Any = 21, x: Any = 0.01, q: Any = 100.0) -> xr.DataArray:
    """x f(x, Q) of every member, as LHAPDF computes it.

    - `source`: a fit, or a set of PDFs. A set is continued beyond its grid. A fit is not, and
      gives no ratio above `pf.X_MAX`.
    - `flavour`: a PDG number, a name, a structure function such as "F2p", a sum such as "u+ubar",
      a ratio such as "(s+sbar)/(ubar+dbar)", or a list of these.
    - `x`, `q` (GeV): plain arrays pair up along `point`; DataArrays broadcast by their dimensions.
    """
    grid = pdfs(source)
    x, q = xr.broadcast(*along_point(x, q))
    xs, qs = x.values.ravel(), q.values.ravel()
    if not ((xs > 0) & (xs <= 1)).all():
        raise InputError(f"x must lie in (0, 1], but it is {xs[~((xs > 0) & (xs <= 1))][0]:g}.")
    check_scales(qs)
    several = np.ndim(flavour) > 0
    wanted = np.asarray(flavour, object).ravel().tolist()
    ratios = [parse_quantity(name) for name in wanted]
    check_within_fit(source, "Q", qs, *grid["q"].values[[0, -1]])
    # Towards x = 1 the PDFs fall below the error of interpolation, which only a ratio shows.
    check_within_fit(source, "x", xs, X_MIN, X_MAX if 2 in map(len, ratios) else 1)
    values = _combinations(source, grid, ratios, xs, qs)
    values = values.transpose(2, 0, 1) if several else values[0].T
    return xr.DataArray(
        values.reshape(*values.shape[:-1], *x.shape),
        dims=("member", *(["flavour"] if several else []), *x.dims),
        coords={"member": grid["member"].variable, **x.coords}
        | ({"flavour": wanted} if several else {}),
        name="xf",
    )


def _combinations(source: xr.Dataset, grid: xr.Dataset, ratios: Any, x: Array, q: Array) -> Array:
    """(combination, point, member). Each parton is interpolated once, with shared weights."""
    needed = list(dict.fromkeys(name for ratio in ratios for side in ratio for name in side))
    partons = [name for name in needed if not isinstance(name, str)]
    named = (name for name in needed if isinstance(name, str))
    predicted = {name: predict(quantity_points(name, x, q), source).values.T for name in named}
    values, members = GridValues(grid, partons, q), grid.sizes["member"]
    result = np.empty((len(ratios), len(x), members))
    step = _BLOCK_VALUES // max(len(partons) * members, 16) + 1
    for block in (slice(start, start + step) for start in range(0, len(x), step)):
        known: dict[Any, Array] = {name: numbers[block] for name, numbers in predicted.items()}
        known |= zip(partons, values.at(x[block], q[block]).swapaxes(0, 1), strict=True)
        for out, ratio in zip(result, ratios, strict=True):
            above, *below = (sum(w * known[n] for n, w in side.items()) for side in ratio)
            with np.errstate(divide="ignore", invalid="ignore"):
                out[block] = np.divide(above, below[0]) if below else above
    return result

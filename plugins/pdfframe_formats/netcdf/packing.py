"""A fit's grid of PDFs in a fifth of the space, with every bit kept.

Plain compression gains little on full-precision numbers. But x f is smooth, so its values at one x
knot are nearly a weighted sum of those at others. Stored are the weights, and by how many steps of
the last binary digit each value misses that sum. The sum is formed term by term, never by BLAS, so
that it rounds alike on every machine.
"""

import numpy as np
import xarray as xr

import pdfframe as pf

_DIMS = ("member", "flavour", "grid_x", "grid_q")
_TERMS, _SAMPLE = 24, 2000
_MISSES, _ORDER, _SOURCES, _WEIGHTS = "xf_misses", "xf_order", "xf_sources", "xf_weights"


def packed(fit: xr.Dataset) -> xr.Dataset:
    """`fit` with other variables in place of `xf`, if that is an ordinary grid."""
    xf = fit.variables.get("xf")
    if xf is None or xf.dims != _DIMS or xf.dtype != np.float64 or not xf.size:
        return fit
    slices = np.moveaxis(xf.values, 2, 0)
    rows = slices.reshape(len(slices), -1)
    if not -1e100 < rows.min() <= rows.max() < 1e100:
        return fit
    with pf.one_thread():
        order, sources, weights = _plan(rows)
    misses = np.empty(rows.shape, np.int64)
    for knot, row in enumerate(rows):
        miss = row.view(np.int64) - _guess(rows, sources[knot], weights[knot])
        misses[knot] = (miss << 1) ^ (miss >> 63)  # The sign goes last, so high bytes are zero.
    variables = {
        _MISSES: (
            ("grid_x", "member", "flavour", "grid_q"),
            misses.reshape(slices.shape),
            xf.attrs,
        ),
        _ORDER: ("grid_x", order),
        _SOURCES: (("grid_x", "xf_term"), sources),
        _WEIGHTS: (("grid_x", "xf_term"), weights),
    }
    return fit.drop_vars("xf").assign(variables)


def unpacked(stored: xr.Dataset) -> xr.Dataset:
    """The inverse of `packed`."""
    if _MISSES not in stored.variables:
        return stored
    misses, sources, weights = (stored[name].values for name in (_MISSES, _SOURCES, _WEIGHTS))
    if weights.shape != (len(misses), _TERMS):
        raise ValueError(f"{_WEIGHTS} has the shape {weights.shape}")
    rows = np.zeros((len(misses), misses[0].size))
    for knot in stored[_ORDER].values:
        miss = misses[knot].ravel()
        miss = (miss.view(np.uint64) >> 1).view(np.int64) ^ -(miss & 1)
        rows[knot] = (_guess(rows, sources[knot], weights[knot]) + miss).view(float)
    xf = np.moveaxis(rows.reshape(misses.shape), 0, 2)
    plain = stored.drop_vars([_MISSES, _ORDER, _SOURCES, _WEIGHTS])
    return plain.assign(xf=(_DIMS, xf, stored[_MISSES].attrs))


def _guess(rows: pf.Array, sources: pf.Array, weights: pf.Array) -> pf.Array:
    """The bits of the weighted sum, as integers."""
    total, term = np.zeros((2, rows.shape[1]))
    for source, weight in zip(sources, weights, strict=True):
        if weight:
            total += np.multiply(weight, rows[source], out=term)
    return total.view(np.int64)


def _plan(rows: pf.Array) -> tuple[pf.Array, pf.Array, pf.Array]:
    """An order of the knots, and for each the nearest earlier ones with their best weights."""
    from scipy.linalg import qr

    sample = rows[:, np.random.default_rng(0).integers(rows.shape[1], size=_SAMPLE)]
    scaled = sample / (abs(sample).max(axis=0) + 1e-100)
    scaled /= np.linalg.norm(scaled, axis=1, keepdims=True) + 1e-100
    # Pivoting puts first the knots that others say least about, so that the rest lie between them.
    order = qr(scaled.T, mode="r", pivoting=True)[1]
    sources, weights = np.zeros((len(rows), _TERMS), int), np.zeros((len(rows), _TERMS))
    for done, knot in enumerate(order[1:], 1):
        near = order[np.argsort(abs(order[:done] - knot), kind="stable")[:_TERMS]]
        size = abs(sample[knot]) + 1e-3 * abs(sample[near[:2]]).max(axis=0) + 1e-30
        known, wanted = (sample[near] / size).T, sample[knot] / size
        norms, found = np.linalg.norm(known, axis=0) + 1e-30, np.zeros(len(near))
        for _ in range(2):  # The second round mends the rounding of the first.
            found += np.linalg.lstsq(known / norms, wanted - known @ found, 1e-16)[0] / norms
        # The farthest and smallest terms go first.
        sources[knot, : len(near)], weights[knot, : len(near)] = near[::-1], found[::-1]
    return order, sources, weights

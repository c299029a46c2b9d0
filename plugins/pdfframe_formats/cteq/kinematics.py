"""The (x, μ) that PDFSense gives each row of a .dta file (Wang et al., arXiv:1803.02777).

A hadronic point at rapidity y probes two momentum fractions, (μ/√s) exp(±y): its two images.
"""

import numpy as np

import pdfframe as pf

from .points import physical

_MZ, _MW = 91.19, 80.39
_ENERGIES = {
    38.8: (201,),
    38.76: (203,),
    38.75: (204,),
    1800.0: (225,),
    1960.0: (227, 234, 260, 261, 281, 504, 514),
    7000.0: (240, 241, 245, 247, 248, 266, 267, 268, 535, 538, 542, 544),
    8000.0: (246, 249, 250, 252, 253, 254, 255, 545, 565, 566, 567, 568),
}
_ROOT_S = {number: energy for energy, numbers in _ENERGIES.items() for number in numbers}


def images(experiment: int, columns: pf.Array) -> tuple[pf.Array, pf.Array, pf.Array]:
    """The row, x and μ of each image, from the first three columns. With no rule they are NaN."""
    rows = np.arange(len(columns))
    if experiment // 100 == 1:
        return rows, columns[:, 1], columns[:, 0]
    if experiment not in _ROOT_S:
        return rows, np.full(len(rows), np.nan), np.full(len(rows), np.nan)
    mu, y = _scale_and_rapidity(experiment, *columns.T)
    if y is None:
        return rows, mu / _ROOT_S[experiment], mu
    with np.errstate(over="ignore"):
        x = mu / _ROOT_S[experiment] * np.exp([y, -y])
    keep = np.ones(x.shape, bool)
    if experiment // 100 == 5 or experiment == 252:
        keep = physical(x)
        keep[0] |= ~keep[1]  # A point with no place on the map is still a measurement.
    return np.tile(rows, (2, 1))[keep], x[keep], np.tile(mu, (2, 1))[keep]


def _scale_and_rapidity(
    experiment: int, first: pf.Array, second: pf.Array, third: pf.Array
) -> tuple[pf.Array, pf.Array | None]:
    middle = (second + third) / 2
    match experiment:
        case 247:
            return np.hypot(_MZ, middle), None
        case 252:
            edges = np.array([116, 150, 200, 300, 500, 1500])
            return _bin_centre(second, edges[:-1], edges), first
        case 253:
            edges = np.array([12, 20, 30, 46, 66, 116, 150])
            return np.hypot(_bin_centre(first, edges[1:], edges), middle), None
        case 254:
            return np.hypot(_MZ, middle), first - 0.2
        case 255:
            return np.hypot(np.where(np.arange(len(first)) < 4, _MW, _MZ), middle), None
        case 267:
            return np.full(len(first), _MW), first
        case 565:
            return 2 * first, None
        case 567:
            return first, None
        case 566 | 568:
            return np.full(len(first), 400.0), middle
    return (2 * first, middle) if experiment // 100 == 5 else (second, first)


def _bin_centre(given: pf.Array, marks: pf.Array, edges: pf.Array) -> pf.Array:
    """The centre of the bin that each given number marks, or NaN if it marks none."""
    matches = np.isclose(given[:, None], marks)
    centres = (edges[:-1] + edges[1:]) / 2
    return np.where(matches.any(axis=1), centres[matches.argmax(axis=1)], np.nan)

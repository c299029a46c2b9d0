"""The arithmetic of the tour's displays, for points scaled to lie in the unit ball."""

import numpy as np

import pdfframe as pf

#: Cells along each side of the grid on which densities are estimated.
GRID = 96
#: With more groups than this, one set of contours describes them all.
MAX_CONTOURED_GROUPS = 10


def in_slice(points: pf.Array, basis: pf.Array, thickness: float) -> pf.Array:
    """Which points lie closer to the plane than `thickness` (Laa et al., JCGS 29, 681)."""
    return (points**2).sum(axis=1) - ((points @ basis) ** 2).sum(axis=1) < thickness**2


def sage_stretch(radius: pf.Array, dimensions: float) -> pf.Array:
    """The factor that moves a projected point outwards (Laa et al., arXiv:2009.10979).

    The unit ball, filled evenly, then fills the unit disc evenly. What lies beyond goes to the rim.
    """
    radius = np.maximum(radius.astype(float), 1e-5)
    return np.sqrt(1 - (1 - np.minimum(radius, 1) ** 2) ** (dimensions / 2)) / radius


def contour_shares(count: int) -> list[float]:
    """The share of the points inside each contour: 30%, 60% and 90% for three."""
    return [0.9 * (number + 1) / count for number in range(count)]


def smoothing_kernel(bandwidth: float) -> pf.Array:
    """Gaussian weights along the grid, for a width given as a share of the view's radius."""
    sigma = bandwidth * GRID / 2
    reach = np.ceil(3 * sigma)
    return np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)


def contours(xy: pf.Array, kernel: pf.Array, shares: list[float]) -> list[pf.Array]:
    """Lines around the densest regions that hold `shares` of the points (Hyndman 1996).

    Only the view [-1, 1]² is searched, so a share that does not fit in it gets no line.
    """
    from contourpy import contour_generator
    from scipy.ndimage import convolve1d

    edges = np.linspace(-1, 1, GRID + 1)
    density = counts = np.histogram2d(xy[:, 1], xy[:, 0], [edges, edges])[0]
    for axis in (0, 1):
        density = convolve1d(density, kernel, axis, mode="constant")
    falling = np.argsort(-density[counts > 0])
    enough = np.searchsorted(np.cumsum(counts[counts > 0][falling]), np.multiply(shares, len(xy)))
    levels = density[counts > 0][falling[enough[enough < len(falling)]]]
    centres = (edges[1:] + edges[:-1]) / 2
    tracer = contour_generator(centres, centres, density)
    return [np.asarray(line) for level in levels for line in tracer.lines(level)]

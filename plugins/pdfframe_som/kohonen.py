"""Kohonen's self-organising map, on plain arrays (SOMPDF, arXiv:1309.7085, section II.2).

Samples are (sample, feature), codes are (row, column, feature), and a cell is numbered
row × columns + column.
"""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np

import pdfframe as pf

#: The weight of a cell, from its distance to the winner in units of the radius.
KERNELS: dict[str, Callable[[pf.Array], pf.Array]] = {
    "gaussian": lambda reach: np.exp(-0.5 * np.minimum(reach, 20) ** 2),
    "bubble": lambda reach: (reach <= 1).astype(float),
    "triangle": lambda reach: np.maximum(1 - reach, 0),
}
#: How a setting goes from its first value to its last, as the fraction done goes from 0 to 1.
DECAYS: dict[str, Callable[[float, float, pf.Array], pf.Array]] = {
    "exponential": lambda first, last, done: first ** (1 - done) * last**done,
    "linear": lambda first, last, done: first * (1 - done) + last * done,
}
METRICS = ("l2", "l1")
INITIALISATIONS = ("pca", "samples")

_BLOCK_NUMBERS = 500_000


def initial_codes(
    samples: pf.Array, shape: tuple[int, int], method: str, rng: np.random.Generator
) -> pf.Array:
    """Randomly drawn samples, or a sheet across the first two principal components."""
    if method == "samples":
        return samples[rng.choice(len(samples), shape, replace=len(samples) < math.prod(shape))]
    mean = samples.mean(axis=0)
    centred = samples - mean
    variances, axes = np.linalg.eigh(centred.T @ centred / max(len(samples) - 1, 1))
    spread = (axes * np.sqrt(variances.clip(0))).T[::-1][:2]
    rows, columns = np.meshgrid(*(np.linspace(-1, 1, n) for n in shape), indexing="ij")
    sheet = np.stack([columns, rows] if shape[1] >= shape[0] else [rows, columns], axis=-1)
    return mean + sheet[..., : len(spread)] @ spread


def train(
    samples: pf.Array,
    shape: tuple[int, int] = (6, 6),
    *,
    epochs: int = 20,
    learning_rate: tuple[float, float] = (1.0, 0.1),
    radius: tuple[float | None, float] = (None, 0.3),
    learning_rate_decay: str = "linear",
    radius_decay: str = "exponential",
    kernel: str = "gaussian",
    metric: str = "l2",
    start: str | pf.Array = "pca",
    batch: int | None = None,
    seed: int | np.random.Generator = 0,
    report: Callable[[int], None] | None = None,
) -> pf.Array:
    """The codes of a map after `epochs` passes through the samples.

    `learning_rate` and `radius` (in cells) are (first, last); the first radius defaults to a third
    of the longer side. The paper's eq. 4 is radius=(1.5 × side, 0) with linear decay. `start` is
    one of INITIALISATIONS, or codes to go on from, which set the shape and are left unchanged.

    Winners are found for `batch` samples at a time: by default 256, or 2% of a large input. A code
    moves towards their kernel-weighted mean by the share 1 − Π(1 − rate × kernel) that it would
    give up to them one by one. So batch=1 is exactly the paper's eq. 3, and a large batch is
    Kohonen's batch map.
    """
    rng = np.random.default_rng(seed)
    # Distances come from dot products, which would lose digits far from the origin.
    centre = samples.mean(axis=0, dtype=float)
    samples = samples - centre
    grid = initial_codes(samples, shape, start, rng) if isinstance(start, str) else start - centre
    codes = grid.reshape(-1, samples.shape[1])
    lengths, pairs = _map_distances(*grid.shape[:2])
    firsts = range(0, len(samples), batch or max(256, len(samples) // 50))
    done = np.linspace(0, 1, epochs * len(firsts)).reshape(epochs, len(firsts))
    widest = max(max(grid.shape[:2]) / 3, radius[1]) if radius[0] is None else radius[0]
    radii = DECAYS[radius_decay](widest, radius[1], done).clip(1e-9)
    rates = DECAYS[learning_rate_decay](*learning_rate, done).clip(0, 1 - 1e-15)
    for epoch in range(epochs):
        order = rng.permutation(len(samples)) if len(firsts) > 1 else None
        for first, width, rate in zip(firsts, radii[epoch], rates[epoch], strict=True):
            some = samples if order is None else samples[order[first : first + firsts.step]]
            weights = KERNELS[kernel](lengths / width)
            _learn(codes, some, weights, np.log1p(-rate * weights), pairs, metric)
        if report:
            report(epoch + 1)
    return codes.reshape(grid.shape) + centre


def _learn(
    codes: pf.Array,
    samples: pf.Array,
    weights: pf.Array,
    log_kept: pf.Array,
    pairs: pf.Array,
    metric: str,
) -> None:
    hits, sums = np.zeros(len(codes)), np.zeros(codes.shape)
    for block in _blocks(samples, len(codes)):
        winners = _closeness(block, codes, metric).argmax(axis=1)
        hits += np.bincount(winners, minlength=len(codes))
        entries = winners[:, None] * codes.shape[1] + np.arange(codes.shape[1])
        sums += np.bincount(entries.ravel(), block.ravel(), codes.size).reshape(codes.shape)
    won = hits.nonzero()[0]
    near = pairs[won]
    pulls = weights[near]
    share = -np.expm1(hits[won] @ log_kept[near])
    codes *= (1 - share)[:, None]
    codes += (share / np.maximum(hits[won] @ pulls, 1e-300))[:, None] * (pulls.T @ sums[won])


@lru_cache(maxsize=8)
def _map_distances(rows: int, columns: int) -> tuple[pf.Array, pf.Array]:
    """The distance of each cell from cell 0, and for each pair of cells which of those it has."""
    row, column = np.divmod(np.arange(rows * columns), columns)
    offsets = abs(row[:, None] - row) * columns + abs(column[:, None] - column)
    return np.hypot(row, column), offsets


def _blocks(samples: pf.Array, cells: int) -> Iterator[pf.Array]:
    rows = max(1, _BLOCK_NUMBERS // cells)
    return (samples[first : first + rows] for first in range(0, len(samples), rows))


def _closeness(samples: pf.Array, codes: pf.Array, metric: str) -> pf.Array:
    """(sample, cell) numbers that are higher for nearer codes."""
    if metric == "l1":
        from scipy.spatial.distance import cdist

        return -cdist(samples, codes, "cityblock")
    closeness = samples @ codes.T
    closeness -= 0.5 * np.einsum("ij,ij->i", codes, codes)
    return closeness


def _length(vectors: pf.Array, metric: str) -> pf.Array:
    return np.linalg.norm(vectors, 1 if metric == "l1" else 2, axis=-1)


def _closeness_blocks(samples: pf.Array, codes: pf.Array, metric: str) -> Iterator[pf.Array]:
    flat = codes.reshape(-1, codes.shape[-1])
    centre = flat.mean(axis=0)
    for block in _blocks(samples, len(flat)):
        yield _closeness(block - centre, flat - centre, metric)


def best_matching_units(samples: pf.Array, codes: pf.Array, metric: str = "l2") -> pf.Array:
    """The number of the cell whose code is nearest to each sample."""
    return np.concatenate([c.argmax(axis=1) for c in _closeness_blocks(samples, codes, metric)])


def quantisation_error(samples: pf.Array, codes: pf.Array, metric: str = "l2") -> float:
    """The mean distance from a sample to the nearest code."""
    flat = codes.reshape(-1, codes.shape[-1])
    gaps = (b - flat[best_matching_units(b, codes, metric)] for b in _blocks(samples, len(flat)))
    return float(sum(_length(gap, metric).sum() for gap in gaps) / len(samples))


def topographic_error(samples: pf.Array, codes: pf.Array, metric: str = "l2") -> float:
    """The share of samples whose two nearest codes touch neither at an edge nor at a corner."""
    lengths, pairs = _map_distances(*codes.shape[:2])
    apart = 0
    for closeness in _closeness_blocks(samples, codes, metric):
        best = closeness.argmax(axis=1)
        closeness[np.arange(len(best)), best] = -np.inf
        apart += int((lengths[pairs[best, closeness.argmax(axis=1)]] > 1.5).sum())
    return apart / len(samples)


def u_matrix(codes: pf.Array, metric: str = "l2") -> pf.Array:
    """The mean distance from each code to those that share an edge with it (Ultsch 1990)."""
    total, count = np.zeros((2, *codes.shape[:2]))
    for before, after in (np.s_[:-1], np.s_[1:]), (np.s_[:, :-1], np.s_[:, 1:]):
        gap = _length(codes[after] - codes[before], metric)
        for side in before, after:
            total[side] += gap
            count[side] += 1
    return total / np.maximum(count, 1)

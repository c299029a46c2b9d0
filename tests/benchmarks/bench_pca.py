"""PCA beside scikit-learn's, and the grand tour that follows it, on made-up numbers.

`pf.reduce` also checks its input and records the provenance, so the reducer is timed alone too.
"""

import time
from functools import partial

import numpy as np
from sklearn.decomposition import PCA
from timing import best, report

import pdfframe as pf

# BLAS's threads spin for a while after a call, and would slow whatever is timed next.
rested = partial(best, repeats=5, before=lambda: time.sleep(0.15))


def compare(points, columns):
    values = np.random.default_rng(0).normal(0.1, np.geomspace(1, 0.01, columns), (points, columns))
    coords = {"point": np.arange(points), "feature": np.arange(columns)}
    data = pf.make("table", {"features": (("point", "feature"), values)}, coords)
    size, reducer = f"{points:,} × {columns}", pf.create("reducer", "pca")
    peer = "scikit-learn", rested(lambda: PCA(6).fit_transform(values))
    goal = "≥ 1×" if points >= 1_000_000 else ""
    report(f"PCA through pf.reduce, {size}", rested(lambda: pf.reduce(data)), *peer, goal)
    report(f"PCA, the reducer alone, {size}", rested(lambda: reducer.reduce(data)), *peer)
    report(f"Grand tour of its 6 components, {size}", best(partial(pf.tour, pf.reduce(data))))


if __name__ == "__main__":
    for shape in (2137, 130), (3757, 130), (1_000_000, 56), (1_000_000, 130):
        compare(*shape)

"""Reducers, reciprocated distances and tour paths beside their peers.

Needs pdfsense-ct14 and the `benchmark` extra. The argument is the size of the large, made-up
table: python tests/benchmarks/bench_reducers.py [1000000]
"""

import sys
import tracemalloc
from functools import partial

import numpy as np
from minisom import MiniSom
from scipy.spatial.distance import pdist, squareform
from sklearn.manifold import TSNE, trustworthiness
from timing import best, report

import pdfframe as pf
from pdfframe_som import kohonen


def timed(work, repeats):
    """The best time of `work`, and its result."""
    results = []
    return best(lambda: results.append(work()), repeats), results[-1]


def made_up(data, count):
    """A table of noisy copies of the real points."""
    rng = np.random.default_rng(0)
    values = rng.choice(data["delta"].values, count)
    values += rng.normal(0, 0.05, values.shape)
    coords = {"point": np.arange(count), "feature": data["direction"].values}
    return pf.make("table", {"features": (("point", "feature"), values)}, coords)


def tsne(data):
    values = data["delta"].values
    ours, result = timed(lambda: pf.reduce(data, "tsne")["score"].values, 2)
    peer, theirs = timed(lambda: TSNE(random_state=0).fit_transform(values), 1)
    trust = [trustworthiness(values, scores, n_neighbors=12) for scores in (result, theirs)]
    goal = f"≥ 2×, trustworthiness ≥ 0.975: {trust[0]:.4f} (peer {trust[1]:.4f})"
    report("t-SNE, pdfsense-ct14", ours, "scikit-learn", peer, goal)


def som(data, sigma, **options):
    values = data["delta"].values

    def minisom():
        peer = MiniSom(12, 12, values.shape[1], sigma=sigma, random_seed=0)
        if sigma > 1:
            peer.pca_weights_init(values)
        peer.train(values, 20 * len(values), random_order=True)
        return peer

    ours, result = timed(lambda: pf.reduce(data, "som", **options), 3)
    seconds, peer = timed(minisom, 1)
    goal = (
        f"≥ 5×, errors no worse: quantisation {result.attrs['quantisation_error']:.3f} "
        f"(peer {peer.quantization_error(values):.3f}), topographic "
        f"{result.attrs['topographic_error']:.3f} (peer {peer.topographic_error(values):.3f})"
    )
    radius = pf.provenance(result)["options"]["final_radius"]
    report(f"12×12 map, final radius {radius}", ours, f"MiniSom, σ = {sigma}", seconds, goal)


def reciprocated(data, large):
    def scipy():
        return 1 / squareform(1 / pdist(data["delta"].values)).sum(axis=1)

    ours = best(lambda: pf.analyse(data, "reciprocated-distance"))
    report("Reciprocated distances, pdfsense-ct14", ours, "SciPy", best(scipy))
    tracemalloc.start()
    seconds = best(lambda: pf.analyse(large, "reciprocated-distance"), 1)
    memory = f"100,000 in 1 GB: {tracemalloc.get_traced_memory()[1] / 1e9:.2f} GB"
    tracemalloc.stop()
    report(f"Reciprocated distances, {large.sizes['point']:,} points", seconds, goal=memory)


def main(count):
    data = pf.load("pdfsense-ct14")
    large = made_up(data, count)
    tsne(data)
    som(data, 1)
    som(data, 2, final_radius=0.62)
    report(f"12×12 map, {count:,} points", best(lambda: pf.reduce(large, "som"), 1))
    few = np.random.default_rng(0).normal(size=(72, 100))
    with pf.one_thread():
        seconds = best(lambda: kohonen.train(few, epochs=5, start="samples"), 50)
    report("6×6 map of 72 candidates, 5 epochs", seconds)
    reciprocated(data, large.isel(point=slice(count // 10)))
    components = pf.reduce(data)
    for key in "grand", "little", "local", "radial", "guided":
        report(f"Path of the {key} tour, 6 components", best(partial(pf.tour, components, key), 3))
    report("Path of the grand tour, 56 directions", best(lambda: pf.tour(data)))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from made_up_tables import cloud
from pdfframe_som import kohonen

KERNELS = {
    "gaussian": lambda gap, radius: np.exp(-(gap**2) / (2 * radius**2)),
    "bubble": lambda gap, radius: float(gap <= radius),
    "triangle": lambda gap, radius: max(0, 1 - gap / radius),
}


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(("metric", "order"), [("l2", 2), ("l1", 1)])
def test_one_sample_at_a_time_is_the_papers_rule_with_separate_schedules(kernel, metric, order):
    samples, start = cloud(15, 4), cloud(12, 4, seed=1).reshape(3, 4, 4)
    expected, rng = start.copy(), np.random.default_rng(5)
    shown = np.concatenate([samples[rng.permutation(15)] for _ in range(2)])
    schedules = np.linspace(0.9, 0.2, 30), np.geomspace(3.1, 0.6, 30)
    for sample, rate, radius in zip(shown, *schedules, strict=True):
        winner = min(np.ndindex(3, 4), key=lambda c: np.linalg.norm(expected[c] - sample, order))
        for cell in np.ndindex(3, 4):
            weight = KERNELS[kernel](np.linalg.norm(np.subtract(cell, winner)), radius)
            expected[cell] += rate * weight * (sample - expected[cell])
    settings = {"learning_rate": (0.9, 0.2), "radius": (3.1, 0.6), "epochs": 2, "batch": 1}
    codes = kohonen.train(samples, start=start, kernel=kernel, metric=metric, seed=5, **settings)
    np.testing.assert_allclose(codes, expected, atol=1e-12)
    np.testing.assert_array_equal(start, cloud(12, 4, seed=1).reshape(3, 4, 4))


def test_a_whole_batch_with_no_radius_is_k_means():
    from sklearn.cluster import KMeans

    samples = cloud(200, 3)
    start = samples[:4].reshape(2, 2, 3)
    codes = kohonen.train(samples, start=start, radius=(0, 0), learning_rate=(1, 1), epochs=60)
    peer = KMeans(4, init=samples[:4], tol=0).fit(samples)
    np.testing.assert_allclose(codes.reshape(4, 3), peer.cluster_centers_, atol=1e-10)


@pytest.mark.parametrize("start", kohonen.INITIALISATIONS)
def test_a_chain_orders_itself_along_a_line(start):
    samples = np.linspace(0, 1, 200)[:, None]
    settings = {"radius": (12, 0), "radius_decay": "linear", "epochs": 60}
    steps = np.diff(kohonen.train(samples, (1, 8), start=start, **settings).ravel())
    assert abs(np.sign(steps).sum()) == 7


@pytest.mark.parametrize("start", kohonen.INITIALISATIONS)
@pytest.mark.parametrize("shape", [(1, 1), (6, 6)])
@pytest.mark.parametrize("count", [1, 5])
def test_few_samples_with_a_constant_column_give_finite_codes(start, shape, count):
    samples = cloud(count, 50)
    samples[:, 3] = 2
    codes = kohonen.train(samples, shape, start=start)
    assert codes.shape == (*shape, 50)
    assert codes.dtype == float
    np.testing.assert_allclose(codes[..., 3], 2)
    assert np.isfinite([*codes.flat, *kohonen.u_matrix(codes).flat]).all()
    assert 0 <= kohonen.topographic_error(samples, codes) <= 1


@pytest.mark.parametrize(("metric", "name"), [("l2", "euclidean"), ("l1", "cityblock")])
def test_winners_and_errors_against_all_distances(metric, name, monkeypatch):
    monkeypatch.setattr(kohonen, "_BLOCK_NUMBERS", 100)
    samples, codes = 1e8 + cloud(70, 3), 1e8 + cloud(12, 3).reshape(3, 4, 3) / 2
    distances = cdist(samples, codes.reshape(12, 3), name)
    best, second = distances.argsort(axis=1)[:, :2].T
    apart = np.maximum(abs(best // 4 - second // 4), abs(best % 4 - second % 4)) > 1
    np.testing.assert_array_equal(kohonen.best_matching_units(samples, codes, metric), best)
    error = kohonen.quantisation_error(samples, codes, metric)
    assert error == pytest.approx(distances.min(axis=1).mean())
    assert kohonen.topographic_error(samples, codes, metric) == apart.mean()


def test_u_matrix_by_hand():
    codes = np.array([[0.0, 1, 3], [4, 1, 9]])[..., None]
    np.testing.assert_allclose(kohonen.u_matrix(codes), [[2.5, 1, 4], [3.5, 11 / 3, 7]])

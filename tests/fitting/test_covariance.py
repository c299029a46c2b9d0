import numpy as np
import pytest
from scipy.optimize import minimize

import pdfframe as pf


def made_up(rng, points=30):
    """Interleaved datasets, of which two share sources, one has its own and one has none."""
    dataset = rng.choice(list("abcd"), points)
    value = rng.uniform(1, 2, points)

    def shift(*names):
        return rng.normal(0, 0.2, points) * np.isin(dataset, names)

    return pf.measurements(
        value,
        rng.uniform(0.05, 0.2, points),
        uncorrelated_mult=rng.uniform(0, 0.1, points),
        additive={"one": shift("a"), "two": shift("a", "c"), "own": shift("b")},
        multiplicative={"norm": 0.1 * value * (dataset == "c"), "tilt": shift("b")},
        dataset=dataset,
    )


def dense(data, ratio=1.0):
    ratio = np.broadcast_to(ratio, data["value"].shape)
    shifts = data["correlated"].values * np.where(data["multiplicative"], ratio[:, None], 1)
    variance = (
        data["uncorrelated_add"].values ** 2 + (data["uncorrelated_mult"].values * ratio) ** 2
    )
    return np.diag(variance) + shifts @ shifts.T


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("kind", ["experimental", "t0"])
def test_residuals_agree_with_the_dense_matrix(seed, kind):
    rng = np.random.default_rng(seed)
    data = made_up(rng)
    difference = rng.normal(0, 0.2, 30)
    prediction = data["value"].values + difference
    matrix = dense(data, prediction / data["value"].values if kind == "t0" else 1.0)
    covariance = pf.Covariance(data, kind, prediction)
    residuals = covariance.residuals(difference)
    weighted = np.linalg.solve(matrix, difference)
    assert residuals @ residuals == pytest.approx(difference @ weighted, rel=1e-12)
    np.testing.assert_allclose(covariance.times(weighted), difference)
    np.testing.assert_allclose(residuals[:30], covariance.sigma * weighted, atol=1e-12)


def test_quadrature_is_the_diagonal():
    data = made_up(np.random.default_rng(1))
    residuals = pf.Covariance(data, "quadrature").residuals(np.ones(30))
    assert residuals @ residuals == pytest.approx((1 / dense(data).diagonal()).sum())


def test_normalisations_float_as_in_sompdf_equation_16():
    rng = np.random.default_rng(2)
    data = made_up(rng)
    value, floats = data["value"].values, data["dataset"].values == "c"
    theory = value * 1.1 + rng.normal(0, 0.1, 30)
    variance = dense(data).diagonal() - (0.1 * value * floats) ** 2

    def chi2(norm):
        scaled = np.where(floats, norm[0], 1) * value
        return ((scaled - theory) ** 2 / variance).sum() + ((1 - norm[0]) / 0.1) ** 2

    residuals = pf.Covariance(data, "normalisations").residuals(theory - value)
    assert residuals @ residuals == pytest.approx(minimize(chi2, [1.0]).fun, rel=1e-8)


def test_noise_has_the_covariance():
    rng = np.random.default_rng(3)
    data = made_up(rng, 12)
    covariance = pf.Covariance(data, "experimental")
    draws = np.array([covariance.noise(rng) for _ in range(20_000)])
    scale = np.sqrt(dense(data).diagonal())
    assert abs((np.cov(draws.T) - dense(data)) / np.outer(scale, scale)).max() < 0.04

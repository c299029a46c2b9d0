import tracemalloc

import numpy as np
import pytest
from scipy.optimize import curve_fit
from scipy.stats import chi2 as chi2_distribution

import pdfframe as pf
from pdfframe.toolkit import FreeArray

REFERENCE = {"theory": pf.theory(scheme="massless", target_mass=False), "shape": "herapdf"}
HERAPDF = {**REFERENCE, "delta_chi2": 1}


def made_up(truth, seed=0, points=40, **metadata):
    rng = np.random.default_rng(seed)
    x = np.linspace(0.05, 0.95, points)
    return pf.measurements(truth(x) + rng.normal(0, 0.05, points), 0.05, x=x, **metadata)


@pytest.mark.parametrize(("covariance", "chi2"), [("experimental", 1306.2), ("t0", 1399.03)])
def test_hera_fit_matches_hoppet_and_xfitter(hera, covariance, chi2):
    fit = pf.fit(hera, covariance=covariance, **REFERENCE)
    assert float(fit["chi2"]) == pytest.approx(chi2, abs=0.1)
    assert fit.sizes["member"] == 29


def test_errors_of_well_measured_parameters_match_xfitter(hera):
    errors = pf.fit(hera, covariance="experimental", **HERAPDF)["parameter_error"]
    for name, expected in {"Buv": 0.0325, "Bdv": 0.1, "Cdv": 0.429, "Adbar": 0.00498}.items():
        assert float(errors.sel(parameter=name)) == pytest.approx(expected, rel=0.1)


def test_fitted_alphas_matches_xfitter_and_reaches_the_error_sets(hera):
    fit = pf.fit(hera, covariance="experimental", free_alphas=True, **HERAPDF)
    assert fit.attrs["alphas_mz"] == pytest.approx(0.1082, abs=5e-4)
    assert float(fit["chi2"]) == pytest.approx(1301.8, abs=1)
    error = pf.uncertainty(pf.alphas(fit), fit)["symmetric"]
    assert 0.0032 < float(error) < 0.0042  # xFitter's Gauss–Newton and HESSE errors
    assert "α_s(MZ) = 0.108" in pf.summary(fit).splitlines()[0]
    own = fit["member_parameters"].sel(parameter="alphas")
    np.testing.assert_allclose(pf.alphas(fit), own, rtol=1e-4)


def test_the_default_fit_is_good_and_physical(world_fit):
    assert float(world_fit["chi2"]) / 2137 <= 1.185
    assert (world_fit["member_prediction"] > 0).all()
    x = np.linspace(0.3, 0.85, 12)
    names = ["u", "d", "ubar", "dbar", "g"]
    u, d, ubar, dbar, g = pf.evaluate(world_fit, names, x, 3.0).values[0]
    assert (u > d).all() and (d > 5 * np.maximum(ubar, dbar)).all() and (ubar > 0).all()
    assert all((np.diff(xf) < 0).all() for xf in (u, d, ubar, dbar, g))


def test_the_default_fit_is_near_cj15(world_fit, outside_data):
    x = np.geomspace(1e-3, 0.6, 20)
    ours = pf.uncertainty(pf.evaluate(world_fit, ["u", "d"], x, 10.0), world_fit)
    theirs = pf.evaluate(pf.load("CJ15nlo_mod"), ["u", "d"], x, 10.0)[0]
    # CJ15 has other data, heavy-quark masses and nuclear corrections, which are worth some percent.
    assert (abs(ours["central"] - theirs) < 0.05 * theirs + 2 * ours["symmetric"]).all()


@pytest.mark.slow
def test_scattered_starts_reach_one_minimum(world, world_fit):
    rng, reached = np.random.default_rng(1), 0
    for _ in range(20):
        start = {
            name: (p.centre if p.width else p.default)
            + rng.normal() * (0.1 if name.endswith("_a") else (p.width or 0.5) / 2)
            for name, p in pf.shape().free().items()
        }
        reached += abs(pf.fit(world, start=start)["chi2"] - world_fit["chi2"]) < 0.5
    assert reached >= 18


@pytest.mark.parametrize(
    ("options", "rise"),
    [({}, 9.0), ({"confidence_level": 90}, 9 * 2.7055), ({"delta_chi2": 50}, 50.0)],
)
def test_error_sets_lie_on_the_true_tolerance(hera, options, rise):
    totals = pf.chi2_by(pf.fit(hera, **REFERENCE, **options))["chi2"].sum("experiment").values
    np.testing.assert_allclose(totals[1:] - totals[0], rise, rtol=3e-3)


def test_dynamic_tolerance_stops_at_the_first_experiment_to_object():
    parts = [made_up(lambda x: 1 + x, seed, dataset=f"made-up {seed}") for seed in range(3)]
    fit = pf.fit(
        pf.combine(parts),
        model=lambda x, a, b: a + b * x,
        start={"a": 0, "b": 0},
        tolerance="dynamic",
    )
    assert fit.attrs["tolerance_rule"] == "dynamic" and fit.attrs["tolerance"].startswith("dynamic")
    chi2 = pf.chi2_by(fit)["chi2"].values
    median, quantile = chi2_distribution.ppf([0.5, 0.682689], 40)
    used = (chi2[1:] - chi2[0]) / (np.maximum(chi2[0], median) * (quantile / median - 1))
    rise = chi2[1:].sum(axis=1) - chi2[0].sum()
    np.testing.assert_allclose(np.minimum(used.max(axis=1), rise), 1, rtol=3e-3)


@pytest.mark.parametrize("seed", range(8))
def test_a_linear_model_gives_generalised_least_squares(seed):
    rng = np.random.default_rng(seed)
    x, units = rng.uniform(0, 1, 25), 10.0 ** rng.integers(-6, 7, 3)
    design, shift = np.vander(x, 3, increasing=True) / units, rng.normal(0, 0.1, 25)
    value = design @ units + rng.normal(0, 0.05, 25)
    data = pf.measurements(value, 0.05, additive={"made-up": shift}, x=x)

    def model(x, a, b, c):
        return design @ [a, b, c]

    fit = pf.fit(data, model=model, start=dict(zip("abc", 3 * units, strict=True)))
    weight = np.linalg.inv(0.05**2 * np.eye(25) + np.outer(shift, shift))
    covariance = np.linalg.inv((design * units).T @ weight @ (design * units))
    errors = np.sqrt(covariance.diagonal()) * units
    best = covariance @ (design * units).T @ weight @ value * units
    assert (abs(fit["parameters"] - best) < 0.02 * errors).all()
    np.testing.assert_allclose(fit["parameter_error"], errors, rtol=3e-3)


def test_a_nonlinear_model_matches_scipy():
    def model(x, a, b):
        return 5 * x**a * (1 - x) ** b

    data = made_up(lambda x: model(x, 0.5, 3))
    fit = pf.fit(data, model=model, start={"a": 1, "b": 1})
    x, value = data["x"].values, data["value"].values
    best, covariance = curve_fit(model, x, value, sigma=np.full(40, 0.05), absolute_sigma=True)
    np.testing.assert_allclose(fit["parameters"], best, rtol=1e-3)
    np.testing.assert_allclose(fit["parameter_error"], np.sqrt(covariance.diagonal()), rtol=0.02)


@pytest.mark.parametrize(
    ("model", "status"),
    [
        (lambda x, a, b: (a + b) * x, "flat direction: the data do not determine [ab], [ab]"),
        (lambda x, a, b: a * b * x, "flat direction"),
        (lambda x, a, b: a * x, "flat direction: the data do not determine b"),
        (lambda x, a, b: a * x + 1e-3 * np.tanh(b) * x**2, "flat direction|not converged"),
    ],
)
def test_a_flat_direction_never_passes(model, status, tmp_path):
    with pytest.warns(pf.FitWarning, match=status):
        fit = pf.fit(made_up(lambda x: 2 * x), model=model, start={"a": 1.0, "b": 0.5})
    assert fit.attrs["at_minimum"] == fit.attrs["status"].startswith("flat")
    assert fit.sizes["member"] == 1 and "NOT A GOOD FIT" in pf.summary(fit)
    with pytest.raises(pf.FitError, match=status):
        pf.responses(fit)


def test_a_fit_that_was_cut_short_never_passes(hera, tmp_path):
    with pytest.warns(pf.FitWarning, match="not converged"):
        fit = pf.fit(hera, iterations=1, **REFERENCE)
    with pytest.raises(pf.FitError, match="not converged"):
        pf.save(fit, tmp_path / "set", format="lhapdf")


def test_alphas_at_the_edge_of_its_range_never_passes(hera):
    with pytest.warns(pf.FitWarning):
        pf.fit(
            hera,
            covariance="experimental",
            free_alphas=True,
            alphas_range=(0.116, 0.12),
            **REFERENCE,
        )


def test_the_error_of_alphas_is_that_of_a_scan(hera):
    fit = pf.fit(hera, free_alphas=True, **HERAPDF)
    error = pf.uncertainty(pf.alphas(fit), fit)
    best, centre = fit["parameters"].to_series().to_dict(), fit["parameters"].values
    for side, size in (1, error["plus"]), (-1, error["minus"]):
        held = pf.problem(fit, start={**best, "alphas": best["alphas"] + side * float(size)})
        found = pf.create("fitter").minimise(held.recentred(centre).fixing("alphas"))
        assert found.history[-1] - float(fit["chi2"]) == pytest.approx(1, abs=0.1)
        assert float(size) == pytest.approx(0.005, abs=6e-4)


@pytest.mark.slow
def test_error_sets_follow_a_curved_valley(hera):
    fit = pf.fit(hera, **REFERENCE)
    for flavour, x in ("g", 0.01), ("g", 0.1), ("u", 0.02):
        scan = pf.analyse(fit, "lagrange", observable=flavour, x=x, q=10, steps=1)
        error = pf.uncertainty(pf.evaluate(fit, flavour, x, 10), fit)["average"]
        assert float(error) == pytest.approx(float(scan["plus"] + scan["minus"]) / 2, rel=0.1)


@pytest.mark.slow
def test_three_hundred_parameters_fit_in_a_gigabyte(world, own_registry):
    count, base = 272, type(pf.shape("chebyshev"))

    @pf.register
    class Wiggly(base):
        """A made-up shape with many small bumps in the gluon."""

        key = "wiggly"
        bumps = FreeArray([0] * count, width=0.02, doc="Heights of the bumps.")

        def components(self, x, p):
            parts = super().components(x, p)
            bumps = np.exp(-((np.log(x) - np.linspace(-9, -0.5, count)[:, None]) ** 2))
            return parts | {"g": parts["g"] * np.exp(p["bumps"] @ bumps)}

    tracemalloc.start()
    fit = pf.fit(world, shape="wiggly")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert fit.sizes["member"] == 601 and peak < 0.5e9

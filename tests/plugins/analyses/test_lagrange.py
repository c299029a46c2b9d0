import numpy as np
import pytest
from scipy.stats import chi2

import pdfframe as pf
from straight_line import BEST, COVARIANCE, DESIGN, ERRORS, SHIFT, SIGMA, VALUES, T, line, line_fit


def scan(fit=None, model=line, **options):
    return pf.analyse(line_fit() if fit is None else fit, "lagrange", model=model, **options)


@pytest.mark.parametrize("seed", range(4))
def test_a_linear_observable_gives_the_exact_parabola_and_multipliers(seed):
    rng = np.random.default_rng(seed)
    weights, tolerance = rng.normal(size=2), rng.uniform(0.5, 50)
    found = scan(function=lambda a, b: weights[0] * a + weights[1] * b, delta_chi2=tolerance)
    variance, away = weights @ ERRORS @ weights, found["value"].values - weights @ BEST
    assert found["delta_chi2"].values == pytest.approx(away**2 / variance, abs=2e-3)
    assert found["multiplier"].values * variance**0.5 == pytest.approx(
        -2 * away / variance**0.5, abs=0.02
    )
    assert [found["minus"], found["plus"]] == pytest.approx(
        [(tolerance * variance) ** 0.5] * 2, 1e-3
    )
    assert found["experiment_delta_chi2"].sum("experiment").values == pytest.approx(
        found["delta_chi2"].values, abs=1e-9
    )
    assert found.attrs["tolerance"] == f"Δχ² = {tolerance:.3g}"


def test_limits_of_a_curved_observable_are_those_of_its_argument():
    found = scan(function=lambda b: np.exp(8 * b), delta_chi2=4)
    limits = np.exp(8 * (BEST[1] + np.array([-2, 2]) * ERRORS[1, 1] ** 0.5))
    assert found["central"] - found["minus"] == pytest.approx(limits[0], 0.03)
    assert found["central"] + found["plus"] == pytest.approx(limits[1], 0.03)


def test_a_dynamic_limit_is_where_the_first_experiment_objects():
    found = scan(line_fit(tolerance="dynamic"), observable="b", steps=1, reach=1)

    def by_experiment(of_points):
        return of_points.reshape(-1, 2).sum(axis=0)

    # At the minimum each point has its shifted residual, and a part of the one nuisance parameter.
    best, median = DESIGN @ BEST - VALUES, chi2.median(12)
    weighted, felt = np.linalg.solve(COVARIANCE, best), (SHIFT / SIGMA) ** 2
    own = by_experiment((SIGMA * weighted) ** 2 + (SHIFT @ weighted) ** 2 * felt / felt.sum())
    room = np.maximum(own, median) * (chi2.ppf(pf.ONE_SIGMA / 100, 12) / median - 1)
    for error in -found["minus"].item(), found["plus"].item():
        step = DESIGN @ (error * ERRORS[1] / ERRORS[1, 1])
        rise = by_experiment(step * np.linalg.solve(COVARIANCE, 2 * best + step))
        assert min((rise / room).max(), rise.sum()) == pytest.approx(1, abs=0.03)
    assert found.attrs["tolerance"].startswith("dynamic")


def test_the_tolerance_follows_the_fit():
    assert scan(line_fit(delta_chi2=9), observable="a").attrs["tolerance"] == "Δχ² = 9"
    wider = scan(line_fit(confidence_level=90), observable="a")
    assert wider["plus"] == pytest.approx(1.645 * ERRORS[0, 0] ** 0.5, 1e-3)


def test_a_fixed_tolerance_in_place_of_a_dynamic_one_is_the_default():
    found = scan(line_fit(tolerance="dynamic"), observable="a", tolerance="fixed")
    assert (found.attrs["tolerance_rule"], found.attrs["delta_chi2"]) == ("fixed", 1)


def test_a_fixed_parameter_is_freed_for_its_own_profile():
    found = scan(line_fit(fixed=["b"]), observable="B")
    assert [found["central"], found["plus"]] == pytest.approx([BEST[1], ERRORS[1, 1] ** 0.5], 1e-3)


def test_a_side_that_meets_a_wall_is_nan_and_warns():
    def walled(t, a, b):
        return line(t, a, b) if b < BEST[1] + 0.5 * ERRORS[1, 1] ** 0.5 else np.nan

    fit = line_fit()
    with pytest.warns(pf.FitWarning, match="edge of what is allowed"):
        found = scan(fit, walled, observable="b")
    assert np.isnan(found["plus"]) and found["minus"] == pytest.approx(ERRORS[1, 1] ** 0.5, 0.01)
    assert np.isnan(found["delta_chi2"][-1]) and found.attrs["status"] != pf.CONVERGED


def test_a_scan_moves_to_a_deeper_minimum_that_it_finds():
    def two_valleys(row, a):
        return np.where(row == 0, a**2, 0.3 * a)

    data = pf.measurements([1.0, 0.3], 1.0)
    fit = pf.fit(data, model=two_valleys, start={"a": -1.0})
    assert fit["parameters"].item() < 0
    found = scan(fit, two_valleys, observable="a", delta_chi2=4)
    assert found["central"] == pytest.approx(1, abs=0.03)
    assert found["least_chi2"] < found["fit_chi2"] - 0.3


def test_the_profile_of_alphas_from_a_fit_at_fixed_alphas_matches_xfitter(hera):
    options = {"shape": "herapdf", "covariance": "experimental", "delta_chi2": 1}
    fit = pf.fit(hera, theory=pf.theory(scheme="massless", target_mass=False), **options)
    found = pf.analyse(fit, "lagrange", observable="alphas", steps=1, reach=1)
    assert found["central"] == pytest.approx(0.1082, abs=5e-4)
    assert found["least_chi2"] == pytest.approx(1301.8, abs=1)
    limit = float(found["central"] + found["plus"])
    refit = pf.fit(
        hera, theory=pf.theory(scheme="massless", target_mass=False, alphas=limit), **options
    )
    assert refit["chi2"] - found["least_chi2"] == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"observable": "alpha_s"}, "Did you mean 'alphas'"),
        ({"observable": "g", "moment": 1}, "diverges"),
        ({"observable": "valence", "moment": 1}, "sum rule"),
        ({"observable": "total", "moment": 2}, "sum rule"),
        ({"observable": "b", "q": 2}, "no fitted parameter"),
        ({"q": 1}, "Q must lie"),
        ({"function": lambda xf: 1.0}, "one number for each"),
        ({"function": lambda gluon: gluon}, "argument of the function"),
        ({"fitter_options": {"iteration": 3}}, "iterations"),
        ({"tolerance": "dynamic", "delta_chi2": 2}, "not both"),
    ],
)
def test_bad_options_are_refused(world_fit, options, words):
    with pytest.raises(pf.InputError, match=words):
        pf.analyse(world_fit, "lagrange", **options)


@pytest.mark.parametrize(
    "key", ["lagrange", "shifted-data", "lagrange-band", "replicas", "moments"]
)
def test_a_fit_that_did_not_converge_is_refused(world_fit, key):
    with pytest.raises(pf.FitError, match="still falls"):
        pf.analyse(world_fit.assign_attrs(status="χ² still falls"), key)


def test_shifted_data_trace_the_lagrange_curve():
    found = pf.analyse(line_fit(), "shifted-data", model=line, point="odd:5")
    variance, away = DESIGN[5] @ ERRORS @ DESIGN[5], found["value"].values - line(T[5], *BEST)
    assert found["delta_chi2"].values == pytest.approx(away**2 / variance, abs=2e-3)
    assert found["multiplier"].values == pytest.approx(-2 * away / variance, abs=0.05)
    assert found["plus"] == pytest.approx(variance**0.5, 1e-3)
    assert found["data_shift"].values == pytest.approx(away / variance * COVARIANCE[5, 5], abs=2e-3)
    assert COVARIANCE[5, 5] > 1.5 * SIGMA[5] ** 2


def test_shifting_a_real_point_equals_scanning_its_structure_function(world_fit):
    quick = {"delta_chi2": 1, "steps": 1}
    shifted = pf.analyse(world_fit, "shifted-data", x=0.35, q=5, dataset="slac", **quick)
    point = world_fit.sel(point=shifted.attrs["shifted_point"])
    where = {"x": point["x"].item(), "q": point["q2"].item() ** 0.5}
    name = "F2" + point["target"].item()[0]
    direct = pf.analyse(world_fit, "lagrange", observable=name, **where, **quick)
    for variable in "central", "minus", "plus":
        assert shifted[variable] == pytest.approx(direct[variable].item(), 0.02)


@pytest.mark.slow
def test_bands_by_both_methods_beside_the_hessian_one(world, tmp_path):
    fit = pf.fit(world, delta_chi2=1)
    options = {"flavours": ["g", "F2p"], "x_range": (1e-3, 0.1), "points": 2, "q": 10}
    direct = pf.analyse(fit, "lagrange-band", **options)
    assert direct["x"].values == pytest.approx([1e-3, 0.1])
    width = (direct["high"] - direct["low"]).values
    assert width == pytest.approx((direct["fit_high"] - direct["fit_low"]).values, 0.1)
    shifted = pf.analyse(fit, "lagrange-band", method="shifted-data", **options)
    share = (shifted["high"] - shifted["low"]).values / width
    assert share == pytest.approx(shifted["captured"].values, abs=0.08)
    pf.save(shifted, tmp_path / "band.nc")
    assert pf.load(tmp_path / "band.nc").equals(shifted)

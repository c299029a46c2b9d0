import numpy as np
import pytest

import pdfframe as pf
from lhapdf_sets import assert_agrees
from pdfframe_analyses.impact.update import new_directions
from sensitivity_sets import ERROR_TYPES, dense_covariance, linear_set

FLAVOURS, X = ["g", "u", "d", "ubar", "s"], [1e-3, 0.01, 0.1, 0.3, 0.6]


def band(source):
    errors = pf.uncertainty(pf.evaluate(source, FLAVOURS, X, 3.0), source, None)
    return errors["central"].values.ravel(), errors["symmetric"].values.ravel()


@pytest.fixture(scope="module")
def planned(world_fit):
    return pf.analyse(world_fit, "pseudo-data")


@pytest.mark.parametrize("error_type", ERROR_TYPES)
@pytest.mark.parametrize("delta_chi2", [None, 10])
def test_it_is_the_conditional_gaussian(world_fit, planned, error_type, delta_chi2):
    reference, pdfs = linear_set(world_fit, "symmhessian"), linear_set(world_fit, error_type)
    options = {"delta_chi2": delta_chi2, "covariance": "experimental", "max_distance": 5}
    found = pf.analyse(pdfs, "profile", measurements=planned, **options)
    t, f = pf.predict(planned, reference).values, pf.evaluate(reference, FLAVOURS, X, 3.0).values
    dt, df = t[1:] - t[0], (f[1:] - f[0]).reshape(4, -1)
    errors, misses = dense_covariance(planned, planned["value"]), planned["value"].values - t[0]
    gain = df.T @ dt @ np.linalg.inv(dt.T @ dt + (delta_chi2 or 1) * errors)
    # The variations of α_s are no part of the Gaussian.
    core = found.isel(member=slice(9)).assign_attrs(error_type="hessian")
    central, error = band(core if "+" in error_type else found)
    np.testing.assert_allclose(central, f[0].ravel() + gain @ misses, rtol=1e-7)
    np.testing.assert_allclose(error**2, np.diag(df.T @ df - gain @ dt.T @ df), rtol=1e-6)
    for name, source in ("chi2_before", pdfs), ("chi2_after", found):
        compared = pf.compare(planned, source.isel(member=[0]), covariance="experimental")
        assert found[name].item() == pytest.approx(compared["chi2"].item())
    assert (found.attrs["error_type"], found.sizes["member"]) == (error_type, pdfs.sizes["member"])


@pytest.mark.parametrize("tolerance", [{}, {"delta_chi2": 10}])
def test_against_a_refit(world, world_fit, tolerance):
    fit = pf.fit(world, **tolerance) if tolerance else world_fit
    new = pf.analyse(fit, "pseudo-data", seed=1)
    refit = pf.fit(pf.combine([world, new]), **tolerance)
    found = pf.analyse(fit, "profile", measurements=new)
    (old, old_error), (ours, our_error), (true, true_error) = map(band, (fit, found, refit))
    assert abs((true - old) / old_error).max() > 0.1
    assert abs((ours - true) / old_error).max() < 0.05
    assert (true_error / old_error).min() < 0.75
    np.testing.assert_allclose(our_error, true_error, rtol=0.15)
    rise = (refit["chi2"] + refit["penalty"] - fit["chi2"] - fit["penalty"]).item()
    assert (found["chi2_after"] + found["chi2_cost"]).item() == pytest.approx(rise, abs=2)


@pytest.mark.parametrize("seed", range(10))
def test_errors_never_grow_and_vanish_where_measured_exactly(seed):
    rng = np.random.default_rng(seed)
    rises, slopes = rng.uniform(1, 50, 6), rng.normal(size=(6, 3)) * [1e5, 3, 0.1]
    directions, new_rises = new_directions(slopes, rises)
    assert np.linalg.norm(directions, 2) < 1 + 1e-9
    assert np.linalg.norm(directions @ slopes[:, 0]) < 50**0.5
    curvature = directions @ (slopes @ slopes.T + np.diag(rises)) @ directions.T
    np.testing.assert_allclose(curvature, np.diag(new_rises), atol=1e-3)
    unchanged, same_rises = new_directions(0 * slopes, rises)
    np.testing.assert_allclose(unchanged.T @ unchanged, np.eye(6), atol=1e-12)
    np.testing.assert_allclose(np.sort(same_rises), np.sort(rises))


def test_two_steps_equal_one(world_fit, planned):
    pdfs = linear_set(world_fit, "hessian", tolerance="Δχ² = 10")
    more = pf.analyse(world_fit, "pseudo-data", experiment="Next", target="deuteron")

    def profile(source, new):
        return pf.analyse(source, "profile", measurements=new, covariance="experimental")

    twice = profile(profile(pdfs, planned), more)
    np.testing.assert_allclose(band(twice), band(profile(pdfs, pf.combine([planned, more]))), 1e-8)
    assert twice.attrs["profiled_with"] == "Planned (made up), Next (made up)"


@pytest.mark.parametrize(
    ("attrs", "delta_chi2", "words"),
    [
        ({"confidence_level": 90.0}, 2.705543, "Δχ² = 2.71, assumed from the confidence level"),
        ({"confidence_level": 90.0, "tolerance": "Δχ² = 100"}, 100, "Δχ² = 100"),
    ],
)
def test_the_tolerance_of_a_set(world_fit, planned, attrs, delta_chi2, words):
    pdfs = linear_set(world_fit, "hessian", **attrs)
    found = pf.analyse(pdfs, "profile", measurements=planned)
    given = pf.analyse(pdfs, "profile", measurements=planned, delta_chi2=delta_chi2)
    np.testing.assert_allclose(band(found), band(given), rtol=1e-6)
    assert found.attrs["tolerance"] == words


def test_a_dynamic_tolerance_is_not_guessed(world_fit, planned):
    pdfs = linear_set(world_fit, "hessian", tolerance=world_fit.attrs["tolerance"])
    with pytest.raises(pf.InputError, match="give one delta_chi2"):
        pf.analyse(pdfs, "profile", measurements=planned)


def test_a_far_shift_is_marked_and_cannot_be_exported(world_fit, planned, tmp_path):
    tilted = planned.assign(value=planned["value"] * planned["x"] ** 0.03)
    with pytest.warns(pf.FitWarning, match="too far for profiling"):
        found = pf.analyse(world_fit, "profile", measurements=tilted)
    assert found["distance"] > 1
    with pytest.raises(pf.FitError, match="too far"):
        pf.save(found, tmp_path / "Far", format="lhapdf")
    with pytest.raises(pf.FitError, match="too far"):
        pf.analyse(found, "profile", measurements=planned)


def test_export_does_not_borrow_the_originals_names(outside_data, tmp_path):
    original = pf.load("CJ15nlo_mod").isel(member=slice(7))
    found = pf.analyse(original, "profile", measurements=pf.analyse(original, "pseudo-data"))
    pf.save(found, tmp_path / "profiled.nc")
    assert pf.load(tmp_path / "profiled.nc").equals(found)
    pf.save(found, tmp_path / "Profiled", format="lhapdf")
    info = (tmp_path / "Profiled" / "Profiled.info").read_text()
    assert "made up" in info and "Accardi" not in info and "2309.16851" not in info
    assert_agrees(tmp_path / "Profiled", found, [(21, 0.01, 10.0), (2, 0.4, 3.0)], level=90)


def test_data_cannot_count_twice(world, world_fit, planned):
    with pytest.raises(pf.InputError, match="in the fit already"):
        pf.analyse(world_fit, "profile", measurements=world)
    with pytest.raises(pf.InputError, match="share the error source SLACNORM"):
        pf.analyse(world_fit, "profile", measurements=planned.assign_coords(source=["SLACNORM"]))
    with pytest.raises(pf.InputError, match="measurements="):
        pf.analyse(world_fit, "profile")

import numpy as np
import pytest

import pdfframe as pf
from lhapdf_sets import assert_agrees
from pdfframe.toolkit import Tolerance
from pdfframe_analyses.impact.update import new_directions
from sensitivity_sets import ERROR_TYPES, band, dense_covariance, linear_set

FLAVOURS, X = ["g", "u", "d", "ubar", "s"], [1e-3, 0.01, 0.1, 0.3, 0.5]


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
    values = pf.evaluate(found, FLAVOURS, X, 3.0)
    central = values[0].values.ravel()
    error = np.linalg.norm(pf.gradient(values, pf.error_model(found)), axis=0).ravel()
    np.testing.assert_allclose(central, f[0].ravel() + gain @ misses, rtol=1e-7)
    np.testing.assert_allclose(error**2, np.diag(df.T @ df - gain @ dt.T @ df), rtol=1e-6)
    for name, source in ("chi2_before", pdfs), ("chi2_after", found):
        compared = pf.compare(planned, source.isel(member=[0]), covariance="experimental")
        assert found[name].item() == pytest.approx(compared["chi2"].item())
    assert (found.attrs["error_type"], found.sizes["member"]) == (error_type, pdfs.sizes["member"])


PLANS = {
    "proton": [{"seed": 1}],
    "deuteron": [{"target": "deuteron", "sqrt_s": 89}],
    "three": [{}, {"target": "deuteron", "sqrt_s": 89}, {"process": "CC"}],
}


@pytest.mark.parametrize(("plan", "noise"), [*((plan, True) for plan in PLANS), ("three", False)])
def test_against_a_refit(world, world_fit, plan, noise):
    new = pf.combine([pf.analyse(world_fit, "pseudo-data", noise=noise, **o) for o in PLANS[plan]])
    refit = pf.fit(pf.combine([world, new]))
    found = pf.analyse(world_fit, "profile", measurements=new)
    (old, old_error), (ours, our_error), (true, true_error) = map(band, (world_fit, found, refit))
    assert (true_error / old_error).min() < 0.9
    # A band as wide as its PDF is far from linear, which profiling takes it to be.
    known = old_error < 0.5 * old
    assert abs((ours - true) / old_error)[known].max() < 0.2
    # With three noisy sets the refit's own errors move by up to a fifth from seed to seed.
    margin = 0.25 if plan == "three" and noise else 0.15
    np.testing.assert_allclose(our_error[known], true_error[known], rtol=margin)
    rise = (refit["chi2"] + refit["penalty"] - world_fit["chi2"] - world_fit["penalty"]).item()
    assert (found["chi2_after"] + found["chi2_cost"]).item() == pytest.approx(rise, abs=4.5)
    assert Tolerance.of(found) == Tolerance.of(refit) == Tolerance.of(world_fit)


def test_an_electron_ion_collider_shrinks_the_bands_of_hera(hera):
    fit = pf.fit(hera)
    new = pf.analyse(fit, "pseudo-data", luminosity=10, noise=False)
    central, error = band(fit)
    profiled = band(pf.analyse(fit, "profile", measurements=new))[1] / error
    assert profiled.max() < 1 and profiled.min() < 0.8
    # A refit has other eigenvectors, which changes an error that is far from linear by a little.
    refitted = band(pf.fit(pf.combine([hera, new])))[1] / error
    assert refitted[error < 0.5 * central].max() < 1.02 and refitted.min() < 0.8


@pytest.mark.parametrize("seed", range(3))
def test_noise_alone_leaves_a_sound_result(world_fit, seed):
    pdfs, rng = linear_set(world_fit, "symmhessian", 12), np.random.default_rng(seed)
    # Twelve measurements, each as precise as the set in one direction, where noise moves it most.
    new = pf.measurements(rng.normal(size=12), 1.0)
    own = np.vstack([np.zeros(12), np.eye(12)])
    found = pf.analyse(pdfs, "profile", measurements=new, predictions=own)
    assert found["distance"] == pytest.approx(np.linalg.norm(new["value"]) / 2)
    assert found["distance"] > 1 and found.attrs["status"] == pf.CONVERGED


def test_own_predictions_stand_in_for_a_theory(world_fit, planned, tmp_path):
    pdfs = linear_set(world_fit, "hessian", **Tolerance(9).attrs())
    expected, own = (
        band(pf.analyse(pdfs, "profile", measurements=planned)),
        pf.predict(planned, pdfs),
    )
    bare = planned.drop_vars(["x", "q2", "y", "process", "observable", "target", "lepton"])
    np.savetxt(
        tmp_path / "own.csv",
        own.values.T,
        delimiter=",",
        comments="",
        header=",".join(f"m{n}" for n in range(9)),
    )
    backwards = slice(None, None, -1)
    for given in own.values, own[backwards, backwards].T, pf.load(tmp_path / "own.csv"):
        found = pf.analyse(pdfs, "profile", measurements=bare, predictions=given)
        np.testing.assert_allclose(band(found), expected, 1e-9)
    cut = {"measurements": planned, "q2_min": 50}
    np.testing.assert_allclose(
        band(pf.analyse(pdfs, "profile", predictions=own.values, **cut)),
        band(pf.analyse(pdfs, "profile", **cut)),
        1e-9,
    )
    for given, words in (
        (own.values.T, "each of the 9 members"),
        (own.values[:, 1:], "points once"),
        (own[:, 1:], "no prediction for"),
        (own.where(own["member"] != 3), "not finite for member 3"),
        (pf.predict(planned, linear_set(world_fit, "symmhessian", 8)), "different fits"),
    ):
        with pytest.raises(pf.InputError, match=words):
            pf.analyse(pdfs, "profile", measurements=bare, predictions=given)


def test_a_profiled_set_has_members_of_its_own(world_fit, planned):
    pdfs = linear_set(world_fit, "hessian")
    with pytest.raises(pf.InputError, match="different fits"):
        pf.uncertainty(pf.evaluate(pdfs), pf.analyse(pdfs, "profile", measurements=planned))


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
    pdfs = linear_set(world_fit, "hessian", **Tolerance(10).attrs())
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
        (Tolerance(100, 90).attrs() | {"tolerance": "Δχ² = 3, in a caption"}, 100, "Δχ² = 100"),
    ],
)
def test_the_tolerance_of_a_set(world_fit, planned, attrs, delta_chi2, words):
    pdfs = linear_set(world_fit, "hessian", **attrs)
    found = pf.analyse(pdfs, "profile", measurements=planned)
    given = pf.analyse(pdfs, "profile", measurements=planned, delta_chi2=delta_chi2)
    np.testing.assert_allclose(band(found), band(given), rtol=1e-6)
    assert found.attrs["tolerance"] == words


def test_a_dynamic_tolerance_is_not_guessed(world_fit, planned):
    pdfs = linear_set(world_fit, "hessian", **Tolerance(None).attrs())
    with pytest.raises(pf.InputError, match="give one delta_chi2"):
        pf.analyse(pdfs, "profile", measurements=planned)


def test_a_far_shift_is_marked_and_cannot_be_exported(world_fit, planned, tmp_path):
    tilted = planned.assign(value=planned["value"] * planned["x"] ** 0.08)
    with pytest.warns(pf.FitWarning, match="too far for profiling"):
        found = pf.analyse(world_fit, "profile", measurements=tilted)
    assert found["distance"] > 1
    with pytest.raises(pf.FitError, match="too far"):
        pf.save(found, tmp_path / "Far", format="lhapdf")
    with pytest.raises(pf.FitError, match="too far"):
        pf.analyse(found, "profile", measurements=planned)


def test_export_does_not_borrow_the_originals_names(outside_data, tmp_path):
    original = pf.analyse(pf.load("CJ15nlo_mod"), "compress", x_range=(0.01, 0.02))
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

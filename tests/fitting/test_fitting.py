import numpy as np
import pytest
import xarray as xr

import pdfframe as pf

# χ² at the first values of `herapdf`, from HOPPET: (experimental, t0).
AT_START = {
    ("lo", "hera"): (18676.15, 28129.2),
    ("nlo", "hera"): (1852.63, 1739.15),
    ("lo", "dis-world"): (22373.14, 31042.69),
    ("nlo", "dis-world"): (5198.43, 4791.12),
}


@pytest.mark.parametrize(("order", "name"), AT_START)
def test_chi2_matches_hoppet(order, name):
    theory = pf.theory(order=order, scheme="massless", target_mass=False)
    for covariance, expected in zip(("experimental", "t0"), AT_START[order, name], strict=True):
        problem = pf.problem(pf.load(name), theory, "herapdf", covariance=covariance)
        chi2 = problem.recentred(problem.start).chi2(problem.start[None])
        assert chi2[0] == pytest.approx(expected, abs=0.02)


def test_the_parts_of_a_fit_agree(world_fit):
    fit = world_fit
    squares = (fit["residual"] ** 2).sum() + (fit["nuisance"] ** 2).sum()
    assert float(squares) == pytest.approx(float(fit["chi2"]))
    ratio = (fit["prediction"] / fit["value"]).where(fit["multiplicative"], 1)
    shift = (fit["correlated"] * ratio * fit["nuisance"]).sum("source")
    np.testing.assert_allclose(fit["shift"], shift, atol=1e-10)
    shifted = fit["value"] - fit["shift"]
    np.testing.assert_allclose(
        fit["residual"], (fit["prediction"] - shifted) / fit["uncorrelated"], atol=1e-8
    )


def test_a_printed_fit_shows_its_chi2_and_status(world_fit):
    assert f"{float(world_fit['chi2']):.3e}"[:4] in repr(world_fit) and "converged" in repr(
        world_fit
    )


@pytest.mark.slow
@pytest.mark.parametrize("scheme", ["fonll", "massless"])
def test_herapdf_converges_on_the_world_data_with_default_options(world, scheme):
    theory = pf.theory(scheme=scheme, q0=1.378, target_mass=False)
    fit = pf.fit(world, theory=theory, shape=pf.shape("herapdf", Buv=0.8))
    assert pf.responses(fit).sizes["direction"] == 28


def test_chi2_of_an_experiment_is_its_chi2_alone(world, world_fit):
    table = pf.chi2_by(world_fit).isel(member=0)
    for name in table["experiment"].values:
        alone = pf.compare(world, world_fit, include=name)
        assert float(table["chi2"].sel(experiment=name)) == pytest.approx(float(alone["chi2"]))
        assert table["points"].sel(experiment=name) == alone.sizes["point"]


def test_a_saved_fit_poses_its_problem_again(world_fit, tmp_path):
    problem = pf.problem(pf.load(pf.save(world_fit, tmp_path / "fit.nc")))
    total = float(world_fit["chi2"] + world_fit["penalty"])
    assert problem.chi2(problem.start[None])[0] == pytest.approx(total)


def test_the_stored_grid_gives_the_fitted_predictions(world_fit):
    from_grid = pf.predict(world_fit, pf.pdfs(world_fit).isel(member=[0, 5]))
    np.testing.assert_allclose(from_grid, world_fit["member_prediction"][[0, 5]], rtol=1e-3)


def test_changing_the_theory_later_leaves_a_fit_alone(hera):
    theory = pf.theory()
    first, second = (pf.fit(hera, theory=theory, shape="herapdf") for _ in range(2))
    gluon = pf.evaluate(first)
    theory.alphas = 0.11
    xr.testing.assert_equal(pf.evaluate(second), gluon)


def test_responses_follow_their_definition(world_fit):
    residuals = world_fit["member_residual"].sel(point=world_fit["experiment"] == "NMC")
    expected = (residuals[3] - residuals[0]) / np.sqrt((residuals[0] ** 2).mean())
    delta = pf.responses(world_fit)["delta"].sel(point=expected["point"], direction=3)
    np.testing.assert_allclose(delta, expected)


def test_fixed_parameters_stay_put(hera):
    fit = pf.fit(hera, shape="herapdf", fixed=["Agp", "Bgp"], start={"Agp": 0.0})
    assert (fit["member_parameters"].sel(parameter="Agp") == 0).all()
    assert fit.sizes["member"] == 1 + 2 * 12


def test_tables_joined_in_alphas_match_a_table_of_their_own(hera):
    joined = pf.problem(hera, shape="herapdf", free_alphas=True).starting_at(alphas=0.1073)
    direct = pf.problem(hera, pf.theory(alphas=0.1073), "herapdf")
    predictions = (problem.predict(problem.start[None]) for problem in (joined, direct))
    np.testing.assert_allclose(*predictions, rtol=1e-4)


def test_higher_twists_have_the_stated_form(world):
    cuts = {"w2_min": 4, "include": ["SLAC_NC_NOTFIXED_P_EM-F2", "NMC_NC_NOTFIXED_EM-F2"]}
    plain = pf.problem(world, higher_twist=True, **cuts)
    twisted = plain.starting_at(twist_p0=0.3, twist_p2=1.0, twist_d1=-0.5)
    x, q2 = plain.data["x"].values, plain.data["q2"].values
    proton, deuteron = (1 + x * h / (1 - x) / q2 for h in (0.3 + x**2, -0.5 * x))
    expected = np.where(plain.data["observable"] == "F2", proton, deuteron / proton)
    ratio = twisted.predict(twisted.start[None]) / plain.predict(plain.start[None])
    np.testing.assert_allclose(ratio[0], expected)


def test_higher_twists_let_the_cut_on_w2_be_lowered(world):
    without, twisted = (pf.fit(world, w2_min=4, higher_twist=on) for on in (False, True))
    assert (
        twisted["chi2"] / twisted.sizes["point"] < 1.2 and without["chi2"] - twisted["chi2"] > 100
    )


def test_twists_of_an_absent_target_are_not_fitted(world):
    problem = pf.problem(world, higher_twist=True, include="BCDMS_NC_NOTFIXED_P_EM-F2")
    assert [name for name in problem.names if "twist" in name] == [f"twist_p{n}" for n in range(3)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"q2min": 4}, "Did you mean 'q2_min'"),
        ({"alphas": 0.12}, "belongs to the theory"),
        ({"fixed": ["g_aa"]}, "Did you mean 'g_a'"),
        ({"covariance": "t1"}, "t0"),
        ({"q2_min": 1e9}, "No point is left"),
        ({"q2_min": 1}, "cannot be predicted: its Q is below"),
        ({"start": {"uv_log_a": -5}}, "sum rule diverges"),
        ({"start": {"uv_b": "high"}}, "uv_b must be a number"),
        ({"shape": "herapdf", "q2_min": 40_000}, "14 parameters cannot be fitted"),
        ({"tolerance": "dynamic", "delta_chi2": 4}, "not both"),
    ],
)
def test_bad_requests_name_their_cause(hera, options, message):
    with pytest.raises(pf.PdfframeError, match=message):
        pf.fit(hera, **options)

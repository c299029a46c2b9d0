import numpy as np
import param
import pytest

import pdfframe as pf
from made_up_collider import Luminosity, directly, measured, points
from pdfframe.testing import check_plugin


@pytest.fixture
def collider(own_registry, world_fit):
    pf.register(Luminosity)
    return measured(world_fit)


def test_a_fit_and_its_grid_both_give_the_direct_answer(collider, world_fit):
    wanted = directly(world_fit, points())
    np.testing.assert_allclose(pf.predict(collider, pf.pdfs(world_fit)), wanted, rtol=1e-10)
    np.testing.assert_allclose(pf.predict(collider, world_fit), wanted, rtol=1e-3, atol=1e-4)
    check_plugin(Luminosity, collider)


@pytest.mark.parametrize("shape", ["flexible", "herapdf"])
@pytest.mark.parametrize("extra", [{}, {"free_alphas": True, "higher_twist": True}])
def test_the_jacobian_is_that_of_differences(collider, world, shape, extra):
    data = pf.combine([collider, pf.cut(world, include=["NMC", "SLAC"])])
    problem = pf.problem(data, shape=shape, fixed=["g_b"] * (shape == "flexible"), **extra)
    at = problem.start + 0.002 * problem.scales
    steps = np.diag(1e-6 * problem.scales)
    wanted = (problem.residuals(at + steps) - problem.residuals(at - steps)).T / (2 * steps.sum(0))
    sizes = abs(wanted).max(axis=0)
    np.testing.assert_allclose(problem.jacobian(at).T / sizes, wanted / sizes, atol=2e-5)


@pytest.mark.parametrize("shape", ["flexible", "chebyshev"])
def test_the_curvature_completes_the_hessian(collider, world, shape):
    problem = pf.problem(pf.fit(pf.combine([world, collider]), shape=shape))
    slopes = problem.jacobian(problem.start)
    squares, axes = np.linalg.eigh(slopes @ slopes.T)
    steps = 0.01 * axes.T / np.sqrt(squares)[:, None]
    up, down = (problem.chi2(problem.start + sign * steps) for sign in (1, -1))
    wanted = (up + down) / 2 - problem.chi2(problem.start[None])
    found = 1e-4 + problem.curvature(problem.start, steps).diagonal()
    assert abs(wanted / 1e-4 - 1).max() > 0.1
    np.testing.assert_allclose(found, wanted, rtol=0.03)


def test_points_of_a_new_process_reach_responses_with_their_images(collider, world, world_fit):
    fit = pf.fit(pf.combine([world, collider]))
    assert fit.sizes["point"] == world_fit.sizes["point"] + 24
    own = pf.cut(pf.responses(fit), include="made-up collider")
    np.testing.assert_array_equal(own["x2"], points()["xb"])
    np.testing.assert_array_equal(own["mu"], points()["scale"])


def test_points_that_no_process_knows_are_refused_by_name(hera):
    strays = pf.measurements([1.0, 2.0, 3.0], 0.1, dataset="strays")
    with pytest.raises(pf.InputError, match="strays:0"):
        pf.fit(pf.combine([hera, strays]))
    typo = pf.measurements([1.0], 0.1, dataset="typo", process="NX", x=0.1, q2=100)
    with pytest.raises(pf.InputError, match=r"typo:0 .*'NX' is unknown"):
        pf.fit(pf.combine([hera, typo]))


def test_a_process_may_not_change_anothers_defaults(own_registry):
    members = {"key": "clash", "cut_options": ("q2_min",), "q2_min": param.Number(20.0)}
    with pytest.raises(pf.InputError, match="dis has an option q2_min too"):
        pf.register(type("Clash", (Luminosity,), members))


def test_a_cut_on_its_own_label_spares_strangers(own_registry, hera):
    members = {"key": "cutting", "cut_options": ("least",), "least": param.Number(20.0)}
    members["keeps"] = lambda self, points: points["scale"] > self.least
    pf.register(type("Cutting", (Luminosity,), members))
    with pytest.raises(pf.InputError, match="strays:0"):
        pf.fit(pf.combine([hera, pf.measurements([1.0, 2.0], 0.1, dataset="strays")]))


@pytest.mark.parametrize("change", [{"scale": 0.5}, {"xa": 1.5}, {"xb": 1e-9}])
def test_a_point_beyond_the_pdfs_is_refused_unless_it_is_cut(collider, world_fit, change):
    ((name, value),) = change.items()
    data = collider.assign_coords({name: collider[name].where(collider["row"] != 3, value)})
    for source in None, pf.pdfs(world_fit):
        with pytest.raises(pf.InputError, match=r"collider:3 .* outside their range"):
            pf.predict(data, source)
    assert len(pf.problem(data, without=["made-up collider:3"]).values) == 23


def test_pdfs_keep_the_theory_of_their_fit(hera):
    theory = pf.theory(target_mass=False, mu_r=2)
    fit = pf.fit(hera, theory=theory, shape="herapdf", delta_chi2=1, q2_min=10).isel(member=[0])
    np.testing.assert_allclose(pf.predict(fit, pf.pdfs(fit))[0], fit["prediction"], rtol=1e-3)

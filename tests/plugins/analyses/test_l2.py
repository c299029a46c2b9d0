from dataclasses import replace

import numpy as np
import pytest

import pdfframe as pf
from sensitivity_sets import ERROR_TYPES, dense_covariance, linear_set

AT = {"x_min": 0.03, "x_max": 0.3, "steps": 2, "q": 10}


def by_experiment(problem, parameters, names):
    shares = problem.point_chi2(parameters)
    return np.array([shares[:, problem.data["experiment"] == n].sum(axis=1) for n in names])


@pytest.mark.parametrize("error_type", ERROR_TYPES)
def test_every_error_type_follows_the_published_formula(world, world_fit, error_type):
    data = pf.cut(world, include="BCDMS", q2_min=3.5, w2_min=12.5).isel(point=slice(None, None, 9))
    pairs = linear_set(world_fit, "hessian")
    predictions = pf.predict(data, pairs).values
    differences = predictions - data["value"].values
    inverse = np.linalg.inv(dense_covariance(data, predictions[0]))
    chi2 = np.einsum("mi,ij,mj->m", differences, inverse, differences)
    f = pf.evaluate(pairs, "d/u" if error_type == "hessian" else "g", [0.03, 0.3], 10).values
    df = (f[1::2] - f[2::2]) / 2
    expected = (chi2[1::2] - chi2[2::2]) / 2 @ df / np.linalg.norm(df, axis=0)
    compared = pf.compare(data, linear_set(world_fit, error_type))
    found = pf.analyse(compared, "l2", observable="d/u" if error_type == "hessian" else "g", **AT)
    np.testing.assert_allclose(found["l2"].sel(experiment="BCDMS"), expected, rtol=1e-6)
    assert "priors" not in found


def test_it_is_the_pull_in_a_constrained_refit(world):
    fit = pf.fit(world, shape="chebyshev", delta_chi2=1)
    found = pf.analyse(fit, "l2", **AT)
    problem, gluon = pf.problem(fit), pf.evaluate(fit, "g", 0.03, 10)
    weights = (np.array(pf.PARTONS) == 21)[None, :, None] * pf.x_basis(np.array([0.03]))[:, None]
    value = problem.model.linear(weights, np.array([10.0]))
    error = pf.uncertainty(gluon, fit)["symmetric"].item()
    ends = []
    for side in 0.5, -0.5:
        goal = gluon[0].item() + side * error
        held = replace(problem, constraints=(lambda p, goal=goal: 30 * (value(p) - goal) / error,))
        ends.append(pf.create("fitter", "hessian").minimise(held).parameters)
    up, down = by_experiment(problem, np.array(ends), found["experiment"].values).T
    assert abs(up - down).max() > 2
    np.testing.assert_allclose(found["l2"][:, 0], up - down, atol=0.25)
    up, down = pf.sum_of_squares(problem.penalties(np.array(ends)))
    assert found["priors"][0] == pytest.approx(up - down, abs=0.25)
    assert found.attrs["tolerance"] == "Δχ² = 1"


def test_a_dynamic_tolerance_gives_the_slope_at_the_minimum(world):
    world_fit = pf.fit(world, shape="chebyshev", tolerance="dynamic")
    found = pf.analyse(world_fit, "l2", **AT)
    problem, members = pf.problem(world_fit), world_fit["member_parameters"].values
    # The tangent of the parabola through each pair, on which χ² rises as the square of the place.
    up, down = (np.sqrt(world_fit["delta_chi2"].values[i::2, None]) for i in (1, 2))
    tangents = (
        (members[1::2] - members[0]) * down / up - (members[2::2] - members[0]) * up / down
    ) / 2
    gluon = pf.evaluate(world_fit, "g", 0.03, 10).values
    df = gluon[1::2] - gluon[2::2]
    step = 1e-4 * df @ tangents / np.linalg.norm(df)
    above, below = by_experiment(problem, members[0] + [step, -step], found["experiment"].values).T
    np.testing.assert_allclose(found["l2"][:, 0], (above - below) / 2e-4, atol=0.6)
    assert abs(found["l2"]).max() > 5
    np.testing.assert_allclose(found["l2"].sum("experiment"), -found["priors"], atol=0.01)


def test_a_shift_that_datasets_share_is_no_tension(world_fit):
    """The data are the fit's own predictions, moved by BCDMS's systematic shifts."""
    data = pf.measurements_of(world_fit)
    shift = world_fit["shift"].values * (data["experiment"].values == "BCDMS")
    data = data.assign(value=("point", world_fit["prediction"].values - shift))
    fit = pf.fit(data)
    options = {"observable": "d/u", "q": 3.162, "x_min": 0.3, "x_max": 0.6, "steps": 2}
    found = pf.analyse(fit, "l2", by="dataset", **options)["l2"]
    # Each dataset's own pull, 2 ∇T · C⁻¹ (T − D) over its points, from the dense covariance.
    moves, ratio = fit["member_prediction"].values, pf.evaluate(fit, "d/u", 0.6, 3.162).values
    towards = ratio[1::2] - ratio[2::2]
    step = towards / np.linalg.norm(towards) @ (moves[1::2] - moves[2::2]) / 2
    weighted = np.linalg.solve(dense_covariance(data, moves[0]), moves[0] - data["value"].values)
    for name in found["dataset"].values:
        pull = 2 * (step * weighted)[data["dataset"].values == name].sum()
        assert found.sel(dataset=name)[-1] == pytest.approx(pull, abs=0.7)
    assert abs(found.sel(dataset=found["dataset"].str.startswith("BCDMS"))).max() < 4


def test_any_quantity_has_curves(world_fit):
    def curves(observable):
        return pf.analyse(world_fit, "l2", observable=observable, x_min=0.2, x_max=0.5, steps=2)[
            "l2"
        ]

    np.testing.assert_allclose(curves("-2*u-2*ubar"), -curves("u+ubar"), atol=1e-9)
    by_charges = curves("4u+4ubar+4c+4cbar+d+dbar+s+sbar")
    assert np.corrcoef(curves("F2p").values.ravel(), by_charges.values.ravel())[0, 1] > 0.95


def test_datasets_add_up_and_levels_scale(world_fit, tmp_path):
    whole = pf.analyse(world_fit, "l2")
    parts = pf.analyse(world_fit, "l2", by="dataset", confidence_level=90)
    hera = parts["l2"].sel(dataset=parts["dataset"].str.startswith("HERA")).sum("dataset")
    np.testing.assert_allclose(hera / 1.644854, whole["l2"].sel(experiment="HERA"), atol=1e-4)
    pf.save(whole, tmp_path / "l2.nc")
    assert pf.load(tmp_path / "l2.nc").equals(whole)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"q": 1}, "cover Q from"),
        ({"x_min": 0.9}, "must rise"),
        ({"observable": "photon"}, "have no photon"),
        ({"by": "process"}, "experiment"),
    ],
)
def test_bad_options(world_fit, options, message):
    with pytest.raises(pf.InputError, match=message):
        pf.analyse(world_fit, "l2", **options)

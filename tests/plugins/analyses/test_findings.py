import numpy as np
import pytest

import pdfframe as pf

X = np.linspace(0, 1, 24)
DESIGN = np.vander(X, 3, increasing=True)
SOURCES = {"common": 0.1 * np.cos(3 * X), "tilt": 0.2 * X * (X > 0.4)}
DENSE = 0.05**2 * np.eye(24) + sum(np.outer(s, s) for s in SOURCES.values())
GROUP = np.array(list("abc"))[np.arange(24) % 3]


def parabola(x, a, b, c):
    return a + b * x + c * x**2


def made_up_fit(seed):
    value = np.random.default_rng(seed).multivariate_normal(1 + X, DENSE)
    data = pf.measurements(value, 0.05, additive=SOURCES, x=X, dataset=GROUP)
    return value, pf.fit(data, model=parabola, start={"a": 1, "b": 1, "c": 0})


def against_the_rest(value, own):
    """The distance from the prediction of the rest, and its covariance, with a flat prior."""
    wide = DENSE + 1e5 * DESIGN @ DESIGN.T
    gain = np.linalg.solve(wide[~own][:, ~own], wide[~own][:, own]).T
    return gain @ value[~own] - value[own], wide[own][:, own] - gain @ wide[~own][:, own]


@pytest.mark.parametrize("seed", range(3))
def test_tension_and_pulls_are_those_of_the_predictive_distribution(seed):
    value, fit = made_up_fit(seed)
    tension, points = (pf.analyse(fit, name, model=parabola) for name in ("tension", "influence"))
    for name in "abc":
        distance, covariance = against_the_rest(value, name == GROUP)
        wanted = distance @ np.linalg.solve(covariance, distance)
        assert float(tension["chi2"].sel(dataset=name)) == pytest.approx(wanted, abs=0.01)
    distance, variance = against_the_rest(value, np.arange(24) == 5)
    assert float(points["pull"][5]) == pytest.approx(distance[0] / variance[0, 0] ** 0.5, abs=2e-3)
    rest = pf.fit(
        pf.measurements_of(fit),
        model=parabola,
        start={"a": 1, "b": 1, "c": 0},
        without=[fit["point"].item(5)],
    )
    move = (rest["parameters"] - fit["parameters"]).values @ DESIGN.T
    assert float(points["influence"][5]) == pytest.approx(
        np.sqrt(move @ np.linalg.solve(DENSE, move)), abs=5e-3
    )


def drawn_from(fit, seed, tilt=0.0):
    """Made-up data around a fit, with SLAC's deuteron tilted in x."""
    data, truth = pf.measurements_of(fit), fit["prediction"]
    noise = pf.Covariance(data, "experimental").noise(np.random.default_rng(seed))
    planted = tilt * truth * (data["x"] - 0.35) * (data["title"] == "SLAC d")
    return data.assign(
        value=truth + noise + planted,
        multiplicative=data["multiplicative"] & False,
        uncorrelated_add=np.hypot(data["uncorrelated_add"], data["uncorrelated_mult"]),
        uncorrelated_mult=0 * truth,
    )


def test_a_planted_tilt_ranks_first(world_fit):
    found = pf.analyse(pf.fit(drawn_from(world_fit, 0, tilt=0.25)), "tension")
    ranked = found.sortby("significance", ascending=False)
    assert ranked["dataset"][0] == "SLAC_NC_NOTFIXED_D_EM-F2" and ranked["significance"][0] > 3
    gluon = found["largest_shift"].sel(flavour="g")
    assert str(gluon.idxmax().item()).startswith("HERA")


@pytest.mark.slow
def test_significances_of_compatible_data_are_standard_normal(world_fit):
    found = [pf.analyse(pf.fit(drawn_from(world_fit, seed)), "tension") for seed in range(8)]
    values = np.ravel([one["significance"] for one in found])
    assert abs(values.mean()) < 3 / len(values) ** 0.5 and 0.8 < values.std() < 1.2


def test_a_click_on_a_finding_selects_its_points(world_fit):
    link, tension = pf.link(), pf.analyse(world_fit, "tension", by="experiment")
    pf.view(tension, "tension", link=link).pick(1.0, 0.1)
    worst = world_fit["experiment"] == tension["significance"].idxmax()
    assert link.selection == world_fit["point"][worst].values.tolist()
    influence = pf.analyse(world_fit, "influence")
    pf.view(influence, "outlying-points", link=link).pick(1.0, 0)
    assert link.selection == [abs(influence["pull"]).idxmax().item()]
    pf.view(world_fit, "nuisances", link=link).pick(1.0, 0)
    moved = world_fit["correlated"].sel(source=abs(world_fit["nuisance"]).idxmax()) != 0
    assert len(link.selection) == moved.sum()


@pytest.mark.parametrize(
    ("by", "cause"), [("datset", "Did you mean 'dataset'"), ("group", "has 1")]
)
def test_bad_groups(world_fit, by, cause):
    with pytest.raises(pf.InputError, match=cause):
        pf.analyse(world_fit, "tension", by=by)


def test_the_theory_covariance_is_the_five_point_one(hera):
    fit = pf.fit(hera, shape="herapdf", delta_chi2=1, q2_min=100)
    data, shape = pf.measurements_of(fit), pf.shape("herapdf", **fit["parameters"].to_series())
    varied = pf.analyse(fit, "theory-covariance")
    added = varied["correlated"].values[:, data.sizes["source"] :]
    same = np.equal.outer(*2 * [data["process"].values])
    wanted = 0
    for scale, correlated in ("mu_f", 1), ("mu_r", same):
        for factor in 0.5, 2:
            shift = (
                pf.predict(data, shape, pf.theory(**{scale: factor})) - fit["prediction"]
            ).values
            wanted += np.outer(shift, shift) * correlated / 2
    np.testing.assert_allclose(added @ added.T, wanted, atol=1e-12)
    assert (
        varied["scales_vary"].all()
        and pf.fit(varied, shape=shape, delta_chi2=1)["chi2"] < fit["chi2"]
    )


@pytest.mark.slow
def test_alphas_by_order_takes_a_fits_points_and_tolerance(world):
    options = {"shape": "chebyshev", "q2_min": 10, "delta_chi2": 4}
    found = pf.analyse(pf.fit(world, **options), "alphas", orders=["nlo"]).squeeze()
    direct = pf.fit(world, free_alphas=True, **options)
    assert found["points"] == direct.sizes["point"] and found["total"] > found["experimental"]
    assert float(found["alphas_at_central_scales"]) == pytest.approx(
        direct.attrs["alphas_mz"], abs=1e-5
    )

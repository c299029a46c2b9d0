"""The som-ga fitter: against exact answers, against the Hessian fit, and its bookkeeping."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import xarray as xr
from scipy.spatial.distance import pdist

import pdfframe as pf
from pdfframe.toolkit import Tolerance
from pdfframe_som import checks
from pdfframe_som.generation import State, advance

X = np.linspace(0, 3, 40)
DESIGN = np.vander(X, 3, increasing=True)
VALUES = DESIGN @ [1, -2, 30] + 0.1 * np.random.default_rng(0).standard_normal(len(X))
quiet = pytest.mark.filterwarnings("ignore::pdfframe.FitWarning")


def parabola(x, a, b, c):
    return a + b * x + c * x**2


def fit_parabola(values=VALUES, model=parabola, **options):
    """A fit to made-up points, from far away."""
    data = pf.measurements(values, 0.1, x=X)
    options = {"size": 3, "start": {"a": 0.0, "b": 1.0, "c": 1.0}, **options}
    return pf.fit(data, "som-ga", model=model, **options)


@pytest.fixture(scope="module")
def som_fit(world):
    return pf.fit(world, "som-ga", size=6, iterations=200, seed=1)


@pytest.fixture(scope="module")
def last_map(som_fit):
    return som_fit.isel(map_iteration=-1)


def test_breeding_alone_comes_within_one_of_the_least_chi2(som_fit, world_fit):
    least = world_fit["chi2"] + world_fit["penalty"]
    assert som_fit.attrs["status"] == pf.CONVERGED
    assert som_fit["history"][0] > 1.1 * least
    assert abs(som_fit["history"][-1] - least) < 3  # the t0 covariance is a few iterations old
    assert 0 < som_fit["chi2_gap"] < 1


def test_breeding_uses_no_derivative(world, monkeypatch):
    problem = pf.problem(world)
    monkeypatch.delattr(pf.Problem, "jacobian")
    state, settings = State(problem.start, problem.start), pf.create("fitter", "som-ga")
    for _ in range(15):
        state = advance(problem, state, settings)
    assert state.history[-1] < state.history[0] - 300


def test_errors_and_tolerance_are_those_of_the_hessian_fit(som_fit, world_fit):
    ours, theirs = (
        pf.uncertainty(pf.evaluate(f, ["u", "d", "g"], [1e-3, 0.01, 0.1, 0.3], 10.0), f)
        for f in (som_fit, world_fit)
    )
    assert np.allclose(ours["symmetric"], theirs["symmetric"], rtol=0.03)
    assert (abs(ours["central"] - theirs["central"]) < 0.1 * theirs["symmetric"]).all()
    assert Tolerance.of(som_fit) == Tolerance.of(world_fit) == Tolerance(9.0)


def test_error_of_u_valence_is_that_of_its_scan(som_fit):
    scan = pf.analyse(som_fit, "lagrange", observable="uv", x=0.02, q=2.0)
    error = pf.uncertainty(pf.evaluate(som_fit, "uv", 0.02, 2.0), som_fit)["symmetric"]
    assert error.item() == pytest.approx(float(scan["plus"] + scan["minus"]) / 2, rel=0.1)


def test_last_map_holds_acceptable_pdfs_that_differ(som_fit, last_map):
    chi2 = pf.problem(som_fit).chi2(last_map["map_parameters"].values.reshape(36, -1))
    assert np.allclose(chi2, last_map["map_chi2"].values.ravel(), atol=0.01)
    assert chi2.min() == pytest.approx(float(som_fit["chi2"] + som_fit["penalty"]))
    assert 5 < np.ptp(chi2) < 9.01
    flavours, x = list(pf.COMPONENTS), som_fit["map_x"].values[:-2]
    error = pf.uncertainty(pf.evaluate(som_fit, flavours, x, som_fit.attrs["q0"]), som_fit)
    xf = last_map["map_xf"].sel(map_flavour=flavours, map_x=x).values
    covered = np.ptp(xf, axis=(0, 1)) / 2 / error["symmetric"].values
    assert 0.35 < np.median(covered) < 1
    assert pdist(xf.reshape(36, -1) / error["symmetric"].values.ravel(), "chebyshev").min() > 0.05


def test_last_map_has_a_region_of_low_chi2_and_like_neighbours(last_map):
    rise = (last_map["map_chi2"] - last_map["map_chi2"].min()).values.ravel()
    away = np.linalg.norm(np.argwhere(np.ones((6, 6))) - divmod(rise.argmin(), 6), axis=1)
    assert rise[away == 1].mean() < 0.75 * rise[away > 2].mean()
    xf = last_map["map_xf"].values.reshape(6, 6, -1)
    xf = xf / xf.std(axis=(0, 1))
    near, far = (np.mean((xf[:, step:] - xf[:, :-step]) ** 2) for step in (1, 4))
    assert near < 0.5 * far


@pytest.mark.slow
def test_one_run_shows_both_minima_of_herapdf(hera):
    theory = pf.theory(scheme="massless", order="nlo", target_mass=False)
    fit = pf.fit(hera, "som-ga", theory=theory, shape="herapdf", covariance="experimental")
    cells = fit["map_chi2"][-1].values
    assert [abs(cells - known).min() < 0.1 for known in (1268.7, 1306.2)] == [True, True]
    assert fit["history"][-1] < 1270
    assert len(np.unique(cells)) > 30


def test_families_find_the_deeper_of_two_valleys():
    def two_valleys(x, a, b):  # made up: a near 3 fits nearly as well as the true a = 1
        return (a - 2) ** 2 * x + b + 0.025 * (a - 1) * x**2

    options = {"model": two_valleys, "start": {"a": 2.5, "b": 1.0}, "size": 4}
    values = X + 1 + VALUES - DESIGN @ np.linalg.lstsq(DESIGN, VALUES)[0]
    alone, many = (fit_parabola(values, families=count, **options) for count in (1, None))
    assert (alone["parameters"][0].round(), many["parameters"][0].round()) == (3, 1)
    assert abs(many["map_chi2"][-1] - alone["chi2"]).min() < 0.01


def test_fit_feeds_responses_and_tours(som_fit):
    delta = pf.responses(som_fit)
    assert delta.sizes["direction"] == 2 * som_fit.sizes["parameter"]
    assert pf.tour(pf.reduce(delta, "pca", n_components=4), "grand").sizes["component"] == 4


def test_recorded_maps_hold_the_chi2_of_their_candidates(som_fit):
    late = som_fit.isel(map_iteration=-2)
    taken = late["map_hits"].values > 0
    chi2 = pf.problem(som_fit).chi2(late["map_parameters"].values[taken])
    assert np.allclose(chi2, late["map_chi2"].values[taken], atol=3)
    assert som_fit["map_iteration"][[0, -1]].values.tolist() == [1, som_fit.sizes["iteration"]]


def test_map_changes_who_the_parents_are(world):
    problem = pf.problem(world, shape="envelope")
    start = State(problem.start, problem.start)
    mapped, alone = (
        advance(
            problem, start, pf.create("fitter", "som-ga", size=n, mutation="paper", generated=8)
        )
        for n in (6, 1)
    )
    assert np.array_equal(mapped.best, alone.best)
    assert len(mapped.parents) == np.minimum(mapped.maps[0]["map_hits"], 2).sum()
    assert len(alone.parents) == 72
    assert problem.chi2(mapped.parents).max() > problem.chi2(alone.parents).max()


@quiet
def test_papers_rule_stalls_and_says_so(world):
    fit = pf.fit(world, "som-ga", mutation="paper", size=3, flat_window=10)
    assert "stalled" in fit.attrs["status"]
    assert fit["chi2_gap"] > 100
    assert fit.sizes["member"] == 1


def test_run_that_is_cut_short_does_not_claim_to_have_converged(world):
    with pytest.warns(pf.FitWarning, match="still falls steeply"):
        assert pf.fit(world, "som-ga", iterations=10).attrs["error_type"] == "none"


@quiet
def test_low_input_scale_starts_from_an_envelope_at_that_scale(world):
    theory = pf.theory(q0=0.58**0.5)
    fit = pf.fit(world, "som-ga", theory, "envelope", iterations=25, size=4, fixed=["gjr_uv_b"])
    assert fit["chi2"] < 4500
    first = fit["map_parameters"].sel(map_iteration=1)
    assert first.sel(parameter="gjr_g_a").mean() > 1  # a valence-like gluon
    assert first.sel(parameter="gjr_uv_b").std() < 1e-12


@pytest.mark.slow
def test_other_shape_with_alphas_held_to_a_range(hera):
    span = (0.1135, 0.1195)
    options = {"shape": "chebyshev", "free_alphas": True, "alphas_range": span}
    fit = pf.fit(hera, "som-ga", size=4, covariance="normalisations", **options)
    alphas = fit["map_parameters"].sel(parameter="alphas")
    assert span[0] <= alphas.min() < alphas.max() <= span[1]
    assert alphas[0].max() - alphas[0].min() > 0.003
    assert fit.sizes["member"] > 1


@pytest.mark.parametrize("size", [1, 3])
def test_linear_model_has_the_exact_answer_and_errors(size):
    fit = fit_parabola(size=size)
    errors = 0.1 * np.sqrt(np.linalg.inv(DESIGN.T @ DESIGN).diagonal())
    assert (abs(fit["parameters"] - np.linalg.lstsq(DESIGN, VALUES)[0]) < 0.01 * errors).all()
    assert np.allclose(fit["parameter_error"], errors, rtol=0.01)
    assert fit.sizes["iteration"] < 200


def test_minimise_gives_scans_the_exact_errors():
    fit = fit_parabola()
    options = {"fitter": "som-ga", "fitter_options": {"size": 2, "iterations": 15}, "steps": 1}
    scan = pf.analyse(fit, "lagrange", observable="b", model=parabola, **options)
    assert np.allclose([scan["minus"], scan["plus"]], fit["parameter_error"][1], rtol=0.02)


def test_model_that_is_undefined_for_some_children_is_fitted():
    def rooted(x, a, b, c):
        return parabola(x, np.sqrt(a - 0.9) ** 2 + 0.9, b, c)

    fit = fit_parabola(model=rooted, start={"a": 1.2, "b": 1.0, "c": 20.0})
    assert np.allclose(fit["parameters"], np.linalg.lstsq(DESIGN, VALUES)[0], atol=1e-3)


def test_flat_direction_is_reported():
    with pytest.warns(pf.FitWarning, match="flat direction"):
        fit_parabola(model=lambda x, a, b, c: a + b + c * x**2)


def test_seed_decides_the_run():
    first, again, other = (fit_parabola(seed=seed) for seed in (1, 1, 2))
    xr.testing.assert_identical(first, again)
    assert first["history"][5] != other["history"][5]


@quiet
@pytest.mark.parametrize(
    "option",
    [
        *({"per_cell": 1}, {"generated": 4}, {"new": 0}, {"steps": 1}, {"metric": "l1"}),
        *({"learning_rate": 0.1}, {"radius": 9}, {"variation": 0.4}, {"matchings": 16}),
        {"families": 2},
    ],
)
def test_each_setting_changes_the_run(option):
    plain, changed = (fit_parabola(iterations=8, **own) for own in ({}, option))
    assert not plain["map_parameters"].equals(changed["map_parameters"])


@quiet
def test_pdfs_that_wiggle_between_nodes_count_as_over_fit(world):
    class Wiggly(type(pf.shape("chebyshev"))):
        key = "wiggly"

        def xf(self, parameters, x):
            return super().xf(parameters, x) * (1 + 0.1 * (-1) ** np.arange(len(x)))

    smooth = pf.problem(world, shape="envelope")
    assert abs(checks.roughness(smooth, smooth.start)) < 0.01
    data = pf.cut(world, q2_min=3.5, w2_min=12.5)
    made_up = data.assign(value=("point", pf.predict(data, Wiggly()).values))
    fit = pf.fit(made_up, "som-ga", shape=Wiggly(), size=3)
    assert fit.attrs["status"].startswith("over-fit")
    assert fit.sizes["iteration"] == 11


def test_too_many_children_are_refused():
    with pytest.raises(pf.InputError, match="limit of 20,000"):
        fit_parabola(size=20, generated=1000)


def test_previews_are_fits_and_a_run_can_be_cancelled(world):
    previews = []

    def listen(update):
        previews.extend([update.preview] if update.preview else [])
        if len(previews) == 4:
            raise pf.Cancelled

    with pytest.raises(pf.Cancelled), pf.monitor(listen):
        pf.fit(world, "som-ga", size=2)
    third = pf.check(previews[2](), "fit")
    assert third["map_iteration"][-1] == third.sizes["iteration"] == 3
    assert third.attrs["status"] != pf.CONVERGED


@quiet
@pytest.mark.parametrize("mutation", ["learnt", "paper"])
def test_cancelled_fit_of_pdfs_resumes_to_the_same_result(hera, tmp_path, mutation):
    options = {"size": 2, "iterations": 25, "mutation": mutation, "shape": "herapdf", "families": 3}
    seen = []

    def listen(update):
        seen.extend([update.done] if update.preview else [])
        if len(seen) == 15 and update.preview:
            raise pf.Cancelled

    with pf.monitor(listen):
        with pytest.raises(pf.Cancelled):
            pf.fit(hera, "som-ga", checkpoint=tmp_path / "run", **options)
        resumed = pf.fit(hera, "som-ga", checkpoint=tmp_path / "run", **options)
    assert seen[15] == 12
    xr.testing.assert_identical(resumed, pf.fit(hera, "som-ga", **options))


def test_killed_run_resumes_to_the_same_result(tmp_path):
    script = (
        "import os, sys, pdfframe as pf; from test_som_ga import fit_parabola\n"
        "with pf.monitor(lambda update: update.done == 25 and os._exit(9)):\n"
        "    fit_parabola(checkpoint=sys.argv[1])"
    )
    run = subprocess.run(
        [sys.executable, "-c", script, tmp_path / "run"], cwd=Path(__file__).parent
    )
    assert (run.returncode, (tmp_path / "run").exists()) == (9, True)
    xr.testing.assert_identical(fit_parabola(checkpoint=tmp_path / "run"), fit_parabola())


def test_checkpoint_of_anything_else_is_refused_and_kept(tmp_path):
    path = tmp_path / "run"
    fit_parabola(checkpoint=path)
    whole = path.read_bytes()
    for other, words in [
        ({"seed": 4}, "seed=0, not 4"),
        ({"values": VALUES + 0.01}, "other data"),
        ({"model": lambda x, a, b, c: a + b * x + c * x**3}, "other data"),
        ({"fixed": ["a"]}, "other data"),
    ]:
        with pytest.raises(pf.InputError, match=words):
            fit_parabola(checkpoint=path, **other)
    assert path.read_bytes() == whole
    for content in b"my notes", b"", whole[:-200]:
        path.write_bytes(content)
        with pytest.raises(pf.InputError, match="not a som-ga checkpoint"):
            fit_parabola(checkpoint=path)
        assert path.read_bytes() == content

"""The som-ga fitter: against exact answers, against the Hessian fit, and its bookkeeping."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import xarray as xr

import pdfframe as pf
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


def test_default_fit_is_within_two_percent_of_the_hessian_fit(som_fit, world_fit):
    assert (som_fit.attrs["status"], som_fit.attrs["shape"]) == (pf.CONVERGED, "envelope")
    assert som_fit["history"][0] > 1.1 * world_fit["chi2"]
    assert som_fit["chi2"] < 1.02 * world_fit["chi2"]
    assert abs(som_fit["history"][-1] - som_fit["chi2"] - som_fit["penalty"]) < 3


def test_pdfs_are_sensible_up_to_large_x(som_fit, world_fit):
    x = np.array([1e-3, 0.01, 0.1, 0.3, 0.5, 0.7])
    ours, theirs = (
        pf.uncertainty(pf.evaluate(f, ["u", "d", "g"], x, 10.0), f) for f in (som_fit, world_fit)
    )
    apart = abs(ours["central"] - theirs["central"])
    assert (apart < 2 * np.hypot(ours["symmetric"], theirs["symmetric"])).all()
    assert (apart / theirs["central"])[:, :3].max() < 0.1
    assert (pf.evaluate(som_fit, ["g", "uv", "dv"], [0.5, 0.7, 0.85], 2.0)[0] > 0).all()


def test_errors_are_like_the_hessian_fits_and_not_the_spread(som_fit, world_fit):
    ours, theirs = (
        pf.uncertainty(f["member_prediction"], f)["symmetric"] for f in (som_fit, world_fit)
    )
    assert 0.7 < np.median(ours / theirs) < 1.6
    at_q0 = pf.evaluate(som_fit, "ubar", som_fit["map_x"].values[:20], som_fit.attrs["q0"])
    spread = som_fit["ensemble_spread"].sel(map_flavour="ubar").values[:20]
    assert (pf.uncertainty(at_q0, som_fit)["symmetric"] > 3 * spread).all()
    assert "Hessian errors around the GA's result" in som_fit.attrs["tolerance"]


def test_fit_feeds_responses_and_tours(som_fit):
    delta = pf.responses(som_fit)
    assert delta.sizes["direction"] == 2 * som_fit.sizes["parameter"]
    assert pf.tour(pf.reduce(delta, "pca", n_components=4), "grand").sizes["component"] == 4


def test_recorded_maps_hold_the_chi2_of_their_candidates(som_fit):
    last = som_fit.isel(map_iteration=-1)
    taken = last["map_hits"].values > 0
    chi2 = pf.problem(som_fit).chi2(last["map_parameters"].values[taken])
    assert np.allclose(chi2, last["map_chi2"].values[taken], atol=3)
    assert som_fit["map_iteration"][[0, -1]].values.tolist() == [1, som_fit.sizes["iteration"]]


def test_map_is_ordered(som_fit):
    xf = som_fit["map_xf"].isel(map_iteration=slice(-20, None)).values.reshape(20, 6, 6, -1)
    xf = xf / np.nanstd(xf, axis=(1, 2), keepdims=True)
    near, far = (np.nanmean((xf[:, step:] - xf[:, :-step]) ** 2) for step in (1, 5))
    assert near < 0.7 * far


def test_map_changes_who_the_parents_are(world):
    problem = pf.problem(world, shape="envelope")
    start = State(problem.start, problem.start)
    mapped, alone = (advance(problem, start, pf.create("fitter", "som-ga", size=n)) for n in (6, 1))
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
    fit = pf.fit(world, "som-ga", theory=theory, iterations=25, size=4, fixed=["gjr_uv_b"])
    assert fit["chi2"] < 4500
    first = fit["map_parameters"].sel(map_iteration=1)
    assert first.sel(parameter="gjr_g_a").mean() > 1  # a valence-like gluon
    assert first.sel(parameter="gjr_uv_b").std() < 1e-12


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


def test_flat_direction_is_reported():
    with pytest.warns(pf.FitWarning, match="flat direction"):
        fit_parabola(model=lambda x, a, b, c: a + b + c * x**2)


def test_seed_decides_the_run():
    first, again, other = (fit_parabola(seed=seed) for seed in (1, 1, 2))
    xr.testing.assert_identical(first, again)
    assert first["history"][0] != other["history"][0]


@quiet
@pytest.mark.parametrize(
    "option",
    [
        *({"per_cell": 1}, {"generated": 4}, {"new": 0}, {"steps": 1}, {"metric": "l1"}),
        *({"learning_rate": 0.1}, {"radius": 9}, {"variation": 0.4}, {"matchings": 16}),
    ],
)
def test_each_setting_changes_the_run(option):
    plain, changed = (fit_parabola(iterations=8, **own) for own in ({}, option))
    assert not np.array_equal(plain["parameters"], changed["parameters"])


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
def test_cancelled_fit_of_pdfs_resumes_to_the_same_result(world, tmp_path, mutation):
    options = {"size": 2, "iterations": 25, "mutation": mutation, "shape": "herapdf"}
    seen = []

    def listen(update):
        seen.extend([update.done] if update.preview else [])
        if len(seen) == 15 and update.preview:
            raise pf.Cancelled

    with pf.monitor(listen):
        with pytest.raises(pf.Cancelled):
            pf.fit(world, "som-ga", checkpoint=tmp_path / "run", **options)
        resumed = pf.fit(world, "som-ga", checkpoint=tmp_path / "run", **options)
    assert seen[15] == 12
    xr.testing.assert_identical(resumed, pf.fit(world, "som-ga", **options))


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

"""What directions and clusters mean, against predictions and fits made afresh."""

import numpy as np
import pytest
import xarray as xr

import pdfframe as pf
from made_up_tables import cloud, table


@pytest.fixture(scope="module")
def responses(world_fit):
    return pf.responses(world_fit)


@pytest.fixture(scope="module")
def pcs(responses):
    return pf.reduce(responses)


def meaning(data, pdfs, **options):
    return pf.analyse(data, "directions", pdfs=pdfs, **options)


def made_up_set(error_type, members, like):
    """PDFs `like` member 0, whose gluons are scaled by 1 + a + b ln(x), with a row (a, b) each."""
    grid = pf.pdfs(like).isel(member=[0] * len(members)).drop_vars("delta_chi2", errors="ignore")
    factor = 1 + members[:, :1] + members[:, 1:] * np.log(grid["x"].values)
    grid["xf"] = grid["xf"] * xr.DataArray(factor, dims=("member", "x"))
    grid = grid.assign_coords(member=np.arange(len(members)))
    return grid.assign_attrs(error_type=error_type)


@pytest.mark.parametrize("preparation", [None, "range", "whiten", "sphere"])
def test_the_change_is_the_score_of_the_pdf_itself(world_fit, responses, preparation):
    """A point that measured the gluon itself would land where the curve says."""
    prepared = pf.reduce(responses, preparation) if preparation else responses
    pcs = pf.reduce(prepared, "pca", n_components=3)
    found = meaning(pcs, world_fit, flavours=["g"]).isel(flavour=0, x=60)
    gluon = pf.evaluate(world_fit, "g", found["x"].item(), 10.0).values
    # The map from responses to scores, recovered from the points without the loadings.
    centred = responses["delta"].values - responses["delta"].values.mean(axis=0)
    scores = pcs["score"].values
    if preparation == "sphere":
        lengths = np.linalg.norm(centred, axis=1, keepdims=True)
        centred = centred / lengths
    design = np.column_stack([centred, np.ones(len(centred))])
    weights = np.linalg.lstsq(design, scores, rcond=1e-14)[0][:-1]
    expected = (gluon[1:] - gluon[0]) @ weights / np.linalg.norm(weights, axis=0) / np.sqrt(2)
    np.testing.assert_allclose(found["change"], expected, atol=1e-3 * found["error"].item())


def test_a_pair_of_sides_stands_for_its_eigenvector(world_fit, responses):
    plane = np.zeros((responses.sizes["direction"], 1))
    plane[[4, 5], 0] = np.sqrt(0.5), -np.sqrt(0.5)
    basis = xr.DataArray(plane, {"component": responses["direction"].values}, ("component", "axis"))
    found = meaning(responses, world_fit, basis=basis, flavours=["d/u"], q=5)
    members = pf.evaluate(world_fit, "d/u", found["x"].values, 5.0).values
    np.testing.assert_allclose(found["change"][0, 0], (members[5] - members[6]) / 2, atol=1e-12)


@pytest.mark.parametrize("error_type", ["hessian", "symmhessian", "replicas"])
def test_points_that_measure_the_normalisation_move_it_by_one_error(world_fit, error_type):
    """All that these made-up points feel is `a`, so PC1 must be a rise of every x f by σ(a)."""
    steps = np.diag([0.05, 0.002])
    moves = {
        "hessian": np.array([steps[0], -steps[0], steps[1], -steps[1]]),
        "symmhessian": steps,
        "replicas": np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]]) @ steps * np.sqrt(3 / 4),
    }[error_type]
    members = np.vstack([[0, 0], moves])
    residuals = 1 + np.outer(members[:, 0], np.arange(30) ** 2)
    coords = {"point": np.arange(30), "experiment": ("point", ["A"] * 30)}
    responses = pf.responses_from(residuals, coords, error_type=error_type)
    pdfs = made_up_set(error_type, members, world_fit)
    found = meaning(pf.reduce(responses, n_components=1), pdfs, flavours=["g", "uv"])
    np.testing.assert_allclose(found["change"][0] / found["central"], 0.05, 1e-9)
    usual = pf.uncertainty(pf.evaluate(pdfs, "g", found["x"].values, 10.0), pdfs)["symmetric"]
    np.testing.assert_allclose(found["error"][0], usual, 1e-9)


def test_a_view_is_the_sum_of_its_components(world_fit, pcs):
    path = pf.tour(pcs, frames=400)
    each, view = meaning(pcs, world_fit), meaning(pcs, world_fit, basis=path, frame=150)
    expected = np.tensordot(path["basis"].values[150].T, each["change"].values, 1)
    np.testing.assert_allclose(view["change"], expected, atol=1e-12)
    assert view["component"].values.tolist() == ["horizontal", "vertical"]
    assert (abs(view["change"]) <= view["error"]).all()


def test_a_study_file_gives_the_same_and_its_results_can_be_stored(world_fit, pcs, tmp_path):
    pf.save(world_fit, tmp_path / "fit.nc")
    (tmp_path / "study.yaml").write_text(
        """format: 1
steps:
  fit: {do: load, using: fit.nc}
  delta: {do: responses, input: fit}
  pcs: {do: reduce, input: delta}
  path: {do: tour, input: pcs, observable: g, pdfs: {step: fit}}
  axes: {do: analyse, input: pcs, using: directions, pdfs: {step: fit}, basis: {step: path}}
  shares: {do: analyse, input: fit, using: constraints, by: dataset}
"""
    )
    study = pf.Study.open(tmp_path / "study.yaml")
    expected = meaning(pcs, world_fit, basis=pf.tour(pcs, observable="g", pdfs=world_fit))
    xr.testing.assert_allclose(study["axes"], expected, atol=1e-8)
    assert set(study["shares"]["title"].values) == set(world_fit["title"].values)
    for name in "path", "axes", "shares":
        assert pf.load(pf.save(study[name], tmp_path / f"{name}.nc")).equals(study[name])


def test_what_has_no_meaning_is_refused(world_fit, responses, pcs):
    other = responses.assign(residual=responses["residual"] + 0.01)
    for data, pdfs, message in [
        (pcs, None, "needs the fit"),
        (pcs, pf.pdfs(world_fit).isel(member=slice(5)), "PDFs have 5"),
        (other, world_fit, "another fit"),
        (pf.reduce(table(cloud())), world_fit, "not sums of responses"),
    ]:
        with pytest.raises(pf.InputError, match=message):
            meaning(data, pdfs)
    with pytest.raises(pf.InputError, match="other components"):
        meaning(pcs, world_fit, basis=pf.tour(pf.reduce(responses, n_components=3)))
    with pytest.raises(pf.InputError, match="no point 'nowhere'"):
        pf.analyse(world_fit, "constraints", points=["nowhere"])


def test_a_share_is_the_fall_of_the_variance_with_the_weight(world_fit):
    """In a made-up linear fit of (a, b), solved here by inverting its normal equations."""
    rng = np.random.default_rng(0)
    slopes = rng.normal(size=(40, 2)) * np.repeat([[9, 20], [2, 70]], 20, axis=0)
    chosen = np.arange(40) % 3 == 0

    def covariance(weight):
        return np.linalg.inv(slopes.T * np.where(chosen, weight, 1) @ slopes)

    members = np.vstack([[0, 0], np.linalg.cholesky(covariance(1)).T])
    residuals = np.repeat([0.5, 3], 20) + members @ slopes.T
    coords = {"point": np.arange(40), "experiment": ("point", np.repeat(["A", "B"], 20))}
    responses = pf.responses_from(residuals, coords, error_type="symmhessian")
    pdfs = made_up_set("symmhessian", members, world_fit)
    points = np.flatnonzero(chosen).tolist()
    share = pf.analyse(responses, "constraints", pdfs=pdfs, points=points, flavours=["g"])["share"]
    share = share.sel(x=slice(0, 0.1))
    lever = np.array([np.ones(share.sizes["x"]), np.log(share["x"].values)])
    before, after = (np.einsum("ax,ab,bx->x", lever, covariance(w), lever) for w in (1, 1 + 1e-6))
    np.testing.assert_allclose(share[0, 0], (1 - after / before) / 1e-6, atol=1e-3)


def test_hera_constrains_small_x_and_fixed_targets_large_x(world_fit):
    share = pf.analyse(world_fit, "constraints")["share"]
    np.testing.assert_allclose(share.sum("group"), 1)
    hera = share.sel(group="HERA")
    assert hera.sel(flavour="g").sel(x=1e-3, method="nearest") > 0.7
    assert hera.sel(flavour="uv").sel(x=0.6, method="nearest") < 0.3


def test_a_tour_of_all_responses_starts_with_the_sensitivity_along_x(world_fit, responses):
    named = {"observable": "d/u", "x": 0.3, "q": 5}
    wanted = pf.analyse(world_fit, "sensitivity", **named)["sensitivity"].values
    path = pf.tour(responses, pdfs=world_fit, frames=20, **named)
    across = responses["delta"].values @ path["basis"].values[0, :, 0]
    np.testing.assert_allclose(across, np.sqrt(2) * wanted, atol=2e-3 * abs(wanted).max())
    assert path.attrs["r_squared"] == pytest.approx(1)


def test_no_other_axis_of_the_components_shows_the_sensitivity_better(world_fit, pcs):
    sensitivity = pf.analyse(world_fit, "sensitivity", observable="g", x=0.01, q=10)
    path = pf.tour(pcs, "local", start=sensitivity)
    xr.testing.assert_allclose(path, pf.tour(pcs, "local", observable="g", pdfs=world_fit))
    start, wanted = path["basis"].values[0], sensitivity["sensitivity"].values
    np.testing.assert_allclose(start.T @ start, np.eye(2), atol=1e-12)
    nearby = start[:, :1] + 0.05 * np.random.default_rng(0).normal(size=(6, 200))
    scores = pcs["score"].values
    own, *others = np.corrcoef(wanted, (scores @ np.column_stack([start[:, 0], nearby])).T)[0, 1:]
    assert own > max(others)
    assert own**2 == pytest.approx(path.attrs["r_squared"])
    with pytest.raises(pf.InputError, match="needs the fit"):
        pf.tour(pcs, observable="g")

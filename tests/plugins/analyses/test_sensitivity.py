import tracemalloc

import numpy as np
import pytest

import made_up_collider
import pdfframe as pf
from lhapdf_sets import run_lhapdf
from sensitivity_sets import ERROR_TYPES, linear_set, made_up_responses

CORRELATIONS = """
import json, sys, lhapdf
lhapdf.setVerbosity(0)
ask = json.load(sys.stdin)
found = lhapdf.getPDFSet(ask["name"])
members = found.mkPDFs()
print(json.dumps([
    found.correlation([m.xfxQ(1, x, q) / m.xfxQ(2, x, q) for m in members], residuals)
    for x, q, residuals in ask["points"]
]))
"""


@pytest.fixture(scope="module")
def few(world):
    return pf.cut(world, q2_min=3.5, w2_min=12.5).isel(point=slice(None, None, 40))


def test_by_hand():
    # ∇r = (3, 4), (0, -2) and (0, 0); ∇f = (0, 5).
    responses = made_up_responses([[3, -3, 5, -3], [1, 1, -2, 2], [0, 0, 0, 0]])
    found = pf.analyse(responses, "sensitivity", values=[1, 1, 1, 6, -4])
    np.testing.assert_allclose(found["correlation"], [0.8, -1, 0])
    np.testing.assert_allclose(found["sensitivity"], [4, -2, 0])
    assert (found["summed"].item(), found["mean"].item(), found["points"].item()) == (6, 2, 3)
    wider = pf.analyse(responses, "sensitivity", values=[1, 1, 1, 6, -4], confidence_level=90)
    np.testing.assert_allclose(wider["sensitivity"], 1.644854 * found["sensitivity"], 1e-6)
    flat = pf.analyse(responses, "sensitivity", values=[0.3, 0.1 + 0.2, 0.3, 0.3, 0.3])
    assert not flat["correlation"].any()


def test_ranks():
    sizes = {"a": (100, 1.01), "b": (100, 0.51), "c": (100, 0.26), "d": (10, 0.11), "e": (1, 0.09)}
    names = [name for name, (count, _) in reversed(sizes.items()) for _ in range(count)]
    responses = made_up_responses([[-sizes[n][1]] for n in names], "symmhessian", experiment=names)
    found = pf.analyse(responses, "sensitivity", values=[0, 1])
    assert found["ranked"].values.tolist() == list("abcde")
    assert found["summed_rank"].values.tolist() == ["A", "B", "C", "", ""]
    assert found["mean_rank"].values.tolist() == ["1*", "1", "2", "3", ""]


def test_a_fit_follows_the_papers_formulae(world_fit):
    found = pf.analyse(world_fit, "sensitivity", observable="dbar/ubar")
    r = world_fit["member_residual"].values
    f = pf.evaluate(world_fit, "dbar/ubar", found["x"].values, found["q2"].values ** 0.5).values
    dr, df = r[1::2] - r[2::2], f[1::2] - f[2::2]
    correlation = (dr * df).sum(0) / np.sqrt((dr**2).sum(0) * (df**2).sum(0))
    np.testing.assert_allclose(found["correlation"], correlation, atol=1e-10)
    nmc = found["experiment"].values == "NMC"
    sensitivity = (correlation * np.sqrt((dr**2).sum(0)) / 2)[nmc] / np.mean(r[0, nmc] ** 2) ** 0.5
    np.testing.assert_allclose(found["sensitivity"][nmc], sensitivity, atol=1e-10)
    assert found["summed"].sel(ranked="NMC") == pytest.approx(abs(sensitivity).sum())
    assert found.attrs["tolerance"] == world_fit.attrs["tolerance"]


def test_correlations_are_lhapdfs(few, outside_data):
    folder = outside_data / "lhapdf" / "CJ15nlo_mod"
    compared = pf.compare(few, pf.load(folder))
    found = pf.analyse(compared, "sensitivity", observable="d/u")
    columns = found["x"].values, found["mu"].values, compared["member_residual"].values.T
    points = list(zip(*(column.tolist() for column in columns), strict=True))
    theirs = run_lhapdf(CORRELATIONS, folder, {"points": points})
    np.testing.assert_allclose(found["correlation"], theirs, atol=1e-8)


@pytest.mark.parametrize("error_type", ERROR_TYPES[1:])
def test_every_error_type_gives_the_same(world_fit, few, error_type):
    few = few.isel(point=few["observable"] != "F2d/F2p")
    one, other = (
        pf.analyse(pf.compare(few, linear_set(world_fit, kind)), "sensitivity", observable="sea")
        for kind in ("hessian", error_type)
    )
    np.testing.assert_allclose(one["sensitivity"], other["sensitivity"], atol=1e-8)
    np.testing.assert_allclose(one["correlation"], other["correlation"], atol=1e-7)


def test_all_ways_to_name_an_observable_agree(world_fit):
    def sensitivity(source=world_fit, **options):
        return pf.analyse(source, "sensitivity", **options)["sensitivity"].values

    fixed = sensitivity(observable="d/u", x=0.35, q=5)
    values = pf.evaluate(world_fit, "d/u", 0.35, 5)
    np.testing.assert_allclose(sensitivity(values=values), fixed, atol=1e-10)
    own = sensitivity(function=lambda xf: xf("d", 0.35, 5) / xf("u", 0.35, 5))
    np.testing.assert_allclose(own, fixed, atol=1e-10)
    there = world_fit["x"].values == 0.35
    half = sensitivity(pf.responses(world_fit), pdfs=world_fit, observable="d/u", q=5)
    assert there.sum() > 10
    np.testing.assert_allclose(half[there], fixed[there], atol=1e-10)
    parameter = world_fit["member_parameters"].sel(parameter="g_a")
    np.testing.assert_allclose(sensitivity(observable="g_a"), sensitivity(values=parameter))


def test_a_structure_function_at_each_points_own_place(world_fit, few):
    responses = pf.responses(world_fit).sel(point=few["point"].values)
    own = pf.analyse(responses, "sensitivity", pdfs=world_fit, observable="F2d/F2p")
    place = {"x": own["x"].item(7), "q": own["mu"].item(7)}
    fixed = pf.analyse(responses, "sensitivity", pdfs=world_fit, observable="F2d/F2p", **place)
    assert own["sensitivity"][7] == pytest.approx(fixed["sensitivity"].item(7), 1e-6)
    assert abs(own["sensitivity"] - fixed["sensitivity"]).max() > 0.01


def test_any_process_gets_both_its_images(world_fit, own_registry):
    pf.register(made_up_collider.Luminosity)
    pdfs = linear_set(world_fit, "hessian")
    compared = pf.compare(made_up_collider.measured(pdfs), pdfs)
    found, r = (
        pf.analyse(compared, "sensitivity", observable="u"),
        compared["member_residual"].values,
    )
    for name, x in ("correlation", "xa"), ("correlation2", "xb"):
        f = pf.evaluate(pdfs, "u", compared[x].values, compared["scale"].values).values
        dr, df = r[1::2] - r[2::2], f[1::2] - f[2::2]
        cosine = (dr * df).sum(0) / np.sqrt((dr**2).sum(0) * (df**2).sum(0))
        np.testing.assert_allclose(found[name], cosine, atol=1e-9)


def test_numbers_of_another_fit_with_as_many_members_are_refused(world_fit, hera):
    other = pf.fit(hera)
    assert other.sizes["member"] == world_fit.sizes["member"]
    theirs = pf.evaluate(other, "g", 0.01, 10)
    for source, options in (
        (world_fit, {"values": theirs}),
        (world_fit, {"values": 2 * np.log(theirs)}),
        (pf.responses(world_fit), {"values": theirs}),
        (pf.responses(world_fit), {"pdfs": other}),
        (pf.cut(pf.responses(world_fit), include="NMC"), {"pdfs": pf.pdfs(other)}),
    ):
        with pytest.raises(pf.InputError, match="different fits"):
            pf.analyse(source, "sensitivity", **options)


def test_data_without_noise_rank_as_they_do_with_it(world, world_fit):
    def summed(noise):
        planned = pf.analyse(world_fit, "pseudo-data", noise=noise)
        found = pf.analyse(pf.fit(pf.combine([world, planned])), "sensitivity")
        return found["summed"].sel(ranked="Planned (made up)").item()

    assert summed(False) == pytest.approx(summed(True), 0.25)


def test_two_images_count_once_and_no_x_not_at_all(world_fit):
    pdfs, delta = linear_set(world_fit, "symmhessian"), [[1, 2, -1, 0.5]] * 3
    labels = {"x": [0.01, 0.3, np.nan], "x2": [0.3, np.nan, np.nan], "mu": [10.0] * 3}
    responses = made_up_responses(delta, "symmhessian", experiment=list("abc"), **labels)
    found = pf.analyse(responses, "sensitivity", pdfs=pdfs)
    low, high, none = found["sensitivity"].values
    assert np.isnan(none) and abs(low - high) > 0.01
    np.testing.assert_allclose(found["sensitivity2"], [high, np.nan, np.nan])
    expected = [(abs(low) + abs(high)) / 2, abs(high), np.nan]
    np.testing.assert_allclose(found["summed"].sel(ranked=list("abc")), expected)
    assert found["ranked"][-1] == "c" and found["points"][-1] == 0


def test_pdfsenses_table(world_fit, outside_data, tmp_path):
    """The fit only stands in for CT14HERA2, which has as many members."""
    responses = pf.load("pdfsense-ct14hera2")
    found = pf.analyse(responses, "sensitivity", pdfs=linear_set(world_fit, "hessian", 28))
    assert found["points"].sum() == 3781 - 46
    assert (found["sensitivity2"].notnull() == (responses["x2"] > 0)).all()
    pf.save(found, tmp_path / "found.nc")
    assert pf.load(tmp_path / "found.nc").equals(found)


@pytest.mark.slow
def test_memory_for_1000_replicas_at_20000_points():
    rng = np.random.default_rng(0)
    x, mu = 10 ** rng.uniform(-4, -1, 20_000), rng.uniform(2, 90, 20_000)
    responses = made_up_responses(rng.random((20_000, 1000)), "replicas", x=x, mu=mu)
    coords = {"member": range(1001), "flavour": [21], "x": np.geomspace(1e-5, 1, 8)}
    xf = {"xf": (("member", "flavour", "x", "q"), rng.random((1001, 1, 8, 4)))}
    pdfs = pf.make("pdfs", xf, {**coords, "q": [1.0, 5, 20, 100]}, error_type="replicas")
    tracemalloc.start()
    found = pf.analyse(responses, "sensitivity", pdfs=pdfs)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < responses["delta"].nbytes
    gluon = pf.evaluate(pdfs, "g", x[-1], mu[-1])[1:]
    assert found["correlation"][-1] == pytest.approx(
        np.corrcoef(gluon, responses["delta"][-1])[0, 1]
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"observable": "gloun"}, "Did you mean 'gluon'"),
        ({"observable": "uv_bb"}, "Did you mean 'uv_b'"),
        ({"observable": "photon"}, "have no photon"),
        ({"observable": "b/b", "q": 2}, "not finite"),
        ({"moment": 2}, "give q"),
        ({"values": [1, 2]}, r"each of the \d+ members"),
        ({"pdfs": "other"}, "pf.compare"),
    ],
)
def test_bad_options(world_fit, options, message):
    with pytest.raises(pf.InputError, match=message):
        pf.analyse(world_fit, "sensitivity", **options)


def test_responses_need_their_own_pdfs(world_fit):
    responses = pf.responses(world_fit)
    with pytest.raises(pf.InputError, match="pdfs="):
        pf.analyse(responses, "sensitivity")
    with pytest.raises(pf.InputError, match="but the PDFs have 9"):
        pf.analyse(responses, "sensitivity", pdfs=linear_set(world_fit, "hessian"))

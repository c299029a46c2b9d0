"""What people do to xarray objects gives the right result, or a refusal with its cause."""

import numpy as np
import pytest
import xarray as xr

import pdfframe as pf
from pdfframe.testing import made_up

SAME_POINTS = {
    "where": lambda data: data.where(data.q2 > 100, drop=True),
    "sel": lambda data: data.sel(point=data.q2 > 100),
    "sortby": lambda data: data.sel(point=data.q2 > 100).sortby("x"),
    "groupby": lambda data: dict(iter(data.groupby("q2")))[300.0],
    "concat": lambda data: xr.concat(
        [data.sel(point=(data.q2 > 100) & (data.target == t)) for t in ("deuteron", "proton")],
        "point",
        data_vars="all",
    ),
    "transpose": lambda data: data.sel(point=data.q2 > 100).transpose(),
}


@pytest.mark.parametrize("habit", SAME_POINTS.values(), ids=SAME_POINTS)
def test_measurements_take_them_all(habit, tmp_path):
    data, pdfs = made_up("measurements"), made_up("pdfs").isel(member=[0])
    wanted, edited = pf.cut(data, q2_min=100), habit(data)
    line = {"model": lambda x, a, b: a + b * x, "start": {"a": 1, "b": 0}}
    for chi2 in (lambda d: pf.compare(d, pdfs)["chi2"], lambda d: pf.fit(d, **line)["chi2"]):
        assert float(chi2(edited)) == pytest.approx(float(chi2(wanted)))
    stored = (pf.load(pf.save(edited, tmp_path / name)) for name in ("a.nc", "a.csv"))
    for result in (pf.cut(edited), pf.combine([edited]), pf.load(edited), *stored):
        np.testing.assert_allclose(
            pf.total_error(result.sortby("point")), pf.total_error(wanted.sortby("point"))
        )
    assert pf.predict(edited).sortby("point").equals(pf.predict(wanted).sortby("point"))
    pf.view(edited)


@pytest.mark.parametrize("habit", SAME_POINTS.values(), ids=SAME_POINTS)
def test_responses_take_them_all(habit):
    responses = made_up("responses")
    found, wanted = (
        pf.reduce(d, n_components=2) for d in (habit(responses), pf.cut(responses, q2_min=100))
    )
    np.testing.assert_allclose(
        abs(found["score"].sortby("point")), abs(wanted["score"].sortby("point")), atol=1e-9
    )


@pytest.mark.parametrize(
    ("habit", "cause"),
    [
        (lambda data: data.where(data.q2 > 100), "drop=True"),
        (lambda data: data + 1, "Arithmetic"),
        (lambda data: data.groupby("experiment").mean(), "needs a variable|must lie along"),
        (lambda data: data.isel(point=[0, 0, 1]), "more than once"),
    ],
)
def test_what_would_spoil_measurements_is_refused(habit, cause):
    with pytest.raises(pf.InputError, match=cause):
        pf.fit(habit(made_up("measurements")))


def stored(part, folder):
    yield part
    yield pf.load(pf.save(part, folder / "part.nc"))
    yield pf.load(pf.save(part, folder / "set", format="lhapdf"))


FIT_VERBS = [pf.summary, pf.chi2_by, pf.responses, pf.problem, pf.view]


@pytest.mark.parametrize("verb", FIT_VERBS)
@pytest.mark.parametrize("part", [{"point": slice(10)}, {"source": []}, {"parameter": slice(3)}])
def test_a_part_of_a_fit_is_refused(verb, part):
    with pytest.raises(pf.InputError, match="hold for the whole"):
        verb(made_up("fit").isel(part))


def test_a_sorted_fit_and_the_pdfs_of_a_part_are_right():
    fit = made_up("fit")
    turned = fit.sortby("x").transpose()
    np.testing.assert_allclose(pf.predict(fit, turned), fit["member_prediction"])
    np.testing.assert_allclose(pf.problem(turned).start, fit["parameters"])
    xr.testing.assert_allclose(
        pf.chi2_by(turned).sortby("experiment"), pf.chi2_by(fit).sortby("experiment")
    )
    xr.testing.assert_equal(pf.evaluate(fit.isel(point=slice(10))), pf.evaluate(fit))


@pytest.mark.parametrize("kind", ["fit", "pdfs"])
@pytest.mark.parametrize(
    "habit",
    [
        lambda whole: whole.isel(member=slice(0, 11)),
        lambda whole: whole.sortby("member", ascending=False),
    ],
)
def test_a_part_of_a_set_has_values_but_no_error(kind, habit, tmp_path):
    whole = made_up(kind)
    part = habit(whole)
    xr.testing.assert_equal(pf.evaluate(part).sel(member=3), pf.evaluate(whole).sel(member=3))
    for source in [part] if part.sizes["member"] > 11 else stored(part, tmp_path):
        with pytest.raises(pf.InputError, match=r"of a set|no uncertainty"):
            pf.uncertainty(pf.evaluate(source), source)


@pytest.mark.parametrize(
    ("habit", "cause"),
    [
        (lambda pdfs: pdfs.sel(flavour=[21]), "along flavour"),
        (lambda pdfs: pdfs.where(pdfs.x > 0.1, drop=True), "along x"),
        (lambda pdfs: pdfs.sortby("x", ascending=False), "must rise"),
    ],
)
def test_a_trimmed_grid_is_not_read_as_zero_or_extrapolated(habit, cause):
    pdfs = habit(made_up("pdfs").isel(member=[0]))
    for verb in lambda: pf.evaluate(pdfs, "u"), lambda: pf.predict(made_up("measurements"), pdfs):
        with pytest.raises(pf.InputError, match=cause):
            verb()


def test_responses_need_the_best_fit_first():
    with pytest.raises(pf.InputError, match="member 0"):
        pf.responses(
            made_up("fit")
            .sortby("member", ascending=False)
            .drop_attrs(deep=False)
            .assign_attrs(kind="fit")
        )


def test_gradients_take_labelled_arrays():
    fit = made_up("fit")
    values, model = pf.evaluate(fit, "g", [0.01, 0.1], 10), pf.error_model(fit)
    for given in values, values.T:
        np.testing.assert_array_equal(pf.gradient(given, model), pf.gradient(values.values, model))
    with pytest.raises(pf.InputError, match="each of"):
        pf.gradient(values.values.T, model)


def test_values_of_another_fit_are_refused():
    fit, other = made_up("fit"), pf.fit(made_up("measurements"), x_max=0.5)
    with pytest.raises(pf.InputError, match="different fits"):
        pf.uncertainty(2 * pf.evaluate(other), fit)


def test_a_refit_of_some_points_is_whole_and_leaves_its_parent_so():
    fit = made_up("fit")
    again = pf.compare(pf.measurements_of(fit), fit.isel(member=[0]), x_max=0.1)
    assert pf.check(again).sizes["point"] < pf.compare(pf.measurements_of(fit), fit).sizes["point"]
    with pytest.raises(pf.InputError, match="hold for the whole"):
        pf.check(fit.isel(point=slice(10)))

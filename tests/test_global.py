"""The whole of the catalog entry `global`, on the real grids."""

import numpy as np
import pandas as pd
import pytest

import pdfframe as pf
from exact_rows import exactly
from pdfframe.toolkit import axis_of, with_images

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def everything(outside_data):
    return pf.load("global")


@pytest.fixture(scope="module")
def hadronic(everything):
    return pf.cut(everything, exclude="DIS")


@pytest.fixture(scope="module")
def nnpdf40(outside_data, needs_hoppet):
    return pf.load(outside_data / "lhapdf" / "NNPDF40_nnlo_as_01180", members=[0])


@pytest.fixture(scope="module")
def theory(needs_hoppet):
    return pf.theory("hoppet", order="nnlo", mc=1.51, mb=4.92)


@pytest.fixture(scope="module")
def fit(everything, theory):
    return pf.fit(everything, theory=theory)


def table(reference, name):
    rows = pd.read_csv(reference / name)
    return rows.set_index(rows["dataset"] + ":" + rows["row"].astype(str))


def test_the_points_and_their_labels(everything, hadronic, reference):
    kept = everything.isel(point=pf.DataSettings().keeps(everything))
    counts = pd.Series(kept["group"]).value_counts().to_dict()
    chorus = int((kept["experiment"] == "CHORUS").sum())
    expected = {"DIS": 2137 + 73 + 76 + chorus, "Drell-Yan": 194, "W and Z": 384}
    assert counts == expected | {"jets": 54, "top": 7}
    rows = table(reference, "hadronic_predictions.csv").loc[hadronic["point"]]
    assert pf.DataSettings().keeps(hadronic).tolist() == rows["kept"].astype(bool).tolist()
    titles = set(everything["title"].values)
    assert len(titles) == len(set(everything["dataset"].values)) and max(map(len, titles)) < 25
    images = with_images(everything)
    assert ((images["x"] > 0) & (images["x"] < 1) & (images["mu"] > 0)).all()
    for _, own in hadronic.groupby("dataset"):
        axis = axis_of(own)
        places = set(zip(*(own[name].values for name in (axis.along, *axis.series)), strict=True))
        assert len(places) == own.sizes["point"], own["title"].values[0]


def test_predictions_and_chi2_are_those_of_pineappl_and_nnpdf(hadronic, nnpdf40, reference):
    rows = table(reference, "hadronic_predictions.csv").loc[hadronic["point"]]
    for order in "nlo", "nnlo":
        found = pf.predict(hadronic, nnpdf40, pf.theory("hoppet", order=order)).values[0]
        assert found == pytest.approx(rows[order].values, 1e-6)
    for own in pd.read_csv(reference / "hadronic_sets.csv").itertuples():
        data = pf.cut(hadronic, include=own.dataset, hadronic_cuts=True)
        errors, misses = (
            data["correlated"].values,
            rows["nnlo"][data["point"].values] - data["value"],
        )
        variance = data["uncorrelated_add"] ** 2 + data["uncorrelated_mult"] ** 2
        chi2 = misses @ np.linalg.solve(np.diag(variance) + errors @ errors.T, misses)
        assert chi2 == pytest.approx(own.chi2_nnpdf40, abs=0.006), own.dataset


def test_dimuons_are_nnpdfs(everything, nnpdf40, reference):
    data = pf.cut(everything, include="NuTeV", q2_min=3.5, w2_min=12.5)
    expected = table(reference, "neutrino_predictions.csv")["nnlo"][data["point"].values].values
    gap = abs(pf.predict(data, nnpdf40).values[0] - expected)
    # Above m_b, NNPDF's numbers step up by 3 to 12%, about as yadism's do for massless charm.
    # The grids keep its mass: their theory card has the bottom threshold at 4 m_b.
    assert (gap / expected)[data["q2"] < 4.92**2].max() < 2e-3
    assert (gap / pf.total_error(data)).max() < 0.5


def test_the_fit_is_good_and_its_tables_are_exact_enough(fit, theory):
    assert fit["chi2"] / fit.sizes["point"] < 1.2
    data, shape = pf.cut(pf.measurements_of(fit), exclude="DIS"), pf.shape()
    members = fit["member_parameters"].values
    exact = exactly(data, theory, shape.xf(members, pf.X_NODES), shape.flavours)
    gaps = abs(pf.predict(data, fit).values - exact)
    assert np.median(abs(gaps / exact)) < 1e-4 and abs(gaps[0] / exact[0]).max() < 4e-4
    assert (gaps / pf.total_error(data).values).max() < 0.02


@pytest.mark.parametrize("key", ["herapdf", "envelope"])
def test_the_tables_hold_for_other_shapes(key, hadronic, theory):
    data = pf.cut(hadronic, hadronic_cuts=True)
    shape = pf.shape(key)
    inputs = shape.xf(np.array([shape.values()]), pf.X_NODES)
    (exact,) = exactly(data, theory, inputs, shape.flavours)
    gaps = abs(pf.predict(data, shape, theory).values - exact)
    assert abs(gaps / exact).max() < 2e-4 and (gaps / pf.total_error(data)).max() < 0.02

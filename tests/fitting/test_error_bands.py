"""A band means one thing, and covers truths that are not of our own form."""

import numpy as np
import pytest
import xarray as xr

import pdfframe as pf
from pdfframe import toolkit

X = np.array([1e-3, 3e-3, 0.01, 0.03, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6])


def band(fit, flavours=("g", "u", "d", "ubar", "dbar"), x=X):
    return pf.uncertainty(pf.evaluate(fit, list(flavours), x, 10.0), fit)


def moved_to(data, truth):
    """Made-up data: these values with no noise, and the real relative errors."""
    ratio = xr.DataArray(np.asarray(truth), dims="point") / data["value"]
    return data.assign(
        value=data["value"] * ratio,
        uncorrelated_mult=data["uncorrelated_mult"] * abs(ratio),
        correlated=data["correlated"] * xr.where(data["multiplicative"], ratio, 1),
    )


def test_labels_do_not_change_errors(world, world_fit):
    same = np.full(world.sizes["point"], "all")
    renamed = pf.fit(world.assign_coords(experiment=("point", same), dataset=("point", same)))
    xr.testing.assert_allclose(band(renamed), band(world_fit))
    assert renamed.attrs["delta_chi2"] == 9 and renamed.attrs["tolerance_rule"] == "fixed"


def test_data_that_agree_never_widen_a_band(hera):
    fit = pf.fit(hera)
    about = {"process": "EM", "observable": "F2", "target": "proton", "dataset": "made-up"}
    weightless = pf.measurements(0.4, 1e6, x=0.1, q2=50, **about)
    widened = band(pf.fit(pf.combine([hera, weightless])))["average"] / band(fit)["average"]
    np.testing.assert_allclose(widened, 1, atol=0.01)
    truth = pf.evaluate(fit, "F2p", X, 10.0)[0].values
    precise = pf.measurements(truth, 0.005 * truth, x=X, q2=100, **about)
    widened = band(pf.fit(pf.combine([hera, precise])))["average"] / band(fit)["average"]
    # Error sets stand for a scan only roughly where the band is wider than the PDF itself.
    narrow = band(fit)["average"] < band(fit)["central"]
    assert widened.where(narrow).max() < 1.03 and widened.max() < 1.15 and widened.min() < 0.7


def test_the_band_grows_where_the_data_say_nothing_and_the_priors_own_it(world_fit):
    gluon = band(world_fit, ["g"], [0.1, 0.3, 0.6]).squeeze()
    assert (np.diff(gluon["average"] / gluon["central"]) > 0.2).all()
    values = pf.evaluate(world_fit, ["g", "u"], [0.01, 0.6], 2.0)
    share = toolkit.prior_share(values, world_fit).values
    assert share[0, 0] < 0.2 and share[1, 1] < 0.2 and share[0, 1] > 0.5


@pytest.mark.parametrize(
    "name",
    [
        "CJ15nlo_mod",
        "myMSTW2008nlo90cl",
        pytest.param("NNPDF40_nnlo_as_01180", marks=pytest.mark.slow),
    ],
)
def test_closure_on_published_sets(world, outside_data, request, name):
    truth = pf.load(outside_data / "lhapdf" / name, members=[0])
    own = {key: truth.attrs[key] for key in ("order", "mc", "mb")}
    if own["order"] == "nnlo":
        request.getfixturevalue("needs_hoppet")
    theory = pf.theory(
        "hoppet" if own["order"] == "nnlo" else None, alphas=float(pf.alphas(truth)[0]), **own
    )
    data = pf.cut(world, q2_min=3.5, w2_min=12.5)
    found = band(pf.fit(moved_to(data, pf.predict(data, truth, theory)[0]), theory=theory))
    miss = pf.evaluate(truth, found["flavour"].values, X, 10.0)[0] - found["central"]
    errors = abs(miss / xr.where(miss > 0, found["plus"], found["minus"])).values
    assert errors[:2].max() < 2 and errors[2:, X <= 0.4].max() < 2

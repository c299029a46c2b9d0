"""Both theories against the stored predictions and fits of HOPPET and xFitter."""

import numpy as np
import pandas as pd
import pytest

import pdfframe as pf
from theory_cases import ORDERS, theory_of


@pytest.mark.parametrize("name", ORDERS[:-1])
def test_every_reference_prediction(name, world, reference):
    theory = theory_of(name, target_mass=False)
    expected = pd.read_csv(reference / "dis_predictions.csv")
    data = world.sel(point=(expected["dataset"] + ":" + expected["row"].astype(str)).to_numpy())
    assert data.sizes["point"] == 2137
    found = pf.predict(data, "herapdf", theory)
    np.testing.assert_allclose(found, expected[theory.order], rtol=4e-6)


@pytest.mark.parametrize(("covariance", "chi2"), [("experimental", 1525.06), ("t0", 1617.9)])
def test_the_nnlo_fit_of_hera(hera, covariance, chi2):
    theory = theory_of("hoppet nnlo", target_mass=False)
    fit = pf.fit(hera, theory=theory, shape="herapdf", covariance=covariance)
    assert float(fit["chi2"]) == pytest.approx(chi2, abs=0.2)


@pytest.mark.parametrize("name", ["hoppet nnlo", "hoppet n3lo"])
def test_the_default_fit_at_higher_orders(name, world):
    theory = theory_of(name)
    fit = pf.fit(world, theory=theory)
    assert (fit.attrs["status"], fit.attrs["order"]) == (pf.CONVERGED, theory.order)
    assert float(fit["chi2"]) / fit.sizes["point"] < 1.4
    gluon = pf.evaluate(fit, "g", 0.01, 100.0)
    assert np.isfinite(gluon).all() and 0 < gluon.std() < 0.05 * gluon[0]
    # The stored grid alone, with the theory chosen by its order, gives the predictions again.
    again = pf.predict(fit, pf.pdfs(fit).isel(member=[0]))
    np.testing.assert_allclose(again[0], fit["prediction"], rtol=5e-4)

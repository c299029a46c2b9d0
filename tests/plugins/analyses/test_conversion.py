import numpy as np
import pytest

import pdfframe as pf
from lhapdf_sets import assert_agrees
from pdfframe.toolkit import Tolerance
from sensitivity_sets import ERROR_TYPES, band, linear_set


def covariance(source, names=("g", "uv", "s"), q=7):
    """At one sigma, and at places that no conversion looks at."""
    model = pf.error_model(source)
    slopes = pf.gradient(pf.evaluate(source, list(names), [3e-4, 0.04, 0.45], q), model)
    slopes = slopes.reshape(len(slopes), -1) / model.sigmas
    return slopes.T @ slopes


@pytest.mark.parametrize("error_type", ERROR_TYPES)
@pytest.mark.parametrize("key", ["to-replicas", "to-hessian"])
def test_centre_covariance_and_tolerance_are_kept(world_fit, error_type, key):
    level = pf.ONE_SIGMA if error_type == "replicas" else 90
    pdfs = linear_set(world_fit, error_type, **Tolerance(10, level).attrs())
    found = pf.analyse(pdfs, key, accuracy=0, **{"replicas": 7} if "replicas" in key else {})
    np.testing.assert_allclose(band(found)[0], band(pdfs)[0], 1e-10)
    np.testing.assert_allclose(covariance(found), covariance(pdfs), 1e-6)
    rule = Tolerance.of(found)
    assert rule.delta_chi2 / pf.sigmas(rule.confidence_level) ** 2 == pytest.approx(
        10 / pf.sigmas(level) ** 2
    )
    assert found.attrs["error_type"].endswith("+as") == error_type.endswith("+as")
    assert not np.ptp(found["alphas"].values, axis=0).any()


def test_there_and_back_keeps_errors_to_five_percent(world_fit):
    replicas = pf.analyse(world_fit, "to-replicas")
    hessian = pf.analyse(replicas, "to-hessian")
    assert (
        replicas.sizes["member"] == 101 and hessian.sizes["member"] <= world_fit.sizes["parameter"]
    )
    names = ("g", "u", "dv", "ubar", "s+sbar", "c", "d/u", "F2p", "FLd")
    expected = np.diag(covariance(pf.pdfs(world_fit), names)) ** 0.5
    for found in replicas, hessian:
        np.testing.assert_allclose(np.diag(covariance(found, names)) ** 0.5, expected, 0.05)


def test_too_few_replicas_are_refused_with_the_number_needed(world_fit):
    with pytest.raises(pf.InputError, match="It takes 5 replicas"):
        pf.analyse(linear_set(world_fit, "replicas"), "to-replicas", replicas=3, accuracy=0)


def test_compression_keeps_what_was_chosen(world, world_fit):
    pdfs, slac = pf.pdfs(world_fit), pf.cut(world, include="SLAC", q2_min=3.5, w2_min=12.5)
    gluons = {"channels": "gg", "mass_min": 100, "mass_max": 300, "steps": 5}
    measures = {
        "observables": (["d/u"], lambda source: pf.evaluate(source, "d/u", [2e-3, 0.2], 100)),
        "measurements": (slac, lambda source: pf.predict(slac, source)),
        "values": (
            pf.analyse(pdfs, "luminosity", **gluons),
            lambda source: pf.analyse(source, "luminosity", **gluons)["member_luminosity"],
        ),
    }
    for option, (given, measure) in measures.items():
        found = pf.analyse(pdfs, "compress", **{option: given})
        old, new = (pf.uncertainty(measure(each), each)["symmetric"] for each in (pdfs, found))
        np.testing.assert_allclose(new, old, 0.03)
        assert found.sizes["member"] < 16 and found["error_change"] < 0.03
        assert "compressed" in found.attrs["tolerance"] and found.attrs["delta_chi2"] == 9


def test_lhapdf_reads_a_converted_set(outside_data, tmp_path):
    found = pf.analyse(pf.load("CJ15nlo_mod"), "to-replicas", replicas=25)
    pf.save(found, tmp_path / "Replicas", format="lhapdf")
    assert "Accardi" not in (tmp_path / "Replicas" / "Replicas.info").read_text()
    assert_agrees(tmp_path / "Replicas", found, [(21, 0.01, 10.0), (2, 0.4, 3.0)])

"""FONLL against yadism 0.13 and NNPDF's grids, and at its thresholds and limits."""

import runpy
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pdfframe as pf
from theory_cases import LesHouches, contracted, evolved, made_up, stored_grid, theory_of

HERE = Path(__file__).parent
SCRIPT = runpy.run_path(HERE / "make_yadism_values.py")
YADISM = pd.read_csv(HERE / "yadism_values.csv")
CASES = dict(list(YADISM.groupby(["order", "process", "lepton", "light", "observable"])))
MASSES = {"mc": 1.51, "mb": 4.92}


def at(order, scheme="fonll", **options):
    key = "dglap" if order in ("lo", "nlo") else "hoppet"
    return theory_of(f"{key} {order}", scheme=scheme, **options)


def rows_of(name, reference):
    table = pd.read_csv(reference / "dis_fonll.csv").query("dataset == @name")
    return pf.load(name).isel(point=table["row"].to_numpy()), table["nnlo"].to_numpy()


@pytest.mark.parametrize("case", CASES, ids=str)
def test_the_mass_terms_against_yadism(case):
    (order, process, lepton, light, observable), table = case, CASES[case]
    x, q2 = table["x"].to_numpy(), table["q2"].to_numpy()
    data = made_up(x, q2, process, observable, lepton=lepton, y=SCRIPT["Y"])
    others = {"mb": 1e10} if light == 3 else {"mc": 0.0}

    toy = SCRIPT["pdfs_for"]("F2_total" if (process, observable) == ("EM", "F2") else observable)

    def added(flavours):
        fonll, massless = (
            contracted(data, toy, at(order, scheme), flavours, **others)
            for scheme in ("fonll", "massless")
        )
        return fonll - massless

    size = np.maximum(abs(table["massive"]), abs(table["limit"]))
    massive, limit = added(light), added(light) - added(light + 1)
    np.testing.assert_array_less(abs(limit - table["limit"]), 1e-3 * size)
    # The exact terms of O(α_s²) are tables, and those in adani and in yadism differ by this much.
    allowed = 3e-3 if order == "nnlo" else 1e-3
    np.testing.assert_array_less(abs(massive - table["massive"]), allowed * size)


@pytest.mark.parametrize(
    ("name", "worst"),
    [
        # The point at the lowest x and Q² is 1.21% away, and all others within 0.8%.
        ("HERA_NC_225GEV_EP-SIGMARED", 0.0125),
        ("HERA_NC_318GEV_EM-SIGMARED", 0.012),
        ("HERA_CC_318GEV_EP-SIGMARED", 0.012),
        ("SLAC_NC_NOTFIXED_P_EM-F2", 0.012),
    ],
)
def test_inclusive_points_against_nnpdf(name, worst, reference):
    data, expected = rows_of(name, reference)
    miss = pf.predict(data, "herapdf", at("nnlo", **MASSES)).values / expected - 1
    assert abs(miss).max() < worst and np.sqrt(np.mean(miss**2)) < 0.004


def test_charm_against_nnpdf(reference):
    data, expected = rows_of("HERA_NC_318GEV_EAVG_CHARM-SIGMARED", reference)
    miss = abs(pf.predict(data, "herapdf", at("nnlo", **MASSES)).values / expected - 1)
    np.testing.assert_array_less(miss, np.where(data["q2"] > 12, 0.03, 0.045))


def test_beauty_against_nnpdf(reference):
    """Up to Q² = 350 GeV² the grids hold the massive result alone, even above the threshold."""
    data, expected = rows_of("HERA_NC_318GEV_EAVG_BOTTOM-SIGMARED", reference)
    theory, q2 = at("nnlo", **MASSES), data["q2"].values
    fonll = pf.predict(data, "herapdf", theory).values
    agree = (q2 < MASSES["mb"] ** 2) | (q2 > 350)
    np.testing.assert_allclose(fonll[agree], expected[agree], rtol=5e-3)
    grid = stored_grid(theory, pf.shape("herapdf")).assign_attrs(**MASSES, max_flavours=4)
    massive = pf.predict(data, grid, theory).values[0]
    np.testing.assert_allclose(massive[q2 <= 350], expected[q2 <= 350], rtol=2e-3)


def jumps(theory, mass, process="EM", observable="F2", lepton=""):
    x = np.repeat([1e-4, 1e-2, 0.1, 0.4, 0.65], 2)
    q2 = mass**2 * np.tile([1 - 1e-7, 1 + 1e-7], 5)
    found = pf.predict(made_up(x, q2, process, observable, lepton=lepton), "herapdf", theory).values
    return abs(found[1::2] / found[::2] - 1).max()


@pytest.mark.parametrize(
    ("order", "mass", "left"),
    [("nlo", 1.43, 1e-5), ("nlo", 4.5, 1e-5), ("nnlo", 1.43, 0.01), ("nnlo", 4.5, 0.002)],
)
def test_f2_does_not_jump_at_a_threshold(order, mass, left):
    """At NNLO a step of O(α_s³) is left."""
    assert jumps(at(order), mass) < left
    assert jumps(at(order, "massless"), mass) > max(4e-3, 5 * left)


@pytest.mark.parametrize("observable", ["F2", "FL", "xF3"])
def test_the_light_quark_terms_cancel_the_step_in_hoppets(observable):
    """Proton less neutron has no gluon, so only the heavy loops mend the step."""
    q2, target = 4.5**2 * np.array([1 - 1e-7, 1 + 1e-7] * 2), np.repeat(["proton", "neutron"], 2)

    def step(scheme):
        data = made_up(0.5, q2, "NC", observable, target, "e-")
        below, above = -np.diff(
            pf.predict(data, "herapdf", at("nnlo", scheme)).values.reshape(2, 2).T
        )
        return abs(above / below - 1).item()

    assert step("fonll") < 0.1 * step("massless")


@pytest.mark.parametrize("observable", ["F2", "xF3", "sigma_r"])
@pytest.mark.parametrize("lepton", ["nu", "nubar", "e+"])
@pytest.mark.parametrize("order", ["lo", "nlo"])
def test_charged_currents_do_not_jump_at_the_charm_mass(order, lepton, observable):
    assert jumps(at(order), 1.43, "CC", observable, lepton) < 2e-5


@pytest.mark.parametrize("order", ["nlo", "nnlo"])
def test_masses_fade_at_high_q(order):
    data = made_up(0.01, np.geomspace(1e4, 1e8, 40), "NC", np.tile(["F2_charm", "xF3"], 20))
    fonll, massless = (pf.predict(data, LesHouches(), at(order, s)) for s in ("fonll", "massless"))
    np.testing.assert_allclose(fonll, massless, rtol=1e-3)


@pytest.mark.parametrize("order", ["nlo", "nnlo"])
def test_three_fixed_flavours_are_smooth_beyond_the_last_knot(order):
    data = made_up(0.01, 1.51**2 * np.exp([9.6 - 1e-6, 9.6 + 1e-6]), observable="F2_charm")
    below, above = contracted(data, SCRIPT["toy"], at(order), 3)
    assert below > 0.1 and above == pytest.approx(below, rel=2e-3)


def test_no_pair_is_made_below_its_threshold():
    data = made_up(np.array([0.1, 0.12]), 10.0, observable="F2_bottom")
    possible, impossible = pf.predict(data, LesHouches(), at("nlo", target_mass=False)).values
    assert possible > 0 and impossible == 0


def test_the_massless_f2_of_charm_at_leading_order():
    theory = at("lo", "massless", target_mass=False)
    found = pf.predict(made_up(0.01, 100.0, observable="F2_charm"), LesHouches(), theory)
    charm = evolved(theory, np.array([0.01]), np.array([10.0]))[0, 0, pf.PARTONS.index(4)]
    assert found.item() == pytest.approx(2 * 4 / 9 * charm, rel=1e-9)


def test_charm_with_no_lepton_is_the_mean_of_both():
    data = made_up(0.05, 5e3, "NC", "sigma_r_charm", lepton=np.array(["", "e+", "e-"]))

    def with_more_charm_than_anticharm(parton, x):
        return SCRIPT["toy"](parton, x) + (parton == 4) * (1 - x) ** 5

    mean, plus, minus = contracted(data, with_more_charm_than_anticharm, at("nlo"), 5)
    assert minus > 1.05 * plus and mean == pytest.approx((plus + minus) / 2, rel=1e-12)


def test_nnpdf40_with_its_fitted_charm_describes_hera(hera, outside_data):
    grid = pf.load(outside_data / "lhapdf/NNPDF40_nnlo_as_01180", members=[0])
    fonll, massless = (pf.compare(hera, grid, at("nnlo", s)) for s in ("fonll", "massless"))
    assert float(fonll["chi2"]) / fonll.sizes["point"] < 1.35
    assert float(massless["chi2"]) > float(fonll["chi2"]) + 200


def test_without_adani_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "adani", None)
    data = made_up(0.123, 12.3)
    with pytest.raises(pf.InputError, match="pip install adani"):
        pf.predict(data, LesHouches(), at("nnlo"))
    for theory in at("nlo"), at("nnlo", "massless"):
        assert pf.predict(data, LesHouches(), theory) > 0


def test_fitted_charm_gives_sensible_cross_sections(world):
    charm = pf.cut(pf.load("HERA_NC_318GEV_EAVG_CHARM-SIGMARED"), q2_min=3.5)
    fit = pf.fit(
        pf.combine([world, charm]), shape="flexible-charm", theory=pf.theory(q0=1.65, mc=1.51)
    )
    assert float(fit["chi2"]) / fit.sizes["point"] < 1.22
    ratio = pf.predict(charm, fit).values[0] / charm["value"].values
    assert 0.6 < ratio.min() < ratio.max() < 1.5 and np.median(ratio) == pytest.approx(1, abs=0.1)


@pytest.mark.slow
def test_n3lo_has_the_mass_terms_of_nnlo():
    kinds = [("EM", "F2_charm", ""), ("NC", "sigma_r", "e+"), ("CC", "dsigma_dxdy", "nu")]
    process, observable, lepton = np.array(kinds).T
    data = made_up(0.01, 100.0, process, observable, lepton=lepton)
    n3lo, nnlo = (
        contracted(data, SCRIPT["toy"], at(order), 5)
        - contracted(data, SCRIPT["toy"], at(order, "massless"), 5)
        for order in ("n3lo", "nnlo")
    )
    assert abs(nnlo).min() > 1e-4
    np.testing.assert_allclose(n3lo, nnlo, rtol=1e-6)

import numpy as np
import pytest
from scipy.integrate import quad

import pdfframe as pf
from sensitivity_sets import linear_set, power_laws

MASSES = {"sqrt_s": 1000, "mass_min": 5, "mass_max": 90, "steps": 2}


@pytest.mark.parametrize("seed", range(4))
def test_power_laws_against_the_integral_over_x(seed):
    a, b = np.random.default_rng(seed).uniform([-0.4, 2], [0.5, 7])
    found = pf.analyse(power_laws(a, b), "luminosity", channels=["gg", "qg", "u x u"], **MASSES)
    for place, tau in enumerate([5e-3**2, 0.09**2]):

        def both(x, tau=tau):
            return tau ** (a - 1) * ((1 - x) * (1 - tau / x)) ** b / x

        gluons = quad(both, tau, 1, points=[tau**0.5], limit=200)[0] / 1000**2
        assert found["luminosity"].values[:, place] == pytest.approx(
            [gluons, gluons, gluons / 4], 1e-3
        )
    assert found["plus"].values == pytest.approx(0.21 / 1.64485 * found["luminosity"].values, 1e-4)


def test_a_narrow_cut_leaves_the_product_of_pdfs_for_either_beam(world_fit):
    pdfs = linear_set(world_fit, "replicas")
    options = {"channels": ["u x dbar", "qqbar"], "rapidity_max": 0.01, **MASSES}
    f = {n: pf.evaluate(pdfs, n, 0.09, 90).values for n in range(-5, 6)}
    expected = {
        "pp": [2 * f[2] * f[-1], sum(2 * f[n] * f[-n] for n in range(1, 6))],
        "ppbar": [f[2] * f[1] + f[-1] * f[-2], sum(f[n] ** 2 for n in f if n)],
    }
    for beams, products in expected.items():
        found = pf.analyse(pdfs, "luminosity", beams=beams, **options)
        members = found["member_luminosity"].values[:, :, 1].T * 90**2 / 0.02
        np.testing.assert_allclose(members, products, 1e-3)
    assert found["plus"][0, 1] == pytest.approx(found["member_luminosity"][1:, 0, 1].std(ddof=1))


def test_the_view_overlays_sets_of_one_collider(world_fit, tmp_path):
    ours, other = (
        pf.analyse(source, "luminosity", mass_min=least)
        for source, least in ((world_fit, 10), (linear_set(world_fit, "hessian"), 33))
    )
    chart = pf.view(ours, others=other).chart()
    assert [key.label for key in chart.keys] == ["NLO fit", "made up"]
    np.testing.assert_allclose(chart.layers[-2].tips["ratio"], 1, 2e-3)
    assert "13600" in chart.notes[0].replace(",", "") and "Δχ² = 9" in chart.notes[1]
    pf.save(ours, tmp_path / "luminosity.nc")
    assert pf.load(tmp_path / "luminosity.nc").equals(ours)
    with pytest.raises(pf.InputError, match="differ in √s"):
        pf.view(ours, others=pf.analyse(world_fit, "luminosity", sqrt_s=8000))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"channels": "ug"}, "A channel is"),
        ({"channels": "u/d x g"}, "ratio"),
        ({"mass_min": 2}, "mass of 13.6 GeV"),
        ({"mass_max": 200}, "cover Q"),
        ({"mass_max": 2e4}, "stay below"),
    ],
)
def test_bad_options_are_refused(options, words):
    with pytest.raises(pf.InputError, match=words):
        pf.analyse(power_laws(0, 3), "luminosity", **options)

"""The scales of the coefficient functions: against HOPPET, and as terms of higher order."""

import numpy as np
import pytest

import hoppet_oracle
import pdfframe as pf
from pdfframe.qcd.theory import coupling
from theory_cases import LesHouches, contracted, made_up, theory_of

KINDS = [("EM", "F2", ""), ("NC", "sigma_r", "e-"), ("CC", "sigma_r", "e+"), ("CC", "F2", "e-")]


def points(q, kinds=KINDS):
    rows = [(x, q**2, *kind) for x in (1e-4, 0.01, 0.2, 0.6) for kind in kinds]
    x, q2, process, observable, lepton = map(np.array, zip(*rows, strict=True))
    return made_up(x, q2, process, observable, lepton=lepton)


@pytest.mark.parametrize(
    ("name", "mu_r", "mu_f"),
    [
        ("dglap nlo", 2.0, 0.5),
        pytest.param("dglap lo", 2.0, 0.5, marks=pytest.mark.slow),
        pytest.param("hoppet nnlo", 0.5, 2.0, marks=pytest.mark.slow),
    ],
)
def test_against_hoppet(name, mu_r, mu_f, needs_hoppet):
    options, data = {"mu_r": mu_r, "mu_f": mu_f, "target_mass": False}, points(12.0)
    theory = theory_of(name, **options)
    expected = hoppet_oracle.ask(theory.order, data=data, **options)["predictions"]
    np.testing.assert_allclose(pf.predict(data, LesHouches(), theory), expected, rtol=5e-5)
    central = pf.predict(data, LesHouches(), theory_of(name, target_mass=False))
    assert abs(central / expected - 1).max() > 3e-3


@pytest.mark.parametrize("name", ["dglap nlo", pytest.param("hoppet nnlo", marks=pytest.mark.slow)])
def test_scales_below_q0_and_across_a_threshold(name, needs_hoppet):
    """HOPPET evolves backwards, with four flavours at every scale."""
    options, data = {"mu_r": 0.6, "mu_f": 0.5, "q0": 1.6, "target_mass": False}, points(2.6)
    theory = theory_of(name, **options)
    options |= {"alphas": coupling(theory, np.array([3.0]))[0], "alphas_q": 3.0, "flavours": 4}
    expected = hoppet_oracle.ask(theory.order, q_min=0.9, data=data, **options)["predictions"]
    np.testing.assert_allclose(pf.predict(data, LesHouches(), theory), expected, rtol=5e-5)


@pytest.mark.parametrize(
    ("name", "power"), [("dglap nlo", 2), pytest.param("hoppet nnlo", 3, marks=pytest.mark.slow)]
)
def test_with_masses_the_variation_is_of_higher_order(name, power):
    data = points(3.0, [*KINDS, ("EM", "F2_charm", ""), ("CC", "dsigma_dxdy", "nu")])

    def shift(alphas):
        varied, central = (
            contracted(data, toy, theory_of(name, scheme="fonll", **ratios), 4, alphas)
            for ratios in ({"mu_r": 2.0, "mu_f": 0.5}, {})
        )
        return varied - central

    def toy(parton, x):
        return x**-0.1 * (1 - x) ** 4 * (3 if parton == 21 else 0.3 + 0.05 * parton)

    np.testing.assert_allclose(shift(4e-4) / shift(2e-4), 2**power, rtol=0.03)


@pytest.mark.parametrize("ratio", [0.5, 2.0])
def test_every_point_of_the_world_data_can_be_varied(ratio, world):
    kept = pf.cut(world, q2_min=3.5, w2_min=12.5).isel(point=slice(None, None, 10))
    varied, central = (pf.predict(kept, "herapdf", pf.theory(mu_r=r, mu_f=r)) for r in (ratio, 1))
    assert 0.002 < np.median(abs(varied / central - 1)) < 0.05
    assert (varied > 0).all()


@pytest.mark.parametrize("option", ["mu_r", "mu_f", "mu_evolution"])
def test_n3lo_is_refused(option):
    with pytest.raises(pf.InputError, match=f"{option} .*only up to NNLO"):
        pf.predict(made_up(0.1, 10.0), LesHouches(), theory_of("hoppet n3lo", **{option: 2.0}))


def test_a_scale_near_the_landau_pole_is_refused():
    with pytest.raises(pf.InputError, match=r"made-up:1 .*α_s passes 1 at its varied scale"):
        pf.predict(made_up(0.1, np.array([100.0, 2.0])), LesHouches(), pf.theory(mu_r=0.25))

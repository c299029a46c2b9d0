import numpy as np
import pytest
from scipy.special import beta, betainc

import pdfframe as pf
from sensitivity_sets import power_laws


@pytest.mark.parametrize("seed", range(5))
def test_moments_of_power_laws_are_beta_functions(seed):
    a, b = np.random.default_rng(seed).uniform([-0.5, 2], [1, 8])
    found = pf.analyse(power_laws(a, b), "moments", flavours=["g", "total"], orders=[2, 3, 6], q=3)
    exact = beta(a + np.array([1, 2, 5]), b + 1)
    whole = (found["moment"] + found["below_grid"]).values[:, :, 0]
    assert whole == pytest.approx(np.outer([1, 1.5], exact), 2e-4)
    assert found["below_grid"][0, 0, 0] == pytest.approx(
        exact[0] * betainc(a + 1, b + 1, 1e-6), 1e-3
    )
    assert found["plus"].values == pytest.approx(0.1 / 1.64485 * found["moment"].values, 1e-4)


def test_a_fit_keeps_its_sum_rules_at_every_scale(world_fit):
    found = pf.analyse(world_fit, "moments", orders=[1], q=[world_fit.attrs["q0"], 4.5, 100])
    fractions = found["momentum_fraction"].sel(flavour=["valence", "sea", "g"]).sum("flavour")
    assert fractions.values == pytest.approx(1, abs=3e-4)
    counts = found["moment"].sel(order=1)
    whole = counts + found["below_grid"].sel(order=1).fillna(0)
    assert whole.sel(flavour="uv").values == pytest.approx(2, abs=2e-3)
    assert whole.sel(flavour="dv").values == pytest.approx(1, abs=2e-3)
    assert counts.sel(flavour=["g", "sea", "total"]).isnull().all()
    assert found.attrs["tolerance"] == world_fit.attrs["tolerance"]


def test_sums_and_ratios_are_those_of_the_moments():
    names = ["2g-u", "u/(g+u)", "g/u"]
    found = pf.analyse(power_laws(-0.5, 3), "moments", flavours=names, orders=[2], q=3)
    whole = (found["moment"] + found["below_grid"]).values.ravel()
    assert whole == pytest.approx([1.5 * beta(0.5, 4), 1 / 3, 2], 2e-4)
    assert found["plus"].values.ravel()[1:] == pytest.approx(0, abs=1e-12)


def test_a_set_without_errors_gives_moments_alone():
    central = power_laws(0.5, 3).isel(member=[0]).assign_attrs(error_type="none")
    assert "plus" not in pf.analyse(central, "moments")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"q": 200}, "cover Q from 1 to 100"),
        ({"orders": [0]}, "whole"),
        ({"flavours": "z"}, "z"),
        ({"flavours": "F2p"}, "sums of partons"),
    ],
)
def test_bad_options_are_refused(options, words):
    with pytest.raises(pf.InputError, match=words):
        pf.analyse(power_laws(0.5, 3), "moments", **options)

import numpy as np
import pytest

import pdfframe as pf
from pdfframe_analyses.observables.naming import Observable


@pytest.mark.parametrize(
    "observable",
    [
        Observable("g", 0.003, 7),
        Observable("D / U", 0.4, 2),
        Observable("-3", 0.1, 100),
        Observable("sea", moment=2),
        Observable("uv/dv", moment=3),
        Observable("f2d/F2p", 0.2, 3),
        Observable("FLp", 1e-3, 5),
        Observable("(s+sbar)/(ubar+dbar)", 0.02, 3),
        Observable("F2p-0.5*u", 0.1, 10),
        Observable(function=lambda xf: xf("F2d/F2p", 0.3, 5) * xf("u+ubar", 0.3, 5)),
        Observable("uv_b"),
        Observable(function=lambda xf, g_a: g_a * xf("u", [0.1, 0.2], 5).sum(axis=1)),
    ],
)
def test_parameters_and_members_give_the_same_values(world_fit, observable):
    quantity = observable.of_parameters(pf.problem(world_fit).model)
    values = quantity(world_fit["member_parameters"].values)
    assert values == pytest.approx(observable.of_members(world_fit).values, 5e-4)
    assert np.ptp(values) > 5e-3 * abs(values[0])


def test_members_of_an_outside_set(outside_data):
    cj = pf.load(outside_data / "lhapdf" / "CJ15nlo_mod")
    ratio = pf.evaluate(cj, "d/u", 0.5, 10).values
    assert Observable("d/u", 0.5).of_members(cj).values == pytest.approx(ratio)
    assert Observable("alphas").of_members(cj).values == pytest.approx(0.118, abs=2e-3)
    f2 = Observable("F2p", 0.25).of_members(cj)
    assert 0.25 < f2[0] < 0.3 and 0 < pf.uncertainty(f2, cj)["plus"] < 0.01

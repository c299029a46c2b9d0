"""Both theories against HOPPET used directly."""

import numpy as np
import pytest

import hoppet_oracle
import pdfframe as pf
from theory_cases import (
    ORDERS,
    LesHouches,
    around_thresholds,
    every_observable,
    evolved,
    made_up,
    stored_grid,
    theory_of,
)

pytestmark = [pytest.mark.usefixtures("needs_hoppet"), pytest.mark.slow]

X = np.array([1e-7, 1e-5, 1e-3, 0.03, 0.1, 0.3, 0.5, 0.7, 0.85])
#: The accuracy at each x of the theory tables, and of the grid that a fit stores.
EXACT = np.where(X > 0.7, 3e-4, 1e-5)
STORED = np.where((X < 1e-3) | (X > 0.7), 1e-3, 1e-4)
CASES = [
    *((name, {}) for name in ORDERS),
    ("dglap lo", {"q0": 1.0, "alphas": 0.135}),
    ("dglap nlo", {"q0": 0.75}),
    ("dglap nlo", {"alphas": 0.105, "mc": 1.6, "mb": 4.92}),
    ("dglap nlo", {"q0": 1.43}),
    ("dglap nlo", {"q0": 2.0, "alphas": 0.125}),
    ("dglap nlo", {"q0": 6.0}),
    ("hoppet nnlo", {"q0": 0.75, "alphas": 0.112, "mc": 1.3, "mb": 4.92}),
    ("hoppet nnlo", {"q0": 2.0}),
    ("hoppet nnlo", {"q0": 4.5}),
]


def misses(found, expected, data):
    """Relative errors. FL and xF3, which may vanish, are measured against their F2."""
    kinds = data["observable"].values
    latest_f2 = np.maximum.accumulate(np.where(kinds == "F2", np.arange(len(kinds)), 0))
    scale = np.where(np.isin(kinds, ["FL", "xF3"]), expected[latest_f2], expected)
    return abs((np.asarray(found) - expected) / scale)


@pytest.fixture(scope="module", params=CASES, ids=str)
def case(request):
    name, options = request.param
    theory = theory_of(name, target_mass=False, **options)
    q = around_thresholds(theory.q0, theory.mc, theory.mb)
    data = every_observable(X, q)
    direct = hoppet_oracle.ask(theory.order, **options, x=X, q=q, data=data, target_mass=False)
    return theory, q, data, direct


def test_pdfs_either_side_of_each_threshold(case):
    theory, q, _, direct = case
    miss = abs(evolved(theory, X, q) - direct["xf"]) / abs(direct["xf"]).max(axis=2, keepdims=True)
    np.testing.assert_array_less(miss.max(axis=(0, 2)), EXACT)


def test_the_stored_grid_and_its_coupling(case):
    theory, q, _, direct = case
    grid = stored_grid(theory)
    found = np.array([pf.evaluate(grid, list(pf.PARTONS), X, scale)[0].T for scale in q])
    miss = abs(found - direct["xf"]) / abs(direct["xf"]).max(axis=2, keepdims=True)
    np.testing.assert_array_less(miss.max(axis=(0, 2)), STORED)
    np.testing.assert_allclose(pf.alphas(grid, q)[0], direct["alphas"], rtol=1e-4)


def test_every_observable(case):
    theory, _, data, direct = case
    miss = misses(pf.predict(data, LesHouches(), theory), direct["predictions"], data)
    np.testing.assert_array_less(miss.reshape(len(X), -1).max(axis=1), EXACT)


@pytest.mark.parametrize("name", ["dglap lo", "dglap nlo", "hoppet nnlo", "hoppet n3lo"])
def test_target_mass_against_quadrature(name):
    theory, data = theory_of(name), every_observable([0.01, 0.3, 0.6, 0.8], [1.4, 2.0, 5.0])
    expected = hoppet_oracle.ask(theory.order, data=data, target_mass=True)["predictions"]
    assert misses(pf.predict(data, LesHouches(), theory), expected, data).max() < 2e-5
    massless = pf.predict(data, LesHouches(), theory_of(name, target_mass=False))
    assert misses(massless, expected, data).max() > 0.5


@pytest.mark.parametrize(
    ("name", "ratio"),
    [
        ("dglap nlo", 0.5),
        pytest.param("dglap lo", 2.0, marks=pytest.mark.slow),
        pytest.param("hoppet nnlo", 0.5, marks=pytest.mark.slow),
    ],
)
def test_the_renormalisation_scale_of_the_evolution(name, ratio):
    theory, q = theory_of(name, mu_evolution=ratio), np.array([1.4, 1.5, 4.4, 4.6, 100.0])
    direct = hoppet_oracle.ask(theory.order, x=X, q=q, mu_evolution=ratio)["xf"]
    found, central = evolved(theory, X, q), evolved(theory_of(name), X, q)
    scale = abs(direct).max(axis=2, keepdims=True)
    # α_s reaches 0.9 at half of Q0, which makes the smallest x steep.
    allowed = np.where(X < 1e-3, 1e-3, 3 * EXACT)
    np.testing.assert_array_less((abs(found - direct) / scale).max(axis=(0, 2)), allowed)
    assert (abs(central - direct) / scale).max() > 0.01


@pytest.mark.parametrize("name", ["dglap nlo", "hoppet nnlo"])
def test_the_largest_x_that_is_predicted(name):
    theory, data = theory_of(name), made_up(0.95, np.array([4.0, 100.0, 1e4]))
    expected = hoppet_oracle.ask(theory.order, data=data, target_mass=True)["predictions"]
    np.testing.assert_allclose(pf.predict(data, LesHouches(), theory), expected, rtol=2e-3)


@pytest.mark.parametrize(
    ("path", "order", "tolerance"),
    [
        ("lhapdf/CJ15nlo_mod", "nlo", 5e-3),
        ("lhapdf/myMSTW2008nlo90cl", "nlo", 1e-3),
        ("cteq/CT14nn.00.pds", "nnlo", 2.5e-3),
    ],
)
def test_predictions_from_a_published_grid(path, order, tolerance, outside_data, world):
    path, data = str(outside_data / path), pf.cut(world, q2_min=3.5, w2_min=12.5)
    grid = pf.load(path).isel(member=[0])
    key = "dglap" if order == "nlo" else "hoppet"
    own = float(pf.alphas(grid)[0]), grid.attrs["mc"], grid.attrs["mb"]
    direct = hoppet_oracle.ask(order, *own, q0=1.5, grid=path, data=data, target_mass=True)
    found = pf.predict(data, grid, theory_of(f"{key} {order}"))[0]
    np.testing.assert_allclose(found, direct["predictions"], rtol=tolerance)

"""What must hold for every theory, with no other program to compare with."""

import numpy as np
import pytest

import pdfframe as pf
from theory_cases import BOTH, ORDERS, LesHouches, evolved, made_up, stored_grid, theory_of


@pytest.mark.parametrize("name", ORDERS)
def test_evolution_keeps_the_sum_rules(name):
    xf = evolved(theory_of(name), pf.X_NODES, np.array([1.4, 1.44, 4.6, 100.0]))
    np.testing.assert_allclose(xf.sum(axis=2) @ pf.x_integral(), 1, atol=3e-4)
    # The x nodes stop at 1e-7, below which lie a few parts in 10⁴ of the valence quarks.
    numbers = pf.x_integral(-1) @ (xf[:, :, 6:] - xf[:, :, 4::-1])
    np.testing.assert_allclose(numbers, np.tile([1, 2, 0, 0, 0], (4, 1)), atol=1e-3)


@pytest.mark.parametrize("name", BOTH)
def test_a_heavy_quark_appears_only_at_its_mass(name):
    grid = stored_grid(theory_of(name))
    for quark, mass in [("c", 1.43), ("b", 4.5)]:
        below, above = pf.evaluate(grid, quark, 1e-3, [mass - 0.01, mass + 0.01])[0].values
        assert abs(below) < 1e-12 and abs(above) > 1e-4


@pytest.mark.parametrize("name", BOTH)
@pytest.mark.parametrize(
    ("column", "value", "reason"),
    [
        ("q2", 1.0, "below 1.378 GeV"),
        ("q2", 2e10, "above 1e\\+05 GeV"),
        ("x", 9e-8, "outside the grid"),
        ("x", 0.98, "outside the grid"),
        ("process", "DY", "process 'DY' is unknown"),
        ("observable", "g1", "observable is not one of"),
        ("target", "iron", "target is not one of"),
        ("lepton", "", "needs a lepton"),
        ("y", np.nan, "needs y"),
    ],
)
def test_a_point_that_cannot_be_predicted_is_refused_by_name(name, column, value, reason):
    good = {"x": 0.1, "q2": 10.0, "y": 0.5, "process": "NC", "observable": "sigma_r"}
    good |= {"target": "proton", "lepton": "e+"}
    columns = {key: np.array([v, value if key == column else v, v]) for key, v in good.items()}
    with pytest.raises(pf.InputError, match=f"Point made-up:1 .*{reason}"):
        pf.predict(made_up(**columns), LesHouches(), theory_of(name))


@pytest.mark.parametrize(("x", "q2"), [(5e-7, 10.0), (0.1, 1.5), (0.98, 10.0)])
def test_a_published_grid_is_not_extrapolated(x, q2, outside_data):
    grid = pf.load(outside_data / "lhapdf/CJ15nlo_mod")
    with pytest.raises(pf.InputError, match=r"Point made-up:0 .* cannot be predicted"):
        pf.predict(made_up(x, q2), grid)


@pytest.mark.parametrize("name", BOTH)
def test_a_coupling_that_blows_up_is_refused(name):
    with pytest.raises(pf.InputError, match=r"not perturbative at Q0 = 0\.7"):
        pf.predict(made_up(0.1, 10.0), LesHouches(), theory_of(name, alphas=0.14, q0=0.7))


@pytest.mark.parametrize("name", BOTH)
def test_other_cuts_and_experiments_rebuild_nothing(name, world):
    points = len(pf.problem(world, theory_of(name)).values)
    pf.forget()
    labels = set()
    with pf.monitor(lambda update: labels.add(update.label)):
        for settings in ({"q2_min": 10.0}, {"w2_min": 4.0}, {"exclude": ["NMC"]}):
            assert len(pf.problem(world, theory_of(name), **settings).values) != points
    assert labels == {"Preparing the theory"}


@pytest.mark.parametrize("name", BOTH)
@pytest.mark.parametrize("mass", [{"mc": 0.0}, {"mb": 1e10}])
def test_a_theory_refuses_an_absurd_mass(name, mass):
    with pytest.raises(pf.InputError, match=next(iter(mass))):
        theory_of(name, **mass)


@pytest.mark.parametrize("name", BOTH)
def test_a_published_grid_may_have_masses_of_zero_and_1e10(name, outside_data):
    grid, theory = pf.load(outside_data / "lhapdf/myMSTW2008nlo90cl"), theory_of(name)
    four_flavours = made_up(0.01, np.array([4.0, 16.0]))
    found = pf.predict(four_flavours, grid.assign_attrs(mc=0.0, mb=1e10), theory)
    np.testing.assert_array_equal(found, pf.predict(four_flavours, grid, theory))
    assert (found > 0.1).all()


@pytest.mark.parametrize("name", BOTH)
def test_evolution_and_structure_functions_in_either_order(name):
    theory, q, flavours = theory_of(name), np.geomspace(5, 50, 5), np.full(5, 5)
    before = theory.evolve(q, flavours)
    pf.predict(made_up(0.1, 100.0), LesHouches(), theory)
    np.testing.assert_equal(theory.evolve(q, flavours), before)


def test_another_version_of_a_library_gets_new_matrices(monkeypatch):
    dglap, data = type(pf.theory("dglap")), made_up(0.1, 10.0)
    pf.predict(data)
    monkeypatch.setattr(dglap, "evolve", lambda *_: {"alphas": np.array([np.nan])})
    pf.predict(data)
    monkeypatch.setattr(dglap, "libraries", ("numpy",))
    with pytest.raises(pf.InputError, match="not perturbative"):
        pf.predict(data)


@pytest.mark.parametrize("name", BOTH)
def test_a_coupling_that_blows_up_at_the_varied_scale_is_refused(name):
    with pytest.raises(pf.InputError, match=r"mu_evolution = 0\.25, α_s is needed at 0\.345 GeV"):
        pf.predict(made_up(0.1, 10.0), LesHouches(), theory_of(name, mu_evolution=0.25))

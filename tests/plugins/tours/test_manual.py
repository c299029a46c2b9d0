import numpy as np
import pytest

import pdfframe as pf
from made_up_tables import cloud, table
from pdfframe_tours.manual import drag
from tour_checks import angle, assert_smooth, random_basis

DATA = table(cloud())


@pytest.mark.parametrize("seed", range(40))
def test_a_dragged_axis_lands_where_wanted(seed):
    rng = np.random.default_rng(seed)
    axes = rng.integers(1, 4)
    components = axes + rng.integers(1, 5)
    basis = random_basis(components, axes, seed) if seed % 2 else np.eye(components, axes)
    row, to = rng.integers(components), rng.uniform(-1, 1, axes)
    moved = drag(basis, row, to)
    np.testing.assert_allclose(moved[row], to / max(1, np.linalg.norm(to)), atol=1e-7)
    np.testing.assert_allclose(moved.T @ moved, np.eye(axes), atol=1e-14)


def test_a_small_drag_moves_the_picture_little():
    basis = random_basis(6, 2, 0)
    np.testing.assert_allclose(drag(basis, 3, basis[3]), basis, atol=1e-14)
    assert np.linalg.norm(drag(basis, 3, basis[3] + [1e-3, 0]) - basis) < 3e-3


def test_an_axis_can_go_to_its_opposite():
    np.testing.assert_allclose(drag(np.eye(4, 2), 0, np.array([-1.0, 0]))[:2], [[-1, 0], [0, 1]])


def test_two_components_can_only_turn():
    turned = drag(np.eye(2), 0, np.array([0.3, 0.4]))
    np.testing.assert_allclose(turned, [[0.6, 0.8], [-0.8, 0.6]])
    np.testing.assert_array_equal(drag(np.eye(2), 0, np.zeros(2)), np.eye(2))


def test_the_manual_plugin_gives_the_one_new_frame():
    path = pf.tour(DATA, "manual", component="v4", to=(0.3, -0.4))
    np.testing.assert_allclose(path["basis"].sel(component="v4"), [[0.3, -0.4]])
    for bad in [0.1], ["a", "b"], [np.nan, 0], [[0, 1], 0]:
        with pytest.raises(pf.InputError, match="2 finite numbers"):
            pf.tour(DATA, "manual", to=bad)


def test_a_position_out_of_reach_is_refused():
    with pytest.raises(pf.InputError, match=r"1\.273 from the centre"):
        pf.tour(DATA, "manual", to=[0.9, 0.9])
    with pytest.raises(pf.InputError, match="can only turn"):
        pf.tour(table(cloud(9, 2)), "manual", to=[0.3, 0.4])
    rim = pf.tour(DATA, "manual", to=[0.708, 0.708])["basis"][0, 0]
    np.testing.assert_allclose(rim, np.sqrt(0.5))


@pytest.mark.parametrize("start", [np.eye(6, 2), *(random_basis(6, d, d) for d in (1, 2, 3))])
def test_radial_takes_a_component_straight_out_and_back(start):
    bases = pf.tour(DATA, "radial", start=start, component="v2", step=0.002)["basis"].values
    assert_smooth(bases, 0.002, slowest=0.97)
    middle = bases[len(bases) // 2]
    np.testing.assert_allclose(middle[1], 0, atol=1e-13)
    np.testing.assert_allclose(bases[-1], start, atol=1e-14)
    assert np.linalg.matrix_rank(bases[:, 1], tol=1e-10) == 1
    assert angle(start, middle) == pytest.approx(np.arcsin(np.linalg.norm(start[1])), abs=1e-7)


def test_radial_turns_a_hidden_component_in():
    bases = pf.tour(DATA, "radial", component="v5")["basis"].values
    np.testing.assert_allclose(bases[len(bases) // 2], np.eye(6)[:, [0, 4]], atol=1e-14)

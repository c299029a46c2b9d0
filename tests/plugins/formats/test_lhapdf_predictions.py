"""From a set's files to predictions, against the parton model by hand."""

import numpy as np
import pytest

import pdfframe as pf

X, Q = np.geomspace(1e-5, 1, 150), [1.0, 3.0, 10.0, 100.0]
HEADER = {
    "NumMembers": 1,
    "OrderQCD": 0,
    "MCharm": 1.3,
    "MBottom": 4.75,
    "AlphaS_Type": "ode",
    "AlphaS_MZ": 0.118,
    "AlphaS_OrderQCD": 1,
}


def shape(x):
    return x**0.5 * (1 - x) ** 3


def f2_over_shape(folder, sizes, q2=90.0, **info):
    """F2 of the proton at LO from a made-up set in which each flavour is a multiple of `shape`."""
    rows = np.outer(np.repeat(shape(X), len(Q)), list(sizes.values()))
    lines = [" ".join(map(str, row)) for row in (X, Q, sizes, *rows)]
    (folder / "Hand_0000.dat").write_text("\n".join(["---", *lines, "---"]))
    (folder / "Hand.info").write_text("".join(f"{k}: {v}\n" for k, v in (HEADER | info).items()))
    point = {"x": 0.1, "q2": q2, "process": "EM", "observable": "F2", "target": "proton"}
    theory = pf.theory(order="lo", scheme="massless", target_mass=False)
    return pf.predict(pf.measurements([1.0], 0.1, **point), pf.load(folder), theory).item() / shape(
        0.1
    )


@pytest.mark.parametrize(
    ("sizes", "info", "ninths"),
    [
        ({2: 2, 1: 1}, {}, 9),
        ({2: 1, 1: 2}, {"Particle": 2112}, 9),
        ({-2: 2, -1: 1}, {"Particle": -2212}, 9),
        ({5: 1, -5: 1}, {"NumFlavors": 5}, 2),
        ({5: 1, 4: 1}, {"NumFlavors": 4}, 4),
        ({5: 1, 4: 1}, {"ThresholdBottom": 9.6}, 4),
        ({5: 1, 4: 1}, {"MBottom": 9.6, "FlavorScheme": "fixed", "NumFlavors": 5}, 5),
        ({2: 1}, {"AlphaS_Type": "analytic", "AlphaS_Lambda5": 0.2}, 4),
    ],
)
def test_the_header_decides(tmp_path, sizes, info, ninths):
    assert 9 * f2_over_shape(tmp_path, sizes, **info) == pytest.approx(ninths, rel=1e-3)


@pytest.mark.parametrize(
    ("sizes", "info", "message"),
    [
        ({2: 1}, {"Particle": 211}, "particle 211"),
        ({2: 1}, {"Particle": 1000822080}, "particle 1000822080"),
        ({900: 1, 901: 1}, {}, "no quark or gluon"),
    ],
)
def test_what_is_no_nucleon_predicts_nothing(tmp_path, sizes, info, message):
    with pytest.raises(pf.InputError, match=message):
        f2_over_shape(tmp_path, sizes, **info)


def test_a_fit_gives_its_value_at_the_edge_of_its_grid(world_fit):
    edge = pf.evaluate(world_fit, 21, 0.01, 1e5)
    np.testing.assert_allclose(pf.evaluate(world_fit, 21, 0.01, np.exp(np.log(1e5))), edge, 1e-9)


def test_each_member_has_its_own_thresholds(tmp_path):
    f2_over_shape(tmp_path, {5: 1, 4: 1})
    (tmp_path / "Hand_0001.dat").write_text(
        "MBottom: 9.6\n" + (tmp_path / "Hand_0000.dat").read_text()
    )
    (tmp_path / "Hand.info").write_text(
        (tmp_path / "Hand.info").read_text().replace("ers: 1", "ers: 2")
    )
    point = {"x": 0.1, "q2": 90.0, "process": "EM", "observable": "F2", "target": "proton"}
    theory = pf.theory(order="lo", scheme="massless", target_mass=False)
    f2 = pf.predict(pf.measurements([1.0], 0.1, **point), pf.load(tmp_path), theory)
    np.testing.assert_allclose(9 * f2[:, 0] / shape(0.1), [5, 4], rtol=1e-3)

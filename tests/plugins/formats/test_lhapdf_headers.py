"""What a set's header says is honoured as LHAPDF honours it."""

import shutil

import numpy as np
import pytest

import pdfframe as pf
from lhapdf_sets import assert_agrees, lhapdf_values, made_up_set, probes

MASSES = {"MCharm": 1.3, "MBottom": 4.75, "MTop": 172.0}
THRESHOLDS = {f"Threshold{quark}": 0.1 for quark in ("Down", "Up", "Strange")}
THRESHOLDS |= {"ThresholdCharm": 2.0, "ThresholdBottom": 7.0, "ThresholdTop": 200.0}
LAMBDAS = {"AlphaS_Lambda3": 0.34, "AlphaS_Lambda4": 0.3, "AlphaS_Lambda5": 0.21}
SCALES = np.geomspace(1.05, 2e4, 120)


def couplings(tmp_path, **info):
    """Ours and LHAPDF's."""
    folder = made_up_set(
        tmp_path, members=1, **{"AlphaS_MZ": 0.118, "AlphaS_Qs": None, **MASSES, **info}
    )
    theirs = lhapdf_values(folder, [(21, 0.1, q) for q in SCALES.tolist()])["alphas"]
    return pf.alphas(pf.load(folder), SCALES).values[0], np.ravel(theirs)


@pytest.mark.parametrize(
    "info",
    [
        *({"AlphaS_OrderQCD": loops, **LAMBDAS} for loops in range(6)),
        {"AlphaS_OrderQCD": 2, "AlphaS_Lambda4": 0.326, "AlphaS_Lambda5": 0.226, "NumFlavors": 6},
        {"AlphaS_OrderQCD": 3, **LAMBDAS, "NumFlavors": 4},
        {"AlphaS_OrderQCD": 2, **LAMBDAS, "NumFlavors": 4, "FlavorScheme": "fixed"},
        {"AlphaS_OrderQCD": 2, **LAMBDAS, **THRESHOLDS},
    ],
)
def test_the_coupling_by_formula(tmp_path, info):
    np.testing.assert_allclose(*couplings(tmp_path, AlphaS_Type="analytic", **info), rtol=3e-5)


@pytest.mark.slow
@pytest.mark.parametrize(
    "info",
    [
        *({"AlphaS_OrderQCD": loops} for loops in range(6)),
        {"AlphaS_OrderQCD": 3, "AlphaS_Qs": sorted([*np.geomspace(1, 300, 70).tolist(), 1.3, 1.3])},
        {"AlphaS_OrderQCD": 3, "NumFlavors": 6},
        {"AlphaS_OrderQCD": 2, "NumFlavors": 4, "FlavorScheme": "fixed", "AlphaS_MZ": 0.11},
        {"AlphaS_OrderQCD": 4, **THRESHOLDS, "NumFlavors": 6},
        {"AlphaS_OrderQCD": 3, "AlphaS_MassReference": 50.0, "AlphaS_Reference": 0.128},
    ],
)
def test_the_coupling_by_its_equation(tmp_path, info):
    reference = {"AlphaS_MassReference": 91.1876, "AlphaS_Reference": info.get("AlphaS_MZ", 0.118)}
    ours, theirs = couplings(tmp_path, AlphaS_Type="ode", **reference | info)
    # LHAPDF interpolates its solution between knots 0.25 GeV apart, which shows at low Q.
    np.testing.assert_allclose(ours, theirs, rtol=1e-2)
    np.testing.assert_allclose(ours[SCALES > 3], theirs[SCALES > 3], rtol=3e-4)


def test_one_loop_running_has_its_closed_form(tmp_path):
    info = {"AlphaS_Type": "ode", "AlphaS_MZ": 0.13, "NumFlavors": 4, "FlavorScheme": "fixed"}
    q = np.geomspace(1, 1000, 50)
    exact = 1 / (1 / 0.13 + 25 / (6 * np.pi) * np.log(q / 91.1876))
    np.testing.assert_allclose(pf.alphas(pf.load(made_up_set(tmp_path, **info)), q)[0], exact, 1e-5)


@pytest.mark.parametrize(
    ("info", "attrs"),
    [
        ({}, {"particle": 2212, "max_flavours": 5, "flavour_scheme": "variable", "mc": 1.29}),
        ({"Particle": 1000822080, **MASSES}, {"particle": 1000822080, "mc": 1.3, "mb": 4.75}),
        (
            {"FlavorScheme": "FIXED", "NumFlavors": 3},
            {"flavour_scheme": "fixed", "max_flavours": 3},
        ),
        (MASSES | THRESHOLDS, {"mc": 2.0, "mb": 7.0, "charm_mass": 1.3, "bottom_mass": 4.75}),
    ],
)
def test_the_physics_is_read_and_written(tmp_path, info, attrs):
    grid = pf.load(made_up_set(tmp_path, **info))
    copy = pf.load(pf.save(grid, tmp_path / "Copy", format="lhapdf"))
    assert attrs.items() <= grid.attrs.items() and attrs.items() <= copy.attrs.items()


def smooth_set(parent, name, bottom, x_count, q_count):
    """One made-up member, whose gluon and α_s have a step at its own threshold."""
    x = np.geomspace(1e-5, 1, x_count)
    q = np.r_[np.geomspace(1.2, bottom, 6), np.geomspace(bottom, 1000, q_count)]
    step = np.where(np.arange(len(q)) < 6, 1, 1.05)
    gluon = np.outer(x**-0.2 * (1 - x) ** 3, np.log(q + 1) * step)
    grid = pf.make(
        "pdfs",
        {
            "xf": (("member", "flavour", "x", "q"), gluon[None, None]),
            "alphas": (("member", "alphas_q"), [step / (2 + np.log(q))]),
        },
        {"member": [0], "flavour": [21], "x": x, "q": q, "alphas_q": q},
        mb=bottom,
    )
    return pf.save(grid, parent / name, format="lhapdf")


def test_members_with_their_own_knots_and_thresholds(tmp_path):
    folder = smooth_set(tmp_path, "Series", 4.75, 80, 20)
    for number, shape in enumerate([(4.0, 90, 20), (5.5, 80, 25)], 1):
        other = smooth_set(tmp_path, f"Other{number}", *shape)
        info = (other / f"{other.name}.info").read_text().replace("NumMembers", "Unused")
        grid = (other / f"{other.name}_0000.dat").read_text().replace("Format: lhagrid1\n", "")
        (folder / f"Series_{number:04d}.dat").write_text(info + grid)
    info = folder / "Series.info"
    info.write_text(info.read_text().replace("NumMembers: 1", "NumMembers: 3"))
    grid = pf.load(folder)
    points = [point for point in probes(grid, [21], 300, outside=False) if point[1] < 0.5]
    theirs, (_, x, q) = lhapdf_values(folder, points), np.transpose(points)
    np.testing.assert_allclose(pf.evaluate(grid, 21, x, q).T, theirs["xf"], rtol=2e-4)
    np.testing.assert_allclose(pf.alphas(grid, q).T, theirs["alphas"], rtol=2e-4)
    copy = pf.load(pf.save(grid, tmp_path / "Copy", format="lhapdf"))
    assert copy["member_mb"].values.tolist() == [4.75, 4.0, 5.5]


def test_members_with_their_own_flavours(tmp_path):
    folder, other = made_up_set(tmp_path), made_up_set(tmp_path / "b", flavours=(21, -2, 2, 22))
    shutil.copy(other / "MadeUp_0001.dat", folder)
    member = folder / "MadeUp_0001.dat"
    member.write_text("Flavors: [21, -2, 2, 22]\n" + member.read_text())
    grid = pf.load(folder)
    assert_agrees(folder, grid, probes(grid, [21, 5, 22]))


@pytest.mark.parametrize("interpolator", ["log", "cubic", "linear"])
def test_the_other_interpolators(tmp_path, interpolator):
    q = [[1.2, 1.4, 2.5, 4.75], [4.75, 10.0, 40.0, 200.0, 1000.0]]
    folder = made_up_set(tmp_path, q=q, Interpolator=interpolator)
    grid = pf.load(folder)
    assert_agrees(folder, grid, probes(grid, [21, -2, 5]))

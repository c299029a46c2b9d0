import numpy as np
import pytest

import pdfframe as pf
from damage import assert_survives_damage
from lhapdf_sets import assert_agrees, probes
from pdfframe_formats.cteq.kinematics import images


@pytest.fixture
def dta(tmp_path):
    """Three made-up members. Member m has residuals (1 + m, -1) in each data set."""
    for member in range(3):
        lines = [" Data : made up"]
        for number, first in (701, "1 2 3"), (101, "2.0 0.1 0.5"), (201, "0.5 7.0 38.8"):
            lines += [f" DATA SET {number} ; NORM Fac = 1.0 ; # of pts = 2 ; chi^2 = 2.0"]
            lines += [" R^2, r(k) = 0.5", "  0.5 0.5", " Q x y Exp ShiftedData UnCorErr"]
            lines += [f"{first} 9 {t} 1 1 ***** 1-1.0E+00 10 2 0" for t in (12 + 2 * member, 8)]
        (tmp_path / f"Made.{member:02d}.dta").write_text("\n".join(lines) + "\n")
    return tmp_path


def made_up_pds(head, scales):
    """Each of its six tables, for flavours -3 to 2, is filled with its own row number."""
    values = "\n".join(" ".join([f"{row:.5E}"] * 5) for row in np.repeat(np.arange(1, 7), 3))
    return (
        f"Made up\n{head}\n NX, NT, JT, NG, NTL\n 4 2 1 0 0\nQINI, QMAX\n 1 10\n{scales}\n"
        f"XMIN, XCR\n 1E-3 2\n 1E-3 0.1\n 0.5 1\nParton Distribution Table:\n{values}\n"
    )


MODERN = made_up_pds(
    " ipk, Ordr\n 22 2. 91.187 0.118 0 0 0.2 1.3 4.75 172\n IMASS, FSWITCH\n 0 0.0 1 1 3 3 2",
    "1 0 0.4\n3 0 0.3\n10 0 0.2",
)
OLD = made_up_pds(
    " Ordr, Nfl\n 2. 5. 0.2 0 0 0.2 1.3 4.5 180\n IPD0\n 1 1 3 3 2 0 0", "1 0 3 0 10 0"
)


def test_responses_by_hand(dta):
    found = pf.load(dta)
    assert found["point"].values.tolist() == ["101:1", "101:2", "201:1", "201:2"]
    np.testing.assert_array_equal(found["delta"], [[1, 2], [0, 0]] * 2)
    np.testing.assert_allclose(found["x2"][2], 7 / 38.8 * np.exp(-0.5))
    assert pf.load(dta / "Made.01.dta").equals(found)


def test_real_dta_files_give_pdfsenses_table(outside_data):
    ours = pf.load(outside_data / "cteq")
    table = outside_data / "pdfsense" / "residualNset_samept_data_CT14NNLO.dat"
    theirs = pf.load(table).sel(point=ours["point"], direction=ours["direction"])
    assert ours["delta"].shape == (2947, 8)
    # The table is cut to four significant digits.
    for name in "x", "x2", "mu", "residual":
        np.testing.assert_allclose(ours[name], theirs[name], rtol=1e-3)
    np.testing.assert_allclose(ours["delta"], theirs["delta"], atol=2e-3)


@pytest.mark.parametrize(
    ("experiment", "columns", "mu", "factors", "root_s"),
    [
        (247, [0, 40, 48], np.hypot(91.19, 44), [0], 7000),
        (252, [1, 200, 0], 250, [1, -1], 8000),
        (253, [46, 40, 60], np.hypot(38, 50), [0], 8000),
        (254, [0.8, 20, 40], np.hypot(91.19, 30), [0.6, -0.6], 8000),
        (255, [0, 20, 40], np.hypot(80.39, 30), [0], 8000),
        (545, [1000, 2, 3], 2000, [-2.5], 8000),
        (565, [60, 0, 0], 120, [0], 8000),
        (566, [0, 0, 0.2], 400, [0.1, -0.1], 8000),
        (567, [500, 0, 0], 500, [0], 8000),
        (251, [1, 2, 3], np.nan, [0], 8000),
    ],
)
def test_rules_for_experiments_with_no_real_file(experiment, columns, mu, factors, root_s):
    _, x, scales = images(experiment, np.array([columns], float))
    np.testing.assert_allclose(scales, mu)
    np.testing.assert_allclose(x, mu / root_s * np.exp(factors))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[: text.rindex("0.5 7.0")], "states 2 points, but has 1"),
        (lambda text: text[: text.rindex(" DATA")], "Made.01.dta lacks data set 201"),
        (lambda text: text[:-5], "line 19: expected 13 or 14 columns"),
        (lambda text: text.replace("10 2 0", "10 0 0"), "UnCorErr positive"),
        (lambda text: text.replace("2.0 0.1", "2.0 0.2"), "points are not those of Made.00"),
    ],
)
def test_dta_faults_are_named(dta, change, message):
    (dta / "Made.01.dta").write_text(change((dta / "Made.01.dta").read_text()))
    with pytest.raises(pf.InputError, match=message):
        pf.load(dta)


@pytest.mark.parametrize(("member", "message"), [(1, "member 1 is missing"), (2, "2 members")])
def test_missing_members(dta, member, message):
    (dta / f"Made.0{member}.dta").unlink()
    with pytest.raises(pf.InputError, match=message):
        pf.load(dta, set_size=3)


@pytest.mark.parametrize("format", ["cteq-dta", "cteq-pds"])
def test_nine_of_57_real_members_give_no_uncertainty(outside_data, format):
    with pytest.raises(pf.InputError, match="no uncertainty"):
        pf.error_model(pf.load(outside_data / "cteq", format=format))


@pytest.mark.parametrize(
    ("name", "count", "options", "error_type"),
    [
        ("CT14nn", 57, {}, "hessian"),
        ("CT14nn", 53, {}, "none"),
        ("ct10", 53, {}, "hessian"),
        ("mine", 5, {}, "none"),
        ("mine", 5, {"set_size": 5}, "hessian"),
    ],
)
def test_only_a_whole_set_has_errors(tmp_path, name, count, options, error_type):
    for member in range(count):
        (tmp_path / f"{name}.{member:02d}.pds").write_text(MODERN)
    assert pf.load(tmp_path, **options).attrs["error_type"] == error_type


def test_damaged_dta(dta):
    assert_survives_damage(dta / "Made.00.dta", lambda: pf.load(dta, format="cteq-dta"), 150)


@pytest.mark.parametrize("text", [MODERN, OLD], ids=["modern", "old"])
def test_pds_flavours(tmp_path, text):
    (tmp_path / "made.pds").write_text(text)
    grid = pf.load(tmp_path / "made.pds")
    values = pf.evaluate(grid, ["sbar", "dbar", "ubar", "g", "u", "d", "s"], 0.5, 3.0)
    np.testing.assert_allclose(values[0] / 0.5, [1, 2, 3, 4, 5, 6, 1])
    assert (grid.attrs["order"], grid.attrs["mc"]) == ("nlo", 1.3)


def test_a_series_in_the_coupling_is_no_hessian_set(tmp_path):
    for member in range(3):
        (tmp_path / f"s.0{member}.pds").write_text(MODERN.replace("0.118", f"0.11{member}"))
    assert pf.load(tmp_path, set_size=3).attrs["error_type"] == "none"


def test_real_pds_files_keep_the_sum_rules(outside_data):
    grid = pf.load(outside_data / "cteq", format="cteq-pds")
    x = np.geomspace(1e-9, 1, 4000)
    uv, dv, singlet, gluon = pf.evaluate(
        grid, ["uv", "dv", "singlet", "g"], x, 8.0
    ).values.swapaxes(0, 1)
    sums = np.trapezoid([uv / 2, dv, x * (singlet + gluon)], np.log(x))
    np.testing.assert_allclose(sums, np.ones((3, 9)), atol=2e-3)
    np.testing.assert_allclose(pf.alphas(grid, 91.187), 0.118, atol=2e-5)
    assert not pf.evaluate(grid, "b", x, 4.7).any()
    assert (grid.attrs["particle"], grid.attrs["max_flavours"]) == (2212, 5)


def test_a_pds_file_converts_to_lhapdf(outside_data, tmp_path):
    grid = pf.load(outside_data / "cteq" / "CT14nn.00.pds")
    assert_agrees(pf.save(grid, tmp_path / "CT", format="lhapdf"), grid, probes(grid, [21, 1, 5]))


def test_a_pds_file_cut_anywhere_is_refused(tmp_path):
    for end in [*range(0, len(MODERN) - 15, 29), *range(len(MODERN) - 15, len(MODERN) - 1)]:
        (tmp_path / "made.pds").write_text(MODERN[:end])
        with pytest.raises(pf.InputError, match=r"made\.pds"):
            pf.load(tmp_path / "made.pds")


def test_damaged_pds(tmp_path):
    (tmp_path / "made.pds").write_text(MODERN)
    assert_survives_damage(tmp_path / "made.pds", lambda: pf.load(tmp_path / "made.pds"), 150)

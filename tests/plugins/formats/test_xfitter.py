import numpy as np
import pytest

import pdfframe as pf
from damage import assert_survives_damage
from typed_tables import load_text, refusal

MADE_UP = """\
! Made up, in xFitter's format
&Data
  Name = "Made up" ! a comment
  Reaction = "NC e+-p"
  TermName = 'R'
  TermInfo = 'type=sigred:flav=incl:echarge=-1:epolarity=0'
  TheorExpr = 'R'
  NData = 3
  NColumn = 13
  ColumnType = "Flag", 3*"Bin", "Sigma", 7*"Error", "Dummy"
  ColumnName = "binFlag", "Q2", "x", "y", "Sigma", "stat", "my uncor", "ignore",
     "lumi", "calo:A", "beam+", "beam-", "other"
  Percent = 4*true, .false., 2*T
  SystScales(4) = 2.0
&End
&PlotDesc
  PlotN = 1
&End
* a comment
1 100 0.01 0.1 2.0D0 1 2 9 1.5 0.03 1 -3 7
0 200 0.02 0.1 1.0   1 2 9 1.5 0.03 1 -3 7
1 300 0.03 0.1 0.5   2 4 9 1.5 -.01 1 -3 7
"""


def test_every_kind_of_column(tmp_path):
    data = load_text(tmp_path, MADE_UP, "mine.dat")
    assert data["q2"].values.tolist() == [100, 300]
    np.testing.assert_allclose(data["uncorrelated_add"], [0.02, 0.01])
    np.testing.assert_allclose(data["uncorrelated_mult"], [0.04, 0.02])
    assert data["source"].values.tolist() == ["xfitter:lumi", "xfitter:calo", "xfitter:beam"]
    np.testing.assert_allclose(data["correlated"], [[0.06, 0.03, 0.04], [0.015, -0.01, 0.01]])
    assert data["multiplicative"].values.tolist() == [True, False, True]
    assert (data["lepton"][0], data["observable"][0]) == ("e-", "sigma_r")


@pytest.mark.parametrize(("pair", "shift"), [("2 1", 0.5), ("-2 -2", 0), ("-1 3", -2)])
def test_two_sides_give_half_their_difference(tmp_path, pair, shift):
    data = load_text(tmp_path, MADE_UP.replace("1 -3", pair), "mine.dat")
    np.testing.assert_allclose(data["correlated"][:, 2], data["value"] * shift / 100)


def test_force_additive(tmp_path):
    data = load_text(tmp_path, MADE_UP.replace("NData", "ForceAdditive = True\nNData"), "mine.dat")
    assert not data["multiplicative"].any()
    np.testing.assert_allclose(data["uncorrelated_add"], np.hypot([0.02, 0.01], [0.04, 0.02]))


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        ("flav=b", {"observable": "sigma_r_bottom"}),
        ("flav=c:type=F2", {"observable": "F2_charm"}),
        ("A1=2:Z1=1:ratio=0", {"target": "deuteron"}),
        ("A1=56:Z1=26", {"target": "nucleus", "A": 56, "Z": 26}),
        ("theoryunit=1000", {"value": 0.002, "uncorrelated_add": 2e-5}),
    ],
)
def test_settings_are_honoured(tmp_path, new, expected):
    point = load_text(tmp_path, MADE_UP.replace("flav=incl", new), "mine.dat").isel(point=0)
    assert {name: point[name].item() for name in expected} == pytest.approx(expected)


def real(outside_data, name):
    """The measurements, and the file's rows by NumPy."""
    path = outside_data / "xfitter" / name
    rows = path.read_text().rpartition("&E")[2].splitlines()[1:]
    return pf.load(path), np.loadtxt(rows, comments="*")


def test_negative_uncorrelated_errors_add_in_quadrature(outside_data):
    data, rows = real(outside_data, "H1ZEUS_CC_e+p_HERA1.0.dat")
    expected = rows[:, 3] * np.linalg.norm(rows[:, 5:116], axis=1) / 100
    np.testing.assert_allclose(data["uncorrelated_mult"], expected)
    assert (data["observable"][0], data["lepton"][0]) == ("dsigma_dxdq2", "e+")


def test_y_counts_before_a_nominal_energy(outside_data):
    data, rows = real(outside_data, "H1_LowEp_460_575.dat")
    np.testing.assert_allclose(data["y"], rows[:, 2])
    np.testing.assert_allclose(data["uncorrelated_add"], rows[:, 4])
    np.testing.assert_allclose(data["correlated"], rows[:, 7:] * rows[:, [3]] / 100)


def test_a_short_percent_list_goes_on(outside_data):
    data, rows = real(outside_data, "BCDMS_F2p.100gev.dat")
    shifts = data["correlated"].sel(source="xfitter:bcdms_sh")
    np.testing.assert_allclose(shifts, rows[:, 3] * rows[:, 16] / 100)
    assert (data["observable"][0], data["lepton"][0]) == ("sigma_r", "mu-")


def test_charm(outside_data):
    data, rows = real(outside_data, "H1ZEUS_Charm_combined.dat")
    assert set(data["observable"].values) == {"sigma_r_charm"}
    # The file's total leaves out the two procedural errors.
    total = pf.total_error(data.isel(source=slice(42)))
    np.testing.assert_allclose(100 * total / data["value"], rows[:, 6], 1e-3)


def test_charm_is_predicted(outside_data):
    pdfs = pf.load(outside_data / "lhapdf" / "myMSTW2008nlo90cl")
    result = pf.compare(pf.load(outside_data / "xfitter" / "H1ZEUS_Charm_combined.dat"), pdfs)
    high = result["q2"] > 30
    assert np.median((result["value"] / result["prediction"])[high]) == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize(("beam", "lepton"), [("neutrino", "nu"), ("antineutrino", "nubar")])
def test_neutrino_cross_sections_are_divided_by_the_energy(tmp_path, beam, lepton):
    """Made up: 0.5 pb at 100 GeV is 0.5 × 10⁻³⁸ cm²/GeV."""
    text = f"""&Data Reaction = '{beam}+p CC', NData = 1, NColumn = 5, Percent = false
        ColumnType = 3*'Bin', 'Sigma', 'Error', ColumnName = 'x', 'y', 'Q2', 'x-section', 'stat'
        CInfo = 'e charge', 'reduced', 'A1', 'Z1', 'ratio', DataInfo = 1, 0, 56, 26, 0 &End
        0.2 0.5 {2 * 0.938272 * 100 * 0.2 * 0.5} 0.5 0.02"""
    point = load_text(tmp_path, text, "mine.dat").isel(point=0)
    assert [point["value"], point["uncorrelated_add"]] == pytest.approx([0.5, 0.02])
    found = [point[name] for name in ("observable", "process", "lepton", "target", "Z", "A")]
    assert found == ["dsigma_dxdy", "CC", lepton, "nucleus", 26, 56]


def test_a_nuclear_ratio_is_refused(outside_data):
    with pytest.raises(pf.InputError, match="'ratio' is 1"):
        pf.load(outside_data / "xfitter" / "NMC-96_Pb-C-DIS_1996.dat")


def test_the_older_header(tmp_path):
    older = "CInfo = 'sqrt(S)', 'reduced', 'e charge'\nDataInfo = 318., 0., 1.\n!"
    data = load_text(tmp_path, MADE_UP.replace("TermInfo", older), "mine.dat")
    assert (data["lepton"][0], data["observable"][0]) == ("e+", "dsigma_dxdq2")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("NData = 3", "NData = 4", "NData is 4, but there are 3 rows. The file is cut off"),
        (" -.01 1 -3 7", "", "line 22: the table has 13 columns, but this row has 9"),
        ("0.5 ", "nan ", "line 22: column 'Sigma (column 5)' must hold a number"),
        ("300 0.03", "300 3", "line 22: x must lie"),
        ("epolarity=0", "epolarity=0.3", "polarised"),
        ("sigred:flav=incl", "signonred:flav=c", "flav=c is predicted only"),
        ("flav=incl", "ht=1", "cannot honour the setting 'ht'"),
        ("NData", "CInfo = 'pernucleus'\nDataInfo = 1.\nNData", "'pernucleus' is 1."),
        ("NData", "TheoryInfoFile = 'k.dat'\nNData", "the field theoryinfofile"),
        ("NData", "TermSource = 'APPLgrid'\nNData", "TermSource 'APPLgrid'"),
        ('"beam-"', '"other"', "'beam' has only one of its two sides"),
        ('"beam-"', '"lumi"', "two columns give the source 'lumi'"),
        ("TheorExpr = 'R'", "TheorExpr = '2*R'", "one plain term"),
        ("NC e+-p", "pp jets", "'pp jets'"),
        ("calo:A", "calo:O", "a treatment that pdfframe does not have"),
        (", 2*T", "", "Percent has 5 entries for 7 errors"),
        ("NColumn = 13", "", "does not give NColumn"),
        ("TheorExpr = 'R'", "TheorExpr =", "one plain term"),
        ("7*", "999999999*", "too long"),
    ],
)
def test_what_cannot_be_read_rightly_is_refused(tmp_path, old, new, message):
    assert message in refusal(tmp_path, MADE_UP.replace(old, new), "mine.dat")


def test_damage_gives_a_result_or_a_message(tmp_path):
    load_text(tmp_path, MADE_UP, "mine.dat")
    assert_survives_damage(tmp_path / "mine.dat", lambda: pf.load(tmp_path / "mine.dat"), 200)


@pytest.mark.parametrize("covariance", ["t0", "experimental"])
@pytest.mark.parametrize(
    ("files", "entries", "tolerance"),
    [
        (["NCem"], ["hera-nc-em-318"], 1e-6),
        # The factor between d²σ/dxdQ² and the reduced cross section depends on the W mass.
        (["CCep"], ["hera-cc-ep"], 0.05),
        (["NCem", "CCep"], ["hera-nc-em-318", "hera-cc-ep"], 0.05),
    ],
)
def test_hera_files_give_the_catalogs_chi2(outside_data, files, entries, tolerance, covariance):
    pdfs = pf.load(outside_data / "lhapdf" / "myMSTW2008nlo90cl")
    ours = pf.load([outside_data / "xfitter" / f"HERA1+2_{name}-thexp.dat" for name in files])
    chi2 = [
        float(pf.compare(data, pdfs, covariance=covariance)["chi2"])
        for data in (ours, pf.load(entries))
    ]
    assert chi2[0] == pytest.approx(chi2[1], abs=tolerance)

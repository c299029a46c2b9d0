import shutil

import numpy as np
import pytest

import pdfframe as pf
from damage import assert_survives_damage
from typed_tables import load_text, refusal

# Made-up numbers: one variable for each Q², with a gap.
YAML = """\
independent_variables:
- header: {name: X}
  values:
  - {value: 0.01, low: 0.005, high: 0.02}
  - {value: 0.03, low: 0.02, high: 0.05}
dependent_variables:
- header: {name: SIG(reduced)}
  qualifiers:
  - {name: RE, value: E- P --> NUE X}
  - {name: SQRT(S), units: GeV, value: 318}
  - {name: Q**2, units: GEV**2, value: 300}
  values:
  - value: 2
    errors:
    - {symerror: 0.3, label: stat}
    - {symerror: 0.4, label: 'sys,uncor'}
    - {symerror: 2%, label: 'sys,lumi'}
  - value: 1
    errors:
    - {asymerror: {plus: 0.2, minus: -0.1}, label: stat}
    - {symerror: 2%, label: 'sys,lumi'}
- header: {name: SIG(reduced)}
  qualifiers:
  - {name: RE, value: E- P --> NUE X}
  - {name: SQRT(S), units: GeV, value: 318}
  - {name: Q**2, units: GEV**2, value: 1500}
  values:
  - value: '-'
  - value: 0.5
    errors:
    - {symerror: 10%, label: stat}
    - {symerror: 2%, label: 'sys,lumi'}
"""
HEADER = (
    'X,X LOW,X HIGH,SIG(reduced),stat +,stat -,"sys,uncor +","sys,uncor -","sys,lumi +",'
    '"sys,lumi -"'
)
CSV = f"""\
#: name: Table 1
#: description: Made up, for a test
#: RE,,,E- P --> NUE X
#: SQRT(S) [GeV],,,318
#: Q**2 [GEV**2],,,300
{HEADER}
0.01,0.005,0.02,2,0.3,-0.3,0.4,-0.4,2%,-2%
0.03,0.02,0.05,1,0.2,-0.1,,,2%,-2%

#: RE,,,E- P --> NUE X
#: SQRT(S) [GeV],,,318
#: Q**2 [GEV**2],,,1500
{HEADER}
0.01,0.005,0.02,-,,,,,,
0.03,0.02,0.05,0.5,10%,-10%,,,2%,-2%
"""


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("mine.yaml", YAML),
        ("mine.csv", CSV),
        ("mine.csv", "A title\n" + CSV.replace("\n", ",\n")),
        ("mine.csv", CSV.replace(",", ";").replace(".", ",")),
    ],
)
def test_both_formats(tmp_path, name, text):
    data = load_text(tmp_path, text, name)
    np.testing.assert_allclose(data["x"], [0.01, 0.03, 0.03])
    np.testing.assert_allclose(data["q2"], [300, 300, 1500])
    np.testing.assert_allclose(data["y"], data["q2"] / data["x"] / 318**2, rtol=1e-5)
    np.testing.assert_allclose(data["uncorrelated_add"], [0.5, 0.15, 0.05])
    np.testing.assert_allclose(data["correlated"].T, [[0.04, 0.02, 0.01]])
    reaction = [data[name][0] for name in ("observable", "process", "lepton", "target")]
    assert reaction == ["sigma_r", "CC", "e-", "proton"]


def test_a_systematic_that_does_not_say_needs_the_option(tmp_path):
    text = YAML.replace("sys,uncor", "sys,detector")
    assert "correlated between points" in refusal(tmp_path, text, "mine.yaml")
    assert load_text(tmp_path, text, "mine.yaml", systematics="correlated").sizes["source"] == 2


def test_different_variables_must_be_chosen_from(tmp_path):
    text = YAML.replace("SIG(reduced)", "F2", 1).replace("NUE", "E-")
    assert "variable=" in refusal(tmp_path, text, "mine.yaml")
    data = load_text(tmp_path, text, "mine.yaml", variable="f2")
    assert data["process"].values.tolist() == ["EM", "EM"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("mine.yaml", YAML[: YAML.index("  - value: 1")], "X has 2 values, but SIG(reduced) has 1"),
        ("mine.yaml", YAML.replace("0.3,", ".nan,"), "value 1 of SIG(reduced): column 'stat +'"),
        ("mine.yaml", YAML.replace("NUE X", "E- JET X"), "not inclusive DIS"),
        ("mine.yaml", YAML.replace("SQRT(S)", "POL"), "polarised"),
        ("mine.yaml", YAML.replace("value: 0.0", "note: 0.0"), "bin edges but no value"),
        ("mine.yaml", YAML.replace("SQRT(S)", "ABS(ETA)"), "the qualifier 'ABS(ETA) [GeV]'"),
        ("mine.yaml", YAML.replace("E- P", "E- FE"), "the target FE"),
        ("mine.yaml", YAML.replace("SIG(reduced)", "F2(NAME=DIFF)"), "'F2(NAME=DIFF)' is not"),
        ("mine.yaml", YAML.replace("SIG(reduced)", "F2(P)/F2(D)"), "'F2(P)/F2(D)' is not"),
        ("mine.yaml", YAML.replace("GEV**2", "MEV**2"), "the unit of"),
        ("mine.yaml", YAML.replace("318", "300 TO 318"), "needs y"),
        ("mine.yaml", YAML.replace("value: 300", "value: 200 TO 400"), "theories predict points"),
        ("mine.csv", CSV[:-8], "line 15: the header has 10 columns, but this row has 8"),
        ("mine.csv", CSV.replace("\n0.01", "\n#DIV/0!", 1), "line 7: X is '#DIV/0!'"),
    ],
)
def test_mistakes_are_named(tmp_path, name, text, message):
    assert message in refusal(tmp_path, text, name)


@pytest.mark.parametrize(("name", "text"), [("mine.yaml", YAML), ("mine.csv", CSV)])
def test_damage_gives_a_result_or_a_message(tmp_path, name, text):
    load_text(tmp_path, text, name)
    assert_survives_damage(tmp_path / name, lambda: pf.load(tmp_path / name), 150)


@pytest.mark.parametrize(
    ("name", "reaction", "expected"),
    [
        (r"$\sigma_{r,\rm NC}^{-}$", "E- P --> E- X", ["sigma_r", "NC", "e-", "proton"]),
        (r"$\sigma_{red}^{c\bar{c}}$", "E+ P --> E+ X", ["sigma_r_charm", "NC", "e+", "proton"]),
        ("D2(SIG)/DX/DQ**2", "E+ P --> NUEBAR X", ["dsigma_dxdq2", "CC", "e+", "proton"]),
        ("F2(NAME=CHARM)", "MU+ P --> MU+ CQ CQBAR X", ["F2_charm", "EM", "mu+", "proton"]),
        ("F2(R=0)", "MUON DEUT --> MUON X", ["sigma_r", "EM", "", "deuteron"]),
        ("F2(R=0.18)", "E- DEUT --> E- X", ["F2", "EM", "e-", "deuteron"]),
        ("X*F3", "E- P --> E- X", ["xF3", "NC", "e-", "proton"]),
    ],
)
def test_names_of_observables(tmp_path, name, reaction, expected):
    text = YAML.replace("SIG(reduced)", f"'{name}'").replace("E- P --> NUE X", reaction)
    data = load_text(tmp_path, text, "mine.yaml")
    assert [data[key][0] for key in ("observable", "process", "lepton", "target")] == expected


def test_sides_of_an_uncorrelated_error_may_have_any_sign(tmp_path):
    text = CSV.replace("0.3,-0.3,0.4,-0.4", "0.02,-0.04,0,0").replace("0.2,-0.1", "-0.02,0.04")
    np.testing.assert_allclose(load_text(tmp_path, text)["uncorrelated_add"][:2], 0.03)


def test_a_total_of_the_listed_errors_is_not_counted_again(tmp_path):
    text = "#: name: T\n#: RE,E- P --> E- X\n#: X,0.1\nQ**2,F2,stat +,stat -,uncor +,uncor -,"
    text += "total +,total -\n10,0.4,0.03,-0.03,0.04,-0.04,0.05,-0.05\n"
    assert load_text(tmp_path, text)["uncorrelated_add"] == pytest.approx(0.05)
    assert "count twice" in refusal(tmp_path, text.replace("0.05", "0.09"))


def test_a_variable_without_errors_is_a_label_or_kinematics(tmp_path):
    more = "- header: {name: Y}\n  values: [{value: 0.4}, {value: 0.6}]\n"
    data = load_text(
        tmp_path, YAML + more + more.replace("Y", "DELTA_RC").replace("DELTA_", ""), "mine.yaml"
    )
    assert data["y"].values.tolist() == data["RC"].values.tolist() == [0.4, 0.6, 0.6]
    assert "may be errors" in refusal(tmp_path, YAML + more.replace("Y", "delta_X"), "mine.yaml")


def test_a_submission_gives_its_tables_their_reactions(tmp_path):
    (tmp_path / "submission.yaml").write_text(
        "comment: Made up\n---\nname: Table 1\ndata_file: a.yaml\nkeywords:\n"
        "- {name: reactions, values: &r [E+ P --> E+ X]}\n- {name: again, values: *r}\n"
    )
    (tmp_path / "a.yaml").write_text(YAML.replace("  - {name: RE, value: E- P --> NUE X}\n", ""))
    for path in tmp_path, tmp_path / "a.yaml", tmp_path / "submission.yaml":
        assert pf.load(path)["lepton"].values.tolist() == ["e+"] * 3
    (tmp_path / "a.yaml").unlink()
    with pytest.raises(pf.InputError, match=r"lists a\.yaml, which is not there"):
        pf.load(tmp_path)


def real(outside_data, name, **options):
    return pf.load(outside_data / "hepdata" / name, systematics="uncorrelated", **options)


@pytest.mark.parametrize("packing", [None, "zip", "gztar"])
def test_nmc_proton(outside_data, tmp_path, packing):
    source = outside_data / "hepdata"
    path = packing and shutil.make_archive(tmp_path / "nmc-proton", packing, source, "nmc-proton")
    data = real(outside_data, path or "nmc-proton")
    assert (data.sizes["point"], {*data["observable"].values}) == (158, {"F2"})
    point = data.sel(point="nmc-proton:4")
    found = [point[name].item() for name in ("table", "x", "q2", "value", "SIG(L)_SIG(T)")]
    assert found == ["Table 2", 0.008, 0.75, 0.2647, 0.337]
    assert point["uncorrelated_add"] == pytest.approx(np.hypot(0.0033, 0.0078))


def test_bcdms_is_f2_only_where_r_was_not_set_to_zero(outside_data):
    record = real(outside_data, "bcdms-proton")
    assert {*record["table"].values} == {"Table 13", "Table 14"}
    apart = pf.combine([real(outside_data, f"bcdms-proton/Table{n}.csv") for n in (13, 14)])
    for data in record, apart:
        np.testing.assert_allclose(data["correlated"].T, [0.03 * data["value"]])
        assert data["multiplicative"].all()
    with pytest.raises(pf.InputError, match="a cross section needs y"):
        real(outside_data, "bcdms-proton", tables=[2, 3])
    zero = real(outside_data, "bcdms-proton", variable="F2(R=0)", beam_energy=280)
    assert {*zero["observable"].values} == {"sigma_r"}


def test_nmc_ratio_is_the_catalogs(outside_data, world):
    data = real(outside_data, "nmc-ratio")
    ours = world.isel(point=world["observable"].values == "F2d/F2p")
    assert {*data["observable"].values} == {"F2d/F2p"}
    assert np.isin(data["value"], ours["value"].round(4)).all()


def test_a_damaged_archive_is_refused(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "Table1.csv").write_text(CSV)
    for packing in "zip", "gztar":
        path = tmp_path / shutil.make_archive(tmp_path / "HEPData-1", packing, tmp_path / "in")
        assert_survives_damage(path, lambda path=path: pf.load(path), 30)

"""Made-up covariance and correlation matrices, through each reader that takes them."""

import itertools

import numpy as np
import pandas as pd
import pytest
import yaml

import pdfframe as pf
from damage import assert_survives_damage
from typed_tables import load_text, refusal

X, Q2, VALUE = [0.1, 0.2, 0.2], [10.0, 10.0, 30.0], np.array([0.4, 0.3, 0.25])
STAT, SYS = np.array([0.01, 0.02, 0.03]), np.array([0.02, 0.01, 0.015])
RHO = np.array([[1, 0.3, -0.1], [0.3, 1, 0.2], [-0.1, 0.2, 1]])
COV = RHO * np.outer(STAT, STAT)
TABLE = pd.DataFrame({"point": list("abc"), "x": X, "q2": Q2, "F2p": VALUE})
NAMED = pd.DataFrame(COV, list("abc"), list("abc"))


def assert_covariance(data, expected):
    shifts = data["correlated"].values
    own = np.diag(data["uncorrelated_add"].values ** 2 + data["uncorrelated_mult"].values ** 2)
    np.testing.assert_allclose(shifts @ shifts.T + own, expected, atol=1e-14)


@pytest.mark.parametrize("matrix", [COV, COV.tolist(), NAMED, NAMED.loc[list("cab"), list("bac")]])
def test_in_memory(matrix):
    assert_covariance(pf.load(TABLE, covariance=matrix), COV)


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("m.txt", lambda path: np.savetxt(path, COV)),
        ("m.npy", lambda path: np.save(path, COV)),
        ("m.csv", pd.DataFrame(COV).to_csv),
        ("m.csv", lambda path: pd.DataFrame(COV).to_csv(path, index=False, sep=";", decimal=",")),
        ("m.csv", NAMED.iloc[::-1].to_csv),
        ("m.csv", pd.DataFrame(COV, [1, 2, 3], [1, 2, 3]).rename_axis("bin").to_csv),
        ("m.xlsx", NAMED.to_excel),
    ],
)
def test_in_a_file(tmp_path, name, write):
    write(tmp_path / name)
    data = load_text(tmp_path, TABLE.to_csv(index=False), covariance=tmp_path / name)
    assert_covariance(data, COV)


@pytest.mark.parametrize(
    ("errors", "options", "expected"),
    [
        ({"stat": STAT}, {"correlation": RHO}, COV),
        ({"stat": STAT}, {"correlation": 100 * RHO}, COV),
        ({"stat": STAT, "uncor": SYS}, {"covariance": COV}, COV + np.diag(SYS**2)),
        ({"stat": SYS}, {"covariance": COV, "matrix_covers": "other"}, COV + np.diag(SYS**2)),
        (
            {"stat": SYS, "sys": STAT},
            {"correlation": RHO, "matrix_covers": "sys"},
            COV + np.diag(SYS**2),
        ),
        ({}, {"covariance": COV, "normalisation": 2}, COV + 4e-4 * np.outer(VALUE, VALUE)),
    ],
)
def test_a_matrix_takes_the_place_of_the_errors_that_it_covers(errors, options, expected):
    assert_covariance(pf.load(TABLE.assign(**errors), **options), expected)


@pytest.mark.parametrize(
    ("errors", "options", "message"),
    [
        ({}, {"covariance": np.triu(COV)}, "not symmetric"),
        ({}, {"covariance": COV - 2e-4 * (1 - np.eye(3)) * 4}, "not positive definite"),
        ({}, {"covariance": np.outer(STAT, STAT)}, "singular"),
        ({}, {"covariance": COV[:2, :2]}, "is 2 × 2, but The DataFrame has 3 points"),
        ({}, {"correlation": RHO}, "lacks the errors"),
        ({"stat": STAT}, {"correlation": COV}, "1 on the diagonal"),
        ({"stat": SYS}, {"covariance": COV}, "matrix_covers="),
        ({"stat": STAT, "uncor": SYS}, {"correlation": RHO}, "matrix_covers="),
    ],
)
def test_what_is_wrong_or_unclear_is_refused(errors, options, message):
    with pytest.raises(pf.InputError, match=message):
        pf.load(TABLE.assign(**errors), **options)


def test_chi2_is_the_dense_one_after_a_cut(outside_data):
    pdfs = pf.load(outside_data / "lhapdf" / "myMSTW2008nlo90cl")
    result = pf.compare(pf.cut(pf.load(TABLE, covariance=COV), without="b"), pdfs)
    residual = (result["value"] - result["prediction"]).values
    assert result["chi2"] == pytest.approx(residual @ np.linalg.solve(COV[::2, ::2], residual))


XFITTER = """\
&Data Name = 'Mine', Reaction = 'NC e+-p F2', NData = 4, NColumn = 6
  ColumnType = 'Flag', 2*'Bin', 'Sigma', 2*'Error'
  ColumnName = 'flag', 'x', 'Q2', 'F2', {}
  Percent = 2*false
&End
0 0.5 10 0.1 0.01 0.01
""" + "\n".join(f"1 {' '.join(map(str, row))}" for row in zip(X, Q2, VALUE, STAT, SYS, strict=True))
CORR = """\
&StatCorr Name1 = 'Mine', Name2 = 'Mine', NIdColumns1 = 2, NIdColumns2 = 2
  IdColumns1 = 'x', 'Q2', IdColumns2 = 'x', 'Q2', MatrixType = '{}'
"""
PAIRS = list(itertools.combinations_with_replacement(range(3), 2))


def corr_file(kind, matrix, as_table):
    if as_table:
        rows = np.block([[np.zeros((2, 2)), np.array([X, Q2])], [np.transpose([X, Q2]), matrix]])
        size = "MatrixFormatIsTable = true, NBins1 = 3, NBins2 = 3"
    else:
        rows = [[X[i], Q2[i], X[j], Q2[j], matrix[i, j]] for i, j in PAIRS] + [
            [0.5, 10, 0.1, 10, 0]
        ]
        size = "NCorr = 7"
    return CORR.format(kind) + f"{size}\n&End\n" + "\n".join(" ".join(map(str, r)) for r in rows)


@pytest.mark.parametrize("as_table", [False, True])
@pytest.mark.parametrize(
    ("names", "kind", "matrix", "expected"),
    [
        ("'stat', 'uncor'", "Statistical correlations", RHO, COV + np.diag(SYS**2)),
        ("'uncor', 'stat'", "Systematic correlations", RHO, COV + np.diag(SYS**2)),
        ("'ignore', 'stat'", "Systematic covariance matrix", COV, COV + np.diag(SYS**2)),
        ("'ignore', 'lumi'", "Full covariance matrix", COV, COV + np.outer(SYS, SYS)),
        (
            "'stat', 'uncor'",
            "Full correlation matrix",
            RHO,
            RHO * np.outer(*[np.hypot(STAT, SYS)] * 2),
        ),
    ],
)
def test_xfitter(tmp_path, names, kind, matrix, expected, as_table):
    (tmp_path / "mine.corr").write_text(corr_file(kind, matrix, as_table))
    data = load_text(tmp_path, XFITTER.format(names), "mine.dat")
    assert_covariance(data, expected)
    assert data["multiplicative"].all() == (kind == "Systematic correlations")


def test_a_study_notices_a_new_matrix_beside_its_data(tmp_path):
    (tmp_path / "mine.dat").write_text(XFITTER.format("'stat', 'ignore'"))
    (tmp_path / "study.yaml").write_text("steps:\n  data: {do: load, using: mine.dat}\n")
    study = pf.Study.open(tmp_path / "study.yaml")
    assert_covariance(study["data"], np.diag(STAT**2))
    (tmp_path / "mine.corr").write_text(corr_file("Statistical correlations", RHO, False))
    assert_covariance(study["data"], COV)


@pytest.mark.parametrize("name", ["mine.cov", "correlations.dat"])
def test_xfitter_matrices_go_by_their_content(tmp_path, name):
    (tmp_path / name).write_text(corr_file("Statistical correlations", RHO, False))
    assert_covariance(load_text(tmp_path, XFITTER.format("'stat', 'ignore'"), "mine.dat"), COV)


def test_xfitter_matrices_are_matched_to_the_points_in_use(tmp_path):
    text, file = XFITTER.format("'stat', 'ignore'"), tmp_path / "mine.corr"
    file.write_text(corr_file("Statistical correlations", RHO, True))
    assert_covariance(load_text(tmp_path, text.replace("0 0.5", "0 0.1"), "mine.dat"), COV)
    fewer = text.replace("NData = 4", "NData = 3").rpartition("\n")[0]
    assert_covariance(load_text(tmp_path, fewer, "mine.dat"), COV[:2, :2])
    assert "no point of" in refusal(tmp_path, text.replace("30.0", "31.0"), "mine.dat")
    assert "do not tell points apart" in refusal(tmp_path, text.replace("30.0", "10"), "mine.dat")
    file.write_text("")
    with pytest.raises(pf.InputError, match=r"mine\.corr has no &StatCorr"):
        pf.load(tmp_path / "mine.dat")


def test_xfitter_files_can_be_named_or_left_out(tmp_path):
    text, file = XFITTER.format("'stat', 'ignore'"), tmp_path / "mine.corr"
    file.write_text(corr_file("Statistical correlations", RHO, False))
    assert_covariance(load_text(tmp_path, text, "mine.dat", covariance=[]), np.diag(STAT**2))
    assert_covariance(load_text(tmp_path, text, "mine.dat", covariance=file), COV)
    assert_covariance(load_text(tmp_path, text, "mine.dat", covariance=COV), COV)
    assert_survives_damage(file, lambda: pf.load(tmp_path / "mine.dat", covariance=[file]))
    file.write_text(file.read_text().replace("Name2 = 'Mine'", "Name2 = 'Other'"))
    with pytest.raises(pf.InputError, match="between two sets"):
        pf.load(tmp_path / "mine.dat")


def column(name, values, **more):
    return {"header": {"name": name}, "values": [{"value": float(v)} for v in values], **more}


def record(folder, *others, errors=("stat", "sys,uncor"), name="F2"):
    """A table of F2, and others of a description, independent and dependent variables."""
    f2 = column(name, VALUE, qualifiers=[{"name": "RE", "value": "E- P --> E- X"}])
    for entry, *sizes in zip(f2["values"], STAT.tolist(), SYS.tolist(), strict=True):
        labelled = zip(sizes, errors, strict=False)
        entry["errors"] = [{"symerror": size, "label": label} for size, label in labelled]
    entries = []
    for n, table in enumerate([("", [column("X", X), column("Q**2", Q2)], [f2]), *others], 1):
        entries.append({"name": f"Table {n}", "data_file": f"{n}.yaml", "description": table[0]})
        content = {"independent_variables": table[1], "dependent_variables": table[2]}
        (folder / f"{n}.yaml").write_text(yaml.dump(content))
    (folder / "submission.yaml").write_text(yaml.dump_all(entries))
    return folder


I, J = np.transpose(PAIRS[::-1])  # noqa: E741
BY_NUMBER = [column("Bin", I + 1), column("Bin", J + 1)]
IN_LATEX = [column("Bin", []) | {"values": [{"value": f"${n}$"} for n in k]} for k in (I, J)]
BY_BINS = [column(n, np.array(v)[k]) for k in (I, J) for n, v in (("X", X), ("Q**2", Q2))]


@pytest.mark.parametrize(
    ("description", "independents", "dependents"),
    [
        ("Statistical correlations of Table 1", BY_NUMBER, [column("Correlation", RHO[I, J])]),
        ("Statistical correlations", BY_BINS, [column("Correlation [%]", 100 * RHO[I, J])]),
        ("", [BY_BINS[n] for n in (0, 2, 1, 3)], [column("Covariance", COV[I, J])]),
        ("Statistical covariance", IN_LATEX, [column("", COV[I, J])]),
        ("", BY_NUMBER, [column("", COV[I, J], qualifiers=[{"name": "", "value": "COVARIANCE"}])]),
        (
            "Statistical covariance",
            [column("Bin", [1, 2, 3])],
            [column(f"Bin {n}", COV[n]) for n in range(3)],
        ),
    ],
)
def test_hepdata(tmp_path, description, independents, dependents):
    data = pf.load(record(tmp_path, (description, independents, dependents)))
    assert_covariance(data, COV + np.diag(SYS**2))


@pytest.mark.parametrize(
    ("description", "independents", "message"),
    [
        ("Correlations", BY_NUMBER, "matrix_covers="),
        ("Correlations, without the statistical ones", BY_NUMBER, "matrix_covers="),
        ("Statistical correlations", [column("X", np.array(X)[k]) for k in (I, J)], "single out"),
    ],
)
def test_hepdata_matrices_are_not_guessed_at(tmp_path, description, independents, message):
    record(tmp_path, (description, independents, [column("Correlation", RHO[I, J])]))
    with pytest.raises(pf.InputError, match=message):
        pf.load(tmp_path)
    assert_covariance(pf.load(tmp_path, tables=[1]), np.diag(STAT**2 + SYS**2))


def test_a_hepdata_matrix_without_a_name_in_csv(tmp_path):
    points = "".join(f"{x},{q2},{f2}\n" for x, q2, f2 in zip(X, Q2, VALUE, strict=True))
    (tmp_path / "1.csv").write_text(f"#: name: Table 1\n#: RE,E- P --> E- X\nX,Q**2,F2\n{points}")
    rows = "".join(f"{i},{j},{COV[i, j]}\n" for i, j in PAIRS)
    (tmp_path / "2.csv").write_text(f"#: name: Table 2\n#: ,,COVARIANCE MATRIX\nBin,Bin,\n{rows}")
    assert_covariance(pf.load(tmp_path), COV)
    (tmp_path / "2.csv").write_text("")
    with pytest.raises(pf.InputError, match=r"2\.csv is empty"):
        pf.load(tmp_path)


def entries(description, matrix):
    return description, BY_NUMBER, [column("", matrix[I, J])]


OF_STAT = entries("Statistical covariance of Table 1", COV)
OF_SYS = entries("Systematic covariance of Table 1", np.diag(SYS**2))
OF_BOTH = entries("Full covariance of Table 1", COV + np.diag(SYS**2))


@pytest.mark.parametrize(
    ("others", "options", "message"),
    [
        ([entries("Statistical covariance", 1e6 * COV)], {}, r"gives 1e\+03 times the errors"),
        ([entries("Covariance, in units of 10$^{-6}$", COV)], {"errors": ()}, "scaled"),
        ([entries("Covariance in ab^2", COV)], {"name": "D2SIG/DX/DQ2 [FB/GEV**2]"}, "unit"),
        ([entries("Statistical correlations", RHO), OF_BOTH], {}, "count twice"),
        ([OF_STAT, OF_SYS, OF_BOTH], {"errors": ()}, "count twice"),
        ([OF_STAT], {"errors": ["total"]}, "matrix_covers="),
        ([("Systematic uncertainties", BY_NUMBER, [column("UP", I)])], {}, "errors apart"),
    ],
)
def test_hepdata_errors_are_not_lost_scaled_or_doubled(tmp_path, others, options, message):
    with pytest.raises(pf.InputError, match=message):
        pf.load(record(tmp_path, *others, **options))


@pytest.mark.parametrize(
    "options",
    [
        {"tables": [1, 2, 3]},
        {"tables": [1, 4]},
        {"tables": [1], "covariance": COV + np.diag(SYS**2)},
    ],
)
def test_hepdata_matrices_can_be_chosen(tmp_path, options):
    record(tmp_path, OF_STAT, OF_SYS, OF_BOTH, errors=())
    assert_covariance(pf.load(tmp_path, **options), COV + np.diag(SYS**2))


def test_a_study_notices_a_changed_submission_beside_its_table(tmp_path):
    submission = record(tmp_path) / "submission.yaml"
    (tmp_path / "study.yaml").write_text("steps:\n  data: {do: load, using: 1.yaml}\n")
    study = pf.Study.open(tmp_path / "study.yaml")
    assert set(study["data"]["table"].values) == {"Table 1"}
    submission.write_text(submission.read_text().replace("Table 1", "Table 1b"))
    assert set(study["data"]["table"].values) == {"Table 1b"}

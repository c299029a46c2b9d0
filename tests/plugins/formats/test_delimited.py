import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pdfframe as pf
from damage import assert_survives_damage
from pdfframe_formats import text as text_files
from pdfframe_formats.sheets import cells, delimited, sheet
from typed_tables import CLEAN, assert_clean, load_text, refusal

HEADER, _, BODY = CLEAN.partition("\n")


def decimal_commas(separator):
    return CLEAN.replace(",", separator).replace(".", ",")


SAVED = {
    "clean": CLEAN,
    "byte order mark": "\ufeff" + CLEAN,
    "windows lines": CLEAN.replace("\n", "\r\n"),
    "old mac lines": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "blanks": CLEAN.replace(",", "   ").replace("Q2", "Q2 [GeV^2]"),
    "blanks and tabs": CLEAN.replace(",", " \t\t", 11).replace(",", " "),
    "padded": CLEAN.replace(",", " , "),
    "quoted": re.sub(r"[^,\n]+", r'"\g<0>"', CLEAN),
    "quoted after a blank": re.sub(r"[^,\n]+", r'"\g<0>"', CLEAN).replace(",", ", "),
    "decimal commas": decimal_commas(";"),
    "decimal commas between blanks": decimal_commas(" "),
    "decimal commas and thousands": decimal_commas(";").replace("3000", "3.000"),
    "thousands": CLEAN.replace("3000", '"3,000"').replace("1250.5", "1\u202f250.5"),
    "minus sign": CLEAN.replace("-", "−"),
    "fortran exponent": CLEAN.replace("0.012", "1.2D-02"),
    "percent in cells": CLEAN.replace("norm %", "norm").replace(",2\n", ",2%\n"),
    "title": "Made up F2,,,,,,,\nRun,2024,,,,,,\n,,,,,,,\n" + CLEAN,
    "group names above": ",,Result,,Errors,,,\n" + CLEAN,
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "comments and gaps": f'# 5" of notes\n\n{HEADER}\n\n# first, second\n{BODY},,,,,,,\n#end\n',
    "commented header": "# " + CLEAN.replace(",", " "),
    "ruled comment": f"# Norm 2 % or so\n# {HEADER}\n# -------\n{BODY}",
    "markdown": re.sub(r"(?m)^(.+)$", r"|\1|", f"{HEADER}\n{'---,' * 7}---\n{BODY}").replace(
        ",", "|"
    ),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "plus or minus": CLEAN.replace("0.012", "±0.012").replace("0.011", "+/- 0.011"),
    "momentum unit": CLEAN.replace("Q2", "Q2 (GeV/c)^2"),
    "momentum unit between blanks": CLEAN.replace(",", " ").replace("Q2", "Q2 (GeV/c)²"),
    "repeated header": CLEAN.replace("\n0.1,", f"\n{HEADER}\n0.1,"),
    "upper case": CLEAN.upper(),
    "latex": "$x$,$Q^{2}$ (GeV$^2$),$F_2$,Target,Stat. error,uncorrelated (%),sys 1,Norm. [%]\n"
    + BODY,
}


@pytest.mark.parametrize("form", SAVED)
def test_files_as_people_save_them_give_the_same_numbers(tmp_path, form):
    assert_clean(load_text(tmp_path, SAVED[form]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN[:-12], r"line 5: the table has 8 columns, but this row has 6.*cut off"),
        (CLEAN.replace("0.621", "0,621"), r"line 3: the table has 8 columns, but this row has 9"),
        (CLEAN.replace("deuteron", '"deuteron', 1), r"line 4: a quotation mark is not closed"),
        (CLEAN.replace("0.01,", "#DIV/0!,"), r"line 2: '#DIV/0!' may be a cell"),
        (f"{HEADER}\n-,GeV2,-,,-,%,-,%\n{BODY}", r"line 2: column 'F2' must hold a number"),
        (CLEAN + CLEAN, r"line 7: this row repeats .*line 2"),
        (f"{CLEAN}# {CLEAN.replace('F2', 'FL')}", r"line 6: .* header of another table"),
        ("1.5,nan\n2.5,3.5\n4.5,1.5\n", r"line 1: "),
        (CLEAN.replace(",sys1", ""), r"line 1: the header has 7 names, but the rows have 8"),
        (CLEAN.replace("sys1", "stat"), r"two columns are named 'stat'"),
        (CLEAN.replace("sys1", ""), r"column 7 has cells but no name"),
        ("a;b\n1,234;5\n2,500;6\n", r"line 2: the comma of '1,234'.*decimal="),
        ("a;b\n1,5;2,5\n0.5;3,5\n", r"line 3: .*with a decimal comma, but it is '0.5'"),
        ("cat,1.5,2.5\ndog,2.5,1.0\n", r"line 1: this may be a header or data"),
        (HEADER, r"no row of numbers"),
        ("\n\n", r"is empty"),
    ],
)
def test_what_is_broken_or_ambiguous_is_named(tmp_path, text, message):
    assert re.search(message, refusal(tmp_path, text))


def test_options_settle_what_is_ambiguous(tmp_path):
    text = "a;b\n1,234;5\n2,500;6\n"
    assert load_text(tmp_path, text, decimal=",")["features"][0, 0] == 1.234
    assert load_text(tmp_path, text, decimal=".")["features"][0, 0] == 1234
    assert load_text(tmp_path, "cat,1.5,2.5\ndog,2.5,1\n", header=False).sizes["point"] == 2


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("1.5 2.5\n3.5 4.5\n", ["column 1", "column 2"]),
        (",0,1\n0,1.5,2.5\n1,3.5,4.5\n", ["0", "1"]),
        ("land,2020,2021\nA,1.5,2.5\nB,3.5,4.5\n", ["2020", "2021"]),
    ],
)
def test_a_header_may_be_absent_or_numeric(tmp_path, text, names):
    data = load_text(tmp_path, text)
    assert data["features"].values.tolist() == [[1.5, 2.5], [3.5, 4.5]]
    assert data["feature"].values.tolist() == names


def test_line_numbers_count_the_lines_within_a_cell(tmp_path):
    text = 'note,a\n"two\n\nparts",1\nplain,2\n'
    assert load_text(tmp_path, text)["note"].values.tolist() == ["two\n\nparts", "plain"]
    assert "line 6" in refusal(tmp_path, text + "bad,x\n")


def test_a_column_may_change_its_type_far_down(tmp_path):
    text = "a,run\n" + "1,7\n" * 300 + "2.5,7\n" * 50
    data = load_text(tmp_path, text + "3,7b\n")
    assert data["features"].values[:, 0].tolist() == [1] * 300 + [2.5] * 50 + [3]
    assert data["run"].values.tolist() == ["7"] * 350 + ["7b"]
    assert "line 352: column 'a'" in refusal(tmp_path, text + "oops,7\n")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8"])
def test_the_encodings_of_excel(tmp_path, encoding):
    lines = CLEAN.replace("Q2", "Q²").replace("0.012", "±0.012").splitlines()
    notes = ["note", "µ’s", "Adélie", "5 €", "Ã"]
    (tmp_path / "mine.csv").write_text(
        "\r\n".join(map(",".join, zip(lines, notes, strict=True))), encoding
    )
    data = pf.load(tmp_path / "mine.csv")
    assert_clean(data)
    assert data["note"].values.tolist() == notes[1:]


def test_what_is_not_text_is_refused(tmp_path):
    assert "is not text" in refusal(tmp_path, "a,b\n1,\0\n")


def test_limits(tmp_path, monkeypatch):
    assert "20,000 columns" in refusal(tmp_path, "1," * 20_000 + "1\n")
    assert "bytes a line" in refusal(tmp_path, "a\n" + "1" * 1_000_001)
    monkeypatch.setattr(sheet, "MAX_CELLS", 31)
    assert "31 cells" in refusal(tmp_path, CLEAN)
    monkeypatch.setattr(text_files, "MAX_TEXT_BYTES", 100)
    assert "100 bytes" in refusal(tmp_path, CLEAN)


def test_damage_gives_a_result_or_a_message(tmp_path):
    load_text(tmp_path, CLEAN)
    assert_survives_damage(tmp_path / "mine.csv", lambda: pf.load(tmp_path / "mine.csv"), 200)


FINITE = st.floats(allow_nan=False, allow_infinity=False)


@settings(derandomize=True, deadline=None, max_examples=80, database=None)
@given(
    st.lists(st.tuples(FINITE, FINITE), min_size=1, max_size=5),
    st.sampled_from([(",", "."), (";", "."), ("\t", "."), (" ", "."), (";", ","), ("\t", ",")]),
)
def test_any_numbers_are_read_exactly(tmp_path_factory, rows, marks):
    separator, decimal = marks
    rows = [*rows, (0.5, 0.25)]
    lines = [separator.join(map(str, row)).replace(".", decimal) for row in [("a", "b"), *rows]]
    data = load_text(tmp_path_factory.getbasetemp(), "\n".join(lines))
    np.testing.assert_array_equal(data["features"], rows)


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.text('xq2a 01.5,;\t"#%-e\n\n', max_size=50))
def test_any_text_gives_a_dataset_or_a_message(tmp_path_factory, text):
    try:
        data = load_text(tmp_path_factory.getbasetemp(), text)
    except pf.InputError as error:
        assert "mine.csv" in str(error)
    else:
        assert data.sizes["point"] <= text.count("\n") + 1


@pytest.mark.parametrize("cell", ["31.01.2024", "1_000", "1,23,4", "e5", "1e", ".", "0x10"])
def test_near_numbers_are_not_numbers(cell):
    assert not cells.is_number(cell)


LARGE = {
    "regular": (lambda text: text, None),
    "title and windows lines": (lambda text: ("Title\n\n" + text).replace("\n", "\r\n"), None),
    "decimal commas": (lambda text: text.replace(",", ";").replace(".", ","), None),
    "comment like a row": (lambda text: text + "# note,1.5,2\n", None),
    "header again": (lambda text: text.replace("g0,600.5", "name,a,b\ng0,600.5"), None),
    "gap and slip": (lambda text: text.replace("g0,600.5", "\n\ng0,inf"), "line 604: column 'a'"),
    "cut off": (lambda text: text[:-6], "line 1001: the table has 3 columns"),
}


@pytest.mark.parametrize("form", LARGE)
def test_a_large_file_reads_as_a_small_one(tmp_path, form):
    change, message = LARGE[form]
    rows = (f"g{n % 3},{n}.5,{' ' * 1100 * (n < 999)}{n}\n" for n in range(1000))
    text = change("name,a,b\n" + "".join(rows))
    if message:
        assert message in refusal(tmp_path, text)
    else:
        data = load_text(tmp_path, text)
        assert data["features"].values.tolist() == [[n + 0.5, n] for n in range(1000)]
        assert data["name"].values.tolist() == [f"g{n % 3}" for n in range(1000)]


ODD_CELLS = ["007", "1e3", "2", "", " 3 ", "+4", "nan", "inf", "1,5", '"x"', "5%", "9" * 20, "# c"]


@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(
    st.sampled_from(ODD_CELLS),
    st.tuples(st.sampled_from([0, 20, 110]), st.integers(0, 2)),
    st.sampled_from([(",", "."), (";", ","), ("\t", ".")]),
    st.sampled_from(["utf-8", "utf-8-sig", "cp1252"]),
)
def test_size_does_not_change_a_result(tmp_path_factory, cell, place, marks, encoding):
    rows = [[str(n), f"{n}{marks[1]}5", f"µ{n % 3}"] for n in range(120)]
    rows[place[0]][place[1]] = cell
    path = tmp_path_factory.getbasetemp() / "any_size.csv"
    path.write_text("\n".join(map(marks[0].join, [["id", "a", "name"], *rows])), encoding)

    def result():
        try:
            return str(pf.load(path).to_dict())
        except pf.InputError as error:
            return str(error)

    small = result()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "MAX_LINE_BYTES", 100)
        patch.setattr(delimited, "HEAD_LINES", 52)
        assert result() == small

import zipfile
from pathlib import Path

import openpyxl
import pytest

import pdfframe as pf
from typed_tables import CLEAN, assert_clean

SAVED = Path(__file__).with_name("libreoffice")


def typed(cell):
    try:
        return float(cell)
    except ValueError:
        return cell


@pytest.fixture
def book():
    """Made-up measurements under a title, off the corner, after a sheet of notes."""
    book = openpyxl.Workbook()
    book.active.append(["Notes on the data"])
    page = book.create_sheet("Data")
    page.append(["Made up F2"])
    page.append([])
    for line in CLEAN.splitlines():
        page.append([None, *map(typed, line.split(","))])
    return book


def load(book, folder, **options):
    book.save(folder / "mine.xlsx")
    return pf.load(folder / "mine.xlsx", **options)


def test_the_table_is_found(book, tmp_path):
    assert_clean(load(book, tmp_path))


@pytest.mark.parametrize("header", ["norm", "norm %"])
def test_a_cell_shown_in_percent_means_what_it_shows(book, tmp_path, header):
    book["Data"]["I3"] = header
    for (cell,) in book["Data"]["I4:I7"]:
        cell.value, cell.number_format = 0.02, "0.0%"
    assert_clean(load(book, tmp_path))


@pytest.mark.parametrize("content", [None, "=1/2", "#DIV/0!"])
def test_a_cell_without_a_number_is_named(book, tmp_path, content):
    book["Data"]["F5"] = content
    with pytest.raises(pf.InputError, match=r"mine.xlsx, sheet Data, row 5: column 'stat'"):
        load(book, tmp_path)


def test_an_error_in_the_first_cell_of_a_row_is_no_comment(book, tmp_path):
    book["Data"]["B5"] = "#DIV/0!"
    with pytest.raises(pf.InputError, match="row 5: '#DIV/0!'"):
        load(book, tmp_path)


def test_one_of_several_tables_must_be_chosen(book, tmp_path):
    book.copy_worksheet(book["Data"]).title = "More"
    for (cell,) in book["More"]["D4:D7"]:
        cell.value += 0.01
    with pytest.raises(pf.InputError, match="sheet=: 'Data', 'More'"):
        load(book, tmp_path)
    both = pf.combine([load(book, tmp_path, sheet=name) for name in ("data", "More")])
    assert (both.sizes["point"], both.sizes["source"]) == (8, 4)


def test_a_cut_off_file_is_refused(book, tmp_path):
    path = tmp_path / "mine.xlsx"
    book.save(path)
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(pf.InputError, match=r"mine\.xlsx is cut off"):
        pf.load(path)


def test_a_small_file_that_unpacks_to_too_much_is_refused(book, tmp_path):
    path = tmp_path / "mine.xlsx"
    book.save(path)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/padding.xml", bytes(100_000_001))
    with pytest.raises(pf.InputError, match="100,000,000 bytes unpacked"):
        pf.load(path)


def test_cells_far_apart_are_refused(book, tmp_path):
    book["Data"]["XFD2000"] = 1
    with pytest.raises(pf.InputError, match="3,000,000 cells"):
        load(book, tmp_path)


@pytest.mark.parametrize(
    "name", ["book.ods", "book.xlsx", "english.csv", "german.csv", "utf16.txt"]
)
def test_files_saved_by_libreoffice(name):
    """Made-up numbers with a formula, a comment, percentages and thousands, from version 7.4."""
    data = pf.load(SAVED / name)
    assert_clean(data)
    assert data["note"].values.tolist() == ["µ", "a; b", '5" cell', "end"]


def test_an_error_cell_in_an_ods_file_is_named(tmp_path):
    content = zipfile.ZipFile(SAVED / "book.ods").read("content.xml").decode()
    with zipfile.ZipFile(tmp_path / "mine.ods", "w") as archive:
        archive.writestr("content.xml", content.replace(">0.621<", ">#DIV/0!<"))
    with pytest.raises(pf.InputError, match="sheet Data, row 5: column 'F2'"):
        pf.load(tmp_path / "mine.ods")

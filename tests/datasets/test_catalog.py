import os
import types

import pytest

import pdfframe as pf

#: Made-up measurements.
ROWS = "x,Q2,F2,stat\n0.1,10,0.41,0.01\n0.2,20,0.33,0.01\n"
CATALOG = """
datasets:
  mine:
    kind: measurements
    citation: Made up
    path: data/mine.csv
    options: {target: proton}
  both: {combine: [mine, slac-p]}
  with-a-file: {combine: [data/mine.csv], options: {target: deuteron}}
studies:
  mine.v2: study.yaml
"""

pytestmark = pytest.mark.usefixtures("own_registry")


@pytest.fixture
def file(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "mine.csv").write_text(ROWS)
    (tmp_path / "study.yaml").write_text("steps: {data: {do: load, using: both}}")
    (tmp_path / "catalog.yaml").write_text(CATALOG)
    return tmp_path / "catalog.yaml"


@pytest.mark.parametrize("way", ["path", "variable", "plugin"])
def test_a_users_catalog_combines_with_ours(file, monkeypatch, way):
    if way == "path":
        pf.register(file), pf.register(str(file))
    elif way == "variable":
        monkeypatch.setenv("PDFFRAME_CATALOGS", f"{os.pathsep}{file}")
    else:
        pf.register(types.SimpleNamespace(pdfframe_catalogs=pf.hookimpl(lambda: [file])))
    both = pf.Study.open("mine.v2")["data"]
    assert both.sizes["point"] == 2 + 211
    assert both["value"].values[:2].tolist() == [0.41, 0.33]
    assert pf.load("mine").attrs["citation"] == "Made up"
    assert pf.load("with-a-file")["target"].values.tolist() == ["deuteron"] * 2


def test_changes_to_a_catalog_and_to_its_files_are_seen(file):
    pf.register(file)
    study = pf.Study.open("mine.v2")
    assert study["data"]["value"][0] == 0.41
    (file.parent / "data" / "mine.csv").write_text(ROWS.replace("0.41", "0.415"))
    assert study["data"]["value"][0] == 0.415
    file.write_text(CATALOG.replace("proton", "deuteron"))
    assert study["data"]["target"][0] == "deuteron"


def test_a_catalog_as_windows_saves_it_and_with_capitals(file):
    text = CATALOG.replace("path:", "Path:").replace("measurements", "Measurements")
    file.write_text(text, encoding="utf-8-sig", newline="\r\n")
    pf.register(file)
    assert pf.load("mine").sizes["point"] == 2


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("{pth: a}", "entry bad: Unknown field 'pth'. Did you mean 'path'"),
        ("a.csv", "entry bad must be a mapping"),
        ("{path: a, Path: b}", "'path' is given twice"),
        ("{description: a}", "exactly one of path, installed and combine"),
        ("{path: a, citation: 1506.06040}", "add quotes"),
        ("{combine: 'a, b'}", r"write \[a, b\]"),
        ("{path: a, kind: measurement}", "Did you mean 'measurements'"),
        ("{path: a, options: {1: 2}}", "names of options"),
        ("{installed: a}", "needs a reader"),
        ("{path: a, url: b}", "needs a path and a sha256"),
        ("{path: a, sha256: abc}", "not a SHA-256"),
        (f"{{path: ../a, url: b, sha256: {'a' * 64}}}", "outside the cache"),
        (f"{{path: ~/a, url: b, sha256: {'a' * 64}}}", "outside the cache"),
    ],
)
def test_a_faulty_entry_is_refused(file, entry, message):
    file.write_text(f"datasets: {{bad: {entry}}}")
    with pytest.raises(pf.InputError, match=message) as caught:
        pf.register(file)
    assert file.name in str(caught.value)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("{combine: [bad, bad]}", "combines itself"),
        ("{combine: [hrea]}", "Did you mean 'hera'"),
        (f"{{combine: [{'dis-world,' * 80}]}}", "more than 1,000 datasets"),
        ("{path: absent.csv}", "absent.csv was not found"),
        ("{path: data/mine.csv, reader: nnpdf}", "does not read files"),
        ("{installed: a, reader: netcdf}", "has no installed"),
        ("{combine: [slac], kind: pdfs}", "of kind pdfs, but it was read as measurements"),
    ],
    ids=range(7),
)
def test_an_entry_that_cannot_be_loaded_says_why(file, entry, message):
    file.write_text(f"datasets: {{bad: {entry}}}")
    pf.register(file)
    with pytest.raises(pf.InputError, match=message):
        pf.load("bad")


def test_one_of_our_names_cannot_be_taken(file, monkeypatch):
    file.write_text(CATALOG.replace("both:", "slac:"))
    with pytest.raises(pf.InputError, match="another catalog has an entry named 'slac'"):
        pf.register(file)
    monkeypatch.setenv("PDFFRAME_CATALOGS", str(file))
    with pytest.warns(pf.PluginWarning, match="named 'slac'"):
        assert pf.load("slac").sizes["point"] == 422
    file.write_text(CATALOG)
    assert "mine" in pf.catalog().entries
    assert not pf.registry().broken


def test_a_file_named_like_an_entry_is_not_guessed_at(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hera").write_text(ROWS)
    with pytest.raises(pf.InputError, match="both a catalog entry and a file"):
        pf.load("hera")


def test_our_catalogs_are_whole():
    known = pf.catalog()
    for entry in known.entries.values():
        assert entry.description and entry.kind and entry.citation, entry.name
        assert set(entry.combine) <= known.entries.keys()
    for name in known.studies:
        pf.Study.open(name).check()


def test_a_catalog_shows_its_names_and_no_more():
    datasets, studies = repr(pf.catalog()).splitlines()
    assert datasets.removeprefix("Datasets: ").split(", ") == list(pf.catalog().entries)
    assert "workbench" in studies

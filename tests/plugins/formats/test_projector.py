import numpy as np
import pytest

import pdfframe as pf
from damage import assert_survives_damage
from pdfframe_formats.tables.projector import ProjectorReader


def made_up(**labels):
    values = np.random.default_rng(0).normal(size=(3, 4))
    coords = {"point": ["a:1", "a:2", "b:1"], **{k: ("point", v) for k, v in labels.items()}}
    return pf.make("table", {"features": (("point", "feature"), values)}, coords)


def pair(folder, vectors, metadata):
    (folder / "vecs.tsv").write_bytes(vectors.encode())
    (folder / "meta.tsv").write_bytes(metadata.encode())
    return folder / "vecs.tsv"


@pytest.mark.parametrize("name", ["out.tsv", "folder"])
def test_round_trip(tmp_path, name):
    table = made_up(x=[0.5, np.nan, 1e-7], id=["101", "101", "504"], note=["a\tb", "", 'é\n"'])
    copy = pf.load(pf.save(table, tmp_path / name, format="projector"))
    for variable in "features", "point", "x", "id":
        np.testing.assert_array_equal(copy[variable], table[variable])
    assert copy["note"].values.tolist() == ["a b", "", 'é "']


def test_only_several_columns_have_a_header(tmp_path):
    one = pf.save(made_up(), tmp_path / "one.tsv", format="projector")
    pf.save(made_up(group=list("ppq")), tmp_path / "two.tsv", format="projector")
    assert (tmp_path / "one_metadata.tsv").read_text() == "a:1\na:2\nb:1\n"
    assert (tmp_path / "two_metadata.tsv").read_text() == "point\tgroup\na:1\tp\na:2\tp\nb:1\tq\n"
    assert pf.load(one)["point"].values.tolist() == ["a:1", "a:2", "b:1"]


def test_counts_that_disagree(tmp_path):
    with pytest.raises(pf.InputError, match=r"20 vectors, but meta\.tsv has 19 labels"):
        pf.load(pair(tmp_path, "1\t2\n" * 20, "p\n" * 19))


def test_a_pair_saved_on_windows(tmp_path):
    table = pf.load(
        pair(tmp_path, "\ufeff1\t2\t\r\n\r\n3\t4\t\r\n", "\ufeffa\tb\r\np\tq\r\n\t\r\nr\ts")
    )
    assert table["features"].values.tolist() == [[1, 2], [3, 4]]
    assert table["a"].values.tolist() == ["p", "r"]


def test_quotes_and_a_trailing_tab(tmp_path):
    table = pf.load(pair(tmp_path, '"1"\t"2"\n', '"a"\t"b"\t\n"p ""q"""\t0.5\t\n'))
    assert {name: table[name].item() for name in pf.labels(table)} == {"a": 'p "q"', "b": 0.5}


@pytest.mark.parametrize("first", ["#DIV/0!\t2", "a\tb"])
def test_a_bad_cell_is_named(tmp_path, first):
    with pytest.raises(pf.InputError, match="line 1: column '1' must hold a number"):
        pf.load(pair(tmp_path, f"{first}\n3.5\t4\n", "p\nq\n"))


def test_decimal_commas(tmp_path):
    table = pf.load(pair(tmp_path, "1,5\t2\n3,25\t-4,5\n", "a\tb\np\t0,5\nq\t1,5\n"))
    assert table["features"].values.tolist() == [[1.5, 2], [3.25, -4.5]]
    assert (table["a"].values.tolist(), table["b"].values.tolist()) == (["p", "q"], [0.5, 1.5])


def test_labels_cannot_run_as_formulas(tmp_path):
    notes = ["=1+1", "@A1", "-2+3"]
    path = pf.save(made_up(note=notes, x=[-1.5, 0, 1]), tmp_path / "pair", format="projector")
    assert (path / "metadata.tsv").read_text().splitlines()[1] == "a:1\t'=1+1\t-1.5"
    assert pf.load(path)["note"].values.tolist() == notes


def test_only_a_clear_pair_is_claimed(tmp_path):
    (tmp_path / "mine.tsv").write_text("a\tb\n1\t2\n")
    (tmp_path / "mine_metadata.tsv").write_text("Notes\n")
    assert not ProjectorReader.recognises(tmp_path / "mine.tsv")
    vectors = pair(tmp_path, "", "p\n")
    vectors.write_text("1\t2\n")
    assert ProjectorReader.recognises(vectors)
    assert not ProjectorReader.recognises(tmp_path / "meta.tsv")
    moved = (tmp_path / "meta.tsv").rename(tmp_path / "names.tsv")
    assert not ProjectorReader.recognises(vectors)
    assert pf.load(vectors, format="projector", metadata=moved)["label"] == "p"


@pytest.mark.parametrize("name", ["vectors.tsv", "metadata.tsv"])
def test_damage(tmp_path, name):
    folder = pf.save(made_up(x=[1.5, 2, 3]), tmp_path / "pair", format="projector")
    assert_survives_damage(folder / name, lambda: pf.load(folder, format="projector"))

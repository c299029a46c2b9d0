import os
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pdfframe as pf
from pdfframe.framework.yaml_files import MAX_YAML_BYTES, parse_yaml, yaml_text
from straight_line import line_data

QUICK = settings(derandomize=True, max_examples=150, deadline=None, database=None)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (file := tmp_path / "a.txt").write_text("old")
    with pytest.raises(KeyboardInterrupt), pf.atomic(file, overwrite=True) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [found.read_text() for found in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("name", ["a.nc", "a.csv"])
def test_saving_replaces_a_file_only_when_asked(tmp_path, name):
    (file := tmp_path / name).write_text("mine")
    file.chmod(0o600)
    mode = file.stat().st_mode
    with pytest.raises(pf.InputError, match="exists"):
        pf.save(line_data(), file)
    assert file.read_text() == "mine"
    pf.save(line_data(), file, overwrite=True)
    assert file.read_bytes() != b"mine" and file.stat().st_mode == mode


@pytest.mark.parametrize("name", ["a.txt", "companion.txt"])
def test_a_file_that_appears_meanwhile_or_has_a_companions_name_is_kept(tmp_path, name):
    with pytest.raises(pf.InputError, match=name), pf.atomic(tmp_path / "a.txt") as scratch:
        scratch.write_text("new")
        scratch.with_name("companion.txt").write_text("new")
        (tmp_path / name).write_text("mine")
    assert [found.read_text() for found in tmp_path.iterdir()] == ["mine"]


def export(folder, members):
    with pf.atomic(folder, overwrite=True) as scratch:
        scratch.mkdir()
        for member in range(members):
            (scratch / f"set_{member}.dat").touch()


def test_overwriting_a_folder_replaces_an_export_but_spares_other_files(tmp_path, monkeypatch):
    export(tmp_path / "set", 3)
    export(tmp_path / "set", 2)
    assert len(list((tmp_path / "set").iterdir())) == 2
    (tmp_path / "set" / "thesis.tex").touch()
    monkeypatch.chdir(tmp_path / "set")
    for folder in tmp_path / "set", type(tmp_path)("."):
        with pytest.raises(pf.InputError, match=r"holds thesis\.tex"):
            export(folder, 1)
    with pytest.raises(pf.InputError, match="is a folder; it is kept"):
        pf.save(line_data(), tmp_path / "set", "netcdf", overwrite=True)


@pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
def test_links_and_pipes_are_kept(tmp_path):
    (tmp_path / "link.nc").symlink_to("unmounted/a.nc")
    with pytest.raises(pf.InputError, match="exists"):
        pf.save(line_data(), tmp_path / "link.nc")
    os.mkfifo(tmp_path / "pipe.nc")
    with pytest.raises(pf.InputError, match="neither a file nor a folder"):
        pf.save(line_data(), tmp_path / "pipe.nc", overwrite=True)


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_saving_to_a_link_renews_what_it_points_to(tmp_path):
    (tmp_path / "store").mkdir()
    (tmp_path / "store" / "v1.nc").write_text("old")
    (tmp_path / "latest.nc").symlink_to("store/v1.nc")
    pf.save(line_data(), tmp_path / "latest.nc", overwrite=True)
    export(tmp_path / "store" / "set", 3)
    (tmp_path / "set").symlink_to("store/set")
    export(tmp_path / "set", 2)
    assert all(file.is_symlink() for file in tmp_path.iterdir() if file.name != "store")
    assert pf.load(tmp_path / "store" / "v1.nc").equals(line_data())
    assert len(list((tmp_path / "store" / "set").iterdir())) == 2


HALF_SAVED = """
import pathlib, sys, pdfframe as pf
with pf.atomic(pathlib.Path(sys.argv[1])) as scratch:
    scratch.write_text("half")
    print(flush=True)
    input()
"""


def test_the_next_save_clears_up_after_a_killed_one_but_spares_a_running_one(tmp_path):
    command = [sys.executable, "-c", HALF_SAVED, tmp_path / "other.txt"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        export(tmp_path / "set", 1)
        (half,) = tmp_path.glob(".pdfframe-*/new/other.txt")
        other.kill()
    # As if it had been killed just after it moved an earlier export aside.
    (tmp_path / "set").rename(half.parents[1] / "old-set")
    export(tmp_path / "next", 1)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["next", "set"]


def test_what_cannot_be_saved_is_explained(tmp_path):
    with pytest.raises(pf.InputError, match="the result first"):
        pf.save(tmp_path / "a.nc", pf.measurements([1.0], [0.1]))
    (tmp_path / "file").touch()
    with pytest.raises(pf.InputError, match=r"a\.nc cannot be written"):
        pf.save(line_data(), tmp_path / "file" / "a.nc")
    with pytest.raises(pf.InputError, match=r"cannot be saved as a\.png.*netcdf \(\.nc\)"):
        pf.save(line_data(), tmp_path / "a.png")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1e-3", 1e-3),
        ("010", 10),
        ("-.5", -0.5),
        ("544:25", "544:25"),
        ("2024-13-45", "2024-13-45"),
    ],
)
def test_scalars_mean_what_a_physicist_means(text, value):
    assert parse_yaml(text, "f") == value


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\nb: 2\na: 3", "f, line 3: 'a' is given twice"),
        ("a:\n\tb: 1", "f, line 2: indent with spaces"),
        ("a:\xa01\nb: 2", "f, line 1: replace its no-break spaces"),
        ("```yaml\na: 1\n```", "f, line 1: .*```yaml"),
        ("a: &x [1]\nb: *x", r"write out the alias \*x"),
        ("[" * 31 + "]" * 31, "nested more than 30 levels"),
        ("a: !!python/name:os.getcwd ''", "constructor"),
        ("a: !!int x", "cannot be read"),
        ("a: \0", "not YAML text"),
    ],
    ids=range(9),
)
def test_faulty_yaml_names_the_cause(text, message):
    with pytest.raises(pf.InputError, match=message):
        parse_yaml(text, "f")


def test_yaml_in_another_encoding_is_refused(tmp_path):
    (tmp_path / "a.yaml").write_text("a: 1", encoding="utf-16")
    with pytest.raises(pf.InputError, match=r"a\.yaml is not UTF-8"):
        pf.read_yaml(tmp_path / "a.yaml")


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "big.yaml").open("wb") as file:
        file.truncate(MAX_YAML_BYTES + 1)
    with pytest.raises(pf.InputError, match="larger than the limit"):
        pf.read_yaml(tmp_path / "big.yaml")


NEAR_NUMBERS = st.text("0123456789e.+-:_xo~", max_size=5) | st.sampled_from(["no", "null", ".NaN"])


@QUICK
@given(st.lists(NEAR_NUMBERS | st.text(max_size=6) | st.integers() | st.floats(allow_nan=False)))
def test_what_is_written_reads_back(values):
    content = {"a": values, "again": values}
    assert repr(parse_yaml(yaml_text(content), "f")) == repr(content)


@QUICK
@given(st.lists(st.sampled_from([*"[]{}:,-?&*#|>'\"\n\t a1", "!!set ", "!!bool ", "<<", "---"])))
def test_any_text_gives_a_value_or_a_message(pieces):
    try:
        parse_yaml("".join(pieces), "the file")
    except pf.InputError as error:
        assert str(error).startswith("the file")

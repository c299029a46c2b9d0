import os
import shutil

import numpy as np
import pytest
import xarray as xr

import pdfframe as pf
from damage import assert_survives_damage
from lhapdf_sets import Q, X, made_up_set
from pdfframe_formats.lhapdf import reader as lhapdf_reader


@pytest.fixture
def folder(tmp_path):
    return made_up_set(tmp_path)


def edit(file, old, new, count=1):
    assert old in file.read_text("utf-8")
    file.write_text(file.read_text("utf-8").replace(old, new, count), "utf-8")


def test_layout_and_untidy_numbers(folder):
    grid = pf.load(folder)
    assert grid["flavour"].values.tolist() == [-2, 2, 5, 21]
    assert grid["q"].values.tolist() == [knot for block in Q for knot in block]
    gluon = float((folder / "MadeUp_0001.dat").read_text().splitlines()[9].split()[0])
    assert grid["xf"].sel(member=1, flavour=21, x=X[1])[0] == gluon
    assert (grid.attrs["mt"], grid.attrs["m_up"], grid.attrs["order"]) == (1e10, 0, "nlo")


@pytest.mark.parametrize("form", ["zip", "gztar"])
def test_archives_and_the_info_file(folder, form):
    (folder / "._MadeUp.info").write_bytes(b"\0\5")
    packed = shutil.make_archive(folder.parent / "upload", form, folder.parent, folder.name)
    xr.testing.assert_equal(pf.load(packed), pf.load(folder / "MadeUp.info"))
    xr.testing.assert_equal(pf.load(packed), pf.load(folder))


@pytest.mark.parametrize("form", ["zip", "gztar"])
def test_archives_that_are_too_large_or_damaged(folder, form, monkeypatch):
    packed = folder.parent / shutil.make_archive(folder.parent / "upload", form, folder)
    assert_survives_damage(packed, lambda: pf.load(packed, format="lhapdf"))
    monkeypatch.setattr(lhapdf_reader, "MAX_UNPACKED_BYTES", 5000)
    with pytest.raises(pf.InputError, match="limit of 5,000 bytes"):
        pf.load(packed)


def test_names_on_the_data_path(tmp_path, monkeypatch):
    made_up_set(tmp_path / "first", members=5), made_up_set(tmp_path / "second")
    paths = [str(tmp_path / name) for name in ("absent", "first", "second")]
    monkeypatch.setenv("LHAPDF_DATA_PATH", os.pathsep.join(paths))
    assert pf.load("MadeUp").sizes["member"] == 5
    with pytest.raises(pf.InputError, match="Did you mean 'MadeUp'"):
        pf.load("MadUp")


def test_files_as_other_programs_write_them(folder):
    clean = pf.load(folder)
    edit(folder / "MadeUp.info", "2, 5]", "2, 5, ]\nAuthors: Müller\nMUp:\t0")
    for file in folder.iterdir():
        text = file.read_text("utf-8").replace("21 -2 2 5", "# flavours\n  0\t-2 2 5 ")
        file.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig") + b"\r\n")
    xr.testing.assert_equal(pf.load(folder), clean)


def test_a_name_in_another_encoding_does_not_stop_a_set(folder):
    with (folder / "MadeUp.info").open("a", encoding="latin-1") as file:
        file.write("Authors: Müller\n")
    assert pf.load(folder).attrs["authors"].endswith("ller")


def test_numbers_are_read_to_the_last_bit(folder):
    rng = np.random.default_rng(3)
    values = rng.normal(size=(len(X), 4, 1)) * 10.0 ** rng.integers(-250, 250, (len(X), 4, 1))
    styles = ["{!r}", "  {:+.17E}\t", "{:.20e} "]
    rows = [styles[n % 3].format(value) for n, value in enumerate(values.ravel().tolist())]
    lines = ["---", " ".join(map(str, X)), "1 2 3. 4", "21", *rows, "---"]
    (folder / "MadeUp_0000.dat").write_text("\n".join(lines))
    np.testing.assert_array_equal(pf.load(folder, members=0)["xf"][0, 0], values[..., 0])


def test_part_of_a_set_gives_no_uncertainty(tmp_path):
    part = pf.load(made_up_set(tmp_path, members=5), members=[0, 1, 2])
    with pytest.raises(pf.InputError, match="no uncertainty"):
        pf.uncertainty(pf.evaluate(part), part)


def test_a_header_with_no_coupling_leaves_the_pdfs_usable(tmp_path):
    grid = pf.load(made_up_set(tmp_path, AlphaS_Type="analytic"))
    assert np.isfinite(pf.evaluate(grid)).all()
    with pytest.raises(pf.InputError, match="no table of α_s"):
        pf.alphas(grid)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        (".info", "NumMembers: 3", "NumMembers: 4", "MadeUp_0003.dat is missing"),
        (".info", "NumMembers: 3", "NumMembers: many", "NumMembers is missing, or"),
        (".info", "Qs: [1.0, ", "Qs: [", "7 AlphaS_Qs, but 8"),
        (".info", "XMax", "Interpolator: spline\nXMax", "interpolator spline"),
        (".info", "Type: ipol", "Type: guess", "AlphaS_Type is 'guess'"),
        ("_0001.dat", "central", "central\nParticle: 2112", "0001.dat differs .* Particle"),
        (".info", "made up", "made: up", "MadeUp.info, line 1"),
        ("_0001.dat", "21 -2 2 5\n", "21 -2 2 5\n1 2 3 4\n", "need 18 rows, but there are 19"),
        ("_0001.dat", "21 -2 2 5\n", "21 -2 2 5\n1 ", "0001.dat, line 8: 5 values, 4 flavours"),
        ("_0001.dat", "21 -2 2 5\n", "21 -2 2 5\nx", "0001.dat, line 8: 'x"),
        ("_0001.dat", "1.4 2.5", "1.5 2.5", "subgrid 2 starts at Q = 1.5"),
        ("_0001.dat", "0.1 0.3", "0.3 0.1", "rising x knots"),
    ],
)
def test_faults_are_named(folder, name, old, new, message):
    edit(folder / f"MadeUp{name}", old, new)
    with pytest.raises(pf.InputError, match=message):
        pf.load(folder)


def test_a_member_cut_anywhere_is_refused(folder):
    file = folder / "MadeUp_0001.dat"
    text = file.read_text()
    for end in [*range(0, len(text) - 2, 197), text.rindex("---", 0, -5) + 4]:
        file.write_text(text[:end])
        with pytest.raises(pf.InputError, match="MadeUp_0001"):
            pf.load(folder)


def test_one_member_is_not_a_set(folder):
    with pytest.raises(pf.InputError, match="folder or archive"):
        pf.load(folder / "MadeUp_0000.dat")


@pytest.mark.parametrize("name", ["MadeUp.info", "MadeUp_0000.dat"])
def test_damage(folder, name):
    assert_survives_damage(folder / name, lambda: pf.load(folder))

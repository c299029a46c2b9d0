import numpy as np
import pytest
import xarray as xr
import yaml

import pdfframe as pf
from lhapdf_sets import assert_agrees, made_up_set, probes


@pytest.fixture(scope="module")
def made_up(tmp_path_factory):
    return pf.load(made_up_set(tmp_path_factory.mktemp("set"), ErrorConfLevel=90))


@pytest.mark.parametrize(
    ("error_type", "types"),
    [
        ("hessian+as", ["central", "error", "error", "central", "central"]),
        ("symmhessian", ["central", *["error"] * 4]),
        ("replicas", ["central", *["replica"] * 4]),
    ],
)
def test_lhapdf_finds_the_same_values_and_errors(tmp_path, error_type, types):
    grid = pf.load(made_up_set(tmp_path, 5, ErrorType=error_type, ErrorConfLevel=90))
    folder = pf.save(grid, tmp_path / "Copy", format="lhapdf")
    keys = ["PdfType", "AlphaS_MZ"]
    found = assert_agrees(folder, grid, probes(grid, [21, -2, 5]), 95, keys)["entries"]
    assert [member["PdfType"] for member in found] == types
    np.testing.assert_allclose([float(member["AlphaS_MZ"]) for member in found], pf.alphas(grid))


def test_a_fit_opens_in_lhapdf(world_fit, tmp_path):
    fit = world_fit
    folder = pf.save(fit, tmp_path / "MyPDF", format="lhapdf")
    grid = pf.pdfs(fit)  # The probes reach past the edges, where only a plain grid extrapolates.
    points = probes(grid, [21, 2, -1, 4, 5])
    assert world_fit.attrs["tolerance"] in assert_agrees(folder, grid, points, 90)["description"]
    copy = pf.load(folder)
    assert copy["member"].attrs == fit["member"].attrs
    for name in "tolerance_rule", "scheme", "mc", "mb":
        assert copy.attrs[name] == fit.attrs[name]


def test_part_of_a_set_is_exported_with_no_uncertainty(tmp_path):
    part = pf.load(made_up_set(tmp_path, members=5)).isel(member=slice(3))
    folder = pf.save(part, tmp_path / "Part", format="lhapdf")
    assert "ErrorType: none" in (folder / "Part.info").read_text("utf-8")


def test_a_fit_that_did_not_converge_is_refused(world_fit, tmp_path):
    with pytest.raises(pf.FitError, match="ran out of steps"):
        pf.save(world_fit.assign_attrs(status="ran out of steps"), tmp_path / "S", format="lhapdf")
    assert not list(tmp_path.iterdir())


def test_every_digit_and_both_sides_of_a_threshold_survive(made_up, tmp_path):
    copy = pf.load(pf.save(made_up, tmp_path / "Copy", format="lhapdf"))
    xr.testing.assert_equal(copy, made_up)
    for name in made_up.attrs.keys() - {"name", "provenance"}:
        assert copy.attrs[name] == made_up.attrs[name]


def test_the_info_file_as_plain_yaml(made_up, tmp_path):
    folder = pf.save(made_up, tmp_path / "Copy", format="lhapdf")
    info = yaml.safe_load((folder / "Copy.info").read_text("utf-8"))
    assert len(info["AlphaS_Qs"]) == len(info["AlphaS_Vals"]) == 8
    assert (info["QMin"], info["QMax"], info["XMin"], info["MTop"]) == (1.2, 1000, 1e-5, 1e10)
    assert (info["OrderQCD"], info["AlphaS_OrderQCD"], repr(info["Particle"])) == (1, 1, "2212")


def test_an_export_names_its_authors_or_says_that_it_has_none(made_up, tmp_path):
    folder = pf.save(made_up, tmp_path / "Copy", format="lhapdf")
    found = assert_agrees(folder, made_up, [(21, 0.1, 10.0)], keys=["Authors"])
    assert "Not stated" in found["entries"][0]["Authors"]


@pytest.mark.parametrize("suffix", ["", ".zip", ".tar.gz"])
def test_the_set_has_the_name_asked_for(made_up, tmp_path, suffix):
    copy = pf.load(pf.save(made_up, tmp_path / f"Mine24_nlo{suffix}", format="lhapdf"))
    assert copy.attrs["name"] == "Mine24_nlo" and copy.equals(made_up)
    assert [file.name for file in tmp_path.iterdir()] == [f"Mine24_nlo{suffix}"]


def test_the_tolerance_comes_back(made_up, tmp_path):
    stated = {"tolerance": "Δχ² = 12.3", "tolerance_rule": "fixed", "delta_chi2": 12.3456}
    grid = made_up.assign(delta_chi2=("member", [0, 12.3, 12.4])).assign_attrs(stated)
    copy = pf.load(pf.save(grid, tmp_path / "Copy", format="lhapdf"))
    assert copy.equals(grid) and stated.items() <= copy.attrs.items()


def test_text_stays_text(made_up, tmp_path):
    text = 'it\'s Δχ²: "x" \\n # y\nNumMembers: 1\n---\n\0[&a'
    folder = pf.save(
        made_up, tmp_path / "Copy", format="lhapdf", set_description=text, authors="no"
    )
    flat = 'it\'s Δχ²: "x" \\n # y NumMembers: 1 --- [&a'
    info = yaml.safe_load((folder / "Copy.info").read_text("utf-8"))
    assert (info["SetDesc"], info["Authors"], info["NumMembers"]) == (flat, "no", 3)
    # LHAPDF hands such text back in YAML's quotes.
    assert yaml.safe_load(assert_agrees(folder, made_up, [(21, 0.1, 10.0)])["description"]) == flat


def test_overwriting_leaves_no_stale_member(made_up, tmp_path):
    pf.save(made_up, tmp_path / "Copy", format="lhapdf")
    central = made_up.isel(member=[0])
    with pytest.raises(pf.InputError, match="exists"):
        pf.save(central, tmp_path / "Copy", format="lhapdf")
    folder = pf.save(central, tmp_path / "Copy", format="lhapdf", overwrite=True)
    assert sorted(file.name for file in folder.iterdir()) == ["Copy.info", "Copy_0000.dat"]


@pytest.mark.parametrize(
    ("change", "name", "message"),
    [
        (lambda grid: grid, "My PDF", "letters, digits"),
        (lambda grid: grid.drop_vars("alphas"), "Copy", "table of α_s"),
        (lambda grid: grid.where(grid["member"] != 1), "Copy", "Member 1"),
        (lambda grid: grid.isel(x=[0, 1, 2]), "Copy", "4 or more"),
    ],
)
def test_what_lhapdf_could_not_open_is_refused(made_up, tmp_path, change, name, message):
    with pytest.raises(pf.InputError, match=message):
        pf.save(change(made_up), tmp_path / name, format="lhapdf")

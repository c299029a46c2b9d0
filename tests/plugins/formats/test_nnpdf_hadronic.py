"""A few real sets of nnpdf-data with their grids. tests/test_global.py has them all."""

import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pandas as pd
import pytest

import pdfframe as pf
from made_up_grids import convolved, write_grid
from pdfframe.testing import made_up
from pdfframe_formats.nnpdf import commondata, grids, hadronic


@pytest.fixture(scope="module")
def nnpdf40(outside_data):
    return pf.load(outside_data / "lhapdf" / "NNPDF40_nnlo_as_01180", members=[0])


@pytest.mark.parametrize("entry", ["e906", "cms-w-electron-asymmetry", "atlas-wz-13", "cms-top-5"])
def test_predictions_are_pineappls(entry, nnpdf40, reference, needs_hoppet):
    data = pf.load(entry)
    rows = pd.read_csv(reference / "hadronic_predictions.csv", index_col="dataset")
    for order in "nlo", "nnlo":
        found = pf.predict(data, nnpdf40, pf.theory("hoppet", order=order)).values[0]
        assert found == pytest.approx(rows.loc[[data["dataset"].values[0]], order].values, 1e-6)


def test_a_part_of_a_set_gets_its_share_of_the_factors(nnpdf40, needs_hoppet):
    whole, part = (pf.load(f"ATLAS_{name}_13TEV_TOT") for name in ("DY", "Z0"))
    assert pf.predict(part, nnpdf40).values[0] == pytest.approx(pf.predict(whole, nnpdf40)[0, 2:])


def test_sets_load_by_name_with_the_variant_that_has_grids(outside_data):
    assert pf.load("CMS_TTBAR_7TEV_TOT_X-SEC").attrs["variant"] == "legacy_theory"
    assert "CMS_2JET_7TEV_M12-Y" in hadronic.names()


def test_absent_grids_are_the_cause_until_they_are_under_pdfframe_data(tmp_path, monkeypatch):
    name = "CMS_WCHARM_7TEV_WPWM-RATIO"
    monkeypatch.setenv("PDFFRAME_DATA", str(tmp_path))
    with pytest.raises(pf.InputError, match=r"Put grids/.*\.pineappl\.lz4 and 1 more under"):
        pf.load(name)
    assert name not in hadronic.names()
    (tmp_path / "grids").mkdir()
    metadata = commondata.CommonData.named(name).metadata
    files = [
        write_grid(tmp_path / "grids" / f"{grid}.pineappl.lz4", bins=5, seed=seed)
        for seed, (grid,) in enumerate(grids.grids_of(metadata))
    ]
    source = pf.pdfs(made_up("fit").isel(member=[0]))
    above, below = (convolved(file, source) for file in files)
    assert pf.predict(pf.load(name), source).values[0] == pytest.approx(above / below)
    assert name in hadronic.names()


def test_errors_listed_in_another_order_keep_their_names():
    data = commondata.CommonData.named("CMS_1JET_7TEV_R07-PTY")
    first = commondata.parse(data.files[2])["bins"][0]
    uncorrelated = [sizes[0] for name, _, sizes in data.sources() if name is None]
    assert uncorrelated == [float(first["stat"])]


@pytest.fixture
def served(outside_data, tmp_path, monkeypatch):
    """The paths that a server on loopback was asked for. It has the files of one set."""
    asked, site = [], tmp_path / "site"
    for folder in "grids", "kfactors":
        (site / folder).mkdir(parents=True)
        for file in (outside_data / folder).glob("*ATLASWZRAP36PB*"):
            shutil.copy(file, site / folder)

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=site)) as server:
        for folder in "grids", "kfactors":
            url = f"http://127.0.0.1:{server.server_port}/{folder}"
            monkeypatch.setitem(grids.published()[folder], "url", url)
        monkeypatch.setenv("PDFFRAME_CACHE", str(tmp_path / "cache"))
        monkeypatch.delenv("PDFFRAME_DATA")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield asked
        server.shutdown()


def test_grids_download_once_with_progress_under_names_that_windows_allows(served, tmp_path):
    updates = []
    with pf.monitor(updates.append):
        first = pf.load("atlas-wz-2010")
    assert np.array_equal(pf.load("atlas-wz-2010")["grids"], first["grids"])
    assert len(served) == 4 == len({u.label for u in updates if "Downloading" in u.label})
    assert not [file for file in (tmp_path / "cache").rglob("*") if ":" in file.name]


def test_a_wrong_or_absent_download_is_named(served, tmp_path):
    with pytest.raises(pf.InputError, match=r"DYE886R_D.*HTTP 404"):
        pf.load("e866-ratio")
    (tmp_path / "site" / "kfactors" / "CF_QCD_ATLASWZRAP36PB.dat").write_text("1\n" * 30)
    with pytest.raises(pf.InputError, match=r"wrong checksum for .*CF_QCD_ATLASWZRAP36PB"):
        pf.load("atlas-wz-2010")


def test_a_set_in_a_folder_with_a_hyphen_loads(tmp_path, monkeypatch):
    name = "CMS_TTBAR_13TEV_35P9FB-1_TOT_X-SEC"
    monkeypatch.setenv("PDFFRAME_DATA", str(tmp_path))
    (tmp_path / "grids").mkdir()
    ((grid,),) = grids.grids_of(commondata.metadata_of(name))
    write_grid(tmp_path / "grids" / f"{grid}.pineappl.lz4", bins=1)
    assert pf.load(name)["value"].values == pytest.approx([803])  # arXiv:1812.10505, in pb

"""Downloads from a server of the tests' own on loopback, through a catalog of their own."""

import hashlib
import os
import shutil
import socket
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
import yaml

import pdfframe as pf
from lhapdf_sets import made_up_set
from pdfframe.datasets import download
from pdfframe.datasets.download import fetch, file_in
from pdfframe.framework.catalog_file import Entry
from pdfframe_formats.lhapdf import installed

CONTENT = b"made up\n" * 50_000


def sha256(content):
    return hashlib.sha256(content).hexdigest()


SHA = sha256(CONTENT)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PDFFRAME_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("PDFFRAME_DATA", raising=False)
    return tmp_path / "cache" / "downloads"


@pytest.fixture
def site(tmp_path):
    """The address at which `tmp_path/site` is served."""
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "data.bin").write_bytes(CONTENT)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def offline():
    """An address that we hold, and at which nothing answers."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


def entry(tmp_path, url, checksum=None):
    return Entry(
        "made-up", tmp_path, path="a/data.bin", url=url, sha256=checksum or sha256(CONTENT)
    )


def test_a_download_reports_progress_and_happens_once(tmp_path, site, offline, cache):
    updates = []
    with pf.monitor(updates.append):
        file = fetch(entry(tmp_path, f"{site}/data.bin"))
    assert file == cache / "a" / "data.bin"
    assert file.read_bytes() == CONTENT
    done = [update.done / update.total for update in updates]
    assert done == sorted(done)
    assert (done[0], done[-1]) == (0, 1)
    assert len(set(done)) > 4
    assert fetch(entry(tmp_path, offline)) == file


def test_a_damaged_download_is_fetched_again(tmp_path, site):
    fetch(entry(tmp_path, f"{site}/data.bin")).write_bytes(CONTENT[:100])
    assert fetch(entry(tmp_path, f"{site}/data.bin")).read_bytes() == CONTENT


def test_a_folder_loads_through_a_catalog(tmp_path, site, own_registry):
    folder = made_up_set(tmp_path / "site")
    checksums = {file.name: sha256(file.read_bytes()) for file in folder.iterdir()}
    listed = {"path": "sets/MadeUp", "url": f"{site}/MadeUp", "sha256": checksums, "licence": "CC0"}
    (tmp_path / "own.yaml").write_text(yaml.safe_dump({"datasets": {"made-up": listed}}))
    pf.register(tmp_path / "own.yaml")
    found = pf.load("made-up")
    assert found.equals(pf.load(folder))
    assert found.attrs["licence"] == "CC0"


def test_a_wrong_checksum_keeps_nothing(tmp_path, site, cache):
    with pytest.raises(pf.InputError, match=f"wrong checksum for {site}/data.bin"):
        fetch(entry(tmp_path, f"{site}/data.bin", "0" * 64))
    assert not list((cache / "a").iterdir())


def test_a_cancelled_download_keeps_nothing(tmp_path, site, cache):
    def cancel(update):
        if update.done:
            raise pf.Cancelled

    with pytest.raises(pf.Cancelled), pf.monitor(cancel):
        fetch(entry(tmp_path, f"{site}/data.bin"))
    assert not list((cache / "a").iterdir())


def test_a_missing_address_gives_its_status(tmp_path, site):
    with pytest.raises(pf.InputError, match="HTTP 404"):
        fetch(entry(tmp_path, f"{site}/absent.bin"))


def test_a_server_that_hangs_is_given_up(tmp_path, cache, monkeypatch):
    monkeypatch.setattr(download, "_PATIENCE_SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as mute, pytest.raises(pf.InputError, match="Time"):
        fetch(entry(tmp_path, f"http://127.0.0.1:{mute.getsockname()[1]}/data.bin"))
    assert not list((cache / "a").iterdir())


def test_offline_the_advice_works(tmp_path, offline, cache):
    with pytest.raises(pf.InputError, match="PDFFRAME_DATA") as raised:
        fetch(entry(tmp_path, f"{offline}/data.bin"))
    target = cache / "a" / "data.bin"
    assert f"{offline}/data.bin" in str(raised.value)
    assert f"save it as {target}" in str(raised.value)
    target.write_bytes(CONTENT)
    assert fetch(entry(tmp_path, offline)) == target


def test_offline_a_folder_is_named_whole(tmp_path, offline):
    with pytest.raises(pf.InputError, match=f"the 2 files of {offline}/set"):
        fetch(entry(tmp_path, f"{offline}/set", {"one": "0" * 64, "two": "0" * 64}))


def test_data_folders_come_first_and_are_checked(tmp_path, site, cache, monkeypatch):
    file = shutil.copytree(tmp_path / "site", tmp_path / "data" / "a") / "data.bin"
    monkeypatch.setenv("PDFFRAME_DATA", f"{tmp_path / 'absent'}{os.pathsep}{tmp_path / 'data'}")
    assert fetch(entry(tmp_path, f"{site}/data.bin")) == file
    file.write_bytes(CONTENT[:-1])
    with pytest.raises(pf.InputError, match="has the wrong checksum"):
        fetch(entry(tmp_path, f"{site}/data.bin"))
    assert not cache.exists()


def test_with_no_address_the_places_are_listed(tmp_path):
    with pytest.raises(pf.InputError, match="Looked in"):
        fetch(entry(tmp_path, None))


def test_names_that_windows_forbids_are_stored_in_another_spelling(tmp_path, site, offline):
    file = fetch(Entry("a", tmp_path, path="g/arXiv:1.lz4", url=f"{site}/data.bin", sha256=SHA))
    assert file.name == "arXiv%3A1.lz4"
    listed = Entry("b", tmp_path, path="g", url=offline, sha256={"arXiv:1.lz4": SHA})
    assert file_in(fetch(listed), "arXiv:1.lz4").read_bytes() == CONTENT


def test_a_checksum_is_remembered_until_the_file_changes(tmp_path, site, monkeypatch):
    monkeypatch.setattr(download, "_CLOCK_SECONDS", -1)
    file = fetch(listed := entry(tmp_path, f"{site}/data.bin"))
    fetch(listed)
    with monkeypatch.context() as patch:
        patch.delattr(hashlib, "file_digest")
        assert fetch(listed) == file
    file.write_bytes(CONTENT[::-1])
    os.utime(file, (1, 1))
    assert fetch(listed).read_bytes() == CONTENT


@pytest.fixture
def standard_set(tmp_path, site, monkeypatch):
    """A made-up set with a standard name, on a server that stands in for LHAPDF's."""
    monkeypatch.setenv("PDFFRAME_LHAPDF_URL", site)
    folder = made_up_set(tmp_path / "source", name="CT99NNLO")
    shutil.make_archive(tmp_path / "site" / "CT99NNLO", "gztar", folder.parent, folder.name)
    return folder


def test_a_standard_set_is_fetched_once_by_name(standard_set, offline, cache, monkeypatch):
    updates = []
    with pf.monitor(updates.append):
        assert pf.load("CT99NNLO").equals(pf.load(standard_set))
    assert ("Downloading CT99NNLO", 1) in {(update.label, update.done) for update in updates}
    assert [found.name for found in (cache.parent / "lhapdf").iterdir()] == ["CT99NNLO"]
    monkeypatch.setenv("PDFFRAME_LHAPDF_URL", offline)
    assert pf.load("CT99NNLO", members=[1]).sizes["member"] == 1


def test_any_other_name_is_fetched_on_request(tmp_path, standard_set):
    made_up_set(tmp_path / "source", name="Novel")
    shutil.make_archive(tmp_path / "site" / "Novel", "gztar", tmp_path / "source")
    with pytest.raises(pf.InputError, match="Unknown dataset 'Novel'"):
        pf.load("Novel")
    assert pf.load("Novel", format="lhapdf").attrs["name"] == "Novel"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("dis-wrold", "Did you mean 'dis-world'"),
        ("CJ15nlo_mdo", "Did you mean 'CJ15nlo_mod'"),
        ("CT18/../data", "no file or folder"),
        ("CT18NNLO?a=b", "Unknown dataset"),
    ],
)
def test_mistyped_names_and_addresses_are_not_sent(monkeypatch, name, message):
    monkeypatch.delattr(download, "_chunks")
    with pytest.raises(pf.InputError, match=message):
        pf.load(name)


@pytest.mark.parametrize("limit", ["MAX_DOWNLOAD_BYTES", "MAX_UNPACKED_BYTES"])
def test_a_set_that_is_too_large_leaves_nothing(standard_set, cache, monkeypatch, limit):
    monkeypatch.setattr(installed, limit, 2000)
    with pytest.raises(pf.InputError, match="limit of 2,000 bytes"):
        pf.load("CT99NNLO")
    assert not list((cache.parent / "lhapdf").iterdir())


def test_a_damaged_or_absent_set_leaves_nothing(tmp_path, standard_set, cache):
    packed = tmp_path / "site" / "CT99NNLO.tar.gz"
    packed.write_bytes(packed.read_bytes()[:-6])
    with pytest.raises(pf.InputError, match="cut off or damaged"):
        pf.load("CT99NNLO")
    with pytest.raises(pf.InputError, match="server has no set 'CT99NLO'"):
        pf.load("CT99NLO")
    assert not list((cache.parent / "lhapdf").iterdir())


def test_offline_the_error_says_where_to_put_the_set(standard_set, offline, cache, monkeypatch):
    monkeypatch.setenv("PDFFRAME_LHAPDF_URL", offline)
    with pytest.raises(pf.InputError, match="CT99NNLO is not installed") as raised:
        pf.load("CT99NNLO")
    folder = cache.parent / "lhapdf"
    assert f"{offline}/CT99NNLO.tar.gz elsewhere, and unpack it in {folder} " in str(raised.value)
    standard_set.rename(folder / "CT99NNLO")
    assert pf.load("CT99NNLO").sizes["member"] == 3


def test_tests_have_no_way_to_the_real_server():
    assert os.environ["PDFFRAME_LHAPDF_URL"].startswith("http://127.0.0.1:")

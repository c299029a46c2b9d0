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
from pdfframe.datasets.download import fetch
from pdfframe.framework.catalog_file import Entry

CONTENT = b"made up\n" * 50_000


def sha256(content):
    return hashlib.sha256(content).hexdigest()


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

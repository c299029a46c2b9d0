"""Downloads of a catalog's entry and of a named set, from the page, over loopback."""

import hashlib
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
import yaml

import pdfframe as pf
from pdfframe.framework.registry import registry

pytestmark = pytest.mark.slow
ROWS = np.random.default_rng(0).normal(size=(30, 3))
MADE_UP = "\n".join(["a,b,c", *(",".join(map(str, row)) for row in ROWS)]).encode()


@pytest.fixture
def site(tmp_path, monkeypatch):
    """Serves `files`, among them the entry `remote`, in the way that `mood` says."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            mood = site.mood
            if mood == "hangs":
                ended.wait()
                return
            content = site.files.get(self.path, b"")
            self.send_response(403 if mood == "refuses" else 200 if content else 404)
            self.end_headers()
            self.wfile.write(content)

    ended = threading.Event()
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as site:
        url, checksum = f"http://127.0.0.1:{site.server_port}/t.csv", hashlib.sha256(MADE_UP)
        entry = {"path": f"{tmp_path.name}.csv", "url": url, "sha256": checksum.hexdigest()}
        (tmp_path / "own.yaml").write_text(yaml.safe_dump({"datasets": {"remote": entry}}))
        paths = [*registry().catalog_paths(), tmp_path / "own.yaml"]
        monkeypatch.setattr(registry(), "catalog_paths", lambda: paths)
        monkeypatch.setenv("PDFFRAME_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("PDFFRAME_LHAPDF_URL", url.removesuffix("/t.csv"))
        threading.Thread(target=site.serve_forever, args=(0.01,)).start()
        site.files, site.mood, site.release = {"/t.csv": MADE_UP}, "succeeds", ended.set
        yield site
        ended.set()
        site.shutdown()


def test_a_download_that_hangs_is_refused_and_then_succeeds(site, app, world_fit):
    assert "remote" in pf.catalog().entries
    site.mood = "hangs"
    app.choose("Dataset", "remote")
    app.sees("Downloading remote")
    app.click("Cancel")
    app.sees("waits for Run")
    app.click("Undo")
    app.shows(world_fit)
    site.mood = "refuses"
    site.release()
    app.click("Redo")
    app.click("Run")
    app.sees("HTTP 403", "[role=alert]")
    site.mood = "succeeds"
    app.click("Try again")
    app.tour.wait(f"player.stage.x.length == {len(ROWS)}")


def test_an_overlay_is_fetched_by_its_name_once_the_server_has_it(site, app, world_fit, tmp_path):
    name = "CT99MadeUp"
    folder = pf.save(pf.pdfs(world_fit).isel(member=[0, 1, 2]), tmp_path / name, "lhapdf")
    app.click("Fit", "tab")
    app.type("Or by name", name)
    app.sees(f"has no set '{name}'", "[role=alert]")
    packed = shutil.make_archive(folder, "gztar", tmp_path, name)
    site.files[f"/{name}.tar.gz"] = Path(packed).read_bytes()
    app.click("Try again")
    app.sees(name, ".card-pdfs .legend")
    fetched, written = (pf.evaluate(pdfs) for pdfs in (app.viewer("pdfs").others, pf.load(folder)))
    np.testing.assert_array_equal(fetched, written)
    app.choose("PDF set", "none")
    app.lacks(name, ".card")

"""A catalog's download, from the page, against a server of the test's own on loopback."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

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
    """Serves the entry `remote`, in the way that its attribute `mood` says."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            mood = site.mood
            if mood == "hangs":
                ended.wait()
                return
            self.send_response(200 if mood == "succeeds" else 403)
            self.end_headers()
            self.wfile.write(MADE_UP)

    ended = threading.Event()
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as site:
        url, checksum = f"http://127.0.0.1:{site.server_port}/t.csv", hashlib.sha256(MADE_UP)
        entry = {"path": f"{tmp_path.name}.csv", "url": url, "sha256": checksum.hexdigest()}
        (tmp_path / "own.yaml").write_text(yaml.safe_dump({"datasets": {"remote": entry}}))
        paths = [*registry().catalog_paths(), tmp_path / "own.yaml"]
        monkeypatch.setattr(registry(), "catalog_paths", lambda: paths)
        monkeypatch.setenv("PDFFRAME_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=site.serve_forever, args=(0.01,)).start()
        site.release = ended.set
        yield site
        ended.set()
        site.shutdown()


def test_a_download_that_hangs_is_refused_and_then_succeeds(site, browser, server, world_fit):
    assert "remote" in pf.catalog().entries
    app, site.mood = server.visit(browser), "hangs"
    app.tour.wait_until_playing().pause()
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
    app.close()

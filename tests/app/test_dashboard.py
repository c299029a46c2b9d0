"""The manual's own dashboard, under `panel serve` and in JupyterLab."""

import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import pdfframe as pf
from app_page import AppPage
from tour_page import listens, until

pytestmark = pytest.mark.slow
DOCS = Path(__file__).parents[2] / "docs"
MANUAL = (DOCS / "studies.md").read_text(encoding="utf-8").partition("## Your own dashboard")[2]
CODE = re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1]


@contextmanager
def running(command, folder, **environment):
    """`command(port)` is a server on loopback."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with subprocess.Popen(command(port), cwd=folder, env=os.environ | environment) as process:
        try:
            until(lambda: listens(port), 90)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


def steer(app, hera):
    def chi2(alphas):
        return f"χ² = {float(pf.fit(hera, theory=pf.theory(alphas=alphas))['chi2']):.1f}"

    first, second = chi2(0.118), chi2(0.119)
    app.sees(first, "body")
    spread = "player.model.scene.points.reduce((sum, value) => sum + value * value * value)"
    before = app.tour.wait_until_playing().read(spread)
    app.page.locator(".noUi-handle").press("ArrowRight")
    app.sees(second, "body")
    until(lambda: app.tour.read(spread) != before, 60)
    app.tour.wait_until_playing()


def test_under_panel_serve_beside_the_app(browser, hera, tmp_path):
    (tmp_path / "dashboard.py").write_text(CODE, encoding="utf-8")

    def command(port):
        where = [
            "--address=127.0.0.1",
            f"--port={port}",
            f"--allow-websocket-origin=127.0.0.1:{port}",
        ]
        return [sys.executable, "-m", "panel", "serve", "dashboard.py", DOCS / "serve.py", *where]

    with running(command, tmp_path) as address:
        steer(app := AppPage(browser, f"{address}/dashboard"), hera)
        app.close()
        app = AppPage(browser, f"{address}/serve")
        app.choose("Dataset", "hera")
        app.shows(fit := pf.fit(hera))
        app.page.reload()
        app.shows(fit)
        app.close()


def test_in_jupyterlab(browser, hera, tmp_path):
    if not (lab := shutil.which("jupyter-lab")):
        pytest.skip("needs JupyterLab")
    start = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    kernel = {"name": "own", "display_name": "Own", "language": "python"}
    (tmp_path / "kernels" / "own").mkdir(parents=True)
    (tmp_path / "kernels" / "own" / "kernel.json").write_text(json.dumps(kernel | {"argv": start}))
    cell = {
        "cell_type": "code",
        "source": CODE,
        "metadata": {},
        "outputs": [],
        "execution_count": None,
    }
    notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {"kernelspec": kernel}}
    (tmp_path / "own.ipynb").write_text(json.dumps(notebook | {"cells": [cell]}))
    token = secrets.token_hex()
    offline = [
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]

    def command(port):
        return [lab, "--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}", *offline]

    folders = ["JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    own = dict.fromkeys(folders, str(tmp_path))
    with running(command, tmp_path, JUPYTER_TOKEN=token, **own) as address:
        window = {"viewport": {"width": 1400, "height": 1300}}
        app = AppPage(browser, f"{address}/lab/tree/own.ipynb?token={token}", **window)
        app.page.set_default_timeout(120_000)
        app.page.get_by_text("Own | Idle").wait_for()
        app.page.locator(".jp-Cell .cm-content").first.press("Control+Enter")
        app.page.locator(".tour").wait_for()
        steer(app, hera)
        app.page.close()

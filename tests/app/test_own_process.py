"""The manual's process reaches the page."""

import re
from pathlib import Path

import pytest

import pdfframe as pf

MANUAL = Path(__file__).parents[2] / "docs" / "plugins.md"


@pytest.mark.slow
def test_its_option_is_a_field_and_its_points_are_toured(browser, server, tmp_path, monkeypatch):
    # The server's thread sees the installed registry, so the class goes there for a while.
    monkeypatch.setitem(pf.registry()._added, "process", {})
    (example,) = re.findall(
        r"```python\n(from pdfframe.toolkit.*?)\ncheck_plugin", MANUAL.read_text("utf-8"), re.S
    )
    made = {}
    exec(f"import numpy as np, param, pdfframe as pf\n{example}", made)  # noqa: S102
    data = pf.save(pf.combine([pf.load("hera"), made["fusion"]]), tmp_path / "data.nc")
    study = pf.Study.open("workbench")
    study.set("data", using=data)
    study.save(tmp_path / "study.yaml")
    app = server.visit(browser, tmp_path / "study.yaml")
    app.tour.wait("player.stage.x.length == 1145 + 3").pause()
    app.type("Sqrt s", "13600", where=".step-theory")
    app.shows(pf.fit(pf.load(data), theory=pf.theory(sqrt_s=13600)))
    app.click("Sensitivity", "tab")
    app.drawn("sensitivity-map")
    app.close()

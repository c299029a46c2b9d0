"""No cached table or step outlives what it rests on."""

import importlib
import sys

import numpy as np

import pdfframe as pf
from pdfframe.framework import cache
from pdfframe.testing import made_up


def test_a_theorys_file_counts_by_its_content(own_registry, tmp_path):
    @pf.register
    class Scaled(type(pf.theory("dglap"))):
        key, default = "scaled", False
        file = pf.Input(file=True)

        def evolve(self, q, flavours):
            factor = float(self.file.read_text())
            return {
                k: v * (factor if k != "alphas" else 1)
                for k, v in super().evolve(q, flavours).items()
            }

    (file := tmp_path / "factor").write_text("1")
    study = pf.Study({"theory": {"do": "theory", "using": "scaled", "file": file}})
    key, first = study.key("theory"), pf.predict(made_up("measurements"), theory=study["theory"])
    file.write_text("2.0")
    assert study.key("theory") != key
    np.testing.assert_allclose(
        pf.predict(made_up("measurements"), theory=study["theory"]), 2 * first
    )


def test_an_edit_to_the_code_renews_what_it_cached(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    for number in 1, 2:
        (tmp_path / "made_up_code.py").write_text(f"def build():\n    return {{'n': {number}}}\n")
        sys.modules.pop("made_up_code", None)
        cache.source_of.cache_clear()
        assert pf.cached("edit", [], importlib.import_module("made_up_code").build)["n"] == number


def test_a_default_plugin_that_is_registered_again_is_used(own_registry):
    study = pf.Study({"shape": {"do": "shape"}})
    first = type(study["shape"])
    again = pf.register(type("Again", (first,), {"key": first.key}))
    assert type(study["shape"]) is again

"""Downloads from the real page."""

import runpy
import zipfile

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from playwright.sync_api import expect

import pdfframe as pf
from app_page import AppPage
from pdfframe.app.report import run_and_report

pytestmark = pytest.mark.slow
STUDY, YAML = "The study on screen", "study file (.yaml)"


def test_each_download(app, tmp_path, monkeypatch):
    # Few error sets make small files. Playwright 1.61 takes minutes over a message of 50 MB.
    app.unfold("shape")
    app.choose("Shape", "herapdf", ".step-shape")
    chosen = app.lasso_the_top()
    app.click("Pin fit")
    pinned = app.result("fit")
    app.choose("Facet by", "experiment")
    app.click("SLAC", "checkbox")
    app.settle()
    app.click("Save…")
    fit, scores, _ = map(app.result, ("fit", "reducer", "tour_path"))
    app.lacks("out of date")

    def get(what, format, name=None):
        return app.download(what, format, tmp_path, name)

    study = pf.Study.open(get(STUDY, YAML))
    xr.testing.assert_allclose(study["reducer"], scores, atol=1e-3)
    view = study["tour"]
    assert (view.facet, view.playing) == ("experiment", False)
    assert view.link.pinned["chi2"] == pytest.approx(float(pinned["chi2"]))
    xr.testing.assert_allclose(view.basis(), app.viewer("tour").basis())
    monkeypatch.chdir(tmp_path)
    script = runpy.run_path(get(STUDY, "Python (.py)"))
    assert script["fit"]["chi2"] == pytest.approx(float(fit["chi2"]))

    xr.testing.assert_identical(pf.load(get("Result: fit", "netcdf (.nc)")), fit)
    assert len(pd.read_csv(get("Result: fit", "csv (.csv)"), comment="#")) == fit.sizes["point"]
    zipfile.ZipFile(get("Result: fit", "lhapdf (archive)", "MyPDF")).extractall(tmp_path)
    assert (tmp_path / "MyPDF" / "MyPDF.info").is_file()
    np.testing.assert_allclose(pf.evaluate(pf.load(tmp_path / "MyPDF")), pf.evaluate(fit))
    selected = pf.load(get("Selection: responses", "csv (.csv)"))["point"].values
    assert set(selected) == {point for point in chosen if not point.startswith("SLAC")}
    starts = {"svg": b"<?xml", "pdf": b"%PDF", "png": b"\x89PNG", "gif": b"GIF8", "html": b"<!DOC"}
    for suffix, start in starts.items():
        assert get("Figure: Tour", f"{suffix} (.{suffix})").read_bytes().startswith(start)
    saved = AppPage(app.page.context.browser, (tmp_path / "tour.html").as_uri())
    saved.tour.play()
    saved.close()


def test_a_saved_study_serves_the_same_page(app, browser, server, table, world_fit, tmp_path):
    app.upload(table("made-up.csv", "0.1,20,0.42,0.01"), "Add to the present data")
    app.counts(world_fit.sizes["point"] + 1)
    app.click("Pin fit")
    app.upload(table("made-up.csv", "0.1,20,0.52,0.01"), "Replace the earlier upload")
    app.sees("made-up.csv was uploaded anew", ".notices")
    chosen = app.lasso_the_top()
    app.tour.drag_axis(2, [0.5, 0.5])
    app.click("Fit", "tab")
    overlay = pf.save(pf.pdfs(world_fit).isel(member=[0, 1, 2]), tmp_path / "set.nc")
    app.upload(overlay, "Use it", ".step-overlay")
    basis = app.viewer("tour").basis()
    assert basis[2].values == pytest.approx([0.5, 0.5], abs=0.05)
    app.click("Save…")
    packed = app.download(STUDY, "study, script and uploads (.zip)", tmp_path)
    zipfile.ZipFile(packed).extractall(tmp_path / "saved")

    again = server.visit(browser, tmp_path / "saved" / "study.yaml")
    again.shows(app.result("fit"))
    again.sees(f"{len(chosen)} selected", ".selection")
    again.tour.wait_until_painted()
    np.testing.assert_allclose(again.tour.basis(), basis, atol=1e-4)
    assert again.work.link.pinned["chi2"] == pytest.approx(float(app.work.link.pinned["chi2"]))
    assert again.work.layout.views.keys() == app.work.layout.views.keys()
    for part in "aside > details > summary", "[role=tab]":
        expect(again.page.locator(part)).to_have_text(app.page.locator(part).all_inner_texts())
    again.click("Errors", "tab")
    again.sees("waits for Run", ".card-lagrange")
    again.click("Fit", "tab")
    again.choose("PDF set", "none")
    assert again.result("overlay") is None
    again.close()


@pytest.mark.filterwarnings("ignore:This is not a good fit")
def test_a_bad_fit_is_saved_as_it_is_and_loses_no_step(app, tmp_path):
    app.click("Data", "tab")
    app.drawn("pulls")
    app.click("Tour", "tab")
    app.unfold("fit")
    app.type("Iterations", "1")
    app.sees("NOT A GOOD FIT")
    app.click("Save…")
    assert pf.load(app.download("Result: fit", "netcdf (.nc)", tmp_path)).status != pf.CONVERGED
    app.choose("What", "Figure: Tour (out of date)")
    app.choose("What", "Figure: Pulls")
    assert app.viewer("pulls").data is app.result("fit")
    study = pf.Study.open(app.download(STUDY, YAML, tmp_path))
    assert {*pf.Study.open("workbench")} <= {*study} and study.steps["fit"]["iterations"] == 1
    study.update(
        {
            name: step.changed({"using": "none"})
            for name, step in study.graph.items()
            if step.is_slow
        }
    )
    report = run_and_report(study, tmp_path / "run", False)[-1].read_text()
    assert "Step responses" in report

"""From selected points to a PCA or a refit, on the real page."""

import pytest

import pdfframe as pf
from tour_page import until

pytestmark = pytest.mark.slow


def test_a_lasso_leads_to_a_pca_and_to_a_refit(app, world_fit):
    chosen = app.lasso_the_top()
    assert sorted(app.work.link.selection) == sorted(chosen)
    app.click("PCA on it alone")
    app.tour.wait(f"player.stage.x.length == {len(chosen)}")
    app.sees(f"Only {len(chosen)} selected points are reduced", ".notices")
    app.click("Refit without it")
    app.counts(world_fit.sizes["point"] - len(chosen))
    app.sees("pinned", ".card-pdf-ratios")
    app.sees(f"Points left out: none → {len(chosen)}", ".notices")
    pinned, fit = app.work.link.pinned, app.result("fit")
    assert set(pinned["point"].values) - set(fit["point"].values) == set(chosen)
    app.click("Restore all points")
    app.shows(world_fit)


def test_each_refit_is_compared_with_the_fit_just_left(app, world_fit):
    for _ in "without SLAC", "with SLAC":
        app.click("SLAC", "checkbox")
        app.click("Tour", "tab")
        left = app.result("fit")
        app.lasso_the_top()
        app.click("Refit without it")
        assert app.work.link.pinned is left
        app.click("Restore all points")
    assert left.sizes["point"] == world_fit.sizes["point"]


def test_points_that_have_gone_are_not_counted(app, world_fit):
    chosen = app.lasso_the_top()
    experiments = world_fit["experiment"].sel(point=chosen).values
    app.click(str(experiments[0]), "checkbox")
    app.result("fit")
    if others := (experiments != experiments[0]).sum():
        app.sees(f"{others} selected", ".selection")
    app.lacks(f"{len(chosen)} selected", ".selection")


def test_the_tours_marks_and_options_outlast_changes_and_errors(app):
    app.choose("Display", "density")
    app.lasso_the_top()
    app.tour.click("Mark")
    until(lambda: app.viewer("tour").marked)
    marked = app.viewer("tour").marked
    app.unfold("tour_path")
    app.type("Dimension", "7", ".step-tour_path")
    app.page.get_by_role("alert").wait_for()
    app.type("Dimension", "2", ".step-tour_path")
    app.click("PCA on it alone")
    app.result("tour_path")
    app.click("Restore all points")
    tour = app.viewer("tour")
    app.lacks("out of date")
    assert (tour.marked, tour.display) == (marked, "density")


def test_with_loaded_responses_every_tab_follows_the_ticks(app, world_fit, tmp_path):
    pf.save(pf.responses(world_fit), tmp_path / "responses.nc")
    pf.save(pf.pdfs(world_fit), tmp_path / "pdfs.nc")
    app.lasso_the_top()
    app.upload(tmp_path / "responses.nc", "Use it")
    app.find("Fit", "tab").wait_for(state="detached")
    assert not app.work.link.selection
    app.click("HERA", "checkbox")
    left = int((world_fit["experiment"] != "HERA").sum()) - len(app.lasso_the_top())
    app.click("Leave it out")
    app.click("Data", "tab")
    app.sees(f"of {left:,}", ".card-points")
    app.click("Sensitivity", "tab")
    app.sees("hold no PDFs", "[role=alert]")
    app.lacks("pdfs=", "[role=alert]")
    app.upload(tmp_path / "pdfs.nc", "Use it", ".step-PDFs_behind_the_responses")
    app.drawn("ranking")

"""The viewers in Chromium, on a server of our own and as saved files."""

from contextlib import contextmanager

import numpy as np
import panel as pn
import pytest
from playwright.sync_api import expect

import pdfframe as pf
from pdfframe_viewers.charts.chart import Dots, Lines
from pdfframe_viewers.charts.density import MAX_MARKERS
from tour_page import PLOTS, Traffic, drag, pixel, served, until, wait_for_plots
from viewer_samples import MARKUP, cloud, flat_pdfs, layers


@contextmanager
def visiting(browser, address):
    """A page that fails the test on any console error or request to another host."""
    with browser.new_page(viewport={"width": 1000, "height": 1500}) as page:
        traffic = Traffic(page)
        page.goto(address, timeout=90_000)
        yield page
        assert page.evaluate("window.ran") is None
    assert traffic.errors == traffic.outside == []


@contextmanager
def serving(browser, *views):
    with (
        served(lambda: pn.Column(*views, sizing_mode="stretch_width")) as address,
        visiting(browser, address) as page,
    ):
        wait_for_plots(page)
        yield page


def lasso(page, half):
    """Draw around the square of this half width in the first plot."""
    corners = [(-half, -half), (half, -half), (half, half), (-half, half)]
    drag(page, *corners, corners[0])


def with_moat(data):
    """No point lies near the edge of the lasso, so that pixels do not matter."""
    reach = abs(data["score"].values[:, :2]).max(axis=1)
    data = data.isel(point=abs(reach - 0.5) > 0.1)
    return data, set(data["point"].values[reach[abs(reach - 0.5) > 0.1] < 0.5])


def highlighted(page, which):
    source = f"{PLOTS}[{which}].model.renderers.find(r => r.name == 'points').data_source"
    rows = f"[...{source}.selected.indices].filter(i => i < {source}.length - 1)"
    return set(page.evaluate(f"{rows}.map(i => {source}.data.tip0[i])"))


def test_lasso_tap_and_table_select_the_same_points(browser):
    (data, inside), link = with_moat(cloud(60)), pf.Link()
    backwards = data.isel(point=slice(None, None, -1))
    views = [pf.view(data, "scatter", link=link), pf.view(backwards, "kinematics", link=link)]
    with serving(browser, *views, pf.view(data, "points", link=link)) as page:
        rows = page.locator("tr.selected td:first-child")
        lasso(page, 0.5)
        until(lambda: set(link.selection) == inside == highlighted(page, 1))
        until(lambda: set(rows.all_inner_texts()) == inside)

        page.locator("th", has_text="Q²").click()
        page.locator("th", has_text="▲").wait_for()
        lowest = data["point"].values[np.argsort(data["q2"].values)[:3]].tolist()
        page.locator("tbody tr").nth(0).click()
        until(lambda: link.selection == lowest[:1])
        expect(rows).to_have_text(lowest[:1])
        page.locator("tbody tr").nth(2).click(modifiers=["Shift"])
        until(lambda: link.selection == lowest and highlighted(page, 0) == set(lowest))

        views[0].data = marked = data.isel(point=data["experiment"].values == MARKUP)[
            {"point": [0, 1]}
        ]
        until(lambda: page.evaluate(f"{PLOTS}[0].model.renderers[0].data_source.length") == 3)
        wait_for_plots(page)
        place = pixel(page, *marked["score"].values[1, :2])
        page.mouse.move(*place, steps=3)
        page.locator(".bk-tooltip-row-value", has_text=MARKUP).wait_for()
        page.mouse.click(*place)
        until(lambda: link.selection == [marked["point"].values[1]])
        assert page.locator(".legend", has_text=MARKUP).count() == 2
        assert page.locator("td", has_text=MARKUP).count() > 0


def test_a_lasso_on_an_image_of_many_points_is_exact(browser):
    data, inside = with_moat(cloud(2 * MAX_MARKERS))
    view = pf.view(data, "scatter")
    with serving(browser, view) as page:
        lasso(page, 0.5)
        until(lambda: set(view.link.selection) == inside)


def test_the_views_of_a_fit_follow_a_refit_in_the_browser(browser, world, world_fit):
    link, refit = pf.Link(), pf.fit(world, exclude=["HERA"])
    keys = "pdfs", "pdf-ratios", "chi2", "data-theory"
    views = [pf.view(world_fit, key, link=link) for key in keys]
    with serving(browser, *views) as page:
        link.pinned = world_fit
        for view in views:
            view.data = refit
        points = np.count_nonzero(refit["dataset"].values == views[-1].dataset)
        page.get_by_text(f": {points} points").wait_for()
        drawn = f"{PLOTS}.flatMap(view => view.model.renderers).find(r => r.name == 'points')"
        page.wait_for_function(f"{drawn}.data_source.length == {points + 1}")


@pytest.mark.parametrize(("key", "sign"), [("kinematics", "canvas"), ("points", "td")])
def test_a_saved_page_needs_no_network(browser, tmp_path, key, sign):
    saved = pf.save(pf.view(cloud(), key), tmp_path / "view.html")
    with visiting(browser, saved.as_uri()) as page:
        page.locator(sign).first.wait_for()
        page.get_by_text(MARKUP).first.wait_for()


def plot(page, expression):
    return page.evaluate(f"(view => {expression})({PLOTS}[0])")


def use(page, tool):
    page.get_by_title(tool).first.click()


@pytest.mark.slow
def test_reset_restores_the_axes_and_keeps_the_selection(browser):
    data, inside = with_moat(cloud(60))
    view = pf.view(data, "scatter")
    with serving(browser, view) as page:
        lasso(page, 0.5)
        until(lambda: set(view.link.selection) == inside)
        glyphs = "view.model.renderers.map(r => [r.selection_glyph.size, r.glyph.size])"
        ((selected, other),) = plot(page, glyphs)
        assert selected["value"] > other["value"]
        whole = plot(page, "view.model.x_range.end")
        use(page, "Box Zoom")
        drag(page, (-0.5, -0.5), (0.3, 0.3))
        until(lambda: plot(page, "view.model.x_range.end") < 0.4)
        use(page, "Reset")
        until(lambda: plot(page, "view.model.x_range.end") == whole)
        assert highlighted(page, 0) == set(view.link.selection) == inside


@pytest.mark.slow
def test_a_lasso_with_shift_keeps_the_points_of_other_datasets(browser, world_fit):
    view = pf.view(world_fit, "data-theory")
    others = world_fit["point"].values[world_fit["dataset"].values != view.dataset][:3].tolist()
    view.link.selection = others
    (dots,) = [each for each in layers(view.chart(), Dots) if each.points is not None]
    inside = set(dots.points[(dots.x < 1) & (dots.y > 0)])
    first_panel = (0.01, 0.01), (1, 0.01), (1, 0.99), (0.01, 0.99), (0.01, 0.01)
    with serving(browser, view) as page:
        page.keyboard.down("Shift")
        drag(page, *first_panel)
        page.keyboard.up("Shift")
        until(lambda: set(view.link.selection) == {*others, *inside})
        drag(page, *first_panel)
        until(lambda: set(view.link.selection) == inside)


@pytest.mark.slow
def test_curves_give_values_on_hover_and_zoomed_panels_have_ticks(browser):
    own = flat_pdfs([1, 1.1, 0.9], error_type="hessian", confidence_level=90.0)
    other = flat_pdfs([1.05], name="higher")
    view = pf.view(own, "pdf-ratios", flavours=["g", "u", "d"], others=other, confidence_level=90)
    with serving(browser, view) as page:
        x, y = layers(view.chart(), Lines)[-1].paths[1]
        page.mouse.move(*pixel(page, x[40], y[40]), steps=3)
        for text in "higher", "1.05":
            page.locator(".bk-tooltip-row-value", has_text=text).first.wait_for()
        drag(page, (1.4, 0.5), (1.5, 0.6))
        seen = "view.model.{0}[0].ticker.ticks.filter(t => t > view.model.{1}.start"
        seen += " && t < view.model.{1}.end).length"
        until(lambda: plot(page, "view.model.x_range.end") < 1.6)
        for axis in ("below", "x_range"), ("left", "y_range"):
            until(lambda axis=axis: plot(page, seen.format(*axis)) >= 3)


@pytest.mark.slow
def test_a_fit_at_ninety_percent_shows_its_errors_at_that_level(browser):
    t = np.arange(4.0)
    data = pf.measurements(np.ones(4), 0.2, x=t, dataset="made up")
    fit = pf.fit(data, model=lambda x, a: a + 0 * x, start={"a": 0}, confidence_level=90)
    with serving(browser, pf.view(fit, "parameters"), pf.view(fit, "data-theory")) as page:
        expect(page.get_by_text("90% CL")).to_have_count(2)
        assert page.get_by_text("68.3").count() == 0
        (row,) = plot(page, "[...view.model.left[0].major_label_overrides.values()]")
        assert row.startswith("a = 1.00 ± 0.16")  # 1.645 × 0.2 / √4

"""The viewers in Chromium, on a server of our own and as saved files."""

from contextlib import contextmanager

import numpy as np
import panel_material_ui as pmui
import pytest

import pdfframe as pf
from pdfframe_viewers.charts.density import MAX_MARKERS
from tour_page import Traffic, served, until
from viewer_samples import MARKUP, cloud

PLOTS = "[...Bokeh.index.query(view => view.model.type == 'Figure')]"
TO_PIXELS = f"""([which, x, y]) => {{
  const view = {PLOTS}[which], box = view.canvas_view.el.getBoundingClientRect();
  return [box.x + view.frame.x_scale.compute(x), box.y + view.frame.y_scale.compute(y)];
}}"""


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
        served(lambda: pmui.Page(main=[view.__panel__() for view in views])) as address,
        visiting(browser, address) as page,
    ):
        page.locator(".legend").first.wait_for()
        page.wait_for_function(f"{PLOTS}.every(view => view.frame.bbox.width > 100)")
        page.wait_for_timeout(500)
        yield page


def lasso(page, half):
    """Draw around the square of this half width in the first plot."""
    corners = [(-half, -half), (half, -half), (half, half), (-half, half)]
    first, *rest = [page.evaluate(TO_PIXELS, [0, *corner]) for corner in corners]
    page.mouse.move(*first)
    page.mouse.down()
    for corner in [*rest, first]:
        page.mouse.move(*corner, steps=4)
    page.mouse.up()


def with_moat(data):
    """No point lies near the edge of the lasso, so that pixels do not matter."""
    reach = abs(data["score"].values[:, :2]).max(axis=1)
    data = data.isel(point=abs(reach - 0.5) > 0.1)
    return data, set(data["point"].values[reach[abs(reach - 0.5) > 0.1] < 0.5])


def highlighted(page, which):
    source = f"{PLOTS}[{which}].model.renderers.find(r => r.name == 'points').data_source"
    return set(page.evaluate(f"[...{source}.selected.indices].map(i => {source}.data.tip0[i])"))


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
        until(lambda: rows.count() == 1)
        page.locator("tbody tr").nth(2).click(modifiers=["Shift"])
        until(lambda: link.selection == lowest and highlighted(page, 0) == set(lowest))

        views[0].data = marked = data.isel(point=data["experiment"].values == MARKUP)[
            {"point": [0, 1]}
        ]
        until(lambda: page.evaluate(f"{PLOTS}[0].model.renderers[0].data_source.length") == 2)
        page.wait_for_timeout(300)
        place = page.evaluate(TO_PIXELS, [0, *marked["score"].values[1, :2].tolist()])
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
        page.get_by_text(f"{views[-1].dataset}: ").wait_for()
        points = np.count_nonzero(refit["dataset"].values == views[-1].dataset)
        drawn = f"{PLOTS}.flatMap(view => view.model.renderers).find(r => r.name == 'points')"
        page.wait_for_function(f"{drawn}.data_source.length == {points}")


@pytest.mark.parametrize(("key", "sign"), [("kinematics", "canvas"), ("points", "td")])
def test_a_saved_page_needs_no_network(browser, tmp_path, key, sign):
    saved = pf.save(pf.view(cloud(), key), tmp_path / "view.html")
    with visiting(browser, saved.as_uri()) as page:
        page.locator(sign).first.wait_for()
        page.get_by_text(MARKUP).first.wait_for()

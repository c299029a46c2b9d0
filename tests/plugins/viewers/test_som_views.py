"""The views of a map: what they draw, and the map in Chromium."""

import numpy as np
import panel as pn
import pytest

import pdfframe as pf
from pdfframe_viewers.charts.chart import Areas, Boxes, Lines
from tour_page import PLOTS, Traffic, pixel, served, until, wait_for_plots
from viewer_samples import cloud, figure_in, layers, rendered

pytestmark = pytest.mark.filterwarnings("ignore::pdfframe.FitWarning")


@pytest.fixture(scope="module")
def previews(hera):
    """The fit so far, after each of 12 iterations."""
    made = []
    with pf.monitor(lambda update: made.extend([update.preview()] if update.preview else [])):
        pf.fit(hera, "som-ga", size=3, iterations=12)
    return made


@pytest.mark.parametrize(
    ("colour", "expected"),
    [
        ("chi2", lambda cells: cells["map_chi2"]),
        ("u-matrix", lambda cells: cells["map_u_matrix"]),
        ("hits", lambda cells: cells["map_hits"]),
        ("dv", lambda cells: cells["map_xf"].sel(map_flavour="dv", map_x=0.1)),
        ("g_b", lambda cells: cells["map_parameters"].sel(parameter="g_b")),
    ],
)
def test_cells_show_the_feature_at_the_iteration(previews, colour, expected):
    (boxes,) = layers(pf.view(previews[-1], "som-map", colour=colour, iteration=5).chart(), Boxes)
    row, column = (
        np.rint((a + b) / 2).astype(int) for a, b in [(boxes.y0, boxes.y1), (boxes.x0, boxes.x1)]
    )
    values = expected(previews[-1].sel(map_iteration=5)).values
    assert np.array_equal(boxes.tips["value"], values[row, column])
    assert len(row) == np.isfinite(values).sum()


def test_best_cell_is_shown_until_another_is_clicked(previews):
    fit = previews[-1]
    view, last = pf.view(fit, "som-map"), fit.isel(map_iteration=-1)
    assert f"χ² = {float(last['map_chi2'].min()):,.1f}" in view.content().notes[0]
    view.click(2.3, 0.8)
    view.click(7, 0)
    shape, x = pf.shape(), fit["map_x"].values
    uv = shape.xf(last["map_parameters"].values[1, 2][None], x)[0, 1]
    assert np.allclose(view.content().layers[-1].paths[1][1], uv, equal_nan=True)


def test_preview_refills_the_plots_that_are_there(previews):
    view = pf.view(previews[0], "som-history")
    root = rendered(view)
    before = figure_in(root)
    view.data = previews[-1]
    assert figure_in(root) is before
    drawn = before.renderers[1].data_source.data["ys"][0]
    assert np.allclose(drawn * view.data.sizes["point"], view.data["history"])


def test_spread_is_labelled_as_no_uncertainty(previews):
    fit = previews[-1]
    chart = pf.view(fit, "som-envelope", spread=True, flavour="uv").chart()
    assert "not an uncertainty" in chart.legend[-1].label
    mean = fit["map_xf"][-1].sel(map_flavour="uv").mean(["map_row", "map_column"])
    lower = layers(chart, Areas)[0].paths[0][1][: len(mean)]
    assert np.allclose(1 - lower, fit["ensemble_spread"].sel(map_flavour="uv") / mean, rtol=1e-3)
    curves = layers(pf.view(fit, "som-envelope").chart(), Lines)[0]
    assert len(curves.paths) == (fit["map_hits"][[0, -1]] > 0).sum()


def test_click_on_the_reducers_map_selects_the_points_of_the_cell():
    result = pf.reduce(cloud(), "som", size=4)
    view = pf.view(result, "som-map", colour="two")
    view.click(3, 1)
    chosen = result["score"].sel(point=view.link.selection)
    assert len(chosen) == result["hits"][1, 3] > 0
    assert (chosen == [3, 1]).all()


def test_map_of_a_model_function_shows_parameters():
    data = pf.measurements([1.0, 2.0, 3.1], 0.1, x=[1, 2, 3])
    fit = pf.fit(data, "som-ga", model=lambda x, a: a * x, start={"a": 2.0}, size=1, matchings=4)
    assert pf.view(fit, "som-map").content().layers[-1].paths[0][1] == pytest.approx([1.0214], 1e-3)
    assert "som-envelope" not in [viewer.key for viewer in pf.viewers_for(fit)]


@pytest.mark.parametrize("key", ["som-map", "som-envelope", "som-history"])
def test_figures_are_saved(previews, tmp_path, key):
    pf.save(pf.view(previews[-1], key), tmp_path / "figure.svg")
    assert "still running" in (tmp_path / "figure.svg").read_text("utf-8")


def test_click_slider_and_live_update_in_a_browser(browser, previews):
    view, *others = (pf.view(previews[5], f"som-{key}") for key in ("map", "envelope", "history"))
    with (
        served(lambda: pn.Column(view, *others, sizing_mode="stretch_width")) as address,
        browser.new_page() as page,
    ):
        traffic = Traffic(page)
        page.goto(address, timeout=90_000)
        page.get_by_text("Iteration 6 of 6").wait_for()
        wait_for_plots(page)
        plots = page.evaluate(f"{PLOTS}.map(view => view.model.id)")
        page.mouse.click(*pixel(page, 2, 1))
        until(lambda: view.cell == 5)
        page.get_by_text("Row 1, column 2").wait_for()
        view.data = previews[-1]
        page.get_by_text("Iteration 12 of 12").wait_for()
        page.locator("[role=slider][aria-valuenow^='12']").press("Home")
        page.get_by_text("Iteration 1 of 12").wait_for()
        track = page.locator(".noUi-base")
        track.click(position={"x": track.bounding_box()["width"] - 2, "y": 2})
        until(lambda: view.iteration is None)
        assert page.evaluate(f"{PLOTS}.map(view => view.model.id)") == plots
    assert traffic.errors == traffic.outside == []

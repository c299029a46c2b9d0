import numpy as np
import panel as pn
import pytest

import pdfframe as pf
from pdfframe_viewers.charts.chart import GREY, Boxes, Lines
from sensitivity_sets import made_up_responses
from tour_page import Traffic, drag, served, until, wait_for_plots
from viewer_samples import MARKUP, layers, rendered, source_in

KEYS = {"sensitivity-map", "ranking", "l2", "profile"}


def small(**labels):
    responses = made_up_responses([[0.9], [-0.3], [0.2], [0.5]], "symmhessian", **labels)
    return pf.analyse(responses, "sensitivity", values=[0, 1])


@pytest.fixture(scope="module")
def marked():
    kinematics = {"x": [1e-3, 0.01, 0.1, np.nan], "x2": [0.5, *[np.nan] * 3]}
    return small(mu=[100.0, 10, 2, 5], experiment=["A", MARKUP, MARKUP, MARKUP], **kinematics)


@pytest.fixture(scope="module")
def results(world_fit):
    found = {key: pf.analyse(world_fit, key) for key in ("sensitivity", "l2", "pseudo-data")}
    return found | {"profile": pf.analyse(world_fit, "profile", measurements=found["pseudo-data"])}


def test_each_viewer_takes_just_what_it_can_show(results, world_fit):
    def able(data):
        return {viewer.key for viewer in pf.viewers_for(data)} & KEYS

    assert able(results["sensitivity"]) == {"sensitivity-map", "ranking"}
    assert able(results["l2"]) == {"l2"}
    assert able(results["profile"]) == {"profile"}
    assert able(small()) == {"ranking"}
    compared = pf.compare(results["pseudo-data"], results["profile"])
    for other in world_fit, pf.pdfs(world_fit), results["pseudo-data"], compared:
        assert not able(other)


def test_the_map_highlights_and_draws_both_images(marked):
    view = pf.view(marked, "sensitivity-map")
    (dots,) = view.chart().layers
    assert list(dots.points) == [2, 1, 0, 0]
    assert dots.x.tolist() == [0.1, 0.01, 1e-3, 0.5]
    assert [colour == GREY for colour in dots.colour] == [True, False, False, False]
    assert "|S| > 0.25 for 2 of 3 points" in view.chart().notes[0]
    view.quantity = "correlation"
    assert "|C| > 0.7 for 3 of 3 points" in view.chart().notes[0]
    root = rendered(view)
    view.link.selection = [0]
    assert sorted(source_in(root).data["x"][source_in(root).selected.indices]) == [1e-3, 0.5]


def test_the_ranking_follows_its_measure(marked):
    view = pf.view(marked, "ranking")
    np.testing.assert_allclose(layers(view.chart(), Boxes)[0].x1, [1, 0.9])
    view.measure = "mean"
    np.testing.assert_allclose(layers(view.chart(), Boxes)[0].x1, [0.9, 1 / 3])
    assert view.chart().y.ticks[0] == "A"


def test_l2_names_the_strongest_and_states_the_tolerance(results, world_fit):
    l2 = results["l2"]["l2"]
    chart = pf.view(results["l2"], curves=1).chart()
    strongest = abs(l2).max("x").idxmax().item()
    assert [key.label for key in chart.legend] == [strongest, "3 more", "priors", "total"]
    np.testing.assert_array_equal(layers(chart, Lines)[1].paths[0][1], l2.sel(experiment=strongest))
    assert world_fit.attrs["tolerance"] in chart.notes[1]


def test_before_is_the_original_fit(results, world_fit):
    view = pf.view(results["profile"], "profile", flavours=["d/u"], show="error ratio")
    view.link.pinned = world_fit
    ((x, ratio),) = view.chart().layers[0].paths
    before, after = (
        pf.uncertainty(pf.evaluate(source, "d/u", x, 10), source)["symmetric"]
        for source in (world_fit, results["profile"])
    )
    np.testing.assert_allclose(ratio, after / before)
    view.show = "bands"
    assert [key.label for key in view.chart().legend] == ["before", "after"]


def test_an_unsound_profile_says_so(results, world_fit):
    with pytest.warns(pf.FitWarning):
        far = pf.analyse(
            world_fit, "profile", measurements=results["pseudo-data"], max_distance=0.1
        )
    assert "too far for profiling" in pf.view(far, "profile").figure().axes[0].get_title("left")


@pytest.mark.parametrize("key", sorted(KEYS))
def test_export(results, key, tmp_path):
    view = pf.view(results.get(key, results["sensitivity"]), key)
    for name, start in ("figure.svg", b"<?xml"), ("figure.png", b"\x89PNG"):
        pf.save(view, tmp_path / name)
        assert (tmp_path / name).read_bytes().startswith(start)


def test_a_lasso_in_the_browser(browser, marked, results):
    link = pf.Link()
    shown = [(marked, "sensitivity-map"), (marked, "ranking")]
    shown += [(results[key], key) for key in ("l2", "profile")]
    views = [pf.view(data, key, link=link) for data, key in shown]
    with (
        served(lambda: pn.Column(*views, sizing_mode="stretch_width")) as address,
        browser.new_page(viewport={"width": 1000, "height": 1800}) as page,
    ):
        traffic = Traffic(page)
        page.goto(address, timeout=90_000)
        page.get_by_text("priors").wait_for()
        wait_for_plots(page)
        drag(page, (0.004, 5), (0.6, 5), (0.6, 115), (0.004, 115), (0.004, 5))
        until(lambda: sorted(link.selection) == [0, 1])
        assert page.evaluate("window.ran") is None
    assert traffic.errors == traffic.outside == []


def test_l2_calls_datasets_by_their_titles(world_fit):
    chart = pf.view(pf.analyse(world_fit, "l2", by="dataset", steps=5), "l2", curves=20).chart()
    named = {key.label for key in chart.legend} - {"priors", "total"}
    assert named == set(world_fit["title"].values)

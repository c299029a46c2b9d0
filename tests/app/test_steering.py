"""Steering the study on the real page."""

import re

import pytest
from playwright.sync_api import expect

import pdfframe as pf
from tour_page import until

slow = pytest.mark.slow


def test_a_playing_tour_needs_no_server_and_unticking_refits(app, world):
    app.tour.play().wait_until_silent(app.traffic)
    app.click("NMC", "checkbox")
    app.shows(fit := pf.fit(world, exclude="NMC"))
    app.tour.wait(f"player.stage.x.length == {fit.sizes['point']}").wait_until_playing()


def test_a_field_that_cannot_be_read_goes_back(app, world_fit):
    before = app.field("Q² min").input_value()
    for text in "abc", "3,5", "-1":
        app.type("Q² min", text)
        app.sees("Q² min (GeV²): must be", "[role=alert]")
        expect(app.field("Q² min")).to_have_value(before)
        app.click("Dismiss")
    app.shows(world_fit)
    app.lacks("out of date")


def test_an_error_is_on_screen_and_the_last_result_stays(app, world_fit):
    app.type("Q² min", "1e9")
    app.sees("No point is left", "[role=alert]")
    expect(app.page.get_by_role("alert")).to_be_in_viewport(ratio=1)
    app.sees("out of date", ".card-tour")
    app.lacks("χ²", ".status")
    assert app.tour.read("player.stage.x.length") == world_fit.sizes["point"]
    app.click("Undo")
    app.shows(world_fit)
    expect(app.page.get_by_role("alert")).to_have_count(0)


def test_the_keyboard_reaches_drop_downs_and_help(app):
    app.find("Colour by", "combobox").focus()
    app.page.keyboard.press("End")
    app.answered()
    assert app.viewer("tour").by == "nothing"
    app.page.keyboard.press("Tab")
    expect(app.page.get_by_role("tooltip")).to_contain_text("groups each get a panel")
    expect(app.page.get_by_role("tooltip")).to_be_in_viewport(ratio=1)


@slow
@pytest.mark.filterwarnings("ignore:This is not a good fit")
def test_save_stays_on_a_narrow_screen_with_a_long_status(app):
    app.page.set_viewport_size({"width": 1024, "height": 720})
    app.lasso_the_top()
    app.unfold("fit")
    app.type("Iterations", "1")
    app.sees("NOT A GOOD FIT")
    for part in app.find("Save…"), app.find("Clear"), app.page.locator(".status"):
        expect(part).to_be_in_viewport(ratio=1)


@slow
def test_cards_in_a_row_are_equally_high_and_follow_the_window(app):
    app.click("Fit", "tab")
    app.drawn("chi2")

    def boxes(part=""):
        cards = (app.page.locator(f".card-{key} {part}").first for key in ("pdfs", "chi2"))
        return [card.bounding_box() for card in cards]

    def fill_their_cards():
        pairs = zip(boxes(), boxes("canvas"), strict=True)
        return all(0 < card["width"] - plot["width"] < 25 for card, plot in pairs)

    for width, side_by_side in (1500, True), (1024, False), (1280, True):
        app.page.set_viewport_size({"width": width, "height": 720})
        until(lambda width=width: app.page.evaluate("innerWidth") == width and fill_their_cards())
        left, right = boxes()
        assert width - 30 < right["x"] + right["width"] < width
        assert ((left["y"], left["height"]) == (right["y"], right["height"])) == side_by_side


@slow
def test_a_tab_shows_its_cards_though_it_is_rendered_before_they_are_built(app):
    app.page.evaluate("""() => {
      for (const box of Bokeh.index.query(view => view.model.class_name == "Box"))
        box.model.data.properties.parts.change.connect(() => box.invalidate_render())
    }""")
    app.click("Fit", "tab")
    app.sees("χ² by experiment", ".card-chi2")
    app.drawn("chi2")


@slow
def test_the_tree_has_only_none_all_and_search(app, world, world_fit):
    app.click("Only HERA")
    app.counts(int((world_fit["experiment"] == "HERA").sum()))
    app.click("All")
    app.shows(world_fit)
    deuteron = next(
        name for name in world["dataset"].values if name.startswith("BCDMS_NC_NOTFIXED_D")
    )
    app.find("Search the data", "searchbox").fill(deuteron.lower())
    app.lacks("HERA", ".tree")
    app.click("None")
    app.find("Search the data", "searchbox").fill("")
    app.shows(pf.fit(world, exclude=deuteron))
    expect(app.find("BCDMS", "checkbox")).to_have_js_property("indeterminate", True)
    app.click("None")
    app.sees("No point is left", "[role=alert]")
    app.click("HERA", "checkbox")
    app.counts(int((world_fit["experiment"] == "HERA").sum()))


@slow
def test_every_tab_draws_and_slow_steps_wait_for_run(app):
    for tab in app.page.get_by_role("tab").all_inner_texts():
        app.click(tab, "tab")
        app.settle()
        app.lacks("working…", ".card")
        assert app.page.get_by_role("alert").all_inner_texts() == []
    app.click("Errors", "tab")
    app.sees("waits for Run", ".card-lagrange")
    app.click("Run", where=".step-lagrange_scan")
    app.drawn("lagrange")
    app.click("Findings", "tab")
    app.click("Run", where=".step-tension")
    app.drawn("tension")


@slow
def test_a_choice_that_hides_a_card_can_be_undone(app):
    app.click("Structure", "tab")
    app.choose("Reducer", "none", ".step-map_of_the_points")
    app.page.locator(".card-scatter").wait_for(state="hidden")
    app.choose("Reducer", "pca", ".step-map_of_the_points")
    app.drawn("scatter")


@slow
def test_a_planned_tour_has_a_field_for_its_targets(app):
    app.unfold("tour_path")
    app.choose("Tour", "planned", ".step-tour_path")
    app.sees("needs a list of targets", "[role=alert]")
    app.type("Targets", "[PC1, PC2], [PC3, PC4]")
    assert app.result("tour_path")["basis"].sel(component="PC3")[-1].max() > 0.5


@slow
def test_a_slow_fitter_waits_can_be_cancelled_and_leaves_the_last_fit_to_pin(app, world_fit):
    app.unfold("fit")
    app.choose("Fitter", "som-ga", ".step-fit")
    # Some minutes of breeding, so that it cannot end before it is cancelled.
    for option in "Iterations", "Flat window":
        app.type(option, "10000", ".step-fit")
    app.sees("waits for Run")
    app.click("Pin fit")
    assert app.work.link.pinned["chi2"] == pytest.approx(float(world_fit["chi2"]))
    app.click("Run")
    app.click("SOM", "tab")
    app.sees("still running", ".card")
    app.click("Dark theme")
    light = re.compile(r"rgb\(25\d, 25\d, 25\d\)")
    expect(app.page.locator(".bk-slider-title")).to_have_css("color", light)
    app.click("Cancel")
    app.sees("waits for Run")
    app.lacks("still running")

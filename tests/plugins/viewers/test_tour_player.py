"""The tour on a real page in Chromium."""

import io
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest
from matplotlib.path import Path as Polygon
from PIL import Image, ImageColor
from scipy.spatial import KDTree

import pdfframe as pf
from pdfframe_viewers.tour import displays
from pdfframe_viewers.tour.options import CONTROLS
from tour_data import made_up, projected
from tour_page import TourPage, Traffic, served, until

MARKUP = "<img src=x onerror=alert(1)>"
LASSO = [(250, 120), (470, 150), (380, 250), (460, 370), (270, 330)]
DATA = made_up(groups=("A", "B", "C", MARKUP))
PATH = pf.tour(DATA)


@contextmanager
def opened(browser, address, **screen):
    page = browser.new_page(viewport={"width": 950, "height": 560}, **screen)
    traffic = Traffic(page)
    page.goto(address)
    tour = TourPage(page).wait_until_playing()
    tour.traffic = traffic
    yield tour
    page.close()
    assert (traffic.errors, traffic.outside) == ([], [])


@pytest.fixture(scope="module")
def session(browser):
    import panel as pn

    view = pf.view(DATA, "tour", path=PATH)
    column = pn.Column(view.__panel__(), sizing_mode="stretch_width")
    with served(lambda: column) as address, opened(browser, address, device_scale_factor=2) as tour:
        tour.player = column[0]
        yield view, tour, column


@pytest.fixture
def live(session):
    """The view and its page, paused at frame 300 with the default options."""
    view, tour, _ = session
    agree(tour.pause())
    view.link.param.update(selection=[], dark=False)
    change(view, tour, data=DATA, path=PATH, pdfs=None)
    tour.scrub(300)
    defaults = {"by": "experiment", "facet": "nothing", "display": "points", "zoom": 1, "speed": 1}
    change(view, tour, hidden=[], marked=[], **defaults)
    return view, tour


def agree(tour):
    """Wait until nothing is under way between the page and Python, in either direction."""
    player = tour.answered().player
    names = [*CONTROLS, "look.display", "picked.serial"]
    read = f"[{', '.join(f'player.model.{name}' for name in names)}]"

    def known():
        controls = [getattr(player, name) for name in CONTROLS]
        return [*controls, player.look["display"], player.picked["serial"]]

    until(lambda: tour.read(read) == known())
    tour.answered()


def change(view, tour, **options):
    """Set options, and wait until the page shows them: `picked` is sent anew with each scene."""
    agree(tour)
    view.param.update({"data": view.data.copy(), **options})
    agree(tour)
    tour.wait("player.stage.scene.version === player.model.picked.version").wait_until_painted()


def on_screen(tour, xy):
    """Where a plot of one panel must show `xy`, from its size alone."""
    box = tour.root.locator(".pointer").bounding_box()
    size = np.array([box["width"], box["height"]])
    return size / 2 + xy * [1, -1] * 0.48 * size.min()


def inside(data, positions):
    return set(data["point"].values[Polygon(LASSO).contains_points(positions)].tolist())


def pixels(tour):
    return np.asarray(Image.open(io.BytesIO(tour.root.locator(".stage").screenshot())))[..., :3]


def test_play_is_silent_and_pause_scrub_and_restart_work(live):
    view, tour = live
    np.testing.assert_allclose(tour.basis(), view.path["basis"][300])
    tour.play()
    until(lambda: view.playing)
    tour.wait_until_silent(tour.traffic)
    frame = tour.pause().state()["frame"]
    assert frame > 300
    until(lambda: view.frame == frame and not view.playing)
    np.testing.assert_allclose(tour.basis(), view.basis())
    tour.root.get_by_label("Speed").fill("2")
    tour.click("Restart")
    until(lambda: (view.frame, view.speed) == (0, 4))
    np.testing.assert_allclose(tour.wait_until_painted().basis(), np.eye(5, 2), atol=1e-12)


def test_points_are_painted_where_they_belong_and_selections_stand_out(live):
    view, tour = live
    spots = on_screen(tour, projected(DATA, view.path["basis"][300]))
    alone = np.flatnonzero(KDTree(spots).query(spots, 2)[0][:, 1] > 9)
    assert len(alone) > 20
    view.link.param.update(selection=DATA["point"].values[alone].tolist(), dark=True)
    tour.wait(f"player.stage.selection.length === {len(alone)} && player.model.look.dark")
    image = pixels(tour.wait_until_painted())
    column, line = (2 * spots[alone]).astype(int).T
    colours = view.link.colours["experiment"]
    expected = [ImageColor.getrgb(colours[name]) for name in DATA["experiment"].values[alone]]
    np.testing.assert_allclose(image[line, column], expected, atol=2)
    assert image[4, 4].max() < 50
    assert tour.play().selected_rows() == alone.tolist()


@pytest.mark.parametrize("display", ["points", "sage", "slice"])
def test_a_lasso_selects_exactly_the_points_shown_in_it(live, display):
    view, tour = live
    change(view, tour, display=display, zoom=1.25, thickness=0.8)
    tour.click("B")
    until(lambda: view.hidden == ["B"])
    basis = view.path["basis"].values[300]
    xy, shown = 1.25 * projected(DATA, basis), DATA["experiment"].values != "B"
    if display == "sage":
        radius = np.hypot(*xy.T)[:, None]
        xy *= np.sqrt(1 - (1 - np.minimum(radius, 1) ** 2) ** 2.5) / radius
    if display == "slice":
        points = projected(DATA, np.eye(5))
        away = np.linalg.norm(points - points @ basis @ basis.T, axis=1)
        shown &= away < 0.8 * np.median(np.linalg.norm(points, axis=1))
    tour.wait_until_painted().lasso(LASSO)
    until(lambda: view.link.selection)
    assert set(view.link.selection) == inside(DATA.isel(point=shown), on_screen(tour, xy[shown]))
    tour.click("Mark")
    tour.wait(f"player.stage.layers.marks.data_source.get_length() == {len(view.link.selection)}")
    tour.click("Clear")
    until(lambda: not view.link.selection)


def test_a_lasso_on_a_facet_leaves_the_grey_points(live):
    view, tour = live
    change(view, tour, facet="experiment")
    box = tour.root.locator(".facet", has_text="C").last.bounding_box()
    left, top = np.subtract((box["x"], box["y"]), tour.on_page(0, 0)) + 2
    right, bottom = left + box["width"] - 4, top + box["height"] - 4
    tour.lasso([(left, top), (right, top), (right, bottom), (left, bottom)])
    until(lambda: view.link.selection)
    assert set(view.link.selection) == set(DATA["point"].values[DATA["experiment"] == "C"])


def test_markup_is_text_and_a_click_gives_the_identity(live):
    view, tour = live
    tour.root.get_by_role("button", name=MARKUP).click(modifiers=["Shift"])
    tour.wait("player.model.hidden.length === 3").wait_until_painted()
    row = np.flatnonzero(DATA["experiment"] == MARKUP)[-1]
    spot = tour.on_page(*tour.positions()[row].tolist())
    tour.page.mouse.move(*spot)
    assert tour.root.locator(".tooltip b").inner_text() == MARKUP
    assert str(DATA["point"].values[row]) in tour.root.locator(".tooltip").inner_text()
    assert tour.root.locator("img").count() == 0
    tour.page.mouse.click(*spot)
    until(lambda: view.link.selection == [DATA["point"].values[row]])
    tour.click("Show all")
    tour.click("Hide all")
    assert tour.wait_until_painted().read("player.stage.visible.length") == 0
    until(lambda: len(view.hidden) == 4)


def test_dragging_an_axis_and_saving_the_basis(live):
    view, tour = live
    basis = tour.drag_axis(3, (0.5, -0.25)).basis()
    np.testing.assert_allclose(basis[3], [0.5, -0.25], atol=0.015)
    np.testing.assert_allclose(basis.T @ basis, np.eye(2), atol=1e-12)
    tour.click("Basis")
    with tour.page.expect_download() as download:
        tour.click("Save as CSV")
    tour.click("Basis")
    saved = pd.read_csv(download.value.path(), index_col=0)
    pd.testing.assert_frame_equal(saved, view.basis().to_pandas(), check_names=False)
    tour.play()
    until(lambda: not view.steered)


def test_a_view_turned_by_hand_and_marks_outlast_other_changes(live):
    view, tour = live
    tour.lasso(LASSO).click("Mark")
    until(lambda: view.marked)
    basis = tour.wait("player.stage.marked.length").drag_axis(3, (0.5, -0.25)).basis()
    count = len(view.marked[0])
    change(view, tour, by="q2")
    change(view, tour, path=pf.tour(DATA, dimension=3))
    tour.root.get_by_text("the first two are shown").wait_for()
    change(view, tour, data=DATA.isel(point=slice(9), component=slice(3)), path=None)
    change(view, tour, data=DATA, path=PATH, by="experiment")
    np.testing.assert_array_equal(tour.basis(), basis)
    assert tour.read("player.stage.layers.marks.data_source.get_length()") == count
    assert "★ mark 1" in tour.root.locator(".marks").inner_text()
    again = pf.view(DATA, "tour", path=PATH, steered=view.steered)
    assert not again.playing
    np.testing.assert_array_equal(again.basis(), basis)


def test_a_still_tour_says_why(live):
    view, tour = live
    change(view, tour, path=pf.tour(DATA, "manual", to=[0.3, 0.3]))
    assert "Drag the end of an axis" in tour.root.locator(".caption").inner_text()
    change(view, tour, data=DATA.isel(component=[0, 1]), path=None)
    assert "no more components than axes" in tour.root.locator(".caption").inner_text()
    assert tour.root.locator(".count").inner_text() == "still"


def test_the_keys_work_after_a_click_on_any_control(live):
    _, tour = live
    for control in ".restart", ".show-help", ".show-help", ".group", ".speed", ".zoom", ".scrub":
        tour.root.locator(control).first.click()
        frame = tour.wait_until_painted().state()["frame"]
        tour.page.keyboard.press("ArrowRight")
        assert tour.wait_until_painted().state()["frame"] == frame + 1, control
        tour.page.keyboard.press("Space")
        assert tour.state()["playing"], control
        tour.page.keyboard.press("Space")


def test_the_pdfs_turn_with_the_tour_and_follow_a_lasso(live, world_fit):
    view, tour = live
    pcs = pf.reduce(pf.reduce(pf.responses(world_fit), "range"))
    change(view, tour, data=pcs, path=pf.tour(pcs), pdfs=world_fit)
    tour.wait("player.curves")
    for frame in 0, 900:
        drawn = tour.scrub(frame).read("player.curves.map((curve) => [...curve])")
        found = pf.analyse(pcs, "directions", pdfs=world_fit, basis=view.path, frame=frame)
        expected = (found["change"] / found["error"]).values
        np.testing.assert_allclose(drawn, expected.reshape(2, -1), atol=1e-5)
    tour.lasso(LASSO).wait("player.model.share.values")
    share = pf.analyse(world_fit, "constraints", points=view.link.selection)["share"]
    np.testing.assert_allclose(tour.read("[...player.model.share.values]"), share.values.ravel())
    tour.play()
    until(lambda: view.playing)
    change(view, tour, path=pf.tour(pcs, observable="g", pdfs=world_fit), by="experiment")
    assert (tour.state()["frame"], tour.state()["playing"]) == (0, False)
    assert "sensitivity to x g at x = 0.01" in tour.root.locator(".caption").inner_text()
    change(view, tour, by="sensitivity")


def test_the_browser_draws_the_contours_of_the_figure(live):
    view, tour = live
    change(view, tour, display="density", by="nothing")
    drawn = tour.read(
        "(({xs, ys}) => [xs[0], ys[0]])(player.stage.layers.contours.data_source.data)"
    )
    box = tour.root.locator(".pointer").bounding_box()
    drawn = (np.transpose(drawn) * [1, -1] + [0, 1]) * [box["width"], box["height"]]
    drawn = drawn[np.isfinite(drawn[:, 0])]
    xy, kernel = projected(DATA, view.basis()), displays.smoothing_kernel(view.bandwidth)
    expected = on_screen(tour, np.concatenate(displays.contours(xy, kernel, [0.3, 0.6, 0.9])))
    assert KDTree(expected).query(drawn)[0].max() < 0.5
    assert np.quantile(KDTree(drawn).query(expected)[0], 0.99) < 0.5


def test_a_large_dataset_keeps_playing_and_is_lassoed_exactly(live):
    view, tour = live
    large = made_up(40_000)
    tour.play()
    agree(tour)
    view.data = large
    tour.wait("player.stage.scene.dense").wait_until_playing().scrub(300).lasso(LASSO)
    until(lambda: view.link.selection)
    spots = on_screen(tour, projected(large, view.path["basis"][300]))
    assert set(view.link.selection) == inside(large, spots)


def test_a_saved_page_plays_offline(browser, tmp_path):
    view = pf.view(DATA, "tour", path=pf.tour(DATA, frames=400))
    with opened(browser, pf.save(view, tmp_path / "tour.html").as_uri(), offline=True) as tour:
        assert tour.root.bounding_box()["height"] <= 560
        tour.scrub(123).lasso(LASSO)
        expected = inside(DATA, on_screen(tour, projected(DATA, view.path["basis"][123])))
        assert set(DATA["point"].values[tour.selected_rows()]) == expected
        tour.click("Mark")
        tour.root.get_by_text("need Python").wait_for()
        tour.play()


def test_painting_stops_when_hidden_or_removed(live, session):
    (_, tour), column = live, session[2]
    player = tour.play().root.evaluate_handle("({player}) => player")

    def stops():
        tour.page.wait_for_function("player => player.request === null", arg=player, polling=50)
        painted = player.evaluate("player => player.painted")
        tour.page.wait_for_timeout(200)
        return player.evaluate("player => player.painted") == painted

    agree(tour)
    column.visible = False
    assert stops()
    column.visible = True
    tour.wait_until_playing()
    shown = column.pop(0)
    assert stops()
    column.append(shown)
    tour.wait_until_playing()

"""The tour in a stock Firefox, which Selenium can drive."""

import io

import numpy as np
import pytest
from matplotlib.path import Path as Polygon
from PIL import Image, ImageColor

import pdfframe as pf
from tour_data import projected
from tour_page import served, until

pytestmark = pytest.mark.slow

FIND_PLAYER = """
const find = (root) => root.querySelector(".tour")
  ?? [...root.querySelectorAll("*")].map((e) => e.shadowRoot && find(e.shadowRoot)).find(Boolean)
const player = find(document)?.player
"""


def test_play_keys_lasso_marks_steering_and_the_pdfs(firefox, world_fit):
    from selenium.webdriver import ActionChains, Keys

    def read(expression):
        return firefox.execute_script(f"{FIND_PLAYER}; return player && ({expression})")

    def wait(expression):
        until(lambda: read(expression), 90)

    def stroke(part, corners):
        left, top = read(f"(({{x, y}}) => [x, y])(player.part('{part}').getBoundingClientRect())")
        actions = ActionChains(firefox, duration=20)
        mouse = actions.w3c_actions.pointer_action
        for number, (x, y) in enumerate(corners):
            mouse.move_to_location(round(left + x), round(top + y))
            if number == 0:
                mouse.pointer_down()
        mouse.pointer_up()
        actions.perform()

    pcs = pf.reduce(pf.responses(world_fit))
    view = pf.view(pcs, "tour", pdfs=world_fit)
    with served(view.__panel__) as address:
        firefox.get(address)
        wait("player.painted > 10 && Boolean(player.curves)")
        read("player.part('play')").click()
        read("player.part('restart')").click()
        ActionChains(firefox).send_keys(Keys.ARROW_RIGHT, Keys.ARROW_RIGHT).perform()
        until(lambda: view.frame == 2 and not view.playing)

        size = np.array(read("['Width', 'Height'].map((s) => player.part('stage')['client' + s])"))
        spots = size / 2 + projected(pcs, view.basis()) * [1, -1] * 0.48 * size.min()
        lasso = (size // 2 + [(60, -230), (235, -230), (235, 230), (60, 230)]).tolist()
        stroke("pointer", lasso)
        until(lambda: view.link.selection)
        inside = Polygon(lasso).contains_points(spots)
        assert set(view.link.selection) == set(pcs["point"].values[inside])
        wait("Boolean(player.model.share.values) && player.request === null")

        farthest = np.flatnonzero(inside)[spots[inside, 0].argmax()]
        image = Image.open(io.BytesIO(read("player.part('stage')").screenshot_as_png))
        colour = view.link.colours["experiment"][pcs["experiment"].item(farthest)]
        painted = image.convert("RGB").getpixel(tuple(spots[farthest].astype(int).tolist()))
        np.testing.assert_allclose(painted, ImageColor.getrgb(colour), atol=10)
        read("player.part('mark')").click()
        wait("player.stage.layers.marks.data_source.get_length() > 0")

        stroke("axes", 100 + np.array([view.basis()[0], (0.5, -0.25)]) * [76, -76])
        # Each place on the way is a request of its own, so only the very last will do.
        until(lambda: np.allclose(view.steered.get("PC1", 0), (38 / 76, -19 / 76), atol=0.02))
        wait("player.byHand && !player.waiting && player.request === null")
        until(lambda: np.allclose(read("[...player.basis]"), view.basis().values.ravel()))
        found = pf.analyse(pcs, "directions", pdfs=world_fit, basis=view.basis())
        expected = (found["change"] / found["error"]).values.reshape(2, -1)
        np.testing.assert_allclose(read("player.curves.map((c) => [...c])"), expected, atol=1e-5)

"""Drives plots and a tour on a real page with Playwright, for the viewer's tests and the app's."""

import socket
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

import numpy as np
from playwright.sync_api import expect

#: In seconds, for whatever a test waits for. A test that passes never uses it up.
PATIENCE = 40
expect.set_options(timeout=1000 * PATIENCE)

PLOTS = "[...Bokeh.index.query(view => view.model.type == 'Plot')]"
_TO_PIXELS = f"""([x, y]) => {{
  const view = {PLOTS}[0], box = view.canvas_view.el.getBoundingClientRect()
  return [box.x + view.frame.x_scale.compute(x), box.y + view.frame.y_scale.compute(y)]
}}"""
_AT_REST = f"""async () => {{
  if (!window.Bokeh?.documents[0]?.is_idle) return false
  const place = view => [view.el.getBoundingClientRect(), view.frame.bbox]
  const places = () => JSON.stringify({PLOTS}.map(place))
  const before = places()
  for (const _ of [1, 2]) await new Promise(requestAnimationFrame)
  const drawn = view => view.has_finished() && view.frame.bbox.width > 100
  return {PLOTS}.length > 0 && {PLOTS}.every(drawn) && places() == before
}}"""


@contextmanager
def served(make_page, **more):
    """Serve what `make_page()` returns on loopback, and yield the address."""
    import panel as pn

    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    origin = f"127.0.0.1:{port}"
    options = {"address": "127.0.0.1", "websocket_origin": origin, "show": False, "verbose": False}
    thread = pn.serve({"/": make_page}, port=port, threaded=True, **options, **more)
    try:
        until(lambda: listens(port))
        yield f"http://{origin}/"
    finally:
        thread.stop()
        thread.join(10)


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def until(condition, seconds=PATIENCE):
    """Wait until `condition()` holds in Python."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def wait_for_plots(page):
    """Wait until every plot is drawn, and stays where it is."""
    until(lambda: page.evaluate(_AT_REST))


def pixel(page, x, y):
    """Where the first plot shows these values."""
    return page.evaluate(_TO_PIXELS, [float(x), float(y)])


def drag(page, *corners):
    """Draw through these values of the first plot with the mouse."""
    first, *rest = [pixel(page, *corner) for corner in corners]
    page.mouse.move(*first)
    page.mouse.down()
    for corner in rest:
        page.mouse.move(*corner, steps=4)
    page.mouse.up()


class Traffic:
    """Make one before `page.goto`. It collects errors, outside requests and websocket messages."""

    def __init__(self, page):
        self.errors, self.outside, self.messages = [], [], []
        page.on("pageerror", lambda error: self.errors.append(error.stack or str(error)))
        page.on("console", lambda note: note.type == "error" and self.errors.append(note.text))
        page.on("websocket", self._listen)
        page.route(self._is_outside, self._refuse)

    @staticmethod
    def _is_outside(url):
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and parts.hostname not in (
            "127.0.0.1",
            "localhost",
        )

    def _refuse(self, route):
        self.outside.append(route.request.url)
        route.abort()

    def _listen(self, websocket):
        for direction in ("framesent", "framereceived"):
            websocket.on(direction, lambda payload: self.messages.append(len(payload)))


class TourPage:
    """The first tour on a page. Positions are CSS pixels from the top left corner of its plot."""

    def __init__(self, page):
        self.page = page
        self.root = page.locator(".tour").first

    def read(self, expression):
        """The value of a JavaScript expression in `player`, such as "player.painted"."""
        return self.root.evaluate(f"({{player}}) => {expression}")

    def wait(self, expression="true", seconds=60):
        """Wait until the tour, or one that replaces it, is drawn and the expression holds."""
        test = f"([tour]) => tour?.player.painted > 0 && (({{player}}) => !!({expression}))(tour)"
        until(lambda: self.root.evaluate_all(test), seconds)
        return self

    def answered(self):
        """Wait until Python has had all that was sent: it answers even what is out of date."""
        before = self.read("player.model.answer?.serial ?? -1")
        self.read("player.send('mark', {version: null})")
        return self.wait(f"player.model.answer?.serial > {before}")

    def wait_until_silent(self, traffic):
        """Wait until the start of play has been acknowledged, and 30 frames need no message."""

        def silent():
            sent, painted = len(traffic.messages), self.read("player.painted")
            self.wait(f"player.painted > {painted + 30}")
            return len(traffic.messages) == sent

        until(silent)

    def state(self):
        """Frames painted so far, the frame shown, whether it plays, and how many are selected."""
        return self.read(
            "({painted: player.painted, frame: player.position, playing: player.model.playing,"
            " selected: player.stage.selection.length})"
        )

    def wait_until_painted(self):
        """Wait until a paused tour shows every change that has reached the page."""
        return self.wait("player.request === null")

    def wait_until_playing(self):
        painted = self.wait().read("player.painted")
        return self.wait(f"player.model.playing && player.painted > {painted + 2}")

    def click(self, button):
        self.root.get_by_role("button", name=button, exact=True).click()

    def pause(self):
        if self.wait().read("player.model.playing"):
            self.click("Pause")
        return self.wait_until_painted()

    def play(self):
        self.click("Play")
        return self.wait_until_playing()

    def scrub(self, frame):
        self.root.get_by_label("Frame").fill(str(frame))
        return self.wait_until_painted()

    def basis(self):
        return np.reshape(self.read("[...player.basis]"), (-1, 2))

    def selected_rows(self):
        return self.read("[...player.stage.selection].sort((a, b) => a - b)")

    def positions(self):
        """Where each row of the data is drawn."""
        return np.array(self.read("Array.from(player.stage.x, (_, i) => player.stage.position(i))"))

    def on_page(self, x, y):
        area = self.root.locator(".pointer")
        area.scroll_into_view_if_needed()
        box = area.bounding_box()
        return box["x"] + x, box["y"] + y

    def lasso(self, polygon):
        """Draw through the (x, y) corners with the mouse."""
        self._stroke(np.add(polygon, self.on_page(0, 0)))
        return self.wait_until_painted()

    def drag_axis(self, component, to):
        """Drag the axis of component number `component` to a place in the unit circle."""
        ends = np.array([self.basis()[component], to])
        box = self.root.locator(".axes").bounding_box()
        centre = np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])
        self._stroke(centre + ends * [76, -76])
        return self.wait("player.byHand").wait_until_painted()

    def _stroke(self, corners):
        mouse = self.page.mouse
        mouse.move(*corners[0].tolist())
        mouse.down()
        for corner in corners[1:]:
            mouse.move(*corner.tolist())
        mouse.up()

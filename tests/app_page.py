"""Drives the app's page with Playwright."""

import numpy as np
from matplotlib.path import Path as Polygon
from playwright.sync_api import expect

from tour_page import PATIENCE, TourPage, Traffic, until


class AppPage:
    def __init__(self, browser, address, watched=True, wait=True, **window):
        self.page = browser.new_page(**{"viewport": {"width": 1280, "height": 720}, **window})
        self.page.set_default_timeout(1000 * PATIENCE)
        self.traffic = Traffic(self.page) if watched else None
        self.page.goto(address, wait_until="load" if wait else "commit")
        self.tour = TourPage(self.page)

    def sees(self, text, where=".status"):
        found = self.page.locator(where).get_by_text(text).filter(visible=True)
        expect(found.first).to_be_visible()

    def shows(self, fit):
        """Wait until the status is that of this fit."""
        self.sees(f"χ² = {float(fit['chi2']):.1f} for {fit.sizes['point']:,} points")

    def counts(self, points):
        self.sees(f"for {points:,} points")

    def settle(self):
        """Wait until all is computed, drawn and on the page, so that Python's side can be read."""
        runner = self.work.runner
        until(lambda: not runner.busy and self.bench.state is runner.state)
        # This changes nothing, and is answered after all that came before it.
        self.page.locator("[role=tab][aria-selected=true]").dispatch_event("click")
        self.answered()

    def result(self, step):
        until(lambda: step in self.work.runner.state.fresh)
        return self.work.runner.state.results[step]

    def viewer(self, card):
        self.settle()
        return self.bench.tabs.cards[card].viewer

    def lasso_the_top(self):
        """Select the points above the centre, and return them as found by an independent test."""
        self.settle()
        points = self.result("reducer")["point"].values
        # Always at the same frame, so that no point comes to lie on the lasso by chance.
        places = self.tour.wait(f"player.stage.x.length == {len(points)}").scrub(0).positions()
        heights = np.sort(places[:, 1])[40:120]
        edge = heights[np.diff(heights).argmax()] + np.diff(heights).max() / 2
        right = places[:, 0].max() + 9
        corners = np.array([(5, 2), (right, 2), (right, edge), (5, edge)])
        self.tour.lasso(corners)
        expected = points[Polygon(corners).contains_points(places)].tolist()
        self.sees(f"{len(expected)} selected", ".selection")
        return expected

    def lacks(self, text, where="body"):
        found = self.page.locator(where).get_by_text(text).filter(visible=True)
        expect(found).to_have_count(0)

    def answered(self):
        """Wait until the server has answered all that was done."""
        expect(self.page.locator(".unanswered")).to_have_count(0)

    def find(self, name, role="button", where="body"):
        return self.page.locator(where).get_by_role(role, name=name, exact=True).first

    def click(self, name, role="button", where="body"):
        self.find(name, role, where).click()
        self.answered()

    def drawn(self, card):
        self.page.locator(f".card-{card} canvas").first.wait_for()

    def unfold(self, step):
        self.page.locator(f".step-{step} summary").first.click()

    def choose(self, label, option, where="body"):
        self.find(label, "combobox", where).select_option(option)
        self.answered()

    def field(self, label, where="body"):
        return self.page.locator(where).get_by_role("textbox", name=label).first

    def type(self, label, text, where="body"):
        self.field(label, where).fill(text)
        self.field(label, where).press("Enter")
        self.answered()

    def upload(self, path, then=None, where=".step-data"):
        """`then` is the button to click in the upload's dialog."""
        self.page.locator(where).locator("input[type=file]").set_input_files(path)
        if then:
            self.click(then)

    def download(self, what, format, folder, name=None):
        """Through the open Save dialog."""
        self.choose("What", what)
        self.choose("Format", format)
        if name:
            self.type("Name", name, "dialog")
        with self.page.expect_download() as arriving:
            self.click("Download")
        path = folder / arriving.value.suggested_filename
        arriving.value.save_as(path)
        return path

    def close(self):
        self.page.close()
        assert (self.traffic.errors, self.traffic.outside) == ([], [])

"""One server for all the app's tests, and one page for those of a file."""

import pytest

import pdfframe as pf
from app_page import AppPage
from pdfframe.app import SESSIONS
from pdfframe.app.workbench import Workbench
from tour_page import served


class Server:
    """Serves `study` to the next visitor, and lets the test see that visitor's workbench."""

    def __init__(self):
        self.study, self.address, self.bench = "workbench", None, None

    def make_page(self):
        self.bench = Workbench(pf.Study.open(self.study))
        return self.bench.page

    def visit(self, browser, study="workbench", **window):
        self.study = study
        app = AppPage(browser, self.address, **window)
        app.find("Start over").wait_for()
        app.bench, app.work = self.bench, self.bench.work
        self.study, self.bench = "workbench", None
        return app

    def reload(self, app):
        app.page.reload()
        app.find("Start over").wait_for()
        app.bench, app.work, self.bench = self.bench, self.bench.work, None


@pytest.fixture(scope="package")
def server():
    made = Server()
    with served(made.make_page, **SESSIONS) as made.address:
        yield made


@pytest.fixture(scope="module")
def shared_page(browser, server):
    app = server.visit(browser)
    yield app
    app.close()


@pytest.fixture
def app(shared_page, world_fit):
    """The page as it is after "Start over", on a paused tour."""
    app = shared_page
    if app.page.get_by_role("dialog").count():
        app.click("Close")
    if app.work.past or app.work.link.selection:
        app.click("Start over")
    app.click("Tour", "tab")
    app.shows(world_fit)
    app.tour.wait(f"player.stage.x.length == {world_fit.sizes['point']}").pause()
    yield app
    errors, app.traffic.errors = app.traffic.errors, []
    assert not errors


@pytest.fixture
def table(tmp_path):
    """Writes made-up measurements of F2, and returns the file."""

    def write(name, *rows, header="x,Q2,F2p,stat"):
        (tmp_path / name).write_text("\n".join([header, *rows, ""]))
        return tmp_path / name

    return write

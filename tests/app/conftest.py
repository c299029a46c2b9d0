"""One server for all the app's tests, and a new visitor for each."""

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


@pytest.fixture
def app(browser, server, world_fit):
    """The default page, on a paused tour."""
    app = server.visit(browser)
    app.shows(world_fit)
    app.tour.pause()
    yield app
    app.close()


@pytest.fixture
def table(tmp_path):
    """Writes made-up measurements of F2, and returns the file."""

    def write(name, *rows, header="x,Q2,F2p,stat"):
        (tmp_path / name).write_text("\n".join([header, *rows, ""]))
        return tmp_path / name

    return write

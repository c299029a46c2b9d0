"""What lasts across a reload, what visitors share, and a server that goes away."""

import gc
import re
import subprocess
import sys
import weakref

import pytest
from playwright.sync_api import expect

from app_page import AppPage
from pdfframe.app import visitors
from tour_page import until

slow = pytest.mark.slow


def test_a_reload_keeps_the_work_and_its_history(app, server, table, world_fit):
    points = world_fit.sizes["point"]
    app.click("Pin fit")
    app.upload(table("made-up.csv", "0.1,20,0.42,0.01"), "Add to the present data")
    app.counts(points + 1)
    chosen, fit = app.lasso_the_top(), app.result("fit")
    app.choose("Display", "slice")
    app.click("Dark theme")
    server.reload(app)
    app.shows(fit)
    app.sees(f"{len(chosen)} selected", ".selection")
    app.sees("Data: dis-world → dis-world, made-up.csv", ".notices")
    expect(app.find("Display", "combobox")).to_have_value("slice")
    expect(app.page.locator("html")).to_have_css("color-scheme", "dark")
    app.click("Undo")
    app.counts(points)
    app.click("Redo")
    app.shows(fit)
    app.click("Start over")
    app.counts(points)
    expect(app.find("Display", "combobox")).to_have_value("points")
    app.lacks("pinned", ".notices")
    app.click("Undo")
    app.shows(fit)
    expect(app.find("Display", "combobox")).to_have_value("slice")
    assert app.result("fit") is fit


@slow
def test_visitors_keep_apart_and_old_work_is_forgotten(app, browser, server, caplog, monkeypatch):
    caplog.set_level("WARNING", "panel")  # pytest would keep the records, and all they refer to
    first = app.result("fit")
    other = server.visit(browser)
    assert other.result("fit") is first
    other.click("Data", "tab")
    other.type("Q² min", "7.25")
    fit = weakref.ref(other.result("fit"))
    other.drawn("pulls")
    app.shows(first)
    monkeypatch.setattr(visitors, "KEPT_MINUTES", 0.001)
    other.close()
    del other
    until(lambda: app.page.wait_for_timeout(1000) or (gc.collect() >= 0 and fit() is None), 60)


@slow
def test_a_lost_server_and_lost_work_are_announced(browser, tmp_path):
    def start(port):
        log = tmp_path / "serve.log"
        command = [sys.executable, "-um", "pdfframe", "serve", "hera", "--no-show", "--port", port]
        with log.open("w") as output:
            processes.append(subprocess.Popen(command, stdout=output))
        until(lambda: "http" in log.read_text(), 90)
        return re.search(r"http://\S+:(\d+)", log.read_text()).group(0, 1)

    processes = []
    try:
        address, port = start("0")
        app = AppPage(browser, address)
        app.sees("χ²")
        expect(app.find("Dataset", "combobox")).to_have_value("hera")
        processes[0].terminate()
        processes[0].wait()
        app.sees("The connection to the server is lost", "dialog")
        app.page.keyboard.press("Escape")
        app.sees("The connection to the server is lost", "dialog")
        start(port)
        app.click("Reload")
        app.sees("Your earlier work is gone", "[role=alert]")
        app.page.close()
    finally:
        for process in processes:
            process.kill()
            process.wait()

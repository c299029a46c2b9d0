"""The app as a visitor meets it, with a real server process and Chromium.

PDFFRAME_RELEASE_PYTHON names the Python of an environment that has an earlier release, to compare
with. Arguments choose among the parts `dis-world`, `visitors`, `global` and `large`.
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

from bench_fit import made_up
from playwright.sync_api import sync_playwright
from timing import report

import pdfframe as pf

sys.path.insert(0, str(Path(__file__).parents[1]))

from app_page import AppPage
from tour_page import listens, until

#: A tab is open once all these charts are drawn, whether or not they are scrolled into view.
TABS = {
    "Fit": ["pdfs", "chi2", "pdf-ratios", "parameters"],
    "Data": ["kinematics", "pulls", "data-theory"],
    "Structure": ["scree", "loadings", "reciprocated"],
    "Sensitivity": ["sensitivity-map", "ranking", "l2", "profile"],
    "Errors": ["moments"],
}
#: Visitors have machines of their own, so here a tour stops as soon as it has moved.
PAUSE_ON_ARRIVAL = """() => {
  const find = (root) => root.querySelector(".tour")
    ?? [...root.querySelectorAll("*")].map((e) => e.shadowRoot && find(e.shadowRoot)).find(Boolean)
  const timer = setInterval(() => {
    const player = find(document)?.player
    if (!(player?.painted > 2)) return
    clearInterval(timer)
    player.model.playing = false
    window.arrived = true
  }, 100)
}"""
GOALS = {"A later visit": "2×", "Ten visitors": "2×", "First opening": "3×"}


@contextmanager
def server(python, *arguments):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [python, "-m", "pdfframe", "serve", *arguments, "--no-show", "--port", str(port)]
    with tempfile.TemporaryDirectory() as cache:
        how = {"env": {**os.environ, "PDFFRAME_CACHE": cache}, "cwd": cache}
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, **how) as process:
            try:
                until(lambda: listens(port), 120)
                yield f"http://127.0.0.1:{port}/"
            finally:
                process.terminate()


@contextmanager
def timed(times, task):
    """Keeps the shortest time of the task."""
    start = time.perf_counter()
    yield
    times[task] = min(time.perf_counter() - start, times.get(task, float("inf")))


def arrive(browser, address):
    app = AppPage(browser, address, watched=False, wait=False)
    app.page.set_default_timeout(600_000)
    return app


def visit(browser, address):
    app = arrive(browser, address)
    until(app.page.locator(".tour").count, 600)
    app.tour.wait("player.painted > 2", 600)
    return app


def open_tab(app, button, cards):
    button.evaluate("tab => tab.click()")
    for card in cards:
        # Playwright's own waits back off to half a second.
        canvas = app.page.locator(f".card-{card} canvas")
        until(canvas.count, 600)
    app.page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")


def look_around(browser, address, times, box):
    with timed(times, "A later visit, to a moving tour"):
        app = visit(browser, address)
    app.tour.pause()
    for tab, cards in TABS.items():
        button = app.page.get_by_role("tab", name=tab).element_handle()
        with timed(times, f"First opening of the {tab} tab"):
            open_tab(app, button, cards)
    app.page.close()
    app = visit(browser, address)
    before = app.tour.read("player.stage.x.length")
    tick = app.page.get_by_role("checkbox").nth(box).element_handle()
    app.page.wait_for_timeout(1000)
    with timed(times, "From unticking to the new tour"):
        tick.evaluate("box => box.click()")
        app.tour.wait(f"player.stage.x.length < {before}", 600)
    app.page.close()


def crowd(browser, address, times):
    with timed(times, "Ten visitors at once, until all have a tour"):
        apps = [arrive(browser, address) for _ in range(10)]
        for app in apps:
            app.page.evaluate(PAUSE_ON_ARRIVAL)
        for app in apps:
            app.page.wait_for_function("window.arrived", polling=100)
    for app in apps:
        app.page.close()


def measure(browser, pythons, dataset, crowded):
    """The times of each installation. They take turns, as a machine's speed drifts."""
    servers = {}
    with ExitStack() as running:
        for python in pythons:
            with timed(times := {}, "From the command to a moving tour"):
                address = running.enter_context(server(python, *dataset))
                visit(browser, address).page.close()
            servers[address] = times
            time.sleep(3)  # for the steps that it works out ahead
        # Another box each time, or the refit would be at hand.
        for box in range(3):
            for address, times in servers.items():
                look_around(browser, address, times, box)
        for address, times in servers.items() if crowded else ():
            crowd(browser, address, times)
    return list(servers.values())


def large_study(folder):
    """The workbench on 20,000 made-up points."""
    study = pf.Study.open("workbench")
    study.set("data", using=pf.save(made_up(pf.load("dis-world")), folder / "made-up.nc"))
    study.save(folder / "large.yaml")
    return folder / "large.yaml"


def main():
    parts = sys.argv[1:] or ["dis-world", "visitors", "global", "large"]
    release = os.environ.get("PDFFRAME_RELEASE_PYTHON")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        if "dis-world" in parts or "visitors" in parts:
            pythons = filter(None, [sys.executable, release])
            ours, *other = measure(browser, pythons, [], "visitors" in parts)
            for task, seconds in ours.items():
                goal = next((goal for start, goal in GOALS.items() if task.startswith(start)), "")
                peer = ("the release", other[0][task]) if other else ()
                report(task, seconds, *peer, goal=goal)
        for part in (part for part in ("global", "large") if part in parts):
            with tempfile.TemporaryDirectory() as folder:
                study = large_study(Path(folder)) if part == "large" else part
                for task, seconds in measure(browser, [sys.executable], [study], False)[0].items():
                    report(f"{part}: {task}", seconds)


if __name__ == "__main__":
    main()

"""The browsers that the tests drive.

PDFFRAME_BROWSER=firefox chooses Firefox. That works with Playwright 1.61; 1.66 sends a command
which a stock Firefox does not know.
"""

import os
import shutil

import pytest


@pytest.fixture(scope="module")
def browser():
    """A headless browser of this machine, driven by Playwright."""
    firefox = os.environ.get("PDFFRAME_BROWSER") == "firefox"
    names = ("firefox", "firefox-esr") if firefox else ("chromium", "google-chrome")
    executable = next(filter(None, map(shutil.which, names)), None)
    if executable is None:
        pytest.skip(f"needs {names[0]} on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        if firefox:
            # This channel speaks WebDriver BiDi, which a stock Firefox understands.
            started = playwright.firefox.launch(channel="moz-firefox", executable_path=executable)
        else:
            started = playwright.chromium.launch(
                executable_path=executable, args=["--disable-quic"]
            )
        yield started
        started.close()

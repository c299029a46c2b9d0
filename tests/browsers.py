"""The browsers that the tests drive."""

import shutil

import pytest


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium, driven by Playwright."""
    executable = shutil.which("chromium") or shutil.which("google-chrome")
    if executable is None:
        pytest.skip("needs Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=executable, args=["--disable-quic"])
        yield chromium
        chromium.close()

"""Fixtures for what a user's machine may lack. Under CI=true, any skip fails the run."""

import os
import shutil
import socket
from pathlib import Path

import pytest

import pdfframe as pf

pytest_plugins = ["browsers"]


def pytest_configure(config):
    """No test, nor a process that it starts, may ask LHAPDF's real server for a set."""
    held = socket.socket()  # Bound but not listening, so that it refuses at once.
    held.bind(("127.0.0.1", 0))
    config.add_cleanup(held.close)
    os.environ["PDFFRAME_LHAPDF_URL"] = f"http://127.0.0.1:{held.getsockname()[1]}"
    os.environ["no_proxy"] = ",".join(filter(None, [os.environ.get("no_proxy"), "127.0.0.1"]))


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keep the tests out of the user's cache folder, unless one is named."""
    os.environ.setdefault("PDFFRAME_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def outside_data():
    """The folder with other people's real files."""
    for folder in filter(None, os.environ.get("PDFFRAME_DATA", "").split(os.pathsep)):
        if (Path(folder) / "pdfsense").is_dir():
            return Path(folder).resolve()
    pytest.skip("needs the outside data files: set PDFFRAME_DATA")


@pytest.fixture(scope="session")
def reference(outside_data):
    """The folder with whole tables of values from independent programs."""
    folder = outside_data.parent / "reference"
    if not folder.is_dir():
        pytest.skip("needs the folder of reference values beside PDFFRAME_DATA")
    return folder


@pytest.fixture(scope="session")
def needs_hoppet():
    return pytest.importorskip("hoppet", reason="needs HOPPET")


@pytest.fixture
def firefox(tmp_path):
    """A stock Firefox, driven by Selenium, whose downloads go to `tmp_path`."""
    webdriver = pytest.importorskip("selenium.webdriver", reason="needs Selenium")
    browser = shutil.which("firefox-esr") or shutil.which("firefox")
    if not (browser and (driver := shutil.which("geckodriver"))):
        pytest.skip("needs Firefox and geckodriver on the PATH")
    options = webdriver.FirefoxOptions()
    options.binary_location = browser
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(tmp_path))
    for argument in "-headless", "--width=1250", "--height=750":
        options.add_argument(argument)
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as started:
        yield started


@pytest.fixture
def own_registry():
    """A registry that the test may add to."""
    with pf.using_registry(pf.Registry()) as registry:
        yield registry


@pytest.fixture(scope="session")
def world():
    return pf.load("dis-world")


@pytest.fixture(scope="session")
def hera():
    return pf.load("hera")


@pytest.fixture(scope="session")
def world_fit(world):
    return pf.fit(world)


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    skips = reporter.stats.get("skipped", []) if reporter else []
    if excuse := os.environ.get("PDFFRAME_EXCUSED_SKIP"):
        skips = [skip for skip in skips if excuse not in str(skip.longrepr)]
    if os.environ.get("CI") == "true" and skips:
        session.exitstatus = pytest.ExitCode.TESTS_FAILED

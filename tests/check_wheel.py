"""Installs the wheel and the example plugin in a clean environment, and uses them there.

It needs uv and a package index, so it runs only by name: `python -m pytest tests/check_wheel.py`.
"""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from app_page import AppPage
from tour_page import until

ROOT = Path(__file__).parents[1]
MAIN_JOB = """
import sys
import pdfframe as pf

assert pf.__file__.startswith(sys.prefix)
fit = pf.fit(pf.load("dis-world"))
assert fit.attrs["status"] == pf.CONVERGED and fit["chi2"] < 1.2 * fit.sizes["point"]
pcs = pf.reduce(pf.responses(fit), "pca")
pf.save(pf.view(pcs, "tour", path=pf.tour(pcs, "grand")), "tour.html")
few = fit.isel(member=[0])
assert pf.load(pf.save(few, "fit.nc")).equals(few)
data = pf.measurements_of(fit)
again = pf.load(pf.save(data.where(data.q2 > 10, drop=True), "data.csv"))
assert pf.compare(again, pf.load(pf.save(few, "set", format="lhapdf")))["chi2"] < fit["chi2"]
pf.save(pf.view(fit, "pdfs"), "pdfs.png")
"""
EXAMPLE_JOB = """
import numpy as np
import pdfframe as pf

data = pf.load(["hera", "made-up-f2"])
fit = pf.fit(data, "trust-region", max_evaluations=400)
built_in = pf.fit(data, "hessian", delta_chi2=1)
assert abs(fit["chi2"] - built_in["chi2"]) < 0.1
errors = [pf.uncertainty(pf.evaluate(f, "u", 0.01, 10.0), f)["symmetric"] for f in (fit, built_in)]
assert np.isclose(*errors, rtol=0.2), errors
assert pf.reduce(pf.responses(fit), "random", directions=3).sizes["component"] == 3
pf.save(pf.view(fit, "residuals", bins=7), "residuals.png")
"""


class Installation:
    """A virtual environment, and an empty folder to work in, with none of our variables set."""

    def __init__(self, folder):
        self.folder, self.scripts = folder, folder / "env" / ("bin", "Scripts")[os.name == "nt"]
        ours = ("PDFFRAME_", "PYTHONPATH", "PYTEST_")
        self.variables = {k: v for k, v in os.environ.items() if not k.startswith(ours)}
        self.variables["PDFFRAME_LHAPDF_URL"] = "http://127.0.0.1:9"  # so that nothing is fetched
        self.variables |= {"PDFFRAME_CACHE": str(folder / "cache"), "PYTHONUNBUFFERED": "1"}

    def start(self, program, *arguments, output=subprocess.PIPE):
        streams = {"stdout": output, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
        command = [self.scripts / program, *arguments]
        return subprocess.Popen(command, cwd=self.folder, env=self.variables, **streams)

    def run(self, program, *arguments, status=0):
        process = self.start(program, *arguments)
        output = process.communicate()[0]
        assert process.returncode == status, output
        return output

    def uv(self, *arguments):
        return self.run(sys.executable, "-m", "uv", *arguments)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy, since a build writes beside its source and picks up what earlier ones left."""
    left_over = shutil.ignore_patterns(".*", "build", "dist", "*.egg-info", "__pycache__")
    return shutil.copytree(ROOT, tmp_path_factory.mktemp("source") / "pdfframe", ignore=left_over)


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    """Built from the source archive, so whatever that lacks is missed here too."""
    building = Installation(tmp_path_factory.mktemp("dist"))
    building.uv("build", source, "--python", sys.executable, "--out-dir", ".")
    return next(building.folder.glob("*.whl"))


@pytest.fixture(scope="module")
def installed(source, wheel, tmp_path_factory):
    made = Installation(tmp_path_factory.mktemp("user"))
    made.uv("venv", "env", "--python", sys.executable)
    made.uv("pip", "install", "--python", "env", wheel, source / "docs" / "example-plugin")
    return made


def test_the_wheel_holds_every_file_of_the_packages(source, wheel):
    packages = {path.name: path for path in (source / "plugins").iterdir()}
    packages |= {"pdfframe": source / "pdfframe", "pdfframe_catalogs": source / "catalogs"}
    expected = {
        f"{name}/{file.relative_to(folder).as_posix()}"
        for name, folder in packages.items()
        for file in folder.rglob("*")
        if file.is_file()
    }
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected


@pytest.fixture(scope="module")
def lowest(source, tmp_path_factory):
    """With the lowest version of each dependency that pyproject.toml allows."""
    made = Installation(tmp_path_factory.mktemp("lowest"))
    made.uv("venv", "env", "--python", sys.executable)
    made.uv("pip", "install", "--python", "env", "--resolution", "lowest-direct", source)
    return made


@pytest.mark.parametrize("versions", ["installed", "lowest"])
def test_the_main_job_ends_in_a_moving_tour(versions, browser, request):
    installed = request.getfixturevalue(versions)
    installed.run("python", "-c", MAIN_JOB)
    saved = AppPage(browser, (installed.folder / "tour.html").as_uri())
    saved.tour.wait_until_playing()
    saved.close()


def test_the_example_works_in_python(installed):
    installed.run("python", "-c", EXAMPLE_JOB)
    assert (installed.folder / "residuals.png").stat().st_size > 1000


def test_the_example_works_on_the_command_line(installed):
    listed = installed.run("pdfframe", "plugins") + installed.run("pdfframe", "catalog")
    for key in "random", "trust-region", "residuals", "made-up-f2":
        assert re.search(rf"^ +{key} ", listed, re.MULTILINE)
    assert "Left out" not in listed
    fit = ["pdfframe", "fit", "hera", "made-up-f2", "--fitter", "trust-region"]
    assert "--max-evaluations" in installed.run(*fit, "--help")
    assert "made-up-f2" in installed.run(*fit, "--max-evaluations", "400")
    assert "not converged" in installed.run(*fit, "--max-evaluations", "1", status=3)


@pytest.fixture
def app(installed, browser):
    log = installed.folder / "serve.log"

    def address():
        return re.search(r"http://\S+:\d+", log.read_text(encoding="utf-8"))

    with log.open("w") as output:
        server = installed.start("pdfframe", "serve", "--port", "0", "--no-show", output=output)
    try:
        until(address, seconds=120)
        page = AppPage(browser, address()[0])
        yield page
        page.close()
    finally:
        server.terminate()
        server.wait()


def test_the_example_works_in_the_app(app):
    app.tour.wait_until_playing().pause()
    app.unfold("reducer")
    app.choose("Reducer", "random", where=".step-reducer")
    app.tour.wait("player.basis.length == 2 * 4")
    app.type("Directions", "5", where=".step-reducer")
    app.tour.wait("player.basis.length == 2 * 5")

    app.click("Example", role="tab")
    app.page.locator(".card-residuals canvas").first.wait_for()
    app.type("Bins", "21", where=".card-residuals")
    bars = "model => model.data?.top?.length == 21"
    app.page.wait_for_function(f"[...Bokeh.documents[0].all_models].some({bars})")

    app.unfold("fit")
    app.choose("Fitter", "trust-region", where=".step-fit")
    app.type("Max evaluations", "1", where=".step-fit")
    app.sees("not converged: The maximum number of function evaluations", where="body")
    app.choose("Dataset", "made-up-f2", where=".step-data")
    app.page.get_by_role("checkbox", name="made-up-f2").wait_for(state="attached")


def test_the_example_passes_its_own_tests(installed, source):
    installed.uv("pip", "install", "--python", "env", "pytest")
    tests = source / "docs" / "example-plugin" / "test_example.py"
    options = ["--import-mode=importlib", "--config-file", tests.with_name("pyproject.toml")]
    assert "4 passed" in installed.run("pytest", *options, tests)

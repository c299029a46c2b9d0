"""A download in a stock Firefox. Playwright hears of none there, so Selenium drives it."""

import pytest
import xarray as xr

import pdfframe as pf
from tour_page import until

FIND = """
const within = (root) => [...root.querySelectorAll("*")]
  .flatMap((element) => [element, ...(element.shadowRoot ? within(element.shadowRoot) : [])])
return within(document).find((e) => e.matches("button, option") && e.textContent == arguments[0])
"""


@pytest.mark.slow
def test_a_fit_arrives_whole(firefox, server, tmp_path):
    def click(text):
        until(lambda: firefox.execute_script(FIND, text))
        firefox.execute_script(FIND, text).click()

    firefox.get(server.address)
    for text in "Save…", "Result: fit", "netcdf (.nc)", "Download":
        click(text)
    saved = tmp_path / "fit.nc"
    until(lambda: saved.exists() and saved.stat().st_size and not [*tmp_path.glob("*.part")])
    xr.testing.assert_identical(pf.load(saved), server.bench.work.runner.state.results["fit"])

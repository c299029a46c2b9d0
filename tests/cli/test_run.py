from pathlib import Path

import pytest

import pdfframe as pf
from command_line import pdfframe
from tour_page import TourPage, Traffic

MARKUP = "<img src=x onerror=alert(1)></script><b>bold</b> $$x$$ {{ 1 }}"
STUDY = f"""
title: "{MARKUP}"
steps:
  data: {{do: load, using: hera}}
  "<i>fit</i>": {{do: fit, input: data, shape: herapdf}}
  delta: {{do: responses, input: "<i>fit</i>"}}
  pcs: {{do: reduce, input: delta}}
  tour: {{do: view, input: pcs, using: tour}}
  scree: {{do: view, input: pcs, using: scree}}
outputs:
  tables/pcs.nc: pcs
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_report_works_offline(browser):
    Path("mine.yaml").write_text(STUDY)
    pdfframe("run mine.yaml")
    page = browser.new_page()
    traffic = Traffic(page)
    page.goto(Path("mine-results/report.html").absolute().as_uri())
    TourPage(page).wait_until_playing()
    assert page.locator("h1").inner_text() == MARKUP
    assert page.locator("h2").first.inner_text() == "<i>fit</i>"
    assert "for 1,145 points" in page.locator("pre").first.inner_text()
    Path("shown.yaml").write_text(page.locator("pre").last.inner_text(), encoding="utf-8")
    assert pf.Study.open("shown.yaml").steps == pf.Study.open("mine.yaml").steps
    assert traffic.errors == traffic.outside == []


def test_a_second_run_replaces_nothing_unless_asked():
    Path("mine.yaml").write_text("steps: {a: {do: load, using: slac}}\noutputs: {in/a.nc: a}")
    assert pdfframe("run mine.yaml -o out").split() == [
        str(Path("out/in/a.nc")),
        str(Path("out/report.html")),
    ]
    assert "Kinematic plane" in Path("out/report.html").read_text(encoding="utf-8")
    Path("out/in/a.nc").unlink()
    assert "report.html exists" in pdfframe("run mine.yaml -o out", 1)
    assert not Path("out/in/a.nc").exists()
    pdfframe("run mine.yaml -o out --overwrite")
    assert pf.load("out/in/a.nc").sizes["point"] == 422


@pytest.mark.usefixtures("outside_data")
def test_a_study_of_the_tour_paper_runs_by_name():
    written = pdfframe("run tours-figure-5").split()
    assert len(written) == len(pf.Study.open("tours-figure-5").outputs) + 1
    assert all(Path(file).stat().st_size > 1000 for file in written)


def test_a_run_with_a_fit_that_is_no_good_says_so():
    Path("mine.yaml").write_text(
        "steps:\n"
        "  a: {do: load, using: [hera-cc-ep, hera-cc-em]}\n"
        "  b: {do: fit, input: a, shape: herapdf, q2_min: 5000}\n"
        "  c: {do: view, input: b, using: chi2}\n"
    )
    with pytest.warns(pf.FitWarning):
        pdfframe("run mine.yaml", 3)
    assert "NOT A GOOD FIT" in Path("mine-results/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("tables/pcs.nc", "./Report.html", "kept for the report"),
        ("using: scree", "using: scree, colour: 1", "Step scree: Unknown option of scree 'colour'"),
        ("shape: herapdf", "order: lo", "order belongs in a step of its own"),
        ("shape: herapdf", "model: line", "Step <i>fit</i>: "),
    ],
)
def test_a_faulty_study_writes_nothing(old, new, message):
    Path("mine.yaml").write_text(STUDY.replace(old, new))
    assert message in pdfframe("run mine.yaml", 1)
    assert not Path("mine-results").exists()

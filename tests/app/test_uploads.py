"""Uploads, on the real page."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from pdfframe.app.browser.form import MAX_UPLOAD_MB

slow = pytest.mark.slow
MARKUP = "<img src=x onerror=console.error(1)>"
ADD = "Add to the present data"


def test_an_upload_is_previewed_joins_the_ticked_data_and_can_be_replaced(app, table, world_fit):
    others = int((world_fit["experiment"] != "BCDMS").sum())
    app.click("BCDMS", "checkbox")
    header = "x,Q2,F2,stat,sys"
    rows = ["0.1,20,0.42,0.01,0.01", "0.2,30,0.35,0.01,0.01", "0.1,1,0.3,0.01,0.01"]
    app.upload(table("made-up.csv", *rows, header=header))
    app.sees(header, "dialog")
    answers = {"Target": "proton", "Systematics": "correlated"}
    while answers:
        app.sees("?", "dialog .notice")
        app.lacks("=", "dialog .notice")
        asked = next(label for label in answers if app.find(label, "combobox").is_visible())
        app.choose(asked, answers.pop(asked))
    app.click(ADD)
    app.counts(others + 2)
    app.sees("1 of its 3 points are cut", ".step-data")
    app.upload(table("made-up.csv", "0.1,20,0.42,0.01"), "Replace the earlier upload")
    app.counts(others + 1)
    app.click("made-up", "checkbox")
    app.click("Remove made-up.csv")
    app.counts(others)
    assert app.work.study.steps["fit"]["exclude"] == ["BCDMS"]


@slow
def test_bad_files_are_explained_and_markup_stays_text(app, table, tmp_path, world_fit):
    (tmp_path / "empty.csv").touch()
    app.upload(tmp_path / "empty.csv")
    app.sees("empty.csv is empty", "[role=alert]")
    with (tmp_path / "large.csv").open("wb") as large:
        large.truncate(MAX_UPLOAD_MB * 10**6 + 1)
    app.upload(tmp_path / "large.csv")
    app.sees(f"The limit is {MAX_UPLOAD_MB} MB", "[role=alert]")
    app.upload(table("broken.csv", "1.5,20,0.4,0.01"))
    app.sees("x must lie in (0, 1]", "dialog")
    app.lacks("pdfframe-upload")
    app.click("Close")
    rows = (f"{x},20,0.42,0.01,{MARKUP}" for x in (0.1, 0.11))
    app.upload(table("made-up.csv", *rows, header="x,q2,F2p,stat,experiment"), ADD)
    app.counts(world_fit.sizes["point"] + 2)
    app.sees(MARKUP, ".tree")
    app.sees(MARKUP, ".card-tour")


@slow
def test_the_answer_to_each_of_many_uploads_arrives_unasked(app, table):
    app.tour.play()
    for number in range(2, 22):
        app.upload(table("broken.csv", f"{number},20,0.4,0.01"))
        app.sees(f"but it is {number}.", "dialog")
        app.page.keyboard.press("Escape")
        app.page.locator("dialog[aria-label]").wait_for(state="detached")


@slow
def test_any_table_can_be_toured(app, tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(50, 4)), columns=list("abcd"))
    table.assign(kind=["one", "two"] * 25).to_csv(tmp_path / "made-up.csv", index=False)
    app.type("Q² min", "10")
    app.upload(tmp_path / "made-up.csv", "Use it")
    app.tour.wait("player.stage.x.length == 50")
    expect(app.find("Fit", "tab")).to_have_count(0)
    app.click("Structure", "tab")
    app.settle()
    app.lacks("working…", ".card")
    assert app.page.get_by_role("alert").count() == 0
    app.choose("Dataset", "hera")
    app.sees("χ²")
    app.find("Fit", "tab").wait_for()
    expect(app.page.get_by_role("tab", selected=True)).to_have_text("Structure")

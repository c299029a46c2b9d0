"""Parts of the app that need no browser."""

import pytest

import pdfframe as pf
from pdfframe.app import visitors
from pdfframe.app.browser.form import Tag
from pdfframe.app.controls.sources import Source
from pdfframe.app.controls.steps import step_controls
from pdfframe.app.controls.upload import harmless_name, read_upload
from pdfframe.app.layout import Layout
from pdfframe.app.messages import message_of
from pdfframe.app.work import Work
from pdfframe.app.workbench import Workbench
from pdfframe.study.runner import State
from tour_page import until


def control(parts, label):
    for part in (part for part in parts if isinstance(part, Tag)):
        if part.attributes.get("aria-label") == label:
            return part
        if found := control(part.children, label):
            return found
    return None


@pytest.mark.parametrize(
    ("analysis", "option", "text"),
    [
        ("lagrange", "fitter_options", "checkpoint=made-up.nc"),
        ("replicas", "fitter_options", "{iterations: 9, 'checkpoint': made-up.nc}"),
        ("seeds", "vary", "checkpoint"),
        ("seeds", "values", "[[unreadable"),
        ("seeds", "settings", "step=nowhere"),
    ],
)
def test_a_path_or_nonsense_is_refused(analysis, option, text):
    study = pf.Study()
    study.add("data", "load", using="dis-world")
    study.add("scan", "analyse", "data", using=analysis)
    before, label = study.steps, pf.create("analysis", analysis).param[option].label
    with pytest.raises(pf.InputError):
        control(step_controls(study, "scan", None), label).on(text)
    assert study.steps == before


@pytest.mark.parametrize("text", ["../set", "/set", "~", "http://127.0.0.1/set", "a b", "here"])
def test_the_overlay_takes_a_name_alone(text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "here").mkdir()
    work = Work(pf.Study({"overlay": {"do": "load", "using": "none"}}))
    with pytest.raises(pf.InputError, match="name of an LHAPDF set alone"):
        control(Source(work, "overlay", print).describe(State()), "Or by name").on(text)
    assert work.study.graph["overlay"].is_off


def test_an_upload_cannot_name_a_path():
    name = harmless_name("../../etc/made up.csv")
    data = read_upload(name, b"a,b\n1,2\n3,5\n", {})[1]
    assert pf.provenance(data)["using"] == name == "made up.csv"


def test_the_steps_of_a_saved_pin_get_no_controls():
    steps = {
        "data": {"do": "load", "using": "hera"},
        "fit": {"do": "fit", "input": "data"},
        "old": {"do": "fit", "input": "data", "q2_min": 10},
        "link": {"do": "link", "pinned": {"step": "old"}},
        "view": {"do": "view", "input": "fit", "using": "pdfs", "link": {"step": "link"}},
    }
    layout = Layout.of(pf.Study(steps).graph)
    assert (layout.main_line, layout.behind_links) == (["data", "fit"], ["old", "link"])


def test_a_picture_is_drawn_though_a_new_state_comes_before_its_turn():
    study = pf.Study()
    study.add("data", "load", using="hera")
    study.add("plane", "view", "data", using="kinematics")
    bench, turns = Workbench(study), []
    bench.soon = turns.append
    bench._enter(None)
    runner = bench.work.runner
    until(lambda: not runner.busy)
    turns.clear()
    for _ in range(2):
        bench.tabs.refresh(runner.state)
    turns[0]()
    assert bench.tabs.cards["plane"].viewer.data is runner.state.results["data"]
    bench.close()


def test_messages_name_fields_and_no_python():
    said = "Step my_fit: q2_min cuts a=b. Set free_alphas=True. Or call pf.register first."
    assert message_of(pf.InputError(said)) == "My fit: “Q² min (GeV²)” cuts a=b. Set “Fit α_s” on."


def test_only_its_token_reaches_work_and_changed_work_is_kept_longest(monkeypatch):
    monkeypatch.setattr(visitors, "MOST_KEPT", 2)
    kept, dismissed = visitors.Visitors(), []

    def enter(token):
        opened = pf.Study({"theory": {"do": "theory"}})
        return kept.enter(token, lambda: Work(opened), lambda: dismissed.append(token))

    token, work = enter("chosen by the browser")
    assert token != "chosen by the browser" and enter("chosen by the browser")[1] is not work
    assert enter(token) == (token, work) and dismissed == ["chosen by the browser"]
    with work.changing():
        work.study.set("theory", alphas=0.12)
    kept.leave(token)
    for idle in (others := [enter("")[0] for _ in range(3)]):
        kept.leave(idle)
    assert enter(token)[1] is work and enter(others[0])[0] != others[0]

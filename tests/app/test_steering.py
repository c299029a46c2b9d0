"""The widgets of a step, without a browser."""

import pytest

import pdfframe as pf
from pdfframe.app.plan import split, without_pinned
from pdfframe.app.steering import StepControls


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
def test_a_path_or_nonsense_is_refused_and_the_field_goes_back(analysis, option, text):
    study, complaints = pf.Study(), []
    study.add("data", "load", using="dis-world")
    study.add("scan", "analyse", "data", using=analysis)
    before = study.steps
    label = pf.create("analysis", analysis).param[option].label
    widgets = StepControls(study, "scan", complaints.append, in_one_row=False).panel
    (field,) = [widget for widget in widgets if widget.label == label]
    field.value = text
    assert (field.value, study.steps, len(complaints)) == ("", before, 1)


def test_the_steps_of_a_saved_pin_get_no_controls():
    work, views = split(
        pf.Study(
            {
                "data": {"do": "load", "using": "hera"},
                "fit": {"do": "fit", "input": "data"},
                "old": {"do": "fit", "input": "data", "q2_min": 10},
                "link": {"do": "link", "pinned": {"step": "old"}},
                "view": {"do": "view", "input": "fit", "using": "pdfs", "link": {"step": "link"}},
            }
        ).graph
    )
    assert without_pinned(list(work), work, views) == ["data", "fit"]

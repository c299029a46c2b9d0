import panel as pn
import param
import pytest

import pdfframe as pf
from pdfframe.testing import made_up


@pytest.fixture
def study():
    made = pf.Study()
    made.provide("data", made_up("table"))
    made.add("pcs", "reduce", "data", using="pca", n_components=2)
    made.add("path", "tour", "pcs")
    return made


class Knob(param.Parameterized):
    count = param.Integer(3)


@pytest.mark.parametrize("kind", ["widget", "param", "rx"])
def test_an_option_follows_its_reference(study, kind):
    slider, knob = pn.widgets.IntSlider(start=2, end=4, value=3), Knob()
    given = {"widget": slider, "param": knob.param.count, "rx": knob.param.count.rx() + 0}[kind]
    study.set("pcs", n_components=given)
    size = study.rx("pcs").rx.pipe(lambda pcs: pcs.sizes["component"])
    seen = []
    size.rx.watch(seen.append)
    assert size.rx.value == 3
    slider.value = knob.count = 4
    assert seen == [4] and "n_components: 4" in study.to_yaml()


def test_only_what_changed_is_made_again(study):
    seed = pn.widgets.IntInput(value=1)
    study.set("pcs", n_components=3)
    study.set("path", seed=seed)
    pcs, path, calls = study.rx("pcs"), study.rx("path"), []
    pcs.rx.watch(calls.append)
    first, scores = path.rx.value, pcs.rx.value
    seed.value = 2
    assert not path.rx.value.equals(first) and pcs.rx.value is scores and not calls


def test_a_reference_outlasts_other_changes_until_a_value_replaces_it(study):
    knob = Knob()
    study.set("pcs", n_components=knob.param.count)
    study.set("pcs", using="pca")
    knob.count = 4
    assert study["pcs"].sizes["component"] == 4
    study.set("pcs", n_components=2)
    knob.count = 3
    assert study["pcs"].sizes["component"] == 2


def test_one_reference_changes_its_steps_as_one(study):
    knob, changes = Knob(), []
    study.set("pcs", n_components=knob.param.count)
    study.set("path", seed=knob.param.count)
    study.watch(changes.append)
    knob.count = 4
    assert changes == [{"pcs", "path"}]


def test_a_result_comes_back_after_a_bad_value(study):
    count = pn.widgets.IntInput(value=3)
    study.set("pcs", n_components=count)
    pcs = study.rx("pcs")
    count.value = -1
    with pytest.raises(pf.InputError, match="n_components"):
        pcs.rx.value  # noqa: B018
    count.value = 2
    assert pcs.rx.value.sizes["component"] == 2

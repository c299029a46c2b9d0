import numpy as np
import param
import pytest

import pdfframe as pf
from made_up_tables import cloud, table


@pytest.fixture
def ran(own_registry):
    """The factors with which the reducer `scaled` has run."""
    factors = []

    @pf.register
    class Scaled(pf.Reducer):
        key = "scaled"
        factor = param.Number(1)
        plus = pf.Input()

        def reduce(self, data):
            factors.append(self.factor)
            added = 0 if self.plus is None else pf.matrix(self.plus).values
            return self.factor * pf.matrix(data).values + added

    return factors


@pytest.fixture
def study(ran):
    """data → a → b, and data → c."""
    made = pf.Study()
    made.provide("data", table(np.ones((3, 2))))
    for name, source, factor in ("a", "data", 2), ("b", "a", 3), ("c", "data", 5):
        made.add(name, "reduce", source, using="scaled", factor=factor)
    return made


def value(result):
    return pf.matrix(result).values[0, 0]


def test_only_what_is_asked_for_runs_and_only_once(study, ran):
    study.check(), repr(study), study.to_yaml()
    assert ran == []
    assert value(study["b"]) == 6 and study["b"] is study["b"]
    assert ran == [2, 3]
    assert [name for name in study if not study.ready(name)] == ["c"]


def test_a_change_recomputes_only_what_rests_on_it(study, ran):
    study["b"], study["c"]
    ran.clear()
    study.set("a", factor=7)
    assert (value(study["b"]), value(study["c"])) == (21, 5)
    study.set("a", factor=2)
    assert value(study["b"]) == 6
    assert ran == [7, 3]


def test_an_option_can_be_another_steps_result(study):
    study.set("b", plus={"step": "c"})
    assert value(study["b"]) == 11
    study.set("c", factor=1)
    assert value(study["b"]) == 7


def test_a_snapshot_keeps_its_steps_and_shares_its_results(study, ran):
    before = study.snapshot()
    study.set("a", factor=7)
    study.provide("data", table(np.zeros((3, 2))))
    assert (value(before["b"]), value(study["b"])) == (6, 0)
    assert study.snapshot()["b"] is study["b"]
    assert ran == [2, 3, 7, 3]


@pytest.mark.parametrize("off", ["none", "None"])
def test_a_step_that_is_off_passes_on_its_input_or_nothing(study, off):
    study.add("extra", "load", using=off)
    study.set("b", plus={"step": "extra"})
    study.set("a", using=off)
    assert study["a"] is study["data"] and study["extra"] is None
    assert value(study["b"]) == 3


def test_a_provided_result_lasts_until_its_step_changes(study):
    study.set("a", factor=1)
    assert value(study["data"]) == 1
    study.set("data", using="slac-p")
    assert pf.kind_of(study["data"]) == "measurements"


def test_watchers_hear_which_steps_went_out_of_date(study):
    heard = []
    study.watch(heard.append)
    study.set("a", factor=np.int64(2))
    study.set("a", factor=4)
    study.update({"c": None})
    study.provide("data", table(cloud()))
    assert heard == [{"a", "b"}, {"c"}, {"data", "a", "b"}]


def test_the_order_within_a_mapping_counts(study):
    study.add("d", "reduce", "data", using="select", groups={"x": [1], "y": [2]})
    key = study.key("d")
    study.set("d", groups={"y": [2], "x": [1]})
    assert study.key("d") != key


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"a": {"do": "reduce", "input": "b"}}, "Steps need each other"),
        ({"a": None}, "Step b: Unknown step 'a'"),
        ({"d": "load"}, "Step d must be a mapping"),
        ({"d": {"do": "reduse", "input": "a"}}, "Did you mean 'reduce'"),
        ({"d": {"do": "reduce"}}, "needs an `input`"),
        ({"d": {"do": "reduce", "input": ["a", "b"]}}, "the name of one step"),
        ({"d": {"do": "reduce", "input": "a", "using": False}}, "Give a name, or none"),
        ({"d": {"do": "cut", "input": "a", "using": "pca"}}, "takes no `using`"),
        ({"d": {"do": "load"}}, "say what to load"),
        ({f"s{n}": {"do": "theory"} for n in range(200)}, "may have 200 steps"),
    ],
)
def test_a_bad_change_is_refused_whole(study, change, message):
    before = study.steps
    with pytest.raises(pf.InputError, match=message):
        study.update(change)
    assert study.steps == before


def test_the_longest_study_runs_though_each_step_doubles_its_history(study):
    steps = {"s0": {"do": "reduce", "input": "data", "using": "scaled"}}
    for n in range(1, 196):
        twice = {"plus": {"step": f"s{n - 1}"}} if n < 18 else {}
        steps[f"s{n}"] = {**steps["s0"], "input": f"s{n - 1}", **twice}
    study.update(steps)
    assert value(study["s195"]) == 2**17
    with pytest.raises(pf.InputError, match="a history too long"):
        pf.Study.behind(study["s195"])


def test_an_error_names_the_step_that_failed(study):
    study.set("a", factor="x")
    with pytest.raises(pf.InputError, match=r"^Step a: Option factor must be a number"):
        study["b"]


@pytest.mark.parametrize(
    ("options", "outputs", "message"),
    [
        ({"factr": 1}, {}, "Step c: .* Did you mean 'factor'"),
        ({"using": "scald"}, {}, "Step c: .* Did you mean 'scaled'"),
        ({}, {"c.xyz": "c"}, "Output c.xyz: A result cannot be saved"),
        ({}, {"c.png": {"step": "c", "dip": 3}}, "Did you mean 'dpi'"),
        ({}, {"mine.nc": "c"}, "mine.nc exists"),
        ({}, {"../c.nc": "c"}, "would not lie within"),
        ({}, {"./B.nc": "c"}, "given twice"),
        ({}, {"c.nc": {"step": "c", "overwrite": True}}, "'overwrite' cannot be set"),
    ],
)
def test_a_run_finds_mistakes_before_it_computes(study, ran, tmp_path, options, outputs, message):
    (tmp_path / "mine.nc").touch()
    study.set("c", **options)
    study.outputs = {"b.nc": "b", **outputs}
    with pytest.raises(pf.InputError, match=message):
        study.run(tmp_path)
    assert ran == []


def test_outputs_stay_in_their_folder(study, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    study.outputs = {"~/b.nc": "b"}
    study.run(".")
    assert value(pf.load(tmp_path / "~" / "b.nc")) == 6


@pytest.mark.parametrize("options", [{}, {"theory": "leading"}])
def test_a_theory_that_the_fit_does_not_take_is_pointed_out(options):
    study = pf.Study()
    study.add("data", "load", using="hera")
    study.add("leading", "theory", order="lo")
    study.add("fit", "fit", "data", **options)
    with pytest.raises(pf.InputError, match=r"`theory: \{step: leading\}`"):
        study.check()
    study.set("fit", theory={"step": "leading"})
    study.check()

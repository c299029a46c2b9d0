import threading

import numpy as np
import param
import pytest

import pdfframe as pf
from pdfframe.study.runner import Runner
from tour_page import until


@pytest.fixture
def gate():
    return threading.Event()


@pytest.fixture
def runner(own_registry, gate):
    class Scale(pf.Reducer):
        key = "scale"
        factor = param.Number(1.0)
        until = param.Selector(objects=["now", "gate", "cancelled"])

        def reduce(self, data):
            if self.factor < 0:
                raise pf.InputError("The factor is negative.")
            if self.until == "gate":
                gate.wait(20)
            with pf.progress("Scaling") as report:
                while self.until == "cancelled":
                    report(0, lambda: "so far")
                    gate.wait(0.01)
            return pf.matrix(data).values * self.factor

    class SlowScale(Scale):
        key, slow = "slow-scale", True

    pf.register(Scale)
    pf.register(SlowScale)
    study = pf.Study(adaptive=True)
    study.provide("data", pf.load(np.ones((4, 2))))
    study.add("fit", "fit", "data")
    study.add("scaled", "reduce", "fit", using="scale")
    study.add("aside", "reduce", "scaled", using="scale")
    runner = Runner(study)
    runner.seen = []
    runner.param.watch(lambda event: runner.seen.append(event.new), "state")
    runner.want(["scaled"])
    until(lambda: factor(runner) == 1)
    yield runner
    runner.want([])
    runner.cancel()
    until(lambda: not runner.busy)


def factor(runner, state=None):
    state = state or runner.state
    return float(state.results["scaled"]["score"][0, 0]) if "scaled" in state.fresh else None


def test_a_fit_of_a_table_only_chooses_its_points(runner):
    assert runner.state.steps["fit"].do == "cut"
    assert runner.study.graph["fit"].do == "fit"


def test_only_what_is_wanted_is_computed(runner):
    assert "aside" not in runner.state.results
    runner.want(["aside"])
    until(lambda: "aside" in runner.state.fresh)


def test_a_late_result_never_overwrites_a_newer_one(runner, gate):
    runner.study.set("scaled", factor=2, until="gate")
    until(lambda: runner._running)
    runner.study.set("scaled", factor=3, until="now")
    gate.set()
    until(lambda: factor(runner) == 3)
    assert 2 not in [factor(runner, state) for state in runner.seen]


def test_an_error_keeps_the_last_good_result_as_out_of_date(runner):
    good = runner.state.results["scaled"]
    runner.study.set("scaled", factor=-1)
    until(lambda: runner.state.errors)
    assert str(runner.state.errors["scaled"]) == "Step scaled: The factor is negative."
    assert runner.state.results["scaled"] is good and factor(runner) is None
    runner.study.set("scaled", factor=4)
    until(lambda: factor(runner) == 4)
    assert not runner.state.errors


def test_a_slow_step_waits_for_run_after_every_change(runner):
    for value in 5, 6:
        runner.study.set("scaled", using="slow-scale", factor=value)
        until(lambda: "scaled" in runner.state.waiting)
        assert factor(runner) is None
        runner.approve(["scaled"])
        until(lambda value=value: factor(runner) == value)


def test_running_work_previews_and_can_be_cancelled(runner):
    runner.study.set("scaled", until="cancelled")
    until(lambda: runner.state.previews == {"scaled": "so far"})
    assert runner.state.progress.label == "Scaling"
    runner.cancel()
    until(lambda: "scaled" in runner.state.waiting)
    assert runner.state.progress is None and not runner.state.previews


def test_no_wish_is_lost_while_the_thread_records_failures(runner):
    for number in range(1, 150):
        runner.study.set("scaled", factor=-number)
        runner.approve(["scaled"])
    runner.study.set("scaled", factor=7)
    until(lambda: factor(runner) == 7 and not runner.busy)
    assert not runner.state.errors


def test_a_result_in_the_background_keeps_its_last_value_until_the_next(runner, gate):
    study = runner.study.snapshot()
    top = study.rx("scaled", background=True).rx.pipe(lambda made: float(made["score"].max()))
    study.set("scaled", factor=2, until="gate")
    assert top.rx.value == 1
    gate.set()
    until(lambda: top.rx.value == 2)
    study.set("scaled", factor=-1)
    with pytest.raises(pf.InputError, match="negative"):
        until(lambda: top.rx.value != 2)


def test_visitors_share_equal_results_but_never_what_they_provide(runner):
    first, second = (runner.study.for_visitor(runner.study.graph) for _ in range(2))
    assert first["scaled"] is second["scaled"]
    first.provide("data", pf.load(np.full((4, 2), 2.0)))
    second.provide("data", pf.load(np.full((4, 2), 3.0)))
    assert [float(own["scaled"]["score"].max()) for own in (first, second)] == [2, 3]


def test_a_change_is_out_of_date_while_another_step_still_runs(runner):
    runner.study.add("other", "reduce", "data", using="scale", until="cancelled")
    runner.want(["scaled", "other"])
    until(lambda: runner.state.progress)
    assert factor(runner) == 1
    runner.study.set("scaled", factor=2)
    assert factor(runner) is None
    count = len(runner.seen)
    until(lambda: len(runner.seen) > count + 1)
    assert factor(runner) is None and "scaled" in runner.state.results


def test_an_input_that_was_passed_on_is_not_kept_as_a_last_result(runner):
    runner.study.set("aside", using="none")
    until(lambda: "aside" in runner.state.fresh)
    runner.study.set("aside", using="slow-scale")
    until(lambda: "aside" in runner.state.waiting)
    assert "aside" not in runner.state.results

"""All numbers here are made up."""

import numpy as np
import pytest

import pdfframe as pf
from made_up_tables import table
from straight_line import BEST, line_fit

GOOD = {"value": [1.0, 2.0], "uncorrelated": 0.1, "x": [0.1, 0.5], "q2": [4.0, 10.0]}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"value": []}, "no measurements"),
        ({"value": [1, np.nan]}, "Point data:1: the value must be a number"),
        ({"value": [1, "a"]}, "value must be one number for each point"),
        ({"value": [[1], [2]]}, "value has 2 × 1 entries for 2 points"),
        ({"uncorrelated": [0.1, 0]}, "data:1: the uncorrelated error must be positive"),
        ({"uncorrelated": -0.1}, "data:0: an uncorrelated error must be positive"),
        ({"additive": {"s": [1, np.inf]}}, "data:1: each correlated error"),
        ({"additive": {"s": 1}, "multiplicative": {"s": 1}}, "both additive and multiplicative"),
        ({"x": [0.1, 1.5]}, r"x must lie in \(0, 1\], but it is 1.5"),
        ({"x": [0.1, 0.2, 0.3]}, "x has 3 entries for 2 points"),
        ({"q2": ["4", "ten"]}, "q2 must be one number"),
        ({"q2": 0}, "Q² must be positive"),
        ({"y": 2, "where": "a.csv, row {}".format}, "a.csv, row 0: y must lie"),
        ({"source": "beam"}, "'source' is taken"),
        ({"point": "same"}, "occurs more than once"),
    ],
)
def test_impossible_measurements_are_refused(change, message):
    with pytest.raises(pf.InputError, match=message):
        pf.measurements(**GOOD | change)


@pytest.fixture
def both():
    first = pf.measurements(**GOOD, dataset="A", additive={"shared": [1, 2], "own": 3})
    second = pf.measurements(
        [3.0],
        0.3,
        uncorrelated_mult=0.4,
        dataset="B",
        additive={"shared": 1.2},
        x=0.2,
        q2=50,
        t="b",
    )
    return pf.combine([first, second])


def test_sources_of_one_name_become_one(both):
    assert both["source"].values.tolist() == ["shared", "own"]
    assert both["correlated"].values.tolist() == [[1, 3], [2, 3], [1.2, 0]]
    assert both["t"].values.tolist() == ["", "", "b"]
    assert pf.total_error(both).sel(point="B:0") == pytest.approx(1.3)


def test_sets_that_do_not_go_together_are_refused(both):
    scaled = pf.measurements(**GOOD, multiplicative={"own": 1})
    for parts, message in ([], "nothing"), ([both] * 2, "in two"), ([both, scaled], "additive"):
        with pytest.raises(pf.InputError, match=message):
            pf.combine(parts)


@pytest.mark.parametrize(
    ("cuts", "kept"),
    [
        ({"q2_min": 10}, ["A:1", "B:0"]),
        ({"w2_min": 10.88}, ["A:0", "A:1", "B:0"]),  # W² of A:1 is 10 + 0.8804
        ({"w2_min": 10.89}, ["A:0", "B:0"]),
        ({"include": "b"}, ["B:0"]),
        ({"exclude": ["B"], "without": ["A:0"]}, ["A:1"]),
        ({"points": ["B:0", "A:0"]}, ["A:0", "B:0"]),
    ],
)
def test_cuts(both, cuts, kept):
    assert pf.cut(both, **cuts)["point"].values.tolist() == kept


def test_a_cut_drops_the_sources_of_the_points_it_drops(both):
    assert pf.cut(both, exclude="A")["source"].values.tolist() == ["shared"]


def test_a_cut_on_q2_needs_no_x():
    rows = table(np.eye(2), x=[np.nan, 0.1], q2=[9.0, 1.0])
    for data in rows, rows.drop_vars("x"):
        assert pf.cut(data, q2_min=4)["point"].values.tolist() == ["p0"]
    with pytest.raises(pf.InputError, match="lacks x"):
        pf.cut(rows.drop_vars("x"), w2_min=4)


@pytest.mark.parametrize(
    ("cuts", "message"),
    [
        ({"q2_min": 99}, "No point is left"),
        ({"q2min": 1}, "Did you mean 'q2_min'"),
        ({"exclude": ["AA"]}, "Did you mean 'A'"),
        ({"without": [["A:0"]]}, "has no point"),
    ],
)
def test_bad_cuts_are_refused(both, cuts, message):
    with pytest.raises(pf.InputError, match=message):
        pf.cut(both, **cuts)


def test_a_summary_adds_up_and_does_not_hide_a_bad_fit(both):
    fit = line_fit()
    rows = {line.split()[0]: line.split()[1:] for line in pf.summary(fit).splitlines() if line}
    total = float(rows["even"][1]) + float(rows["odd"][1])
    assert total == pytest.approx(float(fit["chi2"]), abs=0.1)
    assert float(rows["b"][0]) == pytest.approx(BEST[1], 1e-4)
    assert "NOT A GOOD FIT, stuck" in pf.summary(fit.assign_attrs(status="stuck"))
    assert pf.summary(both) == "measurements (point: 3, source: 2)"


def test_one_long_label_does_not_set_the_memory_of_all(hera):
    notes = np.array(["x" * 50_000, *["short"] * 4_999], object)
    data = pf.measurements(np.arange(1, 5001), 0.1, note=notes, experiment=notes)
    both = pf.cut(pf.combine([hera, data]), exclude="HERA")
    assert both["note"].nbytes < 1e6 and both["note"].values[0] == notes[0]

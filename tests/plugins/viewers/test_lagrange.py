"""The viewers of scans, bands, moments and seeds."""

import numpy as np
import pytest

import pdfframe as pf
from pdfframe_viewers.charts.chart import Boxes, Dots, Lines, Texts
from pdfframe_viewers.fit.lagrange import with_errors
from straight_line import line, line_fit
from viewer_samples import layers, rendered


@pytest.fixture(scope="module")
def results(world_fit):
    """By the key of the viewer that should come first. The seeds are made up."""
    history = np.array([[[90.0, 30, 20], [80, 25, np.nan]], [[70, 20, 12], [75, 22, 11]]])
    seeds = pf.make(
        "analysis",
        {
            "history": (("value", "seed", "iteration"), history),
            "chi2": (("value", "seed"), np.nanmin(history, axis=2)),
            "converged": (("value", "seed"), [[False, True], [True, True]]),
        },
        {"value": [1, 6], "seed": [0, 1]},
        fitter="som-ga",
        vary="size",
        points=10,
    )
    return {
        "lagrange": pf.analyse(line_fit(), "lagrange", model=line, observable="b"),
        "lagrange-band": pf.analyse(
            world_fit, "lagrange-band", flavours="g", points=3, delta_chi2=1, x_range=(0.001, 0.1)
        ),
        "moments": pf.analyse(world_fit, "moments", orders=[1, 2], q=10),
        "seeds": seeds,
    }


def test_each_result_finds_its_viewers_which_draw_and_export(results, tmp_path):
    for key, result in results.items():
        keys = [viewer.key for viewer in pf.viewers_for(result) if viewer.section == "Errors"]
        assert keys == [key, "seed-histories"][: 1 + (key == "seeds")]
        for name in keys:
            rendered(view := pf.view(result, name))
            pf.save(view, tmp_path / f"{name}.svg")
            assert "<path" in (tmp_path / f"{name}.svg").read_text("utf-8")


def test_a_scan_shows_each_experiment_and_states_its_tolerance(results):
    scan = results["lagrange"]
    chart = pf.view(scan, "lagrange").chart()
    parts, total = layers(chart, Lines)
    assert sum(y for _, y in parts.paths) == pytest.approx(total.paths[0][1], abs=1e-9)
    assert layers(chart, Boxes)[0].x1 == scan["central"] + scan["plus"]
    assert "Δχ² = 1" in chart.notes[0]
    assert not layers(pf.view(scan.assign(plus=np.nan), "lagrange").chart(), Boxes)


def test_a_band_has_a_gap_where_no_limit_was_found(results):
    band = results["lagrange-band"].copy(deep=True)
    band["low"][0, 1] = np.nan
    chart = pf.view(band, "lagrange-band").chart()
    assert np.isnan(layers(chart, Lines)[-1].paths[0][1]).tolist() == [False, True, False]
    assert "Δχ² = 1" in chart.notes[0] and "Δχ² = 9" in chart.notes[1]


def test_moments_name_what_diverges(results):
    chart = pf.view(results["moments"], "moments", moment=1).chart()
    assert layers(chart, Texts)[0].texts[3:] == ["diverges"] * 3


def test_runs_that_did_not_converge_are_rings(results):
    good, bad = layers(pf.view(results["seeds"], "seeds").chart(), Dots)
    assert (good.y.tolist(), bad.y.tolist(), bad.hollow) == ([2.5, 1.2, 1.1], [2.0], True)


def test_errors_are_rounded_together():
    assert with_errors(0.11782, 0.00151, 0.0123) == "0.1178 +0.0123 −0.0015"
    assert with_errors(-3.21, 0.5, np.nan) == "−3.21 +? −0.50"

"""Reading part of a fit's grid, or reusing a cut table, gives what the whole would."""

import numpy as np
import pytest

import pdfframe as pf
from pdfframe.qcd import fk_table
from pdfframe.qcd.pdf_sets import GridValues
from pdfframe.testing import made_up


def test_a_few_scales_have_the_values_that_the_whole_grid_gives():
    fit, whole = (pf.fit(made_up("measurements"), shape="chebyshev") for _ in range(2))
    knots, rng = fit["grid_q"].values, np.random.default_rng(0)
    every = GridValues(pf.pdfs(whole), [21, 4, 5])
    # The knots include both ends and the thresholds, which stand twice.
    for q in [*knots, *np.exp(rng.uniform(*np.log(knots[[0, -1]]), 30))]:
        x = rng.uniform(1e-4, 0.9, 3)
        expected = every.at(x, np.full(3, q)).transpose(2, 1, 0)
        np.testing.assert_array_equal(pf.evaluate(fit, [21, 4, 5], x, q), expected)
    np.testing.assert_array_equal(fit["xf"], whole["xf"])


@pytest.mark.parametrize("seed", range(3))
def test_a_refit_of_cut_points_needs_no_new_table(world, monkeypatch, seed):
    """NMC's ratios have rows that divide, which must follow their points."""
    usable = pf.cut(world, q2_min=3.5, w2_min=12.5)["point"].values
    points = np.random.default_rng(seed).choice(usable, 200, replace=False).tolist()
    whole = pf.problem(world, points=points)
    assert "F2d/F2p" in whole.data["observable"]
    with monkeypatch.context() as patch:
        patch.setattr(fk_table, "_build", None)
        reused = pf.problem(whole.data).predict(whole.start[None])
    pf.forget()
    np.testing.assert_allclose(reused, pf.problem(whole.data).predict(whole.start[None]), 1e-12)

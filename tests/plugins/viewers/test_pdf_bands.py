import numpy as np
import pytest

import pdfframe as pf
from pdfframe_viewers.charts.chart import Areas, Boxes, Lines
from viewer_samples import flat_pdfs, layers, rendered

MEMBERS = [1, 1.1, 0.9, 1.2, 0.8]
ERROR = np.hypot(0.1, 0.2)


def extent(path):
    return pytest.approx((np.nanmin(path[1]), np.nanmax(path[1])), rel=1e-4)


def test_bands_of_all_sets_are_brought_to_the_stated_level():
    own = flat_pdfs(MEMBERS, error_type="hessian", tolerance="Δχ² = 1")
    other = flat_pdfs(MEMBERS, error_type="hessian", confidence_level=90.0)
    chart = pf.view(own, "pdfs", flavours="u", others={"ninety": other}).chart()
    first, second = layers(chart, Areas)[0].paths
    assert extent(first) == (4 - 4 * ERROR, 4 + 4 * ERROR)
    assert extent(second) == (4 - 4 * ERROR / 1.64485, 4 + 4 * ERROR / 1.64485)
    assert chart.notes == ["Q = 2 GeV, bands at 68.3% CL; PDFs: Δχ² = 1"]
    chart = pf.view(other, "pdfs", flavours="u", confidence_level=90).chart()
    assert extent(layers(chart, Areas)[0].paths[0]) == (4 - 4 * ERROR, 4 + 4 * ERROR)


def test_a_band_at_another_level_says_that_it_was_scaled():
    own = flat_pdfs(MEMBERS, error_type="hessian", confidence_level=90.0, tolerance="Δχ² = 2.71")
    (note,) = pf.view(own, "pdfs", flavours="u").chart().notes
    assert "68.3% CL" in note and "scaled from 90% CL at Δχ² = 2.71" in note


def test_errors_that_cancel_in_a_ratio_leave_no_band():
    chart = pf.view(flat_pdfs(MEMBERS, error_type="hessian"), "pdfs", flavours="d/u").chart()
    assert extent(layers(chart, Areas)[0].paths[0]) == (0.5, 0.5)


def test_a_divided_gluon_says_so():
    chart = pf.view(flat_pdfs([1.0]), "pdfs", flavours=[21, "u"]).chart()
    assert chart.legend[0].label == "g / 10"
    assert extent(layers(chart, Lines)[0].paths[0]) == (0.1, 0.1)


@pytest.mark.parametrize("key", ["pdfs", "pdf-ratios"])
def test_a_central_member_alone_has_no_band(key):
    view = pf.view(flat_pdfs([1.0]), key, flavours=["g", "b", "u/b"])
    rendered(view)
    assert not layers(view.chart(), Areas)[0].paths
    assert "no band" in view.chart().notes[0]


def test_ratios_are_to_the_pinned_fit():
    view = pf.view(flat_pdfs([1.1]), "pdf-ratios", flavours="g", spread=0.3)
    view.link.pinned = flat_pdfs([1.0], status="too many steps")
    chart = view.chart()
    height_of = {text: place for place, text in chart.y.ticks.items()}
    _, own, pinned = layers(chart, Lines)
    assert extent(own.paths[0]) == (height_of["1.1"],) * 2
    assert extent(pinned.paths[0]) == (height_of["1"],) * 2
    assert chart.y.label == "ratio to pinned: PDFs"
    assert "pinned: PDFs not converged: too many steps" in chart.notes[0]


def test_a_scale_outside_the_grid_is_marked():
    assert "extrapolated" in pf.view(flat_pdfs([1.0]), "pdfs", q=500).chart().notes[-1]


def test_bad_options_are_refused_when_the_view_is_made():
    with pytest.raises(pf.InputError, match="Did you mean 'ubar'"):
        pf.view(flat_pdfs([1.0]), "pdfs", flavours=["ubarr"])
    with pytest.raises(pf.InputError, match="kind pdfs or fit"):
        pf.view(flat_pdfs([1.0]), "pdfs", others=["CT18"])
    assert "ubarr" not in pf.registry().get("viewer", "pdfs").param.flavours.objects


@pytest.mark.parametrize("name", ["d/u", "F2p"])
def test_a_curve_ends_where_evaluate_does(world_fit, name):
    ((x, ratio),) = layers(pf.view(world_fit, "pdfs", flavours=name).chart(), Lines)[0].paths
    assert x[-1] == pytest.approx(pf.X_MAX)
    np.testing.assert_allclose(ratio, pf.evaluate(world_fit, name, x, 2.0)[0])


def test_the_range_that_the_priors_set_is_shaded(world_fit):
    chart = pf.view(world_fit, "pdfs", flavours="g", q=10, x_min=1e-7).chart()
    (shading,) = layers(chart, Boxes)

    def shaded(x):
        return ((shading.x0 <= x) & (x <= shading.x1)).any()

    assert shaded(0.9) and not shaded(0.01)  # HERA measures the gluon at 0.01; nothing at 0.9
    assert "priors" in chart.legend[-1].label
    assert not len(layers(pf.view(flat_pdfs([1.0]), "pdfs", flavours="g").chart(), Boxes)[0].x0)

import gc
import subprocess
import sys
import weakref

import numpy as np
import pytest
from bokeh.models import ImageRGBA

import pdfframe as pf
from pdfframe_viewers.charts import density, theme
from pdfframe_viewers.charts.labels import axis_label, flavour_label
from viewer_samples import MARKUP, cloud, figure_in, rendered, source_in


def test_listing_viewers_and_writers_loads_no_plotting_library():
    code = (
        "import sys, pdfframe as pf; [pf.registry().plugins(r) for r in ('viewer', 'writer')];"
        "print(*{'holoviews', 'panel', 'bokeh', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_labels():
    assert axis_label("q2") == "Q² (GeV²)"
    flavours = [21, -2, "uv", "d/u", "uv+dv/g"]
    assert list(map(flavour_label, flavours)) == ["g", "ū", "uᵥ", "d/u", "(uᵥ + dᵥ)/g"]
    flavours = ["(u+ubar)/(d + uv)", "F2d/F2p", "valence"]
    assert list(map(flavour_label, flavours)) == ["(u + ū)/(d + uᵥ)", "F₂ᵈ/F₂ᵖ", "valence"]


def test_a_selection_passes_by_identity_between_plots_of_different_points():
    data, link = cloud(), pf.Link()
    part = data.isel(point=slice(20, None, -1))
    views = [pf.view(data, "scatter", link=link), pf.view(part, "kinematics", link=link)]
    roots = [rendered(view) for view in views]
    figures = [figure_in(root) for root in roots]
    source_in(roots[0]).selected.indices = [150, 3]
    # The plot that lacks one of the points does not take it out of the selection.
    assert link.selection == data["point"].values[[3, 150]].tolist()
    assert source_in(roots[1]).selected.indices == [17, 21]
    assert [figure_in(root) for root in roots] == figures


def test_new_data_refill_the_plot_and_keep_selection_and_colours():
    data = cloud()
    view = pf.view(data, "scatter", y="three")
    root = rendered(view)
    figure, source = figure_in(root), source_in(root)
    colours = source.data["colour"][:-1]
    view.link.selection = data["point"].values[[0, 5]].tolist()
    keep = data["experiment"].values != "A"
    view.data = data.isel(point=keep)
    assert figure_in(root) is figure
    np.testing.assert_array_equal(source.data["y"][:-1], data["score"].values[keep, 2])
    assert source.data["colour"][:-1].tolist() == colours[keep].tolist()
    assert source.selected.indices == [3, keep.sum()]
    assert len(view.link.selection) == 2


def test_a_closed_viewer_is_freed_while_its_link_lives():
    link = pf.Link()
    view = pf.view(cloud(), "scatter", link=link)
    view.__panel__()
    view.close()
    gone = weakref.ref(view)
    del view
    gc.collect()
    assert gone() is None


def test_whole_numbers_are_groups_and_markup_is_escaped():
    chart = pf.view(cloud(groups=np.arange(101, 154)), "scatter").chart()
    assert len({key.colour for key in chart.legend}) == 53
    legend = theme.legend_html(pf.view(cloud(), "scatter").chart().legend, dark=False)
    assert "&lt;img" in legend and MARKUP not in legend


def test_a_constant_component_gets_an_axis():
    data = cloud()
    data["score"][:, 0] = 0
    low, high = pf.view(data, "scatter").chart().x.limits
    assert low < 0 < high


@pytest.mark.parametrize("key", ["scatter", "kinematics"])
def test_many_points_become_an_image_and_are_still_selected_exactly(key):
    data = cloud(density.MAX_MARKERS + 1)
    view = pf.view(data, key)
    assert isinstance(rendered(view).select_one({"name": "points"}).glyph, ImageRGBA)
    chart = view.chart()
    dots = chart.layers[0]
    # The half of a box under its diagonal, which on log axes is straight in the logarithms.
    (left, right), (low, high) = (np.quantile(v, [0.2, 0.7]) for v in (dots.x, dots.y))
    lasso = {"type": "poly", "x": [left, right, right], "y": [low, low, high]}
    scale = np.log if key == "kinematics" else np.asarray
    u = (scale(dots.x) - scale(left)) / (scale(right) - scale(left))
    v = (scale(dots.y) - scale(low)) / (scale(high) - scale(low))
    expected = np.flatnonzero((u < 1) & (v > 0) & (v < u))
    found = density.rows_within(dots, chart.x, chart.y, lasso)
    assert len(expected) > 1000 and len(np.setxor1d(found, expected)) <= 4  # those on the edges

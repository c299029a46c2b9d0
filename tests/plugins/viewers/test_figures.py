"""The options that make a figure fit for a paper, and colours by a number."""

import io

import numpy as np
import pytest
import xarray as xr
from bokeh.models import Div
from matplotlib.colors import to_rgba_array
from PIL import Image

import pdfframe as pf
from pdfframe_viewers.charts.chart import GREY, Areas, Axis, Boxes, Chart, Dots, Lines, Segments
from pdfframe_viewers.charts.labels import shortened_apart
from pdfframe_viewers.charts.paper import figure, figure_from
from pdfframe_viewers.charts.theme import holoviews
from viewer_samples import cloud, figure_in, flat_pdfs, layers, rendered

ASKED = {"plot_title": "Mine", "x_label": "across", "y_label": "up"}
ASKED |= {"x_range": (0.01, 0.5), "y_range": [2, 300], "legend_names": {"A": "Alpha"}}


def test_titles_labels_ranges_and_names_reach_paper_and_screen():
    view = pf.view(cloud(groups=["A", "B"]), "kinematics", **ASKED)
    made = view.figure()
    (axes,) = made.axes
    assert (made.get_suptitle(), axes.get_xlabel(), axes.get_ylabel()) == ("Mine", "across", "up")
    assert (axes.get_xlim(), axes.get_ylim()) == ((0.01, 0.5), (2, 300))
    assert [text.get_text() for text in made.legends[0].texts] == ["Alpha", "B"]
    root = rendered(view)
    plot, words = figure_in(root), "".join(div.text for div in root.select({"type": Div}))
    assert (plot.x_range.end, plot.y_range.start, plot.left[0].axis_label) == (0.5, 2, "up")
    assert ">Mine<" in words and ">Alpha<" in words


def test_a_strangers_holoviews_plot_takes_the_options_too():
    class Stranger(pf.Viewer):
        key, kinds = "stranger", ("projection",)

        def plot(self):
            hv = holoviews()
            return hv.Curve([(0, 2), (1, 3)], label="A") * hv.Scatter([(0.2, 2)], label="B")

    (axes,) = figure_from(pf.view(cloud(), Stranger, **ASKED).styled_plot()).axes
    assert (axes.get_title(), axes.get_xlabel(), axes.get_ylim()) == ("Mine", "across", (2, 300))
    assert [text.get_text() for text in axes.get_legend().texts] == ["Alpha", "B"]


def test_a_figure_has_exactly_the_size_and_font_asked_for(tmp_path):
    view = pf.view(cloud(), "scatter", figure_size=(3.4, 2.5), font_size=8)
    with Image.open(pf.save(view, tmp_path / "column.png", dpi=100)) as image:
        assert image.size == (340, 250)
    assert view.figure().axes[0].xaxis.label.get_fontsize() == 8


@pytest.mark.parametrize(
    ("key", "options", "cause"),
    [
        ("scatter", {"x_range": (1, 1)}, "ends that differ"),
        ("scatter", {"figure_size": (0, 3)}, "1 to 40 inches"),
        ("kinematics", {"x_range": (0, 1)}, "must be positive"),
        ("points", {"x_range": (0, 1)}, "x_range"),
        ("scatter", {"colour_from": [1, 2]}, "numbers along"),
    ],
)
def test_bad_figure_options_are_refused(key, options, cause):
    with pytest.raises(pf.InputError, match=cause):
        pf.view(cloud(), key, **options).figure()


def test_ranges_apply_within_each_panel(world_fit):
    view = pf.view(world_fit, "data-theory", panels="q2", x_range=(1e-3, 0.1), y_range=(0.5, 1))
    dots = layers(view.chart(), Dots)[-1]
    x, value = dots.tips["x"], dots.tips["shifted data"]
    expected = (x >= 1e-3) & (x <= 0.1) & (value >= 0.5) & (value <= 1)
    np.testing.assert_array_equal(np.isfinite(dots.x + dots.y), expected)


def test_the_automatic_range_holds_the_curve_that_is_compared():
    own = flat_pdfs([1, 1.01, 0.99], error_type="hessian")
    chart = pf.view(own, "pdf-ratios", flavours="g", others=flat_pdfs([2.0])).chart()
    heights = layers(chart, Lines)[-1].paths[0][1]
    assert heights == pytest.approx({text: at for at, text in chart.y.ticks.items()}["2"])


def test_datasets_go_by_their_titles_and_fits_by_their_data(world_fit):
    names = world_fit["dataset"].values
    fit = world_fit.assign_coords(title=("point", np.char.lower(names.astype(str))))
    titles = set(fit["title"].values)
    assert {key.label for key in pf.view(fit, "kinematics", by="dataset").chart().legend} == titles
    assert set(pf.view(fit, "chi2", by="dataset").chart().layers[0].tips["dataset"]) == titles
    assert set(pf.view(fit, "data-theory").param.dataset.get_range()) == titles
    legend = pf.view(fit, "pdf-ratios").chart().legend
    assert legend[0].label == f"NLO fit ({len(names):,} points)"


def test_names_are_never_cut_until_they_look_alike():
    names = ["BCDMS_NC_NOTFIXED_P_EM-F2", "BCDMS_NC_NOTFIXED_D_EM-F2", "SLAC_NC_NOTFIXED_P_EM-F2"]
    assert shortened_apart(names, 11) == [*names[:2], "SLAC_…EM-F2"]


def test_colours_come_from_another_result_by_identity():
    data = cloud(5)
    given = {"point": data["point"].values[[3, 1, 0]]}
    result = xr.Dataset({"sensitivity": ("point", [-2.0, 0.5, 2.0])}, given)
    chart = pf.view(data, "scatter", colour_from=result).chart()
    dots, palette = chart.layers[0], chart.legend.palette
    np.testing.assert_array_equal(dots.tips["sensitivity"], [2, 0.5, np.nan, -2, np.nan])
    assert list(dots.colour[[0, 2, 3]]) == [palette[-1], GREY, palette[0]]
    assert [key.label for key in chart.keys] == ["no value"]


def test_a_fits_points_can_be_coloured_by_their_residuals(world_fit):
    chart = pf.view(world_fit, "kinematics", by="residual").chart()
    low, high = chart.legend.axis.limits
    assert -low == high == pytest.approx(np.quantile(abs(world_fit["residual"]), 0.99))


@pytest.mark.parametrize("colour", ["#ff0000", ["#ff0000"] * 3, ["#0000ff", "#00ff00", "#ff0000"]])
def test_every_kind_of_mark_keeps_its_colour_on_paper(colour):
    x, y = np.array([0.0, 1, 1]), np.array([0.0, 0, 1])
    marks = [Areas([(x, y)] * 3, colour), Lines([(x, y)] * 3, colour), Boxes(x, 0, 2, 1, colour)]
    marks += [Segments(x, 0, 2, 1, colour), Dots(x, y, colour), Dots(x, y, colour, hollow=True)]
    chart = Chart(Axis("x", (0, 2)), Axis("y", (0, 1)), marks)
    made = figure(chart, pf.view(cloud(), "scatter"))
    made.savefig(io.BytesIO(), dpi=20)
    drawn = sorted(made.axes[0].collections, key=lambda each: each.zorder)
    filled = True, False, True, False, True, False
    for each, is_filled in zip(drawn, filled, strict=True):
        colours = each.get_facecolor() if is_filled else each.get_edgecolor()
        expected = np.broadcast_to(to_rgba_array(colour)[:, :3], (3, 3))
        np.testing.assert_array_equal(np.broadcast_to(colours[:, :3], (3, 3)), expected)

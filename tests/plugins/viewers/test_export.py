import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

import pdfframe as pf
from pdfframe_viewers.charts.paper import figure_from
from pdfframe_viewers.charts.theme import holoviews
from viewer_samples import cloud

STARTS = {"html": b"<!DOCTYPE html>", "svg": b"<?xml", "pdf": b"%PDF", "png": b"\x89PNG"}
OF_A_FIT = ["pdfs", "pdf-ratios", "chi2", "parameters", "data-theory", "pulls", "kinematics"]
OF_A_PROJECTION = ["scatter", "scree", "loadings", "points"]


class Stranger(pf.Viewer):
    key = "stranger"
    kinds = ("projection",)

    def plot(self):
        hv = holoviews()
        curve = hv.Curve([(1, 2), (100, 3)], label="$\\nosuch$").opts(color="red")
        both = curve * hv.Scatter([(2, 2)], label="dots")
        return both.opts(logx=True, xlabel="Q² (GeV²)")


@pytest.mark.parametrize("key", [*OF_A_FIT, *OF_A_PROJECTION, "reciprocated", Stranger])
def test_every_viewer_is_saved_in_every_format(key, request, tmp_path):
    if key in OF_A_FIT:
        data = request.getfixturevalue("world_fit")
    elif key == "reciprocated":
        data = pf.analyse(cloud(20), "reciprocated-distance")
    else:
        data = pf.reduce(cloud(6), "pca")
    view = pf.view(data, key)
    for suffix, start in STARTS.items():
        options = {} if suffix == "html" else {"dpi": 50}
        saved = pf.save(view, tmp_path / f"view.{suffix}", **options).read_bytes()
        assert saved.lstrip().startswith(start)


def test_a_plain_plot_keeps_its_labels_and_leaves_the_back_ends_alone():
    import matplotlib.pyplot as plt

    with ThreadPoolExecutor(1) as pool:
        (axes,) = pool.submit(figure_from, pf.view(cloud(), Stranger).plot()).result().axes
    assert (axes.get_xscale(), axes.get_xlabel()) == ("log", "Q² (GeV²)")
    assert [text.get_text() for text in axes.get_legend().texts] == ["$\\nosuch$", "dots"]
    assert axes.lines[0].get_color() == "red"
    assert holoviews().Store.current_backend == "bokeh"
    assert plt.get_fignums() == []


def test_a_figure_has_its_legend_log_axes_and_warning():
    data = cloud(groups=["_hidden", "b"]).assign_attrs(status="too many steps")
    figure = pf.view(data, "kinematics").figure()
    (axes,) = figure.axes
    assert (axes.get_yscale(), axes.get_ylabel()) == ("log", "Q² (GeV²)")
    assert [text.get_text() for text in figure.legends[0].texts] == ["_hidden", "b"]
    assert "not converged: too many steps" in axes.get_title("left")


def test_saving_a_page_does_not_keep_the_view_alive(tmp_path):
    view = pf.view(cloud(), "scatter")
    pf.save(view, tmp_path / "view.html")
    gone = weakref.ref(view.link)
    del view
    gc.collect()
    assert gone() is None

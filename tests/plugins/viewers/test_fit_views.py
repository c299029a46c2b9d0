import numpy as np
import pytest

import pdfframe as pf
from pdfframe.testing import made_up
from pdfframe_viewers.charts.chart import Areas, Axis, Boxes, Dots, Segments, Texts
from pdfframe_viewers.charts.facets import Facets
from pdfframe_viewers.fit.arrangement import MAX_PANELS, arrange, bins_of
from pdfframe_viewers.fit.summary import with_error
from viewer_samples import cloud, flat_pdfs, layers, rendered, source_in

X = np.linspace(-1, 3, 12)
Y = 1 + 2 * X + np.random.default_rng(1).normal(0, 0.1, len(X))


def line(x, a, b):
    return a + b * x


@pytest.fixture(scope="module")
def line_fit():
    return pf.fit(
        pf.measurements(Y, 0.1, x=X, dataset="made up"), model=line, start={"a": 0, "b": 1}
    )


def keys(data):
    return {viewer.key for viewer in pf.viewers_for(data)}


def test_each_viewer_accepts_just_what_it_can_show(line_fit):
    assert keys(line_fit) == {"data-theory", "pulls", "points", "chi2", "parameters"}
    assert keys(flat_pdfs([1.0])) == {"pdfs", "pdf-ratios"}
    assert keys(cloud()) - {"tour"} == {"scatter", "kinematics", "points"}
    assert "scatter" not in keys(cloud().isel(component=[0]))
    for key in keys(line_fit):
        rendered(pf.view(line_fit, key))


def test_parameters_and_band_of_a_line_match_least_squares(line_fit):
    design = np.column_stack([np.ones_like(X), X])
    covariance = 0.1**2 * np.linalg.inv(design.T @ design)
    errors, best = np.sqrt(np.diag(covariance)), np.linalg.lstsq(design, Y)[0]
    chart = pf.view(line_fit, "parameters").chart()
    assert chart.y.ticks[1].startswith(f"b = {best[1]:.3f} ± {errors[1]:.3f}")
    correlation = layers(chart, Boxes)[0].tips["correlation"][1]
    assert correlation == pytest.approx(covariance[0, 1] / errors.prod(), rel=1e-3)
    ((_, outline),) = layers(pf.view(line_fit, "data-theory").chart(), Areas)[0].paths
    spread = np.sqrt(np.einsum("ia,ab,ib->i", design, covariance, design))
    np.testing.assert_allclose(outline[: len(X)], design @ best - spread, atol=1e-4)


def test_values_are_rounded_to_their_errors():
    pairs = [(0.71432, 0.0213), (-0.01, 1.4), (12345.6, 234), (2.5, 0)]
    expected = ["0.714 ± 0.021", "0.0 ± 1.4", "12350 ± 230", "2.5"]
    assert [with_error(*pair) for pair in pairs] == expected


def test_shifted_data_lie_their_residual_away_from_the_theory(world_fit):
    view = pf.view(world_fit, "data-theory", panels="none", ratio=True)
    own = world_fit.isel(point=world_fit["dataset"].values == view.dataset)
    chart = view.chart()
    bars, dots = layers(chart, Segments)[0], layers(chart, Dots)[-1]
    np.testing.assert_allclose((1 - dots.y) / ((bars.y1 - bars.y0) / 2), own["residual"], atol=1e-8)
    assert world_fit.attrs["tolerance"] in chart.notes[0]


def test_every_dataset_is_drawn_with_each_point_in_the_panel_of_its_bin(world_fit):
    view = pf.view(world_fit, "data-theory")
    for dataset in view.param.dataset.objects:
        view.dataset = dataset
        chart = view.chart()
        (titles,), dots = layers(chart, Texts), layers(chart, Dots)[-1]
        panel = (-np.floor(dots.y) * chart.x.limits[1] + np.floor(dots.x)).astype(int)
        for point, title in enumerate(np.array(titles.texts)[panel]):
            name, _, span = title.split()[:3]
            ends = [float(end) for end in span.split("–")]
            value = dots.tips["x" if name == "x" else "Q² (GeV²)"][point]
            assert 0.995 * ends[0] <= value <= 1.005 * ends[-1]


def test_bins_join_close_values_and_are_never_too_many():
    assert bins_of(np.array([0.1, 0.3, 0.101, 0.2])).tolist() == [0, 2, 0, 1]
    assert bins_of(np.geomspace(1, 1e9, 200)).max() == MAX_PANELS - 1


def test_chi2_bars_add_up_beside_those_of_the_pinned_fit(world_fit, line_fit):
    tips = pf.view(line_fit, "chi2", link=pf.Link(pinned=world_fit)).chart().layers[0].tips
    for called, fit in zip(dict.fromkeys(tips["fit"]), (line_fit, world_fit), strict=True):
        assert tips["χ²"][tips["fit"] == called].sum() == pytest.approx(float(fit["chi2"]))
        assert tips["N"][tips["fit"] == called].sum() == fit.sizes["point"]


def test_a_fit_that_did_not_converge_is_marked_on_every_view(world_fit):
    stopped = world_fit.isel(member=[0]).assign_attrs(status="too many steps", error_type="none")
    for key in keys(stopped):
        view = pf.view(stopped, key)
        page = view.__panel__()
        text = page.markup if key == "points" else page.object.children[0].text
        assert "not converged: too many steps" in text


def test_a_point_with_two_values_of_x_is_selected_once_and_shown_twice():
    data = cloud(3).assign_coords(x2=("point", [np.nan, 0.5, np.nan]))
    view = pf.view(data, "kinematics")
    source = source_in(rendered(view))
    source.selected.indices = [3]
    assert view.link.selection == [data["point"].values[1]]
    assert source.selected.indices == [1, 3]


def test_dijets_have_their_own_axes_and_a_place_in_the_kinematic_plane(outside_data):
    dijets = pf.load("CMS_2JET_7TEV_M12-Y")
    placed = arrange(dijets, "auto")
    assert (placed.axis.label, placed.axis.log) == ("Mass (GeV)", True)
    titles = [f"jet rapidity = {rapidity:g}" for rapidity in dijets["jet_rapidity"].values]
    assert np.array(placed.titles)[placed.panel].tolist() == titles
    chart = pf.view(dijets, "kinematics").chart()
    dots = chart.layers[0]
    assert chart.y.label == "μ (GeV)" and set(dots.points) == set(dijets["point"].values)
    assert ((dots.x > 0) & (dots.x <= 1) & (dots.y > 100)).all()


def test_hadronic_data_have_their_quantity_and_a_panel_for_each_boson(outside_data):
    compared = pf.compare(pf.load(["cms-w-8", "nmc-ratio"]), made_up("fit").isel(member=[0]))
    charts = [
        pf.view(compared, "data-theory", dataset=name).chart()
        for name in ("CMS_WPWM_8TEV_MUON_Y", "NMC_NC_NOTFIXED_EM-F2")
    ]
    assert [chart.y.label for chart in charts] == ["dσ/dy (fb)", "F₂ᵈ / F₂ᵖ"]
    assert arrange(pf.load("cms-w-8"), "auto").titles == ["W⁺", "W⁻"]


@pytest.mark.parametrize(
    ("limits", "texts"),
    [((0.001, 0.5), ["10⁻²", "10⁻¹"]), ((0.02, 0.6), ["0.05", "0.1", "0.2", "0.5"])],
)
def test_narrow_panels_have_only_the_ticks_that_fit(limits, texts):
    facets = Facets(list("abc"), 3, Axis("x", limits, log=True), [Axis("y", (0, 1))])
    assert list(facets.chart([], [], [], 100).x.ticks.values()) == 3 * texts

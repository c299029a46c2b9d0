import numpy as np
import pytest
import yaml
from PIL import Image

import pdfframe as pf
import pdfframe.testing
from tour_data import made_up, projected


@pytest.fixture(scope="module")
def data():
    return made_up()


@pytest.fixture(scope="module")
def path(data):
    return pf.tour(data, "grand", frames=200)


def test_it_is_the_default_view_and_plays_the_default_path(data):
    view = pf.view(data)
    assert (view.key, view.by, view.playing) == ("tour", "experiment", True)
    view.frame = 77
    np.testing.assert_array_equal(view.basis(), pf.tour(data)["basis"][77])


def test_unfit_paths_are_refused(data, path):
    refused = {
        "4 components, but the data 5": pf.tour(made_up(components=4), frames=10),
        "made for other data": path.isel(component=[1, 0, 2, 3, 4]),
        "Frame 0 of the path is not orthonormal": path.assign(basis=path["basis"] / 2),
        "no frames": path.isel(frame=[]),
    }
    for message, unfit in refused.items():
        with pytest.raises(pf.InputError, match=message):
            pf.view(data, "tour", path=unfit)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "experimnt"}, "Did you mean 'experiment'"),
        ({"facet": "q2"}, "Unknown value of facet"),
        ({"marked": [3]}, "no point 3"),
        ({"frame": 200}, "0 to 199"),
        ({"hidden": ["Z"]}, "Unknown group 'Z'"),
        ({"steered": {"PC9": [1, 0]}}, "Unknown component 'PC9'"),
        ({"steered": {"PC1": [1]}}, "PC1 needs 2 numbers"),
        ({"steered": {"PC1": [1, 0], "PC2": [1, 0]}}, "not orthonormal"),
    ],
)
def test_bad_options_are_named(data, path, options, message):
    with pytest.raises(pf.InputError, match=message):
        pf.view(data, "tour", path=path, **options)


def test_integer_ids_are_groups_and_quantities_a_scale(data, path):
    labelled = data.assign_coords(id=("point", np.arange(400) % 53), row=("point", np.arange(400)))
    view = pf.view(labelled, "tour", path=path, by="id")
    assert view.scene.colouring.groups == [str(number) for number in range(53)]
    for name, limits in (("row", (0, 399)), ("q2", np.quantile(data["q2"], [0, 1]))):
        view.by = name
        assert view.scene.colouring.scale.axis.limits == pytest.approx(limits)


def test_a_refit_keeps_state_colours_and_selection(data, path):
    view = pf.view(data, "tour", path=path, playing=False, frame=50, hidden=["C"])
    player = view.__panel__()
    colours = dict(zip(player.scene["groups"], player.scene["palette"], strict=True))
    view.link.selection = chosen = data["point"].values[::9].tolist()
    fewer = data.isel(point=data["experiment"].values != "A")
    view.param.update(data=fewer, path=pf.tour(fewer, frames=100, seed=3))
    assert (player.playing, player.frame, player.hidden) == (False, 50, ["C"])
    assert player.scene["palette"] == [colours[group] for group in "BCD"]
    shown = fewer["point"].values[player.picked["selected"]]
    assert set(shown) == set(chosen) & set(fewer["point"].values)
    assert view.link.selection == chosen


def test_new_data_may_lack_the_label_and_have_a_shorter_path(data, path):
    view = pf.view(data, "tour", path=path, facet="experiment", frame=150)
    player = view.__panel__()
    other = made_up(50, 3).drop_vars("experiment")
    view.param.update(data=other, path=pf.tour(other, frames=20))
    assert (view.by, view.facet, player.frame) == ("nothing", "nothing", 19)
    assert len(player.scene["codes"]) == 50


def test_a_lasso_drawn_on_earlier_data_is_ignored(data, path):
    view = pf.view(data, "tour", path=path)
    player = view.__panel__()
    lasso = {"action": "select", "version": player.scene["version"], "rows": [0, 1]}
    player.receive(lasso)
    view.data = data.isel(point=slice(None, None, -1))
    player.receive(lasso)
    assert view.link.selection == data["point"].values[:2].tolist()


def test_close_lets_go_of_the_link(data, path):
    link = pf.Link()
    view = pf.view(data, "tour", path=path, link=link)
    assert link.param.watchers["selection"]["value"]
    view.close()
    assert not any(watchers["value"] for watchers in link.param.watchers.values())


def test_identical_points_and_two_columns_can_be_shown(data):
    flat = data.isel(component=[0, 1])
    np.testing.assert_array_equal(pf.view(flat, "tour").basis(), np.eye(2))
    view = pf.view(flat.assign(score=0 * flat["score"]), "tour", display="sage")
    assert not view.positions(view.plane()).any()


def test_a_one_dimensional_path_gives_a_strip_for_each_group(data):
    line = pf.tour(data, dimension=1, frames=30)
    view = pf.view(data, "tour", path=line, frame=9)
    x, y = view.positions(view.plane()).T
    np.testing.assert_allclose(x, projected(data, line["basis"][9])[:, 0], atol=1e-6)
    assert y[data["experiment"] == "A"].min() > y[data["experiment"] == "B"].max()
    view.drag(2, (0.6, 0.1))
    assert view.basis().shape == (5, 1)
    assert view.basis().sel(component="PC3").item() == pytest.approx(0.6)


def test_the_figure_shows_each_facet_over_all_the_data(data, path):
    view = pf.view(data, "tour", path=path, frame=120, facet="experiment")
    expected = projected(data, path["basis"][120])
    _, *panels = view.figure().axes
    assert [panel.get_title() for panel in panels] == list("ABCD")
    for panel in panels:
        grey, own = (np.sort(dots.get_offsets().data, axis=0) for dots in panel.collections)
        rows = data["experiment"].values == panel.get_title()
        np.testing.assert_allclose(grey, np.sort(expected, axis=0), atol=1e-6)
        np.testing.assert_allclose(own, np.sort(expected[rows], axis=0), atol=1e-6)


def test_a_zoomed_figure_counts_what_it_leaves_out(data, path):
    panel = pf.view(data, "tour", path=path, zoom=3).figure().axes[1]
    lost = (np.abs(3 * projected(data, path["basis"][0])) > panel.get_xlim()[1]).any(axis=1)
    assert [text.get_text() for text in panel.texts] == [f"{lost.sum()} out of view"]


@pytest.mark.parametrize("display", ["points", "density", "slice", "sage"])
def test_the_gif_moves(display, path, tmp_path):
    data = made_up(groups=("$\\broken{$", "<b>"))
    view = pf.view(data, "tour", path=path, display=display, marked=[1000], frame=199)
    with Image.open(pf.save(view, tmp_path / "tour.gif", seconds=0.2, width=300)) as gif:
        assert (gif.n_frames, gif.width, gif.info["duration"]) == (4, 300, 50)


def test_the_hands_work_outlasts_data_that_lack_it_and_can_be_saved(data, path, tmp_path):
    gone = data["experiment"].values[0].item()
    rest = data.isel(point=(data["experiment"] != gone).values, component=slice(3))
    lost, kept = data["point"].values[0].item(), rest["point"].values[0].item()
    view = pf.view(data, "tour", path=path, hidden=[gone], marked=[[lost], [lost, kept]])
    view.drag(4, (0.9, 0.9))
    turned = view.basis()
    np.testing.assert_allclose(turned[4], np.sqrt(0.5))
    view.param.update(data=rest, path=None, by="q2")
    view.by = "experiment"
    assert "Marked points that these data lack: 2." in view.notes()
    np.testing.assert_array_equal(view.basis(), np.eye(3, 2))
    options = {name: getattr(view, name) for name in ("hidden", "marked", "steered", "lenient")}
    again = pf.view(rest, "tour", **yaml.safe_load(yaml.safe_dump(options)))
    again.data = data
    assert (again.hidden, again.marked) == ([gone], [[lost], [lost, kept]])
    np.testing.assert_array_equal(again.basis(), turned)
    again.frame = 3
    assert again.steered == {}


def test_colours_come_from_an_analysis_by_identity(data, path):
    numbers = data["score"][::-1, 0].drop_vars("component").rename("sensitivity")[:-1]
    view = pf.view(data, "tour", path=path, colour_from=numbers, by="sensitivity")
    np.testing.assert_array_equal(view.colour_values(), [np.nan, *data["score"][1:, 0]])
    assert [text.get_text() for text in view.figure().legends[0].texts] == ["no value"]


def test_every_symbol_of_a_figure_has_a_key(data, path):
    first, second = data["point"].values[:2].tolist()
    view = pf.view(
        data,
        "tour",
        path=path,
        link=pf.Link(selection=data["point"].values[:20].tolist()),
        display="slice",
        marked=[[first], [second]],
        hidden=["C", "D"],
        legend_names={"A": "Ay", "mark 2": "odd one"},
        plot_title="Title",
        x_range=(-0.5, 0.6),
        figure_size=(6, 4),
    )
    figure = view.figure()
    (legend,) = figure.legends
    expected = ["Ay", "B", "outside the slice", "selected", "mark 1", "odd one"]
    assert [text.get_text() for text in legend.texts] == expected
    assert [handle.get_marker() for handle in legend.legend_handles[-2:]] == ["*", "v"]
    assert (figure.get_suptitle(), figure.axes[1].get_xlim()) == ("Title", (-0.5, 0.6))
    assert figure.get_size_inches().tolist() == [6, 4]


def test_a_figure_shows_what_its_axes_mean(world_fit):
    """Through `range`, the loadings are neither of unit length nor at right angles."""
    pcs = pf.reduce(pf.reduce(pf.responses(world_fit), "range"))
    view = pf.view(pcs, "tour", pdfs=world_fit, frame=700, flavours=["g", "d/u"])
    found = pf.analyse(pcs, "directions", pdfs=world_fit, basis=view.basis(), flavours=["d/u"])
    drawn = [line.get_ydata() for line in view.figure().axes[-1].lines]
    np.testing.assert_allclose(drawn, (found["change"] / found["error"])[:, 0], atol=1e-10)
    for key, result in ("directions", found), ("constraints", pf.analyse(world_fit, "constraints")):
        assert pf.view(result).key == key
        pf.testing.check_plugin(type(pf.view(result)), result)
    view.param.update(data=made_up(), path=None)
    assert "not sums of responses" in view.figure().get_supxlabel()

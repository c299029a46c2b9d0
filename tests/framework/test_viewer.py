import numpy as np
import param
import pytest
from scipy.spatial.distance import pdist

import pdfframe as pf
from pdfframe.framework.colours import oklab
from viewer_samples import cloud


class Words(pf.Viewer):
    key = "words"
    kinds = ("projection",)
    by = param.Selector()

    @classmethod
    def choices(cls, data):
        return {"by": pf.labels(data)}

    def plot(self):
        return f"{self.data[self.by].size} by {self.by}"


def link_watchers(link):
    return [w for kinds in link.param.watchers.values() for w in kinds.get("value", [])]


def test_an_unknown_label_is_refused_with_a_suggestion():
    with pytest.raises(pf.InputError, match="Did you mean 'experiment'"):
        pf.view(cloud(), Words, by="experimnt")
    assert pf.view(cloud(), Words, by="Q2").by == "q2"


def test_choices_follow_the_data_and_stay_out_of_the_class():
    view = pf.view(cloud(), Words, by="q2")
    page = view.__panel__()
    view.data = cloud(10)
    assert page[0].object == "10 by q2"
    view.data = cloud(5).drop_vars("q2")
    assert page[0].object == "5 by experiment"
    assert view.param.by.objects == ["experiment", "x"]
    assert Words.param.by.objects == []


def test_neither_a_snapshot_nor_a_closed_viewer_watches_the_link():
    view = pf.view(cloud(), Words)
    view.__panel__()
    with view.snapshot():
        assert len(link_watchers(view.link)) == 2
    assert len(link_watchers(view.link)) == 1
    view.close()
    assert link_watchers(view.link) == []


def test_groups_keep_their_colours_and_fifty_all_differ():
    link = pf.Link()
    few = link.colours_for("experiment", [7, 3])
    many = link.colours_for("experiment", range(50))
    assert len(set(many.values())) == 50
    assert {name: many[name] for name in few} == few
    assert pf.Link().colours == {}


@pytest.mark.parametrize("seed", range(20))
def test_the_few_on_show_among_many_can_be_told_apart(seed):
    link = pf.Link()
    everything = link.colours_for("experiment", range(45))
    shown = link.colours_for(
        "experiment", np.random.default_rng(seed).choice(range(9, 45), 6, False)
    )
    assert pdist(oklab(list(shown.values()))).min() > 0.1
    assert link.colours_for("experiment", range(45)) == everything


def test_oklab_matches_its_published_value_for_red():
    assert oklab(["#ff0000"])[0] == pytest.approx([0.628, 0.225, 0.126], abs=1e-3)

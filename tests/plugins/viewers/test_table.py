import re
from types import SimpleNamespace

import numpy as np

import pdfframe as pf
from viewer_samples import cloud


def listed(table):
    return re.findall(r'data-action="select" data-value="(.*?)"', table.markup)


def click(view, action, value, **keys):
    message = {"action": action, "value": value, "toggle": False, "extend": False, **keys}
    view._clicked(SimpleNamespace(data=message))


def test_sorting_spans_all_pages_and_puts_missing_numbers_last():
    data = cloud(120)
    data["x"].values[7] = np.nan
    view = pf.view(data, "points", sort_by="x", descending=True)
    table, seen = view.__panel__(), []
    for _ in range(3):
        seen += listed(table)
        click(view, "turn", "1")
    assert seen == data["point"].values[np.argsort(-data["x"].values)].tolist()


def test_clicks_give_back_identities_of_their_own_type():
    view = pf.view(cloud(10).assign_coords(point=np.arange(10) * 10), "points")
    table = view.__panel__()
    click(view, "select", "30")
    click(view, "select", "70", toggle=True)
    assert view.link.selection == [30, 70]
    view.only_selected = True
    assert listed(table) == ["30", "70"]
    click(view, "select", "30", toggle=True)
    assert listed(table) == ["70"]


def test_points_chosen_elsewhere_come_first_and_rows_stay_put_under_clicks():
    view = pf.view(cloud(120).assign_coords(point=np.arange(120)), "points")
    table = view.__panel__()
    view.link.selection = [110, 70]
    assert listed(table)[:3] == ["70", "110", "0"]
    click(view, "select", "1")
    assert (listed(table)[:3], view.link.selection) == (["70", "110", "0"], [1])

import csv
import re

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st

import pdfframe as pf

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "a;=1", "a\n=1", "'=1", "#7", '"=1']


def again(data, folder):
    return pf.load(pf.save(data, folder / "saved.csv", overwrite=True))


def table(names, features=("a", "b"), kind="table", **coords):
    ((variable, dims),) = pf.SCHEMAS[kind].items()
    numbers = np.random.default_rng(0).normal(size=(len(names), len(features)))
    along = {name: ("point", values) for name, values in coords.items()}
    return pf.make(
        kind, {variable: (dims, numbers)}, {"point": names, dims[1]: [*features], **along}
    )


def test_measurements_come_back_exactly(world, tmp_path):
    some = pf.cut(world, points=world["point"].values[::25].tolist())
    xr.testing.assert_equal(again(some, tmp_path), some)


def test_measurements_outside_the_vocabulary_come_back(tmp_path):
    data = pf.measurements(
        [1.0, -2.0],
        0.1,
        additive={"5% scale": [0.1, -0.1], "=a:b -": 0.2},
        multiplicative={"norm": [0.02, -0.04]},
        dataset="101",
        x=[-1.0, 5.0],
        observable="A_W",
        stat=[1, 2],
    )
    xr.testing.assert_equal(again(data, tmp_path), data)


@pytest.mark.parametrize("kind", ["table", "projection"])
@pytest.mark.parametrize("names", [[4, 2, 9], ["4", "2", "9"], ["007", "a", "-1"]])
def test_tables_and_projections_come_back_exactly(tmp_path, kind, names):
    data = table(
        names,
        ["x", "error"],
        kind,
        q2=[1.0, np.nan, -np.inf],
        count=[1, 1, 2],
        code=["1", "", "2.5"],
        experiment=["101", "102", "101"],
        mixed=["1", "2", "n/a"],
    )
    back = again(data, tmp_path)
    assert back.kind == kind
    xr.testing.assert_equal(back, data)


def test_nothing_can_run_as_a_formula_and_numbers_stay_numbers(tmp_path):
    data = table(FORMULAS, **{"=name": FORMULAS})
    path = pf.save(data, tmp_path / "saved.csv")
    with path.open(newline="") as file:
        rows = list(csv.reader(file))
    texts = rows[0] + [cell for row in rows[1:] for cell in row[:2]]
    assert not any(re.search(r"(^|[;\t\n])\s*[=+\-@]", text) for text in texts)
    assert [
        [float(cell) for cell in row[2:-1]] for row in rows[1:]
    ] == data.features.values.tolist()
    xr.testing.assert_equal(pf.load(path), data)


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.lists(st.text("=+-@'\"#,;|\t\n aé1.%e", max_size=6).map(str.rstrip), min_size=1))
def test_any_label_comes_back(tmp_path_factory, labels):
    data = table(list(range(len(labels))), name=labels)
    assert again(data, tmp_path_factory.getbasetemp())["name"].values.tolist() == labels


def test_a_fit_and_its_responses(world_fit, tmp_path):
    written = pd.read_csv(pf.save(world_fit, tmp_path / "fit.csv"))
    assert written["point"].tolist() == world_fit["point"].values.tolist()
    for name in "value", "prediction", "residual":
        np.testing.assert_allclose(written[name], world_fit[name])
    # It lacks the correlated errors, so it must not pass for measurements.
    with pytest.raises(pf.InputError, match="'prediction'"):
        pf.load(tmp_path / "fit.csv")
    responses = pf.responses(world_fit).isel(point=slice(None, None, 20))
    xr.testing.assert_equal(again(responses, tmp_path), responses)


@pytest.mark.parametrize("kind", ["measurements", "table"])
def test_an_export_that_lost_rows_is_refused(tmp_path, kind):
    data = table(list("abcd")) if kind == "table" else pf.measurements([1.0, 2, 3, 4], 0.1)
    path = pf.save(data, tmp_path / "saved.csv")
    assert pf.load(pd.read_csv(path)[:3]).sizes["point"] == 3
    path.write_text("".join(path.read_text().splitlines(True)[:-1]))
    with pytest.raises(pf.InputError, match="written with 4 rows, but has 3"):
        pf.load(path)
    assert pf.load(path, ignore="rows in file").sizes["point"] == 3


def test_a_tour_has_a_row_for_each_element(tmp_path):
    basis = np.arange(12.0).reshape(2, 3, 2)
    path = pf.make("tour", {"basis": (("frame", "component", "axis"), basis)})
    written = pd.read_csv(pf.save(path, tmp_path / "tour.csv"))
    assert written.columns.tolist() == ["frame", "component", "axis", "basis"]
    assert written.iloc[9].tolist() == [1, 1, 1, 9]


def test_an_analysis_keeps_every_variable_and_its_tolerance(tmp_path):
    variables = {"s": (("n", "f"), [[1, 2], [3, 4]]), "mean": ("n", [5, 6]), "scan": ("k", [7.5])}
    result = pf.make("analysis", variables, {"f": ["=g", "u"]}, tolerance="Δχ² = 1")
    assert pf.save(result, tmp_path / "result.csv").read_text("utf-8").splitlines() == [
        "n,f,s,mean,k,scan,tolerance",
        "0,'=g,1,5,,,Δχ² = 1",
        "0,u,2,5,,,Δχ² = 1",
        "1,'=g,3,6,,,Δχ² = 1",
        "1,u,4,6,,,Δχ² = 1",
        ",,,,0,7.5,Δχ² = 1",
    ]
    single = pf.make("analysis", {"chi2": 1.5})
    assert pf.save(single, tmp_path / "single.csv").read_text().split() == ["chi2", "1.5"]

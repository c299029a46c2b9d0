import numpy as np
import pandas as pd
import pytest
import xarray as xr

import pdfframe as pf
from lhapdf_sets import assert_agrees, made_up_set, probes


@pytest.fixture(scope="module")
def made_up(tmp_path_factory):
    return pf.load(made_up_set(tmp_path_factory.mktemp("set")))


@pytest.mark.parametrize("name", ["CJ15nlo_mod", "myMSTW2008nlo90cl"])
def test_every_reference_row(reference, name):
    rows = pd.read_csv(reference / "lhapdf_values.csv").query("set == @name")
    assert len(rows) == 100
    grid = pf.load(name)
    for flavour, part in rows.groupby("pid"):
        values = pf.evaluate(grid, flavour, part["x"].values, part["q"].values)
        np.testing.assert_allclose(values[0], part["xf_member0"], rtol=1e-12)
        np.testing.assert_allclose(pf.alphas(grid, part["q"].values)[0], part["alphas"], rtol=1e-12)
        if name == "CJ15nlo_mod":
            # LHAPDF's Python module rounds one sigma to this level, which is off by 4e-9.
            errors = pf.uncertainty(values, grid, 68.268949)
            np.testing.assert_allclose(errors["average"], part["error_1sigma"], rtol=1e-9)


@pytest.mark.parametrize(("name", "level"), [("CJ15nlo_mod", 95), ("myMSTW2008nlo90cl", None)])
def test_real_sets_agree_with_lhapdf_beyond_their_grids(outside_data, name, level):
    grid = pf.load(name)
    assert_agrees(outside_data / "lhapdf" / name, grid, probes(grid, [21, 2, -1, 4, 5, 6]), level)


@pytest.mark.parametrize(
    "info", [{}, {"ForcePositive": 1}, {"ForcePositive": 2}, {"Extrapolator": "nearest"}]
)
def test_subgrids_and_extrapolation_agree_with_lhapdf(tmp_path, info):
    folder = made_up_set(tmp_path, **info)
    grid = pf.load(folder)
    assert_agrees(folder, grid, probes(grid, [21, 0, 2, -2, 5, 3], 200))


def test_a_set_that_forbids_extrapolation(tmp_path):
    grid = pf.load(made_up_set(tmp_path, Extrapolator="error"))
    assert np.isfinite(pf.evaluate(grid, 21, 1e-5, 1000)).all()
    with pytest.raises(pf.InputError, match="Q = 2000 is outside the grid"):
        pf.evaluate(grid, 21, 0.1, 2000)


def test_a_threshold_belongs_to_the_upper_subgrid(made_up):
    lower, upper = made_up["xf"].sel(flavour=21, x=0.1, q=4.75).T
    values = pf.evaluate(made_up, 21, 0.1, [np.nextafter(4.75, 0), 4.75, np.nextafter(4.75, 5)])
    np.testing.assert_allclose(values.T, [lower, upper, upper], rtol=1e-12)
    assert abs(lower - upper).min() > 0.01


def test_combinations_and_ratios(made_up):
    x = np.geomspace(1e-5, 1, 40_000)
    u, ubar, g = (pf.evaluate(made_up, number, x, 7.0) for number in (2, -2, 21))
    values = pf.evaluate(made_up, ["uv", "U / g", "dbar-ubar", "t"], x, 7.0)
    np.testing.assert_allclose(values.transpose("flavour", ...), [u - ubar, u / g, -ubar, 0 * u])


def test_data_arrays_broadcast(made_up):
    x, q = made_up["x"], xr.DataArray([10.0, 40.0], dims="scale")
    values = pf.evaluate(made_up, made_up["flavour"], x, q)
    assert values.dims == ("member", "flavour", "x", "scale")
    np.testing.assert_allclose(values, made_up["xf"].values[..., 6:8], rtol=1e-12)
    assert pf.evaluate(made_up, 21, [], 10.0).shape == (3, 0)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((21, 0, 10), "x must lie"),
        ((21, np.nan, 10), "x must lie"),
        ((21, 0.1, -1), "Q must be positive"),
        ((21, [0.1, 0.2], [1, 2, 3]), "equally long"),
        (("ubr", 0.1, 10), "ubar"),
        (("u/d/s", 0.1, 10), "one ratio"),
        (("u+d/g", 0.1, 10), "with brackets"),
        (("u*d", 0.1, 10), "Unknown flavour"),
    ],
)
def test_bad_queries(made_up, arguments, message):
    with pytest.raises(pf.InputError, match=message):
        pf.evaluate(made_up, *arguments)


def test_a_grid_that_stops_short_of_one(made_up):
    with pytest.raises(pf.InputError, match="above the last knot"):
        short = made_up.isel(x=slice(-1))
        pf.evaluate(short.assign_coords(x=short["x"].values), 21, 0.95, 10)


def test_sums_ratios_and_structure_functions_share_one_vocabulary(world_fit):
    def at(name):
        return pf.evaluate(world_fit, name, [0.01, 0.3], np.exp(np.log([1e5, 10]))).values

    np.testing.assert_allclose(at("4*u + d − ubar"), 4 * at(2) + at(1) - at(-2))
    np.testing.assert_allclose(at("(s+sbar)/(ubar+dbar)"), (at(3) + at(-3)) / (at(-2) + at(-1)))
    np.testing.assert_allclose(at("uv+dv/g"), (at("uv") + at("dv")) / at("g"))
    np.testing.assert_allclose(at("F2d/f2p"), (1 + at("F2n") / at("F2p")) / 2)
    point = pf.measurements(1, 1, x=0.3, q2=100, process="EM", observable="F2", target="proton")
    np.testing.assert_allclose(at("F2p")[:, 1], pf.predict(point, world_fit)[:, 0])

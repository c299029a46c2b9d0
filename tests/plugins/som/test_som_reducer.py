import numpy as np
import pytest
from scipy.spatial.distance import cdist

import pdfframe as pf
from made_up_tables import cloud, table

DATA = table(cloud(600, 4))


def test_each_point_lies_in_the_cell_of_its_nearest_code():
    result = pf.reduce(DATA, "som", size=5)
    column, row = result["score"].values.astype(int).T
    nearest = cdist(DATA["features"], result["code"].values.reshape(25, 4)).min(axis=1)
    gaps = np.linalg.norm(DATA["features"].values - result["code"].values[row, column], axis=1)
    np.testing.assert_allclose(gaps, nearest)
    np.testing.assert_array_equal(result["hits"], np.histogram2d(row, column, np.arange(6))[0])
    assert result.attrs["quantisation_error"] == pytest.approx(nearest.mean())
    assert result["code"].dims == ("map_row", "map_column", "feature")


def test_the_seed_decides_the_map():
    first, again, other = (pf.reduce(DATA, "som", seed=seed) for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)


def test_a_map_goes_on_from_an_earlier_one():
    earlier = pf.reduce(DATA, "som", size=4)
    still = pf.reduce(DATA, "som", start=earlier, learning_rate=0, final_learning_rate=0)
    np.testing.assert_allclose(still["code"], earlier["code"])
    with pytest.raises(pf.InputError, match="same variables"):
        pf.reduce(table(cloud()), "som", start=earlier)


@pytest.mark.parametrize(
    ("options", "minisom"),
    # MiniSom 2.3.6, 12 × 12, 20 epochs: its defaults, and sigma=2 from principal components.
    [({}, (0.3762, 0.4697)), ({"final_radius": 0.62}, (0.4811, 0.1292))],
)
def test_errors_are_no_worse_than_minisoms(options, minisom, outside_data):
    result = pf.reduce(pf.load("pdfsense-ct14"), "som", **options)
    assert result.attrs["quantisation_error"] <= minisom[0]
    assert result.attrs["topographic_error"] <= minisom[1]

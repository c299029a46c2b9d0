import numpy as np
import pytest
import xarray as xr

import pdfframe as pf
from made_up_tables import cloud, table

TABLE = table(cloud(5, 3), colour=list("rgbrg"))


@pytest.mark.parametrize(
    ("thing", "message"),
    [
        (np.ones((5, 3)), "got a ndarray.*pf.load converts"),
        (None, "got None"),
        (TABLE.drop_attrs(), "no 'kind' attribute"),
        (TABLE.assign_attrs(kind="tabel"), "Did you mean 'table'"),
        (TABLE.assign_attrs(kind=np.arange(2)), "Unknown kind"),
        (TABLE.drop_vars("features"), "needs a variable 'features'"),
        (TABLE.rename(feature="f"), r"must lie along \('point', 'feature'\), not \('point', 'f'\)"),
        (TABLE.drop_vars("point"), "Points need identities"),
        (TABLE.isel(point=[0, 1, 1]), "Point 'p1' occurs more than once"),
    ],
)
def test_a_faulty_dataset_is_explained(thing, message):
    with pytest.raises(pf.InputError, match=message):
        pf.check(thing)


def test_the_wrong_kind_names_both():
    with pytest.raises(pf.InputError, match="kind measurements, but this one is of kind table"):
        pf.fit(TABLE)


def test_a_matrix_names_the_place_of_a_missing_number():
    values = cloud(5, 3)
    values[3, 1] = np.nan
    with pytest.raises(pf.InputError, match="Point p3 has the value nan in feature v2"):
        pf.matrix(table(values))
    with pytest.raises(pf.InputError, match="empty"):
        pf.matrix(TABLE.isel(point=[]))


def test_labels_are_what_lies_along_the_points():
    assert pf.labels(TABLE) == ["colour"]
    carried = xr.Dataset(coords=pf.point_coords(TABLE))
    assert set(carried.coords) == {"point", "colour"}

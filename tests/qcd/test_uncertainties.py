import numpy as np
import pytest
import xarray as xr

import pdfframe as pf
from lhapdf_sets import assert_agrees, made_up_set, probes


def errors(values, level=pf.ONE_SIGMA, **attrs):
    values = xr.DataArray(np.array(values, float), dims="member")
    return pf.uncertainty(values, xr.Dataset({"v": values}, attrs=attrs), level)


@pytest.mark.parametrize(
    ("info", "level"),
    [
        ({"ErrorType": "hessian", "ErrorConfLevel": 90}, pf.ONE_SIGMA),
        ({"ErrorType": "hessian"}, 90),
        ({"ErrorType": "SymmHessian", "ErrorConfLevel": 68}, pf.ONE_SIGMA),
        ({"ErrorType": "replicas", "ErrorConfLevel": 90}, 95),
        ({"ErrorType": "hessian+as", "ErrorConfLevel": 90}, pf.ONE_SIGMA),
        ({"ErrorType": "hessian+as", "ErrorConfLevel": 90}, -1),
        ({"ErrorType": "symmhessian+as"}, pf.ONE_SIGMA),
        ({"ErrorType": "replicas+as"}, 90),
        ({"ErrorType": "symmhessian+as+$mc*#mb+#model"}, pf.ONE_SIGMA),
    ],
)
def test_errors_agree_with_lhapdf(tmp_path, info, level):
    folder = made_up_set(tmp_path, members=9, **info)
    grid = pf.load(folder)
    assert_agrees(folder, grid, probes(grid, [21, -2], 20), level)


def test_hessian_members_are_not_taken_for_replicas():
    values = np.array([1, 1.1, 0.9, 1.2, 0.8])
    for name in "symmetric", "plus", "minus", "average":
        assert errors(values, error_type="hessian")[name] == pytest.approx(0.05**0.5)
    assert errors(values**2, error_type="hessian")["symmetric"] == pytest.approx(0.2**0.5)
    assert errors(values, error_type="replicas")["plus"] == pytest.approx(values[1:].std(ddof=1))


def test_the_two_symmetric_errors_differ_for_lopsided_members():
    found = errors([0, 3, 0, 0, -4], error_type="hessian")
    assert [found[name] for name in ("plus", "minus", "average", "symmetric")] == [3, 4, 3.5, 2.5]


def test_an_absent_level_is_one_sigma():
    absent = errors([1, 2, 0], error_type="hessian")
    ninety = errors([1, 2, 0], error_type="hessian", confidence_level=90)
    assert absent["plus"] == 1
    assert absent["plus"] / ninety["plus"] == pytest.approx(1.6448536)


@pytest.mark.parametrize("error_type", ["hessian", "none", "replicas+as", "unknown"])
def test_members_that_give_no_uncertainty(error_type):
    with pytest.raises(pf.InputError, match="error type"):
        errors([1, 2, 3, 4], error_type=error_type)

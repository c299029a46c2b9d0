import numpy as np
import pytest
from sklearn.decomposition import PCA

import pdfframe as pf
from made_up_tables import cloud, table


@pytest.mark.parametrize("shape", [(50, 6), (9000, 8), (5, 50), (30, 2)])
def test_agrees_with_scikit_learn(shape):
    values = cloud(*shape)
    result = pf.reduce(table(values))
    count = min(6, shape[0] - 1, shape[1])
    peer = PCA(svd_solver="full").fit(values)
    signs = np.sign(np.diag(peer.components_ @ result["loading"].values))
    np.testing.assert_allclose(result["score"], peer.transform(values)[:, :count] * signs, 0, 1e-9)
    np.testing.assert_allclose(result["loading"], peer.components_[:count].T * signs, 0, 1e-10)
    np.testing.assert_allclose(result["variance_fraction"], peer.explained_variance_ratio_[:count])
    np.testing.assert_allclose(result["spectrum"], peer.explained_variance_ratio_[: shape[0] - 1])


def test_a_table_of_many_blocks_agrees_too_and_must_be_finite():
    values = cloud(110_000, 40)
    result, peer = pf.reduce(table(values)), PCA(6).fit(values)
    np.testing.assert_allclose(abs(result["score"]), abs(peer.transform(values)), 0, 1e-8)
    np.testing.assert_allclose(result["variance_fraction"], peer.explained_variance_ratio_, 1e-12)
    values[70_001, 3] = np.nan
    with pytest.raises(pf.InputError, match="finite"):
        pf.create("reducer", "pca").reduce(table(values))


def test_a_far_origin_costs_no_accuracy():
    values = cloud(500)
    near, far = (pf.reduce(table(values + shift))["score"] for shift in (0, 1e8))
    np.testing.assert_allclose(far, near, atol=1e-6)


def test_the_picture_survives_flipped_and_reordered_directions():
    values = cloud(500)
    refitted = values[:, ::-1] * [1, -1, -1, 1, -1, 1] + 1e-4 * cloud(500, seed=1)
    np.testing.assert_allclose(*(pf.reduce(table(v))["score"] for v in (values, refitted)), 0, 0.02)


def test_symmetric_data_get_a_positive_largest_loading():
    loading = pf.reduce(table(np.concatenate([cloud(), -cloud()])))["loading"].values
    np.testing.assert_array_equal(loading.max(axis=0), np.abs(loading).max(axis=0))


def test_signs_can_follow_an_earlier_projection():
    data = table(cloud(200))
    earlier = pf.reduce(data.isel(point=slice(None, 9, -1)), n_components=2)
    earlier["score"] = earlier["score"] * [-1, 1]
    plain, aligned = pf.reduce(data, n_components=3), pf.reduce(data, n_components=3, align=earlier)
    for name in "score", "loading":
        np.testing.assert_array_equal(aligned[name], plain[name] * [-1, 1, 1])


def test_fitted_on_some_points_and_applied_to_all():
    values, group = cloud(60), np.repeat(["DIS", "jets"], 30)
    result = pf.reduce(table(values, group=group), fit_on="dis")
    peer = PCA().fit(values[:30])
    np.testing.assert_allclose(abs(result["score"]), abs(peer.transform(values)), atol=1e-9)
    np.testing.assert_allclose(result["variance_fraction"], peer.explained_variance_ratio_)
    by_identity = pf.reduce(table(values), fit_on=[f"p{n}" for n in range(30)])
    np.testing.assert_array_equal(by_identity["score"], result["score"])


@pytest.mark.parametrize("values", [np.full((30, 2), 0.1), [[1.0, 2.0]]])
def test_points_that_do_not_vary_are_refused(values):
    with pytest.raises(pf.InputError, match="two different points"):
        pf.reduce(table(values))

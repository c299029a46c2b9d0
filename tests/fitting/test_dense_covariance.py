"""Errors given as a matrix, or with no uncorrelated part. All numbers are made up."""

import numpy as np
import pandas as pd
import pytest

import pdfframe as pf


def matrix(seed, size=12):
    roots = np.random.default_rng(seed).normal(0, 0.02, (size, 2 * size))
    return roots @ roots.T


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("own", [0.0, 1e-10, 1e-6, 1e-3, np.arange(12) % 2 * 0.05])
@pytest.mark.parametrize("kept", [3, 8, 12])
def test_chi2_is_the_dense_solution(seed, own, kept):
    sources = {f"s{n}": column for n, column in enumerate(np.linalg.cholesky(matrix(seed)).T)}
    data = pf.measurements(np.ones(12), own, additive=sources).isel(point=slice(12 - kept, None))
    dense = (matrix(seed) + np.diag(np.ones(12) * own**2))[-kept:, -kept:]
    difference = np.random.default_rng(seed).normal(0, 0.1, kept)
    covariance, weighted = pf.Covariance(data, "experimental"), np.linalg.solve(dense, difference)
    assert (covariance.residuals(difference) ** 2).sum() == pytest.approx(difference @ weighted)
    np.testing.assert_allclose(
        covariance.shifted(difference)[:kept] / covariance.sigma, weighted, 1e-6
    )
    np.testing.assert_allclose(covariance.inverse_diagonal(), np.linalg.inv(dense).diagonal(), 1e-6)
    np.testing.assert_allclose(covariance.times(weighted), difference, 1e-6)
    assert covariance.shares(2 * difference[None], difference).sum() == pytest.approx(
        4 * difference @ weighted
    )


def test_a_point_with_no_error_of_its_own_has_its_pull_against_the_rest():
    dense, value = matrix(0), np.random.default_rng(1).normal(1, 0.1, 12)
    fit = pf.fit(
        pf.measurements(value, covariance=pd.DataFrame(dense)), model=lambda a: a, start={"a": 1}
    )
    difference = (fit["prediction"] - fit["value"]).values
    gain = np.linalg.solve(dense[1:, 1:], dense[0, 1:])
    pull = (difference[0] - gain @ difference[1:]) / np.sqrt(dense[0, 0] - gain @ dense[0, 1:])
    assert float(fit["residual"][0]) == pytest.approx(pull)
    assert float(fit["chi2"]) == pytest.approx(difference @ np.linalg.solve(dense, difference))


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ([[1, 0.5], [0.2, 1]], "not symmetric: row 1, column 2"),
        ([[1, 2], [2, 1]], "not positive definite.*eigenvalue -1"),
        ([[1, 1], [1, 1]], "singular"),
        ([[1, 0], [0, -1]], "not positive definite.*row 2"),
        (np.eye(3), "3 × 3, but there are 2 points"),
    ],
)
def test_bad_matrices_are_refused(given, cause):
    with pytest.raises(pf.InputError, match=cause):
        pf.measurements([1, 2], covariance=given)


def test_copies_under_one_name_stay_separate_blocks(hera):
    copies = [
        hera.assign_coords(
            point=hera["point"] + f"/{n}",
            source=hera["source"] + f"/{n}",
            q2=hera["q2"] * (1 + 1e-6 * n),
        )
        for n in range(3)
    ]
    assert len(pf.Covariance(pf.combine(copies), "experimental")._blocks) == 3


def test_groups_with_a_common_source_gain_no_pull_from_its_shift():
    x, shift = np.linspace(0, 1, 40), np.full(40, 3.0)
    data = pf.measurements(
        x + shift, 0.01, additive={"offset": shift}, x=x, dataset=np.where(x < 0.5, "a", "b")
    )
    chi2 = pf.chi2_by(pf.fit(data, model=lambda x, a: a * x, start={"a": 2}))["chi2"].values
    assert abs(chi2[1] - chi2[2]).max() < 0.01 and (chi2[0] >= 0).all()


@pytest.mark.parametrize("file", ["HERA1+2_NCem-thexp.dat", "HERA1+2_CCep-thexp.dat"])
def test_one_measurement_from_two_files_is_refused(hera, outside_data, file):
    with pytest.raises(pf.InputError, match=r"HERA_.* and .* count twice"):
        pf.combine([hera, pf.load(outside_data / "xfitter" / file)])


def test_a_copy_of_a_file_is_refused(tmp_path):
    for name in "e.csv", "e (1).csv":
        (tmp_path / name).write_text("x,Q2,F2p,stat\n0.01,12,0.79,0.01\n0.1,12,0.41,0.02\n")
    with pytest.raises(pf.InputError, match=r"e and e \(1\)"):
        pf.load([tmp_path / "e.csv", tmp_path / "e (1).csv"])


def test_other_targets_and_unplaced_points_are_no_copies(hera):
    about = {"x": [0.01, 0.1], "q2": 12, "process": "EM", "observable": "F2"}
    parts = [
        pf.measurements([0.8, 0.4], 0.01, target=t, dataset=t, **about)
        for t in ("proton", "deuteron")
    ]
    errors = np.array([0.01, 0.02, 0.04])
    parts += [
        pf.measurements([n] * 3, n * errors, observable=f"o{n}", dataset=f"made-up {n}")
        for n in (1, 2)
    ]
    both = pf.combine([hera, *parts])
    assert both["title"].values[-1] == "made-up 2"

import numpy as np
import pytest
from scipy import stats

from pdfframe_viewers.tour import displays


@pytest.mark.parametrize("dimensions", [2, 3, 6, 20])
def test_sage_spreads_a_uniform_ball_evenly_over_the_disc(dimensions):
    rng = np.random.default_rng(dimensions)
    ball = rng.standard_normal((20_000, dimensions))
    ball *= (rng.random(20_000) ** (1 / dimensions) / np.linalg.norm(ball, axis=1))[:, None]
    radius = np.hypot(ball[:, 0], ball[:, 1])
    area = (radius * displays.sage_stretch(radius, dimensions)) ** 2
    assert stats.kstest(area, "uniform").statistic < 0.012


def test_sage_is_finite_at_the_centre_and_trims_to_the_rim():
    assert displays.sage_stretch(np.array([0.0, 4.0]), 8) == pytest.approx([2, 0.25], rel=1e-4)


def test_a_slice_holds_the_points_near_the_plane():
    rng = np.random.default_rng(0)
    points, turn = rng.standard_normal((500, 4)), np.linalg.qr(rng.standard_normal((4, 4)))[0]
    expected = np.linalg.norm(points @ turn[:, 2:], axis=1) < 0.7
    assert (displays.in_slice(points, turn[:, :2], 0.7) == expected).all()


def test_contours_of_a_gaussian_are_its_known_circles():
    xy = 0.25 * np.random.default_rng(0).standard_normal((100_000, 2))
    shares = displays.contour_shares(3)
    lines = displays.contours(xy, displays.smoothing_kernel(0.06), shares)
    expected = 0.25 * np.sqrt(stats.chi2.ppf([0.3, 0.6, 0.9], 2))
    assert [np.hypot(*line.T).mean() for line in lines] == pytest.approx(expected, rel=0.015)


def test_a_share_that_is_out_of_view_gets_no_contour():
    xy = 0.2 * np.random.default_rng(0).standard_normal((20_000, 2))
    xy[:10_000] += 5
    kernel = displays.smoothing_kernel(0.06)
    (line,) = displays.contours(xy, kernel, [0.3, 0.6])
    assert np.hypot(*line.T).mean() == pytest.approx(0.2 * stats.chi2.ppf(0.6, 2) ** 0.5, rel=0.03)
    assert displays.contours(xy[:0], kernel, [0.3]) == []

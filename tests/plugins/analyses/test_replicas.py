from dataclasses import replace

import numpy as np
import pytest

import pdfframe as pf
from pdfframe.toolkit import Tolerance
from pdfframe_analyses.refitting import minimise
from straight_line import BEST, ERRORS, line, line_fit


def test_replicas_of_a_line_have_its_covariance():
    found = pf.analyse(line_fit(), "replicas", model=line, replicas=400)
    members = found["member_parameters"].values[1:]
    assert np.cov(members.T) == pytest.approx(ERRORS, 0.2)
    assert members.mean(axis=0) == pytest.approx(BEST, abs=0.02)


@pytest.mark.parametrize(
    ("parent", "options", "delta_chi2"),
    [
        ({"delta_chi2": 9}, {}, 9),
        ({"delta_chi2": 9}, {"delta_chi2": 4}, 4),
        ({"delta_chi2": 100, "confidence_level": 90}, {}, 100 / 1.644854**2),
        ({"tolerance": "dynamic"}, {}, 1),
    ],
)
def test_replicas_share_the_tolerance_of_their_fit(parent, options, delta_chi2):
    plain = pf.analyse(line_fit(), "replicas", model=line, replicas=5)
    found = pf.analyse(line_fit(**parent), "replicas", model=line, replicas=5, **options)
    assert found["parameter_error"].values == pytest.approx(
        delta_chi2**0.5 * plain["parameter_error"].values, 1e-3
    )
    assert Tolerance.of(found).delta_chi2 == pytest.approx(delta_chi2)
    assert Tolerance.of(found).confidence_level == pf.ONE_SIGMA


def test_a_flat_direction_spoils_neither_replicas_nor_scans():
    def twice(t, a, b, c):
        return line(t, a + c, b)

    with pytest.warns(pf.FitWarning, match="flat direction"):
        fit = line_fit(model=twice, start={"a": 1.0, "b": 1.0, "c": 1.0})
    found, plain = (
        pf.analyse(each, "replicas", model=model, replicas=8)
        for each, model in ((fit, twice), (line_fit(), line))
    )
    np.testing.assert_allclose(found["member_prediction"], plain["member_prediction"], atol=2e-3)
    scan = pf.analyse(fit, "lagrange", model=twice, observable="b")
    assert scan["plus"] == pytest.approx(ERRORS[1, 1] ** 0.5, 0.01)


@pytest.mark.slow
def test_a_fit_that_meets_the_edge_of_its_shape_finds_the_least_chi2_along_it(world):
    problem = pf.problem(pf.fit(world, shape="chebyshev"))
    fitter = pf.create("fitter", "hessian", iterations=40)
    power = problem.model.names.index("uv_a")
    # Towards a power at which the number of u quarks would be infinite.
    pulled = replace(problem, constraints=(lambda every: 30 * (every[:, [power]] + 0.3),))
    found = minimise(lambda: fitter, pulled)
    assert found.status == pf.CONVERGED and 0 < found.parameters[power] < 0.1
    slopes = np.delete(pulled.jacobian(found.parameters), power, axis=0)
    residuals = pulled.residuals(found.parameters[None])[0]
    # What a Gauss–Newton step in the other parameters could still gain.
    assert pf.sum_of_squares(np.linalg.lstsq(slopes.T, residuals)[0] @ slopes) < 0.1


def test_a_replica_depends_on_its_seed_and_number_alone():
    def members(**options):
        return pf.analyse(line_fit(), "replicas", model=line, **options)["member_parameters"].values

    assert np.array_equal(members(replicas=3), members(replicas=6)[:4])
    assert not np.isin(members(replicas=3, seed=1)[1:], members(replicas=6)).any()


def picky(limit):
    """A fitter that fails when a replica's first value is more than `limit` above the data's."""
    first = line_fit()["value"].values[0]

    class Picky(pf.Fitter):
        key = "picky"

        def minimise(self, problem):
            if problem.values[0] > first + limit:
                return pf.Solution(problem.start + 100, "gave up")
            return pf.create("fitter", "hessian").minimise(problem)

    return pf.register(Picky).key


def test_a_few_failed_replicas_are_replaced_and_counted(own_registry):
    with pytest.warns(pf.FitWarning, match="gave up"):
        found = pf.analyse(line_fit(), "replicas", model=line, replicas=300, fitter=picky(0.24))
    assert found.sizes["member"] == 301 and found["member_parameters"].max() < 10
    assert f"{found.attrs['failed_replicas']} more failed" in found.attrs["tolerance"]


def test_many_failed_replicas_are_an_error(own_registry):
    with pytest.raises(pf.FitError, match="understate"):
        pf.analyse(line_fit(), "replicas", model=line, fitter=picky(0.1))


@pytest.mark.slow
def test_replicas_that_stall_at_the_end_of_the_range_of_alphas_count_as_failed(hera):
    fit = pf.fit(hera, shape="herapdf", free_alphas=True, alphas_range=(0.1, 0.13), delta_chi2=0.1)
    with pytest.raises(pf.FitError, match="edge of what is allowed"):
        pf.analyse(fit, "replicas", replicas=4, delta_chi2=25)


def test_replicas_feed_responses_and_an_lhapdf_set_whose_member_0_is_the_mean(world_fit, tmp_path):
    found = pf.analyse(world_fit, "replicas", replicas=3)
    assert pf.responses(found).sizes["direction"] == 3
    pf.save(found, tmp_path / "Mine", format="lhapdf")
    read = pf.load(tmp_path / "Mine")
    gluon = pf.evaluate(read, "g", 0.3, 10).values
    assert read.attrs["error_type"] == "replicas" and np.ptp(gluon) > 1e-3 * gluon[0]
    assert gluon[0] == pytest.approx(gluon[1:].mean(), 1e-6)
    assert Tolerance.of(read) == Tolerance.of(world_fit)


@pytest.mark.slow
def test_scans_hessian_sets_and_replicas_agree_on_what_the_data_measure(world_fit):
    """The deviation of 40 replicas is itself uncertain by 11%. So they are set against the linear
    answer for the same noise, and held to 10% in the mean over the observables.
    """
    problem, replicas = pf.problem(world_fit), pf.analyse(world_fit, "replicas", replicas=40)
    members, model = world_fit["member_parameters"].values, pf.error_model(world_fit)
    tolerance, centre = world_fit.attrs["delta_chi2"], problem.residuals(problem.start[None])
    tangents = pf.gradient(problem.residuals(members[:, problem.varied]), model)
    noisy = (problem.replica(np.random.default_rng([0, n]), tolerance) for n in range(40))
    moves = np.vstack([centre - each.residuals(problem.start[None]) for each in noisy])
    places = moves @ tangents.T / tolerance
    ratios = []
    for name, x in ("F2p", 0.001), ("F2p", 0.01), ("F2p", 0.1), ("F2d", 0.3):
        gradient = pf.gradient(pf.evaluate(world_fit, name, x, 10), model)
        scan = pf.analyse(world_fit, "lagrange", observable=name, x=x, steps=1, reach=0.5)
        assert [scan["minus"], scan["plus"]] == pytest.approx([np.linalg.norm(gradient)] * 2, 0.1)
        values, linear = pf.evaluate(replicas, name, x, 10).values[1:], places @ gradient
        assert np.corrcoef(values, linear)[0, 1] > 0.8
        assert values.std() == pytest.approx(np.linalg.norm(gradient), 0.33)
        ratios.append(values.std() / linear.std())
    assert np.mean(ratios) == pytest.approx(1, 0.1)

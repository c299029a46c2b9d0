import numpy as np
import pytest

import pdfframe as pf
from sensitivity_sets import dense_covariance


def test_one_bin_by_hand(world_fit):
    bins = {"x_min": 0.01, "x_max": 0.04, "x_bins": 1, "q2_min": 10, "q2_max": 40, "q2_bins": 1}
    errors = {"uncorrelated": 3, "normalisation": 5, "noise": False}
    made = pf.analyse(world_fit, "pseudo-data", sqrt_s=100, **bins, **errors).isel(point=0)
    np.testing.assert_allclose([made["x"], made["q2"], made["y"]], [0.02, 20, 0.1], rtol=1e-4)
    quarks = pf.evaluate(
        world_fit, ["u", "ubar", "c", "cbar", "d", "dbar", "s", "sbar"], 0.02, 20**0.5
    )
    lowest_order = quarks[0].values @ np.repeat([4 / 9, 1 / 9], 4)
    assert made["value"] == pytest.approx(lowest_order, rel=0.1)
    assert made["uncorrelated_add"] / made["value"] == pytest.approx(0.03)
    assert (made["correlated"] / made["value"]).item() == pytest.approx(0.05)


def test_events_are_the_luminosity_times_the_cross_section(world_fit):
    bins = {"x_min": 0.01, "x_max": 0.02, "x_bins": 1, "q2_min": 50, "q2_max": 150, "q2_bins": 1}
    options = {"sqrt_s": 100, "process": "EM", "y_max": 0.7, "noise": False}
    made = pf.analyse(world_fit, "pseudo-data", luminosity=1e-3, uncorrelated=2, **bins, **options)
    # By midpoints, over the part of the bin below y = 0.7, with F2 and FL from the PDFs.
    x, q2 = np.meshgrid(np.linspace(0.01, 0.02, 41)[1::2], np.linspace(50, 150, 41)[1::2])
    x, q2, y = x.ravel(), q2.ravel(), (q2 / x).ravel() / 1e4
    f2, fl = pf.evaluate(world_fit.isel(member=[0]), ["F2p", "FLp"], x, q2**0.5).values[0]
    density = 2 * np.pi / 137.036**2 / (x * q2**2) * ((1 + (1 - y) ** 2) * f2 - y**2 * fl)
    events = 0.3894e9 * np.mean(density * (y < 0.7)) * 0.01 * 100  # in 1 pb⁻¹
    assert made["events"].item() == pytest.approx(events, 0.03)
    relative = (made["uncorrelated_add"] / made["value"]).item()
    assert relative == pytest.approx((0.02**2 + 1 / events) ** 0.5, 0.02)


def test_bins_with_few_events_are_left_out(world_fit):
    def made(luminosity):
        return pf.analyse(world_fit, "pseudo-data", process="CC", luminosity=luminosity)

    few, many = made(0.01), made(100)
    assert few["events"].min() >= 10 and few.sizes["point"] == (many["events"] >= 1e5).sum() > 0


@pytest.mark.parametrize(
    ("beams", "s"),
    [
        ({"sqrt_s": 1300}, 1300**2),
        ({"lepton_energy": 27.5, "hadron_energy": 920}, 4 * 27.5 * 920),
        ({"lepton_energy": 280, "hadron_energy": 0}, 2 * 280 * 0.938),
    ],
)
def test_the_bins_reach_as_far_as_the_beams(world_fit, beams, s):
    made = pf.analyse(world_fit, "pseudo-data", **beams)
    np.testing.assert_allclose(made["q2"] / made["x"] / made["y"], s, 1e-3)
    assert 1 < made["x"].min() / (3.5 / s) < 2.5 and 0.3 < made["q2"].max() / s < 1


def test_it_is_labelled_and_passes_the_default_cuts(world_fit, tmp_path):
    made = pf.analyse(world_fit, "pseudo-data", experiment="EIC", noise=False)
    assert set(made["experiment"].values) == {"EIC (made up)"}
    assert all("made up" in name for name in made["dataset"].values) and made.attrs["made_up"]
    assert made["y"].min() >= 0.01 and made["y"].max() <= 0.95
    compared = pf.compare(made, world_fit)
    assert compared.sizes["point"] == made.sizes["point"] > 100
    assert compared["chi2"] < 1e-12
    pf.save(made, tmp_path / "made.nc")
    assert pf.load(tmp_path / "made.nc").equals(made)


@pytest.mark.slow
def test_noise_has_the_stated_covariance(world_fit):
    def made(**options):
        return pf.analyse(
            world_fit, "pseudo-data", x_bins=4, q2_bins=3, x_min=1e-4, q2_max=1e4, **options
        )

    truth = made(noise=False)
    draws = np.array([made(seed=seed)["value"] - truth["value"] for seed in range(80)])
    root = np.linalg.cholesky(dense_covariance(truth, truth["value"]))
    whitened = np.linalg.solve(root, draws.T)
    np.testing.assert_allclose(np.cov(whitened), np.eye(len(root)), atol=0.45)
    assert np.mean(whitened**2) == pytest.approx(1, abs=0.2)
    assert made(seed=3).equals(made(seed=3))
    assert not np.allclose(made(experiment="A")["value"], made(experiment="B")["value"])


@pytest.mark.parametrize("process", ["NC", "CC"])
@pytest.mark.parametrize("observable", ["sigma_r", "dsigma_dxdq2", "F2", "FL", "xF3", "F2d/F2p"])
def test_every_reaction_is_predicted(world_fit, process, observable):
    reaction = {"process": process, "observable": observable, "lepton": "e+", "target": "deuteron"}
    made = pf.analyse(world_fit, "pseudo-data", x_bins=5, q2_bins=4, noise=False, **reaction)
    assert all((made[name] == value).all() for name, value in reaction.items())
    np.testing.assert_allclose(made["value"], pf.predict(made, pf.pdfs(world_fit))[0], rtol=0.02)


def test_like_existing_data(world, world_fit):
    made = pf.analyse(world_fit, "pseudo-data", like=world, noise=False)
    np.testing.assert_allclose(made["value"], world_fit["prediction"], rtol=1e-9)
    assert made.sizes["source"] == len(set(world_fit["dataset"].values))
    assert not set(made["point"].values) & set(world["point"].values)
    assert pf.analyse(world_fit, "pseudo-data", like=world_fit, noise=False).equals(made)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sqrt_s": 2}, "no bin has y"),
        ({"sqrt_s": 100, "lepton_energy": 5}, "not both"),
        ({"luminosity": 1, "observable": "FL"}, "no count"),
        ({"luminosity": 1e-9, "process": "CC"}, "no bin expects"),
        ({"uncorrelated": 0}, "need errors"),
        ({"x_min": 0.9}, "x_min must be below"),
        ({"process": "EM", "observable": "xF3"}, "no error in percent"),
        ({"q2_min": 0.5}, "q2_min"),
        ({"like": "hera"}, "pf.load"),
    ],
)
def test_bad_options(world_fit, options, message):
    with pytest.raises(pf.InputError, match=message):
        pf.analyse(world_fit, "pseudo-data", **options)

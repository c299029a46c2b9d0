"""Neutrino beams, nuclei and the deuteron's correction."""

import numpy as np
import pandas as pd
import pytest

import pdfframe as pf
from pdfframe.toolkit import axis_of
from theory_cases import LesHouches, evolved, made_up, theory_of

CHORUS = [f"CHORUS_CC_NOTFIXED_PB_{beam}-SIGMARED" for beam in ("NU", "NB")]


@pytest.mark.parametrize("name", CHORUS)
def test_chorus_against_nnpdf(name, reference, outside_data, needs_hoppet):
    table = pd.read_csv(reference / "neutrino_predictions.csv").query("dataset == @name")
    grid = pf.load(outside_data / "lhapdf/NNPDF40_nnlo_as_01180", members=[0])
    data = pf.load(name).isel(point=table["row"].to_numpy())
    miss = pf.predict(data, grid).values[0] / table["nnlo"].to_numpy() - 1
    assert len(miss) == 416 and np.sqrt(np.mean(miss**2)) < 0.015


@pytest.mark.parametrize(("lepton", "sign"), [("nu", 1), ("nubar", -1)])
def test_the_parton_model_with_slow_rescaling(lepton, sign):
    """Below the charm mass, for a Z/A of 0.4, in 10⁻³⁸ cm²/GeV."""
    theory, x, q2, y = theory_of("dglap lo", scheme="fonll", target_mass=False), 0.1, 2.0, 0.6
    xi = x * (1 + theory.mc**2 / q2)
    at_x, at_xi = (
        dict(zip(pf.PARTONS, row, strict=True))
        for row in evolved(theory, [x, xi], np.sqrt([q2]))[0]
    )
    down, down_xi = (0.4 * xf[sign] + 0.6 * xf[2 * sign] for xf in (at_x, at_xi))
    anti_up = 0.4 * at_x[-2 * sign] + 0.6 * at_x[-sign]
    ud, us, cd, cs = np.square([0.97428, 0.2253, 0.2252, 0.97345])
    light = ud * down + us * at_x[3 * sign] + (1 - y) ** 2 * (ud + us) * anti_up
    charm = (cd * down_xi + cs * at_xi[3 * sign]) * (1 - y + x * y / xi)
    unit = 2 * 1.1663787e-5**2 * 0.938272 / np.pi * 3.893794e10 / (1 + q2 / 80.385**2) ** 2
    data = made_up(x, q2, "CC", "dsigma_dxdy", "nucleus", lepton, y, Z=2, A=5)
    found = pf.predict(data, LesHouches(), theory).item()
    assert found == pytest.approx(unit * (light + charm), rel=1e-6)


def test_a_nucleus_is_its_protons_and_neutrons():
    targets = np.array(["proton", "neutron", "nucleus"])
    data = made_up(0.3, 20.0, "CC", "sigma_r", targets, "nu", Z=82, A=208)
    proton, neutron, lead = pf.predict(data, LesHouches()).values
    assert neutron > 1.5 * proton
    assert lead == pytest.approx((82 * proton + 126 * neutron) / 208, rel=1e-12)


@pytest.mark.parametrize(
    ("labels", "reason"),
    [
        ({"target": "nucleus"}, "needs the labels Z and A"),
        ({"target": "nucleus", "Z": 208, "A": 82}, "needs the labels Z and A"),
        ({"target": "nucleus", "Z": 0, "A": 0}, "needs the labels Z and A"),
        ({"target": "nucleus", "Z": "Pb", "A": 208}, "Z must be one number"),
        ({"process": "NC", "lepton": "nu"}, "only for the process CC"),
        ({"process": "CC", "lepton": "nu", "observable": "F2_bottom"}, "couple to bottom"),
        ({"process": "CC", "observable": "sigma_r_charm"}, "needs a lepton"),
        ({"process": "NC", "observable": "sigma_r_charm", "lepton": "tau"}, "needs a lepton"),
        ({"process": "NC", "observable": "sigma_r_charm", "y": np.nan}, "needs y"),
    ],
)
def test_what_cannot_be_predicted_is_refused(labels, reason):
    with pytest.raises(pf.InputError, match=reason):
        pf.predict(made_up(0.1, 10.0, **labels), LesHouches())


def test_a_planted_deuteron_correction_is_found():
    x, q2 = (mesh.ravel() for mesh in np.meshgrid(np.geomspace(0.003, 0.75, 12), [50.0, 90.0]))
    kinds = [("F2", "proton"), ("F2", "deuteron"), ("F2d/F2p", "deuteron")]
    observable, target = np.repeat(kinds, len(x), axis=0).T
    x, q2, log = np.tile(x, 3), np.tile(q2, 3), np.log(np.tile(x, 3) / 0.03)
    shape = np.where(log < 0, -0.1 * log**2, -0.4 * log**2 + 5e-10 * log**20)
    planted = np.where(target == "deuteron", 1.006 * (1 + 0.01 * shape), 1)
    values = pf.predict(made_up(x, q2, "EM", observable, target), LesHouches()).values * planted
    labels = {"x": x, "q2": q2, "process": "EM", "observable": observable, "target": target}
    data = pf.measurements(values, 1e-5 * values, dataset="made-up", **labels)
    fit = pf.fit(data, shape=LesHouches(), deuteron_correction=True)
    found = fit["parameters"].sel(parameter=[f"deuteron_{n}" for n in ("n", "c1", "c2", "c3")])
    np.testing.assert_allclose(found, [0.6, -0.1, -0.4, 0.05], rtol=1e-3)


def test_each_curve_of_chorus_has_one_point_for_each_energy():
    data = pf.load(CHORUS[0])
    axis = axis_of(data)
    table = pd.DataFrame({name: data[name].values for name in (*axis.series, axis.along)})
    assert not table.duplicated().any()
    assert 1 < table.groupby(list(axis.series)).size().max() <= 9

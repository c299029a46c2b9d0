"""The three SOMPDF forms, how they are brought to a scale, and their mixture."""

import numpy as np
import pytest
from scipy.integrate import simpson

import pdfframe as pf
from pdfframe_shapes.sompdf.matching import guesses, matched

FORMS = ["gjr-like", "mstw-like", "abkm-like"]
X = np.array([1e-3, 0.01, 0.1, 0.3, 0.5])


@pytest.fixture(scope="module")
def mstw(outside_data):
    return pf.load("myMSTW2008nlo90cl")


def test_mstw_guesses_are_the_published_input(mstw):
    form = pf.shape("mstw-like")
    ours = form.xf(guesses(form)[None], X)[0]
    theirs = pf.evaluate(mstw, [*pf.COMPONENTS, "sbar"], X, 1.0).values[0]
    theirs[5] = (theirs[5] + theirs[6]) / 2
    assert (abs(ours - theirs[:6]) < 3e-3 * abs(theirs[:6]).max(axis=1, keepdims=True)).all()


@pytest.mark.parametrize("key", FORMS)
def test_defaults_are_what_the_matching_gives(key):
    form = pf.shape(key)
    widths = [parameter.width for parameter in form.free().values()]
    assert abs((matched(form, pf.theory()) - form.values()) / widths).max() < 0.02


@pytest.mark.parametrize("key", [*FORMS, "envelope"])
@pytest.mark.parametrize(("q0", "within"), [(0.58**0.5, 0.25), (1.9**0.5, 0.1), (3.0, 0.1)])
def test_structure_functions_are_those_of_the_mstw_grid_from_any_scale(mstw, key, q0, within):
    points = pf.measurements(
        np.ones(len(X)), 1.0, x=X, q2=20.0, process="EM", observable="F2", target="proton"
    )
    theory, shape = pf.theory(q0=q0, alphas=0.1202, mc=1.4, mb=4.75), pf.shape(key)
    if q0 > theory.mc:  # the input has no charm, so compare where there is little of it
        points = points.isel(point=X >= 0.1)
    moved = pf.shape(key, **dict(zip(shape.free(), shape.defaults_at(theory), strict=True)))
    ratio = pf.predict(points, moved, theory) / pf.predict(points, mstw, theory).isel(member=0)
    assert abs(ratio - 1).max() < within


@pytest.mark.parametrize("key", [*FORMS, "envelope"])
def test_sum_rules_hold_for_random_candidates(key):
    shape, rng = pf.shape(key), np.random.default_rng(1)
    widths = np.array([parameter.width for parameter in shape.free().values()])
    candidates = shape.values() + 0.4 * widths * rng.standard_normal((8, len(widths)))
    t = np.linspace(-150, 30, 6001)
    x = 1 / (1 + np.exp(-t))
    xf = shape.xf(candidates, x)
    assert np.allclose(simpson(xf[:, 1:3] * (1 - x), x=t), [2, 1], atol=1e-5)
    assert np.allclose(simpson(xf * x * (1 - x), x=t) @ [1, 1, 1, 2, 2, 2], 1, atol=1e-5)


def test_mixture_is_the_weighted_mean_of_its_forms():
    gjr, mstw, abkm = (pf.shape(key).xf(pf.shape(key).values()[None], X) for key in FORMS)
    mixed = pf.shape("envelope", weight_mstw=np.log(2), weight_abkm=np.log(5))
    assert np.allclose(mixed.xf(mixed.values()[None], X), (gjr + 2 * mstw + 5 * abkm) / 8)
    mixed.forms = ["mstw", "abkm"]
    assert np.allclose(mixed.xf(mixed.values()[None], X), (2 * mstw + 5 * abkm) / 7)
    mixed.forms = []
    with pytest.raises(pf.InputError, match="at least one"):
        mixed.xf(mixed.values()[None], X)


def test_random_weights_are_ratios_of_uniform_numbers():
    ratio = np.exp(pf.shape("envelope").draw(20_000, np.random.default_rng(0))["weight_mstw"])
    assert np.allclose([(ratio < r).mean() for r in (0.5, 1, 4)], [0.25, 0.5, 0.875], atol=0.015)


@pytest.mark.parametrize("forms", [["gjr", "mstw", "abkm"], ["gjr", "abkm"]])
def test_slopes_of_the_mixture_are_its_differences(forms):
    shape = pf.shape("envelope", forms=forms, weight_mstw=0.4, weight_abkm=-0.7)
    at, steps = shape.values(), 1e-6 * np.eye(69)
    differences = (shape.xf(at + steps, X) - shape.xf(at - steps, X)) / 2e-6
    assert np.allclose(shape.jacobian(at[None], X)[0], differences, rtol=1e-4, atol=1e-6)

"""Mistakes in a user's shape, model or call, each of which could pass for a result."""

import numpy as np
import pytest

import pdfframe as pf
from pdfframe_shapes.herapdf import Herapdf

# Made-up points.
X = np.linspace(1, 5, 9)
LINE = pf.measurements(2 * X + 3 + 0.1 * np.sin(7 * X), 0.1, x=X)


def line(x, a, b):
    return a * x + b


def edited(change, **attributes):
    def components(self, x, p):
        return change(Herapdf.components(self, x, p))

    return type("Edited", (Herapdf,), {"components": components, **attributes})


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda xf: {n: xf[n] for n in xf if n != "s"}, "gave: g, g_extra, uv, dv, ubar, dbar\\."),
        (lambda xf: xf | {"sbar": xf["s"]}, "sbar"),
        (lambda xf: xf | {"s": xf["s"][:, :5]}, "shape's s must be"),
        (lambda xf: list(xf.values()), "gave: list"),
    ],
)
def test_a_shape_must_give_just_the_components(hera, change, words):
    with pytest.raises(pf.InputError, match=words):
        pf.fit(hera, shape=edited(change, key="edited"))


def test_a_shape_may_not_pass_for_its_parent(hera):
    with pytest.raises(pf.InputError, match="name of its own"):
        pf.fit(hera, shape=edited(dict))


def test_a_fit_is_not_used_with_another_shape_of_the_same_key(hera, own_registry):
    fit = pf.fit(hera, shape=edited(lambda xf: xf | {"s": xf["s"] / 3}, key="edited"))
    with pytest.raises(pf.InputError, match=r"pf\.register"):
        pf.compare(hera, fit)
    pf.register(edited(dict, key="edited"))
    for use in (lambda: pf.compare(hera, fit), lambda: pf.analyse(fit, "replicas")):
        with pytest.raises(pf.InputError, match="no longer gives"):
            use()


def test_a_fit_keeps_to_the_bounds_of_a_parameter(hera):
    shape = edited(dict, key="edited", Cg=pf.Free(5.5, bounds=(None, 5.6)))
    with pytest.warns(pf.FitWarning, match="edge"):
        fit = pf.fit(hera, shape=shape)
    assert 5.5 < fit["parameters"].sel(parameter="Cg") <= 5.6


def test_a_diverging_sum_rule_gives_no_predictions(hera):
    with pytest.raises(pf.InputError, match="sum rule"):
        pf.predict(pf.cut(hera, q2_min=3.5), pf.shape("herapdf", Buv=-0.5))


def test_a_scan_refuses_another_model_than_the_fitted_one():
    fit = pf.fit(LINE, model=line, start={"a": 1, "b": 0})
    with pytest.raises(pf.InputError, match="no longer gives"):
        pf.analyse(fit, "lagrange", observable="a", model=lambda x, a, b: a * x**1.01 + b)


def test_a_model_may_change_its_arguments():
    def doubling(x, a, b):
        x *= 2
        return a * x / 2 + b

    fit = pf.fit(LINE, model=doubling, start={"a": 1, "b": 0})
    np.testing.assert_allclose(fit["parameters"], np.polyfit(X, LINE["value"], 1), rtol=1e-4)
    np.testing.assert_array_equal(fit["x"], X)


@pytest.mark.parametrize(
    ("model", "first", "words"),
    [("a * x", 1, "must be a function"), (line, "one", "of a must"), (line, [1, 2], "of a must")],
)
def test_a_bad_model_or_start_is_refused(model, first, words):
    with pytest.raises(pf.InputError, match=words):
        pf.fit(LINE, model=model, start={"a": first, "b": 0})


def test_t0_errors_survive_a_first_prediction_of_zero():
    data = pf.measurements(LINE["value"], uncorrelated_mult=0.1, x=X)
    zero, near = (pf.fit(data, model=line, start={"a": a, "b": 0}) for a in (0, 2))
    assert (abs(zero["parameters"] - near["parameters"]) < 0.1 * near["parameter_error"]).all()


@pytest.mark.parametrize("held", [{"start": {"alphas": 0.118}}, {"fixed": ["alphas"]}])
def test_a_chosen_alphas_is_not_moved_into_the_range(hera, held):
    with pytest.raises(pf.InputError, match="outside alphas_range"):
        pf.fit(hera, free_alphas=True, alphas_range=(0.12, 0.122), **held)


@pytest.mark.parametrize(
    "use",
    [
        lambda fit: pf.evaluate(fit, "g", 0.01, 1.0),
        lambda fit: pf.evaluate(fit, "g", 1e-8, 10),
        lambda fit: pf.evaluate(fit, "d/u", 0.99, 10),
        lambda fit: pf.alphas(fit, 1.0),
        lambda fit: pf.analyse(fit, "sensitivity", x=0.1, q=1),
        lambda fit: pf.analyse(fit, "sensitivity", q=1),
    ],
)
def test_a_fit_is_not_extrapolated(world_fit, use):
    with pytest.raises(pf.InputError, match=r"from .* to .*, not"):
        use(world_fit)


def test_a_set_of_three_flavours_makes_no_charm_from_its_gluon(world, world_fit):
    light = pf.pdfs(world_fit).isel(member=[0]).assign_attrs(max_flavours=3, scheme="massless")
    data = pf.cut(world, include="NMC", q2_min=3.5)
    never_active = light.assign_attrs(mc=1e6, mb=1e6)
    np.testing.assert_allclose(pf.predict(data, light), pf.predict(data, never_active))


def test_uncertainty_refuses_a_fraction_or_a_bare_array(world_fit):
    gluon = pf.evaluate(world_fit)
    with pytest.raises(pf.InputError, match="percentage"):
        pf.uncertainty(gluon, world_fit, 0.68)
    with pytest.raises(pf.InputError, match="DataArray"):
        pf.uncertainty(gluon.values, world_fit)


@pytest.mark.parametrize("analysis", ["moments", "l2", "sensitivity"])
def test_scaled_errors_do_not_claim_the_tolerance_of_the_fit(world_fit, analysis):
    result = pf.analyse(world_fit, analysis, confidence_level=90)
    assert result.attrs["tolerance"] == f"scaled from 68.3% CL at {world_fit.attrs['tolerance']}"

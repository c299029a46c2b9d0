import numpy as np
import pytest
from scipy.integrate import quad

import pdfframe as pf


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("key", ["flexible", "flexible-charm", "chebyshev", "herapdf"])
def test_sum_rules_hold_for_any_parameters(key, seed):
    shape = pf.shape(key)
    rng = np.random.default_rng(seed)
    values = shape.values() * rng.uniform(0.7, 1.3, len(shape.free()))
    values += rng.normal(0, 0.05, len(values)) * (values == 0)

    def integral(power, **named):
        weights = [named.get(flavour, 0) for flavour in shape.flavours]

        def integrand(log_x):
            x = np.exp([log_x])
            return shape.xf(values[None], x)[0, :, 0] @ weights * x[0] ** power

        return quad(integrand, -120, 0, points=[-10, -2], epsabs=1e-11, limit=200)[0]

    assert integral(0, uv=1) == pytest.approx(2, abs=1e-8)
    assert integral(0, dv=1) == pytest.approx(1, abs=1e-8)
    assert integral(1, g=1, uv=1, dv=1, ubar=2, dbar=2, s=2, c=2) == pytest.approx(1, abs=1e-8)
    assert integral(0, sv=1) == pytest.approx(0, abs=1e-8)


@pytest.mark.parametrize("change", [{"Buv": 0.0}, {"Bdbar": -1.0}, {"Bg": -1.2}, {"Bgp": -1.0}])
def test_a_diverging_sum_rule_is_not_allowed(change):
    shape = pf.shape("herapdf", **change)
    assert np.isnan(shape.xf(shape.values()[None], np.array([0.1]))).any()

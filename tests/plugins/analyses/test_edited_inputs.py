"""Whatever xarray did to the input of an analysis, the result is right or refused with a cause."""

import numpy as np
import pytest
import xarray as xr

import pdfframe as pf
from pdfframe.testing import made_up
from sensitivity_sets import linear_set

BACKWARDS = slice(None, None, -1)
#: Edits that leave the meaning as it is, so that any result must be the original's.
SAME = {
    "members reversed": lambda d: d.isel(member=BACKWARDS),
    "x reversed": lambda d: d.isel({"x" if "x" in d.dims else "grid_x": BACKWARDS}),
    "flavours sorted": lambda d: d.sortby("flavour"),
    "points sorted": lambda d: d.sortby("x" if "point" in d.dims else "q"),
    "grid transposed": lambda d: d.assign(xf=d["xf"].T),
    "times one": lambda d: d * 1,
    "halves joined": lambda d: xr.concat(
        [d.isel(member=slice(3)), d.isel(member=slice(3, None))], "member", data_vars="minimal"
    ),
}
#: Edits that lose something. A result may stand only where that plays no part in it.
LOSSY = {
    "some members": lambda d: d.isel(member=slice(5)),
    "one member": lambda d: d.sel(member=0),
    "members twice": lambda d: xr.concat([d, d], "member", data_vars="minimal"),
    "members masked": lambda d: d.assign(xf=d["xf"].where(d["member"] < 5)),
    "one flavour": lambda d: d.sel(flavour=[21]),
    "small x": lambda d: d.sel({"x" if "x" in d.dims else "grid_x": slice(0, 0.1)}),
    "some points": lambda d: d.isel({"point" if "point" in d.dims else "q": slice(20)}),
}
NEW = pf.measurements([1.0], 0.1, x=0.01, q2=50, process="NC", observable="F2", target="proton")


def error(source):
    return pf.uncertainty(pf.evaluate(source, ["g", "u"], 0.2, 10), source)["plus"]


#: The options of each analysis, and the numbers that it stands for.
ANALYSES = {
    "moments": ({"orders": [2], "q": [10]}, lambda r: r["moment"] + r.get("plus", np.nan)),
    "luminosity": ({"steps": 2}, lambda r: r["luminosity"] + r.get("plus", np.nan)),
    "pseudo-data": ({"x_bins": 2, "q2_bins": 2}, lambda r: r["value"]),
    "profile": ({"measurements": NEW, "max_distance": 100}, error),
    "to-replicas": ({}, error),
    "to-hessian": ({}, error),
    "compress": ({}, error),
    "sensitivity": ({"observable": "u"}, lambda r: r["sensitivity"].sortby("point")),
    "l2": ({"observable": "u", "steps": 2}, lambda r: r["l2"].sortby("experiment")),
    "lagrange": ({"observable": "F2p", "steps": 1, "reach": 0.1}, lambda r: r["plus"]),
    "replicas": ({"replicas": 2, "delta_chi2": 0.01}, lambda r: r["chi2"]),
}


@pytest.fixture(scope="module")
def sources():
    fit = pf.fit(made_up("measurements"), shape="chebyshev", delta_chi2=1)
    return {"fit": fit, "pdfs": linear_set(fit, "hessian")}


@pytest.mark.parametrize(
    ("key", "kind"),
    [
        pytest.param(key, kind, marks=[pytest.mark.slow] * (kind == "fit"))
        for key in ANALYSES
        for kind in pf.registry().get("analysis", key).kinds
        if kind != "responses"
    ],
)
def test_right_or_refused(sources, key, kind):
    (options, numbers), source = ANALYSES[key], sources[kind]
    expected, refused = numbers(pf.analyse(source, key, **options)), set()
    for name, edit in (SAME | LOSSY).items():
        try:
            edited = edit(source)
            found = numbers(pf.analyse(edited, key, **options))
        except pf.InputError:
            refused.add(name)
            continue
        # No error at all is the right one for a part of a set.
        if not (found.isnull().all() and key in ("moments", "luminosity")):
            np.testing.assert_allclose(
                found, expected, 5e-3, 1e-9 * abs(expected).max().item(), err_msg=name
            )
    assert not refused & {"flavours sorted", "points sorted", "halves joined"}


def test_parts_of_responses_keep_their_sensitivities(sources):
    fit = sources["fit"]
    responses, whole = pf.responses(fit), pf.analyse(fit, "sensitivity")["sensitivity"]
    high = responses["x"] > 0.01
    for part in responses.where(high, drop=True), responses.sortby("x"), responses.isel(point=high):
        found = pf.analyse(part, "sensitivity", pdfs=fit)["sensitivity"]
        np.testing.assert_allclose(found, whole.sel(point=found["point"]), atol=1e-12)
    for part in (
        responses.where(high),
        responses.isel(direction=BACKWARDS),
        responses.isel(direction=slice(4)),
    ):
        with pytest.raises(pf.InputError):
            pf.analyse(part, "sensitivity", pdfs=fit)

import json
import lzma
import os
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest
import xarray as xr

import pdfframe as pf
from made_up_tables import table
from pdfframe.toolkit import Tolerance
from pdfframe_formats.netcdf import file as netcdf_file
from results_of_every_kind import NAMES, result
from straight_line import BEST, ERRORS, line, line_data, line_fit

STORED = Path(__file__).parents[2] / "stored"
F2_OF_THE_PROTON = {"process": "NC", "observable": "F2", "target": "proton"}


def round_trip(data, folder):
    loaded = pf.load(pf.save(data, folder / "result.nc"))
    xr.testing.assert_equal(loaded, data)
    own = {name: value for name, value in loaded.attrs.items() if name != "provenance"}
    np.testing.assert_equal(own, {k: v for k, v in data.attrs.items() if k != "provenance"})
    for name, variable in data.variables.items():
        assert loaded[name].attrs == variable.attrs
        assert loaded[name].dtype == variable.dtype or variable.dtype.kind in "OU"
    return loaded


@pytest.mark.parametrize("name", NAMES)
def test_every_kind_comes_back_with_its_history(name, tmp_path):
    assert pf.provenance(round_trip(result(name), tmp_path)) == pf.provenance(result(name))


def test_a_loaded_fit_works_as_the_fresh_one_does(tmp_path):
    fit = result("fit")
    loaded = pf.load(pf.save(fit, tmp_path / "fit.nc"))
    assert (tmp_path / "fit.nc").stat().st_size < fit.nbytes / 3
    xr.testing.assert_equal(loaded, fit)
    with xr.open_dataset(tmp_path / "fit.nc") as opened:
        xr.testing.assert_equal(pf.load(opened)["xf"], fit["xf"])
    assert pf.summary(loaded) == pf.summary(fit)
    xr.testing.assert_equal(pf.responses(loaded), result("responses"))
    xr.testing.assert_equal(pf.evaluate(loaded), pf.evaluate(fit))
    problem = pf.problem(loaded)
    assert problem.chi2(problem.start[None])[0] == pytest.approx(float(fit["chi2"]))
    round_trip(pf.pdfs(loaded).isel(member=[0, 1, 2]), tmp_path / "pdfs")


def test_fits_of_a_model_function_come_back(tmp_path):
    round_trip(line_fit(), tmp_path / "hessian")
    options = {"model": line, "start": {"a": 1.0, "b": 1.0}, "size": 2, "iterations": 30}
    round_trip(pf.fit(line_data(), "som-ga", **options), tmp_path / "som")


@pytest.mark.parametrize("odd", [0.0, -0.0, 5e-324, -1e99, 1e300, np.nan, np.inf])
def test_any_grid_comes_back_bit_for_bit(tmp_path, odd):
    rng = np.random.default_rng(0)
    xf = rng.normal(size=(5, 2, 30, 4)) * 10.0 ** rng.integers(-40, 40, (5, 2, 30, 4))
    xf[0], xf[:, :, 7], xf[2, 1, 3] = 0, 1, odd
    fit = line_fit().assign(xf=(("member", "flavour", "grid_x", "grid_q"), xf))
    assert round_trip(fit, tmp_path)["xf"].values.tobytes() == xf.tobytes()


def test_a_fit_that_would_shrink_past_the_readers_limit_still_opens(tmp_path, monkeypatch):
    monkeypatch.setattr(netcdf_file, "_unpacking_limit", lambda size: 2 * size)
    round_trip(line_fit().assign(zeros=("many", np.zeros(100_000))), tmp_path)


FULL_DISK = """
import gc, resource, signal, sys
import numpy as np, pdfframe as pf
data = pf.measurements(np.arange(1.0, 20_000), 0.1)
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
try:
    pf.save(data, sys.argv[1])
except pf.InputError as error:
    print(error)
gc.collect()
"""


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
def test_a_full_disk_gives_the_error_alone(tmp_path):
    command = [sys.executable, "-c", FULL_DISK, tmp_path / "a.nc"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "a.nc cannot be written: File too large" in done.stdout
    assert not list(tmp_path.iterdir())


def test_odd_labels_and_names_come_back(tmp_path):
    labels = {
        "text": ["χ² 👍", "", " a\n"],
        "empty": ["", "", ""],
        "beam energy": [1.5, np.nan, np.inf],
        "d/u in %20": [True, False, True],
        "größe": np.array([1, 2, 3], np.uint8),
        "day": np.array(["2020-01-01", "2021-02-03", "2022-03-04"], "datetime64[ns]"),
    }
    data = table(np.eye(3, dtype=np.float32), **labels).assign_attrs(note="", name="α_s")
    assert pf.labels(round_trip(data, tmp_path)) == list(labels)


def test_measurements_with_no_sources_come_back_and_combine(tmp_path):
    loaded = round_trip(pf.measurements([1.0], 0.1), tmp_path)
    assert pf.combine([loaded, line_data()]).sizes["source"] == 1


def test_what_netcdf_cannot_hold_leaves_no_file(tmp_path):
    with pytest.raises(pf.InputError, match="cannot be written as netCDF"):
        pf.save(line_data().assign_attrs(note=None), tmp_path / "a.nc")
    assert not list(tmp_path.iterdir())


def test_a_cut_off_file_is_refused(tmp_path):
    data = line_data()
    file = pf.save(data, tmp_path / "a.nc")
    whole = file.read_bytes()
    cut_off = [whole[:size] for size in (0, 8, 500, len(whole) // 2, len(whole) - 1)]
    for damaged in *cut_off, b"x,y\n1,2\n":
        file.write_bytes(damaged)
        with pytest.raises(pf.InputError, match=r"a\.nc is cut off, damaged or not netCDF-4"):
            pf.load(file)


def test_damage_to_numbers_or_text_is_refused(tmp_path):
    fit = line_fit()
    whole = (file := pf.save(fit, tmp_path / "a.nc")).read_bytes()
    for old in fit["value"].values[5].tobytes(), b"converged", b"even:10":
        file.write_bytes(whole.replace(old, b"x" + old[1:]))
        with pytest.raises(pf.InputError, match="damaged"):
            pf.load(file)
    with xr.open_dataset(file) as opened:
        assert pf.load(pf.save(pf.load(opened), tmp_path / "b.nc")).sizes == fit.sizes


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda file: file.attrs.pop("pdfframe_format"), "was not saved by pdfframe"),
        (lambda file: file.attrs.create("pdfframe_format", 3), "needs a newer pdfframe"),
        (lambda file: file.attrs.create("pdfframe_format", "one"), "damaged"),
        (lambda file: file.attrs.create("kind", "fit"), "changed by another program"),
        (lambda file: file.update(link=h5py.ExternalLink("b.nc", "/")), "not an array within"),
        (lambda file: file.create_dataset("huge", (10**9,), "f4"), "over its limit"),
    ],
)
def test_foreign_files_are_refused(tmp_path, change, message):
    with h5py.File(pf.save(line_data(), tmp_path / "a.nc"), "r+") as file:
        change(file)
    with pytest.raises(pf.InputError, match=message):
        pf.load(tmp_path / "a.nc")


# The files in tests/stored hold made-up data. Never write them anew.
def test_a_stored_fit_of_format_1_opens_whole():
    fit = pf.load(STORED / "format-1-fit.nc")
    np.testing.assert_allclose(fit["parameters"], BEST, rtol=1e-5)
    np.testing.assert_allclose(fit["parameter_error"], np.sqrt(np.diag(ERRORS)), rtol=1e-2)
    xr.testing.assert_allclose(pf.measurements_of(fit).drop_vars("Δ t/2"), line_data())
    assert pf.provenance(fit)["using"] == "hessian"
    assert "Δχ² = 1" in pf.summary(fit)
    assert pf.responses(fit).sizes == {"point": 24, "direction": 4}


@pytest.fixture(scope="module")
def old_pdf_fit(tmp_path_factory):
    """As pdfframe 0.1.0 wrote it. One free parameter and Q0 = 10 GeV keep its grid small."""
    file = tmp_path_factory.mktemp("stored") / "fit.nc"
    file.write_bytes(lzma.decompress((STORED / "format-1-pdf-fit.nc.xz").read_bytes()))
    return file


def test_a_stored_pdf_fit_of_format_1_opens_whole(old_pdf_fit):
    fit = pf.load(old_pdf_fit)
    with xr.open_dataset(old_pdf_fit) as raw:
        xr.testing.assert_equal(fit, raw)
        assert raw.attrs.keys() - fit.attrs.keys() == {"pdfframe_format", "pdfframe_checksum"}
    assert (fit.attrs["scheme"], fit.attrs["tolerance_rule"]) == ("massless", "fixed")
    assert fit.attrs["delta_chi2"] == pytest.approx(2.705543454, rel=1e-9)
    assert pf.provenance(fit)["options"]["theory"]["made_by"]["options"]["scheme"] == "massless"
    assert json.loads(fit.attrs["setup"])["theory"][1]["scheme"] == "massless"
    assert pf.responses(fit).sizes == {"point": 24, "direction": 2}


def test_a_stored_pdf_fit_is_made_again_at_its_own_tolerance(old_pdf_fit):
    fit = pf.load(old_pdf_fit)
    options = pf.provenance(fit)["options"]
    rule = Tolerance.chosen(options["tolerance"], options["delta_chi2"], Tolerance(9))
    assert rule.delta_chi2 == Tolerance.of(fit).delta_chi2


def test_a_stored_pdf_fit_gives_what_it_gave_when_it_was_made(old_pdf_fit):
    fit = pf.load(old_pdf_fit)
    errors = pf.uncertainty(pf.evaluate(fit, "dbar-ubar", 0.1, 20.0), fit)
    then = [0.02331241717767138, 0.00503958399059066]
    np.testing.assert_allclose([errors["central"], errors["symmetric"]], then, rtol=1e-9)
    np.testing.assert_allclose(pf.predict(fit, fit), fit["member_prediction"], rtol=1e-6)
    new = pf.measurements([1.0], 0.1, x=0.02, q2=150.0, **F2_OF_THE_PROTON)
    np.testing.assert_allclose(pf.predict(new, fit)[:, 0], [0.3462239, 0.3445313, 0.3478951], 1e-6)


def test_a_stored_fit_of_format_2_has_every_bit_of_its_original(old_pdf_fit):
    fit, original = pf.load(STORED / "format-2-pdf-fit.nc"), pf.load(old_pdf_fit)
    xr.testing.assert_equal(fit, original)
    assert pf.provenance(fit) == pf.provenance(original)


@pytest.mark.parametrize(
    ("phrase", "level", "rule", "delta_chi2"),
    [
        ("dynamic tolerance, Δχ² = 4.1 to 88", 68.3, "dynamic", None),
        ("Δχ² = 2.71", 90, "fixed", 2.705543454),
        ("Δχ² = 1e+03; errors may be too small", 90, "fixed", 1000),
        ("", 90, None, None),
    ],
)
def test_responses_of_format_1_get_their_rule_from_its_words(phrase, level, rule, delta_chi2):
    coords = {"point": ["a:1"], "experiment": ("point", ["a"])}
    old = {"tolerance": phrase, "confidence_level": level, "pdfframe_format": 1}
    attrs = pf.load(pf.responses_from(np.ones((3, 1)), coords, **old)).attrs
    assert (attrs.get("tolerance_rule"), attrs.get("delta_chi2")) == (
        rule,
        pytest.approx(delta_chi2),
    )


def test_a_stored_study_of_format_1_runs(tmp_path):
    (written,) = pf.Study.open(STORED / "format-1-study.yaml").run(tmp_path)
    rows = np.loadtxt(STORED / "format-1-table.csv", delimiter=",", skiprows=1, usecols=(2, 3, 4))
    scaled = 2 * rows[:5] / np.ptp(rows[:5], axis=0)
    left, sizes, _ = np.linalg.svd(scaled - scaled.mean(axis=0), full_matrices=False)
    np.testing.assert_allclose(abs(pf.load(written)["score"]), abs(left * sizes)[:, :2])

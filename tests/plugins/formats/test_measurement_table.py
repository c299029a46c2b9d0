import io
import re
import tracemalloc

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import pdfframe as pf
from typed_tables import CLEAN, assert_clean, load_text, refusal

FRAME = pd.read_csv(io.StringIO(CLEAN))
HERA = {"target": "p", "lepton": "positron", "process": "nc"}


def with_error(header, cells="0.1"):
    """Two points, of value 2 and −4, with a statistical error and these columns."""
    return f"x,q2,FLp,stat,{header}\n0.1,10,2,0.3,{cells}\n0.2,20,-4,0.3,{cells}\n"


@pytest.mark.parametrize(
    "thing",
    [
        FRAME,
        FRAME.set_index(["x", "Q2"]),
        FRAME.set_axis([7, 3, 9, 4]),
        FRAME.convert_dtypes(),
        FRAME.astype({"target": "category"}),
        FRAME.astype(str),
        FRAME.to_xarray(),
        FRAME.to_records(index=False),
    ],
)
def test_tables_in_memory(thing):
    assert_clean(pf.load(thing))


def test_xarray_with_a_matrix_of_sources_and_a_constant():
    shifts = [[0.1, 0.2], [0.3, -0.4], [0.5, 0.6]]
    plain = xr.Dataset(
        {"F2": ("bin", [1.0, 2, 3]), "stat": 0.1, "correlated": (("bin", "source"), shifts)},
        {"x": ("bin", [0.1, 0.2, 0.3]), "q": 3.0, "source": ["a", "b"], "target": "p"},
    )
    data = pf.load(plain, dataset="mine")
    assert data["correlated"].values.tolist() == shifts
    assert data["source"].values.tolist() == ["mine:a", "mine:b"]
    assert data["q2"].values.tolist() == [9, 9, 9]


def test_xarray_on_a_grid():
    grid = xr.Dataset(
        {"F2d": (("x", "q2"), [[1.0, 2], [3, 4]]), "stat": ("x", [0.1, 0.2])},
        {"x": [0.1, 0.2], "q2": [10, 20]},
    )
    point = pf.load(grid).isel(point=2)
    assert [point[name] for name in ("x", "q2", "value", "uncorrelated_add")] == [0.2, 10, 3, 0.2]


@pytest.mark.parametrize(
    ("header", "cells", "scales", "shifts"),
    [
        ("cor:calib", "0.1", False, [0.1, 0.1]),
        ("corr_calib_pct", "10", True, [0.2, -0.4]),
        ("cor rel", "0.1", True, [0.2, -0.4]),
        ("cor add %", "10", False, [0.2, -0.4]),
        ("cor mult", "0.1", True, [0.1, 0.1]),
        ("sys_3", "-0.1", False, [-0.1, -0.1]),
        ("sys_c", "0.1", False, [0.1, 0.1]),
        ("lumi (percent)", "10", True, [0.2, -0.4]),
        ("sys1 up,sys1 down", "-0.1,0.3", False, [-0.2, -0.2]),
        ("+sys1,-sys1", "0.1,-0.3", False, [0.2, 0.2]),
        ("cor (upper),cor (lower)", "0.1,-0.3", False, [0.2, 0.2]),
        ("cor +,cor -", "0,-0.4", False, [0.2, 0.2]),
    ],
)
def test_correlated_errors(tmp_path, header, cells, scales, shifts):
    data = load_text(tmp_path, with_error(header, cells))
    np.testing.assert_allclose(data["correlated"].T, [shifts])
    assert data["multiplicative"].item() == scales


@pytest.mark.parametrize(
    ("header", "cells", "options", "added", "scaled"),
    [
        ("uncor", "0.4", {}, [0.5, 0.5], [0, 0]),
        *(
            (header, "0.4", {}, [0.5, 0.5], [0, 0])
            for header in ("sys_u", "sys (not correlated)", "non-corr", "syst_p2p", "sys:uncor")
        ),
        ("sys point-to-point", "0.4", {}, [0.5, 0.5], [0, 0]),
        ("sys", "0.4", {"systematics": "uncorrelated"}, [0.5, 0.5], [0, 0]),
        ("sys1", "0.4", {"systematics": "uncorrelated"}, [0.5, 0.5], [0, 0]),
        ("dF2", "0.4", {"columns": {"dF2": "uncor"}}, [0.5, 0.5], [0, 0]),
        ("uncor+,uncor-", "0.5,-0.3", {}, [0.5, 0.5], [0, 0]),
        ("uncor %", "10", {}, [0.3, 0.3], [0.2, 0.4]),
        ("stat2 %", "20", {}, [0.5, np.hypot(0.3, 0.8)], [0, 0]),
    ],
)
def test_uncorrelated_errors(tmp_path, header, cells, options, added, scaled):
    data = load_text(tmp_path, with_error(header, cells), **options)
    np.testing.assert_allclose(data["uncorrelated_add"], added)
    np.testing.assert_allclose(data["uncorrelated_mult"], scaled)
    assert data.sizes["source"] == 0


@pytest.mark.parametrize(
    ("header", "cells", "message"),
    [
        ("dF2", "0.1", "not understood, and may be errors: 'dF2'"),
        ("rad_corr", "1.1", "not understood"),
        ("norm factor", "1.1", "not understood"),
        ("sigma", "0.1", "not understood"),
        ("other", "±0.1", "not understood"),
        ("sys", "0.1", "correlated between points"),
        ("total syst. error", "0.1", "correlated between points"),
        ("sys_exp", "0.1", "correlated between points"),
        ("sys1,sys quad", "0.1,0.1", "correlated between points"),
        ("cor1,cor2,cor total", "0.3,0.4,0.5", "count twice"),
        ("stat %", "15", "count twice"),
        ("sys1_p,sys1_m", "0.1,0.1", "count twice"),
        *(
            (header, "0.1", "not understood")
            for header in (
                *("uncor x 10^3", "uncor*1000", "uncor [1e-3]", "cor:a (×10⁻³)", "cor [ppm]"),
                *("uncor²", "uncor variance", "uncor/F2", "uncor (68%)", "corr coeff"),
            )
        ),
        ("total", "0.4", "count twice"),
        ("error", "0.4", "count twice"),
        ("norm", "0.02", "in percent, a fraction or absolute"),
        ("cor up", "0.1", "lacks its - side"),
        ("cor", "", "line 2: column 'cor' must hold a number, but it is empty"),
        ("cor:a,cor %:a", "0.1,1", "two columns give the source 'a'"),
    ],
)
def test_no_error_is_dropped_or_guessed(tmp_path, header, cells, message):
    assert message in refusal(tmp_path, with_error(header, cells))


def test_named_systematics_are_sources_and_their_total_is_not(tmp_path):
    text = with_error("sys_calo,sys_beam,sys_tot", "0.3,0.4,0.5")
    assert "count twice" in refusal(tmp_path, text, systematics="correlated")
    assert load_text(tmp_path, text, ignore="sys_tot")["correlated"][0].values.tolist() == [
        0.3,
        0.4,
    ]


@pytest.mark.parametrize(
    "text",
    [
        "# All errors are in percent\nx,q2,F2p,stat\n0.1,10,2,5\n",
        ",,,errors (%)\nx,q2,F2p,stat\n0.1,10,2,5\n",
        "# All errors are in percent\nx,q2,F2p,stat,norm %\n0.1,10,2,5,2\n",
        "# stat and norm are relative\nx,q2,F2p,stat,norm %\n0.1,10,2,5,2\n",
        "x q2 F2p stat\n# - GeV2 - %\n0.1 10 2 5\n",
    ],
)
def test_percent_that_only_a_note_states_is_not_lost(tmp_path, text):
    assert "speaks of percent" in refusal(tmp_path, text)
    assert load_text(tmp_path, text, errors_in="percent")["uncorrelated_add"] == 0.1
    assert load_text(tmp_path, text, columns={"stat": "stat %"})["uncorrelated_add"] == 0.1
    assert load_text(tmp_path, text, columns={"stat": "stat abs"})["uncorrelated_add"] == 5


def test_other_columns_can_be_kept_or_dropped(tmp_path):
    text = with_error("R,total,note", "0.18,0.4,fine")
    data = load_text(tmp_path, text, labels="r", ignore="total", normalisation=5)
    assert (data["R"][0], data["note"][0]) == (0.18, "fine")
    np.testing.assert_allclose(data["correlated"].T, [[0.1, -0.2]])


def test_files_share_sources_only_on_purpose(tmp_path):
    def sources(header, **options):
        text = with_error(header, "1,2")
        parts = [
            load_text(
                tmp_path,
                text.replace(",10,", f",{q2},").replace(",20,", f",{2 * q2},"),
                name,
                **options,
            )
            for q2, name in ((10, "a.csv"), (15, "b.csv"))
        ]
        return pf.combine(parts)["source"].values.tolist()

    assert sources("sys1,norm %") == ["a:sys1", "a:norm", "b:sys1", "b:norm"]
    assert sources("sys1,norm %", shared="norm %") == ["a:sys1", "norm", "b:sys1"]
    assert sources("sys1,shared %:lumi") == ["a:sys1", "lumi", "b:sys1"]


def test_nameless_tables_with_their_own_identities_stay_apart():
    other = FRAME.assign(dataset="b", F2=FRAME["F2"] + 0.01)
    assert pf.load([FRAME.assign(dataset="a"), other]).sizes["source"] == 4


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.621", "NaN", "line 3: column 'F2' must hold a number"),
        ("0.621", "n/a", "line 3: column 'F2' must hold a number"),
        ("0.011,1.2,-0.003,2", "0,0,0,0", "line 3: the uncorrelated error must be positive"),
        ("0.011", "-0.011", "line 3: the error 'stat' must be positive"),
        ("0.25,", "1.25,", r"line 5: x must lie in \(0, 1\]"),
        ("0.25,", "0,", r"line 5: x must lie in \(0, 1\]"),
        ("12.5", "-12.5", "line 3: q2 must be positive"),
        ("Q2", "Q [GeV^2]", "the unit of column"),
        ("Q2", "Q2 (GeV)", "the unit of column"),
        ("F2", "F2 [x10^-3]", "line 2: F2 cannot be in units"),
        ("F2", "valeu", "no column holds the value.*'valeu'"),
        ("Q2", "Q22", "not understood.*'Q22'"),
        ("F2", "value", "line 2: the observable is not given"),
        ("F2", "F2p", "line 4: the target is given both as deuteron and as proton"),
        ("deuteron", "deutron", "line 4: Unknown target 'deutron'. Did you mean 'deuteron'"),
        ("deuteron", "N", "line 4: the target N may be a nucleon"),
        ("0.621", "-999", "line 3: -999 in column 'F2' stands for a missing number"),
        ("-0.003", "9999", "line 3: 9999 in column 'sys1' stands for a missing number"),
        ("0.621", "-1", "line 3: F2 cannot be -1"),
        ("0.621", "1e30", r"line 3: F2 cannot be 1e\+30"),
        ("0.012", "1.5%", "line 3: 0.011 in column 'stat' has no %, but other cells there do"),
        ("F2", "xF3", "line 2: the process is not given"),
    ],
)
def test_mistakes_name_file_row_and_cause(tmp_path, old, new, message):
    assert re.search(message, refusal(tmp_path, CLEAN.replace(old, new)))


def test_a_row_of_totals_is_no_measurement(tmp_path):
    text = "note,x,q2,F2p,stat\na,0.1,10,0.4,0.1\nb,0.2,20,0.3,0.1\nTotal,0.3,30,0.7,0.2\n"
    assert "line 4: this row holds totals" in refusal(tmp_path, text)
    assert "line 4: this row holds" in refusal(tmp_path, "name,a\nu,2\nv,5\nMean,3.5\n")


def test_measurements_without_errors_do_not_become_a_table(tmp_path):
    text = "x,q2,F2\n0.1,10,0.4\n"
    assert "no column holds an error" in refusal(tmp_path, text)
    assert load_text(tmp_path, text, format="table").kind == "table"


def cross_sections(**changes):
    x, q2 = np.array([0.001, 0.01, 0.1, 0.4]), np.array([20.0, 300, 5000, 8000])
    known = {"x": x, "q2": q2, "y": q2 / (x * 318**2), "sigma_r": 1.0, "stat": 0.1}
    return pd.DataFrame(known | changes)


def test_y_follows_from_the_energy():
    frame = cross_sections()
    data = pf.load(frame.drop(columns="y"), sqrt_s=318, **HERA)
    np.testing.assert_allclose(data["y"], frame["y"], rtol=1e-5)
    assert (data["lepton"][0], data["process"][0]) == ("e+", "NC")
    fixed = pd.DataFrame({"x": [0.2], "Q": 5, "E_beam (GeV)": 100, "sig_r": 0.3, "err": 0.01})
    np.testing.assert_allclose(pf.load(fixed, **HERA)["y"], 25 / (2 * 0.938272 * 100 * 0.2))


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda f: f.assign(q2=f.q2**0.5), {"sqrt_s": 318}, "row 0.*Is Q given for Q²"),
        (lambda f: f.assign(q2=f.q2**0.5), {}, "Q is given where Q² is named.*318"),
        (lambda f: f.rename(columns={"q2": "q"}), {}, "Q² is given where Q is named.*318"),
        (lambda f: f.assign(q=f.q2), {}, "row 0.*Q squared is 400"),
        (lambda f: f.drop(columns="y"), {"beam_energy": 27.5}, "for a collider give sqrt_s"),
        (lambda f: f.drop(columns="y"), {}, "a cross section needs y"),
        (lambda f: f, {"lepton": "mu"}, "the lepton is not given"),
    ],
)
def test_kinematics_that_cannot_be(change, options, message):
    with pytest.raises(pf.InputError, match=message):
        pf.load(change(cross_sections()), **(HERA | options))


def test_cross_sections_are_converted_to_picobarns():
    frame = cross_sections(cor=0.2).rename(columns={"sigma_r": "d²σ/dxdQ² [fb/GeV²]"})
    point = pf.load(frame, **HERA).isel(point=0, source=0)
    found = [point[name] for name in ("value", "uncorrelated_add", "correlated")]
    np.testing.assert_allclose(found, [1e-3, 1e-4, 2e-4])


def test_measurements_for_a_model_function_need_no_kinematics(tmp_path):
    data = load_text(tmp_path, "t,value,error\n-1,2,0.1\n3,4,0.2\n", labels=["t"])
    assert (data.kind, data["t"].values.tolist()) == ("measurements", [-1, 3])


@pytest.mark.parametrize(
    ("header", "missing"),
    [
        ("x,Q2,F2,stat", ["target"]),
        ("x,Q2,F2p,sys", ["systematics"]),
        ("x,Q2,sigma_r,stat", ["target", "lepton", "process", "sqrt_s", "beam_energy"]),
    ],
)
def test_what_an_option_would_supply_is_asked_in_plain_words(tmp_path, header, missing):
    with pytest.raises(pf.InputError) as refused:
        load_text(tmp_path, f"{header}\n0.1,10,0.4,0.01\n")
    assert refused.value.missing == missing
    assert refused.value.question.endswith("?")
    assert not re.search("[=_]", refused.value.question)


def test_a_note_about_another_error_is_no_obstacle(tmp_path):
    assert_clean(load_text(tmp_path, "# The normalisation is in percent\n" + CLEAN))


def test_a_repeated_row_is_named_with_its_twin(tmp_path):
    text = CLEAN + CLEAN.splitlines()[2]
    assert re.search("line 6: this row repeats .*line 3", refusal(tmp_path, text))
    other_target = text.removesuffix("proton,0.011,1.2,-0.003,2") + "n,0.011,1.2,-0.003,2"
    assert load_text(tmp_path, other_target).sizes["point"] == 5


def test_a_value_below_zero_within_its_error_is_a_measurement(tmp_path):
    assert load_text(tmp_path, CLEAN.replace("0.621", "-0.02"))["value"][1] == -0.02


@pytest.mark.parametrize(
    "rows",
    [
        ["1,0.3,0.1", "0.3,1,0.2", "0.1,0.2,1"],
        ["100,0,0", "30,100,0", "10,20,100"],
        ["4e-4,1e-4,0", "1e-4,4e-4,2e-4", "0,2e-4,5e-4"],
    ],
)
def test_a_matrix_is_not_taken_for_sources(tmp_path, rows):
    lines = (f"0.{n},10,0.4,0.02,{row}" for n, row in enumerate(rows, 1))
    text = "\n".join(["x,Q2,F2p,stat,corr_1,corr_2,corr_3", *lines])
    assert "'corr_1' to 'corr_3' hold a matrix" in refusal(tmp_path, text)


@pytest.mark.parametrize("header", ["x,Q2,F2p,stat,note", "a,b,c,d,note"])
def test_one_long_label_does_not_widen_the_others(tmp_path, header):
    rows = [f"0.1,{n + 1},0.4,0.01,{'x' * (1 if n else 50_000)}" for n in range(2_000)]
    load_text(tmp_path, CLEAN)
    tracemalloc.start()
    data = load_text(tmp_path, "\n".join([header, *rows]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6  # Padded, the labels alone take 400 MB.
    assert len(data["note"].values[0]) == 50_000

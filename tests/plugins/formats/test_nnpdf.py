import numpy as np
import pandas as pd
import pytest
import yaml

import pdfframe as pf
from pdfframe_formats.nnpdf import commondata, dis

CUTS = {"q2_min": 3.5, "w2_min": 12.5}


def test_the_counts_after_the_usual_cuts(world, hera):
    assert dict(pf.cut(world, **CUTS).sizes) == {"point": 2137, "source": 206}
    assert dict(pf.cut(hera, **CUTS).sizes) == {"point": 1145, "source": 169}


def test_every_point_equals_the_reference(world, reference):
    expected = pd.read_csv(reference / "dis_predictions.csv")
    kept = pf.cut(world, **CUTS)
    points = (expected["dataset"] + ":" + expected["row"].astype(str)).tolist()
    assert sorted(points) == sorted(kept["point"].values)
    found = kept.sel(point=points)
    for name in "x", "q2", "value":
        np.testing.assert_allclose(found[name], expected[name], rtol=1e-6)
    cross_section = found["observable"].values == "sigma_r"
    np.testing.assert_allclose(found["y"][cross_section], expected["y"][cross_section], rtol=1e-6)


def test_the_covariance_is_that_of_the_files_read_plainly():
    names = ["BCDMS_NC_NOTFIXED_P_EM-F2", "BCDMS_NC_NOTFIXED_D_EM-F2"]
    shifts, own = [], []
    for name in names:
        folder = commondata.root() / name.rpartition("_")[0]
        (listed,) = commondata.observables(folder.name)[name]["variants"]["legacy"][
            "data_uncertainties"
        ]
        content = yaml.safe_load((folder / listed).read_text())
        errors, scopes = pd.DataFrame(content["bins"]).astype(float), content["definitions"]
        alone = [key for key in errors if scopes[key]["type"] == "UNCORR"]
        own += (errors[alone] ** 2).sum(axis=1).tolist()
        shared = {k: name + k if v["type"] == "CORR" else v["type"] for k, v in scopes.items()}
        shifts.append(errors.drop(columns=alone).rename(columns=shared))
    joined = pd.concat(shifts).fillna(0).values
    data = pf.load("bcdms")
    found = data["correlated"].values @ data["correlated"].values.T
    found += np.diag(data["uncorrelated_add"] ** 2 + data["uncorrelated_mult"] ** 2)
    np.testing.assert_allclose(found, joined @ joined.T + np.diag(own), rtol=1e-10, atol=1e-18)
    assert abs(found[:351, 351:]).max() > 0


def test_every_name_and_variant_loads_with_its_stated_size():
    names = [name for name in dis.names() if "CHORUS" not in name]
    assert len(names) >= 19
    for name in names:
        listed = commondata.observables(name.rpartition("_")[0])[name]
        for variant in "", *listed.get("variants", ()):
            data = pf.load(name, variant=variant)
            assert data.sizes["point"] == int(listed["ndata"]), name
            deuteron = "_D_" in name or name == "NMC_NC_NOTFIXED_EM-F2"
            assert set(data["target"].values) == {"deuteron" if deuteron else "proton"}


@pytest.mark.parametrize(
    ("name", "described"),
    [
        ("nmc-ratio", "NMC EM F2d/F2p deuteron mu+"),
        ("bcdms-p", "BCDMS EM sigma_r proton mu+"),
        ("chorus-nubar", "CHORUS CC dsigma_dxdy nucleus nubar"),
        ("hera-charm", "HERA NC sigma_r_charm proton "),
        ("nmc-p", "NMC NC sigma_r proton mu+"),
        ("slac-d", "SLAC EM F2 deuteron e-"),
        ("hera-cc-em", "HERA CC sigma_r proton e-"),
        ("hera-nc-ep-225", "HERA NC sigma_r proton e+"),
    ],
)
def test_what_each_set_measures(name, described):
    first = pf.load(name).isel(point=0)
    labels = ("experiment", "process", "observable", "target", "lepton")
    assert " ".join(first[label].item() for label in labels) == described


def test_bcdms_averages_are_the_tables_of_hepdata(outside_data):
    name, folder = "BCDMS_NC_NOTFIXED_P_EM-F2-HEPDATA", outside_data / "hepdata" / "bcdms-proton"
    for variant, table, observable in ("", "Table13", "F2"), ("rzero", "Table2", "F2(R=0)"):
        data = pf.load(name, variant=variant)
        lines = (folder / f"{table}.csv").read_text().splitlines()
        values = [float(line.split(",")[1]) for line in lines if line[:1].isdigit()]
        np.testing.assert_allclose(data["value"][data["x"] == 0.07], values)
        np.testing.assert_allclose(
            data["correlated"].sel(source=f"{name}:norm"), 0.03 * data["value"]
        )
        assert set(data["observable"].values) == {observable}
    with pytest.raises(pf.InputError, match=r"F2\(R=0\)"):
        pf.predict(data)


def test_the_nuclear_modes_give_the_chi2_of_the_replicas():
    compact = pf.load("chorus")
    parts = [
        commondata.CommonData.named(n, "legacy_dw")
        for n in dict.fromkeys(compact["dataset"].values)
    ]
    whole = pf.combine([part.measurements() for part in parts])
    assert compact.sizes["source"] < whole.sizes["source"] / 5
    difference = pf.Covariance(whole, "experimental").noise(np.random.default_rng(0))
    chi2 = [
        (pf.Covariance(d, "experimental").residuals(difference) ** 2).sum()
        for d in (whole, compact)
    ]
    assert chi2[1] == pytest.approx(chi2[0], abs=0.2)


def test_loading_reports_each_set():
    seen = []
    with pf.monitor(seen.append):
        pf.load("dis-world")
    assert [(update.done, update.total) for update in seen] == [(n, 13) for n in range(14)]


def test_mistyped_names_get_suggestions():
    with pytest.raises(pf.InputError, match="Did you mean 'SLAC_NC_NOTFIXED_P_EM-F2'"):
        pf.load("SLAC_NC_NOTFIXED_P_F2")
    with pytest.raises(pf.InputError, match="Did you mean 'legacy'"):
        pf.load("slac-p", variant="legacie")


def test_errors_are_found_by_name_or_else_by_place(tmp_path):
    head = "definitions: {a: {}, b: {}}\nbins:\n- a: 1\n  b: -2e-3\n"
    file = tmp_path / "errors.yaml"
    for text in (
        head + "- a: 3\n  b: 4\n",
        head + "- b: 4\n  a: 3\n",
        head.replace(" a: 1", " c: 1") + "- c: 3\n  b: 4\n",
    ):
        file.write_text(text)
        assert commondata.errors(file)[1].tolist() == [[1, -2e-3], [3, 4]]
    file.write_text(head + "- a: 3\n")
    with pytest.raises(pf.InputError, match="damaged"):
        commondata.errors(file)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("ATHENA_NC_105GEV_EP_ALL", "needs polarised PDFs"),
        ("STAR-2005_1JET_200GEV_ALL", "needs polarised PDFs"),
        ("NNPDF_POS_2P24GEV_XUQ-POLARIZED", "no measurement"),
        ("NNPDF_POS_2P24GEV_F2D", "no measurement"),
        ("CMS_TTBAR_13TEV_35P9FB-1_TOT_X-SEC", "grids"),
        ("H1_1JET_319GEV_290PB-1_DIF_PTQ2", "grids"),
    ],
)
def test_a_set_that_cannot_be_predicted_gives_the_cause(name, cause):
    with pytest.raises(pf.InputError, match=cause) as raised:
        pf.load(name)
    assert name in str(raised.value) and "Unknown" not in str(raised.value)


def test_a_name_cannot_lead_out_of_the_package(tmp_path):
    (tmp_path / "metadata.yaml").write_text("implemented_observables: [{observable_name: A}]")
    assert commondata.metadata_of("NMC_NC_NOTFIXED_EM-F2")
    for name in f"{tmp_path}_A", "../commondata/NMC_NC_NOTFIXED_EM-F2":
        assert not commondata.metadata_of(name)

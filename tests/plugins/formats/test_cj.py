import numpy as np
import pandas as pd
import pytest
from scipy.interpolate import griddata

import pdfframe as pf
from typed_tables import load_text, refusal

MADE_UP = """\
,exp,x,Q2,obs,target,lepton beam,current,units,value,dstat_u,%sys_u,%dE_c,dRC_c,%*norm_c
0,made up,0.1,10,F2,d/p,mu_minus,nc,1,0.9,0.02,1,-0.5,0.003,2
1,made up,0.2,20,F2,d/p,mu_minus,nc,1,0.8,0.03,2,0.5,0.004,2
"""


@pytest.mark.parametrize("text", [MADE_UP, MADE_UP.replace("_u", " U").replace("_c", " C")])
def test_suffixes_give_the_kind_of_each_error(tmp_path, text):
    point = load_text(tmp_path, text).isel(point=0)
    reaction = [point[name] for name in ("observable", "target", "process", "lepton")]
    assert reaction == ["F2d/F2p", "deuteron", "EM", "mu-"]
    assert point["source"].values.tolist() == ["mine:dE", "mine:dRC", "mine:norm"]
    assert point["multiplicative"].values.tolist() == [True, False, True]
    np.testing.assert_allclose(point["correlated"], [-0.0045, 0.003, 0.018])
    assert [point["uncorrelated_add"], point["uncorrelated_mult"]] == pytest.approx([0.02, 0.009])


def test_an_error_without_a_suffix_is_not_dropped(tmp_path):
    assert "'dRC'" in refusal(tmp_path, MADE_UP.replace("dRC_c", "dRC"))


@pytest.mark.parametrize(
    ("name", "file", "target", "norm"),
    [("e665-p", "10062.csv", "proton", 0.018), ("e665-d", "10063.csv", "deuteron", 0.019)],
)
def test_e665(outside_data, name, file, target, norm):
    data, table = pf.load(name), pd.read_csv(outside_data / "e665" / file)
    np.testing.assert_allclose(data["value"], table["value"])
    np.testing.assert_allclose(data["q2"], table["Q2"])
    np.testing.assert_allclose(data["uncorrelated_add"], np.hypot(table.stat_u, table.sys_u))
    np.testing.assert_allclose(data["correlated"].T, [norm * table["value"]])
    for label, expected in {"target": target, "process": "EM", "experiment": "E665"}.items():
        assert set(data[label].values) == {expected}


def test_sompdf_is_the_world_data_and_e665(outside_data, world):
    data = pf.load("sompdf")
    assert set(data["experiment"].values) == {"SLAC", "BCDMS", "NMC", "E665", "HERA"}
    assert data.sizes["point"] == world.sizes["point"] + 2 * 91
    assert data.sizes["source"] == world.sizes["source"] + 2


def test_a_total_is_not_added_to_its_parts(tmp_path):
    (tmp_path / "a.csv").write_text("x,Q2,value,stat_u,total_u,obs,target\n0.1,10,1,0.1,0.2,F2,p\n")
    with pytest.raises(pf.InputError, match="'total_u' may include 'stat_u'"):
        pf.load(tmp_path / "a.csv")
    assert pf.load(tmp_path / "a.csv", ignore="stat_u")["uncorrelated_add"] == 0.2


def test_e665_is_f2_as_nmc_measured_it(outside_data):
    """At high y a reduced cross section would lie below NMC's F2, for which R was not set to 0."""
    data = pf.load("e665-p")
    nmc = pf.load(outside_data / "hepdata" / "nmc-proton", systematics="uncorrelated")
    places = (np.log(np.transpose([each["x"], each["q2"]])) for each in (nmc, data))
    f2 = griddata(next(places), nmc["value"].values, next(places))
    used = np.isfinite(f2) & (data["q2"] / (2 * pf.PROTON_MASS * 470 * data["x"]) > 0.3).values
    weights = (f2 / data["uncorrelated_add"].values)[used] ** 2
    ratio = np.average((data["value"].values / f2)[used], weights=weights)
    assert ratio == pytest.approx(1, abs=weights.sum() ** -0.5)

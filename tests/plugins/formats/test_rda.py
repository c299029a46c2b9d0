import numpy as np
import pandas as pd
import pytest
import rdata

import pdfframe as pf
from damage import assert_survives_damage
from pdfframe_formats.cteq import rda

MADE_UP = pd.DataFrame({"a": [0.5, 1.5, 2.5], "b": [3.5, 1.0, 2.0], "kind": ["p", "q", "p"]})
# rdata cannot write the text columns that pandas keeps in Arrow.
MADE_UP = MADE_UP.astype(dict.fromkeys(MADE_UP.select_dtypes(exclude="number"), object))


def test_the_ct14_table_gives_pdfsense_rda(outside_data):
    theirs, ours = pf.load(outside_data / "pdfsense" / "pdfsense.rda"), pf.load("pdfsense-ct14")
    assert theirs.attrs["kind"] == "responses"
    assert ours.sizes == theirs.sizes
    ours = ours.sel(point=theirs["point"])
    for name in "delta", "x", "mu":
        np.testing.assert_allclose(ours[name], theirs[name], rtol=0, atol=1e-12)


@pytest.mark.parametrize("name", ["made.RData", "made.rds"])
def test_any_data_frame_is_a_table(tmp_path, name):
    if name.endswith("rds"):
        rdata.write_rds(tmp_path / name, MADE_UP)
    else:
        rdata.write_rda(tmp_path / name, {"frame": MADE_UP, "other": np.arange(3.0)})
    table = pf.load(tmp_path / name)
    np.testing.assert_array_equal(table["features"], MADE_UP[["a", "b"]])
    assert table["kind"].values.tolist() == ["p", "q", "p"]
    assert pf.provenance(table)["using"].endswith(name)
    assert pf.load(tmp_path / name, labels=["a"]).sizes["feature"] == 1


def test_several_data_frames_need_a_choice(tmp_path):
    rdata.write_rda(tmp_path / "made.rda", {"one": MADE_UP, "two": MADE_UP[:2]})
    with pytest.raises(pf.InputError, match="`frame`: one, two"):
        pf.load(tmp_path / "made.rda")
    assert pf.load(tmp_path / "made.rda", frame="two").sizes["point"] == 2


def test_damage(tmp_path):
    rdata.write_rda(tmp_path / "made.rda", {"one": MADE_UP})
    assert_survives_damage(tmp_path / "made.rda", lambda: pf.load(tmp_path / "made.rda"), 30)


@pytest.mark.parametrize("packing", ["gzip", "bzip2", "xz", None])
def test_the_limit_is_on_the_unpacked_size(tmp_path, monkeypatch, packing):
    path = tmp_path / "made.rda"
    rdata.write_rda(path, {"one": pd.DataFrame({"a": np.ones(2000)})}, compression=packing)
    assert pf.load(path).sizes["point"] == 2000
    monkeypatch.setattr(rda, "MAX_UNPACKED_BYTES", 10_000)
    with pytest.raises(pf.InputError, match="past the limit of 10,000 bytes"):
        pf.load(path)

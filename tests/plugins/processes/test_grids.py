"""Users' own grids, here made up, against PineAPPL's convolution."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import pdfframe as pf
from made_up_grids import NLO, convolved, write_grid
from pdfframe.qcd.theory import qcd_of
from pdfframe.testing import made_up
from pdfframe.toolkit import Axis, axis_of, with_images
from pdfframe_processes.grids import recipe as recipes

K = np.array([1.1, 1.2, 0.9])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_grid("a.lz4"), write_grid("b.lz4", seed=1), write_grid("total.lz4", bins=1, seed=2)
    Path("k.dat").write_text("*****\nMade up\n*****\n1.1 0\n1.2 0\n0.9 0\n")
    return tmp_path


@pytest.fixture(scope="module")
def fit():
    return made_up("fit").isel(member=[0])


def paired(recipe, size=3, **labels):
    if not recipe.endswith("lz4"):
        Path("recipe.yaml").write_text(recipe)
    data = pf.measurements(np.ones(size), 0.1, dataset="made up", **labels)
    return pf.load(data, "grids", grids=recipe if recipe.endswith("lz4") else "recipe.yaml")


def predicted(data, fit, **theory):
    """From the fit's PDFs as a set, which need no evolution at the theory's order."""
    using = "hoppet" if theory.get("order") in ("nnlo", "n3lo") else None
    return pf.predict(data, pf.pdfs(fit), pf.theory(using, **theory)).values[0]


@pytest.mark.parametrize(
    "kind",
    [{}, {"hadrons": (2212, -2212)}, {"hadrons": (2212,)}, {"evolution_basis": True}],
    ids=["pp", "antiproton", "DIS", "evolution basis"],
)
def test_a_grid_gives_what_pineappl_does(kind, fit):
    data = paired(write_grid("c.lz4", **kind))
    for order, loops in ("lo", 1), ("nlo", 2):
        for scales in {}, {"mu_r": 2, "mu_f": 0.5}:
            expected = convolved("c.lz4", fit, loops, **scales)
            assert predicted(data, fit, order=order, **scales) == pytest.approx(expected, 1e-9)
    assert pf.predict(data, fit).values[0] == pytest.approx(convolved("c.lz4", fit), 5e-4)


def test_operands_combine(fit):
    a, b, total = (convolved(f"{name}.lz4", fit) for name in ("a", "b", "total"))
    for recipe, expected in {
        "{grids: a.lz4, scale: 1e3, factors: [k.dat, k.dat]}": 1000 * K**2 * a,
        "{grids: [a.lz4, {file: b.lz4, scale: 2}], bins: [1, 5]}": np.r_[a[1:], 2 * b[:2]],
        "{operands: [a.lz4, b.lz4]}": a + b,
        "{operation: ratio, operands: [a.lz4, total.lz4]}": a / total,
        "{operation: ratio, operands: [a.lz4, b.lz4, b.lz4, total.lz4]}": (a + b) / (b + total),
        "{operation: asymmetry, operands: [a.lz4, b.lz4]}": (a - b) / (a + b),
    }.items():
        data = paired(recipe, len(expected))
        assert predicted(data, fit) == pytest.approx(expected, 1e-9), recipe
        assert predicted(data.isel(point=[2, 0]), fit) == pytest.approx(expected[[2, 0]], 1e-9)


def test_a_point_has_one_prediction_whatever_others_come_with_it(fit):
    write_grid("c.lz4", bins=12)
    data = paired("{operation: ratio, operands: [c.lz4, total.lz4]}", 12)
    together = pf.predict(data, fit).values[0]
    assert pf.predict(data.isel(point=[7]), fit).values[0] == pytest.approx(together[7], 1e-9)


def test_points_in_a_gap_are_refused_and_the_rest_follow_it(fit):
    data = paired("{grids: [total.lz4, {file: a.lz4, gap: 2}]}", 6)
    assert predicted(data.isel(point=[3, 4, 5]), fit) == pytest.approx(convolved("a.lz4", fit))
    with pytest.raises(pf.InputError, match=r"made up:1 .* no bin in its grids"):
        predicted(data, fit)


def test_nnlo_needs_k_factors_or_a_grid_of_that_order(fit, needs_hoppet):
    data, nlo = paired("{grids: a.lz4, nnlo: k.dat}"), convolved("a.lz4", fit)
    assert predicted(data, fit) == pytest.approx(nlo)
    for order in "nnlo", "n3lo":
        assert predicted(data, fit, order=order) == pytest.approx(K * nlo)
        with pytest.raises(pf.InputError, match=r"bin 0 of a\.lz4.*no K-factors"):
            predicted(paired("a.lz4"), fit, order=order)
    write_grid("c.lz4", orders=[*NLO, (3, 2, 0, 0)])
    for field, loops in ("nnlo", 2), ("at_nnlo", 3):
        found = predicted(paired(f"{{grids: c.lz4, {field}: k.dat}}"), fit, order="nnlo")
        assert found == pytest.approx(K * convolved("c.lz4", fit, loops))
    with pytest.raises(pf.InputError, match="only LO"):
        predicted(paired(write_grid("c.lz4", orders=NLO[:1])), fit)


@pytest.mark.parametrize(
    ("grid", "order", "follows"),
    [
        ({}, "nlo", True),
        ({}, "nnlo", False),
        ({"orders": NLO[:2]}, "lo", True),
        ({"orders": NLO[:2]}, "nlo", False),
        ({"orders": [*NLO[:2], NLO[3]]}, "nlo", False),
        ({"orders": [(0, 2, 0, 0), (1, 2, 0, 0), (1, 2, 0, 1)]}, "nlo", True),
        ({"q2": (4, 9)}, "nlo", False),
    ],
)
def test_points_follow_the_scales_only_with_all_their_logarithms(
    grid, order, follows, fit, request
):
    using = request.getfixturevalue("needs_hoppet") and "hoppet" if order == "nnlo" else None
    write_grid("c.lz4", **grid)
    data, scales = paired("{grids: c.lz4, nnlo: k.dat}"), {"mu_r": 0.5, "mu_f": 0.5}
    points = {name: data[name].values for name in ("grids", "bin")}
    qcd = qcd_of(pf.theory(using, order=order, **scales))
    assert pf.create("process", "grids").varies(points, qcd).tolist() == [follows] * 3
    moved = predicted(data, fit, order=order, **scales) != predicted(data, fit, order=order)
    assert moved.tolist() == [follows] * 3


@pytest.mark.parametrize(
    ("recipe", "words"),
    [
        ("{grids: absent.lz4}", "absent.lz4 is missing"),
        ("{grids: a.lz4, nnlo: absent.dat}", "absent.dat is missing"),
        ("{grids: a.lz4, nnlo: }", "give a value for nnlo"),
        ("{grids: a.lz4, nlo: k.dat}", "Unknown field 'nlo'"),
        ("{grids: cut.lz4}", "cut.lz4 is damaged"),
        ("{grids: k.dat}", "k.dat is damaged, or is not a PineAPPL grid"),
        ("{grids: a.lz4, nnlo: words.dat}", "words.dat, line 2"),
        ("{grids: a.lz4, nnlo: short.dat}", "short.dat has 2 factors for the 3 bins of a.lz4"),
        ("{grids: total.lz4}", "1 bins for the 3 points"),
        ("{operands: [a.lz4, total.lz4]}", "total.lz4 has 1 bins"),
        ("{operation: ratio, operands: a.lz4}", "even number"),
        ("{grids: a.lz4, scale: big}", "scale must be a number"),
        ("{grids: a.lz4, bins: [1, 4]}", "has 3 bins, not 4"),
        ("{grids: pion.lz4}", "pion.lz4 needs PDFs of the particle 211"),
        ("{grids: spin.lz4}", "spin.lz4 needs polarised"),
    ],
)
def test_a_faulty_file_is_named(recipe, words):
    Path("cut.lz4").write_bytes(Path("a.lz4").read_bytes()[:-200])
    Path("words.dat").write_text("1\nnan\n1\n"), Path("short.dat").write_text("1\n1\n")
    write_grid("pion.lz4", (2212, 211)), write_grid("spin.lz4", polarised=True)
    with pytest.raises(pf.InputError, match=words):
        paired(recipe)


def test_a_changed_file_gives_new_tables_and_never_serves_old_points(fit):
    old = paired("{grids: a.lz4, factors: k.dat}")
    before = pf.predict(old, fit).values[0]
    Path("k.dat").write_text("1\n1\n1\n")
    after = pf.predict(paired("{grids: a.lz4, factors: k.dat}"), fit).values[0]
    assert before / after == pytest.approx(K, 3e-4)
    with pytest.raises(pf.InputError, match=r"recipe\.yaml, or a file that it names, has changed"):
        predicted(old, fit)


def test_a_catalog_pairs_files_and_saved_points_find_them_elsewhere(
    fit, folder, monkeypatch, own_registry, tmp_path_factory
):
    Path("z.csv").write_text("rapidity,value,stat\n0.5,1,0.1\n1.5,2,0.1\n2.5,3,0.1\n")
    Path("z.yaml").write_text("{grids: a.lz4, factors: k.dat}")
    Path("catalog.yaml").write_text(
        "datasets: {z: {path: z.csv, reader: grids, "
        "options: {grids: z.yaml, table: {format: measurements, labels: [rapidity]}}}}"
    )
    expected, other = K * convolved("a.lz4", fit), tmp_path_factory.mktemp("other machine")
    pf.register("catalog.yaml"), monkeypatch.chdir(other)
    pf.save(pf.load("z"), "z.nc")
    shutil.move(folder, other / "data")
    monkeypatch.setenv("PDFFRAME_CACHE", str(other / "cache"))
    monkeypatch.setattr(recipes, "_loaded_from", {}), pf.forget()
    with pf.using_registry(pf.Registry()):
        data = pf.load("z.nc")
        assert folder.name not in str(data["grids"].values)
        with pytest.raises(pf.InputError, match=r"need the grids z\.yaml"):
            predicted(data, fit)
        monkeypatch.setenv("PDFFRAME_DATA", str(other / "data"))
        assert predicted(data, fit) == pytest.approx(expected)


def test_images_axes_and_cuts():
    along = {"rapidity": [0, 1, 5], "mass": 90, "sqrt_s": 9000, "doubt": ["", "", "made up"]}
    data = paired("a.lz4", **along)
    images = with_images(data)
    assert images["x"].values == pytest.approx(0.01 * np.exp([0, 1, -5]))
    assert images["x2"].values == pytest.approx([np.nan, 0.01 / np.e, np.nan], nan_ok=True)
    assert (images["mu"] == 90).all() and axis_of(data) == Axis("rapidity", "Rapidity")
    assert pf.DataSettings().keeps(data).tolist() == [True, True, False]
    assert pf.DataSettings(hadronic_cuts=False).keeps(data).all()
    dis = paired(write_grid("c.lz4", (2212,)), x=0.1, q2=[2, 5, 20])
    assert pf.DataSettings().keeps(dis).tolist() == [False, True, True]
    assert pf.DataSettings(q2_min=10).keeps(dis).tolist() == [False, False, True]

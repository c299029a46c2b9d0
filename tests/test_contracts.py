"""Every built-in keeps the contract of its role, and the contracts catch broken plugins."""

from functools import cache
from importlib.util import find_spec

import numpy as np
import pandas as pd
import param
import pytest
import rdata

import pdfframe as pf
from made_up_grids import write_grid
from outside_names import outside_names
from pdfframe.datasets.catalog import read_catalog
from pdfframe.framework.hookspecs import HOOKS
from pdfframe.testing import ContractError, check_plugin, made_up
from typed_tables import CLEAN

BUILT_IN = [
    (role, key)
    for role in HOOKS
    for key, plugin in pf.registry().plugins(role).items()
    if plugin.__module__.startswith("pdfframe_")
]

SHORT_RUN = {"iterations": 2, "size": 2}
#: What a plugin needs, or what keeps its check short.
OPTIONS = {
    ("analysis", "alphas"): {"orders": ["nlo"]},
    ("analysis", "lagrange"): {"steps": 2},
    ("analysis", "lagrange-band"): {"flavours": ["uv"], "points": 2, "x_range": (0.1, 0.3)},
    ("analysis", "moments"): {"orders": [2], "q": [10.0]},
    ("analysis", "replicas"): {"replicas": 3},
    ("analysis", "seeds"): {"seeds": 2, "fitter_options": SHORT_RUN},
    ("analysis", "shifted-data"): {"steps": 2, "point": "made-up proton:30"},
    ("reducer", "select"): {"by": "experiment"},
    ("reducer", "som"): {"size": 3},
    ("reducer", "tsne"): {"iterations": 20},
    ("theory", "hoppet"): {"order": "nlo"},
    ("tour", "grand"): {"frames": 100},
    ("tour", "planned"): {"targets": [np.eye(5)[:, 1:3]]},
    ("writer", "gif"): {"seconds": 0.5},
}
NEEDS = {("theory", "hoppet"): "hoppet", ("reducer", "tsne"): "openTSNE"}
#: The analysis behind a viewer, where their keys differ.
MAKERS = {
    "influential-points": "influence",
    "outlying-points": "influence",
    "ranking": "sensitivity",
    "reciprocated": "reciprocated-distance",
    "seed-histories": "seeds",
    "sensitivity-map": "sensitivity",
    "tension-shifts": "tension",
}
HADRONS = {"grids": (2212, 2212), "dis-grids": (2212,)}
OUTSIDE_FILES = {
    "cj": "e665/10062.csv",
    "cteq-dta": "cteq/CT14nn.00.dta",
    "cteq-pds": "cteq/CT14nn.00.pds",
    "pdfsense": "pdfsense/residualNset_samept_data_CT14NNLO.dat",
    "xfitter": "xfitter/HERA1+2_CCep-thexp.dat",
}
MADE_UP_HEPDATA = """\
independent_variables:
- {header: {name: X}, values: [{value: 0.01}]}
- {header: {name: Q**2}, values: [{value: 20}]}
dependent_variables:
- header: {name: F2}
  qualifiers: [{name: RE, value: E- P --> E- X}]
  values: [{value: 0.8, errors: [{symerror: 0.1, label: stat}]}]
"""


def options_for(role, key):
    if (role, key) == ("analysis", "profile"):
        planned = pf.analyse(made_up("fit"), "pseudo-data", x_bins=3, q2_bins=3)
        return {"measurements": planned, "delta_chi2": 1.0}
    if (role, key) == ("analysis", "directions"):
        return {"pdfs": made_up("pdfs")}
    return OPTIONS.get((role, key), {})


def input_for(analysis):
    if analysis == "directions":  # The made-up projection is of a table, not of responses.
        return pf.reduce(made_up("responses"))
    return made_up(pf.registry().get("analysis", analysis).kinds[0])


@cache
def analysed(key):
    return pf.analyse(input_for(key), key, **options_for("analysis", key))


def result_for(viewer):
    """For the viewers that show what only one plugin makes."""
    if (maker := MAKERS.get(viewer.key, viewer.key)) in pf.registry().plugins("analysis"):
        return analysed(maker)
    return pf.fit(made_up("measurements"), "som-ga", **SHORT_RUN)


def takes_made_up_data(viewer):
    return any(viewer.accepts(made_up(kind)) for kind in viewer.kinds if kind != "analysis")


def file_for(key, folder, request):
    if key in OUTSIDE_FILES:
        return request.getfixturevalue("outside_data") / OUTSIDE_FILES[key]
    if key == "nnpdf":
        return pf.catalog().entries["slac-p"].installed
    if key == "grids":
        (folder / "made.csv").write_text("value,stat\n1,0.1\n2,0.1\n3,0.1\n")
        return folder / "made.csv"
    if key == "rda":
        rdata.write_rds(folder / "made.rds", pd.DataFrame({"a": [0.5, 1.5], "b": [3.5, 1.5]}))
        return folder / "made.rds"
    saved = {"netcdf": ("fit", "a.nc"), "lhapdf": ("pdfs", "A"), "projector": ("table", "a.tsv")}
    if key in saved:
        kind, name = saved[key]
        data = made_up(kind).isel(member=[0, 1, 2], missing_dims="ignore")
        return pf.save(data, folder / name, format=key)
    name, text = ("a.yaml", MADE_UP_HEPDATA) if key == "hepdata" else ("a.csv", CLEAN)
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


@pytest.mark.filterwarnings("ignore::pdfframe.FitWarning")
@pytest.mark.parametrize(("role", "key"), BUILT_IN)
def test_a_built_in_keeps_its_contract(role, key, tmp_path, request):
    if (library := NEEDS.get((role, key))) and not find_spec(library):
        pytest.skip(f"needs {library}")
    plugin, sample, options = pf.registry().get(role, key), None, options_for(role, key)
    if role == "reader":
        sample = file_for(key, tmp_path, request)
        options = {"grids": write_grid(tmp_path / "a.lz4")} if key == "grids" else options
    elif role == "process" and key in HADRONS:
        grid = write_grid(tmp_path / "a.lz4", HADRONS[key])
        sample = pf.load(pf.measurements(np.ones(3), 0.1), "grids", grids=grid)
    elif (role, key) == ("analysis", "directions"):
        sample = input_for(key)
    elif key == "gif":
        sample = pf.view(made_up("projection"), "tour")
    elif key == "sensitivity" or (role, key) == ("analysis", "constraints"):
        sample = made_up("fit")  # Responses would need the option `pdfs`, which a fit refuses.
    elif role == "viewer" and not takes_made_up_data(plugin):
        sample = result_for(plugin)
    check_plugin(plugin, sample, **options)


def test_the_nnpdf_reader_keeps_its_contract_with_grids(outside_data):
    check_plugin(pf.registry().get("reader", "nnpdf"), "ATLAS_Z0_13TEV_TOT")


@pytest.mark.parametrize("path", pf.registry().catalog_paths(), ids=lambda path: path.name)
def test_a_built_in_catalog_keeps_its_contract(path, request):
    if outside_names() & read_catalog(path).entries.keys():
        request.getfixturevalue("outside_data")
    check_plugin(path)


def broken(base, **members):
    return type("Broken", (base,), {"key": "broken", "__doc__": "Made to fail.", **members})


def first_two(self, data):
    return pf.matrix(data).values[:, :2]


def centred_in_place(self, data):
    pf.matrix(data).values -= 1
    return first_two(self, data)


def without_labels(self, data):
    scores = {"score": (("point", "component"), first_two(self, data))}
    return pf.make("projection", scores, {"point": data["point"].values})


def watching_for_ever(self):
    self.link.param.watch(lambda event: None, "selection")
    return "A line of text"


def with_a_spare_scale(self, x, p):
    sea = 0.1 * pf.power_law(x, 0, 7)
    valence = p["size"] * pf.power_law(x, 0.7, 3)
    return {"g": sea, "uv": valence, "dv": valence, "ubar": sea, "dbar": sea, "s": sea}


def without_gluons(self, q, flavours):
    kernels = pf.theory("dglap").evolve(q, flavours)
    return {name: kernel for name, kernel in kernels.items() if not name.startswith("gluon")}


BROKEN = {
    "have a docstring": broken(pf.Reducer, __doc__=None, reduce=first_two),
    "document its option": broken(pf.Reducer, size=param.Integer(1), reduce=first_two),
    "rename its option start": broken(pf.Fitter, start=param.Number(0, doc="Taken.")),
    "leave its input": broken(pf.Reducer, reduce=centred_in_place),
    "same result twice": broken(
        pf.Reducer, reduce=lambda _, data: np.random.default_rng().random((data.sizes["point"], 2))
    ),
    "finite scores": broken(pf.Reducer, reduce=lambda self, data: first_two(self, data) * np.nan),
    "keep the labels": broken(pf.Reducer, reduce=without_labels),
    "orthonormal": broken(pf.Tour, path=lambda _, data: np.ones((3, 5, 2))),
    "one number for each": broken(pf.Index, score=lambda _, points, groups: points.var()),
    "apart from the others": broken(
        pf.Index, score=lambda _, points, groups: points.var(axis=(1, 2)) / points.var()
    ),
    "survive netCDF": broken(
        pf.Analysis, kinds=("table",), analyse=lambda _, data: pf.make("analysis", {}, note=None)
    ),
    "accept a sample": broken(pf.Viewer, kinds=("analysis",)),
    "let go of its link": broken(pf.Viewer, kinds=("table",), plot=watching_for_ever),
    "find the least χ²": broken(pf.Fitter, minimise=lambda _, posed: pf.Solution(posed.start)),
    "converge, but": broken(pf.Fitter, minimise=lambda _, posed: pf.Solution(posed.start, "stuck")),
    "depend on size": broken(
        pf.Shape, size=pf.Free(1.0, doc="Spare."), components=with_a_spare_scale
    ),
    "conserve momentum": broken(pf.Theory, evolve=without_gluons),
    "create the file": broken(pf.Writer, kinds=("table",), write=lambda *_: None),
}


@pytest.mark.parametrize("rule", BROKEN)
def test_a_broken_plugin_is_caught(rule):
    with pytest.raises(ContractError, match=rule):
        check_plugin(BROKEN[rule])
    assert "broken" not in pf.registry().plugins(BROKEN[rule].role)


@pytest.mark.parametrize(
    ("rule", "members"),
    [
        ("not recognise", {"recognises": classmethod(lambda cls, path: True)}),
        ("refuse an empty file with pf.InputError, not IndexError", {}),
        ("refuse an empty file[.]", {"read": lambda self, path: made_up("table")}),
    ],
)
def test_a_broken_reader_is_caught(rule, members, tmp_path):
    def read(self, path):
        return pf.measurements([float(path.read_text().split()[0])], 0.1)

    (tmp_path / "one.txt").write_text("1.5")
    with pytest.raises(ContractError, match=rule):
        check_plugin(broken(pf.Reader, **{"read": read, **members}), tmp_path / "one.txt")


@pytest.mark.parametrize(
    ("rule", "entry"),
    [
        ("have a description", "mine: {path: a.csv}"),
        ("kind: measurements", "mine: {path: a.csv, description: Made up}"),
    ],
)
def test_a_broken_catalog_is_caught(rule, entry, tmp_path):
    (tmp_path / "a.csv").write_text(CLEAN, encoding="utf-8")
    (tmp_path / "catalog.yaml").write_text(f"datasets: {{{entry}}}")
    with pytest.raises(ContractError, match=rule):
        check_plugin(tmp_path / "catalog.yaml")

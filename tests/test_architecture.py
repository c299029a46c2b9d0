"""Imports run one way: app → core ← plugins."""

import ast
from pathlib import Path

import pytest

import pdfframe as pf
from pdfframe import toolkit
from pdfframe.framework.hookspecs import HOOKS
from processes import modules_after

ROOT = Path(__file__).parents[1]
CORE = sorted((ROOT / "pdfframe").rglob("*.py"))
PLUGINS = sorted([*(ROOT / "plugins").rglob("*.py"), *(ROOT / "catalogs").glob("*.py")])
DRAWING = {"panel", "bokeh", "holoviews", "matplotlib"}
#: Keys that are also the core's own words: kinds, verbs, variables and attributes.
SHARED_WORDS = {"measurements", "table", "tour", "pdfs", "chi2", "parameters", "points", "hessian"}
SHARED_WORDS |= {"replicas"}
PUBLIC = """
Analysis Array BOSONS COMPONENTS CONVERGED Cancelled Covariance Cuts DataSettings FLAVOUR_NAMES
FitError FitSettings FitWarning Fitter Free Index Input InputError KERNELS Link MATRIX_KINDS
ONE_SIGMA PARTONS PROTON_MASS PdfModel PdfframeError Plugin PluginWarning Problem Reader Reducer
Registry SCHEMAS Shape Solution Study Term Theory Tour Update Viewer Writer X_MAX X_MIN X_NODES
Z_MASS alphas analyse atomic born_charges cache_folder cached cached_dataset catalog check chi2_by
combine compare convolution create cut error_model evaluate fingerprint fit fit_result
flavour_weights forget gradient hookimpl kind_of labels link load make matrix measurements
measurements_of monitor one_thread pdfs plugins_in point_coords power_law predict problem progress
provenance read_yaml reduce register registry require_converged responses responses_from save
shape sigmas sum_of_squares summary theory tolerance_at total_error tour uncertainty unknown
unless_on_edge using_registry version_of view viewers_for x_basis x_integral
"""


def nodes(file):
    return ast.walk(ast.parse(file.read_text(encoding="utf-8")))


def imports(file):
    for node in nodes(file):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module or ''}.{alias.name}".strip(".") for alias in node.names)


def test_the_core_imports_no_plugin():
    assert len(CORE) > 30
    assert not [(f.name, name) for f in CORE for name in imports(f) if name.startswith("pdfframe_")]


def test_the_core_imports_neither_the_app_nor_the_command_line():
    inner = [file for file in CORE if file.parent.name not in ("app", "cli", "pdfframe")]
    assert not [(f.name, n) for f in inner for n in imports(f) if {"app", "cli"} & {*n.split(".")}]


def test_the_core_names_no_plugin():
    keys = {key for role in HOOKS for key in pf.Registry().plugins(role)} - SHARED_WORDS
    assert {"pca", "dglap", "netcdf"} <= keys
    texts = [(f.name, n.value) for f in CORE for n in nodes(f) if isinstance(n, ast.Constant)]
    assert not [(name, text) for name, text in texts if text in keys]


def test_plugins_use_only_the_public_names():
    assert len(PLUGINS) > 30
    public = {"pdfframe", "pdfframe.toolkit", *(f"pdfframe.{name}" for name in pf.__all__)}
    public |= {f"pdfframe.toolkit.{name}" for name in toolkit.__all__}
    for file in PLUGINS:
        own = [name for name in imports(file) if name.partition(".")[0] == "pdfframe"]
        assert set(own) <= public, file
        attributes = (node for node in nodes(file) if isinstance(node, ast.Attribute))
        used = {node.attr for node in attributes if getattr(node.value, "id", None) == "pf"}
        assert used <= set(pf.__all__), file


def test_the_public_names_are_these():
    assert sorted(pf.__all__) == sorted(PUBLIC.split())
    assert not [name for name in pf.__all__ if type(getattr(pf, name)) is type(pf)]


COMMAND = "from pdfframe.cli import main\nmain({!r}.split(), standalone_mode=False)"


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import pdfframe\n" + COMMAND.format("--help"), {"numpy", "param", "yaml", *DRAWING}),
        (COMMAND.format("fit hera"), {"dask", "h5py", "pooch", "nnpdf_data", *DRAWING}),
        (
            "import pdfframe as pf\npf.tour(pf.reduce(pf.responses(pf.fit(pf.load('hera')))))",
            DRAWING,
        ),
    ],
    ids=["help", "fit command", "script"],
)
def test_nothing_is_imported_before_it_is_needed(code, unwanted):
    loaded = modules_after(code)
    assert "pdfframe" in loaded and not loaded & unwanted

"""Imports run one way: app → core ← plugins."""

import ast
import re
from graphlib import TopologicalSorter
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
SHARED_WORDS |= {"replicas", "alphas"}
PUBLIC = """
Analysis Array COMPONENTS CONVERGED Cancelled Covariance Cuts DataSettings FLAVOUR_NAMES FitError
FitSettings FitWarning Fitter Free Index Input InputError KERNELS Link MATRIX_KINDS ONE_SIGMA
PARTONS PROTON_MASS PdfModel PdfframeError Plugin PluginWarning Problem Process Reader Reducer
Registry SCHEMAS Shape Solution Study Theory Tour Update Viewer Writer X_MAX X_MIN X_NODES Z_MASS
alphas analyse atomic cache_folder cached cached_dataset catalog check chi2_by combine compare
convolution create cut error_model evaluate fingerprint fit fit_result flavour_weights forget
gradient hookimpl kind_of labels link load make matrix measurements measurements_of monitor
one_thread pdfs plugins_in point_coords power_law predict problem progress provenance read_yaml
reduce register registry require_converged responses responses_from save shape sigmas
sum_of_squares summary theory tolerance_at total_error tour uncertainty unknown
using_registry version_of view viewers_for x_basis x_integral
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


def module_of(file):
    parts = (
        file.relative_to(ROOT / "plugins" if file.is_relative_to(ROOT / "plugins") else ROOT)
        .with_suffix("")
        .parts
    )
    return ".".join(parts)


def imported_modules(file, known):
    """The modules of this project that a file imports, be it within a function."""
    package = module_of(file).split(".")[:-1]
    for_types = [
        n.body for n in nodes(file) if isinstance(n, ast.If) and "TYPE_CHECKING" in ast.dump(n.test)
    ]
    unrun = {node.lineno for body in for_types for node in body}
    for node in nodes(file):
        if isinstance(node, ast.ImportFrom) and node.lineno not in unrun:
            base = [*package[: len(package) + 1 - node.level]] if node.level else []
            base = ".".join([*base, *filter(None, [node.module])])
            yield from known & {base, *(f"{base}.{alias.name}" for alias in node.names)}


def test_no_modules_import_each_other_in_a_circle():
    files = {module_of(file): file for file in (*CORE, *PLUGINS)}
    graph = {name: set(imported_modules(file, files.keys())) for name, file in files.items()}
    assert "pdfframe.qcd.theory" in graph["pdfframe.qcd.evolution"]
    TopologicalSorter(graph).prepare()


def test_no_plugin_package_imports_another():
    for file in PLUGINS:
        packages = {
            name.partition(".")[0] for name in imports(file) if name.startswith("pdfframe_")
        }
        assert packages <= {module_of(file).partition(".")[0]}, file


def test_the_core_knows_no_process():
    words = re.compile(r"\b(w2\w*|lepton|target_mass|deuteron|twist\w*|sigma_r|xF3)\b|W²")
    assert not [
        (f.name, m[0])
        for f in CORE
        if f.name != "testing.py" and (m := words.search(f.read_text("utf-8")))
    ]


def test_no_private_name_of_panel_or_param_is_used():
    private = {"_handle_msg", "_cleanup", "_views", "_validate", "_loaded", "_models", "_documents"}
    for file in (*CORE, *PLUGINS):
        used = (n for n in nodes(file) if isinstance(n, ast.Attribute) and n.attr in private)
        assert not [n.attr for n in used if getattr(n.value, "id", "") != "self"], file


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
        (COMMAND.format("fit hera"), {"dask", "h5py", "requests", "nnpdf_data", *DRAWING}),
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

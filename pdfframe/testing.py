"""Contract tests for the authors of plugins: `check_plugin(MyReducer)`."""

import os
import tempfile
import warnings
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

import pdfframe as pf

from .framework.catalog_file import read_catalog
from .qcd.evolution import evolve_inputs
from .qcd.theory import coupling, q_knots

__all__ = ["ContractError", "check_plugin", "made_up"]

#: Names that a study's step, `pf.fit` or `pdfframe fit` would not pass on to the plugin.
_STEP_KEYS = ("do", "input", "using")
_FIT_KEYS = ("data", "theory", "shape", "model", "fitter", "output", "format", "overwrite", "help")
_SUM_RULE_ERROR = 0.01


class ContractError(AssertionError):
    """A plugin breaks a rule of its role."""


def check_plugin(plugin: Any, sample: Any = None, /, **options: Any) -> None:
    """Raise `ContractError` if a plugin class, or the catalog at a path, breaks its role's rules.

    The plugin runs with `options` on `sample`, or else on made-up data of each kind that it takes.
    A reader always needs a sample: a file or folder, an installed name or an object in memory.
    Errors that the plugin itself raises pass through, with their traceback.
    """
    with (
        pf.using_registry(pf.Registry()) as registry,
        tempfile.TemporaryDirectory() as scratch,
        warnings.catch_warnings(action="ignore", category=pf.FitWarning),
    ):
        registry.register(plugin)
        if isinstance(plugin, str | os.PathLike):
            return _check_catalog(Path(plugin))
        _check_declarations(plugin)
        if plugin.role == "viewer":
            return _check_viewer(plugin, sample, Path(scratch), options)
        _CHECKS[plugin.role](plugin(**options), sample, Path(scratch))


def made_up(kind: str) -> xr.Dataset:
    """A small dataset of made-up numbers, of any kind but "analysis"."""
    return _made_up(kind).copy(deep=True)


@cache
def _made_up(kind: str) -> xr.Dataset:
    makers: dict[str, Callable[[], xr.Dataset]] = {
        "measurements": _measurements,
        "fit": lambda: pf.fit(made_up("measurements")),
        "pdfs": lambda: pf.pdfs(made_up("fit")),
        "responses": lambda: pf.responses(made_up("fit")),
        "table": _table,
        "projection": lambda: pf.reduce(made_up("table")),
        "tour": lambda: pf.tour(made_up("projection")),
    }
    if kind not in makers:
        raise pf.unknown("kind of made-up data", kind, makers)
    return makers[kind]()


def _measurements() -> xr.Dataset:
    x, q2, target = (
        axis.ravel()
        for axis in np.meshgrid(np.geomspace(1e-3, 0.6, 12), [30.0, 300.0], ["proton", "deuteron"])
    )
    about: dict[str, Any] = {"x": x, "q2": q2, "target": target, "process": "NC"}
    about |= {"observable": "F2", "dataset": [f"made-up {name}" for name in target]}
    truth = pf.predict(pf.measurements(np.ones(len(x)), 1.0, **about)).values
    value = truth * np.random.default_rng(0).normal(1, 0.02, len(x))
    return pf.measurements(value, 0.02 * truth, multiplicative={"norm": 0.01 * value}, **about)


def _table() -> xr.Dataset:
    rng = np.random.default_rng(0)
    group = np.arange(60) % 3
    numbers = rng.normal(size=(60, 5)) + 3 * rng.normal(size=(3, 5))[group]
    coords = {
        "point": [f"made-up:{number}" for number in rng.permutation(60)],
        "experiment": ("point", np.array(["A", "B", "C"])[group]),
        "feature": list("abcde"),
    }
    return pf.make("table", {"features": (("point", "feature"), numbers)}, coords)


def _require(holds: Any, plugin: Any, rule: str) -> None:
    if not holds:
        raise ContractError(f"The {plugin.role} {plugin.key} must {rule}.")


def _check_declarations(plugin: Any) -> None:
    _require(plugin.description(), plugin, "have a docstring, whose first line describes it")
    taken = {*_STEP_KEYS}
    if plugin.role in ("fitter", "theory"):
        taken |= {*_FIT_KEYS, *pf.FitSettings.declared()}
    if plugin.role == "process":
        taken |= {*_FIT_KEYS, *pf.FitSettings.param, *pf.Theory.param}
    if plugin.role == "fitter":
        taken |= pf.Theory.declared().keys()
    for name, option in plugin.declared().items():
        _require(option.doc, plugin, f"document its option {name} with doc=")
        _require(name not in taken, plugin, f"rename its option {name}, as that name is taken")


def _samples(plugin: Any, sample: Any, kinds: tuple[str, ...]) -> list[Any]:
    offered = [sample] if sample is not None else [_offer(k) for k in kinds if k != "analysis"]
    accepted = [data for data in offered if not hasattr(plugin, "accepts") or plugin.accepts(data)]
    _require(accepted, plugin, "accept a sample: pass one that it takes, after the class")
    return accepted


def _offer(kind: str) -> Any:
    return pf.view(made_up("measurements")) if kind == "view" else made_up(kind)


def _result(plugin: Any, run: Callable[[Any], xr.Dataset], data: Any, scratch: Path) -> xr.Dataset:
    """What `run(data)` gives, once it has passed the rules that hold for every dataset."""
    before = data.copy(deep=True) if isinstance(data, xr.Dataset) else None
    result = pf.check(run(data))
    _require(before is None or data.identical(before), plugin, "leave its input as it is")
    _require(result.equals(run(data)), plugin, "give the same result twice: seed any randomness")
    try:
        saved = pf.load(pf.save(result, scratch / "result.nc", overwrite=True))
    except pf.InputError as error:
        raise ContractError(f"The result of {plugin.key} must survive netCDF. {error}") from None
    _require(saved.equals(result), plugin, "give a result that netCDF keeps as it is")
    return result


def _check_reducer(reducer: Any, sample: Any, scratch: Path) -> None:
    for data in _samples(reducer, sample, pf.MATRIX_KINDS):
        result = _result(reducer, lambda data: pf.reduce(data, reducer), data, scratch)
        _require(np.isfinite(result["score"]).all(), reducer, "give finite scores")
        known = np.isin(result["point"], data["point"]).all()
        _require(known, reducer, "keep the identities of the points")
        lost = sorted({*pf.labels(data)} - {*pf.labels(result)})
        _require(not lost, reducer, f"keep the labels {lost}: use pf.point_coords")


def _check_tour(tour: Any, sample: Any, scratch: Path) -> None:
    for data in _samples(tour, sample, ("table", "projection")):
        bases = _result(tour, lambda data: pf.tour(data, tour), data, scratch)["basis"].values
        fits = len(bases) and bases.shape[1] == pf.matrix(data).shape[1]
        _require(fits, tour, "give frames with one row for each variable of the data")
        orthonormal = np.allclose(bases.mT @ bases, np.eye(bases.shape[2]), atol=1e-5)
        _require(orthonormal, tour, "give orthonormal bases")


def _check_index(index: Any, sample: Any, scratch: Path) -> None:
    projected, groups = np.random.default_rng(0).normal(size=(4, 60, 2)), np.arange(60) % 3
    before = projected.copy()
    scores = np.asarray(index.score(projected, groups))
    _require((projected == before).all(), index, "leave its input as it is")
    _require(scores.shape == (4,), index, "give one number for each candidate")
    _require(np.isfinite(scores).all(), index, "give finite scores")
    alone = index.score(projected[2:3], groups)
    _require(np.allclose(alone, scores[2]), index, "score each candidate apart from the others")


def _check_analysis(analysis: Any, sample: Any, scratch: Path) -> None:
    for data in _samples(analysis, sample, analysis.kinds):
        _result(analysis, lambda data: pf.analyse(data, analysis), data, scratch)


def _check_viewer(viewer: Any, sample: Any, scratch: Path, options: dict[str, Any]) -> None:
    for data in _samples(viewer, sample, viewer.kinds):
        before, link = data.copy(deep=True), pf.Link()
        view = pf.view(data, viewer, link=link, **options)
        pf.save(view, scratch / "view.html", overwrite=True)
        view.__panel__()
        view.data = data.copy()
        if "point" in data.dims:
            link.selection = data["point"].values[:2].tolist()
        view.close()
        _require(data.identical(before), viewer, "leave its data as they are")
        watched = any(any(kinds.values()) for kinds in link.param.watchers.values())
        _require(not watched, viewer, "let go of its link when closed: watch with self.follow")


def _check_fitter(fitter: Any, sample: Any, scratch: Path) -> None:
    t = np.linspace(0, 1, 20)
    values = np.random.default_rng(0).normal(1 + 2 * t, 0.1)
    least = np.sum((np.polyval(np.polyfit(t, values, 1), t) - values) ** 2) / 0.1**2
    line = {"model": lambda t, a, b: a + b * t, "start": {"a": 1.2, "b": 1.5}}
    data = pf.measurements(values, 0.1, t=t) if sample is None else sample
    settings: dict[str, Any] = line if sample is None else {}
    fit = _result(fitter, lambda data: pf.fit(data, fitter, **settings), data, scratch)
    status = fit.attrs["status"]
    _require(status == pf.CONVERGED, fitter, f"converge, but its status is {status!r}")
    found = float(fit["chi2"])
    rule = f"find the least χ² of a straight line, {least:.2f}, but it ends at {found:.2f}"
    _require(sample is not None or found < least + 1, fitter, rule)


def _check_shape(shape: Any, sample: Any, scratch: Path) -> None:
    start = shape.values()
    _require(len(start), shape, "declare its parameters with pf.Free")
    candidates = np.vstack([start, start + 1e-3 * np.eye(len(start))])
    xf = shape.xf(candidates, pf.X_NODES)
    _require(np.isfinite(xf[0]).all(), shape, "have finite sum rules at its default parameters")
    alone = np.concatenate([shape.xf(row[None], pf.X_NODES) for row in candidates])
    apart = np.allclose(alone, xf, rtol=1e-9, atol=1e-12, equal_nan=True)
    _require(apart, shape, "treat each candidate apart from the others")
    for name, moved in zip(shape.free(), xf[1:], strict=True):
        changes = not np.allclose(moved, xf[0], rtol=1e-11, atol=0)
        _require(changes, shape, f"depend on {name}, even after the sum rules have scaled it")
    if shape.has_derivatives():
        steps = 1e-6 * np.eye(len(start))
        wanted = (shape.xf(start + steps, pf.X_NODES) - shape.xf(start - steps, pf.X_NODES)) / 2e-6
        slopes = shape.jacobian(start[None], pf.X_NODES)[0]
        _require(np.allclose(slopes, wanted, 1e-4, 1e-6), shape, "give the right derivatives")
    at_the_end = shape.xf(start[None], np.array([1 - 1e-9]))
    _require((abs(at_the_end) < 1e-4).all(), shape, "vanish at x = 1")


def _check_theory(theory: Any, sample: Any, scratch: Path) -> None:
    at_z = coupling(theory, np.array([pf.Z_MASS]))[0]
    _require(np.isclose(at_z, theory.alphas, rtol=1e-3), theory, "give its `alphas` at the Z mass")
    shape = pf.shape()
    knot = np.searchsorted(q_knots(theory)[0], 20.0)
    xf = evolve_inputs(theory, shape.xf(shape.values()[None], pf.X_NODES), shape.flavours)[
        0, :, knot
    ]
    momentum = xf.sum(axis=0) @ pf.x_integral()
    _require(abs(momentum - 1) < _SUM_RULE_ERROR, theory, f"conserve momentum, not {momentum:.3f}")
    up = (xf[pf.PARTONS.index(2)] - xf[pf.PARTONS.index(-2)]) @ pf.x_integral(-1)
    _require(abs(up / 2 - 1) < _SUM_RULE_ERROR, theory, f"keep two valence u quarks, not {up:.3f}")
    (data,) = _samples(theory, sample, ("measurements",))
    predictions = pf.predict(data, shape, theory)
    _require((predictions > 0).all(), theory, "give positive structure functions")


def _check_process(process: Any, sample: Any, scratch: Path) -> None:
    _require(process.names, process, "list in `names` the values of `process` that it predicts")
    data = made_up("measurements") if sample is None else sample
    _require(
        np.isin(data["process"], process.names).any(), process, "be given a sample of its points"
    )
    fit = made_up("fit").isel(member=[0])
    from_table, from_grid = (pf.predict(data, source).values for source in (fit, pf.pdfs(fit)))
    agree = np.allclose(from_table, from_grid, 2e-3, 1e-4 * abs(from_grid).max())
    _require(
        agree, process, "predict the same from a fit as from its PDFs: keep x and Q within theirs"
    )


def _check_reader(reader: Any, sample: Any, scratch: Path) -> None:
    _require(sample is not None, reader, "be given a sample to read, after the class")
    options = {name: getattr(reader, name) for name in reader.declared()}
    _result(reader, lambda source: pf.load(source, reader.key, **options), sample, scratch)
    _require(not reader.converts(object()), reader, "convert only the objects that it knows")
    (scratch / "empty folder").mkdir()
    (scratch / "noise.unknown").write_bytes(np.random.default_rng(0).bytes(1000))
    for path in scratch / "empty folder", scratch / "noise.unknown":
        _require(not reader.recognises(path), reader, f"not recognise this: {path.name}")
    if isinstance(sample, str | os.PathLike) and Path(sample).is_file():
        (empty := scratch / "empty folder" / Path(sample).name).touch()
        try:
            pf.load(empty, reader.key, **options)
        except Exception as error:
            plain = isinstance(error, pf.InputError)
            _require(plain, reader, f"refuse an empty file with pf.InputError, not {error!r}")
        else:
            _require(False, reader, "refuse an empty file")


def _check_writer(writer: Any, sample: Any, scratch: Path) -> None:
    for number, thing in enumerate(_samples(writer, sample, writer.kinds)):
        before = thing.copy(deep=True) if isinstance(thing, xr.Dataset) else None
        path = scratch / f"written{number}{next(iter(writer.suffixes), '')}"
        writer.write(thing, path)
        written = any(path.iterdir()) if path.is_dir() else path.exists() and path.stat().st_size
        _require(written, writer, "create the file or folder that it is given")
        _require(before is None or thing.identical(before), writer, "leave its input as it is")
    plain = all(suffix.startswith(".") and suffix == suffix.lower() for suffix in writer.suffixes)
    _require(plain, writer, "give its suffixes in lower case, each with its dot")


def _check_catalog(path: Path) -> None:
    own = read_catalog(path.expanduser().resolve())
    for name, entry in own.entries.items():
        if not entry.description:
            raise ContractError(f"{path}: the entry {name} must have a description.")
        if (kind := pf.kind_of(pf.load(name))) != entry.kind:
            raise ContractError(f"{path}: the entry {name} must say `kind: {kind}`.")
    for study in own.studies.values():
        pf.Study.open(study)


_CHECKS: dict[str, Callable[[Any, Any, Path], None]] = {
    "reader": _check_reader,
    "writer": _check_writer,
    "theory": _check_theory,
    "process": _check_process,
    "shape": _check_shape,
    "fitter": _check_fitter,
    "analysis": _check_analysis,
    "reducer": _check_reducer,
    "tour": _check_tour,
    "index": _check_index,
}

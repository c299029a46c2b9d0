"""From measurements and settings, or from a finished fit, to a `Problem`."""

import json
from collections.abc import Callable
from typing import Any

import numpy as np
import param
import xarray as xr

from ..datasets.cuts import Cuts, subset
from ..datasets.measurements import check_values
from ..framework.errors import FitError, InputError
from ..framework.kinds import SCHEMAS, Array, check, labels
from ..framework.registry import create, registry
from ..framework.threads import one_thread
from ..qcd.process import by_process
from .covariance import COVARIANCES, Covariance
from .model import FunctionModel, Model
from .pdf_model import PdfModel
from .problem import Problem


class DataSettings(Cuts):
    """Which points enter χ², and how their errors are treated."""

    key = "compare"
    covariance = param.Selector(
        objects=list(COVARIANCES),
        doc="Multiplicative errors scale with the prediction (t0) or with the data (experimental, "
        "which biases a fit low). Or all errors add in quadrature, bar normalisations or none.",
    )


class FitSettings(DataSettings):
    """What a fit takes besides its theory, its shape and the fitter's own options."""

    key = "fit"
    places = ("cut", "fit")
    free_alphas = param.Boolean(False, label="Fit α_s", doc="Fit α_s(MZ), as parameter `alphas`.")
    alphas_range = param.Range(
        (0.1, 0.135), bounds=(0.08, 0.14), step=0.001, label="α_s range", doc="Where α_s may go."
    )
    fixed = param.List(doc="Parameters to hold at their first values.")
    start = param.Dict(doc="First values of parameters, by name.")


def measurements_of(fit: xr.Dataset) -> xr.Dataset:
    """The measurements that a fit was made to."""
    names = [*SCHEMAS["measurements"], "point", "source", *labels(fit)]
    unwanted = [name for name in fit.variables if name not in names]
    return fit.drop_vars(unwanted).drop_attrs(deep=False).assign_attrs(kind="measurements")


def problem(
    source: xr.Dataset,
    /,
    theory: Any = None,
    shape: Any = None,
    model: Callable[..., Any] | None = None,
    **settings: Any,
) -> Problem:
    """What a fitter is given, from measurements and the arguments of `pf.fit`.

    From a fit: its own problem, starting at its best parameters.
    """
    source = check(source, "measurements", "fit")
    if source.attrs["kind"] == "fit":
        if theory or shape:
            raise InputError("A fit's problem has its own theory and shape.")
        return _problem_of(source, model, settings)
    chosen = FitSettings(**(_no_cuts() if model else {}) | settings)
    keep = chosen.keeps(source)
    data = subset(source, keep)
    check_values(data)
    cuts, of_processes = Cuts.declared(), FitSettings.of_processes()
    setup = {name: value for name, value in chosen.options().items() if name not in cuts}
    built: Model
    if model is not None:
        if theory or shape or chosen.free_alphas or _changed(setup, of_processes):
            raise InputError(
                "A model function takes no theory, shape, α_s or options of processes."
            )
        used: list[str] = []
        built, plugins = FunctionModel(model, chosen.start or {}, data), {}
    else:
        theory, shape = create("theory", theory), create("shape", shape)
        plugins = {plugin.role: [_own_key(plugin), plugin.options()] for plugin in (theory, shape)}
        built = _pdf_model(source, keep, chosen, theory=theory, shape=shape)
        used = built.processes
        plugins["theory"][1] = _relevant(theory.options(), theory.of_processes(), used)
        _follow_input_scale(built, shape, theory)
        _check_first_alphas(chosen, theory)
    with one_thread():
        made = Problem(
            data,
            built,
            Covariance(data, chosen.covariance),
            values=data.variables["value"].values,
            origin=built.start,
            varied=np.arange(len(built.start)),
            centres=np.array([centre for centre, _ in built.priors.values()]),
            setup={"settings": _relevant(setup, of_processes, used), **plugins},
        )
    return made.starting_at(**chosen.start or {}).fixing(*chosen.fixed, *built.idle)


def _no_cuts() -> dict[str, None]:
    return dict.fromkeys(Cuts.of_processes())


def _changed(values: dict[str, Any], declared: dict[str, Any]) -> set[str]:
    return {name for name, p in declared.items() if name in values and values[name] != p.default}


def _relevant(values: dict[str, Any], of_processes: dict[str, Any], used: list[str]) -> Any:
    """Without the untouched options of other processes, which the fit must not come to need."""
    needed = {name for key in used for name in registry().get("process", key).declared()}
    idle = of_processes.keys() - needed - _changed(values, of_processes)
    return {name: value for name, value in values.items() if name not in idle}


def _own_key(plugin: Any) -> str:
    """A fit is built again from keys, so an inherited one would bring back the parent class."""
    if "key" not in vars(type(plugin)):
        name = type(plugin).__name__
        raise InputError(
            f'Give the {plugin.role} {name} a name of its own: key = "{name.lower()}".'
        )
    return str(plugin.key)


def _check_first_alphas(chosen: FitSettings, theory: Any) -> None:
    """The theory's α_s is moved into the range only where it is no more than a first guess."""
    low, high = chosen.alphas_range
    first = (chosen.start or {}).get("alphas", theory.alphas if "alphas" in chosen.fixed else low)
    if chosen.free_alphas and isinstance(first, float) and not low <= first <= high:
        raise InputError(f"α_s = {first:.4g} lies outside alphas_range, {low:g} to {high:g}.")


def _follow_input_scale(model: Model, shape: Any, theory: Any) -> None:
    moved = zip(shape.free().items(), shape.defaults_at(theory), strict=True)
    for number, ((name, free), default) in enumerate(moved):
        if model.start[number] == free.default:
            model.start[number] = default
        if name in model.priors:
            model.priors[name] = free.centre + default - free.default, free.width


def _plugins_of(fit: xr.Dataset) -> tuple[dict[str, Any], dict[str, Any]]:
    """The settings of a fit, and its theory and shape if it has them."""
    if "setup" not in fit.attrs:
        raise FitError("These PDFs were compared with data, not fitted, so have no parameters.")
    setup = json.loads(fit.attrs["setup"])
    settings = setup.pop("settings")
    for role, (key, _) in setup.items():
        if key not in registry().plugins(role):
            raise InputError(
                f"This fit needs the {role} {key!r}. Install it, or pass its class to pf.register."
            )
    return settings, {role: create(role, key, **own) for role, (key, own) in setup.items()}


def _problem_of(fit: xr.Dataset, model: Any, settings: dict[str, Any]) -> Problem:
    own, plugins = _plugins_of(fit)
    if not plugins and model is None:
        raise InputError("This is a fit of a model function. Pass that function again as model=.")
    best = fit["parameters"].to_series().to_dict()
    if plugins:
        _check_same_plugins(fit, own, plugins)
    else:
        _check_reproduces(fit, FunctionModel(model, best, fit), "model function")
    settings = {**own, **_no_cuts(), "start": best, **settings}
    made = problem(measurements_of(fit), **plugins, model=model, **settings)
    with one_thread():
        return made.recentred(made.start)


def model_like(fit: xr.Dataset, data: xr.Dataset) -> PdfModel:
    """The model behind a fit of PDFs, for all the points of `data`."""
    settings, plugins = _plugins_of(fit)
    if not plugins:
        raise InputError("This fit is of a model function, and has no PDFs.")
    _check_same_plugins(fit, settings, plugins)
    return _like(fit, data, np.ones(data.sizes["point"], bool), settings, plugins)


def _like(fit: xr.Dataset, data: xr.Dataset, keep: Array, settings: Any, plugins: Any) -> PdfModel:
    model = _pdf_model(data, keep, FitSettings(**settings), **plugins)
    names, own = fit["parameter"].values.tolist(), list(model.shape.free())
    return model.taking(names) if names[: len(own)] == own else model


def _check_same_plugins(fit: xr.Dataset, settings: dict[str, Any], plugins: dict[str, Any]) -> None:
    # The first process will do, and spares the tables of the others.
    rows = next(iter(by_process(fit).values()))
    _check_reproduces(fit, _like(fit, fit, rows, settings, plugins), "shape or theory", rows)


def _check_reproduces(fit: xr.Dataset, model: Model, what: str, rows: Any = ...) -> None:
    """Code may have been edited since the fit, or another function been passed."""
    if model.names == fit["parameter"].values.tolist():
        miss = model.predict(fit["parameters"].values[None])[0] - fit["prediction"].values[rows]
        if (abs(miss) < 0.01 * fit["uncorrelated"].values[rows]).all():
            return
    raise InputError(f"The {what} no longer gives this fit's predictions. Fit again with it.")


def _pdf_model(data: xr.Dataset, keep: Array, chosen: FitSettings, **plugins: Any) -> PdfModel:
    span = chosen.alphas_range if chosen.free_alphas else None
    own = chosen.of_processes().keys() - Cuts.of_processes().keys()
    return PdfModel(
        data, keep, **plugins, alphas_range=span, **{n: getattr(chosen, n) for n in own}
    )

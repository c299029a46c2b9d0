"""The map of a generation: it sorts the candidates into cells, whose best become the parents."""

import numpy as np
import xarray as xr

import pdfframe as pf
from pdfframe import Array

from . import kohonen
from .settings import SomSettings

#: Where the map looks at the PDFs, and where they are recorded.
MAP_X = np.r_[np.geomspace(1e-4, 0.1, 19)[:-1], np.geomspace(0.1, 0.9, 16)]
_SEEN_BY_MAP = MAP_X[:-2:3]
_CELLS = ("map_iteration", "map_row", "map_column")
_WITHIN_CELLS = {"map_parameters": ("parameter",), "map_xf": ("map_flavour", "map_x")}


def _xf(problem: pf.Problem, candidates: Array, x: Array) -> Array | None:
    if not isinstance(problem.model, pf.PdfModel):
        return None
    shape = problem.model.shape
    return shape.xf(problem.complete(candidates)[:, : len(shape.free())], x)


def features(problem: pf.Problem, candidates: Array) -> Array:
    """The PDFs at Q0 (§II.3), or a model function's parameters, in units of their spread.

    In these units a map can go on from the last one while the population moves and shrinks.
    """
    xf = _xf(problem, candidates, _SEEN_BY_MAP)
    values = candidates if xf is None else xf.reshape(len(xf), -1)
    spread = values.std(axis=0)
    return (values - values.mean(axis=0)) / np.where(spread > 0, spread, 1)


def organise(
    vectors: Array, codes: Array | None, settings: SomSettings, rng: np.random.Generator
) -> tuple[Array, Array]:
    """The codes of a map trained on from the last one, and the cell of each vector."""
    codes = kohonen.train(
        vectors,
        (settings.size, settings.size),
        epochs=settings.steps,
        learning_rate=(settings.learning_rate, settings.learning_rate / 10),
        radius=(settings.radius, 0.3),
        metric=settings.metric,
        start="samples" if codes is None else codes,
        seed=rng,
    )
    return codes, kohonen.best_matching_units(vectors, codes, settings.metric)


def places_in_cells(cells: Array) -> Array:
    """For candidates in order of merit, how many better ones share their cell."""
    order = np.argsort(cells, kind="stable")
    places = np.empty(len(cells), int)
    places[order] = np.arange(len(cells)) - np.searchsorted(cells[order], cells[order])
    return places


def snapshot(
    problem: pf.Problem, ranked: Array, chi2: Array, cells: Array, codes: Array, metric: str
) -> dict[str, Array]:
    """The best candidate of each cell, NaN in an empty one, with the hits and the U-matrix."""
    grid, count = codes.shape[:2], codes[..., 0].size
    taken, first = np.unique(cells, return_index=True)
    best, least = np.full((count, ranked.shape[1]), np.nan), np.full(count, np.nan)
    best[taken], least[taken] = ranked[first], chi2[first]
    every = np.where(np.isnan(least[:, None]), np.nan, problem.complete(best))
    made = {
        "map_parameters": every.reshape(*grid, -1),
        "map_chi2": least.reshape(grid),
        "map_hits": np.bincount(cells, minlength=count).reshape(grid),
        "map_u_matrix": kohonen.u_matrix(codes, metric),
    }
    if (xf := _xf(problem, best, MAP_X)) is not None:
        made["map_xf"] = xf.astype(np.float32).reshape(*grid, *xf.shape[1:])
    return made


def map_variables(maps: tuple[dict[str, Array], ...]) -> xr.Dataset:
    """What a fit holds of the recorded maps."""
    stacked = {name: np.array([each[name] for each in maps]) for name in maps[0]}
    cells = np.arange(stacked["map_chi2"].shape[1])
    made = xr.Dataset(
        coords={
            "map_iteration": stacked.pop("map_iteration"),
            "map_row": cells,
            "map_column": cells,
        }
    )
    for name, values in stacked.items():
        made[name] = (*_CELLS, *_WITHIN_CELLS.get(name, ())), values
    if "map_xf" not in made:
        return made
    note = "Standard deviation of x f at Q0 over the last map. It is not an uncertainty."
    spread = np.nanstd(maps[-1]["map_xf"], axis=(0, 1))
    made["ensemble_spread"] = _WITHIN_CELLS["map_xf"], spread, {"note": note}
    return made.assign_coords(map_flavour=list(pf.COMPONENTS), map_x=MAP_X)

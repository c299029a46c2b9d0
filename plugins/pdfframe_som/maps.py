"""The map of a generation: it sorts the candidates into cells, whose best become the parents."""

import numpy as np
import xarray as xr

import pdfframe as pf
from pdfframe import Array

from . import kohonen
from .settings import SomSettings

#: Where the map looks at the PDFs, and where they are recorded.
MAP_X = np.r_[np.geomspace(1e-4, 0.1, 19)[:-1], np.geomspace(0.1, 0.9, 16)]
_SEEN_BY_MAP = slice(None, -2, 3)
_CELLS = ("map_iteration", "map_row", "map_column")
_WITHIN_CELLS = {"map_parameters": ("parameter",), "map_xf": ("map_flavour", "map_x")}


def looks(problem: pf.Problem, candidates: Array) -> Array:
    """x f at Q0 (candidate, flavour, `MAP_X`), or for a model function the parameters."""
    if not isinstance(problem.model, pf.PdfModel):
        return candidates
    shape = problem.model.shape
    return shape.xf(problem.complete(candidates)[:, : len(shape.free())], MAP_X)


def features(seen: Array) -> Array:
    """The vectors that the map sorts (§II.3), from what `looks` gives."""
    return seen if seen.ndim == 2 else seen[..., _SEEN_BY_MAP].reshape(len(seen), -1)


def organise(
    vectors: Array, codes: Array | None, settings: SomSettings, rng: np.random.Generator
) -> tuple[Array, Array]:
    """The codes of a map trained on from the last one, and the cell of each vector.

    Vectors count in units of their spread, so a map can follow a population that moves and shrinks.
    """
    spread = vectors.std(axis=0)
    vectors = (vectors - vectors.mean(axis=0)) / np.where(spread > 0, spread, 1)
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
    problem: pf.Problem,
    candidates: Array,
    seen: Array,
    chi2: Array,
    cells: Array,
    codes: Array,
    metric: str,
) -> dict[str, Array]:
    """The best candidate of each cell, NaN in an empty one, with the hits and the U-matrix."""
    grid, count = codes.shape[:2], codes[..., 0].size
    order = np.argsort(chi2, kind="stable")
    taken, first = np.unique(cells[order], return_index=True)

    def by_cell(values: Array) -> Array:
        placed = np.full((count, *values.shape[1:]), np.nan, values.dtype)
        placed[taken] = values[order[first]]
        return placed.reshape(*grid, *values.shape[1:])

    made = {
        "map_parameters": by_cell(problem.complete(candidates)),
        "map_chi2": by_cell(chi2),
        "map_hits": np.bincount(cells, minlength=count).reshape(grid),
        "map_u_matrix": kohonen.u_matrix(codes, metric),
    }
    return made | ({"map_xf": by_cell(seen.astype(np.float32))} if seen.ndim == 3 else {})


def map_variables(problem: pf.Problem, maps: tuple[dict[str, Array], ...]) -> xr.Dataset:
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
    if not isinstance(problem.model, pf.PdfModel):
        return made
    note = "Standard deviation of x f at Q0 over the last map. It is not an uncertainty."
    spread = np.nanstd(maps[-1]["map_xf"], axis=(0, 1))
    made["ensemble_spread"] = _WITHIN_CELLS["map_xf"], spread, {"note": note}
    return made.assign_coords(map_flavour=list(problem.model.shape.flavours), map_x=MAP_X)

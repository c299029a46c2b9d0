"""The settings of the map and the genetic algorithm (SOMPDF, arXiv:1309.7085, §III.3)."""

import param

import pdfframe as pf

from . import kohonen

_MOST_CANDIDATES = 20_000
_ABOVE_ZERO = {"inclusive_bounds": (False, True)}


class SomSettings(pf.Fitter):
    """All that decides the course of a run."""

    size = param.Integer(
        6, bounds=(1, 20), label="Map size", doc="Cells along each side; 1 is the GA alone."
    )
    iterations = param.Integer(200, bounds=(1, 100_000), doc="The most generations (N_MAX).")
    seed = param.Integer(0, bounds=(0, None), doc="Seed of the random choices.")
    mutation = param.Selector(
        objects=["learnt", "paper"],
        doc="Children are drawn from a covariance learnt from the parents, or, as in the paper, "
        "are one parent with each parameter varied by `variation`, which stalls.",
    )
    variation = param.Number(
        0.1,
        bounds=(0, 1),
        **_ABOVE_ZERO,
        step=0.05,
        doc="The relative spread of the parameters in the envelope (eq. 10).",
    )
    per_cell = param.Integer(2, bounds=(1, 100), doc="Parents that a cell keeps (n_cell).")
    generated = param.Integer(
        8, bounds=(2, 1000), label="Children per cell", doc="Children for each cell (n_gen)."
    )
    new = param.Integer(
        10, bounds=(0, 1000), label="Newcomers", doc="Fresh draws from the envelope (n_NEW)."
    )
    matchings = param.Integer(
        None,
        bounds=(1, 400),
        doc="Breed as for a map of this many cells. By default size², and 36 for the GA alone.",
    )
    steps = param.Integer(
        5, bounds=(1, 1000), label="Training steps", doc="Passes that train each map (n_step)."
    )
    metric = param.Selector(
        objects=list(kohonen.METRICS), doc="The distance between PDFs: Euclidean or summed."
    )
    learning_rate = param.Number(
        1.0, bounds=(0, 1), **_ABOVE_ZERO, step=0.05, doc="The map's first learning rate."
    )
    radius = param.Number(
        None, bounds=(0.3, 100), doc="The map's first radius in cells. By default, a third of it."
    )
    flat_slope = param.Number(
        2e-3,
        bounds=(0, 1),
        step=1e-3,
        doc="Stop once χ² changes by less than this fraction within `flat_window` (s_flat).",
    )
    flat_window = param.Integer(40, bounds=(2, 10_000), doc="Iterations that the slope spans.")
    overfit = param.Number(
        0.05,
        bounds=(0, None),
        allow_None=True,
        step=0.01,
        label="Over-fit tolerance",
        doc="Stop if χ² rises by this fraction when the PDFs keep only every other x node.",
    )

    def brood(self) -> tuple[int, int]:
        """The children of a generation, and the parents that one cell may keep."""
        cells = self.size**2
        matchings = self.matchings or (cells if cells > 1 else 36)
        children = self.generated * matchings
        if children > _MOST_CANDIDATES:
            raise pf.InputError(
                f"{children:,} children in a generation are more than the limit of "
                f"{_MOST_CANDIDATES:,}. Lower size, matchings or generated."
            )
        return children, -(-self.per_cell * matchings // cells)

"""The settings of the map and the genetic algorithm (SOMPDF, arXiv:1309.7085, §III.3)."""

import param

import pdfframe as pf

from . import kohonen

_USUAL_CANDIDATES, _MOST_CANDIDATES = 1_500, 20_000  # in a generation
_SPARE = 10  # children of a family beyond the number of parameters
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
        doc="A family crosses its parents and learns how to mutate them. Or, as in the paper, a "
        "child is one parent with each parameter varied by `variation`, which stalls.",
    )
    families = param.Integer(
        None,
        bounds=(1, 400),
        doc="Lines that breed apart, each in search of a minimum. By default up to four for "
        "each parameter; but just one if most parameters have priors.",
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
        None,
        bounds=(2, 1000),
        label="Children per cell",
        doc="Children for each cell (n_gen). By default the paper's rule has 4, and a family has "
        "ten more children than there are parameters.",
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
        5e-4,
        bounds=(0, 1),
        step=1e-4,
        doc="Stop once χ² changes by less than this fraction within `flat_window` (s_flat).",
    )
    flat_window = param.Integer(15, bounds=(2, 10_000), doc="Iterations that the slope spans.")
    overfit = param.Number(
        0.05,
        bounds=(0, None),
        allow_None=True,
        step=0.01,
        label="Over-fit tolerance",
        doc="Stop if χ² rises by this fraction when the PDFs keep only every other x node.",
    )

    def room(self) -> int:
        """The parents that one cell may keep."""
        return -(-self.per_cell * self._matchings() // self.size**2)

    def founders(self, problem: pf.Problem) -> int:
        """The number of families."""
        if self.mutation == "paper":
            return 1
        count = len(problem.start)
        if 2 * len(problem.model.priors) > count:  # priors leave few valleys to look for
            return self.families or 1
        affordable = max(_USUAL_CANDIDATES // (count + _SPARE), 1)
        return self.families or min(4 * count + 1, 2 * self.size**2 - 1, affordable)

    def brood(self, problem: pf.Problem) -> int:
        """The children of one family in a generation: an even number, as they come in pairs."""
        families = self.founders(problem)
        if self.generated or self.matchings or self.mutation == "paper":
            children = max((self.generated or 4) * self._matchings() // families, 8)
        else:
            children = len(problem.start) + _SPARE
        if children * families > _MOST_CANDIDATES:
            raise pf.InputError(
                f"{children * families:,} children in a generation are more than the limit of "
                f"{_MOST_CANDIDATES:,}. Lower size, families, matchings or generated."
            )
        return children + children % 2

    def _matchings(self) -> int:
        return self.matchings or (self.size**2 if self.size > 1 else 36)

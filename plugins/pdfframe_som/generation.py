"""One iteration of the genetic algorithm (SOMPDF §II.3): breed, rank, map, choose.

Nothing here uses a derivative.
"""

from dataclasses import dataclass, field, replace

import numpy as np

import pdfframe as pf
from pdfframe import Array

from .breeding import allowed, draw, outposts, sizes, vary
from .families import Families
from .maps import features, looks, organise, places_in_cells, snapshot
from .settings import SomSettings

_MOST_MAPS = 100
_AT_ONCE = 160  # so that the residuals of a batch stay in the processor's cache
_CAUTION = 0.3  # of the first mutations at an outpost, since long ones would leave its valley
_TETHER = 3e-3  # its width, in units of `sizes`


@dataclass(frozen=True)
class State:
    """All that the next iteration needs. No state is ever changed, so any thread may read one."""

    best: Array
    #: The parameters whose predictions scale the t0 covariance.
    anchor: Array
    #: The best χ², penalties included, after each iteration.
    history: Array = field(default_factory=lambda: np.zeros(0))
    #: The χ² (iteration, family) of each family's best child, and the families that still breed.
    records: Array = field(default_factory=lambda: np.zeros(0))
    living: Array = field(default_factory=lambda: np.ones(1, bool))
    #: Under the paper's rule all the parents; else each family's best child.
    parents: Array = field(default_factory=lambda: np.zeros(0))
    codes: Array | None = None
    families: Families | None = None
    maps: tuple[dict[str, Array], ...] = ()


@dataclass(frozen=True)
class _Pool:
    """The candidates of one generation, judged and sorted onto the map."""

    candidates: Array
    residuals: Array
    chi2: Array
    #: The better half, best first, and how many better ones share the cell of each.
    viable: Array
    places: Array


def advance(problem: pf.Problem, state: State, settings: SomSettings) -> State:
    """The state one iteration later. It depends on nothing else, so a run can be resumed."""
    rng = np.random.default_rng([settings.seed, len(state.history) + 1])
    if settings.mutation == "paper":
        state = _by_the_papers_rule(problem, state, settings, rng)
    elif state.families is None:
        state = _found_families(problem, state, settings, rng)
    else:
        state = _breed_families(problem, state, state.families, settings, rng)
    return replace(state, living=state.living & _still_improving(problem, state, settings))


def _by_the_papers_rule(
    problem: pf.Problem, state: State, settings: SomSettings, rng: np.random.Generator
) -> State:
    count, parents = settings.brood(problem), state.parents
    if len(parents):
        children = vary(
            problem, np.resize(parents, (count, len(state.best))), settings.variation, rng
        )
        children = np.vstack([children, parents])
    else:
        children = draw(problem, count, settings.variation, rng)
    state, pool = _judge(problem, state, children, settings, rng)
    parents = pool.candidates[pool.viable[pool.places < settings.room()]]
    return replace(state, parents=parents, records=state.history[:, None])


def _found_families(
    problem: pf.Problem, state: State, settings: SomSettings, rng: np.random.Generator
) -> State:
    """The first family starts from the best of the envelope, and the others from outposts."""
    count = max(settings.brood(problem), 4 * settings.size**2)
    near = draw(problem, count, settings.variation, rng)
    far = outposts(problem, settings.founders(problem) - 1, rng)
    state, pool = _judge(problem, state, np.vstack([far, near]), settings, rng)
    others = np.flatnonzero(np.isfinite(pool.chi2[: len(far)]))
    homes = np.vstack([state.best, far[others]])
    reach = sizes(problem, homes)
    moved = np.vstack([problem.start, far[others]]) != problem.start
    steps = settings.variation * np.where(moved.any(axis=1), _CAUTION, 1)
    return replace(
        state,
        families=Families.founded(homes, moved / (_TETHER * reach), reach, steps),
        parents=allowed(problem, homes),
        records=np.r_[state.history, pool.chi2[others]][None],
        living=np.ones(len(homes), bool),
    )


def _tethered_until(state: State) -> int:
    """The last iteration in which families are kept apart: time for the rest to adapt."""
    return min(4 * len(state.best), 60) if len(state.living) > 1 else 0


def _breed_families(
    problem: pf.Problem,
    state: State,
    families: Families,
    settings: SomSettings,
    rng: np.random.Generator,
) -> State:
    living = families.only(state.living)
    z = living.mutations(settings.brood(problem), rng)
    born = np.hstack([living.children(z), living.centre[:, None]])
    state, pool = _judge(problem, state, born.reshape(-1, z.shape[2]), settings, rng)
    rows = np.arange(born[..., 0].size).reshape(born.shape[:2])
    residuals, chi2 = pool.residuals[: rows.size].reshape(*rows.shape, -1), pool.chi2[rows]
    if len(state.history) <= _tethered_until(state):
        strain = living.strain(born)
        residuals, chi2 = np.dstack([residuals, strain]), chi2 + strain[..., 0] ** 2
    # Those whose cell is full of better ones give way to the rest of their family's better half.
    crowded = np.isinf(pool.chi2)
    crowded[pool.viable] = pool.places >= settings.room()
    ranking = np.argsort(chi2[:, :-1], axis=1, kind="stable")
    better = ranking[:, : z.shape[1] // 2]
    behind = np.take_along_axis(crowded[rows], better, axis=1)
    better[:] = np.take_along_axis(better, np.argsort(behind, axis=1, kind="stable"), axis=1)
    with np.errstate(all="ignore"):
        learnt = living.learn(z, ranking, residuals[:, :-1] - residuals[:, -1:])
    winners = rows[:, 0] + pool.chi2[rows].argmin(axis=1)
    parents, record = state.parents.copy(), state.records[-1].copy()
    parents[state.living], record[state.living] = pool.candidates[winners], pool.chi2[winners]
    return replace(
        state,
        families=families.updated(state.living, learnt),
        parents=parents,
        records=np.vstack([state.records, record]),
    )


def _judge(
    problem: pf.Problem, state: State, born: Array, settings: SomSettings, rng: np.random.Generator
) -> tuple[State, _Pool]:
    """Add newcomers, and the best so far, whose χ² changes with the covariance. Train the map."""
    newcomers = draw(problem, settings.new, settings.variation, rng)
    candidates = allowed(problem, np.vstack([born, newcomers, state.best]))
    batches = np.array_split(candidates, -(-len(candidates) // _AT_ONCE))
    residuals = np.vstack([problem.residuals(batch) for batch in batches])
    chi2 = pf.sum_of_squares(residuals)
    if not len(state.history):
        chi2[-1] = np.inf  # the start may be another fit's result, which is not to count as bred
    order = np.argsort(chi2[:-1], kind="stable")
    viable = order[: len(order) // 2]
    viable = viable[np.isfinite(chi2[viable])]
    if not len(viable):
        raise pf.FitError("No candidate of a generation gave a finite χ². Lower `variation`.")
    seen = looks(problem, candidates[viable])
    codes, cells = organise(features(seen), state.codes, settings, rng)
    latest = snapshot(
        problem, candidates[viable], seen, chi2[viable], cells, codes, settings.metric
    )
    iteration, stride = len(state.history) + 1, -(-settings.iterations // _MOST_MAPS)
    maps = state.maps if (iteration - 2) % stride == 0 else state.maps[:-1]
    state = replace(
        state,
        best=candidates[chi2.argmin()],
        history=np.r_[state.history, chi2.min()],
        codes=codes,
        maps=(*maps, {"map_iteration": np.array(iteration), **latest}),
    )
    return state, _Pool(candidates, residuals, chi2, viable, places_in_cells(cells))


def rival_limit(least: float) -> float:
    """The χ² up to which another minimum is worth showing beside the lowest."""
    return 1.05 * least + 10


def _still_improving(problem: pf.Problem, state: State, settings: SomSettings) -> Array:
    """Whether each family's χ² still changes, and at that pace may yet rival the best."""
    window, done = settings.flat_window, len(state.history)
    if done <= _tethered_until(state) + window:
        return state.living
    recent = state.records[-window - 1 :]
    with np.errstate(invalid="ignore"):
        change, least = np.ptp(recent, axis=0), recent.min(axis=0)
        hope = least - change * (settings.iterations - done) / window
    is_best = least == least.min()
    in_the_race = is_best | (hope < rival_limit(state.history[-1]))
    # A model that fits badly still has a minimum, which is to be found as closely.
    level = least.clip(1, 2 * len(problem.values))
    return in_the_race & (change >= settings.flat_slope * level)

"""One iteration of the genetic algorithm (SOMPDF §II.3): breed, rank, map, choose."""

from dataclasses import dataclass, field, replace

import numpy as np

import pdfframe as pf
from pdfframe import Array

from .breeding import Mutations, alphas_span, draw, vary
from .maps import features, organise, places_in_cells, snapshot
from .settings import SomSettings

_MOST_MAPS = 100
_AT_ONCE = 160  # so that the residuals of a batch stay in the processor's cache


@dataclass(frozen=True)
class State:
    """All that the next iteration needs. No state is ever changed, so any thread may read one."""

    best: Array
    #: The parameters whose predictions scale the t0 covariance.
    anchor: Array
    #: The best χ², penalties included, after each iteration.
    history: Array = field(default_factory=lambda: np.zeros(0))
    parents: Array | None = None
    codes: Array | None = None
    mutations: Mutations | None = None
    maps: tuple[dict[str, Array], ...] = ()


def advance(problem: pf.Problem, state: State, settings: SomSettings) -> State:
    """The state one iteration later. It depends on nothing else, so a run can be resumed."""
    iteration = len(state.history) + 1
    rng = np.random.default_rng([settings.seed, iteration])
    children, room = settings.brood()
    # The best so far is judged again, as the covariance may have changed.
    pool = np.vstack([state.best, _breed(problem, state, settings, rng)])
    allowed = pool.copy()
    if span := alphas_span(problem):
        column = problem.names.index("alphas")
        allowed[:, column] = _reflected(pool[:, column], *span)
    batches = np.array_split(allowed, -(-len(pool) // _AT_ONCE))
    chi2 = np.concatenate([problem.chi2(batch) for batch in batches])
    winner = int(chi2.argmin())
    order = 1 + np.argsort(chi2[1:], kind="stable")
    viable = order[: max(len(order) // 2, 1)]
    viable = viable[np.isfinite(chi2[viable])]
    if not len(viable):
        raise pf.FitError("No candidate of a generation gave a finite χ². Lower `variation`.")
    vectors = features(problem, allowed[viable])
    codes, cells = organise(vectors, state.codes, settings, rng)
    parents = pool[viable[places_in_cells(cells) < room]]
    mutations = state.mutations
    if mutations:
        mutations = mutations.learn(parents, pool[order[order <= children][::-1][: len(parents)]])
    elif settings.mutation == "learnt":
        mutations = Mutations.around(problem, parents, settings.variation)
    latest = snapshot(problem, allowed[viable], chi2[viable], cells, codes, settings.metric)
    stride = -(-settings.iterations // _MOST_MAPS)
    maps = state.maps if (iteration - 2) % stride == 0 else state.maps[:-1]
    return replace(
        state,
        best=allowed[winner],
        history=np.r_[state.history, chi2[winner]],
        parents=parents,
        codes=codes,
        mutations=mutations,
        maps=(*maps, {"map_iteration": np.array(iteration), **latest}),
    )


def _breed(
    problem: pf.Problem, state: State, settings: SomSettings, rng: np.random.Generator
) -> Array:
    """The children, then the newcomers, and under the paper's rule the parents too."""
    count = settings.brood()[0]
    if state.parents is None:
        return draw(problem, count + settings.new, settings.variation, rng)
    newcomers = draw(problem, settings.new, settings.variation, rng)
    if state.mutations:
        return np.vstack([state.mutations.children(count, rng), newcomers])
    children = vary(
        problem, np.resize(state.parents, (count, len(state.best))), settings.variation, rng
    )
    return np.vstack([children, newcomers, state.parents])


def _reflected(values: Array, low: float, high: float) -> Array:
    """Folded back into a range at its ends, so that a minimum on an end can be reached."""
    span = high - low
    return np.clip(high - abs((values - low) % (2 * span) - span), low, high)

"""Placing the error sets where the true χ² reaches the tolerance."""

import numpy as np

import pdfframe as pf
from pdfframe import Array
from pdfframe.toolkit import Tolerance

from .curvature import Eigenvectors, FlatDirection, eigenvectors
from .descent import descend

_ACCURACY = 2e-3
_FARTHEST = 30  # times the distance that a parabola would need
_CUT_SHORT = 0.8  # of the distance that a parabola gives; such a set has left a curved valley
_BY_PRIORS = 0.8  # of the curvature along a direction
_ROUNDS, _STEPS = 3, 3


def error_sets(problem: pf.Problem, eigen: Eigenvectors, rule: Tolerance) -> tuple[Array, Array]:
    """Parameters (member, parameter), the two sides of each eigenvector in turn, and their Δχ².

    A parameter that is a result in itself, as α_s is, has the last pair to itself. That pair comes
    from a scan, so its error is right however far χ² is from a parabola.
    """
    name = next((name for name in problem.model.scanned if name in problem.names), None)
    if name is None or len(problem.names) == 1:
        return _along_eigenvectors(problem, eigen, rule)
    rest, column = problem.fixing(name), problem.names.index(name)
    members, rises = error_sets(rest, eigenvectors(rest, rest.start), rule)
    own = eigen.directions[:, column]
    direction = own @ eigen.directions / np.linalg.norm(own)
    pair = np.array([_scanned(problem, name, side * direction, rule) for side in (1, -1)])
    members = np.vstack([rest.complete(members)[:, problem.varied], pair])
    return members, np.r_[rises, _rises(problem, rule, pair)]


def _scanned(problem: pf.Problem, name: str, direction: Array, rule: Tolerance) -> Array:
    """Where the least χ² for each value of one parameter meets the tolerance, by secants."""
    usage, column = rule.around(problem), problem.names.index(name)
    inside, outside, t = (0.0, 0.0, problem.start), None, rule.first_distance
    for _ in range(25):
        known = inside if outside is None or t - inside[0] < outside[0] - t else outside
        starts = np.array([known[2] + (t - known[0]) * direction, known[2], inside[2]])
        starts[:, column] = problem.start[column] + t * direction[column]
        chi2 = problem.chi2(starts)
        found, reach = starts[chi2.argmin()], np.inf
        if np.isfinite(chi2.min()):
            held = problem.starting_from(found).fixing(name)
            found = held.complete(descend(held, 300).parameters[None])[0, problem.varied]
            reach = max(usage(found[None])[0], 0) ** 0.5
        if abs(reach - 1) < _ACCURACY:
            return found
        inside, outside = ((t, reach, found), outside) if reach < 1 else (inside, (t, reach, found))
        if outside is None:
            t /= max(reach, 0.5)
        elif outside[0] - inside[0] < _ACCURACY * t:
            if np.isfinite(outside[1]):
                return outside[2]
            break
        else:
            share = (1 - inside[1]) / (outside[1] - inside[1]) or 0.5
            t = inside[0] + (outside[0] - inside[0]) * float(np.clip(share, 0.02, 0.98))
    raise FlatDirection(problem, np.eye(len(direction))[column])


def _along_eigenvectors(
    problem: pf.Problem, eigen: Eigenvectors, rule: Tolerance
) -> tuple[Array, Array]:
    at, sides = problem.start, np.resize([1, -1], 2 * len(eigen.directions))[:, None]
    directions, bends = sides * eigen.directions.repeat(2, axis=0), eigen.bends.repeat(2, axis=0)
    distances = _search(problem, rule, directions, bends, np.full(len(sides), rule.first_distance))
    members = at + distances * directions + distances**2 * bends
    rises = _rises(problem, rule, members)
    short = np.flatnonzero(distances[:, 0] < _CUT_SHORT * np.sqrt(rises))
    held = pf.sum_of_squares(eigen.tangents[:, -len(problem.centres) or eigen.tangents.shape[1] :])
    # The flattest direction alone, and those that the priors hold, bear little on what is measured.
    if len({n // 2 for n in short if held[n // 2] < _BY_PRIORS}) > 1:
        # Pull k moves the linearised fit along direction k alone.
        pulls = np.linalg.solve(eigen.tangents @ eigen.tangents.T, eigen.tangents)
        floors = [_valley(problem, sides[n] * pulls[n // 2], members[n], rises[n]) for n in short]
        onward = np.array(floors) - at
        distances = _search(problem, rule, onward, 0 * onward, np.full(len(short), 1.02))
        members[short] = at + distances * onward
        rises[short] = _rises(problem, rule, members[short])
    return members, rises


def _rises(problem: pf.Problem, rule: Tolerance, members: Array) -> Array:
    if rule.delta_chi2:
        return np.full(len(members), rule.delta_chi2)
    return problem.chi2(members) - problem.chi2(problem.start[None])


def _valley(problem: pf.Problem, pull: Array, member: Array, rise: float) -> Array:
    """Parameters on the floor of the valley, with nearly this rise of χ² but no more.

    The floor is the least of χ² − 2 λ pull · r, as in a Lagrange scan.
    """
    least, strength, inside = problem.chi2(problem.start[None])[0], rise**0.5, member
    for _ in range(_ROUNDS):
        pulled = descend(
            problem.starting_from(member), _STEPS, offset=strength * pull, settled=rise / 50
        )
        member = pulled.parameters
        reached = max((problem.chi2(member[None])[0] - least) / rise, 0.1)
        inside = member if reached < 1 else inside
        if 0.75 < reached < 1:
            break
        strength *= (0.88 / reached) ** 0.5
    return inside


def _search(
    problem: pf.Problem, rule: Tolerance, directions: Array, bends: Array, guesses: Array
) -> Array:
    """The t (path, 1) at which each path `start + t direction + t² bend` meets the tolerance.

    A secant search in logarithms, kept within a bracket, runs on all paths at once.
    """
    at, usage, count = problem.start, rule.around(problem), len(directions)
    todo, distance, power = np.arange(count), np.log(guesses), np.full(count, 2.0)
    low, high = np.full(count, -np.inf), np.full(count, np.inf)
    last_distance, last_miss = np.full((2, count), np.nan)
    for _ in range(60):
        t = np.exp(distance[todo, None])
        with np.errstate(all="ignore"):
            used = usage(at + t * directions[todo] + t**2 * bends[todo])
            miss = np.log(np.maximum(np.nan_to_num(used, nan=np.inf), 1e-3))
            secant = (miss - last_miss[todo]) / (distance[todo] - last_distance[todo])
        power[todo] = np.where((secant > 0.5) & (secant < 50), secant, power[todo])
        last_distance[todo], last_miss[todo] = distance[todo], miss
        # A path that is within a percent is so nearly a parabola that one step ends its search.
        near = (
            (abs(miss) < 0.01)
            & np.isnan(secant)
            & (rule.delta_chi2 is not None)
            & (guesses[todo] == rule.first_distance)
        )
        distance[todo[near]] -= miss[near] / 2
        missing = (abs(miss) > _ACCURACY) & ~near
        todo, miss = todo[missing], miss[missing]
        if not len(todo):
            return np.exp(distance)[:, None]
        low[todo[miss < 0]], high[todo[miss > 0]] = (
            distance[todo[miss < 0]],
            distance[todo[miss > 0]],
        )
        if (low > np.log(_FARTHEST * guesses)).any() or (high - low < 1e-6).any():
            break
        step = distance[todo] - np.clip(miss / power[todo], -1, 1.5)
        inside = (step > low[todo]) & (step < high[todo])
        distance[todo] = np.where(inside, step, (low[todo] + high[todo]) / 2)
    worst = todo[np.argmax(np.where(high - low < 1e-6, np.inf, low)[todo])]
    raise FlatDirection(problem, directions[worst] / np.maximum(abs(at), problem.scales))

"""A member's α_s as a table, whichever of LHAPDF's three ways its header chooses.

For a formula and for the differential equation, `AlphaS_OrderQCD` counts loops, as in LHAPDF.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.polynomial.polynomial import polyval

import pdfframe as pf

from .header import Header

Table = tuple[pf.Array, pf.Array]

_QUARKS = ("Down", "Up", "Strange", "Charm", "Bottom", "Top")
_LOWEST_Q, _DIVERGED = 0.5, 2.0
#: LHAPDF solves the equation up to this Q, and holds α_s fixed above it.
_LAST_SOLVED_Q = 1950.0
#: b_i of dα/d ln Q² = −Σ b_i α^(i+2), as polynomials in the number of flavours (arXiv:1606.08659).
_BETA = (
    np.array([33, -2]) / (12 * np.pi),
    np.array([153, -19]) / (24 * np.pi**2),
    np.array([2857, -5033 / 9, 325 / 27]) / (128 * np.pi**3),
    np.array([29242.964, -6946.2896, 405.08904, 1.4993141]) / (4 * np.pi) ** 4,
    np.array([537147.67, -186161.95, 17567.758, -231.2777, -1.8424744]) / (4 * np.pi) ** 5,
)
#: α_s across a threshold gains the factor 1 + Σ c_k (α_s/π)^k. Each c_k is a polynomial in
#: ln(Q²/m²), by rows, and in the number of light flavours (Chetyrkin et al., hep-ph/0512060).
_DOWNWARD: tuple[list[list[float]], ...] = (
    [[0], [-1 / 6]],
    [[11 / 72], [-11 / 24], [1 / 36]],
    [[0.972057, -0.0846515], [-1.65799, 0.116319], [0.0920139, -1 / 36], [-1 / 216]],
    [
        [5.17035, -1.00993, -0.0219784],
        [-8.42914, 1.30983, 0.0367852],
        [0.629919, -0.143036, 0.00371335],
        [-0.181617, -0.0244985, 1 / 324],
        [1 / 1296],
    ],
)


@dataclass(frozen=True)
class _Running:
    """What a header says of the running. Masses and thresholds are those of c, b and t."""

    loops: int
    masses: tuple[float, ...]
    thresholds: tuple[float, ...]
    least_flavours: int
    most_flavours: int
    #: Thresholds at which α_s has no step.
    unmatched: tuple[float, ...] = ()

    def flavours(self, q: float) -> int:
        active = 3 + sum(threshold < q for threshold in self.thresholds)
        return min(max(active, self.least_flavours), self.most_flavours)

    def beta(self, flavours: int) -> pf.Array:
        return np.array([polyval(flavours, b) * (n < self.loops) for n, b in enumerate(_BETA)])

    def stretches(self, low: float, high: float, *breaks: float) -> list[tuple[pf.Array, int]]:
        """Knots and the number of flavours, for each stretch between thresholds."""
        inner = {q for q in (*self.thresholds, *breaks) if low < q < high}
        found = []
        for start, end in pairwise([low, *sorted(inner), high]):
            # Even steps in ln ln Q follow the curvature.
            ends = np.log(np.log(np.array([start, end]) / (0.6 * low)))
            steps = np.linspace(ends[0], ends[1], 4 + int(80 * np.ptp(ends)))[1:-1]
            knots = np.r_[start, 0.6 * low * np.exp(np.exp(steps)), end]
            found.append((knots, self.flavours(knots[1])))
        return found


def coupling(header: Header) -> Table | None:
    """Knots in Q, of which a repeated one is a threshold, and α_s; None if the header has none."""
    kind = header.get("AlphaS_Type", str).lower()
    if kind == "ipol":
        return _listed(header)
    if kind not in ("ode", "analytic"):
        raise pf.InputError(f"{header.file}: AlphaS_Type is {kind!r}, not ipol, ode or analytic.")
    running, at_mz = _running(header), header.get("AlphaS_MZ", float)
    if kind == "analytic":
        lambdas = [(n, header.get(f"AlphaS_Lambda{n}", float)) for n in (3, 4, 5)]
        if not (stated := tuple((n, value) for n, value in lambdas if value is not None)):
            return None
        if not all(0 < value < 10 for _, value in stated):
            raise pf.InputError(f"{header.file}: AlphaS_Lambda must lie between 0 and 10 GeV.")
        return _by_formula(running, stated, at_mz or 0.118)
    start = header.get("AlphaS_MassReference", float), header.get("AlphaS_Reference", float)
    if None in start:
        start = header.get("MZ", float), at_mz
    if None in start:
        return None
    if not (start[0] > _LOWEST_Q and 0 < start[1] < _DIVERGED):
        raise pf.InputError(f"{header.file}: α_s cannot run from {start[1]} at {start[0]} GeV.")
    last = _LAST_SOLVED_Q
    if "AlphaS_Qs" in header.entries:
        # Given knots, LHAPDF ends at the last, and matches only at those that are repeated.
        knots = header.numbers("AlphaS_Qs")
        twice, last = knots[1:][np.diff(knots) == 0], knots.max()
        smooth = (q for q in running.thresholds if not np.isclose(twice, q, 1e-3).any())
        running = replace(running, unmatched=tuple(smooth))
    return _by_equation(running, start[0], start[1], max(last, start[0]))


def _listed(header: Header) -> Table:
    q, values = header.numbers("AlphaS_Qs"), header.numbers("AlphaS_Vals")
    if len(q) != len(values):
        raise pf.InputError(f"{header.file}: {len(q)} AlphaS_Qs, but {len(values)} AlphaS_Vals.")
    if q[0] <= 0 or q[0] == q[-1] or (np.diff(q) < 0).any() or (values <= 0).any():
        raise pf.InputError(f"{header.file}: AlphaS_Qs must rise, and α_s and Q be positive.")
    return q, values


def _running(header: Header) -> _Running:
    def heavy(*prefixes: str) -> tuple[float, ...]:
        # A group of keys counts only if it is whole. The last group has defaults.
        whole = (p for p in prefixes if all(p + quark in header.entries for quark in _QUARKS))
        prefix = next(whole, "M")
        return tuple(header.get(prefix + quark, float) for quark in _QUARKS[3:])

    scheme = header.get("AlphaS_FlavorScheme", str, header.get("FlavorScheme", str)).lower()
    most = header.get("AlphaS_NumFlavors", int, header.get("NumFlavors", int))
    masses = heavy("AlphaS_M")
    if most not in range(3, 7) or min(masses) <= 0:
        raise pf.InputError(f"{header.file}: α_s needs 3 to 6 flavours, and positive masses.")
    thresholds = heavy("AlphaS_Threshold", "Threshold", "AlphaS_M")[: most - 3]
    least = most if scheme == "fixed" else 3
    return _Running(header.get("AlphaS_OrderQCD", int, 5), masses, thresholds, least, most)


@lru_cache(maxsize=8)
def _by_formula(running: _Running, lambdas: tuple[tuple[int, float], ...], at_mz: float) -> Table:
    """The expansion in 1/ln(Q²/Λ²) to four loops (Chetyrkin et al., hep-ph/9706430, eq. 3)."""
    stretches = running.stretches(max(_LOWEST_Q, 2 * max(value for _, value in lambdas)), 1e8)
    values = []
    for q, active in stretches:
        flavours = min(max(active, lambdas[0][0]), lambdas[-1][0], running.most_flavours)
        scale = next((value for n, value in lambdas[::-1] if n <= flavours), lambdas[0][1])
        if running.loops < 1:
            values.append(np.full(len(q), at_mz))
            continue
        b0, b1, b2, b3, _ = running.beta(max(flavours, running.least_flavours))
        t = 2 * np.log(q / scale)
        log = np.log(t)
        terms = [
            1,
            -b1 * log,
            b1**2 * (log**2 - log - 1) + b0 * b2,
            b0**2 * b3 / 2 - 3 * b0 * b1 * b2 * log - b1**3 * polyval(log, [0.5, -2, -2.5, 1]),
        ][: running.loops]
        values.append(sum(term / (b0**2 * t) ** n for n, term in enumerate(terms)) / (b0 * t))
    return np.concatenate([q for q, _ in stretches]), np.concatenate(values)


@lru_cache(maxsize=8)
def _by_equation(running: _Running, start: float, at_start: float, last: float) -> Table:
    """The solution through α_s(start), matched at thresholds, down to where it diverges."""
    stretches = running.stretches(_LOWEST_Q, last, start)
    below = [(q[::-1], flavours) for q, flavours in stretches[::-1] if q[-1] <= start]
    above = [(q, flavours) for q, flavours in stretches if q[0] >= start]
    down, up = (_solved(running, way, running.flavours(start), at_start) for way in (below, above))
    q, values = np.concatenate([down[:, ::-1], up], axis=1)
    return q, values


def _solved(
    running: _Running, stretches: list[tuple[pf.Array, int]], flavours: int, value: float
) -> pf.Array:
    """(Q or α_s, knot) along stretches that lead away from a known value."""
    from scipy.integrate import solve_ivp

    def slope(_: float, alphas: pf.Array, beta: pf.Array) -> pf.Array:
        return -(alphas**2) * polyval(alphas, beta)

    def diverged(_: float, alphas: pf.Array, beta: pf.Array) -> float:
        return float(alphas[0] - _DIVERGED)

    setattr(diverged, "terminal", True)  # noqa: B010  (SciPy's way to mark an event)
    precise: dict[str, Any] = {"rtol": 1e-10, "atol": 0, "events": diverged}
    table = np.empty((2, 0))
    for q, active in stretches:
        if active != flavours and q[0] not in running.unmatched:
            value = _matched(running, value, q[0], flavours, active)
        flavours, t = active, 2 * np.log(q)
        found = solve_ivp(
            slope, t[[0, -1]], [value], "DOP853", t, args=[running.beta(active)], **precise
        ).y[0]
        if len(found) > 1:
            table = np.c_[table, [q[: len(found)], found]]
        if len(found) < len(q):
            break
        value = found[-1]
    return table


def _matched(running: _Running, value: float, q: float, before: int, after: int) -> float:
    """α_s with `after` flavours from that with `before`, at a threshold."""
    light = min(before, after)
    log = 2 * np.log(q / running.masses[light - 3])
    c1, c2, c3, c4 = (float(polyval(log, [polyval(light, r) for r in c])) for c in _DOWNWARD)
    factor = [1, c1, c2, c3, c4]
    if after > before:  # The inverse series.
        fourth = 14 * c1**4 - 21 * c1**2 * c2 + 6 * c1 * c3 + 3 * c2**2 - c4
        factor = [1, -c1, 2 * c1**2 - c2, 5 * c1 * c2 - 5 * c1**3 - c3, fourth]
    return float(value * polyval(value / np.pi, factor[: running.loops + 1]))

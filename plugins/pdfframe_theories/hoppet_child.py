"""The only code that calls HOPPET. It is run as a program, by `hoppet_process.run`.

Distributions are columns of `basis` (x, column) on HOPPET's own grid `x`, times a row of
`mixtures` (mixture, HOPPET's 13 partons). Results are read off at `nodes`.
"""

import math
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

#: Files in the folder that is shared with the parent. `STEPS` grows by a byte for each column.
REQUEST, ANSWER, STEPS = "request.npz", "answer.npz", "steps"

_LOG_X_RANGE = 16.2
_LOG_X_STEP = 0.1
_LOG_LOG_Q_STEP = 0.03
_DEGREE = -6
_LOWEST_SCALE = 0.5  # GeV. HOPPET has no α_s below it.
_NO_TOP = 1e10
_ASIDE = 1e-7  # relative step in Q to one side of a threshold, which HOPPET blurs by 1e-9
_SCALE = 10.0  # GeV. Any will do for coefficient functions.

Step = Callable[[], Any]


def _start(hoppet: Any, q_min: float, q_max: float, loops: int) -> None:
    grid = _LOG_X_RANGE, _LOG_X_STEP, q_min, q_max, _LOG_LOG_Q_STEP
    hoppet.StartExtended(*grid, loops, _DEGREE, hoppet.factscheme_MSbar)


def _table_points(hoppet: Any) -> tuple[list[float], list[float]]:
    """The x and the Q at which HOPPET asks for distributions."""
    asked = []

    def note(x: float, q: float) -> list[float]:
        asked.append((x, q))
        return [0.0] * 13

    hoppet.Assign(note)
    x, q = zip(*asked, strict=True)
    return sorted(set(x)), sorted(set(q))


def _by_x(x: Any, column: Any, mixture: Any) -> dict[float, list[float]]:
    return dict(zip(x.tolist(), np.outer(column, mixture).tolist(), strict=True))


def grid(hoppet: Any, step: Step) -> dict[str, Any]:
    """HOPPET's points in x."""
    hoppet.SetFFN(3)
    _start(hoppet, _SCALE, 1.01 * _SCALE, 1)
    return {"x": _table_points(hoppet)[0]}


def evolve(hoppet: Any, step: Step, x: Any, basis: Any, mixtures: Any, **given: Any) -> Any:
    """`alphas` (knot), its `varied` value at Q0, and `xf` (column, mixture, knot, node, parton).

    The last is left out if α_s has blown up.
    """
    q, loops, nodes = given["q"], given["loops"], given["nodes"].tolist()
    hoppet.SetPoleMassVFN(given["mc"], given["mb"], _NO_TOP)
    _start(hoppet, 0.99 * q[0], 1.01 * q[-1], loops)
    below_threshold = np.diff(given["flavours"], append=0) > 0
    scales = (q * np.where(below_threshold, 1 - _ASIDE, 1 + _ASIDE)).tolist()
    coupling = given["alphas"], given["z_mass"], loops
    hoppet.SetCoupling(*coupling)
    alphas = [hoppet.AlphaS(scale) for scale in scales]
    lowest = given["mu_evolution"] * scales[0]
    varied = hoppet.AlphaS(lowest) if lowest > _LOWEST_SCALE else math.nan
    if not all(0 < value < math.pi for value in [*alphas, varied]):
        return {"alphas": alphas, "varied": varied}
    # An input at a threshold lies just below it, and so is matched, as in the Les Houches tables.
    hoppet.PreEvolve(*coupling, given["mu_evolution"], q[0] * (1 - _ASIDE))
    xf = np.empty((basis.shape[1], len(mixtures), len(q), len(nodes), 13))
    for column, results in zip(basis.T, xf, strict=True):
        for mixture, result in zip(mixtures, results, strict=True):
            rows = _by_x(x, column, mixture)
            hoppet.CachedEvolve(lambda x, q, rows=rows: rows[x])
            result[:] = [[hoppet.Eval(node, scale) for node in nodes] for scale in scales]
        step()
    return {"alphas": alphas, "varied": varied, "xf": xf}


def split(hoppet: Any, step: Step, x: Any, basis: Any, mixtures: Any, **given: Any) -> Any:
    """`xf` (column, mixture, 1, node, parton) after the three-loop splitting functions."""
    flavours, nodes = given["flavours"], given["nodes"].tolist()
    hoppet.SetFFN(flavours)
    _start(hoppet, _SCALE, 1.01 * _SCALE, 3)
    xf = np.empty((basis.shape[1], len(mixtures), 1, len(nodes), 13))
    for column, results in zip(basis.T, xf, strict=True):
        for mixture, result in zip(mixtures, results, strict=True):
            rows = _by_x(x, column, mixture)
            hoppet.Assign(lambda x, q, rows=rows: rows[x])
            result[0] = [hoppet.EvalSplit(node, _SCALE, 3, flavours) for node in nodes]
        step()
    return {"xf": xf}


def convolve(hoppet: Any, step: Step, x: Any, basis: Any, mixtures: Any, **given: Any) -> Any:
    """`functions` (column, mixture, power − 1, node, F1 F2 F3, boson), each per (α_s/2π)^power."""
    loops, flavours, nodes = given["loops"], given["flavours"], given["nodes"].tolist()
    hoppet.SetFFN(flavours)
    _start(hoppet, _SCALE, 1.01 * _SCALE, 1)
    masses = math.sqrt(1 - given["sin2_theta"]), 1.0  # Only MW/MZ counts.
    hoppet.StartStrFctExtended(loops, flavours, hoppet.scale_choice_Q, 0.0, True, *masses)
    hoppet.SetCoupling(0.2, _SCALE, 1)
    # HOPPET convolves each Q of its table separately, so each can hold a different mixture.
    scales = _table_points(hoppet)[1]
    orders = [hoppet.StrFctNLO, hoppet.StrFctNNLO, hoppet.StrFctN3LO][: loops - 1]
    found = np.zeros((basis.shape[1], len(mixtures), len(orders), len(nodes), 15))
    for column, results in zip(basis.T, found, strict=True):
        rows = {q: _by_x(x, column, mixtures[n % len(mixtures)]) for n, q in enumerate(scales)}
        hoppet.Assign(lambda x, q, rows=rows: rows[q][x])
        hoppet.InitStrFct(loops, True, 1.0, 1.0)
        for q, result in zip(scales[: len(mixtures)], results, strict=True):
            for power, order in enumerate(orders, 1):
                result[power - 1, :, :14] = [order(node, q, q, q) for node in nodes]
                result[power - 1] /= (hoppet.AlphaS(q) / (2 * math.pi)) ** power
        step()
    # The photon has no F3, and gets the last place, which stays zero.
    bosons = ("EM", "gZ", "Z", "Wp", "Wm")
    places = [[getattr(hoppet, f"iF{n}{boson}", 14) for boson in bosons] for n in (1, 2, 3)]
    return {"functions": found[..., places]}


def _main(task: str, folder: Path) -> None:
    import hoppet

    work: Any = {"grid": grid, "evolve": evolve, "split": split, "convolve": convolve}[task]
    with np.load(folder / REQUEST) as file:
        request = {name: array if array.ndim else array.item() for name, array in file.items()}
    with (folder / STEPS).open("ab", buffering=0) as steps:
        np.savez(folder / ANSWER, **work(hoppet, lambda: steps.write(b"."), **request))


if __name__ == "__main__":
    _main(sys.argv[1], Path(sys.argv[2]))

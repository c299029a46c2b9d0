"""The DGLAP equations, solved exactly for matrices on the x nodes."""

from itertools import pairwise

import numpy as np

import pdfframe as pf
from pdfframe import Array

from .base import LOOPS, Collinear
from .running import beta, running
from .splitting import one_loop, two_loop

_LONGEST_STEP = 0.07  # in ln α_s


def _solve(first: Array, second: Array, a: Array, beta0: float, beta1: float) -> Array:
    """The operator from a[0] to each a, by Runge–Kutta steps in ln a."""

    def slope(log_a: float) -> Array:
        return (first + np.exp(log_a) * second) / -(beta0 + beta1 * np.exp(log_a))

    operators = [np.eye(len(first))]
    for start, end in pairwise(np.log(a)):
        operator, steps = operators[-1], int((start - end) / _LONGEST_STEP) + 1
        h = (end - start) / steps
        for log_a in start + h * np.arange(steps):
            middle = slope(log_a + h / 2)
            k1 = slope(log_a) @ operator
            k2 = middle @ (operator + h / 2 * k1)
            k3 = middle @ (operator + h / 2 * k2)
            k4 = slope(log_a + h) @ (operator + h * k3)
            operator = operator + h / 6 * (k1 + 2 * (k2 + k3) + k4)
        operators.append(operator)
    return np.array(operators)


def _kernels(a: Array, flavours: Array, loops: int, log_ratio: float) -> dict[str, Array]:
    """`a` is taken at μ_R, and `log_ratio` is ln(μ_R²/Q²)."""
    size = len(pf.X_NODES)
    # (Σ, g) from (Σ, g); each non-singlet from itself; c + c̄ and b + b̄ from (Σ, g).
    state = [np.eye(2 * size), np.eye(size), np.eye(size), *np.zeros((2, size, 2 * size))]
    segments = []
    for count in map(int, np.unique(flavours)):
        first = one_loop(count)
        second = two_loop(count) if loops > 1 else [0 * matrix for matrix in first]
        shift = beta(count, loops)[0] * log_ratio * (loops > 1)
        steps = [
            _solve(p0, p1 + shift * p0, a[flavours == count], *beta(count, loops))
            for p0, p1 in zip(first, second, strict=True)
        ]
        evolved = [step @ before for step, before in zip(steps, state, strict=False)]
        for quark, before in zip((4, 5), state[3:], strict=True):
            # An active quark's excess over the mean of all quarks evolves as a non-singlet.
            excess = steps[1] @ (before - state[0][:size] / count)
            evolved.append((evolved[0][:, :size] / count + excess) * (quark <= count))
        segments.append(evolved)
        state = [operators[-1] for operators in evolved]
    singlet, plus, minus, charm, bottom = map(np.concatenate, zip(*segments, strict=True))
    outputs = {
        "singlet": singlet[:, :size] - charm - bottom,
        "gluon": singlet[:, size:],
        "charm": charm,
        "bottom": bottom,
    }
    kernels = {"non-singlet+": plus, "non-singlet-": minus, "valence<valence": minus}
    for name, operator in outputs.items():
        kernels[f"{name}<singlet"] = operator[:, :, :size].copy()
        kernels[f"{name}<gluon"] = operator[:, :, size:].copy()
    return kernels


class Dglap(Collinear):
    """LO and NLO evolution, in NumPy."""

    key = "dglap"
    default = True
    revision = 1

    def evolve(self, q: Array, flavours: Array) -> dict[str, Array]:
        loops = LOOPS[self.order]
        a, varied = (
            running(self.alphas, self.mc, self.mb, ratio * q, flavours, loops)
            for ratio in (1, self.mu_evolution)
        )
        if not self.perturbative(2 * np.pi * a[0], 2 * np.pi * varied[0]):
            return {"alphas": 2 * np.pi * a}
        kernels = _kernels(varied, flavours, loops, 2 * np.log(self.mu_evolution))
        return {"alphas": 2 * np.pi * a, **kernels}

"""What the three forms of the SOMPDF envelope (arXiv:1309.7085, §III.1) share."""

from typing import Any

import numpy as np

import pdfframe as pf
from pdfframe import Array


class Matched(pf.Free):
    """A parameter whose default was fitted to MSTW's PDFs, in a fit that began at `guess`.

    Its prior, centred on the default, holds what DIS does not measure.
    """

    __slots__ = ("guess",)

    def __init__(self, default: float, guess: float, width: float, doc: str, **rest: Any) -> None:
        super().__init__(default, centre=default, width=width, doc=doc, **rest)
        self.guess = guess


def powers(x: Array, p: dict[str, Array], name: str) -> Array:
    """A x^a (1 − x)^b, from `name`_a, `name`_b and, unless a sum rule sets A, `name`_log."""
    exponents = np.hstack([p[f"{name}_a"], p[f"{name}_b"]]) @ [np.log(x), np.log1p(-x)]
    return np.exp(exponents + p[f"{name}_log"] if f"{name}_log" in p else exponents)


def polynomial(x: Array, p: dict[str, Array], name: str) -> Array:
    """1 + ε √x + γ x, from `name`_root and `name`_linear."""
    return 1 + np.hstack([p[f"{name}_root"], p[f"{name}_linear"]]) @ [np.sqrt(x), x]

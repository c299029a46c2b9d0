"""What the built-in theories share."""

import param

import pdfframe as pf
from pdfframe import Array

from .splitting import one_loop, two_loop

LOOPS = {"lo": 1, "nlo": 2, "nnlo": 3, "n3lo": 4}
_GREATEST_COUPLING = 1.5


class Collinear(pf.Theory):
    """DGLAP evolution, whose renormalisation scale may be varied."""

    mu_evolution = param.Number(
        1.0,
        bounds=(0.25, 4),
        step=0.25,
        label="μ_R / Q in the evolution",
        doc="Renormalisation scale of the evolution, over the scale of the PDFs.",
    )

    def splitting(self, flavours: int, loops: int) -> list[dict[str, Array]]:
        """The splitting functions of each power of α_s/2π, for processes that vary μ_F.

        They are named as in `pf.KERNELS`, with sums over all the active quarks.
        """
        found, size = [], len(pf.X_NODES)
        halves = {"singlet": slice(size), "gluon": slice(size, None)}
        for singlet, plus, minus in (loop(flavours) for loop in (one_loop, two_loop)[:loops]):
            mixing = {f"{a}<{b}": singlet[halves[a], halves[b]] for a in halves for b in halves}
            found.append(
                {"non-singlet+": plus, "non-singlet-": minus, "valence<valence": minus, **mixing}
            )
        return found

    def perturbative(self, at_q0: float, varied: float) -> bool:
        """Whether α_s at Q0 allows evolution. If only the varied α_s does not, that is refused."""
        if 0 < at_q0 < _GREATEST_COUPLING and not 0 < varied < _GREATEST_COUPLING:
            raise pf.InputError(
                f"With mu_evolution = {self.mu_evolution:g}, α_s is needed at "
                f"{self.mu_evolution * self.q0:.3g} GeV, where it is not perturbative. Raise q0."
            )
        return 0 < at_q0 < _GREATEST_COUPLING

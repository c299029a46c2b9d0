"""Predictions of a fit with no FK table: every term of every operator meets the evolved PDFs."""

import numpy as np

import pdfframe as pf
from pdfframe.qcd.evolution import evolve_inputs
from pdfframe.qcd.operator import Linear
from pdfframe.qcd.reactions import parts_of
from pdfframe.qcd.theory import q_stencils, qcd_of


class Evolved:
    """Inputs (member, flavour, node), as x f (parton × x, member) at any x and Q."""

    def __init__(self, theory, inputs, flavours):
        self.theory = theory
        self.knots = evolve_inputs(theory, inputs, flavours).transpose(2, 1, 3, 0).copy()

    def at(self, q, *xs):
        (first,), (shares,) = q_stencils(self.theory, np.array([q]))
        values = np.tensordot(shares, self.knots[first : first + len(shares)], 1)
        return [(pf.x_basis(x) @ values).reshape(-1, values.shape[-1]) for x in xs]


def matrices(term):
    """Each scale of a bilinear term, with its weights (parton × x₁, parton × x₂)."""
    for q, weights in zip(term.q, term.weights.swapaxes(0, 1), strict=True):
        matrix = np.tensordot(term.channels, weights, (0, 0)).swapaxes(1, 2)
        yield q, matrix.reshape(len(pf.PARTONS) * len(term.x1), -1)


@pf.one_thread()
def exactly(data, theory, inputs, flavours):
    """(member, point)."""
    parts, rule = parts_of(data, np.ones(data.sizes["point"], bool), qcd_of(theory))
    evolved, found = Evolved(theory, inputs, flavours), []
    for part in parts:
        rows = np.zeros((part.size, len(inputs)))
        for term in part.operator.terms():
            if isinstance(term, Linear):
                for row, q, weights in zip(term.rows, term.q, term.weights, strict=True):
                    rows[row] += weights.ravel() @ evolved.at(q, term.x)[0]
                continue
            for q, matrix in matrices(term):
                one, other = evolved.at(q, term.x1, term.x2)
                rows[term.row] += (one * (matrix @ other)).sum(axis=0)
        found.append(rows[part.rows])
    return rule.points(np.vstack(found).T)

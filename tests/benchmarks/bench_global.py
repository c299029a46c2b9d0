"""The NNLO global fit beside the global baseline. It needs PDFFRAME_DATA and 4 GB of memory.

The baseline has a dense matrix for each hadronic row, an analytic Jacobian and a Cholesky factor
of the full covariance, under SciPy's least_squares with all BLAS threads. It has the fit's
shape, start and priors, and computes no errors.
"""

import os
import resource
import sys
import tempfile
from pathlib import Path

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import least_squares
from timing import best, report

import pdfframe as pf
from pdfframe.qcd.evolution import pull_back
from pdfframe.qcd.operator import Linear
from pdfframe.qcd.reactions import parts_of
from pdfframe.qcd.theory import qcd_of

sys.path.append(str(Path(__file__).parents[1]))
from exact_rows import Evolved, matrices


class GlobalBaseline:
    def __init__(self, fit, theory, shape):
        self.data, self.shape = pf.measurements_of(fit), shape
        size = len(shape.flavours) * len(pf.X_NODES)
        unit = Evolved(theory, np.eye(size).reshape(size, len(shape.flavours), -1), shape.flavours)
        parts, self.rule = parts_of(self.data, np.ones(fit.sizes["point"], bool), qcd_of(theory))
        self.linear = np.zeros((sum(part.size for part in parts), size))
        self.dense, first = {}, 0
        for part in parts:
            for term in part.operator.terms():
                if isinstance(term, Linear):
                    weights = term.weights @ pf.x_basis(term.x)
                    pulled = pull_back(theory, weights, term.q, shape.flavours)
                    np.add.at(self.linear, first + term.rows, pulled.reshape(-1, size))
                    continue
                for q, matrix in matrices(term):
                    one, other = unit.at(q, term.x1, term.x2)
                    form = one.T @ (matrix @ other)
                    row = first + term.row
                    self.dense[row] = self.dense.get(row, 0) + (form + form.T) / 2
            first += part.size
        self.hadronic = list(self.dense)
        self.forms = np.empty((len(self.hadronic), size, size))
        for form, row in zip(self.forms, self.hadronic, strict=True):
            form[:] = self.dense.pop(row)
        free = list(shape.free().values())
        self.centres = np.array([own.centre or 0 for own in free])
        self.pulls = np.array([1 / own.width if own.width else 0 for own in free])

    def _linearised(self, parameters):
        if not np.array_equal(parameters, self.last[0]):
            inputs = self.shape.xf(parameters[None], pf.X_NODES).ravel()
            halves = (self.forms.reshape(-1, len(inputs)) @ inputs).reshape(-1, len(inputs))
            rows = self.linear @ inputs
            rows[self.hadronic] = halves @ inputs
            self.last = parameters.copy(), rows, halves
        return self.last[1].copy(), self.last[2]

    def residuals(self, parameters):
        misses = self.rule.points(self._linearised(parameters)[0]) - self.data["value"].values
        whitened = solve_triangular(self.root, misses, lower=True, check_finite=False)
        return np.r_[whitened, (parameters - self.centres) * self.pulls]

    def jacobian(self, parameters):
        rows, halves = self._linearised(parameters)
        moves = self.shape.jacobian(parameters[None], pf.X_NODES).reshape(len(parameters), -1)
        slopes = moves @ self.linear.T
        slopes[:, self.hadronic] = 2 * moves @ halves.T
        slopes = self.rule.slopes(rows, slopes).T
        whitened = solve_triangular(self.root, slopes, lower=True, check_finite=False)
        return np.vstack([whitened, np.diag(self.pulls)])

    def round(self, start):
        """With the t0 covariance at `start`: the best parameters, and χ² with the priors."""
        data = self.data
        scale = self.rule.points(self._linearised(start)[0]) / data["value"].values
        shifts = data["correlated"].values * np.where(data["multiplicative"], scale[:, None], 1)
        variance = data["uncorrelated_add"] ** 2 + (scale * data["uncorrelated_mult"]) ** 2
        self.root = cholesky(np.diag(variance) + shifts @ shifts.T, lower=True)
        with np.errstate(all="ignore"):
            found = least_squares(self.residuals, start, self.jacobian, x_scale="jac", ftol=1e-5)
        return found.x, 2 * found.cost

    def fit(self):
        """Rounds of t0, until χ² settles to 0.1."""
        self.last, before = [None], np.inf
        parameters, self.least = self.round(np.array(self.shape.values()))
        while abs(self.least - before) > 0.1:
            before = self.least
            parameters, self.least = self.round(parameters)


if __name__ == "__main__":
    data, theory = pf.load("global"), pf.theory("hoppet", order="nnlo", mc=1.51, mb=4.92)
    report("Load global", best(lambda: pf.load("global"), 3, pf.forget), goal="< 1 s")
    with tempfile.TemporaryDirectory() as empty:
        os.environ["PDFFRAME_CACHE"] = empty
        build = best(lambda: pf.problem(data, theory), 1, pf.forget)
        ours, fit = best(lambda: pf.fit(data, theory=theory), 3), pf.fit(data, theory=theory)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
        with pf.one_thread():
            peer = GlobalBaseline(fit, theory, pf.shape())
        least = pf.sum_of_squares(pf.problem(fit).residuals(fit["parameters"].values[None]))
    theirs = best(peer.fit, 1)
    report("Global NNLO: first build of all tables", build, "global baseline", theirs, "≥ 0.1×")
    report("Global NNLO: fit with error sets", ours, "global baseline", theirs, "≥ 4×")
    print(f"Peak memory {peak:.2f} GB. χ² with priors: {least[0]:.1f}, baseline {peer.least:.1f}.")

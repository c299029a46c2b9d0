from dataclasses import replace

import numpy as np
import param

import pdfframe as pf
from pdfframe.toolkit import Tolerance


class TrustRegion(pf.Fitter):
    """SciPy's trust-region least squares, with errors from the linearised χ²."""

    key = "trust-region"

    max_evaluations = param.Integer(500, bounds=(1, None), doc="Give up after so many trial steps.")

    def minimise(self, problem):
        from scipy.optimize import least_squares

        found = least_squares(
            lambda at: problem.residuals(at[None])[0],
            problem.start,
            lambda at: problem.jacobian(at).T,
            x_scale="jac",
            max_nfev=self.max_evaluations,
        )
        status = pf.CONVERGED if found.success else f"not converged: {found.message.rstrip('.')}"
        return pf.Solution(found.x, status)

    def solve(self, problem):
        problem, found = self.settle(problem)
        if found.status != pf.CONVERGED:
            return found
        slopes = problem.jacobian(found.parameters).T * problem.scales
        _, sizes, directions = np.linalg.svd(slopes, full_matrices=False)
        if sizes[-1] < 1e-7 * sizes[0]:
            return replace(found, status="the data leave a flat direction")
        steps = directions / sizes[:, None] * problem.scales
        members = [found.parameters + sign * step for step in steps for sign in (1, -1)]
        return replace(found, members=np.array(members), rule=Tolerance(1))

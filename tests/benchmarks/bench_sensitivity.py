"""Responses and sensitivities of CJ15nlo_mod for dis-world, against HOPPET member by member.

HOPPET gets each member's table ready-made, and leaves out the χ², so its time
is the least that such a loop could take.
"""

import sys
from pathlib import Path

import hoppet
import numpy as np
from timing import best, report

import pdfframe as pf

sys.path.append(str(Path(__file__).parents[1]))
from hoppet_oracle import COLUMNS, MZ, SIN2, _observable


def start_hoppet(grid):
    """The (x, Q) at which HOPPET asks for PDFs."""
    hoppet.SetPoleMassVFN(grid.attrs["mc"], grid.attrs["mb"], 1e10)
    hoppet.StartExtended(12.0, 0.1, 1.3, 300.0, 0.025, 2, -6, hoppet.factscheme_MSbar)
    hoppet.SetCoupling(grid.attrs["alphas_mz"], MZ, 2)
    hoppet.StartStrFctExtended(2, -1, hoppet.scale_choice_Q, 0.0, True, MZ * (1 - SIN2) ** 0.5, MZ)
    asked = []
    hoppet.Assign(lambda x, q: asked.append((x, q)) or [0.0] * 13)
    return asked


def hoppet_predictions(rows, points):
    """One member, from its 13 partons at each (x, Q)."""
    nucleons = []
    for swap in False, True:

        def xf(x, q, swap=swap):
            f = rows[x, q]
            return [*f[:4], f[5], f[4], f[6], f[8], f[7], *f[9:]] if swap else f

        hoppet.Assign(xf)
        hoppet.InitStrFct(2, False, 1.0, 1.0)
        needed = [not swap or p[5] != "proton" or p[4] == "F2d/F2p" for p in points]
        nucleons.append(
            [
                _observable(hoppet, (1.0, 1.0), False, *p[:5], p[6]) if wanted else 0.0
                for p, wanted in zip(points, needed, strict=True)
            ]
        )
    proton, neutron = np.array(nucleons)
    ratio, on_proton = np.array([(p[4] == "F2d/F2p", p[5] == "proton") for p in points]).T
    deuteron = (proton + neutron) / 2
    return np.where(ratio, deuteron / proton, np.where(on_proton, proton, deuteron))


def main():
    grid = pf.load("CJ15nlo_mod")
    members = grid.sizes["member"]
    data = pf.cut(pf.load("dis-world"), q2_min=3.5, w2_min=12.5)
    points = list(zip(*(data[name].values.tolist() for name in COLUMNS), strict=True))
    asked = start_hoppet(grid)
    x, q = np.array(asked).T
    theory = pf.theory(scheme="massless", target_mass=False)
    massless = pf.predict(data, grid, theory).values
    peer = 0.0
    for member in range(members):
        table = pf.evaluate(grid.isel(member=[member]), list(range(-6, 7)), x, q).values[0] * (
            x < 1
        )
        rows = dict(zip(asked, table.T.tolist(), strict=True))
        peer += best(lambda rows=rows: hoppet_predictions(rows, points), 1)
    assert np.median(abs(hoppet_predictions(rows, points) / massless[-1] - 1)) < 1e-3
    seconds = best(lambda: pf.analyse(pf.compare(data, grid, theory), "sensitivity"), 3)
    task = f"Responses and sensitivities, {members} members at {len(points):,} points"
    report(task, seconds, "HOPPET's predictions alone", peer)

    fit = pf.fit(data)
    planned = pf.analyse(fit, "pseudo-data")
    for key in "sensitivity", "l2", "pseudo-data", "luminosity", "to-hessian", "to-replicas":
        report(
            f"{key} of the dis-world fit", best(lambda key=key: pf.analyse(fit, key)), goal="< 1 s"
        )
    seconds = best(lambda: pf.analyse(fit, "profile", measurements=planned))
    both = pf.combine([data, planned])
    report("profile of the dis-world fit", seconds, "our refit", best(lambda: pf.fit(both), 2))


if __name__ == "__main__":
    main()

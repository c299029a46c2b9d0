"""The hoppet theory: its first and its cached table, and an NNLO fit beside HOPPET in the loop."""

import os
import tempfile

from baseline import Baseline
from timing import best, report

import pdfframe as pf


def main(folder):
    world, hera = pf.load("dis-world"), pf.cut(pf.load("hera"), q2_min=3.5, w2_min=12.5)

    def empty_the_cache():
        os.environ["PDFFRAME_CACHE"] = tempfile.mkdtemp(dir=folder)
        pf.forget()

    def first_nlo(scheme):
        return best(lambda: pf.problem(world, pf.theory(scheme=scheme)), 1, empty_the_cache)

    # The first of these also pays for what both need, so it is thrown away.
    _, massless, fonll = map(first_nlo, ("massless", "massless", "fonll"))
    report("First NLO table with masses", fonll, "without masses", massless)

    for order in ("n3lo", "nnlo"):

        def table(order=order):
            return pf.problem(world, pf.theory("hoppet", order=order))

        first = best(table, 1, empty_the_cache)
        report(f"First {order.upper()} table for dis-world", first, goal="≤ 30 s")
    report("The NNLO table from the cache on disk", best(table, 3, pf.forget))
    free = best(lambda: pf.problem(world, "hoppet", free_alphas=True), 1)
    report("First NNLO tables for a fitted α_s", free)

    chi2, baseline = {}, Baseline(hera, "nnlo")
    theory = pf.theory("hoppet", scheme="massless", target_mass=False)

    def ours():
        fit = pf.fit(hera, theory=theory, shape="herapdf", covariance="experimental")
        chi2["ours"] = float(fit["chi2"])

    ours()
    times = best(ours), best(lambda: chi2.update(peer=baseline.fit()), 1)
    task = f"NNLO fit of hera with error sets, χ² = {chi2['ours']:.1f}"
    report(task, times[0], f"HOPPET in the loop, χ² = {chi2['peer']:.1f}", times[1])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)

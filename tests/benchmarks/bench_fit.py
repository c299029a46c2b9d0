"""Fits beside HOPPET in the loop. Every fit is made afresh; only theory tables are ever reused."""

import os
import resource
import subprocess
import sys
import tempfile

import numpy as np
from baseline import Baseline
from timing import best, report

import pdfframe as pf

HERA = {"shape": "herapdf", "covariance": "experimental", "delta_chi2": 1}
COMMAND = "fit hera --shape herapdf --covariance experimental --delta-chi2 1"
COMMAND += " --scheme massless --no-target-mass"
COLD = f"""
import time, pdfframe as pf, scipy.interpolate, scipy.special
hera = pf.load("hera")
theory = pf.theory(scheme="massless", target_mass=False)
pf.fit, pf.shape(), pf.create("fitter")
import os
os.environ["PDFFRAME_CACHE"] = os.environ["EMPTY_CACHE"]
start = time.perf_counter()
pf.fit(hera, theory=theory, **{HERA})
print(time.perf_counter() - start)
"""


def from_nothing():
    """In a new process with an empty cache, so that no matrix of the theory exists yet."""
    with tempfile.TemporaryDirectory() as empty:
        environment = {**os.environ, "EMPTY_CACHE": empty}
        return float(subprocess.check_output([sys.executable, "-c", COLD], env=environment))


def made_up(world, points=20_000, sources=2_000):
    """Copies of the real kinematics, moved a little, in ten experiments with their own sources."""
    rng = np.random.default_rng(0)
    like = pf.cut(world, q2_min=4, w2_min=12.5)
    like = like.isel(point=rng.integers(like.sizes["point"], size=points))
    along = {n: like[n].values for n in ("x", "y", "process", "observable", "target", "lepton")}
    along["q2"] = like["q2"].values * rng.uniform(1, 1.05, points)
    group = np.arange(points) * 10 // points
    value = pf.predict(pf.measurements(np.ones(points), 1.0, **along)).values
    shifts = {
        f"s{n}": value * rng.normal(0, 0.003, points) * (group == n % 10) for n in range(sources)
    }
    noisy = value * rng.normal(1, 0.02, points) + sum(rng.normal() * s for s in shifts.values())
    names = np.char.add("made-up ", group.astype(str))
    return pf.measurements(noisy, 0.02 * value, multiplicative=shifts, dataset=names, **along)


def main():
    hera, world, theory = (
        pf.load("hera"),
        pf.load("dis-world"),
        pf.theory(scheme="massless", target_mass=False),
    )
    baseline = Baseline(pf.cut(hera, q2_min=3.5, w2_min=12.5))
    with pf.one_thread():
        assert abs(baseline.fit() - pf.fit(hera, theory=theory, **HERA)["chi2"]) < 0.1
        peer = "HOPPET in the loop", best(baseline.fit, 3)
    warm = best(lambda: pf.fit(hera, theory=theory, **HERA), 20)
    report("`hera` NLO fit with error sets", warm, *peer, "100×")
    problem, fitter = (
        pf.problem(hera, theory, "herapdf", covariance="experimental"),
        pf.create("fitter"),
    )
    with pf.one_thread():
        descent = best(lambda: fitter.minimise(problem), 20)
    report("Its minimisation alone, which is all that the baseline is timed for", descent, *peer)
    report("The whole fit, table from nothing", min(from_nothing() for _ in range(3)), *peer, "3×")
    wide = best(lambda: pf.fit(hera, theory=theory, **HERA | {"delta_chi2": 9}))
    report("The same at Δχ² = 9, whose sets are fitted anew in a curved valley", wide, *peer)
    free = best(lambda: pf.fit(hera, theory=theory, free_alphas=True, **HERA))
    report("The same, α_s fitted", free, *peer, "10×")
    command = [sys.executable, "-m", "pdfframe"]
    for words, goal in (COMMAND, "2×"), ("fit hera", "2×"):
        whole = best(lambda w=words: subprocess.check_output([*command, *w.split()]))
        report(f"`pdfframe {words}`, whole process", whole, *peer, goal)
    helping = best(lambda: subprocess.check_output([*command, "--help"]))
    report("`pdfframe --help`", helping, goal="0.3 s")
    report("`dis-world` default fit", best(lambda: pf.fit(world)))

    def untick():
        pf.tour(pf.reduce(pf.responses(pf.fit(world, exclude="NMC"))))

    report("`dis-world` without NMC: fit, responses, PCA, tour", best(untick), goal="1 s")
    print(f"Peak memory so far: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3:.0f} MB")
    large = made_up(world)
    report("Fit of 20,000 made-up points with 2,000 sources", best(lambda: pf.fit(large), 2))


if __name__ == "__main__":
    main()

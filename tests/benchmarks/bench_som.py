"""som-ga beside another installation's, and its time per candidate beside the baseline's.

Give the Python of that installation, such as one of commit 9ddc53b. Both fit `hera` with massless
quarks, which they read and predict alike.
"""

import json
import subprocess
import sys

from baseline import START, Baseline
from timing import best, report

import pdfframe as pf

RUNS = """
import json, sys, time, numpy as np, pdfframe as pf
massless = {"scheme": "massless"} if "scheme" in pf.theory().options() else {}
options = {"theory": pf.theory(**massless), "shape": sys.argv[1] or None}
data, rows = pf.load("hera"), []
for seed in range(4):
    begun = time.perf_counter()
    fit = pf.fit(data, "som-ga", seed=seed, **options)
    total = float(fit["chi2"] + fit["penalty"])
    rows.append([time.perf_counter() - begun, total, float(fit["history"][-1])])
print(json.dumps(np.median(rows[1:], axis=0).tolist()))  # the first run builds the tables
"""


def runs(python, shape=""):
    """Seconds, the final χ² with priors, and that which breeding alone reached."""
    return json.loads(subprocess.check_output([python, "-I", "-c", RUNS, shape]))


peer = runs(sys.argv[1]) if len(sys.argv) > 1 else [None] * 3
for shape in "", "envelope":
    seconds, total, bred = runs(sys.executable, shape)
    task = f"som-ga of hera, {shape or 'default shape'}: χ² {total:.1f}, bred to {bred:.1f}"
    report(task, seconds, f"other: χ² {peer[1]:.1f}" if peer[0] else "", peer[0], "≥ 2×")

data = pf.load("dis-world")
fit, fitter = pf.fit(data, "som-ga"), pf.create("fitter", "som-ga")
candidates = fit.sizes["iteration"] * (fitter.brood(pf.problem(fit)) + fitter.new + 2)
seconds, baseline = best(lambda: pf.fit(data, "som-ga"), 3), Baseline(pf.measurements_of(fit))
report("Default som-ga of dis-world", seconds)
# The whole of pf.fit is charged to the candidates: maps, checks and error sets too.
report(
    "One SOM candidate", seconds / candidates, "baseline", best(lambda: baseline.predict(START), 20)
)

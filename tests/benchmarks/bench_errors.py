"""Replicas and scans of dis-world, on this machine's cores beside one thread.

The argument is the number of replicas: python tests/benchmarks/bench_errors.py [40]
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from timing import best, report

import pdfframe as pf


def main(replicas=40):
    fit = pf.fit(pf.load("dis-world"))
    tasks = {
        f"{replicas} replicas": ("replicas", {"replicas": replicas}, "0.2 s each"),
        "Lagrange scan of the gluon": ("lagrange", {}, ""),
        "Profile of α_s": ("lagrange", {"observable": "alphas"}, ""),
        "Lagrange band of the gluon at 6 x": ("lagrange-band", {"flavours": "g", "points": 6}, ""),
    }
    pf.problem(fit, free_alphas=True)  # builds the tables
    for task, (key, options, goal) in tasks.items():
        work, before = partial(pf.analyse, fit, key, **options), time.process_time()
        ours = best(work, 1)
        cores = (time.process_time() - before) / ours
        with ThreadPoolExecutor(1) as single:
            alone = best(partial(work, executor=single), 1)
        report(f"{task} ({cores:.1f} cores busy)", ours, "one thread", alone, goal)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

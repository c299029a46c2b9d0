"""All members of CJ15nlo_mod at many points, against LHAPDF's Python loop.

Needs PDFFRAME_LHAPDF_PYTHON, a Python with LHAPDF. An argument sets the number of points.
"""

import sys
from pathlib import Path

import numpy as np
from timing import best, report

import pdfframe as pf
from pdfframe.datasets.download import fetch

sys.path.append(str(Path(__file__).parents[1]))
from lhapdf_sets import run_lhapdf

LOOP = """
import json, sys, timeit, lhapdf
lhapdf.setVerbosity(0)
ask = json.load(sys.stdin)
members, points = lhapdf.mkPDFs(ask["name"]), list(zip(ask["x"], ask["q"]))
loop = lambda: [[member.xfxQ(21, x, q) for x, q in points] for member in members]
print(json.dumps({"seconds": min(timeit.repeat(loop, number=1, repeat=3)), "last": loop()[-1]}))
"""


def main(points=20_000):
    rng = np.random.default_rng(0)
    x, q = 10 ** rng.uniform(-5, -0.1, points), 10 ** rng.uniform(0.2, 3, points)
    grid, folder = pf.load("CJ15nlo_mod"), fetch(pf.catalog().entries["CJ15nlo_mod"])
    peer = run_lhapdf(LOOP, folder, {"x": x.tolist(), "q": q.tolist()})
    np.testing.assert_allclose(pf.evaluate(grid, 21, x, q)[-1], peer["last"], rtol=1e-9, atol=1e-14)
    seconds = best(lambda: pf.evaluate(grid, 21, x, q))
    report(f"49 members at {points:,} points", seconds, "LHAPDF's loop", peer["seconds"], "≥ 10×")
    report("Load CJ15nlo_mod again", best(lambda: pf.load("CJ15nlo_mod"), before=pf.forget))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

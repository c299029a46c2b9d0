"""Evaluating, writing and reading sets, against LHAPDF and the writer of pdfframe 0.1.

Needs PDFFRAME_LHAPDF_PYTHON, a Python with LHAPDF. An argument sets the number of members to write
and read, at 1.6 MB each.
"""

import shutil
import sys
import tempfile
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
READ = """
import json, sys, timeit, lhapdf
lhapdf.setVerbosity(0)
name = json.load(sys.stdin)["name"]
print(min(timeit.repeat(lambda: lhapdf.mkPDFs(name), number=1, repeat=2)))
"""


def write_with_repr(grid, folder):
    """The numbers alone, formatted as pdfframe 0.1 did."""
    for number, xf in enumerate(grid["xf"].values):
        rows = xf.reshape(len(xf), -1).T.tolist()
        (folder / f"{number}.dat").write_text("\n".join(" ".join(map(repr, r)) for r in rows))


def files(members):
    fit = pf.fit(pf.load("dis-world"))
    grid = pf.pdfs(fit).isel(member=np.arange(members) % fit.sizes["member"]).load()
    grid = grid.assign_coords(member=np.arange(members))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "Many")
        folder.mkdir()
        peer = best(lambda: write_with_repr(grid, folder), 1)
        seconds = best(lambda: pf.save(grid, folder, "lhapdf"), 2, lambda: shutil.rmtree(folder))
        report(f"Write {members:,} members", seconds, "Python's repr", peer, "≥ 3×")
        seconds, peer = best(lambda: pf.load(folder), 2), run_lhapdf(READ, folder, {})
        report(f"Read {members:,} members", seconds, "LHAPDF's mkPDFs", peer, "≥ 2×")
        file = Path(scratch, "fit.nc")
        seconds = best(lambda: pf.save(fit, file, overwrite=True), 2)
        report(
            f"Save a fit of {fit.nbytes / 1e6:.0f} MB in {file.stat().st_size / 1e6:.1f}", seconds
        )
        report("Open it", best(lambda: pf.load(file), 2))


def values(points=20_000):
    rng = np.random.default_rng(0)
    x, q = 10 ** rng.uniform(-5, -0.1, points), 10 ** rng.uniform(0.2, 3, points)
    grid, folder = pf.load("CJ15nlo_mod"), fetch(pf.catalog().entries["CJ15nlo_mod"])
    peer = run_lhapdf(LOOP, folder, {"x": x.tolist(), "q": q.tolist()})
    np.testing.assert_allclose(pf.evaluate(grid, 21, x, q)[-1], peer["last"], rtol=1e-9, atol=1e-14)
    seconds = best(lambda: pf.evaluate(grid, 21, x, q))
    report(f"49 members at {points:,} points", seconds, "LHAPDF's loop", peer["seconds"], "≥ 10×")
    report("Load CJ15nlo_mod", best(lambda: pf.load("CJ15nlo_mod")))


if __name__ == "__main__":
    values()
    files(int(sys.argv[1]) if sys.argv[1:] else 200)

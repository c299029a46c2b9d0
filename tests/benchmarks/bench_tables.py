"""Reading and writing large made-up tables, beside plain pandas, which checks nothing.

Usage: python tests/benchmarks/bench_tables.py [fraction of the full size]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from timing import best, report

import pdfframe as pf


def measurements(rows, sources, rng):
    known = {
        "x": rng.uniform(1e-4, 0.8, rows).round(6),
        "q2": rng.uniform(4, 1e4, rows).round(2),
        "F2p": rng.uniform(0.1, 1.5, rows).round(4),
        "stat %": rng.uniform(1, 5, rows).round(2),
    }
    shifts = rng.normal(0, 0.3, (sources, rows)).round(3)
    return pd.DataFrame(known | {f"sys{n} %": shift for n, shift in enumerate(shifts)})


def labelled(rows, rng):
    frame = pd.DataFrame(rng.normal(size=(rows, 6)).round(5), columns=list("abcdef"))
    return frame.assign(group=rng.choice(["one", "two", "three"], rows))


def compare(task, frame, path, **style):
    frame.to_csv(path, index=False, **style)
    ours, theirs = best(lambda: pf.load(path), 3), best(lambda: pd.read_csv(path, **style), 3)
    report(task, ours, "pandas.read_csv", theirs, "≥ 1×")


if __name__ == "__main__":
    fraction = float(sys.argv[1]) if sys.argv[1:] else 1
    rng = np.random.default_rng(0)
    few, many = int(2_000 * fraction), int(1_000_000 * fraction)
    with tempfile.TemporaryDirectory() as scratch:
        path, frame = Path(scratch, "table.csv"), labelled(many, rng)
        compare(f"CSV of {many:,} rows × 6 features", frame, path)
        compare("The same with decimal commas", frame, path, sep=";", decimal=",")
        compare(f"CSV of {many:,} points × 4 sources", measurements(many, 4, rng), path)
        compare(f"CSV of {few:,} points × 2,000 sources", measurements(few, 2000, rng), path)
        part = frame[: many // 5]
        data = pf.load(part)
        ours = best(lambda: pf.save(data, path, overwrite=True), 1)
        report(f"Writing {len(part):,} rows", ours, "to_csv", best(lambda: part.to_csv(path), 1))

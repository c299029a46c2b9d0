"""Each feature on `dis-world` and on ten times as many made-up points, in Python and as a command.

Theory tables are built beforehand. `bench_app.py large` times the app on the same points.
"""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from bench_fit import made_up
from timing import best, report

import pdfframe as pf

FIT = {"step": "fit"}
OF_A_FIT = ["influence", "constraints", "sensitivity", "l2", "tension", "theory-covariance"]
OF_A_FIT += ["luminosity", "pseudo-data", "to-replicas", "compress"]
STEPS = {
    "fit": {"do": "fit", "input": "data"},
    "responses": {"do": "responses", "input": "fit"},
    "pca": {"do": "reduce", "input": "responses"},
    "directions": {"do": "analyse", "input": "pca", "using": "directions", "pdfs": FIT},
    **{key: {"do": "analyse", "input": "fit", "using": key} for key in OF_A_FIT},
    "to-hessian": {"do": "analyse", "input": "to-replicas", "using": "to-hessian"},
    "profile": {"do": "analyse", "input": "fit", "using": "profile"}
    | {"measurements": {"step": "pseudo-data"}},
}


def time_all(data, size, folder):
    pf.save(data, folder / "data.nc", overwrite=True)
    study = pf.Study({"data": {"do": "load", "using": folder / "data.nc"}, **STEPS})
    results = {name: study[name] for name in study}
    tasks = {name: partial(step.run, results) for name, step in study.graph.items()}
    for name, file in ("data", "data.csv"), ("fit", "fit.nc"):
        tasks[f"write {file}"] = partial(pf.save, results[name], folder / file, overwrite=True)
        tasks[f"read {file}"] = partial(pf.load, folder / file)
    study.outputs = {f"{name}.nc": name for name in STEPS}
    study.save(folder / "study.yaml", overwrite=True)
    for words in "fit data.nc", "fit data.csv", "run study.yaml --overwrite":
        command = [sys.executable, "-m", "pdfframe", *words.split()]
        tasks[f"`pdfframe {words}`"] = partial(subprocess.check_output, command, cwd=folder)
    for task, work in tasks.items():
        report(f"{size}: {task}", best(work, 1))


if __name__ == "__main__":
    world = pf.load("dis-world")
    with tempfile.TemporaryDirectory() as scratch:
        time_all(world, "dis-world", Path(scratch))
        time_all(made_up(world), "20,000 points", Path(scratch))

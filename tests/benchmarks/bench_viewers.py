"""Python's time to open each view, beside the same chart through HoloViews, and to refill it.

python tests/benchmarks/bench_viewers.py [points of the made-up scatter]
"""

import sys
from itertools import cycle

import numpy as np
import panel as pn
from bokeh.document import Document
from timing import best, report

import pdfframe as pf


def shown(page):
    document = Document()
    document.add_root(page.get_root(document))
    document.to_json()


def opened(key, data):
    view = pf.view(data, key)
    shown(view.__panel__())
    return view


def refits(key, first, second):
    view, turns = opened(key, first), cycle([second, first])
    seconds = best(lambda: view.param.update(data=next(turns)), 2)
    anew = best(lambda: opened(key, second), 2)
    report(f"{key}, {first.sizes['point']:,} points: new data", seconds, "a new plot", anew)
    return seconds


world = pf.load("dis-world")
fits = pf.fit(world), pf.fit(world, exclude=["NMC"])
charts = "pdfs", "pdf-ratios", "chi2", "parameters", "kinematics", "pulls", "data-theory"
own = best(lambda: [opened(key, fits[0]) for key in charts], 2)
peer = best(lambda: [shown(pn.pane.HoloViews(pf.view(fits[0], key).plot())) for key in charts], 2)
report("open the charts of a fit", own, "HoloViews", peer)
total = sum(refits(key, *fits) for key in (*charts, "points"))
report("all views of a fit: new data", total, goal="well under 1 s")

size = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
scores = np.random.default_rng(1).normal(size=(size, 2))
cloud = pf.make(
    "projection",
    {"score": (("point", "component"), scores)},
    {"point": np.arange(size), "experiment": ("point", np.arange(size) % 50)},
)
for key in "scatter", "points":
    refits(key, cloud, cloud.isel(point=slice(1, None)))

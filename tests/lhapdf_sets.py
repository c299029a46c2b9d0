"""Made-up LHAPDF sets, written without pdfframe, and the real LHAPDF to check against."""

import json
import os
import subprocess

import numpy as np
import pytest

import pdfframe as pf

X = [1e-5, 1e-4, 2e-3, 0.01, 0.1, 0.3, 0.6, 0.9, 1.0]
#: Subgrids of two, three and five knots take different branches of LHAPDF's interpolation.
Q = [[1.2, 1.4], [1.4, 2.5, 4.75], [4.75, 10.0, 40.0, 200.0, 1000.0]]

_SCRIPT = """
import json, sys, lhapdf
lhapdf.setVerbosity(0)
ask = json.load(sys.stdin)
found = lhapdf.getPDFSet(ask["name"])
members = found.mkPDFs()
xf = [[member.xfxQ(*point) for member in members] for point in ask["points"]]
errors = [found.uncertainty(values, ask["level"]) for values in xf] if ask["level"] else []
print(json.dumps({
    "xf": xf,
    "alphas": [[member.alphasQ(point[2]) for member in members] for point in ask["points"]],
    "errors": [[e.central, e.errplus, e.errminus, e.errsymm] for e in errors],
    "entries": [{key: str(m.info().get_entry(key)) for key in ask["keys"]} for m in members],
    "description": found.description,
}))
"""


def made_up_set(parent, members=3, q=Q, flavours=(21, -2, 2, 5), name="MadeUp", **info):
    """A set of rough random numbers that jump between subgrids; α_s differs by member."""
    folder = parent / name
    folder.mkdir(parents=True)
    knots = [1.0, 2.0, 3.0, 4.75, 4.75, 20.0, 91.1876, 1000.0]
    header = {
        "SetDesc": "made up",
        "Format": "lhagrid1",
        "DataVersion": 1,
        "NumMembers": members,
        "Flavors": list(flavours),
        "OrderQCD": 1,
        "AlphaS_OrderQCD": 1,
        "ErrorType": "hessian",
        "XMin": "1e-05",
        "XMax": 1,
        "QMin": q[0][0],
        "QMax": q[-1][-1],
        "MUp": 0,
        "MTop": "1e+10",
        "AlphaS_Type": "ipol",
        "AlphaS_Qs": knots,
        **info,
    }
    rng = np.random.default_rng(1)
    # One flavour is negative in places, and one is below the extrapolation's 1e-5.
    scale, offset = np.array([5, 0.5, 1, 5e-6]), np.array([1, -0.1, 0.1, 0])
    central = [rng.random((len(X) * len(block), 4)) * scale + offset for block in q]
    for number in range(members):
        coupling = (0.4 + 0.002 * number) / (1 + 0.5 * np.log(knots)) + 0.001 * np.arange(8)
        header.setdefault("AlphaS_Vals", coupling.tolist())
        lines = ["PdfType: central", "Format: lhagrid1", f"AlphaS_Vals: {coupling.tolist()}", "---"]
        for block, values in zip(q, central, strict=True):
            values = values * rng.normal(1, 0.05, values.shape)
            lines += [" ".join(map(str, row)) for row in (X, block, flavours, *values)] + ["---"]
        (folder / f"{name}_{number:04d}.dat").write_text("\n".join(lines) + "\n")
    stated = [f"{key}: {value}\n" for key, value in header.items() if value is not None]
    (folder / f"{name}.info").write_text("".join(stated))
    return folder


def probes(grid, flavours, count=60, outside=True):
    """(flavour, x, Q) at random, and on, just below and just above knots."""
    rng = np.random.default_rng(2)
    x, q, reach = grid["x"].values, grid["q"].values, 3.0 if outside else 1.0
    xs = np.exp(rng.uniform(np.log(x[0] / reach**2), np.log(x[-1]), count))
    qs = np.exp(rng.uniform(np.log(q[0] / reach), np.log(q[-1] * reach), count))
    pairs = [*zip(xs, qs, strict=True), (x[0], q[0]), (x[-1], q[-1]), (x[2], q[2])]
    pairs += [(0.02, edge * k) for edge in q[1:][np.diff(q) == 0] for k in (1 - 1e-9, 1, 1 + 1e-9)]
    if outside:
        pairs += [(x[0] / 5, q[0] / 2), (x[0] / 5, q[-1] * 2)]
    return [(flavour, float(x), float(q)) for flavour in flavours for x, q in pairs]


def lhapdf_python():
    return os.environ.get("PDFFRAME_LHAPDF_PYTHON") or pytest.skip(
        "needs a Python with LHAPDF: set PDFFRAME_LHAPDF_PYTHON"
    )


def run_lhapdf(script, folder, question):
    """The JSON that `script` prints, with the set in `folder` on LHAPDF's path."""
    done = subprocess.run(
        [lhapdf_python(), "-c", script],
        input=json.dumps({"name": folder.name, **question}),
        env={**os.environ, "LHAPDF_DATA_PATH": str(folder.parent)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def lhapdf_values(folder, points, level=None, keys=()):
    """LHAPDF's x f and α_s (point, member), its errors, and each member's entries for `keys`."""
    return run_lhapdf(_SCRIPT, folder, {"points": points, "level": level, "keys": list(keys)})


def assert_agrees(folder, source, points, level=None, keys=()):
    """LHAPDF's values, α_s and errors for `folder` are pdfframe's for `source`."""
    theirs = lhapdf_values(folder, points, level, keys)
    flavour, x, q = map(np.array, zip(*points, strict=True))
    wanted, which = np.unique(flavour, return_inverse=True)
    every = pf.evaluate(source, wanted, x, q)
    ours = every.isel(flavour=0, drop=True).copy(data=every.values[:, which, np.arange(len(x))])
    size = np.abs(theirs["xf"]).max(axis=1, keepdims=True) + 1e-5
    np.testing.assert_allclose(ours.T / size, theirs["xf"] / size, rtol=0, atol=1e-10)
    np.testing.assert_allclose(pf.alphas(source, q).T, theirs["alphas"], rtol=1e-12)
    if level:
        errors = pf.uncertainty(ours, source, None if level < 0 else level)
        table = errors[["central", "plus", "minus", "average"]].to_dataarray().T
        np.testing.assert_allclose(table / size, theirs["errors"] / size, rtol=1e-9, atol=1e-10)
    return theirs

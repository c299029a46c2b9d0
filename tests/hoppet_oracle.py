"""HOPPET used directly, in a child process, with none of pdfframe's matrices or formulae.

The input is HOPPET's own Les Houches toy, or else member 0 of a grid. Target-mass corrections
are the quadratures of Schienbein et al. (arXiv:0709.1775) for F1, F2 and F3.
"""

import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

MZ, MW, SIN2, MASS = 91.1876, 80.385, 0.23127, 0.938272
LOOPS = {"lo": 1, "nlo": 2, "nnlo": 3, "n3lo": 4}
COLUMNS = ("x", "q2", "y", "process", "observable", "target", "lepton")


def ask(order, alphas=0.118, mc=1.43, mb=4.5, q0=1.9**0.5, **request):
    """A dict of `alphas` (q), `xf` (q, x, parton from b̄ to b) and `predictions` (point).

    Give any of: `x` and `q`; `data` and `target_mass`; `grid`, a path; `alphas_q`, if not MZ;
    `mu_r`, `mu_f` and `mu_evolution`, as ratios to Q; `q_min`, to evolve below Q0;
    `flavours`, to fix their number.
    """
    data = request.pop("data", None)
    points = [] if data is None else zip(*(data[c].values.tolist() for c in COLUMNS), strict=True)
    request |= {"loops": LOOPS[order], "alphas": alphas, "mc": mc, "mb": mb, "q0": q0}
    with tempfile.TemporaryDirectory() as folder:
        answer = Path(folder) / "answer.npz"
        text = json.dumps({**request, "points": list(points)}, default=lambda a: a.tolist())
        command = [sys.executable, __file__, str(answer)]
        done = subprocess.run(command, input=text, text=True, capture_output=True, check=False)
        assert answer.exists(), done.stderr
        with np.load(answer) as file:
            return dict(file)


def _from_grid(hoppet, path):
    import pdfframe as pf

    asked = []
    hoppet.Assign(lambda x, q: asked.append((x, q)) or [0.0] * 13)
    x, q = np.array(asked).T
    grid = pf.load(path).isel(member=[0])
    xf = pf.evaluate(grid, list(range(-6, 7)), x, q).values[0] * (x < 1)
    rows = dict(zip(asked, xf.T.tolist(), strict=True))
    return lambda x, q: rows[x, q]


def _massless(hoppet, x, q, process, lepton, ratios):
    """F1, F2 and F3, with the electroweak factors of the Review of Particle Physics."""
    values = hoppet.StrFct(x, q, ratios[0] * q, ratios[1] * q)

    def of(boson):
        return np.array([values[getattr(hoppet, f"iF{n}{boson}")] for n in (1, 2, 3)])

    if process == "CC":
        return of("Wp" if lepton.endswith("+") else "Wm")
    photon = np.array([values[hoppet.iF1EM], values[hoppet.iF2EM], 0.0])
    if process == "EM":
        return photon
    v, a = 2 * SIN2 - 0.5, -0.5
    eta = q**2 / (q**2 + MZ**2) / (4 * SIN2 * (1 - SIN2))
    squares = np.array([v**2 + a**2, v**2 + a**2, 2 * v * a])
    return photon - eta * np.array([v, v, a]) * of("gZ") + eta**2 * squares * of("Z")


def _with_target_mass(functions, x, mu):
    r = math.sqrt(1 + 4 * x**2 * mu)
    xi = 2 * x / (1 + r)
    t, weights = np.polynomial.legendre.leggauss(48)
    u = xi ** ((1 - t) / 2)
    du = -math.log(xi) * u * weights / 2
    _, f2, f3 = np.array([functions(each) for each in u]).T
    h2, g2, h3 = du @ (f2 / u**2), du @ ((u - xi) * f2 / u**2), du @ (f3 / u)
    f1, f2, f3 = functions(xi)
    return (
        x / (xi * r) * f1 + mu * x**2 / r**2 * h2 + 2 * mu**2 * x**3 / r**3 * g2,
        x**2 / (xi**2 * r**3) * f2 + 6 * mu * x**3 / r**4 * h2 + 12 * mu**2 * x**4 / r**5 * g2,
        x / (xi * r**2) * f3 + 2 * mu * x**2 / r**3 * h3,
    )


def _observable(hoppet, ratios, target_mass, x, q2, y, process, observable, lepton):
    def functions(u):
        return _massless(hoppet, u, math.sqrt(q2), process, lepton, ratios)

    mu = MASS**2 / q2 if target_mass else 0.0
    f1, f2, f3 = _with_target_mass(functions, x, mu) if target_mass else functions(x)
    if observable not in ("sigma_r", "dsigma_dxdq2"):
        return {"FL": (1 + 4 * x**2 * mu) * f2 - 2 * x * f1, "xF3": x * f3}.get(observable, f2)
    sign = 1 if lepton.endswith("+") else -1
    tensor = x * y**2 * f1 + (1 - y - mu * (x * y) ** 2) * f2 - sign * y * (1 - y / 2) * x * f3
    if observable == "sigma_r":
        return tensor if process == "CC" else tensor / (1 - y + y**2 / 2 + mu * (x * y) ** 2)
    neutral = 4 * math.pi / (137.036 * q2) ** 2
    charged = (1.1663787e-5 * MW**2 / (MW**2 + q2)) ** 2 / (2 * math.pi)
    return 0.3893794e9 * (charged if process == "CC" else neutral) * tensor / x


def _answer(loops, alphas, mc, mb, q0, points, x=(), q=(), **rest):
    import hoppet

    if (flavours := rest.get("flavours", -1)) > 0:
        hoppet.SetFFN(flavours)
    else:
        hoppet.SetPoleMassVFN(mc, mb, 1e10)
    ratios = rest.get("mu_r", 1.0), rest.get("mu_f", 1.0)
    q_min = rest.get("q_min", 0.98 * q0)
    hoppet.StartExtended(16.5, 0.05, q_min, 1.1e5, 0.0125, loops, -6, hoppet.factscheme_MSbar)
    coupling = alphas, rest.get("alphas_q", MZ), loops
    hoppet.SetCoupling(*coupling)
    proton = _from_grid(hoppet, rest["grid"]) if "grid" in rest else hoppet.BenchmarkPDFunpol

    def neutron(x, q):
        xf = proton(x, q)
        return [*xf[:4], xf[5], xf[4], xf[6], xf[8], xf[7], *xf[9:]]

    if points:
        w_mass = MZ * math.sqrt(1 - SIN2)
        hoppet.StartStrFctExtended(loops, flavours, hoppet.scale_choice_Q, 0.0, True, w_mass, MZ)
    found = []
    for nucleon in (neutron, proton) if points else (proton,):
        if "grid" in rest:
            hoppet.Assign(nucleon)
        else:
            hoppet.Evolve(*coupling, rest.get("mu_evolution", 1.0), nucleon, q0 * (1 - 1e-12))
        if points:
            hoppet.InitStrFct(loops, False, *ratios)
        found.append(
            [_observable(hoppet, ratios, rest["target_mass"], *p[:5], p[6]) for p in points]
        )
    predictions = []
    for point, n, p in zip(points, found[0], found[-1], strict=True):
        by_target = {"proton": p, "neutron": n, "deuteron": (p + n) / 2}
        predictions.append((p + n) / (2 * p) if point[4] == "F2d/F2p" else by_target[point[5]])
    return {
        "predictions": predictions,
        "alphas": [hoppet.AlphaS(scale) for scale in q],
        "xf": [[hoppet.Eval(each, scale)[1:-1] for each in x] for scale in q],
    }


if __name__ == "__main__":
    np.savez(sys.argv[1], **_answer(**json.load(sys.stdin)))

"""Writes yadism_values.csv. Run it where yadism is installed; it does not use pdfframe.

The PDFs are made up, and the same at every Q. For one heavy quark, `massive` is the fixed-flavour
result and `limit` its form for Q² ≫ m², both less what massless light quarks give.

The light-quark terms of FL and xF3 at NNLO are left out: in yadism 0.13 they do not tend to their
own limit.
"""

import csv
import itertools
from pathlib import Path

import numpy as np

ALPHAS, MC, MB = 0.25, 1.51, 4.92
KINEMATICS = [(1e-4, 4.0), (1e-4, 300.0), (0.01, 10.0), (0.01, 2000.0), (0.2, 30.0), (0.45, 100.0)]
Y = 0.9
#: order, process, lepton, light flavours, our observable, and yadism's.
CASES = [
    *(
        (order, "EM", "e-", light, f"{ours}_{quark}", f"{theirs}_{quark}")
        for order, (quark, light), (ours, theirs) in itertools.product(
            ("nlo", "nnlo"),
            [("charm", 3), ("bottom", 4)],
            [("F2", "F2"), ("sigma_r", "XSHERANCAVG")],
        )
    ),
    ("nnlo", "EM", "e-", 3, "F2", "F2_total"),
    *(
        (order, "CC", lepton, 3, ours, f"{theirs}_charm")
        for order, lepton, (ours, theirs) in itertools.product(
            ("lo", "nlo"), ("nu", "nubar"), [("F2", "F2"), ("FL", "FL"), ("xF3", "F3")]
        )
    ),
]


def toy(parton, x):
    """x f, with no heavy quarks."""
    sea = 0.19 * x**-0.2 * (1 - x) ** 6
    valence = {2: 5.1 * x**0.8 * (1 - x) ** 3, 1: 3.06 * x**0.8 * (1 - x) ** 4}
    share = {1: 1, -1: 1, 2: 0.9, -2: 0.9, 3: 0.5, -3: 0.4}.get(parton, 0)
    return 1.7 * x**-0.2 * (1 - x) ** 5 if parton == 21 else share * sea + valence.get(parton, 0)


def pdfs_for(observable):
    """yadism's limit of the light-quark terms skips strange quarks, so they get none."""
    return lambda parton, x: toy(parton, x) * (observable != "F2_total" or abs(parton) != 3)


def _run(scheme, order, process, lepton, light, observable):
    import yadism
    from eko.interpolation import lambertgrid

    theory = {
        **{"PTO": ("lo", "nlo", "nnlo").index(order), "FNS": scheme, "NfFF": light, "TMC": 0},
        **{"mc": MC, "mb": MB, "mt": 173.0, "kcThr": 1e9, "kbThr": 1e9, "ktThr": 1e9},
        **{"MZ": 91.1876, "MW": 80.385, "SIN2TW": 0.23127, "GF": 1.1663787e-5, "MP": 0.938272},
        **{"RenScaleVar": False, "FactScaleVar": False, "n3lo_cf_variation": 0},
        **{"Q0": 1.0, "nf0": 3, "CKM": "0.97428 0.2253 0 0.2252 0.97345 0 0 0 1"},
    }
    setup = {
        "interpolation_xgrid": lambertgrid(60, 5e-5).tolist(),
        **{"interpolation_is_log": True, "interpolation_polynomial_degree": 5},
        **{"prDIS": process, "TargetDIS": "proton", "PolarizationDIS": 0},
        **{"PropagatorCorrection": 0, "NCPositivityCharge": None},
        "ProjectileDIS": {"e-": "electron", "nu": "neutrino", "nubar": "antineutrino"}[lepton],
        "observables": {observable: [{"x": x, "Q2": q2, "y": Y} for x, q2 in KINEMATICS]},
    }
    yadism.log.silent_mode = True
    found = yadism.run_yadism(theory, setup)
    x = np.array(found["xgrid"]["grid"])
    f = np.array([pdfs_for(observable)(parton, x) / x for parton in found["pids"]])
    a = ALPHAS / (4 * np.pi)
    return np.array(
        [
            sum(a ** n[0] * (w * f).sum() for n, (w, _) in p.orders.items())
            for p in found[observable]
        ]
    )


def main():
    with Path(__file__).with_name("yadism_values.csv").open("w", newline="") as file:
        out = csv.writer(file, lineterminator="\n")
        out.writerow(
            ["order", "process", "lepton", "light", "observable", "x", "q2", "massive", "limit"]
        )
        for *case, ours, theirs in CASES:
            found = np.array([_run(s, *case, theirs) for s in ("FONLL-FFNS", "FONLL-FFN0")])
            if theirs.endswith("total"):
                found -= _run("ZM-VFNS", *case, theirs)
            for point, values in zip(KINEMATICS, found.T, strict=True):
                out.writerow([*case, ours, *point, *(f"{value:.6g}" for value in values)])
            file.flush()


if __name__ == "__main__":
    main()

"""The evidence for the default tolerance, as the tables of docs/uncertainties.md.

python tests/benchmarks/closure.py [TRIALS [REPLICAS]]
"""

import sys
import warnings
from dataclasses import replace

import numpy as np
import xarray as xr

import pdfframe as pf
from pdfframe_analyses.observables.naming import Observable

#: PDFs where DIS measures them, at Q = 10 GeV.
PROBES = [
    Observable(flavour, x)
    for flavour, places in {
        "g": (1e-3, 1e-2, 0.1, 0.3),
        "u": (1e-3, 1e-2, 0.1, 0.3, 0.6),
        "d": (1e-3, 1e-2, 0.1, 0.3, 0.6),
        "ubar": (1e-3, 1e-2, 0.1),
        "uv": (1e-2, 0.1),
    }.items()
    for x in places
]
NEAR_LINEAR = [Observable("g", 0.01), Observable("F2p", 0.001), Observable("F2p", 0.1)]
#: Whether these are near-linear depends on the data and the shape.
OTHERS = [
    Observable("g", 0.1),
    Observable("u", 0.3),
    Observable("d", 0.3),
    Observable("g", moment=2),
    Observable("d/u", 0.3),
    Observable("ubar", 0.6),
]


def pseudo_data(fit, rng):
    """Made-up measurements: the fit's predictions plus noise, with the same relative errors."""
    data = pf.measurements_of(fit)
    value = fit["prediction"].values + pf.Covariance(data, "t0", fit["prediction"].values).noise(
        rng
    )
    ratio = xr.DataArray(value, dims="point") / data["value"]
    return data.assign(
        value=("point", value),
        uncorrelated_mult=data["uncorrelated_mult"] * abs(ratio),
        correlated=data["correlated"] * xr.where(data["multiplicative"], ratio, 1),
    )


def probe(fit):
    """A function from a problem's solution to the probes' `pf.uncertainty`, and their truth."""
    model = pf.problem(fit).model
    quantities = [observable.of_parameters(model) for observable in PROBES]

    def measure(members):
        values = np.transpose([quantity(members) for quantity in quantities])
        values = xr.DataArray(values, dims=("member", "probe"))
        return pf.uncertainty(
            values, values.to_dataset(name="v").assign_attrs(error_type="hessian")
        )

    return measure, np.array(
        [quantity(fit["parameters"].values[None])[0] for quantity in quantities]
    )


def coverage(fit, trials):
    """With `fit` as the truth: the share of probes that each trial's band at Δχ² = 1 covers.

    A prior counts as one more measurement, so its centre scatters around the truth too.
    """
    measure, truth = probe(fit)
    best, covered = fit["parameters"].to_series().to_dict(), []
    for trial in range(trials):
        rng = np.random.default_rng([0, trial])
        problem = pf.problem(pseudo_data(fit, rng), shape=fit.attrs["shape"], start=best)
        centres = [
            rng.normal(best[name], width) for name, (_, width) in problem.model.priors.items()
        ]
        with pf.one_thread():
            found = pf.create("fitter", delta_chi2=1).solve(
                replace(problem, centres=np.array(centres))
            )
        if found.status == pf.CONVERGED:
            band = measure(np.vstack([found.parameters, found.members]))
            off = truth - band["central"]
            covered.append(float(((off < band["plus"]) & (-off < band["minus"])).mean()))
    return covered


def leave_out(data, fit, measure):
    """For each experiment: the shift of the probes without it, over what Δχ² = 1 predicts.

    For nested, compatible fits the shift's variance is the difference of their variances. Probes
    whose variance grows by under a fifth are skipped, as that difference is then imprecise.
    """
    options = {"shape": fit.attrs["shape"], "delta_chi2": 1}
    options["start"] = fit["parameters"].to_series().to_dict()
    whole, pulls = pf.fit(data, **options), {}
    for name in np.unique(fit["experiment"].values).tolist():
        part = pf.fit(data, exclude=[name], **options)
        if part.attrs["status"] == whole.attrs["status"] == pf.CONVERGED:
            full, rest = (measure(each["member_parameters"].values) for each in (whole, part))
            variance = rest["symmetric"] ** 2 - full["symmetric"] ** 2
            usable = variance > 0.2 * full["symmetric"] ** 2
            pulls[name] = (
                (rest["central"] - full["central"])[usable] / variance[usable] ** 0.5
            ).values
    return pulls


def three_errors(fit, replicas, observable):
    """The Lagrange error, and the replicas' deviation and central 68%, over the Hessian error."""
    hessian = float(pf.uncertainty(observable.of_members(fit), fit)["symmetric"])
    named = {"observable": observable.name, "x": observable.x, "moment": observable.moment}
    scan = pf.analyse(fit, "lagrange", **named, q=observable.q, steps=1, reach=1)
    spread = observable.of_members(replicas).values[1:]
    interval = np.ptp(np.percentile(spread, [15.87, 84.13])) / 2
    return (
        np.array([float(scan["plus"] + scan["minus"]) / 2, spread.std(ddof=1), interval]) / hessian
    )


def rms(values):
    return np.sqrt(np.mean(np.square(values)))


def main(trials=100, replicas=400):
    warnings.simplefilter("ignore", pf.FitWarning)
    world = pf.load("dis-world")
    fit = pf.fit(world)
    members = pf.analyse(fit, "replicas", replicas=replicas)
    print("| Observable | Lagrange | Replicas, deviation | Replicas, central 68% |")
    for observable in NEAR_LINEAR + OTHERS:
        ratios = " | ".join(f"{r:.2f}" for r in three_errors(fit, members, observable))
        print(f"| {observable.label([])} | {ratios} |", flush=True)
    shares = coverage(fit, trials)
    error = np.std(shares) / len(shares) ** 0.5
    print(
        f"\nΔχ² = 1 covers {np.mean(shares):.1%} ± {error:.1%} in {len(shares)} of {trials} fits."
    )
    print("\n| Left out | Probes | R.m.s. pull | Largest | R.m.s. in pseudo-data |")
    measure, rng = probe(fit)[0], np.random.default_rng(1)
    controls = [leave_out(pseudo_data(fit, rng), fit, measure) for _ in range(trials // 10)]
    for name, pulls in leave_out(world, fit, measure).items():
        made_up = np.concatenate([control.get(name, []) for control in controls])
        largest = abs(pulls).max(initial=0)
        print(f"| {name} | {len(pulls)} | {rms(pulls):.1f} | {largest:.1f} | {rms(made_up):.1f} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

"""Made-up measurements for a planned experiment."""

from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf
from pdfframe import Array

from ..observables.sets import central_member
from .bins import Acceptance, centres, edges

#: Each label of a reaction, and where the DIS process lists its values.
_REACTION = {
    "lepton": "leptons",
    "target": "targets",
    "process": "names",
    "observable": "observables",
}
#: The targets whose events an observable is counted from. None stands for the chosen one.
_COUNTED: dict[str, list[str | None]] = {
    **{name: [None] for name in ("sigma_r", "dsigma_dxdq2", "dsigma_dxdy", "F2")},
    "F2d/F2p": ["deuteron", "proton"],
}
_PER_PICOBARN = 1000  # in one fb⁻¹
_NOT_BORROWED = ("experiment", "dataset", "title", "events")


def _number(default: Any, low: float, high: float | None, label: str, doc: str) -> param.Number:
    return param.Number(default, bounds=(low, high), label=label, doc=doc)


class PseudoData(pf.Analysis):
    """Made-up measurements for a planned experiment, predicted from a fit or PDFs.

    The defaults resemble an electron-ion collider. The bins cover what the beams can reach.
    """

    key = "pseudo-data"
    kinds = ("fit", "pdfs")

    experiment = param.String("Planned", doc='Its name, to which "(made up)" is added.')
    lepton_energy = _number(18.0, 0.1, 1e5, "Lepton beam (GeV)", "Its energy.")
    hadron_energy = _number(
        275.0, 0, 1e6, "Hadron beam (GeV)", "Its energy per nucleon; 0 for a fixed target."
    )
    sqrt_s = _number(None, 2, 1e5, "√s (GeV)", "The collision energy, in place of the two beams'.")
    luminosity = _number(
        None,
        1e-9,
        1e9,
        "Luminosity (fb⁻¹)",
        "Per nucleon. If empty, there is no statistical error.",
    )
    lepton = param.Selector(objects=["e-"], doc="The beam.")
    process = param.Selector(objects=["NC"], doc="Neutral or charged current, or photon exchange.")
    observable = param.Selector(objects=["sigma_r"], doc="What is measured.")
    target = param.Selector(objects=["proton"], doc="The target.")
    x_min = _number(None, 1e-7, 1, "Least x", "Where the bins begin; if empty, as low as is seen.")
    x_max = _number(0.8, 1e-7, 1, "Greatest x", "Where the bins end.")
    x_bins = param.Integer(
        None, bounds=(1, 300), label="Bins in x", doc="Even in log x; if empty, five a decade."
    )
    q2_min = _number(3.5, 0.25, 1e10, "Q² min (GeV²)", "Where the bins begin; cuts `like` too.")
    q2_max = _number(None, 0.25, 1e10, "Q² max (GeV²)", "If empty, as high as is seen.")
    q2_bins = param.Integer(
        None, bounds=(1, 300), label="Bins in Q²", doc="Even in log Q²; if empty, four a decade."
    )
    y_min = _number(0.01, 0, 1, "Least y", "The least inelasticity seen.")
    y_max = _number(0.95, 1e-6, 1, "Greatest y", "The greatest that is seen.")
    w2_min = _number(12.5, 0, None, "W² min (GeV²)", "Least W², in GeV²; cuts `like` too.")
    events_min = _number(
        10.0, 1, None, "Least events", "With a luminosity, bins that expect fewer are left out."
    )
    uncorrelated = _number(
        1.5, 0, 100, "Error (%)", "Each point's own error, to which the statistical one is added."
    )
    normalisation = _number(2.5, 0, 30, "Normalisation (%)", "The error that all share.")
    noise = param.Boolean(True, doc="Move the points at random within their errors.")
    seed = param.Integer(0, bounds=(0, None), doc="Seed of the noise.")
    like = pf.Input(doc="Measurements or a fit, of any process, whose points replace the bins.")
    theory = pf.Input(doc="The theory that predicts them; by default that of the fit or set.")

    @classmethod
    def declared(cls) -> dict[str, Any]:
        options, dis = super().declared(), pf.registry().get("process", "dis")
        for name, listed in _REACTION.items():
            # A nucleus needs its Z and A, which only the points of `like` can bring.
            options[name].objects = [value for value in getattr(dis, listed) if value != "nucleus"]
        return options

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return super().accepts(data) and "xf" in data.variables

    def analyse(self, data: xr.Dataset) -> xr.Dataset:
        pf.pdfs(pf.require_converged(data, "pseudo-data"))
        if not (self.uncorrelated or self.luminosity):
            raise pf.InputError("The points need errors: give `uncorrelated` or a `luminosity`.")
        central = data.isel(member=[central_member(data)])
        name = f"{self.experiment.strip() or 'Planned'} (made up)"
        columns, parts, variance = self._binned(central) if self.like is None else self._borrowed()
        columns |= {"experiment": name, "dataset": np.char.add(f"{name} ", parts)}
        truth = self._predicted(central, columns)
        if not (good := np.isfinite(truth) & (truth != 0)).all():
            raise pf.InputError(
                f"The prediction for point {good.argmin()} of {parts[good.argmin()]} is "
                f"{truth[good.argmin()]}, so it can have no error in percent."
            )
        error = abs(truth) * np.sqrt((self.uncorrelated / 100) ** 2 + variance)
        made = self._measured(truth, error, columns)
        if self.noise:
            # With the names in the seed, two experiments do not fluctuate alike.
            rng = np.random.default_rng([self.seed, *columns["dataset"][0].encode()])
            noise = pf.Covariance(made, "experimental").noise(rng)
            made = self._measured(truth + noise, error, columns)
        origin = data.attrs.get("name", "a fit")
        return made.assign_attrs(name=name, made_up=f"Not measured, but predicted from {origin}.")

    def _predicted(self, central: xr.Dataset, columns: dict[str, Any]) -> Array:
        blank = pf.measurements(np.ones(max(map(np.size, columns.values()))), 1.0, **columns)
        return pf.predict(blank, central, self.theory).values[0]

    def _energy(self) -> float:
        beams = {name: getattr(self, name) for name in ("lepton_energy", "hadron_energy")}
        if self.sqrt_s is None:
            hadron = max(self.hadron_energy, pf.PROTON_MASS)
            momentum = (hadron**2 - pf.PROTON_MASS**2) ** 0.5
            return float((pf.PROTON_MASS**2 + 2 * self.lepton_energy * (hadron + momentum)) ** 0.5)
        if any(energy != self.param[name].default for name, energy in beams.items()):
            raise pf.InputError("Give sqrt_s or the energies of the beams, not both.")
        return float(self.sqrt_s)

    def _binned(self, central: xr.Dataset) -> tuple[dict[str, Any], Array, Any]:
        """The labels of the bins, the dataset of each, and its relative statistical variance."""
        seen, grid = (
            Acceptance(self._energy(), self.y_min, self.y_max, self.w2_min),
            pf.pdfs(central),
        )
        most = seen.reach * self.y_max
        if self.q2_min >= most * self.x_max:
            raise seen.nothing_seen()
        x_min = self.x_min or max(self.q2_min / most, grid["x"].values.min(), pf.X_MIN)
        q2_max = self.q2_max or min(most * self.x_max, grid["q"].values.max() ** 2)
        x, q2 = seen.bins(
            edges(x_min, self.x_max, self.x_bins, 5, "x"),
            edges(self.q2_min, q2_max, self.q2_bins, 4, "q2"),
        )
        reaction, variance = {name: getattr(self, name) for name in _REACTION}, 0.0
        columns = _kinematics(centres(x), centres(q2), seen)
        if self.luminosity:
            events = self._events(central, seen, x, q2, reaction)
            if not (kept := (events >= self.events_min).all(axis=0)).any():
                raise pf.InputError(
                    f"With {self.luminosity:g} fb⁻¹ no bin expects {self.events_min:g} events."
                )
            columns = {name: values[kept] for name, values in columns.items()}
            columns["events"], variance = events[0, kept], (1 / events[:, kept]).sum(axis=0)
        part = f"{' '.join(reaction.values())} {seen.sqrt_s:.4g} GeV"
        return columns | reaction, np.full(len(columns["x"]), part), variance

    def _events(
        self, central: xr.Dataset, seen: Acceptance, x: Array, q2: Array, reaction: dict[str, str]
    ) -> Array:
        """(target, bin): the luminosity times the cross section within each bin."""
        if self.observable not in _COUNTED:
            raise pf.InputError(
                f"{self.observable} is no count of inclusive events, so its error does not follow "
                f"from one luminosity. That needs one of {', '.join(_COUNTED)}."
            )
        number, at_x, at_q2, weight = seen.quadrature(x, q2)
        nodes = _kinematics(at_x, at_q2, seen) | reaction | {"observable": "dsigma_dxdq2"}
        targets = [target or self.target for target in _COUNTED[self.observable]]
        densities = [self._predicted(central, nodes | {"target": each}) for each in targets]
        sections = [np.bincount(number, weight * density, x.shape[1]) for density in densities]
        return self.luminosity * _PER_PICOBARN * np.array(sections)

    def _borrowed(self) -> tuple[dict[str, Any], Array, Any]:
        if self.luminosity:
            raise pf.InputError("A luminosity needs bins, and the points of `like` have none.")
        like = pf.measurements_of(pf.check(self.like, "measurements", "fit"))
        like = pf.cut(like, q2_min=self.q2_min, w2_min=self.w2_min)
        columns = {n: like[n].values for n in pf.labels(like) if n not in _NOT_BORROWED}
        return columns, np.char.add("like ", like["dataset"].values.astype(str)), 0.0

    def _measured(self, value: Array, error: Array, columns: dict[str, Any]) -> xr.Dataset:
        datasets = columns["dataset"]
        scales = {
            f"{name} normalisation": value * (datasets == name) * self.normalisation / 100
            for name in dict.fromkeys(datasets if self.normalisation else ())
        }
        return pf.measurements(value, error, multiplicative=scales, **columns)


def _kinematics(x: Array, q2: Array, seen: Acceptance) -> dict[str, Any]:
    return {"x": x, "q2": q2, "y": q2 / (x * seen.reach)}

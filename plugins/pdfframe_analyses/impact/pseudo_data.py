"""Made-up measurements for a planned experiment."""

from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf
from pdfframe import Array

_KINEMATICS = ("x", "q2", "y", "process", "observable", "target", "lepton")


def _centres(low: float, high: float, bins: int, name: str) -> Array:
    if not low < high:
        raise pf.InputError(f"{name}_min must be below {name}_max, but they are {low} and {high}.")
    return np.geomspace(low, high, 2 * bins + 1)[1::2]


class PseudoData(pf.Analysis):
    """Made-up measurements for a planned experiment, predicted from a fit or PDFs.

    The defaults resemble an electron-ion collider with beams of 18 and 275 GeV.
    """

    key = "pseudo-data"
    kinds = ("fit", "pdfs")

    experiment = param.String("Planned", doc='Its name, to which "(made up)" is added.')
    sqrt_s = param.Number(
        140.7, bounds=(2, 1e5), step=1, label="√s (GeV)", doc="The collision energy per nucleon."
    )
    lepton = param.Selector(objects=["e-", "e+", "mu-", "mu+"], doc="The beam.")
    process = param.Selector(
        objects=["NC", "CC", "EM"], doc="Neutral current, charged current, or photon exchange."
    )
    observable = param.Selector(
        objects=["sigma_r", "dsigma_dxdq2", "F2", "FL", "xF3", "F2d/F2p"], doc="What is measured."
    )
    target = param.Selector(objects=["proton", "deuteron", "neutron"], doc="The target.")
    x_min = param.Number(1e-4, bounds=(1e-7, 1), label="Least x", doc="Where the bins begin.")
    x_max = param.Number(0.8, bounds=(1e-7, 1), label="Greatest x", doc="Where the bins end.")
    x_bins = param.Integer(20, bounds=(1, 300), label="Bins in x", doc="Even in log x.")
    q2_min = param.Number(
        3.5,
        bounds=(0.25, 1e10),
        label="Q² min (GeV²)",
        doc="Where the bins begin; cuts `like` too.",
    )
    q2_max = param.Number(1e4, bounds=(0.25, 1e10), label="Q² max (GeV²)", doc="Where they end.")
    q2_bins = param.Integer(14, bounds=(1, 300), label="Bins in Q²", doc="Even in log Q².")
    y_min = param.Number(0.01, bounds=(0, 1), label="Least y", doc="The least inelasticity seen.")
    y_max = param.Number(0.95, bounds=(0, 1), label="Greatest y", doc="The greatest that is seen.")
    w2_min = param.Number(
        12.5, bounds=(0, None), label="W² min (GeV²)", doc="Least W², in GeV²; cuts `like` too."
    )
    uncorrelated = param.Number(
        1.5, bounds=(1e-3, 100), step=0.1, label="Error (%)", doc="Each point's own error."
    )
    normalisation = param.Number(
        2.5, bounds=(0, 30), step=0.1, label="Normalisation (%)", doc="The error that all share."
    )
    noise = param.Boolean(True, doc="Move the points at random within their errors.")
    seed = param.Integer(0, bounds=(0, None), doc="Seed of the noise.")
    like = pf.Input(doc="Measurements or a fit whose kinematics to take, in place of the bins.")
    theory = pf.Input(doc="The theory that predicts them; by default that of the fit or set.")

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return super().accepts(data) and "xf" in data.variables

    def analyse(self, data: xr.Dataset) -> xr.Dataset:
        pf.pdfs(pf.require_converged(data, "pseudo-data"))
        name = f"{self.experiment.strip() or 'Planned'} (made up)"
        columns, parts = self._binned() if self.like is None else self._borrowed()
        columns |= {"experiment": name, "dataset": np.char.add(f"{name} ", parts)}
        blank = pf.measurements(np.ones(len(parts)), 1.0, **columns)
        truth = pf.predict(blank, data.isel(member=[0]), self.theory).values[0]
        if not (good := np.isfinite(truth) & (truth != 0)).all():
            point = blank.isel(point=good.argmin())
            raise pf.InputError(
                f"{point['process'].item()} {point['observable'].item()} is {truth[good.argmin()]} "
                f"at x = {point['x'].item():g}, so it can have no error in percent."
            )
        made = self._measured(truth, truth, columns)
        if self.noise:
            # With the names in the seed, two experiments do not fluctuate alike.
            rng = np.random.default_rng([self.seed, *columns["dataset"][0].encode()])
            noise = pf.Covariance(made, "experimental").noise(rng)
            made = self._measured(truth + noise, truth, columns)
        origin = data.attrs.get("name", "a fit")
        return made.assign_attrs(name=name, made_up=f"Not measured, but predicted from {origin}.")

    def _binned(self) -> tuple[dict[str, Any], Array]:
        """The kinematics of the bins that can be seen, and the dataset of each."""
        x, q2 = np.meshgrid(
            _centres(self.x_min, self.x_max, self.x_bins, "x"),
            _centres(self.q2_min, self.q2_max, self.q2_bins, "q2"),
        )
        y = q2 / (x * (self.sqrt_s**2 - pf.PROTON_MASS**2))
        seen = (y >= self.y_min) & (y <= self.y_max)
        seen &= q2 * (1 - x) / x + pf.PROTON_MASS**2 >= self.w2_min
        if not seen.any():
            raise pf.InputError(
                f"At √s = {self.sqrt_s:g} GeV no bin has y from {self.y_min:g} to {self.y_max:g} "
                f"and W² above {self.w2_min:g} GeV²."
            )
        reaction = {n: getattr(self, n) for n in ("lepton", "target", "process", "observable")}
        part = f"{' '.join(reaction.values())} {self.sqrt_s:g} GeV"
        return {"x": x[seen], "q2": q2[seen], "y": y[seen], **reaction}, np.full(seen.sum(), part)

    def _borrowed(self) -> tuple[dict[str, Any], Array]:
        like = pf.measurements_of(pf.check(self.like, "measurements", "fit"))
        like = pf.cut(like, q2_min=self.q2_min, w2_min=self.w2_min)
        columns = {name: like[name].values for name in _KINEMATICS if name in like.variables}
        return columns, np.char.add("like ", like["dataset"].values.astype(str))

    def _measured(self, value: Array, truth: Array, columns: dict[str, Any]) -> xr.Dataset:
        datasets = columns["dataset"]
        scales = {
            f"{name} normalisation": value * (datasets == name) * self.normalisation / 100
            for name in dict.fromkeys(datasets if self.normalisation else ())
        }
        error = abs(truth) * self.uncorrelated / 100
        return pf.measurements(value, error, multiplicative=scales, **columns)

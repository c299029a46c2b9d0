"""Parton luminosities (Campbell, Huston and Stirling, hep-ph/0611148, section 6.5).

L(M) = (1/M²) ∫ dy Σ x₁f(x₁, M) x₂f(x₂, M), with x₁,₂ = (M/√s) exp(±y), summed over a channel.
"""

import re

import numpy as np
import param
import xarray as xr

import pdfframe as pf
from pdfframe import Array

from .sets import WithBand, check_scale, sound_pdfs, with_band

_NAMED = {
    "gg": ["g x g"],
    "qg": ["singlet x g"],
    "qqbar": [f"{quark} x {quark}bar" for quark in "duscbt"],
    "qq": ["singlet x singlet"],
}
_PARTONS = [*range(-6, 0), *range(1, 7), 21, 22]
_CONJUGATES = [_PARTONS.index(-n if n < 21 else n) for n in _PARTONS]
_NODES = 64
_LEAST_MASS = 10.0


def _channel(name: str) -> Array:
    """Weights (parton of one beam, parton of the other), with each pair in both orders."""
    total = np.zeros((len(_PARTONS), len(_PARTONS)))
    for pair in _NAMED.get(name.strip().lower(), [name]):
        if len(sides := re.split(r"\s+x\s+|×", pair)) != 2:
            raise pf.InputError(
                f"A channel is {', '.join(_NAMED)}, or two sums of flavours such as "
                f"'u+c x dbar+sbar'; not {name!r}."
            )
        one, other = ([pf.flavour_weights(s).get(n, 0) for n in _PARTONS] for s in sides)
        total += (np.outer(one, other) + np.outer(other, one)) / (1 + (one == other))
    return total


class Luminosity(WithBand):
    """Parton luminosities of a hadron collider against the mass produced, with their errors.

    Gives `luminosity` (channel, mass) in GeV⁻², `plus` and `minus`, and `member_luminosity`.
    """

    key = "luminosity"

    channels = param.List(
        list(_NAMED),
        bounds=(1, 24),
        doc="Each is gg, qg, qqbar or qq, or two sums of flavours such as 'u+c x dbar+sbar'.",
    )
    sqrt_s = param.Number(
        13600.0, bounds=(10, 1e6), step=100, label="√s (GeV)", doc="The collision energy."
    )
    beams = param.Selector(objects=["pp", "ppbar"], doc="Two protons, or one and an antiproton.")
    mass_min = param.Number(
        None,
        bounds=(0.5, 1e6),
        label="Least mass (GeV)",
        doc="If empty, 10 GeV or where the grid of the PDFs begins.",
    )
    mass_max = param.Number(
        None,
        bounds=(0.5, 1e6),
        label="Greatest mass (GeV)",
        doc="If empty, half of √s or where the grid ends.",
    )
    steps = param.Integer(40, bounds=(2, 200), doc="How many masses, even in their logarithm.")
    rapidity_max = param.Number(
        None, bounds=(0.01, 20), label="Greatest |y|", doc="A cut on the rapidity; none if empty."
    )

    def analyse(self, data: xr.Dataset) -> xr.Dataset:
        grid = sound_pdfs(data, "luminosities")
        channels = {name: _channel(name) for name in map(str, self.channels)}
        mass = self._masses(grid)
        reach = self._reach(mass)
        nodes, weights = np.polynomial.legendre.leggauss(_NODES)
        x = mass[:, None] / self.sqrt_s * np.exp(np.outer(reach, nodes))
        used = np.any(list(channels.values()), axis=(0, 1))
        used |= used[_CONJUGATES]
        partons = np.compress(used, _PARTONS).tolist()
        xf = pf.evaluate(grid, partons, x.ravel(), np.repeat(mass, _NODES)).values
        xf = xf.reshape(*xf.shape[:2], *x.shape)
        # The nodes are symmetric, so the other beam has the same x in reverse.
        pairs = (xf * weights).swapaxes(1, 2) @ xf[..., ::-1].transpose(0, 2, 3, 1)
        second = _CONJUGATES if self.beams == "ppbar" else slice(None)
        mixing = [matrix[:, second][np.ix_(used, used)] for matrix in channels.values()]
        values = np.einsum("cij,mpij->mcp", mixing, pairs) * reach / mass**2
        axes = {"member": grid["member"].variable, "channel": list(channels), "mass": mass}
        result = with_band(xr.DataArray(values, axes), "luminosity", grid, self.confidence_level)
        about = {"sqrt_s": self.sqrt_s, "beams": self.beams, "rapidity_max": self.rapidity_max}
        about["name"] = (
            grid.attrs.get("name") or f"{grid.attrs.get('order', '').upper()} fit".strip()
        )
        return result.assign_attrs({name: value for name, value in about.items() if value})

    def _reach(self, mass: Array) -> Array:
        return np.minimum(np.log(self.sqrt_s / mass), self.rapidity_max or np.inf)

    def _masses(self, grid: xr.Dataset) -> Array:
        x_min, scales = grid["x"].values.min(), grid["q"].values
        # Below this mass, the most forward collisions need an x that is off the grid.
        least = self.sqrt_s * min(x_min**0.5, x_min * np.exp(self.rapidity_max or np.inf))
        low = self.mass_min or max(min(_LEAST_MASS, self.sqrt_s / 10), least, scales.min())
        high = self.mass_max or min(self.sqrt_s / 2, scales.max())
        if not low < high < self.sqrt_s:
            raise pf.InputError(
                f"The masses must rise and stay below √s = {self.sqrt_s:g} GeV, but they run "
                f"from {low:g} to {high:g}."
            )
        if low < least:
            raise pf.InputError(
                f"These PDFs begin at x = {x_min:g}, which needs a mass of {least:.4g} GeV or "
                "more. Raise mass_min, or cut with rapidity_max."
            )
        check_scale(grid, low, high)
        return np.geomspace(low, high, self.steps)

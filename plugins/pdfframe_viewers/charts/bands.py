"""Central values with their uncertainty, and the words that say what a band means."""

from dataclasses import dataclass

import numpy as np
import param
import xarray as xr

import pdfframe as pf


@dataclass
class Band:
    """A central value between its limits. Without error members, all three are the same."""

    central: pf.Array
    low: pf.Array
    high: pf.Array

    def __post_init__(self) -> None:
        parts = self.central, self.low, self.high
        self.central, self.low, self.high = (np.where(np.isfinite(v), v, np.nan) for v in parts)

    def __truediv__(self, by: pf.Array | float) -> "Band":
        with np.errstate(invalid="ignore"):
            return Band(self.central / by, self.low / by, self.high / by)


def level_option() -> param.Number:
    """The option `confidence_level`, which `level_of` reads."""
    return param.Number(
        None,
        bounds=(1, 99.99),
        label="Confidence level (%)",
        doc="Errors are scaled to this level. If empty, to the fit's own, or for a set to 68.3.",
    )


def level_of(view: pf.Viewer) -> float:
    """The confidence level of a view's errors, in percent."""
    made_here = pf.kind_of(view.data) == "fit" or "xf_before" in view.data
    return view.confidence_level or (_own_level(view.data) if made_here else pf.ONE_SIGMA)


def _own_level(source: xr.Dataset) -> float:
    return float(source.attrs.get("confidence_level", pf.ONE_SIGMA))


def has_errors(source: xr.Dataset) -> bool:
    """Whether the members of a set or fit give an uncertainty."""
    try:
        pf.error_model(source)
    except pf.InputError:
        return False
    return True


def band_of(values: xr.DataArray, source: xr.Dataset, level: float | None = None) -> Band:
    """The band of a quantity along `member`, at a level in percent, or else the source's own."""
    if not has_errors(source):
        return Band(*[values.isel(member=0).values] * 3)
    errors = pf.uncertainty(values, source, level or _own_level(source))
    central = errors["central"].values
    return Band(central, central - errors["minus"].values, central + errors["plus"].values)


def meaning(source: xr.Dataset, level: float | None = None) -> str:
    """The confidence level of a band, and the tolerance of the fit behind it."""
    level = level or _own_level(source)
    tolerance = pf.tolerance_at(source, level)
    return f"{level:.3g}% CL" + (f", {tolerance}" if tolerance else "")

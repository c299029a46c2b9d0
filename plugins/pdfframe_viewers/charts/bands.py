"""Central values with their uncertainty, and the words that say what a band means."""

from dataclasses import dataclass

import numpy as np
import xarray as xr

import pdfframe as pf


@dataclass
class Band:
    """A central value between its limits. Without error members, all three are the same."""

    central: pf.Array
    low: pf.Array
    high: pf.Array

    def __truediv__(self, by: pf.Array | float) -> "Band":
        with np.errstate(invalid="ignore"):
            return Band(self.central / by, self.low / by, self.high / by)


def has_errors(source: xr.Dataset) -> bool:
    """Whether the members of a set or fit give an uncertainty."""
    try:
        pf.error_model(source)
    except pf.InputError:
        return False
    return True


def band_of(values: xr.DataArray, source: xr.Dataset, level: float = pf.ONE_SIGMA) -> Band:
    """The band of a quantity along `member`, at a confidence level in percent."""
    if not has_errors(source):
        return Band(*[values.isel(member=0).values] * 3)
    errors = pf.uncertainty(values, source, level)
    central = errors["central"].values
    return Band(central, central - errors["minus"].values, central + errors["plus"].values)


def meaning(source: xr.Dataset, level: float = pf.ONE_SIGMA) -> str:
    """The confidence level of a band, and the tolerance of the fit behind it."""
    tolerance = pf.tolerance_at(source, level)
    return f"{level:.3g}% CL" + (f", {tolerance}" if tolerance else "")

"""Points that cannot be measurements of DIS, though each number in them is well formed."""

import numpy as np
import pandas as pd
import xarray as xr

import pdfframe as pf

from ..sheets.sheet import Sheet

_SAME_POINT = ("x", "q2", "y", "observable", "target", "process", "lepton", "Z", "A")
#: No structure function or reduced cross section comes near this.
_HUGE = 90


def check_points(sheet: Sheet, data: xr.Dataset) -> None:
    """Refuse a value far outside what its observable can be, and a row that repeats another."""
    value, observable = data["value"].values, data["observable"].values
    if len(odd := np.flatnonzero((value < 0) | (value > _HUGE))):
        error = pf.total_error(data.isel(point=odd)).values
        negative = (value[odd] < -5 * error) & ~np.isin(observable[odd], ("FL", "xF3"))
        huge = (abs(value[odd]) > _HUGE) & ~np.char.startswith(observable[odd], "dsigma")
        if (negative | huge).any():
            row = odd[negative | huge][0]
            raise pf.InputError(
                f"{sheet.where(row)}: {observable[row]} cannot be {value[row]:g}. If that stands "
                "for a missing number, delete the row."
            )
    # Sorting one number a row rules out repeats far sooner than comparing rows does.
    mixed = np.sort(value + np.pi * data["x"].values + np.sqrt(2) * data["q2"].values)
    if (mixed[1:] != mixed[:-1]).all():
        return
    names = [name for name in _SAME_POINT if name in data.coords]
    names += ["value", "uncorrelated_add", "uncorrelated_mult"]
    keys = pd.util.hash_pandas_object(pd.DataFrame({n: data[n].values for n in names}), False)
    if keys.duplicated().any():
        row = int(np.argmax(keys.duplicated()))
        first = sheet.where(int(np.argmax(keys == keys[row])))
        raise pf.InputError(
            f"{sheet.where(row)}: this row repeats {first}, so the point would count twice."
        )

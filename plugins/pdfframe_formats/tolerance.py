"""The tolerance of a file that states it only in words, as those of pdfframe 0.1 do."""

import re
from typing import Any

import xarray as xr

import pdfframe as pf


def rule_in_words(data: xr.Dataset) -> dict[str, Any]:
    """The attributes `tolerance_rule` and `delta_chi2`, as far as `tolerance` gives them."""
    phrase = str(data.attrs.get("tolerance", ""))
    if "dynamic" in phrase:
        return {"tolerance_rule": "dynamic"}
    if not (stated := re.search(r"Δχ² = (\d+\.?\d*(e[-+]\d+)?)", phrase)):
        return {}
    # The phrase has three digits. The rest are with the members, or follow from the level.
    level = data.attrs.get("confidence_level", pf.ONE_SIGMA)
    exact = float(data["delta_chi2"].max() if "delta_chi2" in data else pf.sigmas(level) ** 2)
    rounded = float(stated[1])
    agrees = abs(exact - rounded) <= 5e-3 * rounded
    return {"tolerance_rule": "fixed", "delta_chi2": exact if agrees else rounded}

"""Which analysis a dataset is the result of."""

import xarray as xr

import pdfframe as pf


def is_analysis(data: xr.Dataset, key: str) -> bool:
    return pf.kind_of(data) == "analysis" and data.attrs.get("analysis") == key

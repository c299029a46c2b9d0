"""What files of format 1 left unsaid, because there was no choice then."""

import xarray as xr

from ..tolerance import rule_in_words


def upgraded(data: xr.Dataset) -> xr.Dataset:
    """The dataset with the attributes that it would have if made today. No number changes."""
    attrs = dict(data.attrs)
    if attrs.get("kind") in ("fit", "pdfs", "responses"):
        attrs |= rule_in_words(data)
    if "num_flavours" in attrs:
        attrs["max_flavours"] = attrs.pop("num_flavours")
    return data.drop_attrs(deep=False).assign_attrs(attrs)

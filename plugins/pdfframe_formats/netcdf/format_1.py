"""What files of format 1 left unsaid, because there was no choice then."""

import json
from contextlib import suppress
from typing import Any

import xarray as xr

from ..tolerance import rule_in_words

_SCHEME = {"scheme": "massless"}


def upgraded(data: xr.Dataset) -> xr.Dataset:
    """The dataset with the attributes that it would have if made today. No number changes."""
    attrs = dict(data.attrs)
    if attrs.get("kind") in ("fit", "pdfs", "responses"):
        attrs |= rule_in_words(data)
    if "num_flavours" in attrs:
        attrs["max_flavours"] = attrs.pop("num_flavours")
    if "theory" in attrs and "xf" in data.variables:
        attrs |= _SCHEME
    for name in attrs.keys() & {"setup", "provenance"}:
        # A record that was edited into something else was of no use before either.
        with suppress(ValueError, TypeError, LookupError, AttributeError, RecursionError):
            record = json.loads(attrs[name], object_hook=_with_scheme)
            if name == "setup" and "theory" in record:
                record["theory"][1] |= _SCHEME
            if record.get("do") == "compare" and "order" in attrs:
                _spell_out_theory(record["options"], attrs["order"])
            attrs[name] = json.dumps(record, ensure_ascii=False)
    return data.drop_attrs(deep=False).assign_attrs(attrs)


def _with_scheme(record: dict[str, Any]) -> dict[str, Any]:
    return (
        record | {"options": record["options"] | _SCHEME}
        if record.get("do") == "theory"
        else record
    )


def _spell_out_theory(options: dict[str, Any], order: str) -> None:
    """A comparison took its theory from the order of the PDFs, unless it was given one whole."""
    if not isinstance(options["theory"], dict):
        using = options["theory"] or ("hoppet" if order == "nnlo" else "dglap")
        record = {"do": "theory", "using": using, "options": {"order": order, **_SCHEME}}
        options["theory"] = {"made_by": record}

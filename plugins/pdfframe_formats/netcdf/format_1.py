"""What files of format 1 left unsaid, because there was no choice then."""

import json
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import xarray as xr

import pdfframe as pf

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
            record = json.loads(attrs[name], object_hook=partial(_spelled_out, data))
            if name == "setup" and "theory" in record:
                record["theory"][1] |= _SCHEME
            if record.get("do") == "compare" and "order" in attrs:
                _spell_out_theory(record["options"], attrs["order"])
            attrs[name] = json.dumps(record, ensure_ascii=False)
    return data.drop_attrs(deep=False).assign_attrs(attrs)


def _spelled_out(data: xr.Dataset, record: dict[str, Any]) -> dict[str, Any]:
    """A step's record, with what its defaults meant then."""
    options = record.get("options", {})
    if record.get("do") == "theory":
        return record | {"options": options | _SCHEME}
    if record.get("do") == "analyse" and record["using"] == "replicas":
        return record | {"options": options | {"delta_chi2": 1}}
    undecided = options.get("tolerance") in ("auto", "fixed") and options["delta_chi2"] is None
    if record.get("do") == "fit" and undecided:
        # The tolerance was dynamic for several experiments, and else that of the confidence level.
        several = "experiment" in data.variables and len(np.unique(data["experiment"])) > 1
        stated = str(data.attrs.get("tolerance", ""))
        dynamic = "dynamic" in stated if stated and "replicas" not in stated else several
        if options["tolerance"] == "auto" and dynamic:
            return record | {"options": options | {"tolerance": "dynamic"}}
        fixed = pf.sigmas(options["confidence_level"]) ** 2
        return record | {"options": options | {"delta_chi2": fixed}}
    return record


def _spell_out_theory(options: dict[str, Any], order: str) -> None:
    """A comparison took its theory from the order of the PDFs, unless it was given one whole."""
    if not isinstance(options["theory"], dict):
        using = options["theory"] or ("hoppet" if order == "nnlo" else "dglap")
        record = {"do": "theory", "using": using, "options": {"order": order, **_SCHEME}}
        options["theory"] = {"made_by": record}

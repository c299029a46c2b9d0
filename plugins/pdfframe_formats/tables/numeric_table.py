"""Any table of numbers with labels, to reduce and tour."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd
import param
import xarray as xr

import pdfframe as pf

from ..sheets.sheet import Sheet, are_whole, coordinate_name
from .tabular import TabularReader

#: What comes before the colon in the headers of each kind's numbers.
PREFIXES = {"table": "feature", "projection": "score", "responses": "delta"}
_IDENTIFIER = re.compile(
    r"(?i:id|idx|index|row|label|class|group|cluster|category|type|target|run|experiment|dataset)"
    r"|.*[\s_.-](?i:id)|.*[a-z](Id|ID)"
)


def declared_kind(names: Iterable[str]) -> str | None:
    """The kind of a table whose headers mark its numbers, as those that we write do."""
    fronts = {name.partition(":")[0] for name in names if ":" in name}
    return next((kind for kind, prefix in PREFIXES.items() if prefix in fronts), None)


class NumericTable(TabularReader):
    """Any numbers with labels, from text, a spreadsheet, a DataFrame, xarray or NumPy."""

    key = "table"

    features = param.List(doc="The columns of numbers to use. The others become labels.")

    def build(self, sheet: Sheet) -> xr.Dataset:
        declared = declared_kind(sheet.columns)
        kind = declared or "table"
        prefix = f"{PREFIXES[kind]}:"
        identity = _identity_column(sheet)
        kept = {identity, *sheet.find(self.labels)}
        features = sheet.find(self.features) or [
            name
            for name in sheet.columns
            if name not in kept
            and (name.startswith(prefix) if declared else _is_feature(sheet, name))
        ]
        if not features:
            raise pf.InputError(f"{sheet.origin} has no column of numbers to use as a feature.")
        matrix, dims = next(iter(pf.SCHEMAS[kind].items()))
        variables = {matrix: (dims, sheet.matrix(features))}
        names = [name.removeprefix(prefix) for name in features]
        counted = kind == "responses" and all(map(str.isdecimal, names))
        coords: dict[str, object] = {
            "point": np.arange(len(sheet)) if identity is None else sheet.identities(identity),
            dims[1]: np.array(names).astype(int if counted else str),
        }
        used = {*features, identity if identity in ("", "point") else None}
        for header in (name for name in sheet.columns if name not in used):
            if kind == "responses" and header == "rms_residual":
                variables[header] = ("point",), sheet.numbers(header)
            else:
                name = coordinate_name(header.removeprefix("label:").removeprefix(prefix))
                coords[name or "index"] = "point", sheet.label(header)
        return pf.make(kind, variables, coords)


def _identity_column(sheet: Sheet) -> str | None:
    if "point" in sheet.columns:
        return "point"
    for name in sheet.columns:
        if name.casefold() in ("", "point", "id") or name.startswith("label:"):
            cells = pd.Index(sheet.columns[name])
            whole = are_whole(cells.values) if cells.dtype.kind == "f" else "" not in cells
            if whole and cells.is_unique:
                return name
    return None


def _is_feature(sheet: Sheet, name: str) -> bool:
    if not name or name.startswith("label:") or not sheet.is_numeric(name):
        return False
    if not _IDENTIFIER.fullmatch(name):
        return True
    values = sheet.label(name)
    return values.dtype.kind == "f" and bool((values > np.floor(values)).any())

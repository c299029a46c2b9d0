"""What the axes of a tour's view, and its selected points, say about the PDFs."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr

import pdfframe as pf

from ..charts.labels import flavour_label, number

#: The name, colour (None for that of text) and dash of the curve of each axis of the view.
CURVES = (("moving right", None, "solid"), ("moving up", "#d55e00", "dashed"))


@dataclass(frozen=True)
class PdfChanges:
    """The `directions` analysis of a tour's components, ready to be multiplied by a basis."""

    x: pf.Array
    flavours: list[str]
    title: str
    #: (component, flavour, x): the change over the error, times the length of the loading.
    scaled: pf.Array
    #: (component, component): the dot products of the loadings.
    overlap: pf.Array

    @classmethod
    def of(cls, data: xr.Dataset, **options: Any) -> "PdfChanges":
        found = pf.analyse(data, "directions", **options)
        overlap = found["overlap"].values
        relative = (found["change"] / found["error"]).values
        return cls(
            x=found["x"].values,
            flavours=[flavour_label(flavour) for flavour in found["flavour"].values],
            title=f"Change in the PDFs over their error, at Q = {number(found.attrs['q'])} GeV",
            scaled=relative * np.sqrt(np.diag(overlap))[:, None, None],
            overlap=overlap,
        )

    def along(self, basis: pf.Array) -> pf.Array:
        """(axis, flavour, x) for a (component, axis) basis; pdfs.js does the same."""
        lengths = np.sqrt(np.einsum("ca,cd,da->a", basis, self.overlap, basis))
        return np.tensordot((basis / np.where(lengths > 0, lengths, 1)).T, self.scaled, 1)


def share_of(
    points: list[Any], data: xr.Dataset, pdfs: xr.Dataset, **options: Any
) -> tuple[str, pf.Array | None]:
    """Words for the share of some points in the constraints, and that share (flavour, x)."""
    whole = data if pf.kind_of(data) == "responses" and pf.kind_of(pdfs) != "fit" else pdfs
    if not points:
        return "", None
    if "point" not in whole.indexes or (whole.indexes["point"].get_indexer(points) < 0).any():
        return "What these points constrain can be shown only with the fit to them.", None
    found = pf.analyse(whole, "constraints", points=points, pdfs=pdfs, **options)
    return "share of the selection in the constraint", found["share"].values[0]

"""The reader of the sets of `nnpdf-data`."""

import param
import xarray as xr

import pdfframe as pf

from . import dis


class NnpdfReader(pf.Reader):
    """A set of the nnpdf-data package, by name, with all its correlated errors."""

    key = "nnpdf"
    kind = "measurements"
    variant = param.String(
        "", doc="The variant. By default the set's own errors, or else its first variant."
    )

    @classmethod
    def names(cls) -> list[str]:
        return dis.names()

    def read_named(self, name: str) -> xr.Dataset:
        if not dis.holds(name):
            raise pf.unknown("set of nnpdf-data", name, self.names())
        return dis.read(name, self.variant)

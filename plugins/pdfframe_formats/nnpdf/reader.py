"""The reader of the sets of `nnpdf-data`."""

import param
import xarray as xr

import pdfframe as pf

from . import dis, grids, hadronic
from .commondata import metadata_of


class NnpdfReader(pf.Reader):
    """A set of the nnpdf-data package, by name, with all its correlated errors."""

    key = "nnpdf"
    kind = "measurements"
    priority = 1  # Some of its names look like those of PDF sets, which would be downloaded.
    variant = param.String(
        "",
        doc="The variant. By default the set's own errors, or else its first variant; "
        "if that needs absent grids, one that does not.",
    )

    grid_recipe = staticmethod(grids.recipe)

    @classmethod
    def names(cls) -> list[str]:
        return dis.names() + hadronic.names()

    @classmethod
    def converts(cls, thing: object) -> bool:
        """Also the names of sets that cannot be predicted, so that the error can say why."""
        return isinstance(thing, str) and bool(metadata_of(thing))

    def convert(self, thing: str) -> xr.Dataset:
        return self.read_named(thing)

    def read_named(self, name: str) -> xr.Dataset:
        if not self.converts(name):
            raise pf.unknown("set of nnpdf-data", name, self.names())
        return (dis if dis.holds(name) else hadronic).read(name, self.variant)

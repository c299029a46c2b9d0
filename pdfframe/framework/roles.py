"""Base classes of the roles that need no physics."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar

import xarray as xr

from .errors import InputError
from .kinds import Array, kind_of
from .plugin import Plugin


class Reader(Plugin):
    """Turns a file, a folder, an installed name or an object in memory into a dataset."""

    role = "reader"
    #: Readers are asked in falling order, so a catch-all format takes a negative value.
    priority: ClassVar[int] = 0
    #: The kind of the datasets in `names`, so that the app can offer them in the right place.
    kind: ClassVar[str] = ""

    @classmethod
    def claims(cls, thing: object) -> bool:
        """`recognises` for a path, and `converts` for anything else."""
        return cls.recognises(thing) if isinstance(thing, Path) else cls.converts(thing)

    @classmethod
    def recognises(cls, path: Path) -> bool:
        """Whether this file or folder is in the reader's format. Must be quick."""
        return False

    @classmethod
    def companions(cls, path: Path) -> Iterable[Path]:
        """Other files that reading this one may use. A study reads again when they change."""
        return ()

    def read(self, path: Path) -> xr.Dataset:
        raise InputError(f"The reader {self.key} does not read files, such as {path}.")

    @classmethod
    def names(cls) -> Iterable[str]:
        """Datasets installed on this machine that `read_named` finds."""
        return ()

    def read_named(self, name: str) -> xr.Dataset:
        raise InputError(f"The reader {self.key} has no installed dataset {name}.")

    @classmethod
    def converts(cls, thing: object) -> bool:
        """Whether `convert` takes this object in memory."""
        return False

    def convert(self, thing: Any) -> xr.Dataset:
        raise InputError(f"The reader {self.key} does not convert a {type(thing).__name__}.")


class Writer(Plugin):
    """Writes a dataset or a view. `pf.save` makes it atomic and guards existing files."""

    role = "writer"
    suffixes: ClassVar[tuple[str, ...]] = ()
    kinds: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def accepts(cls, thing: Any) -> bool:
        return kind_of(thing) in cls.kinds

    def write(self, thing: Any, path: Path) -> None:
        """Create `path` (a file or a folder), and any companions beside it."""
        raise NotImplementedError


class Reducer(Plugin):
    """Maps responses, a table or a projection to a projection."""

    role = "reducer"

    def reduce(self, data: xr.Dataset) -> xr.Dataset | Array:
        """Return a projection, or just its (point, component) scores."""
        raise NotImplementedError


class Tour(Plugin):
    """Chooses a smooth path of linear projections."""

    role = "tour"

    def path(self, data: xr.Dataset) -> xr.Dataset | Array:
        """Return a tour path, or just its (frame, component, axis) bases."""
        raise NotImplementedError


class Index(Plugin):
    """Scores how interesting a projection is, for a guided tour."""

    role = "index"

    def score(self, projected: Array, groups: Array | None) -> Array:
        """Map (candidate, point, axis) to one number a candidate; higher is more interesting.

        `groups` holds an integer class for each point, where the user chose a label.
        """
        raise NotImplementedError


class DatasetPlugin(Plugin):
    """A plugin that says which kinds of dataset it takes."""

    kinds: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        """Whether this plugin can work on the dataset. Must be quick."""
        return kind_of(data) in cls.kinds


class Analysis(DatasetPlugin):
    """Derives a further dataset, of any kind, from one of `kinds`."""

    role = "analysis"

    def analyse(self, data: xr.Dataset) -> xr.Dataset:
        raise NotImplementedError

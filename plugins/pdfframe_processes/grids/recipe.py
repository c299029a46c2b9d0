"""Recipes: which grids and K-factors make the points of one dataset, and how they combine.

Points carry only a recipe's label, NAME#DIGEST. The digest covers the content of all its files, so
it keys the caches, and tells the right recipe from a namesake on any machine.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import pdfframe as pf
from pdfframe import Array

OPERATIONS = ("sum", "ratio", "asymmetry")
_loaded_from: dict[str, Path] = {}


@dataclass(frozen=True)
class File:
    path: Path
    checksum: str


@dataclass(frozen=True)
class Piece:
    """A grid, its scale, and the number of points before it that have no bin."""

    file: File
    scale: float
    gap: int


@dataclass(frozen=True)
class Operand:
    """Grids whose bins are joined end to end. So are the files of each factor."""

    pieces: list[Piece]
    #: NNLO over NLO; a correction to NNLO; and factors for every order.
    nnlo: list[File]
    at_nnlo: list[File]
    factors: list[list[File]]
    #: The first of those bins that is a point, and the one after the last.
    bins: tuple[int, ...]


@dataclass(frozen=True)
class Recipe:
    name: str
    operation: str
    operands: list[Operand]

    @property
    def label(self) -> str:
        content = [
            [
                [(piece.file.checksum, piece.scale, piece.gap) for piece in operand.pieces],
                [
                    [file.checksum for file in files]
                    for files in (operand.nnlo, operand.at_nnlo, *operand.factors)
                ],
                operand.bins,
            ]
            for operand in self.operands
        ]
        return f"{self.name}#{pf.fingerprint(self.operation, content)[:12]}"


def recipe_from(source: str | os.PathLike[str]) -> Recipe:
    """From a name that a reader knows, a YAML file, or one grid."""
    if known := _from_readers(source):
        return known
    path = Path(source).expanduser().absolute()
    recipe = _read(path)
    # Other processes, and later days, look here first.
    _loaded_from[recipe.label] = path
    with suppress(OSError), pf.atomic(_note(recipe.label), overwrite=True) as scratch:
        scratch.write_bytes(os.fsencode(path))
    return recipe


def recipe_for(label: str) -> Recipe:
    """The recipe behind a label, with the content that it had when the points were loaded."""
    name, problems = label.rpartition("#")[0], []
    known = _from_readers(name)
    if known and known.label == label:
        return known
    for path in () if known else filter(os.path.isfile, _places(label)):
        try:
            if (recipe := _read(path)).label == label:
                return recipe
            problems.append(f"{path}, or a file that it names, has changed since they were loaded.")
        except pf.InputError as error:
            problems.append(str(error))
    absent = "Put it in the working folder, beside a catalog, or under PDFFRAME_DATA."
    advice = "They have changed: load the points again." if known else absent
    raise pf.InputError(f"These points need the grids {name}. {(*problems, advice)[0]}")


def _from_readers(name: Any) -> Recipe | None:
    """A reader of installed sets may have a method `grid_recipe(name)` for its own names."""
    for reader in pf.registry().plugins("reader").values() if isinstance(name, str) else ():
        if hasattr(reader, "grid_recipe") and (given := reader.grid_recipe(name)):
            return _Parser(name, Path()).recipe(name, given)
    return None


def _note(label: str) -> Path:
    return pf.cache_folder() / "recipes" / pf.fingerprint(label)


def _places(label: str) -> Iterator[Path]:
    if label in _loaded_from:
        yield _loaded_from[label]
    with suppress(OSError):
        yield Path(os.fsdecode(_note(label).read_bytes()))
    catalogs = [path.parent for path in pf.registry().catalog_paths()]
    for folder in Path(), *catalogs, *_data_folders():
        yield folder / Path(label.rpartition("#")[0]).name


def _data_folders() -> list[Path]:
    listed = os.environ.get("PDFFRAME_DATA", "").split(os.pathsep)
    return [Path(folder).expanduser() for folder in listed if folder]


def _read(path: Path) -> Recipe:
    is_yaml = path.suffix.lower() in (".yaml", ".yml")
    given = pf.read_yaml(path) if is_yaml else {"grids": path.name}
    return _Parser(str(path), path.parent).recipe(path.name, given)


@dataclass(frozen=True)
class _Parser:
    origin: str
    folder: Path

    def recipe(self, name: str, given: Any) -> Recipe:
        if not (isinstance(given, dict) and given.keys() & {"operation", "operands"}):
            given = {"operands": [given]}
        given = self._fields(given, "operands", "operation")
        operation = str(given.get("operation", "sum")).lower()
        if operation not in OPERATIONS:
            raise pf.InputError(f"{self.origin}: {pf.unknown('operation', operation, OPERATIONS)}")
        operands = [self._operand(own) for own in _listed(given["operands"])]
        if operation != "sum" and len(operands) % 2:
            raise pf.InputError(f"{self.origin}: {operation} needs an even number of operands.")
        return Recipe(name, operation, operands)

    def _operand(self, given: Any) -> Operand:
        given = self._fields(given, "grids", "nnlo", "at_nnlo", "factors", "scale", "bins")
        pieces = []
        for grid in _listed(given["grids"]):
            own = self._fields(grid, "file", "scale", "gap")
            scale = self._number(given.get("scale", 1)) * self._number(own.get("scale", 1))
            pieces.append(Piece(self._file(own["file"]), scale, self._count(own.get("gap", 0))))
        nnlo, at_nnlo, *factors = (
            [self._file(name) for name in _listed(files)]
            for files in (given.get("nnlo"), given.get("at_nnlo"), *_listed(given.get("factors")))
        )
        bins = tuple(map(self._count, _listed(given.get("bins"))))
        if bins and (len(bins) != 2 or bins[0] >= bins[1]):
            raise pf.InputError(f"{self.origin}: write bins as [first, one past the last].")
        return Operand(pieces, nnlo, at_nnlo, factors, bins)

    def _fields(self, given: Any, needed: str, *optional: str) -> dict[str, Any]:
        """A mapping, for which its one needed field may stand."""
        fields = given if isinstance(given, dict) else {needed: given}
        for name in fields.keys() - {needed, *optional}:
            raise pf.InputError(f"{self.origin}: {pf.unknown('field', name, (needed, *optional))}")
        for name in needed, *fields:
            if fields.get(name) in (None, []):
                raise pf.InputError(f"{self.origin}: give a value for {name}.")
        return fields

    def _number(self, given: Any) -> float:
        if type(given) not in (int, float) or not 0 < abs(given) < 1e300:
            raise pf.InputError(f"{self.origin}: a scale must be a number, and not {given!r}.")
        return float(given)

    def _count(self, given: Any) -> int:
        if type(given) is not int or not 0 <= given < 10**6:
            raise pf.InputError(f"{self.origin}: {given!r} is not a number of bins.")
        return given

    def _file(self, given: Any) -> File:
        """A name; or from a reader, a path with its checksum."""
        if isinstance(given, tuple):
            return File(*given)
        if not isinstance(given, str | Path):
            raise pf.InputError(f"{self.origin}: {given!r} is not the name of a file.")
        folders = [self.folder, *_data_folders()]
        for path in (folder / os.path.expanduser(given) for folder in folders):  # noqa: PTH111
            if os.path.isfile(path) and os.access(path, os.R_OK):  # noqa: PTH113  (never raises)
                return File(path, pf.fingerprint(path))
        places = ", ".join(map(str, folders))
        raise pf.InputError(f"{self.origin}: the file {given} is missing. Looked in: {places}.")


def _listed(given: Any) -> list[Any]:
    return given if isinstance(given, list) else [] if given is None else [given]


def read_factors(path: Path) -> Array:
    """The first number of each line, after any header that ends in a line of asterisks."""
    lines = path.read_text("utf-8-sig", "replace").splitlines()
    first = max((n for n, line in enumerate(lines, 1) if line.strip()[:3] == "***"), default=0)
    values = []
    for number, line in enumerate(lines[first:], first + 1):
        if words := line.partition("#")[0].split():
            try:
                values.append(np.asarray_chkfinite(words, float)[0])
            except ValueError:
                raise pf.InputError(f"{path}, line {number}: a factor must be a number.") from None
    return np.array(values)

"""The grids and K-factors of a set, as a recipe for the process that reads PineAPPL grids."""

from functools import cache
from pathlib import Path
from typing import Any

import pdfframe as pf
from pdfframe.toolkit import Entry, fetch

from .commondata import CommonData, parse

_PREFIX, _HERE = "nnpdf-data/", Path(__file__).parent
_OPERATIONS = {
    **dict.fromkeys(("", "null", "none", "add", "smt"), "sum"),
    **dict.fromkeys(("ratio", "smn", "com"), "ratio"),
    "asy": "asymmetry",
}
#: NNLO K-factors, the charm mass at NNLO, acceptances and normalisations.
_FACTORS = {"QCD": "nnlo", "MAS": "at_nnlo", "ACC": "factors", "NRM": "factors"}


@cache
def published() -> dict[str, Any]:
    """The files that can be downloaded, and which K-factors belong to which grids."""
    return parse(_HERE / "grids.yaml")


def recipe_name(data: CommonData) -> str:
    return f"{_PREFIX}{data.name}/{data.variant}".rstrip("/")


def grids_of(metadata: dict[str, Any]) -> list[list[str]]:
    """The names of the grids of each operand."""
    theory = metadata.get("theory")
    return theory["FK_tables"] if isinstance(theory, dict) else []


def is_at_hand(grid: str) -> bool:
    return _file("grids", _grid_file(grid), download=False) is not None


def recipe(name: str) -> dict[str, Any] | None:
    """The recipe that `recipe_name` names, with every file fetched."""
    if not name.startswith(_PREFIX):
        return None
    own, _, variant = name.removeprefix(_PREFIX).partition("/")
    metadata = CommonData.named(own, variant).metadata
    if not (operands := grids_of(metadata)):
        raise pf.InputError(f"nnpdf-data names no grids for {own}, so nothing predicts it.")
    if absent := [grid for grids in operands for grid in grids if not is_at_hand(grid)]:
        others = f" and {len(absent) - 1} more" if absent[1:] else ""
        raise pf.InputError(
            f"{own} needs PineAPPL grids that pdfframe cannot download. Put "
            f"grids/{_grid_file(absent[0])}{others} under a folder listed in PDFFRAME_DATA."
        )
    theory = metadata["theory"]
    if (operation := theory.get("operation", "").lower()) not in _OPERATIONS:
        raise pf.InputError(f"{own} combines its grids by {operation}, which pdfframe lacks.")
    return {
        "operation": _OPERATIONS[operation],
        "operands": [_operand(grids, theory) for grids in operands],
    }


def _operand(grids: list[str], theory: dict[str, Any]) -> dict[str, Any]:
    grids, found = _published_factors(grids) or (grids, _own_factors(grids))
    scales, gaps = (theory.get(key) or {} for key in ("normalization", "shifts"))
    pieces = [
        {
            "file": _file("grids", _grid_file(grid)),
            "scale": float(scales.get(grid, 1)),
            "gap": int(gaps.get(grid, 0)),
        }
        for grid in grids
    ]
    return {"grids": pieces, "scale": float(theory.get("conversion_factor", 1)), **found}


def _published_factors(grids: list[str]) -> tuple[list[str], dict[str, Any]] | None:
    """One file may cover more grids than a set uses. Then the set is a range of their bins."""
    for name, covered in published()["factors"].items():
        names, bins = list(covered), [int(count) for count in covered.values()]
        first = names.index(grids[0]) if grids[0] in names else 0
        if names[first : first + len(grids)] != grids:
            continue
        found: dict[str, Any] = {"bins": [sum(bins[:first]), sum(bins[: first + len(grids)])]}
        for kind, field in _FACTORS.items():
            if (file := f"CF_{kind}_{name}.dat") in published()["kfactors"]["sha256"]:
                found[field] = [_file("kfactors", file)]
        return names, found
    return None


def _own_factors(grids: list[str]) -> dict[str, Any]:
    """Those under PDFFRAME_DATA, a file for each grid."""
    found: dict[str, Any] = {}
    for kind, field in _FACTORS.items():
        files = {name: _file("kfactors", name) for name in (f"CF_{kind}_{g}.dat" for g in grids)}
        if absent := [name for name, file in files.items() if file is None]:
            if len(absent) < len(files):
                raise pf.InputError(f"kfactors/{absent[0]} is missing under PDFFRAME_DATA.")
        elif field == "factors":
            found.setdefault(field, []).append(list(files.values()))
        else:
            found[field] = list(files.values())
    return found


def _grid_file(grid: str) -> str:
    return f"{grid}.pineappl.lz4"


def _file(folder: str, name: str, download: bool = True) -> Any:
    """A path with its checksum, or a path alone for one that we do not publish, or None."""
    listed = published()[folder]
    if (checksum := listed["sha256"].get(name)) is None:
        try:
            return fetch(Entry(name, _HERE, path=f"{folder}/{name}")).absolute()
        except pf.InputError:
            return None
    url = f"{listed['url']}/{name}"
    entry = Entry(name, _HERE, path=f"{folder}/{name}", url=url, sha256=checksum)
    try:
        return (fetch(entry), checksum) if download else entry
    except pf.InputError as error:
        raise pf.InputError(
            f"{error} All such files are listed in {_HERE / 'grids.yaml'}."
        ) from None

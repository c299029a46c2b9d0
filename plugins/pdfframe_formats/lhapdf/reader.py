"""Reading an LHAPDF 6 set from a folder, from an archive or by name."""

import os
import zipfile
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from ..archive import ARCHIVES, unpack
from ..tolerance import rule_in_words
from .common_grid import on_one_grid, on_one_table
from .coupling import coupling
from .grid import Member, parse_member
from .header import THRESHOLDS, TOLERANCE, Header, parse_header, physics_of
from .installed import install, installed, looks_standard

MAX_UNPACKED_BYTES = 500_000_000
_INTERPOLATORS = ("logcubic", "log", "cubic", "linear")
#: Keys that hold for a whole dataset, and so cannot differ between its members.
_SHARED = (
    *("Particle", "FlavorScheme", "NumFlavors", "OrderQCD"),
    *("ForcePositive", "Interpolator", "Extrapolator"),
)


class LhapdfReader(pf.Reader):
    """An LHAPDF 6 set: a folder, its .info file, a .tar.gz or .zip of it, or its name."""

    key = "lhapdf"
    kind = "pdfs"
    members = param.List(
        item_type=int, doc="Members to read; all, if empty. Part of a set gives no uncertainty."
    )

    @classmethod
    def recognises(cls, path: Path) -> bool:
        if path.is_dir():
            return any(path.glob("*.info")) or any(path.glob("*_0000.dat"))
        if path.suffix.lower() == ".zip" and zipfile.is_zipfile(path):
            try:
                with zipfile.ZipFile(path) as archive:
                    return any(name.endswith(".info") for name in archive.namelist())
            except (zipfile.BadZipFile, NotImplementedError, UnicodeError):
                return True
        if path.suffix == ".dat":
            with path.open("rb") as file:
                return b"lhagrid1" in file.read(256)
        return path.name.lower().endswith((".info", *ARCHIVES))

    @classmethod
    def names(cls) -> Iterable[str]:
        return installed()

    @classmethod
    def converts(cls, thing: object) -> bool:
        return isinstance(thing, str) and looks_standard(thing)

    def convert(self, thing: Any) -> xr.Dataset:
        return self.read_named(thing) if isinstance(thing, str) else super().convert(thing)

    def read_named(self, name: str) -> xr.Dataset:
        return self.read(installed().get(name) or install(name))

    def read(self, path: Path) -> xr.Dataset:
        if path.is_file() and path.name.lower().endswith(tuple(ARCHIVES)):
            files = dict(unpack(path, MAX_UNPACKED_BYTES))
            packed = _only_info(path, (name for name in files if name.suffix == ".info"))
            return self._set(PurePath(f"{path}/{packed}"), lambda n: files.get(packed.with_name(n)))
        if path.is_file() and path.suffix != ".info":
            raise pf.InputError(f"{path} is not a whole set. Load the set's folder or archive.")
        info = path if path.is_file() else _only_info(path, path.glob("*.info"))

        def content(name: str) -> bytes | None:
            file = info.with_name(name)
            return file.read_bytes() if file.is_file() else None

        return self._set(info, content)

    def _set(self, info_path: PurePath, content: Callable[[str], bytes | None]) -> xr.Dataset:
        def parsed(name: str, parse: Callable[..., Any], *inherited: Header) -> Any:
            path = info_path.with_name(name)
            if (found := content(name)) is None:
                raise pf.InputError(
                    f"{path} is missing, though {info_path.name} counts it. To read part of a "
                    "set, list its members in the option `members`."
                )
            return parse(found, str(path), *inherited)

        info, name = parsed(info_path.name, parse_header), info_path.stem
        count = info.get("NumMembers", int, 0)
        if not 1 <= count <= 10_000:
            raise pf.InputError(f"{info_path} needs NumMembers, from 1 to 10,000.")
        numbers = list(dict.fromkeys(self.members or range(count)))
        if not 0 <= min(numbers) <= max(numbers) < count:
            raise pf.InputError(f"{info_path}: the members run from 0 to {count - 1}.")
        members, xf = _read_all(
            lambda number: parsed(f"{name}_{number:04d}.dat", parse_member, info), numbers, name
        )
        grid = _dataset(members, xf, numbers).assign_attrs(name=name, error_type="none")
        return _with_errors(grid, info) if numbers == list(range(count)) else grid


def _only_info(path: Path, candidates: Iterable[Any]) -> Any:
    # macOS adds a hidden twin of each file to archives.
    found = sorted(info for info in candidates if not info.name.startswith("."))
    if len(found) != 1:
        names = ", ".join(info.name for info in found[:5]) or "none"
        raise pf.InputError(f"{path} must hold the .info file of one set, but has {names}.")
    return found[0]


def _read_all(
    read: Callable[[int], Member], numbers: list[int], name: str
) -> tuple[list[Member], pf.Array]:
    """The members on one grid, and their values in one array."""
    members = [read(numbers[0])]
    xf = np.empty((len(numbers), *members[0].xf.shape))
    xf[0] = members[0].xf

    def in_place(row: int) -> Member:
        member = read(numbers[row])
        if member.xf.shape != xf.shape[1:]:
            return member
        xf[row] = member.xf
        return replace(member, xf=xf[row])

    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 4))
    try:
        with pf.progress(f"Reading {name}", len(numbers)) as report:
            for member in pool.map(in_place, range(1, len(numbers))):
                members.append(member)
                report(len(members))
    finally:
        pool.shutdown(cancel_futures=True)
    _check_shared([member.header for member in members])
    moved = on_one_grid(members)
    unmoved = all(new.xf is old.xf for new, old in zip(moved, members, strict=True))
    return moved, xf if unmoved else np.stack([member.xf for member in moved])


def _check_shared(headers: list[Header]) -> None:
    first = headers[0]
    if (interpolator := first.get("Interpolator", str).lower()) not in _INTERPOLATORS:
        raise pf.InputError(
            f"{first.file} asks for the interpolator {interpolator}; pdfframe has "
            f"{', '.join(_INTERPOLATORS)}."
        )
    for header in headers:
        for key in _SHARED:
            if header.get(key, str, "").lower() != first.get(key, str, "").lower():
                raise pf.InputError(
                    f"{header.file} differs from {PurePath(first.file).name} in its {key}. Read "
                    "it separately, with the option `members`."
                )


def _dataset(members: list[Member], xf: pf.Array, numbers: list[int]) -> xr.Dataset:
    first, headers = members[0], [member.header for member in members]
    variables: dict[str, Any] = {"xf": (("member", "flavour", "x", "q"), xf)}
    coords = {"member": numbers, "flavour": first.flavours, "x": first.x, "q": first.q}
    tables = [table for table in map(coupling, headers) if table]
    if len(tables) == len(members):
        coords["alphas_q"], alphas = on_one_table(tables)
        variables["alphas"] = ("member", "alphas_q"), alphas
    physics = [physics_of(header) for header in headers]
    for name, _ in THRESHOLDS.values():
        if np.ptp(own := [attrs[name] for attrs in physics]):
            variables[f"member_{name}"] = "member", own
    return pf.make("pdfs", variables, coords, **physics[0])


def _with_errors(grid: xr.Dataset, info: Header) -> xr.Dataset:
    """What the members mean, which holds only for all of them together."""
    error_type = info.get("ErrorType", str, "none").lower()
    level = info.get("ErrorConfLevel", float, pf.ONE_SIGMA)
    level = pf.ONE_SIGMA if error_type.startswith("replicas") or level < 0 else level
    grid.attrs.update(info.attributes(TOLERANCE), error_type=error_type, confidence_level=level)
    if "MemberDeltaChi2" in info.entries:
        if len(rises := info.numbers("MemberDeltaChi2")) != grid.sizes["member"]:
            raise pf.InputError(f"{info.file}: MemberDeltaChi2 needs one value for each member.")
        grid["delta_chi2"] = "member", rises
    if identity := info.get("SetIdentity", str):
        grid["member"].attrs["set"] = identity
    return grid.assign_attrs(rule_in_words(grid) | grid.attrs)

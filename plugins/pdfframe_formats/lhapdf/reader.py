"""Reading LHAPDF 6 sets, with no LHAPDF installed."""

import os
import sys
import zipfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path, PurePath
from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from ..text import ENCODING
from .archive import SUFFIXES, unpack
from .grid import ATTRIBUTES, ORDERS, Header, Member, parse_header, parse_member


class LhapdfReader(pf.Reader):
    """An LHAPDF 6 set: a folder, its .info file, a .tar.gz or .zip of it, or an installed name."""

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
        return path.name.lower().endswith((".info", *SUFFIXES))

    @classmethod
    def names(cls) -> Iterable[str]:
        return _installed()

    def read_named(self, name: str) -> xr.Dataset:
        if name not in (installed := _installed()):
            raise pf.unknown("set in LHAPDF_DATA_PATH", name, installed)
        return self.read(installed[name])

    def read(self, path: Path) -> xr.Dataset:
        if path.is_file() and path.name.lower().endswith(SUFFIXES):
            return pf.cached_dataset("lhapdf", [path, self.members], lambda: self._packed(path))
        if path.is_file() and path.suffix != ".info":
            raise pf.InputError(f"{path} is not a whole set. Load the set's folder or archive.")
        info = path if path.is_file() else _only_info(path, path.glob("*.info"))
        files = [f for f in sorted(info.parent.iterdir()) if f.name.startswith(info.stem)]
        files = [file for file in files if file.suffix in (".info", ".dat") and file.is_file()]

        def content(name: str) -> bytes | None:
            file = info.with_name(name)
            return file.read_bytes() if file.is_file() else None

        key = [*files, [file.name for file in files], info.name, self.members]
        return pf.cached_dataset("lhapdf", key, lambda: self._convert(info, content))

    def _packed(self, path: Path) -> xr.Dataset:
        files = unpack(path)
        info = _only_info(path, (name for name in files if name.suffix == ".info"))
        return self._convert(PurePath(f"{path}/{info}"), lambda n: files.get(info.with_name(n)))

    def _convert(self, info_path: PurePath, content: Callable[[str], bytes | None]) -> xr.Dataset:
        def text(path: PurePath) -> str:
            if (found := content(path.name)) is None:
                raise pf.InputError(f"{path} is missing, though {info_path.name} counts it.")
            return found.decode(ENCODING)

        info = parse_header(text(info_path), str(info_path))
        count = info.get("NumMembers", int, 0)
        if not 1 <= count <= 10_000:
            raise pf.InputError(f"{info_path} needs NumMembers, from 1 to 10,000.")
        numbers = list(dict.fromkeys(self.members or range(count)))
        if not 0 <= min(numbers) <= max(numbers) < count:
            raise pf.InputError(f"{info_path}: the members run from 0 to {count - 1}.")
        members: list[Member] = []
        with pf.progress(f"Reading {info_path.stem}", len(numbers)) as report:
            for number in numbers:
                path = info_path.with_name(f"{info_path.stem}_{number:04d}.dat")
                members.append(parse_member(text(path), str(path), info))
                _check_alike(members[0], members[-1])
                report(len(members))
        whole = numbers == list(range(count))
        return _dataset(members, numbers, _attributes(info, members[0].header, whole)).assign_attrs(
            name=info_path.stem
        )


def _installed() -> dict[str, Path]:
    """Sets by name. As in LHAPDF, an earlier folder hides a later one."""
    listed = os.environ.get("LHAPDF_DATA_PATH", "").split(os.pathsep)
    folders = [*filter(None, listed), f"{sys.prefix}/share/LHAPDF"]
    return {
        info.stem: info
        for folder in reversed(folders)
        for info in sorted(Path(folder).expanduser().glob("*/*.info"))
        if info.stem == info.parent.name
    }


def _only_info(path: Path, candidates: Iterable[Any]) -> Any:
    # macOS adds a hidden twin of each file to archives.
    found = sorted(info for info in candidates if not info.name.startswith("."))
    if len(found) != 1:
        names = ", ".join(info.name for info in found[:5]) or "none"
        raise pf.InputError(f"{path} must hold the .info file of one set, but has {names}.")
    return found[0]


def _coupling(header: Header) -> tuple[pf.Array, pf.Array]:
    """The knots and values of α_s, which are empty if the set has a formula instead."""
    if header.get("AlphaS_Type", str, "analytic").lower() != "ipol":
        return np.empty(0), np.empty(0)
    q, values = header.numbers("AlphaS_Qs"), header.numbers("AlphaS_Vals")
    if len(q) != len(values):
        raise pf.InputError(f"{header.file}: {len(q)} AlphaS_Qs, but {len(values)} AlphaS_Vals.")
    if q[0] <= 0 or q[0] == q[-1] or (np.diff(q) < 0).any() or (values <= 0).any():
        raise pf.InputError(f"{header.file}: AlphaS_Qs must rise, and α_s and Q be positive.")
    return q, values


def _shared(member: Member) -> Mapping[str, Any]:
    return {
        "Q knots": member.q,
        "x knots": member.x,
        "flavours": member.flavours,
        "AlphaS_Qs": _coupling(member.header)[0],
        "ForcePositive": member.header.get("ForcePositive", int, 0),
        "Interpolator": member.header.get("Interpolator", str, "logcubic").lower(),
        "Extrapolator": member.header.get("Extrapolator", str, "continuation").lower(),
    }


def _check_alike(first: Member, other: Member) -> None:
    ours, theirs = _shared(first), _shared(other)
    if theirs["Interpolator"] != "logcubic":
        raise pf.InputError(
            f"{other.header.file} asks for the interpolator {theirs['Interpolator']}, and only "
            "LHAPDF's default, logcubic, is implemented."
        )
    for what in ours:
        if not np.array_equal(ours[what], theirs[what]):
            raise pf.InputError(
                f"{other.header.file} differs from {PurePath(first.header.file).name} in its "
                f"{what}. If it is not damaged, read it separately with the option `members`."
            )


def _attributes(info: Header, first: Header, whole: bool) -> dict[str, Any]:
    attrs = {name: first.get(key, kind) for key, (name, kind) in ATTRIBUTES.items()}
    attrs["order"] = dict(enumerate(ORDERS)).get(first.get("OrderQCD", int))
    attrs["alphas_order"] = first.get("AlphaS_OrderQCD", int)
    attrs["extrapolator"] = first.get("Extrapolator", str, "continuation").lower()
    attrs["error_type"] = info.get("ErrorType", str, "none").lower() if whole else "none"
    attrs["confidence_level"] = info.get("ErrorConfLevel", float, pf.ONE_SIGMA)
    attrs["tolerance"] = info.get("Tolerance", str)
    if attrs["error_type"].startswith("replicas"):
        attrs["confidence_level"] = pf.ONE_SIGMA
    return {name: value for name, value in attrs.items() if value is not None}


def _dataset(members: list[Member], numbers: list[int], attrs: dict[str, Any]) -> xr.Dataset:
    first = members[0]
    variables: dict[str, Any] = {
        "xf": (("member", "flavour", "x", "q"), np.stack([member.xf for member in members]))
    }
    coords = {"member": numbers, "flavour": first.flavours, "x": first.x, "q": first.q}
    if len(knots := _coupling(first.header)[0]):
        variables["alphas"] = ("member", "alphas_q"), [_coupling(m.header)[1] for m in members]
        coords["alphas_q"] = knots
    return pf.make("pdfs", variables, coords, **attrs)

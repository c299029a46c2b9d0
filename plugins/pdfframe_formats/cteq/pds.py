"""CTEQ-TEA's .pds grids, in which lines of labels alternate with runs of numbers."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

import pdfframe as pf

from ..lhapdf.grid import check_knots
from ..lhapdf.header import ORDERS
from ..text import read_text
from .points import MemberFilesReader, member_files


class PdsReader(MemberFilesReader):
    """A CTEQ-TEA .pds grid, or a folder with one for each member of a set."""

    key = "cteq-pds"

    @classmethod
    def recognises(cls, path: Path) -> bool:
        return any(path.glob("*.[pP][dD][sS]")) if path.is_dir() else path.suffix.lower() == ".pds"

    def read(self, path: Path) -> xr.Dataset:
        files = member_files(path, ".pds") if path.is_dir() else [path]
        whole = self.is_whole(files)
        key = [*files, whole, self.options()]
        return pf.cached_dataset("cteq-pds", key, lambda: self._join(files, whole))

    def _join(self, files: list[Path], whole: bool) -> xr.Dataset:
        members: list[xr.Dataset] = []
        with pf.progress("Reading .pds files", len(files)) as report:
            for file in files:
                members.append(parse_pds(read_text(file), str(file)))
                if not members[-1].coords.equals(members[0].coords):
                    raise pf.InputError(
                        f"{file} has other knots or flavours than {files[0].name}. Load it alone."
                    )
                report(len(members))
        joined = xr.concat(members, "member", data_vars="all")
        joined = joined.assign_coords(member=np.arange(len(members)))
        # A series in α_s is numbered like a Hessian set, but is none.
        one_coupling = len({member.attrs.get("alphas_mz") for member in members}) == 1
        return joined.assign_attrs(self.errors(whole and one_coupling))


def parse_pds(text: str, name: str) -> xr.Dataset:
    """One member as PDFs."""
    title, sections = _sections(text, name)

    def section(label: str, *sizes: int) -> pf.Array:
        found = [numbers for line, numbers in sections if re.match(label, line, re.IGNORECASE)]
        if not found:
            raise pf.InputError(f"{name} is cut off or no .pds file: it has no label {label!r}.")
        if len(found[0]) not in sizes:
            raise pf.InputError(
                f"{name} is cut off or damaged: {len(found[0])} numbers follow the label "
                f"{label!r}, not {sizes[0]}."
            )
        return found[0]

    def has(label: str) -> bool:
        return any(line.upper().startswith(label) for line, _ in sections)

    attrs: dict[str, Any] = {"description": title, "particle": 2212, "force_positive": 1}
    if has("ORDR"):
        order, _, _, *masses = section("Ordr", 9).tolist()
    else:
        _, order, attrs["mz"], attrs["alphas_mz"], *masses = section("ipk", 10).tolist()
    attrs |= dict(zip(("mc", "mb", "mt"), masses[3:], strict=True))
    attrs |= {"order": ORDERS[int(order) - 1]} if order in (1, 2, 3, 4) else {}
    heaviest, valence = section("IMASS", 7)[5:] if has("IMASS") else section("IPD0", 5, 7)[3:5]
    nx, nt = (int(count) for count in section("NX", *range(2, 20))[:2])
    if heaviest not in range(3, 7) or valence not in range(2, int(heaviest) + 1) or min(nx, nt) < 1:
        raise pf.InputError(f"{name}: NfMx, Nfval, NX or NT is out of range.")
    attrs |= {"max_flavours": int(heaviest), "flavour_scheme": "variable"}
    scales = section("QINI", 2 + 3 * (nt + 1), 2 + 2 * (nt + 1))[2:].reshape(nt + 1, -1)
    x, q = section("XMIN", 2 + nx)[2:], scales[:, 0]
    check_knots(x, q, name)
    columns = int(heaviest + 1 + valence)
    table = section("Parton", columns * (nt + 1) * (nx + 1)).reshape(columns, nt + 1, nx + 1)
    flavours, rows = _flavours(int(heaviest), int(valence))
    # A threshold becomes the edge of two subgrids, so that no slope is taken across it.
    repeats = np.ones(len(q), int)
    repeats[2:-2] += np.isin(q[2:-2], masses[3:])
    knots = np.repeat(np.arange(len(q)), repeats)
    # The table holds f, with a node at x = 0 in front.
    xf = (table[rows][:, knots, 1:] * x).swapaxes(1, 2)
    variables: dict[str, Any] = {"xf": (("member", "flavour", "x", "q"), xf[None])}
    coords = {"flavour": flavours, "x": x, "q": q[knots]}
    if scales.shape[1] == 3:
        variables["alphas"] = ("member", "alphas_q"), scales[None, knots, 2]
        coords["alphas_q"] = q[knots]
    return pf.make("pdfs", variables, coords, **attrs)


def _flavours(heaviest: int, valence: int) -> tuple[list[int], list[int]]:
    """PDG numbers and their rows. CTEQ counts u before d, and lists only valence quarks."""
    flavours = [*range(-heaviest, 0), *range(1, heaviest + 1), 21]
    own = [{1: 2, 2: 1, -1: -2, -2: -1, 21: 0}.get(number, number) for number in flavours]
    return flavours, [heaviest + (number if number <= valence else -number) for number in own]


def _sections(text: str, name: str) -> tuple[str, list[tuple[str, pf.Array]]]:
    """The title, and each line of labels with the numbers that follow it."""
    title, _, body = text.partition("\n")
    _, *parts = re.split(r"^[ \t]*([A-Za-z]{2}.*)$", body, flags=re.MULTILINE)
    sections = []
    for label, run in zip(parts[0::2], parts[1::2], strict=True):
        try:
            # Fortran drops the E from an exponent of three digits.
            numbers = np.array(re.sub(r"(?<=\d)-(?=\d{3}\s)", "E-", run).split(), float)
        except ValueError as error:
            raise pf.InputError(f"{name}, after {label.strip()[:40]!r}: {error}.") from None
        if not np.isfinite(numbers).all():
            raise pf.InputError(f"{name}, after {label.strip()[:40]!r}: a number is not finite.")
        sections.append((label, numbers))
    # A number that lost its last digits would otherwise pass for another.
    if not re.search(r"([Ee][-+]\d\d|\s)\Z", text[-5:]):
        raise pf.InputError(f"{name} is cut off in its last line.")
    return title.strip(), sections

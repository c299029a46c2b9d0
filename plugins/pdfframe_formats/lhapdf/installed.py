"""Sets by name: those on this machine, and those on LHAPDF's server."""

import os
import re
import sys
import tempfile
from difflib import get_close_matches
from pathlib import Path

import pdfframe as pf
from pdfframe import toolkit

from ..archive import unpack

#: Where `lhapdf install` looks. PDFFRAME_LHAPDF_URL names a mirror.
SERVER = "https://lhapdfsets.web.cern.ch/lhapdfsets/current"
MAX_DOWNLOAD_BYTES = 1_000_000_000
MAX_UNPACKED_BYTES = 4_000_000_000

_NAME = re.compile(r"\w[\w+-]{0,99}", re.ASCII)
#: How the names in LHAPDF's index begin.
_FAMILIES = re.compile(
    r"(ABMP|abkm|abm|CJ|CT|cteq|EPPS|GKG|H1PDF|HERAPDF|JAM|JR|MMHT|MRST|MSHT|MSTW|NPC|TUJU)\d"
    r"|ABMPtt|ATLAS(-?ep|pdf)|CGMP|CSKK|GRVPI|LUX|MAP|METAv|MRSTMCal|NNFF|n?NNPDF|NNSFnu|nCTEQ"
    r"|PDF4LHC|xFitterPI"
)


def installed() -> dict[str, Path]:
    """The `.info` of each set. As in LHAPDF, an earlier folder hides a later one."""
    listed = os.environ.get("LHAPDF_DATA_PATH", "").split(os.pathsep)
    folders = [*filter(None, listed), f"{sys.prefix}/share/LHAPDF", str(_downloads())]
    return {
        info.stem: info
        for folder in reversed(folders)
        for info in sorted(Path(folder).expanduser().glob("*/*.info"))
        if info.stem == info.parent.name
    }


def looks_standard(name: str) -> bool:
    """Whether to ask the server unbidden. Other names, mistyped or private, are not sent."""
    alike = [entry for entry in pf.catalog().entries if entry[:2] == name[:2]]
    mistyped = get_close_matches(name, alike, cutoff=0.85)
    return bool(_NAME.fullmatch(name) and _FAMILIES.match(name) and not mistyped)


def install(name: str) -> Path:
    """Download a set into the cache, and return its `.info`."""
    if not _NAME.fullmatch(name):
        raise pf.InputError(f"The name of a set takes letters, digits and _ + -, not {name!r}.")
    url = f"{(os.environ.get('PDFFRAME_LHAPDF_URL') or SERVER).rstrip('/')}/{name}.tar.gz"
    target = _downloads() / name
    try:
        with pf.atomic(target, overwrite=True) as folder:
            folder.mkdir()
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                _download(url, Path(scratch, f"{name}.tar.gz"), folder)
    except (OSError, pf.InputError) as error:
        cause = getattr(error, "strerror", error)
        known = [*pf.catalog().entries, *installed()]
        hint = "".join(f" Did you mean {close!r}?" for close in get_close_matches(name, known, 1))
        if cause == "HTTP 404":
            raise pf.InputError(f"LHAPDF's server has no set {name!r} at {url}.{hint}") from None
        raise pf.InputError(
            f"The PDF set {name} is not installed, and could not be downloaded ({cause}). Fetch "
            f"{url} elsewhere, and unpack it in {target.parent} or in a folder listed in "
            f"LHAPDF_DATA_PATH.{hint}"
        ) from None
    return target / f"{name}.info"


def _downloads() -> Path:
    return pf.cache_folder() / "lhapdf"


def _download(url: str, packed: Path, folder: Path) -> None:
    with pf.progress(f"Downloading {folder.name}", 1) as report:
        toolkit.download(url, packed, None, report, MAX_DOWNLOAD_BYTES)
        for path, content in unpack(packed, MAX_UNPACKED_BYTES):
            if re.fullmatch(rf"{re.escape(folder.name)}(\.info|_\d+\.dat)", path.name):
                (folder / path.name).write_bytes(content)
            report(1)
    if not (folder / f"{folder.name}.info").exists():
        raise pf.InputError(f"the archive holds no {folder.name}.info")

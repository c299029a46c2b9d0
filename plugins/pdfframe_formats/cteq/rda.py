"""R's saved data frames, among them the PDFSense responses of the package liminal."""

import bz2
import gzip
import io
import lzma
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from .points import CT_ERRORS, point_labels

MAX_UNPACKED_BYTES = 200_000_000
_PACKINGS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZ": bz2.open, b"\xfd7": lzma.open}
_PDFSENSE_LABELS = ["InFit", "Type", "ID", "pt", "x", "mu"]


class RdaReader(pf.Reader):
    """An R data frame (.rda, .RData, .rds): pdfsense.rda as responses, any other as a table."""

    key = "rda"
    frame = param.String(doc="The data frame to read, where the file holds several.")
    labels = param.List(doc="Numeric columns that describe the points, and are not features.")

    @classmethod
    def recognises(cls, path: Path) -> bool:
        return path.is_file() and path.suffix.lower() in (".rda", ".rdata", ".rds")

    def read(self, path: Path) -> xr.Dataset:
        frames = _data_frames(path)
        if self.frame and self.frame not in frames:
            raise pf.unknown(f"data frame in {path}", self.frame, frames)
        if not self.frame and len(frames) != 1:
            raise pf.InputError(
                f"{path} holds {len(frames)} data frames"
                + (f". Choose with the option `frame`: {', '.join(frames)}." if frames else ".")
            )
        frame = frames[self.frame or next(iter(frames))].rename(columns=str)
        directions = [f"X{number}" for number in range(1, frame.shape[1] - 5)]
        try:
            if directions and list(frame.columns) == _PDFSENSE_LABELS + directions:
                return _responses(frame, directions)
            table = pf.load(frame, **({"labels": self.labels} if self.labels else {}))
        except pf.InputError as error:
            raise pf.InputError(f"{path}: {error}") from None
        del table.attrs["provenance"]
        return table


def _unpacked(path: Path) -> bytes:
    """The parser would unpack the file whole, however large that makes it."""
    with path.open("rb") as file:
        opener = _PACKINGS.get(file.read(2), open)
    with opener(path, "rb") as file:
        content: bytes = file.read(MAX_UNPACKED_BYTES + 1)
    if len(content) > MAX_UNPACKED_BYTES:
        raise pf.InputError(
            f"{path} is past the limit of {MAX_UNPACKED_BYTES:,} bytes unpacked. Save it as CSV."
        )
    return content


def _data_frames(path: Path) -> dict[str, Any]:
    import pandas as pd
    import rdata

    # The parser meets damage with many kinds of exception, and warns of each R class it lacks.
    try:
        with warnings.catch_warnings(action="ignore"):
            content = rdata.read_rda(io.BytesIO(_unpacked(path)))
    except pf.InputError:
        raise
    except Exception as error:
        raise pf.InputError(
            f"{path} is cut off, damaged or not R data ({type(error).__name__}: {error})."
        ) from None
    objects = content if isinstance(content, dict) else {path.stem: content}
    return {str(name): frame for name, frame in objects.items() if isinstance(frame, pd.DataFrame)}


def _responses(frame: Any, directions: list[str]) -> xr.Dataset:
    numeric = frame.select_dtypes("number")
    if numeric.shape != frame.shape or not np.isfinite(numeric.to_numpy(float)).all():
        raise pf.InputError("A table of PDFSense responses must hold finite numbers only.")
    coords = point_labels(
        frame["ID"].to_numpy(int),
        frame["pt"].to_numpy(int),
        x=frame["x"].to_numpy(float),
        mu=frame["mu"].to_numpy(float),
        in_fit=np.where(frame["InFit"], "yes", "no"),
    )
    return pf.make(
        "responses",
        {"delta": (("point", "direction"), frame[directions].to_numpy(float))},
        coords | {"direction": np.arange(1, len(directions) + 1)},
        **CT_ERRORS,
    )

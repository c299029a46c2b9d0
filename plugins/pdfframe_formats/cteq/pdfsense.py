"""PDFSense's tables of residuals (Wang et al., arXiv:1803.02777), which are Mathematica text."""

import re
from pathlib import Path

import numpy as np
import xarray as xr

import pdfframe as pf

from ..text import read_text
from .points import Experiment, ResidualReader

_RECORD = '<|"label"->'


class PdfSenseReader(ResidualReader):
    """A PDFSense table of residuals (residualNset_*.dat), as responses."""

    key = "pdfsense"

    @classmethod
    def recognises(cls, path: Path) -> bool:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return _RECORD.encode() in b"".join(file.read(64).split())

    def read(self, path: Path) -> xr.Dataset:
        def build() -> xr.Dataset:
            return self.responses(path, parse_table(read_text(path), str(path)))

        return pf.cached_dataset("pdfsense", [path, self.options()], build)


def parse_table(text: str, name: str) -> list[Experiment]:
    """The experiments of a table. Lines wrap anywhere, within a token after a backslash."""
    text = "".join(text.replace("\\\n", "").split())
    start, *records = text.split(_RECORD)
    if start != "{" or not records:
        raise pf.InputError(f"{name} is not a PDFSense table, which starts with {{{_RECORD}.")
    if not text.endswith("|>}"):
        raise pf.InputError(f"{name} is cut off: its record {len(records)} does not end.")
    experiments = [_experiment(record, name, n) for n, record in enumerate(records, 1)]
    if len({experiment.residuals.shape[1] for experiment in experiments}) > 1:
        raise pf.InputError(f"{name}: the experiments have different numbers of members.")
    return experiments


def _experiment(record: str, name: str, number: int) -> Experiment:
    identity = re.search(r'"exptid"->(\d{1,9})[,|]', record)
    data = re.match(r'\{([^{}]*)\},"data"->\{LF\[([^{}]*)\]\}', record)
    if not (identity and data):
        raise pf.InputError(f'{name}, record {number}: it needs an "exptid" and rows of "data".')
    where = f"{name}, experiment {identity[1]}"
    width = data[1].count(",") + 1
    if width < 3:
        raise pf.InputError(f"{where}: the labels must name x, Q and the members.")
    rows = enumerate(data[2].split("],LF["), 1)
    table = np.array([_numbers(row, width, f"{where}, row {n}") for n, row in rows])
    # The images of a hadronic point repeat its μ and all its residuals.
    point = np.unique(table[:, 1:], axis=0, return_inverse=True)[1].ravel()
    stated = re.search(r'"rawdata"->\{\d+,"[^"]*","[^"]*",[^,]*,(\d{1,9}),', record)
    if int(identity[1]) // 100 == 1 or (stated and int(stated[1]) == len(table)):
        point = np.arange(len(table))
    if stated and int(stated[1]) != point.max() + 1:
        raise pf.InputError(f"{where}: it states {stated[1]} points, but has {point.max() + 1}.")
    return Experiment(int(identity[1]), table[:, 0], table[:, 1], table[:, 2:], point)


def _numbers(row: str, width: int, where: str) -> list[float]:
    tokens = row.replace("*^", "e").split(",")
    if len(tokens) != width:
        raise pf.InputError(f"{where}: there are {len(tokens)} numbers for {width} labels.")
    numbers = []
    for token in tokens:
        above, slash, below = token.partition("/")
        try:
            number = float(above) / float(below) if slash else float(above)
        except (ValueError, ZeroDivisionError):
            number = np.nan
        if not -np.inf < number < np.inf:
            raise pf.InputError(f"{where}: {token[:40]!r} is not a number.")
        numbers.append(number)
    return numbers

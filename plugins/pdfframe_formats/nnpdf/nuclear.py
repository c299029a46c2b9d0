"""The nuclear uncertainties of the variants `legacy_dw`, in far fewer sources.

They come as up to 1,000 replicas, which the lead and iron sets share by name. A rotation of those
sources leaves the covariance as it is, and after it all but a few are too small to matter.
"""

import re
from collections.abc import Iterator

import numpy as np

import pdfframe as pf

from .commondata import CommonData

_SETS = [
    f"{n}_{beam}-SIGMARED"
    for n in ("CHORUS_CC_NOTFIXED_PB", "NUTEV_CC_NOTFIXED_FE")
    for beam in ("NU", "NB")
]
_PREFIX, _REPLICAS = "NUCLEAR", 1000
_NEGLIGIBLE = 0.03  # the shift of all points together, in units of their uncorrelated errors


def _replicas(data: CommonData) -> tuple[pf.Array, pf.Array]:
    """Shifts (point, replica), and the uncorrelated errors."""
    sources = list(data.sources())
    shifts = np.zeros((len(sources[0][2]), _REPLICAS))
    for name, _, values in sources:
        if name and name.startswith(_PREFIX):
            shifts[:, int(name.removeprefix(_PREFIX))] = values
    return shifts, np.sqrt(sum(values**2 for name, _, values in sources if name is None))


def _modes() -> pf.Array:
    """(mode, replica), the same for every set."""
    sets = [CommonData.named(name, "legacy_dw") for name in _SETS]

    def build() -> dict[str, pf.Array]:
        shifts = np.vstack([own / sigma[:, None] for own, sigma in map(_replicas, sets)])
        _, strength, modes = np.linalg.svd(shifts, full_matrices=False)
        modes = modes[strength > _NEGLIGIBLE]
        return {"modes": modes * np.sign(modes.sum(axis=1, keepdims=True))}

    return pf.cached("nuclear", [pf.version_of("nnpdf-data")], build)["modes"]


def compact_sources(data: CommonData) -> Iterator[tuple[str | None, bool, pf.Array]]:
    """`data.sources()`, with modes in place of any nuclear replicas."""
    sources = list(data.sources())
    others = [source for source in sources if not re.fullmatch(_PREFIX + r"\d+", source[0] or "")]
    yield from others
    if len(others) == len(sources):
        return
    shifts, sigma = _replicas(data)
    modes = {"": _modes()}
    if data.name not in _SETS:
        # E605's copper shares the modes of iron and lead, and needs some more of its own.
        rest = shifts - shifts @ modes[""].T @ modes[""]
        _, strength, own = np.linalg.svd(rest / sigma[:, None], full_matrices=False)
        modes[f"{data.name}:"] = own[strength > _NEGLIGIBLE]
    for prefix, chosen in modes.items():
        for number, sizes in enumerate(chosen @ shifts.T, 1):
            yield f"{prefix}nuclear mode {number}", False, sizes

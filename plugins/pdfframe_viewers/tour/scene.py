"""Everything that a tour shows, prepared once for the browser and for figures alike."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

import pdfframe as pf

from ..charts import theme
from ..charts.labels import readable
from .colouring import NOTHING, Colouring
from .displays import MAX_CONTOURED_GROUPS

#: Frames of the path that pass each second at speed 1.
FRAME_RATE = 60
#: The symbol of each set of marked points, in Bokeh and in Matplotlib.
SYMBOLS = {"star": "*", "inverted_triangle": "v", "diamond": "D", "square": "s", "triangle": "^"}
THEMES = {
    False: {"paper": "#ffffff", "ink": "#1f2328", "grey": "#d3d6da"},
    True: {"paper": "#1b1d21", "ink": "#eceff3", "grey": "#3a3e45"},
}


@dataclass(frozen=True)
class Scene:
    """Centred points in the unit ball, and (frame, column, 2) bases to multiply them by.

    For a 1-D path the points have one further column, their height on the screen.
    """

    identities: pd.Index
    components: list[str]
    points: pf.Array
    bases: pf.Array
    #: Those of the path, of which the first two are shown.
    path_axes: int
    #: The observable from whose plane the path starts, in words.
    observable: str
    #: The share of the variance of the sensitivity to it that the first frame shows.
    r_squared: float
    median_radius: float
    colouring: Colouring
    facet_codes: pf.Array
    facets: list[str]
    facet_names: list[str]

    @property
    def flat(self) -> bool:
        """Whether the path has one axis only."""
        return self.points.shape[1] > len(self.components)

    @property
    def closed(self) -> bool:
        """Whether the path's last frame leads on to its first."""
        steps = np.linalg.norm(self.bases - np.roll(self.bases, 1, axis=0), axis=(1, 2))
        return len(steps) > 2 and bool(steps[0] <= 1.5 * steps[1:].max())

    @property
    def contoured_by_group(self) -> bool:
        return 0 < len(self.colouring.groups) <= MAX_CONTOURED_GROUPS

    def plane_of(self, ends: dict[Any, Any]) -> pf.Array:
        """The (column, 2) basis in which each component's axis has the end given by its name."""
        axes, plane = 1 if self.flat else 2, self.bases[0].copy()
        plane[: len(self.components)] = 0
        for name, end in ends.items():
            if str(name) not in self.components:
                raise pf.unknown("component", name, self.components)
            try:
                plane[self.components.index(str(name)), :axes] = np.reshape(end, axes)
            except (TypeError, ValueError):
                raise pf.InputError(
                    f"The axis of {name} needs {axes} numbers, not {end}."
                ) from None
        if not np.allclose(plane.T @ plane, np.eye(2), 0, 3e-3):
            raise pf.InputError("The steered view is not orthonormal.")
        return plane

    def rows(self, identities: list[object]) -> pf.Array:
        """The rows of those among `identities` that are here."""
        if not identities:
            return np.zeros(0, np.uint32)
        found = self.identities.get_indexer(pd.Index(identities))
        return found[found >= 0].astype(np.uint32)


def build(data: xr.Dataset, path: xr.Dataset, colouring: Colouring, facet: str) -> Scene:
    numbers = pf.matrix(data)
    components = [str(name) for name in numbers[numbers.dims[1]].values]
    bases = _checked_bases(path, components)[:, :, :2]
    centred = numbers.values - numbers.values.mean(axis=0, dtype=float)
    radii = np.sqrt(np.einsum("ij,ij->i", centred, centred))
    unit = float(radii.max()) or 1.0
    points = (centred / unit).astype(np.float32)
    if bases.shape[2] == 1:
        points = np.column_stack([points, _strip_heights(colouring)])
        bases = np.pad(bases, ((0, 0), (0, 1), (0, 1)))
        bases[:, -1, 1] = 1
    codes, facets = np.zeros(len(points)), list[str]()
    if facet != NOTHING:
        codes, facets = theme.groups_of(data[facet].values)
    return Scene(
        identities=data.indexes["point"],
        components=components,
        points=points,
        bases=bases,
        path_axes=path.sizes["axis"],
        observable=str(path.attrs.get("observable", "")),
        r_squared=float(path.attrs.get("r_squared", 0)),
        median_radius=float(np.median(radii)) / unit,
        colouring=colouring,
        facet_codes=codes.astype(np.uint8),
        facets=[name or "(none)" for name in facets],
        facet_names=readable(data, facet, facets),
    )


def _checked_bases(path: xr.Dataset, components: list[str]) -> pf.Array:
    bases = pf.check(path, "tour")["basis"].values.astype(float)
    frames, size, axes = bases.shape
    if frames == 0 or axes == 0:
        raise pf.InputError("The path has no frames.")
    if size != len(components):
        raise pf.InputError(f"The path has {size} components, but the data {len(components)}.")
    if "component" in path.coords:
        for ours, theirs in zip(components, map(str, path["component"].values), strict=True):
            if ours != theirs:
                raise pf.InputError(
                    f"The path was made for other data: it has {theirs!r} in place of {ours!r}."
                )
    sound = np.isclose(bases.mT @ bases, np.eye(axes), atol=1e-4).all(axis=(1, 2))
    if not sound.all():
        raise pf.InputError(f"Frame {sound.argmin()} of the path is not orthonormal.")
    return bases


def _strip_heights(colouring: Colouring) -> pf.Array:
    """One strip for each group, from the top down, filled evenly by golden-ratio steps."""
    jitter = np.arange(len(colouring.codes)) * 0.6180339887 % 1
    strip = colouring.codes if colouring.groups else 0
    down = (strip + 0.15 + 0.7 * jitter) / (len(colouring.groups) or 1)
    return (0.9 - 1.8 * down).astype(np.float32)

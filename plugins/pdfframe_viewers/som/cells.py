"""What the cells of a map hold, be it a fit's or the `som` reducer's."""

import numpy as np
import xarray as xr

import pdfframe as pf

from ..charts.chart import GREY, Axis, Chart, Key, Lines
from ..charts.labels import flavour_label, number, shortened
from ..charts.theme import BLUE
from .run import at_input_scale, flavours_of

_GLUON_DIVISOR = 10


def feature_names(data: xr.Dataset) -> list[str]:
    """All that cells can be coloured by."""
    if "code" in data:
        return ["u-matrix", "hits", *_variables(data["code"])]
    return ["chi2", "u-matrix", "hits", *flavours_of(data), *_variables(data["map_parameters"])]


def _variables(vectors: xr.DataArray) -> list[str]:
    return vectors[vectors.dims[-1]].values.astype(str).tolist()


def _vectors(cells: xr.Dataset) -> xr.DataArray:
    return cells["code" if "code" in cells else "map_parameters"]


def feature(cells: xr.Dataset, name: str, x: float) -> tuple[str, pf.Array]:
    """The label of a feature, and its value (row, column). A PDF is taken at the nearest x."""
    prefix = "" if "code" in cells else "map_"
    if name == "u-matrix":
        return "distance to neighbours (U-matrix)", cells[f"{prefix}u_matrix"].values
    if name == "hits":
        return "candidates" if prefix else "points", cells[f"{prefix}hits"].values.astype(float)
    if name == "chi2" and prefix:
        return "χ², priors included", cells["map_chi2"].values
    if name in flavours_of(cells):
        xf = cells["map_xf"].sel(map_flavour=name).sel(map_x=x, method="nearest")
        return f"x {flavour_label(name)} at x = {float(xf['map_x']):.2g}", xf.values.astype(float)
    vectors = _vectors(cells)
    return name, vectors.values[..., _variables(vectors).index(name)]


def content(data: xr.Dataset, cells: xr.Dataset, row: int, column: int, link: pf.Link) -> Chart:
    """One cell's PDFs over those of all cells; or else its parameters, or its code."""
    hits = int(feature(cells, "hits", 0)[1][row, column])
    note = f"Row {row}, column {column}: "
    if "code" in cells:
        note += f"{hits:,} points"
    else:
        chi2 = cells["map_chi2"].values[row, column]
        note += f"χ² = {chi2:,.1f}" + f", the best of {hits}" * (hits > 1) if hits else "empty"
    if "map_xf" not in cells:
        return _vector_chart(_vectors(cells), row, column, note)
    x, flavours = cells["map_x"].values, flavours_of(cells)
    labels, gluon = [flavour_label(name) for name in flavours], flavours.index("g")
    xf = cells["map_xf"].values.copy()
    xf[:, :, gluon] /= _GLUON_DIVISOR
    colours = list(link.colours_for("flavour", labels).values())
    labels[gluon] += f" / {number(_GLUON_DIVISOR)}"
    return Chart(
        Axis("x", (float(x[0]), 1.0), log=True),
        Axis.around("x f(x, Q₀)", 0, np.nanquantile(xf, [0.1, 0.9], axis=(0, 1)), xf[row, column]),
        [_background(x, xf), Lines([(x, curve) for curve in xf[row, column]], colours, 2)],
        [*map(Key, labels, colours, ["solid"] * len(labels)), Key("all cells", GREY, "solid")],
        [f"{note}. {at_input_scale(data)}"],
    )


def _vector_chart(vectors: xr.DataArray, row: int, column: int, note: str) -> Chart:
    names, values = _variables(vectors), vectors.values
    places = np.arange(len(names), dtype=float)
    ticks = {at: shortened(names[int(at)], 9) for at in places[:: -(-len(names) // 7)].tolist()}
    return Chart(
        Axis(str(vectors.dims[-1]).replace("_", " "), (-0.5, len(names) - 0.5), ticks=ticks),
        Axis.around("value", values),
        [_background(places, values), Lines([(places, values[row, column])], BLUE, 2)],
        [Key("this cell", BLUE, "solid"), Key("all cells", GREY, "solid")],
        [note],
    )


def _background(x: pf.Array, values: pf.Array) -> Lines:
    """All curves as one broken line, which is far cheaper to send and draw than many."""
    rows = np.pad(values.reshape(-1, len(x)), ((0, 0), (0, 1)), constant_values=np.nan)
    return Lines([(np.tile(np.r_[x, np.nan], len(rows)), rows.ravel())], GREY, 0.3, tips=None)

"""The results of Lagrange scans: χ² against an observable, and bands over x."""

from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from ..charts.bands import meaning
from ..charts.base import ChartViewer
from ..charts.chart import GREY, INK, Areas, Axis, Boxes, Chart, Dots, Key, Lines, Segments, band
from ..charts.facets import Facets
from ..charts.labels import flavour_label, number
from ..charts.theme import BLUE, ORANGE

#: A fall in χ² from the fit to the centre of the scan that a reader should know of.
_NOTABLE_FALL = 0.5


def _centre_notes(scan: xr.Dataset) -> list[str]:
    fall = float(scan["fit_chi2"] - scan["least_chi2"])
    return [f"Centred on a minimum {fall:.1f} below the fit's χ²"] if fall > _NOTABLE_FALL else []


def with_errors(central: float, minus: float, plus: float) -> str:
    """A value and its two errors, rounded to two digits of the smaller; "?" for one not found."""
    sizes = [error for error in (minus, plus) if error > 0]
    decimals = max(1 - int(np.floor(np.log10(min(sizes)))), 0) if sizes else 4
    texts = [f"{part:.{decimals}f}".replace("nan", "?") for part in (central, plus, minus)]
    return "{} +{} −{}".format(*texts).replace("-", "−")


class LagrangeScan(ChartViewer):
    """Δχ² along a scan, in total and for each experiment, with the range within the tolerance."""

    key = "lagrange"
    kinds = ("analysis",)
    section, title, order = "Errors", "Lagrange scan", 10

    experiments = param.Boolean(True, doc="Show the share of each experiment, and of the priors.")

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return super().accepts(data) and "experiment_delta_chi2" in data

    def chart(self) -> Chart:
        scan = self.data
        value, total = scan["value"].values, scan["delta_chi2"].values
        central, minus, plus = (float(scan[name]) for name in ("central", "minus", "plus"))
        names = scan["experiment"].values.tolist() if self.experiments else []
        colours = self.link.colours_for("experiment", names)
        shares = [scan["experiment_delta_chi2"].sel(experiment=name).values for name in names]
        keys = [Key(name, colours[name], "solid") for name in names]
        if names and np.nanmax(abs(scan["prior_delta_chi2"].values)) > 1e-6:
            shares, keys = (
                [*shares, scan["prior_delta_chi2"].values],
                [*keys, Key("priors", GREY, "solid")],
            )
        if len(keys) == 1:
            shares, keys = [], []
        x = Axis.around(scan.attrs["observable"], value, central - minus, central + plus)
        y = Axis.around("Δχ²", total, *shares)
        layers: list[Any] = [Segments(x.limits[0], 0, x.limits[1], 0, GREY)]
        legend = [Key("total", INK, "solid"), Key("constrained fits", INK), *keys]
        if np.isfinite(minus + plus):
            layers.append(
                Boxes(central - minus, y.limits[0], central + plus, y.limits[1], GREY, 0.15)
            )
            legend.append(Key("within the tolerance", GREY, "shade"))
        if keys:
            layers.append(
                Lines(
                    [(value, share) for share in shares],
                    [k.colour for k in keys],
                    1.3,
                    tips={"share of": [k.label for k in keys]},
                )
            )
        found = np.isfinite(value)
        tips = {"value": value[found], "Δχ²": total[found], "λ": scan["multiplier"].values[found]}
        layers += [
            Lines([(value, total)], INK, 2.2, tips=None),
            Dots(value[found], total[found], tips=tips),
        ]
        notes = [f"{with_errors(central, minus, plus)} ({_meaning(scan)})", *_centre_notes(scan)]
        return Chart(x, y, layers, legend, notes)


def _meaning(result: xr.Dataset) -> str:
    return meaning(result, result.attrs["confidence_level"])


class LagrangeBands(ChartViewer):
    """Bands from Lagrange scans, beside the fit's own band."""

    key = "lagrange-band"
    kinds = ("analysis",)
    section, title, order, wide = "Errors", "Lagrange bands", 20, True

    ratio = param.Boolean(True, doc="Divide by the central value.")
    spread = param.Number(
        None, bounds=(1e-4, 10), label="Range around 1", doc="Half the height; automatic if empty."
    )

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return super().accepts(data) and {"low", "high", "fit_central"} <= set(data.data_vars)

    def chart(self) -> Chart:
        result, x = self.data, self.data["x"].values
        unit = result["central"].values if self.ratio else 1.0
        names = ["central", "low", "high", "fit_central", "fit_low", "fit_high"]
        curves = {name: result[name].values / unit for name in names if name in result}
        titles = [flavour_label(name) for name in result["flavour"].values]
        facets = self._facets(
            titles, Axis("x", (x[0], 1.0), log=True), np.array([*curves.values()])
        )
        panel = np.arange(len(titles))[:, None]
        across = facets.across(panel, x)
        up = {name: facets.up(panel, values) for name, values in curves.items()}
        method = {"multiplier": "Lagrange scans", "shifted-data": "shifted data"}[
            result.attrs["method"]
        ]
        layers: list[Any] = []
        legend = [Key(method, ORANGE), Key("fit", BLUE, "dashed")]
        notes = [f"Q = {number(result.attrs['q'])} GeV. From {method}: {_meaning(result)}"]
        if "fit_low" in up:
            layers.append(Areas(list(map(band, across, up["fit_low"], up["fit_high"])), BLUE, 0.25))
            legend.append(Key("the fit's own band", BLUE, "shade"))
            notes.append(f"The fit's own band: {result.attrs['fit_tolerance']}")
        # Lines break where a limit was not found; an area would bridge the gap.
        edges = [path for name in ("low", "high") for path in zip(across, up[name], strict=True)]
        limits = np.array([curves["low"], curves["high"]])
        shown = np.isfinite(across + facets.up(panel, limits, clip=False))
        places = np.array([across, across])[shown], np.array([up["low"], up["high"]])[shown]
        tips = {"x": np.broadcast_to(x, limits.shape)[shown], "limit": limits[shown]}
        layers += [
            Lines(list(zip(across, up["fit_central"], strict=True)), BLUE, 1.2, "dashed"),
            Lines(edges, ORANGE),
            Dots(*places, ORANGE, 4, tips=tips),
        ]
        if "captured" in result:
            least = float(result["captured"].min())
            notes.append(f"At a fixed Δχ², shifted data show as little as {least:.0%} of the error")
        return facets.chart(
            layers, legend, notes + _centre_notes(result), max(265 // len(facets.ys), 150)
        )

    def _facets(self, titles: list[str], x: Axis, curves: pf.Array) -> Facets:
        """Ratios share an axis. Values need one each, so they go one above another."""
        if not self.ratio:
            label = "x f(x, Q)" if not any("/" in t or t[0] == "F" for t in titles) else "value"
            ys = [Axis.around(label, 0, own, pad=0.12) for own in curves.swapaxes(0, 1)]
            return self.facets(titles, 1, x, ys)
        away = np.nanmax(abs(curves - 1), axis=0)
        spread = self.spread or float(np.clip(min(3 * np.median(away), 1.2 * away.max()), 1e-3, 1))
        if not self.spread:  # the fit's curve is the one being compared
            spread = max(spread, min(1.05 * np.nanmax(abs(curves[3] - 1)), 1))
        rows = -(-len(titles) // 4)
        y = Axis("ratio to the central value", (1 - spread, 1 + spread))
        return self.facets(titles, -(-len(titles) // rows), x, [y] * rows)

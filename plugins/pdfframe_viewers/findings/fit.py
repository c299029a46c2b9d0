"""Groups in tension, sources that are pulled, and points that stand out."""

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from ..analyses import is_analysis
from ..charts.base import ChartViewer
from ..charts.chart import GREY, Axis, Chart, Key, Lines, Segments
from ..charts.labels import flavour_label
from .ranked import Findings, RankedViewer


def _group_names(tension: xr.Dataset) -> list[str]:
    by = tension.attrs["by"]
    if by == "dataset" and "title" in tension:
        first = np.unique(tension["group_of_point"], return_index=True)[1]
        return [
            title or name
            for title, name in zip(tension["title"].values[first], tension[by].values, strict=True)
        ]
    return [
        name if isinstance(name, str) else f"{by} = {name:g}"
        for name in tension[by].values.tolist()
    ]


class Tensions(RankedViewer):
    """Groups of points in the order of their distance from the prediction of all the rest."""

    key = "tension"
    kinds = ("analysis",)
    section, title, order = "Findings", "Tension", 10

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return is_analysis(data, "tension")

    def findings(self) -> Findings:
        values = self.data["significance"].values
        tips = {"points": self.data["points"].values, "χ²": self.data["chi2"].values}
        notes = ["Distance from the prediction of a fit to all other points"]
        return Findings("significance (σ)", _group_names(self.data), values, values, 3, notes, tips)

    def points_of(self, number: int) -> pf.Array:
        return self.data["point"].values[self.data["group_of_point"].values == number]


class Shifts(ChartViewer):
    """How far a PDF moves without each of the groups that move it most."""

    key = "tension-shifts"
    kinds = ("analysis",)
    section, title, order = "Findings", "PDFs without each group", 11

    flavour = param.Selector(doc="The PDF to show.")
    count = param.Integer(6, bounds=(1, 20), doc="How many groups to show.")

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return is_analysis(data, "tension") and "shift" in data

    @classmethod
    def choices(cls, data: xr.Dataset) -> dict[str, list[str]]:
        return {"flavour": data["flavour"].values.tolist()}

    def chart(self) -> Chart:
        shift, x = self.data["shift"].sel(flavour=self.flavour), self.data["pdf_x"].values
        order = np.argsort(-np.nan_to_num(abs(shift.values).max(axis=1)))[: self.count]
        names = np.array(_group_names(self.data))[order].tolist()
        colours = self.link.colours_for("tension", names)
        curves = Lines(
            [(x, row) for row in shift.values[order]],
            list(colours.values()),
            tips={"without": names},
        )
        label = f"shift of {flavour_label(self.flavour)} / its error"
        axes = (
            Axis.around("x", x, log=True, pad=0),
            Axis.around(label, shift.values[order], [-1, 1]),
        )
        keys = [Key(f"without {name}", colour, "solid") for name, colour in colours.items()]
        return Chart(
            *axes,
            [Segments(x[0], 0, x[-1], 0, GREY), curves],
            keys,
            [f"Q = {shift.attrs['q']:g} GeV"],
        )


class NuisancePulls(RankedViewer):
    """The correlated sources that the fit shifts furthest."""

    key = "nuisances"
    kinds = ("fit",)
    section, title, order = "Findings", "Nuisance pulls", 30

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return super().accepts(data) and data.sizes["source"] > 0 and "nuisance" in data

    def findings(self) -> Findings:
        data, pulls = self.data, self.data["nuisance"].values
        titles = dict(
            zip(data["dataset"].values, data.get("title", data["dataset"]).values, strict=True)
        )
        parts = (str(name).partition(":") for name in data["source"].values)
        names = [
            f"{titles.get(owner) or owner}{colon and ': '}{own}" for owner, colon, own in parts
        ]
        notes = [f"{len(pulls):,} sources, r.m.s. {np.sqrt((pulls**2).mean()):.2f}"]
        return Findings("nuisance parameter (σ)", names, pulls, abs(pulls), 2.5, notes)

    def points_of(self, number: int) -> pf.Array:
        return self.data["point"].values[self.data["correlated"].values[:, number] != 0]


class Outliers(RankedViewer):
    """The points that lie furthest from what the others predict."""

    key = "outlying-points"
    kinds = ("analysis",)
    section, title, order = "Findings", "Outlying points", 20

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return is_analysis(data, "influence")

    def names(self) -> list[str]:
        """Each point's dataset with its x and Q², or else with its row."""
        data, blank = self.data.coords, np.full(self.data.sizes["point"], np.nan)
        x, q2 = (data[name].values if name in data else blank for name in ("x", "q2"))
        parts = [str(point).rpartition(":") for point in data["point"].values]
        titles = data["title"].values if "title" in data else [""] * len(parts)
        return [
            f"{title or owner} " + (f"({x:.3g}, {q2:.4g})" if q2 > 0 else f"#{row}")
            for title, (owner, _, row), x, q2 in zip(titles, parts, x, q2, strict=True)
        ]

    def _notes(self) -> list[str]:
        return ["In brackets: x and Q² in GeV²"] * ("q2" in self.data.coords)

    def findings(self) -> Findings:
        pulls = self.data["pull"].values
        count, beyond = len(pulls), (abs(pulls) > 3).sum()
        notes = [f"{beyond} of {count:,} points lie beyond 3σ, where {0.0027 * count:.1f} should"]
        notes += self._notes()
        return Findings(
            "(theory − data) / error, without the point", self.names(), pulls, abs(pulls), 3, notes
        )

    def points_of(self, number: int) -> pf.Array:
        return self.data["point"].values[[number]]


class Influential(Outliers):
    """The points without which the fit would move furthest."""

    key = "influential-points"
    title, order = "Influential points", 21

    def findings(self) -> Findings:
        moves, tips = (
            self.data["influence"].values,
            {n: self.data[n].values for n in ("pull", "leverage")},
        )
        return Findings(
            "move of the fit (σ at Δχ² = 1)", self.names(), moves, moves, 1, self._notes(), tips
        )

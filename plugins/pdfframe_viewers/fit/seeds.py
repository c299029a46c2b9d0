"""How the χ² of a random fitter scatters over seeds, and how it falls."""

from typing import Any

import numpy as np
import xarray as xr

from ..charts.base import ChartViewer
from ..charts.chart import GREY, INK, Axis, Chart, Dots, Key, Lines, Segments
from ..charts.labels import shortened


class SeedsViewer(ChartViewer):
    """What both views of repeated fits share."""

    kinds = ("analysis",)
    section = "Errors"

    @classmethod
    def accepts(cls, data: xr.Dataset) -> bool:
        return super().accepts(data) and "history" in data and "seed" in data["history"].dims

    def colours(self) -> dict[str, str]:
        return self.link.colours_for(self.data.attrs["vary"], self.data["value"].values.tolist())


class Seeds(SeedsViewer):
    """χ² per point of each seed's fit, for each value of the option that was varied."""

    key = "seeds"
    title, order = "χ² over seeds", 40

    def chart(self) -> Chart:
        runs, colours = self.data, self.colours()
        ratio, good = runs["chi2"].values / runs.attrs["points"], runs["converged"].values
        column, seed = np.indices(ratio.shape)
        place = column + 0.4 * ((seed + 0.5) / ratio.shape[1] - 0.5)
        colour = np.array(list(colours.values()))[column]
        middle, columns = np.median(ratio, axis=1), column[:, 0]
        layers: list[Any] = [Segments(columns - 0.3, middle, columns + 0.3, middle, INK, 1.5)]
        legend = [Key("median of all runs", INK, "solid")]
        for kept, key in (
            (good, Key("converged", GREY)),
            (~good, Key("not converged", GREY, "ring")),
        ):
            if kept.any():
                tips = {"seed": runs["seed"].values[seed[kept]], "χ²": runs["chi2"].values[kept]}
                look: dict[str, Any] = {"hollow": key.mark == "ring", "tips": tips}
                layers.append(Dots(place[kept], ratio[kept], colour[kept].tolist(), 8, **look))
                legend.append(key)
        ticks = {float(at): shortened(name, 20) for at, name in enumerate(colours)}
        x = Axis(runs.attrs["vary"], (-0.6, len(ticks) - 0.4), ticks=ticks, grid=False)
        note = f"{runs.attrs['fitter']}, {ratio.shape[1]} seeds, N = {runs.attrs['points']:,}"
        return Chart(x, Axis.around("χ²/N", ratio, pad=0.1), layers, legend, [note])


class SeedHistories(SeedsViewer):
    """χ² per point against the iteration, for each seed and each value of the option."""

    key = "seed-histories"
    title, order = "χ² by iteration, over seeds", 41

    def chart(self) -> Chart:
        runs, colours = self.data, self.colours()
        ratio = runs["history"].values / runs.attrs["points"]
        steps = np.arange(ratio.shape[-1])
        paths = [(steps, history) for value in ratio for history in value]
        lines = Lines(paths, np.repeat(list(colours.values()), ratio.shape[1]).tolist(), 1.0)
        lines.tips = {"seed": np.tile(runs["seed"].values, len(ratio)).tolist()}
        prefix = f"{runs.attrs['vary']} = " if runs.attrs["vary"] else ""
        legend = [Key(prefix + name, colour, "solid") for name, colour in colours.items()]
        # The first iterations lie so high that they would flatten all the rest.
        top = np.nanmin(ratio) * 3
        y = Axis.around("χ²/N, priors included", np.minimum(ratio, top), np.nanmin(ratio, axis=-1))
        return Chart(Axis.around("iteration", steps, pad=0), y, [lines], legend)

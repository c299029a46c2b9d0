"""A result in a few lines of text."""

from collections.abc import Sequence

import numpy as np
import xarray as xr

from ..framework.kinds import check
from .result import CONVERGED, chi2_by


def headline(result: xr.Dataset) -> str:
    """The one line that says most about a dataset."""
    if check(result).attrs["kind"] != "fit":
        sizes = ", ".join(f"{name}: {size:,}" for name, size in result.sizes.items())
        return f"{result.attrs.get('analysis') or result.attrs['kind']} ({sizes})"
    chi2, points = float(result["chi2"]), result.sizes["point"]
    status = result.attrs.get("status", CONVERGED)
    fitted = "alphas" in result.indexes.get("parameter", ()) and "alphas_mz" in result.attrs
    coupling = f", α_s(MZ) = {result.attrs['alphas_mz']:.4f}" if fitted else ""
    warning = "" if status == CONVERGED else f"; NOT A GOOD FIT, {status}"
    return f"χ² = {chi2:.1f} for {points:,} points, χ²/N = {chi2 / points:.3f}{coupling}{warning}"


def summary(result: xr.Dataset) -> str:
    """For a fit: its χ² by experiment, its settings and its parameters."""
    lines, attrs = [headline(result)], result.attrs
    if attrs["kind"] != "fit":
        return lines[0]
    words = {
        "fitter": "fitter {}",
        "shape": "shape {}",
        "theory": "theory {}",
        "order": "order {}",
        "scheme": "scheme {}",
        "alphas_mz": "α_s(MZ) = {:.4f}",
        "covariance": "covariance {}",
    }
    lines.append(", ".join(text.format(attrs[key]) for key, text in words.items() if key in attrs))
    if float(result.get("penalty", 0)):
        lines.append(f"The priors add {float(result['penalty']):.1f}, which χ² leaves out.")
    by = "experiment" if len(np.unique(result["experiment"])) > 1 else "dataset"
    table = chi2_by(result.isel(member=[0]), by).isel(member=0)
    groups = zip(*(table[name].values.tolist() for name in (by, "points", "chi2")), strict=True)
    rows = [(name, f"{n}", f"{chi2:.1f}", f"{chi2 / n:.3f}") for name, n, chi2 in groups]
    lines += ["", *_aligned([(by, "points", "χ²", "χ²/N"), *rows])]
    if "parameters" in result:
        lines += ["", *_parameters(result)]
    return "\n".join(lines)


def _parameters(fit: xr.Dataset) -> list[str]:
    errors = fit["parameter_error"].values if "parameter_error" in fit else None
    rows = [("parameter", "value", "" if errors is None else "error")]
    for number, name in enumerate(fit["parameter"].values):
        error = "" if errors is None else f"{errors[number]:.3g}"
        varied = fit["varied"].values[number]
        rows.append((name, f"{fit['parameters'].values[number]:.6g}", error if varied else "fixed"))
    if errors is None:
        return _aligned(rows)
    level = f"Errors at {fit.attrs['confidence_level']:.3g}%: {fit.attrs['tolerance']}."
    return [*_aligned(rows), level]


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return [
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]).rstrip()
        for name, *cells in rows
    ]

"""x, Q² and y from a table's columns, checked against each other by Q² = x y (s − M²)."""

import numpy as np

import pdfframe as pf

from ..sheets.sheet import Sheet
from .spellings import meaning

ENERGIES = ("sqrt_s", "s", "beam_energy")
UNITS = {
    **dict.fromkeys(("q2", "s"), ("gev2", "gev2/c2", "gev/c2")),
    **dict.fromkeys(("q", "sqrt_s", "beam_energy"), ("gev", "gev/c")),
    **dict.fromkeys(("x", "y"), ("1", "-")),
}
_HINT = "Is Q given for Q², or Q² for Q?"


def kinematics(
    sheet: Sheet, headers: dict[str, str], energies: dict[str, float]
) -> dict[str, pf.Array]:
    """`headers` names the column of each role; `energies` holds those given as options."""
    found = {}
    for role in (role for role in UNITS if role in headers):
        header, unit = headers[role], meaning(headers[role]).unit
        if unit and unit not in UNITS[role]:
            raise pf.InputError(
                f"{sheet.origin}: the unit of column {header!r} is not that of {role}. Q and "
                "energies are in GeV, Q² and s in GeV², and x and y have no unit."
            )
        found[role] = sheet.numbers(header, optional=role == "y" or role in ENERGIES)
    for role in (role for role in ("q", "q2", *ENERGIES) if role in found):
        sheet.require(
            ~(found[role] <= 0),
            lambda row, role=role: f"{role} must be positive, but it is {found[role][row]:g}.",  # type: ignore[misc]
        )
    if "q" in found:
        squared = found.pop("q") ** 2
        q2 = found.setdefault("q2", squared)
        sheet.require(
            np.isclose(squared, q2, rtol=0.1),
            lambda row: f"Q² is {q2[row]:g}, but Q squared is {squared[row]:g}. {_HINT}",
        )
    given = [_s_above_mass(role, found.pop(role)) for role in ENERGIES if role in found]
    given += [_s_above_mass(role, np.full(len(sheet), e)) for role, e in energies.items()]
    if "x" in found and "q2" in found:
        x = found["x"]
        sheet.require(
            (x > 0) & (x <= 1), lambda row: f"x must lie in (0, 1], but it is {x[row]:g}."
        )
        for s in given:
            found["y"] = _inelasticity(sheet, found["q2"] / (x * s), found.get("y"))
        if "y" in found and not given:
            _check_implied_energy(sheet, x, found["q2"], found["y"])
    return found


def _s_above_mass(role: str, energy: pf.Array) -> pf.Array:
    if role == "beam_energy":
        return 2 * pf.PROTON_MASS * energy
    return (energy**2 if role == "sqrt_s" else energy) - pf.PROTON_MASS**2


def _inelasticity(sheet: Sheet, implied: pf.Array, y: pf.Array | None) -> pf.Array:
    y = implied if y is None else np.where(np.isnan(y), implied, y)
    # The margins allow for the rounding of published tables.
    sheet.require(
        ~(abs(y - implied) > 0.006 + 0.05 * y),
        lambda row: f"y is {y[row]:g}, but Q²/(x s) is {implied[row]:.3g}. {_HINT}",
    )
    sheet.require(
        ~((y > 1) | (y < 0)),
        lambda row: (
            f"Q²/(x s) gives y = {y[row]:.3g}, outside [0, 1]. {_HINT} A beam energy is for a "
            "target at rest; for a collider give sqrt_s."
        ),
    )
    return y


def _check_implied_energy(sheet: Sheet, x: pf.Array, q2: pf.Array, y: pf.Array) -> None:
    """With s unknown, the mix-up shows as an s that is constant only for another power of Q²."""
    known = y > 0
    if len(np.unique(q2[known])) < 3:
        return
    s = {power: q2[known] ** power / (x * y)[known] for power in (1, 2, 0.5)}
    spread = {power: values.max() / values.min() for power, values in s.items()}
    for power, mistake in (2, "Q is given where Q²"), (0.5, "Q² is given where Q"):
        if spread[power] < 1.03 and spread[1] > 1.2:
            row = int(np.flatnonzero(known)[s[1].argmax()])
            raise pf.InputError(
                f"{sheet.where(row)}: {mistake} is named. Q²/(x y) should be the same s in each "
                f"row; it is so, with √s = {s[power].mean() ** 0.5:.4g} GeV, only for that reading."
            )

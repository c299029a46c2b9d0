"""The cells of each point, from its variable's name, its qualifiers and its row."""

import re
from collections.abc import Collection

import pdfframe as pf

from ..sheets.cells import is_number
from ..tables.error_columns import parse_error
from ..tables.kinematics import ENERGIES, UNITS
from ..tables.spellings import VOCABULARY, fold, is_cross_section, squeeze
from . import notation
from .table import Bin, Row, Table, Variable

Cells = dict[str, str]

_NUMBER = re.compile(r"(\S+?)\s*(gev\S*)?\s*(\(bin=.*\))?", re.IGNORECASE)


def is_auxiliary(variable: Variable) -> bool:
    """Whether a dependent variable only tells more about the rows, as y or R does."""
    plain = not variable.has_errors and not notation.observable(variable.name)
    return plain or notation.is_r(variable.name) or bool(notation.kinematic(variable.name)[0])


def measures(table: Table, variable: Variable) -> Cells:
    """The observable, target, lepton and process, as far as the table says."""
    said = notation.observable(variable.name) or {}
    facts = variable.qualifiers + [b for row in variable.rows for b in row.bins]
    texts = {fact.value for fact in facts if notation.is_reaction(fact.name)} or table.reactions
    reactions = [notation.reaction(text) for text in texts]
    for text, parts in zip(texts, reactions, strict=True):
        if parts is None:
            raise pf.InputError(
                f"{table.origin}: the reaction {text!r} is not inclusive DIS of a charged lepton."
            )

    def part(key: str) -> str:
        found = {parts[key] for parts in reactions if parts} - {""}
        if key in said and found and said[key] not in found:
            raise pf.InputError(f"{table.origin}: {variable.name} does not suit {sorted(texts)}.")
        if key not in said and len(found) > 1 and key not in ("charge", "beam"):
            raise pf.InputError(
                f"{table.origin}: {variable.name} has the reactions {sorted(texts)}."
            )
        return said.get(key) or (found.pop() if len(found) == 1 else "")

    observable, target, process = said.get("observable", ""), part("target"), part("process")
    observable += "" if observable.endswith(part("flavour")) else part("flavour")
    if target and target not in VOCABULARY["target"]:
        raise pf.InputError(
            f"{table.origin}: the target {target} is not a proton, neutron or deuteron."
        )
    if observable.startswith("F") and process == "NC":
        process = "EM"
    r = said.get("r") or next((q.value for q in variable.qualifiers if notation.is_r(q.name)), "")
    # With R = 0, FL is not taken out of the cross section, so this "F2" is the reduced one.
    zero = re.fullmatch(r"0[0.,]*", r) if r else notation.says_r_is_zero(table.description)
    if observable == "F2" and zero:
        observable, process = "sigma_r", process or "EM"
    lepton = part("beam") and part("beam") + part("charge")
    return {"observable": observable, "target": target, "lepton": lepton, "process": process}


def points(table: Table, variable: Variable, accepted: Collection[str]) -> list[tuple[Row, Cells]]:
    """The rows that have a value. `accepted` names the qualifiers that the user vouches for."""
    constants = measures(table, variable) | {"label:table": table.name}
    constants["units"] = notation.name_and_unit(variable.name)[1]
    others = [
        other
        for other in table.variables
        if is_auxiliary(other)
        and len(other.rows) == len(variable.rows)
        and set(other.qualifiers) <= set(variable.qualifiers)
    ]
    for name, *_ in variable.qualifiers:
        known = notation.is_reaction(name) or notation.kinematic(name)[0] or notation.is_r(name)
        if not (
            known
            or notation.is_harmless(name)
            or _is_polarisation(name)
            or name.casefold() in accepted
        ):
            raise pf.InputError(
                f"{table.origin}: the qualifier {name!r} may change what {variable.name} means. "
                f"If it does not, keep it with labels=[{name!r}]."
            )
    crossing = is_cross_section(constants["observable"] or "sigma")
    recast = crossing and notation.is_called_f2(variable.name)
    found = []
    for number, row in enumerate(variable.rows):
        if row.filled:
            row.place += " (F2 for R = 0, which is a reduced cross section)" * recast
            facts = [Bin(other.name, other.rows[number].value) for other in others]
            cells = _cells(facts + row.bins + variable.qualifiers, crossing, row.place)
            found.append((row, constants | cells | {"value": row.value}))
    return found


def _is_polarisation(name: str) -> bool:
    return re.search(r"pol(?!e)|^p_?e\b", fold(name)) is not None


def _cells(facts: list[Bin], crossing: bool, place: str) -> Cells:
    cells: Cells = {}
    ranges = {}
    for name, value, low, high in sorted(facts, key=lambda f: not notation.kinematic(f.name)[1]):
        role, unit = notation.kinematic(name)[0], squeeze(notation.name_and_unit(name)[1])
        number = _NUMBER.fullmatch(value)
        if _is_polarisation(name) and not re.fullmatch(
            r"[-+]?0[0.,]*\s*%?|unpol\w*", value.lower()
        ):
            raise pf.InputError(f"{place}: {name} is {value}; polarised beams cannot be predicted.")
        if role and unit and unit not in UNITS[role]:
            raise pf.InputError(f"{place}: the unit of {name!r} is not that of {role}.")
        if role and role not in cells and number and is_number(number[1]):
            cells[role] = number[1]
        elif value and not notation.is_reaction(name):
            may_be_error = parse_error(name) or re.search(
                r"(^|\W)(delta|err|unc)|^[δΔ]", name, re.I
            )
            cells[name if may_be_error else f"label:{name}"] = value
        if role and role not in cells:
            edges = (low or high) and not value
            ranges[role] = f"{name} {'has bin edges but no value' if edges else f'is {value!r}'}"
        if low or high:
            cells |= {f"label:{name} LOW": low, f"label:{name} HIGH": high}
    if vague := ranges.keys() & {"x", "q2", "q"} - cells.keys():
        raise pf.InputError(f"{place}: {ranges[min(vague)]}, and theories predict points.")
    # Beside several energies, one is only nominal. Structure functions need none.
    if not crossing or "y" in cells or ranges.keys() & set(ENERGIES):
        cells |= {f"label:nominal {role}": cells.pop(role) for role in ENERGIES if role in cells}
    elif "sqrt_s" in cells and "beam_energy" in cells:
        cells["label:nominal beam_energy"] = cells.pop("beam_energy")
    return cells

"""Which of a record's tables and variables to read."""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import pdfframe as pf

from ..questions import ask
from ..tables.spellings import squeeze
from . import notation
from .points import is_auxiliary, measures
from .table import Table, Variable


class _Rival(NamedTuple):
    variable: Variable
    observable: str
    #: The R = σL/σT that its name says was assumed.
    r: str


def choose_tables(record: list[Table], names: list[object], path: Path) -> list[Table]:
    """Those with these names or numbers, or all."""
    known = {squeeze(table.name).removeprefix("table"): table for table in record}
    tables = []
    for name in names:
        if (key := squeeze(str(name)).removeprefix("table")) not in known:
            raise pf.InputError(f"{path}: {pf.unknown('table', name, [t.name for t in record])}")
        tables.append(known[key])
    return tables or record


def choose_variables(
    tables: list[Table], wanted: str | None, vouched: bool, path: Path
) -> list[tuple[Table, Variable]]:
    """`vouched` is whether the user says which observable a variable of unknown name is."""
    listed = [(table, variable) for table in tables for variable in table.variables]
    found = [pair for pair in listed if not is_auxiliary(pair[1])] or listed
    names = list(dict.fromkeys(variable.name for _, variable in found))
    for table in (table for table in tables if table not in dict(found)):
        bare = not any(v.has_errors or notation.is_r(v.name) for v in table.variables)
        if bare and re.search(r"uncertaint|\berrors?\b", table.description, re.IGNORECASE):
            raise pf.InputError(
                f"{table.origin}: {table.name} seems to list errors apart from their points, "
                "and these cannot be matched. To do without them, leave it out of tables=."
            )
    if wanted:
        spellings = {n: (squeeze(n), squeeze(notation.name_and_unit(n)[0])) for n in names}
        found = [pair for pair in found if squeeze(wanted) in spellings[pair[1].name]]
        if not found:
            raise pf.InputError(f"{path}: {pf.unknown('variable', wanted, names)}")
    unknown = [variable.name for _, variable in found if not notation.observable(variable.name)]
    if unknown and len({variable.name for _, variable in found}) > 1:
        raise _which(path, f"{unknown[0]!r} cannot be predicted", names)
    if unknown and not vouched:
        raise pf.InputError(
            f"{path}: the variable {unknown[0]!r} is not an observable that pdfframe knows. If it "
            "is one under another name, say which with observable=."
        )
    chosen = _without_rivals(found, path)
    return [pair for pair in found if pair[1] in chosen]


def _without_rivals(found: list[tuple[Table, Variable]], path: Path) -> set[Variable]:
    """Two observables of one reaction are mostly the same events, which must not count twice."""
    groups = defaultdict(list)
    for table, variable in found:
        said = measures(table, variable)
        flavour = re.findall("charm|bottom", said["observable"])
        r = (notation.observable(variable.name) or {}).get("r", "")
        key = said["target"], said["process"] == "CC", *flavour
        groups[key].append(_Rival(variable, said["observable"], r))
    chosen: set[Variable] = set()
    for group in groups.values():
        true = [rival for rival in group if rival.observable == "F2"]
        if true and all(notation.is_called_f2(rival.variable.name) for rival in group):
            group = true  # An "F2" extracted with R = 0 gives way.
        if len({(rival.observable, rival.r) for rival in group}) > 1:
            names = list(dict.fromkeys(rival.variable.name for rival in group))
            raise _which(path, "these may be the same events", names)
        chosen |= {rival.variable for rival in group}
    return chosen


def _which(path: Path, reason: str, names: list[str]) -> pf.InputError:
    return ask(
        f"{path}: {reason}. Choose one of {names} with variable=, or choose with tables=.",
        "Which quantity is to be read?",
        "variable",
        choices={"variable": names},
    )

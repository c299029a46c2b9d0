"""HEPData's tables of inclusive DIS, as its YAML data files or its CSV downloads."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from ..sheets.cells import to_number
from ..sheets.delimited import HEAD_LINES
from ..sheets.layout import find_separator, split
from ..sheets.sheet import Sheet, check_size
from ..tables.measurement_table import MeasurementBuilder
from ..tables.reactions import PHOTON_BY_DEFAULT
from ..tables.spellings import VOCABULARY, WITH_TARGET, fold, meaning, split_unit, squeeze
from ..text import first_lines, read_lines

_SIGNATURE = re.compile(r"""["']?(#: (table_doi|name|data_file):|(in)?dependent_variables\b)""")
_NOTE = re.compile('"?#:')
_REACTION = re.compile(r"(e|mu)\s*([+-]?)\s+(\w+)\s*-+>\s*(\w+)\s*[+-]?\s+x")
_QUALIFYING = ("x", "q2", "q", "y", "sqrt_s", "beam_energy")


@dataclass
class _Variable:
    """A dependent variable. A row is its place in the file and its cells by header."""

    name: str
    qualifiers: dict[str, str]
    rows: list[tuple[str, dict[str, str]]] = field(default_factory=list)


class HEPDataTable(MeasurementBuilder):
    """Inclusive DIS measurements from one HEPData table, in YAML or CSV."""

    key = "hepdata"
    named_systematics_correlate = False

    variable = param.String(None, doc="The dependent variable to read, if the table has several.")

    @classmethod
    def recognises(cls, path: Path) -> bool:
        text = path.suffix.lower() in (".csv", ".yaml", ".yml")
        return text and any(map(_SIGNATURE.match, first_lines(path)))

    def read(self, path: Path) -> xr.Dataset:
        variables = _from_csv(path) if path.suffix.lower() == ".csv" else _from_yaml(path)
        rows = []
        for variable in self._choose(variables, path):
            constants = _constants(variable, path)
            rows += [
                (at, constants | cells) for at, cells in variable.rows if cells["value"] != "-"
            ]
        if not rows:
            raise pf.InputError(f"{path} has no rows of data.")
        headers = list(dict.fromkeys(header for _, cells in rows for header in cells))
        check_size(path, len(rows), len(headers))
        # An error that a point does not list does not apply to it.
        absent = {header: "0" if header.endswith((" +", " -")) else "" for header in headers}
        columns = {
            header: np.array([cells.get(header) or absent[header] for _, cells in rows], object)
            for header in headers
        }
        for name in (h for h in headers if h.endswith(" LOW") and h[:-4] not in headers):
            if meaning(name[:-4]).role in ("x", "q2", "q"):
                raise pf.InputError(
                    f"{path}: {name[:-4]} has bin edges but no value, and theories predict points."
                )
        sheet = Sheet(str(path), path.stem, columns, lambda row: rows[row][0])
        sheet.rename({h: f"label:{h}" for h in headers if h.endswith((" LOW", " HIGH"))})
        return self.finish(sheet)

    def _choose(self, variables: list[_Variable], path: Path) -> list[_Variable]:
        """Variables of one name differ by their qualifiers; others may be the same events."""
        names = list(dict.fromkeys(variable.name for variable in variables))
        if self.variable is None and len(names) > 1:
            raise pf.InputError(f"{path}: choose one of {names} with variable=.")
        wanted = squeeze(self.variable or "")
        chosen = [
            variable
            for variable in variables
            if wanted in ("", squeeze(variable.name), squeeze(split_unit(variable.name)[0]))
        ]
        if variables and not chosen:
            raise pf.InputError(f"{path}: {pf.unknown('variable', self.variable, names)}")
        return chosen


def _constants(variable: _Variable, path: Path) -> dict[str, str]:
    """The columns that a variable's name and qualifiers stand for."""
    named = meaning(variable.name)
    cells = {"observable": named.observable, "units": named.unit}
    bare = WITH_TARGET.get(named.observable, (named.observable, ""))[0]
    observable = VOCABULARY["observable"].get(bare)
    for name, value in variable.qualifiers.items():
        word = squeeze(name)
        if word in ("re", "reaction"):
            match = _REACTION.fullmatch(fold(value).replace("^", ""))
            if match is None or not (match[4] == match[1] or match[4].startswith("nu")):
                raise pf.InputError(f"{path}: the reaction {value!r} is not inclusive DIS.")
            neutral = "" if observable in PHOTON_BY_DEFAULT else "NC"
            cells["process"] = neutral if match[4] == match[1] else "CC"
            cells["lepton"] = match[1] + match[2]
            cells["target"] = "" if observable == "F2d/F2p" else match[3]
        elif meaning(name).role in _QUALIFYING:
            number, _, unit = value.partition(" ")
            cells[name] = number if squeeze(unit).startswith("gev") else value
        elif "pol" in word and to_number(value, ".") != 0:
            raise pf.InputError(f"{path}: {name} is {value}; polarised beams cannot be predicted.")
        else:
            cells[f"label:{name}"] = value
    return cells


def _add_error(cells: dict[str, str], label: str, plus: str, minus: str) -> None:
    """Add the two sides of an error. A label that a point repeats gets a number."""
    name, count = label, 1
    while f"{name} +" in cells:
        count += 1
        name = f"{label} {count}"
    for side, size in ("+", plus), ("-", minus):
        cells[f"{name} {side}"] = "" if size in ("", "-") else size


def _from_yaml(path: Path) -> list[_Variable]:
    content = pf.read_yaml(path)
    try:
        variables = []
        for dependent in content["dependent_variables"]:
            qualifiers = {_title(q): str(q["value"]) for q in dependent.get("qualifiers") or []}
            variable = _Variable(_title(dependent["header"]), qualifiers)
            for independent in content["independent_variables"]:
                if len(independent["values"]) != len(dependent["values"]):
                    raise pf.InputError(
                        f"{path}: {_title(independent['header'])} has "
                        f"{len(independent['values'])} values, but {variable.name} has "
                        f"{len(dependent['values'])}. Is the file cut off?"
                    )
            for row, entry in enumerate(dependent["values"]):
                cells = _yaml_cells(entry, content["independent_variables"], row)
                variable.rows.append((f"{path}, value {row + 1} of {variable.name}", cells))
            variables.append(variable)
    except (KeyError, TypeError, AttributeError) as error:
        lacking = f"the field {error} is missing" if isinstance(error, KeyError) else error
        raise pf.InputError(f"{path} is cut off or not a HEPData table: {lacking}.") from None
    return variables


def _title(header: dict[str, Any]) -> str:
    return f"{header['name']} [{header['units']}]" if header.get("units") else str(header["name"])


def _yaml_cells(entry: dict[str, Any], independents: list[Any], row: int) -> dict[str, str]:
    cells = {"value": str(entry["value"])}
    for independent in independents:
        for key, suffix in ("value", ""), ("low", " LOW"), ("high", " HIGH"):
            if key in independent["values"][row]:
                cells[_title(independent["header"]) + suffix] = str(independent["values"][row][key])
    for error in entry.get("errors") or []:
        if "asymerror" in error:
            sides = error["asymerror"]["plus"], error["asymerror"]["minus"]
        else:
            sides = error["symerror"], error["symerror"]
        _add_error(cells, str(error.get("label") or "error"), *map(str, sides))
    return cells


def _from_csv(path: Path) -> list[_Variable]:
    """Each variable is a block: qualifiers after "#:", a header, and rows."""
    variables: list[_Variable] = []
    qualifiers: dict[str, str] = {}
    header: list[str] = []
    lines = read_lines(path)
    start = next((n for n, line in enumerate(lines) if _NOTE.match(line)), 0)
    body = [line for line in lines[start : start + HEAD_LINES] if not _NOTE.match(line)]
    separator = find_separator(body) or ","
    for number, line in enumerate(lines[start:], start + 1):
        place = f"{path}, line {number}"
        cells = [cell.strip("'") for cell in split(line, separator)]
        while len(cells) > max(len(header), 1) and not cells[-1]:
            cells.pop()
        if _NOTE.match(line):
            cells = cells if any(cells[1:]) else split(cells[0], ",")
            cells[0] = cells[0].removeprefix("#:").strip()
            if header:
                header, qualifiers = [], {}
            if any(cells[1:]) and not re.match(r"[\w ]+:", cells[0]):
                qualifiers[cells[0]] = ",".join(filter(None, cells[1:]))
        elif not any(cells if header else cells[1:]) or line.startswith("# "):
            continue
        elif not header or cells[0] == header[0]:
            header = cells
            sided = [n for n, name in enumerate(header) if name.endswith(" +")]
            value = (sided[0] if sided else len(header)) - 1
            if value < 0 or (len(header) - value) % 2 == 0:
                raise pf.InputError(
                    f"{place}: after the value, each error needs a + and a - column."
                )
            variables.append(_Variable(header[value], qualifiers))
        elif len(cells) != len(header):
            raise pf.InputError(
                f"{place}: the header has {len(header)} columns, but this row has {len(cells)}. "
                "Is the file cut off?"
            )
        else:
            row = {**dict(zip(header[:value], cells, strict=False)), "value": cells[value]}
            for n in range(value + 1, len(header), 2):
                _add_error(row, header[n].removesuffix(" +"), cells[n], cells[n + 1])
            variables[-1].rows.append((place, row))
    return variables

"""A HEPData table, from its YAML data file or its CSV download."""

import re
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, NamedTuple

import yaml

import pdfframe as pf

from ..sheets.delimited import HEAD_LINES
from ..sheets.layout import find_separator, split

MAX_VALUES = 2_000_000
_NOTE = re.compile(r'"?\s*#:')
_FIELD = re.compile(r"([\w ]+):(.*)")


class Bin(NamedTuple):
    """One row's value of an independent variable, or a qualifier."""

    name: str
    value: str
    low: str = ""
    high: str = ""


@dataclass(eq=False)
class Row:
    place: str
    bins: list[Bin]
    value: str
    #: The upper and lower side under each label.
    errors: dict[str, tuple[str, str]] = field(default_factory=dict)

    @property
    def filled(self) -> bool:
        return self.value not in ("", "-")

    def add_error(self, label: str, plus: str, minus: str) -> None:
        """A label that a point repeats gets a number."""
        name, count = label, 1
        while name in self.errors:
            count += 1
            name = f"{label} {count}"
        self.errors[name] = (
            "0" if plus in ("", "-") else plus,
            "0" if minus in ("", "-") else minus,
        )


@dataclass(eq=False)
class Variable:
    """A dependent variable."""

    name: str
    qualifiers: list[Bin]
    rows: list[Row] = field(default_factory=list)

    @property
    def has_errors(self) -> bool:
        return any(row.errors for row in self.rows)


@dataclass(eq=False)
class Table:
    origin: str
    name: str
    description: str = ""
    doi: str = ""
    reactions: list[str] = field(default_factory=list)
    variables: list[Variable] = field(default_factory=list)


def yaml_documents(text: str, origin: str) -> list[dict[str, Any]]:
    """The mappings in a YAML file, with every value as text."""
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        steps = (
            isinstance(event, yaml.CollectionStartEvent)
            - isinstance(event, yaml.CollectionEndEvent)
            for event in yaml.parse(text, loader)
        )
        if any(depth > 30 for depth in accumulate(steps)):
            raise pf.InputError(f"{origin} is nested more than 30 levels deep.")
        return [each for each in yaml.load_all(text, loader) if isinstance(each, dict)]
    except yaml.YAMLError as error:
        problem = " ".join(str(error).replace('in "<unicode string>", ', "at ").split())
        raise pf.InputError(f"{origin} is cut off or not YAML: {problem}") from None


def from_yaml(content: dict[str, Any], origin: str, name: str) -> Table:
    """`content` has the variables, and any fields of the table's entry in submission.yaml."""
    try:
        keywords = {word["name"]: word["values"] for word in content.get("keywords") or []}
        title, about, doi = (
            _text(content.get(k, "")) for k in ("name", "description", "table_doi")
        )
        reactions = [_text(reaction) for reaction in keywords.get("reactions", [])]
        table = Table(origin, title or name, about, doi, reactions)
        independents = content["independent_variables"] or []
        count = 0
        for dependent in content["dependent_variables"]:
            qualifiers = [
                Bin(_title(q), _text(q["value"])) for q in dependent.get("qualifiers") or []
            ]
            variable = Variable(_title(dependent["header"]), qualifiers)
            for independent in independents:
                if len(independent["values"]) != len(dependent["values"]):
                    raise pf.InputError(
                        f"{origin}: {_title(independent['header'])} has "
                        f"{len(independent['values'])} values, but {variable.name} has "
                        f"{len(dependent['values'])}. Is the file cut off?"
                    )
            for number, entry in enumerate(dependent["values"]):
                place = f"{origin}, value {number + 1} of {variable.name}"
                variable.rows.append(row := _yaml_row(place, entry, independents, number))
                # Aliases can make a small file stand for any number of values.
                count += 1 + len(row.bins) + len(row.errors) + len(qualifiers)
                if count > MAX_VALUES:
                    raise pf.InputError(f"{origin} is past the limit of {MAX_VALUES:,} values.")
            table.variables.append(variable)
    except (KeyError, TypeError, AttributeError) as error:
        lacking = f"the field {error} is missing" if isinstance(error, KeyError) else error
        raise pf.InputError(f"{origin} is cut off or not a HEPData table: {lacking}.") from None
    return table


def _text(value: Any) -> str:
    return str.strip(value)


def _title(header: dict[str, Any]) -> str:
    name, units = _text(header["name"]), _text(header.get("units", ""))
    return f"{name} [{units}]" if units else name


def _yaml_row(place: str, entry: dict[str, Any], independents: list[Any], number: int) -> Row:
    bins = [
        Bin(
            _title(each["header"]),
            *(_text(each["values"][number].get(k, "")) for k in Bin._fields[1:]),
        )
        for each in independents
    ]
    row = Row(place, bins, _text(entry["value"]))
    for error in entry.get("errors") or []:
        if "asymerror" in error:
            sides = error["asymerror"]["plus"], error["asymerror"]["minus"]
        else:
            sides = error["symerror"], error["symerror"]
        row.add_error(_text(error.get("label", "")) or "error", *map(_text, sides))
    return row


def from_csv(text: str, origin: str, name: str) -> Table:
    """Fields and qualifiers follow "#:". Each variable is a block with its own header."""
    lines = text.split("\n")
    start = next((n for n, line in enumerate(lines) if _NOTE.match(line)), 0)
    # A description may run over several lines.
    prose = next((n for n, line in enumerate(lines) if "#: data_file:" in line.lower()), start)
    body = [line for line in lines[prose : prose + HEAD_LINES] if not _NOTE.match(line)]
    separator = find_separator(body) or ","
    fields: dict[str, str] = {}
    variables: list[Variable] = []
    qualifiers: list[Bin] = []
    header: list[str] = []
    for number, line in enumerate(lines[start:], start + 1):
        place = f"{origin}, line {number}"
        cells = [cell.strip("'") for cell in split(line, separator)]
        while len(cells) > max(len(header), 1) and not cells[-1]:
            cells.pop()
        if _NOTE.match(line):
            cells = cells if any(cells[1:]) else split(cells[0], ",")
            first, rest = cells[0].removeprefix("#:").strip(), list(filter(None, cells[1:]))
            if header:
                header, qualifiers = [], []
            if match := _FIELD.fullmatch(first):
                fields[match[1].lower()] = ", ".join([match[2].strip(), *rest])
            elif rest:
                qualifiers.append(Bin(first, ",".join(rest)))
        elif number <= prose:
            fields["description"] = f"{fields.get('description', '')} {line}"
        elif not any(cells if header else cells[1:]) or line.startswith("# "):
            continue
        elif not header or cells[0] == header[0]:
            header = cells
            sided = [n for n, title in enumerate(header) if title.endswith(" +")]
            value = (sided[0] if sided else len(header)) - 1
            if value < 0 or (len(header) - value) % 2 == 0:
                raise pf.InputError(
                    f"{place}: after the value, each error needs a + and a - column."
                )
            variables.append(Variable(header[value], qualifiers))
        else:
            if len(cells) == len(header) + 1 == value + 2 and not variables[-1].rows:
                # A matrix often has no name, and its header then ends in an empty cell.
                header, value, variables[-1].name = [*header, ""], value + 1, ""
            if len(cells) != len(header):
                raise pf.InputError(
                    f"{place}: the header has {len(header)} columns, but this row has "
                    f"{len(cells)}. Is the file cut off?"
                )
            variables[-1].rows.append(row := Row(place, _bins(header[:value], cells), cells[value]))
            for n in range(value + 1, len(header), 2):
                row.add_error(header[n].removesuffix(" +"), cells[n], cells[n + 1])
    reactions = [each.strip() for each in fields.get("keyword reactions", "").split("|")]
    about = fields.get("name") or name, fields.get("description", ""), fields.get("table_doi", "")
    return Table(origin, *about, list(filter(None, reactions)), variables)


def _bins(names: list[str], cells: list[str]) -> list[Bin]:
    """The columns NAME, NAME LOW and NAME HIGH are one bin."""
    bins: list[Bin] = []
    for title, cell in zip(names, cells, strict=False):
        name, _, edge = title.rpartition(" ")
        if edge.upper() not in ("LOW", "HIGH"):
            bins.append(Bin(title, cell))
            continue
        if not bins or bins[-1].name != name or bins[-1].high:
            bins.append(Bin(name, ""))
        bins[-1] = bins[-1]._replace(**{edge.lower(): cell})
    return bins

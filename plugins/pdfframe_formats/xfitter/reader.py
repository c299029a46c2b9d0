"""xFitter's data files for inclusive DIS: a Fortran namelist, then rows of numbers."""

import re
from pathlib import Path

import numpy as np
import xarray as xr

import pdfframe as pf

from ..sheets.delimited import parse_rows
from ..sheets.sheet import MAX_COLUMNS, Sheet, check_size, named_columns
from ..tables.measurement_table import MeasurementBuilder
from ..tables.spellings import meaning
from ..text import first_lines, read_lines

Namelist = dict[str, list[str]]

_START = re.compile(r"\s*&data\b", re.IGNORECASE)
_TOKEN = re.compile(
    r"""!.*|(?P<key>[a-z]\w{0,40})\s*(?:\(\s*(?P<index>\d{1,5})\s*\))?\s*=|(?P<end>&end\b|/)"""
    r"""|(?:(?P<times>\d{1,9})\*)?(?P<value>"[^"]*"|'[^']*'|[^\s,!/]+)""",
    re.IGNORECASE,
)
_OBSERVABLES = {"sigred": "sigma_r", "signonred": "dsigma_dxdq2", "f2": "F2", "fl": "FL"}


class XFitterData(MeasurementBuilder):
    """Inclusive DIS measurements from an xFitter data file."""

    key = "xfitter"

    @classmethod
    def recognises(cls, path: Path) -> bool:
        return any(map(_START.match, first_lines(path)))

    def read(self, path: Path) -> xr.Dataset:
        lines = read_lines(path)
        fields, end = _namelist(lines, path)
        types = [kind.lower() for kind in _field(fields, "ColumnType", path)]
        names = _field(fields, "ColumnName", path)
        width = _count(fields, "NColumn", path)
        if not len(types) == len(names) == width:
            raise pf.InputError(
                f"{path}: NColumn is {width:g}, but ColumnType has {len(types)} "
                f"entries and ColumnName {len(names)}."
            )
        numbers = _data_lines(lines, end)
        if len(numbers) != _count(fields, "NData", path):
            raise pf.InputError(
                f"{path}, line {len(lines)}: NData is {fields['ndata'][0]}, but there are "
                f"{len(numbers)} rows. The file is cut off, or was edited."
            )
        check_size(path, len(numbers), len(names))

        def where(row: int) -> str:
            return f"{path}, line {numbers[row] + 1}"

        rows = [lines[number].partition("!")[0].replace(",", " ") for number in numbers]
        arrays = parse_rows(rows, None, len(names), where)
        numbered = [f"{name} (column {n + 1})" for n, name in enumerate(names)]
        raw = Sheet(str(path), "", dict(zip(numbered, arrays, strict=True)), where, ".")
        columns = _columns(raw, types, names, fields, path)
        for name, value in _reaction(fields, path).items():
            columns[name] = np.full(len(rows), value, object)
        used = np.flatnonzero(columns.pop("flag", np.ones(len(rows))))
        chosen = named_columns(str(path), list(columns), [c[used] for c in columns.values()])
        title = fields.get("name", [""])[0] or path.stem
        return self.finish(Sheet(str(path), title, chosen, lambda row: where(used[row]), "."))


def _namelist(lines: list[str], path: Path) -> tuple[Namelist, int]:
    """The fields of &Data, by their names in lower case, and the line after its end."""
    start = next((n for n, line in enumerate(lines) if _START.match(line)), None)
    if start is None:
        raise pf.InputError(f"{path} has no &Data namelist.")
    fields: Namelist = {}
    values: list[str] = []
    place = 0
    for number in range(start, len(lines)):
        for token in _TOKEN.finditer(_START.sub("", lines[number])):
            if token["end"]:
                return {name: given for name, given in fields.items() if given}, number + 1
            if token["key"]:
                values = fields.setdefault(token["key"].lower(), [])
                place = max(int(token["index"] or 1) - 1, 0)
            elif token["value"]:
                times = int(token["times"] or 1)
                if place + times > MAX_COLUMNS or len(fields) > 100:
                    raise pf.InputError(f"{path}, line {number + 1}: the namelist is too long.")
                values += [""] * (place - len(values))
                values[place : place + times] = [token["value"].strip("\"'").strip()] * times
                place += times
    raise pf.InputError(f"{path}, line {len(lines)}: &Data has no end. The file is cut off.")


def _field(fields: Namelist, name: str, path: Path) -> list[str]:
    if name.lower() not in fields:
        raise pf.InputError(f"{path}: &Data does not give {name}.")
    return fields[name.lower()]


def _number(text: str, name: str, path: Path) -> float:
    try:
        return float(text.lower().replace("d", "e"))
    except ValueError:
        raise pf.InputError(f"{path}: {name} must be a number, but it is {text!r}.") from None


def _count(fields: Namelist, name: str, path: Path) -> float:
    count = _number(_field(fields, name, path)[0], name, path)
    if not count > 0:
        raise pf.InputError(f"{path}: {name} must be positive.")
    return count


def _data_lines(lines: list[str], start: int) -> list[int]:
    """The lines that are neither comments nor in further namelists, such as &PlotDesc."""
    numbers, inside = [], False
    for number in range(start, len(lines)):
        text = lines[number].strip().lower()
        if inside or text.startswith("&"):
            inside = not (text.endswith("&end") or text == "/" or text.endswith(" /"))
        elif text and text[0] not in "*!#":
            numbers.append(number)
    return numbers


def _columns(
    raw: Sheet, types: list[str], names: list[str], fields: Namelist, path: Path
) -> dict[str, pf.Array]:
    """The columns under our names. As in xFitter, sources of one name are one in all files."""
    percent = _field(fields, "Percent", path)
    if len(percent) < types.count("error"):
        raise pf.InputError(
            f"{path}: Percent has {len(percent)} entries for {types.count('error')} errors."
        )
    relative = (entry.lower().lstrip(".").startswith("t") for entry in percent)
    scales = iter(fields.get("systscales", []))
    columns: dict[str, pf.Array] = {}
    for header, kind, name in zip(raw.columns, types, names, strict=True):
        factor = 1.0
        if kind == "error":
            ours = _error_name(name, next(relative), len(columns), path)
            factor = _number(next(scales, "") or "1", "SystScales", path)
        elif kind == "bin":
            ours = name if meaning(name) else f"label:{name}"
        elif kind in ("sigma", "flag", "dummy"):
            ours = {"sigma": "value", "flag": "flag", "dummy": ""}[kind]
        else:
            raise pf.InputError(f"{path}: the ColumnType {kind!r} is not known.")
        if ours in columns:
            raise pf.InputError(f"{path}: two columns are named {name!r}.")
        if ours:
            columns[ours] = factor * raw.numbers(header)
    return columns


def _error_name(name: str, percent: bool, number: int, path: Path) -> str:
    unit = " %" if percent else ""
    word = name.lower()
    if word in ("ignore", "total"):  # xFitter only checks the other errors against the total.
        return ""
    if word in ("stat", "stat const", "stat:a"):
        return f"stat{unit}:{number}"
    if "uncor" in word:
        constant = "uncor const" in word or "uncor:a" in word
        return f"uncor {'add' if constant else 'mult'}{unit}:{number}"
    side = name[-1] if name.endswith(("+", "-")) else ""
    source, *modifiers = name.removesuffix(side).split(":")
    if source.lower() == "stat" or not set(modifiers) <= set("AMNC"):
        raise pf.InputError(
            f"{path}: the error {name!r} asks for a treatment that pdfframe does not have."
        )
    return f"shared {'add' if 'A' in modifiers else 'mult'}{unit} {side}:xfitter:{source}"


def _reaction(fields: Namelist, path: Path) -> dict[str, str]:
    """What is measured. Anything but one unpolarised inclusive term is refused."""
    terms = fields.get("terminfo", [""])
    reaction = " ".join(fields.get("reaction", []))
    process = re.fullmatch(r"(NC|CC) e\+-p", reaction, re.IGNORECASE)
    plain = fields.get("theorexpr", [""])[0] == fields.get("termname", [""])[0]
    if not process or len(terms) > 1 or not plain:
        raise pf.InputError(
            f"{path}: only the reactions 'NC e+-p' and 'CC e+-p' with one plain term can be "
            f"read, and this is {reaction!r} with TheorExpr {fields.get('theorexpr', [''])[0]!r}."
        )
    # Older files say in CInfo and DataInfo what newer ones say in TermInfo.
    names = (name.lower().replace(" ", "") for name in fields.get("cinfo", []))
    info = dict(zip(names, fields.get("datainfo", []), strict=False))
    if "reduced" in info:
        info["type"] = "sigred" if _number(info["reduced"], "reduced", path) else "signonred"
    for setting in terms[0].lower().replace(" ", "").split(":"):
        name, _, value = setting.partition("=")
        info[name] = value
    if info.get("flav", "incl") != "incl" or _number(info.get("epolarity", "0"), "epolarity", path):
        raise pf.InputError(f"{path}: polarised beams and tagged flavours cannot be predicted.")
    if info.get("type") not in _OBSERVABLES:
        raise pf.InputError(f"{path}: {pf.unknown('type', info.get('type', ''), _OBSERVABLES)}")
    charge = _number(info.get("echarge", "0"), "echarge", path)
    return {
        "observable": _OBSERVABLES[info["type"]],
        "process": process[1],
        "target": "proton",
        "lepton": "e+" if charge > 0 else "e-" if charge < 0 else "",
        **({"sqrt_s": info["sqrt(s)"]} if "sqrt(s)" in info else {}),
    }

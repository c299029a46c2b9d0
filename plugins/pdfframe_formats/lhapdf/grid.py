"""The text of LHAPDF 6 files (arXiv:1412.7420): YAML headers and `lhagrid1` members."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import yaml

import pdfframe as pf

ORDERS = ("lo", "nlo", "nnlo", "n3lo")
#: Header keys that are kept as attributes, with the attribute's name and type.
ATTRIBUTES: dict[str, tuple[str, type]] = {
    "SetDesc": ("description", str),
    "Authors": ("authors", str),
    "Reference": ("reference", str),
    "Particle": ("particle", int),
    "FlavorScheme": ("flavour_scheme", str),
    "NumFlavors": ("num_flavours", int),
    "ForcePositive": ("force_positive", int),
    "MZ": ("mz", float),
    "MUp": ("m_up", float),
    "MDown": ("m_down", float),
    "MStrange": ("m_strange", float),
    "MCharm": ("mc", float),
    "MBottom": ("mb", float),
    "MTop": ("mt", float),
    "AlphaS_MZ": ("alphas_mz", float),
}

Lines = list[tuple[int, str]]


@dataclass(frozen=True)
class Header:
    """The keys of a header. Values stay text until asked for, as YAML misreads `1e-06`."""

    file: str
    entries: Mapping[str, Any]

    def get(self, key: str, kind: type, default: Any = None) -> Any:
        text = self.entries.get(key, "")
        if text == "":
            return default
        if kind is str:
            items = text if isinstance(text, list) else [text]
            return ", ".join(item for item in items if isinstance(item, str))
        numbers = self.numbers(key)
        if len(numbers) != 1 or (kind is int and numbers[0] % 1):
            raise pf.InputError(f"{self.file}: {key} must be one {kind.__name__}.")
        return kind(numbers[0])

    def numbers(self, key: str) -> pf.Array:
        text = self.entries.get(key)
        items = text if isinstance(text, list) else [text]
        numbers = np.array([_number(item) for item in items])
        if not (len(numbers) and np.isfinite(numbers).all()):
            raise pf.InputError(f"{self.file}: {key} is missing, or is not made of numbers.")
        return numbers


@dataclass(frozen=True)
class Member:
    """One member. A Q knot that two subgrids share is there twice."""

    header: Header
    flavours: pf.Array
    x: pf.Array
    q: pf.Array
    #: (flavour, x, q)
    xf: pf.Array


def _number(text: Any) -> float:
    try:
        return float(text)
    except (TypeError, ValueError):
        return np.nan


def parse_header(text: str, file: str, inherited: Header | None = None) -> Header:
    """A set's `.info`, or a member's header, whose keys override those of its set."""
    try:
        entries = next(yaml.load_all(text.expandtabs(1), yaml.BaseLoader), None) or {}
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        line = f", line {mark.line + 1}" if mark else ""
        cause = getattr(error, "problem", "it is not plain text")
        raise pf.InputError(f"{file}{line}: the header is not YAML: {cause}.") from None
    if not isinstance(entries, dict):
        raise pf.InputError(f"{file}: the header must be lines of 'Key: value'.")
    return Header(file, {**(inherited.entries if inherited else {}), **entries})


def parse_member(text: str, file: str, info: Header) -> Member:
    """A member's file: its header, then one block for each subgrid in Q."""
    raw = text.splitlines()
    lines = [(n, line) for n, line in enumerate(map(str.strip, raw), 1) if line and line[0] != "#"]
    rules = [index for index, (_, line) in enumerate(lines) if line == "---"]
    if len(rules) < 2 or rules[-1] != len(lines) - 1:
        raise pf.InputError(f"{file} is cut off: it does not end with a grid and the line '---'.")
    header = parse_header("\n".join(raw[: lines[rules[0]][0] - 1]), file, info)
    if (form := header.get("Format", str, "lhagrid1")) != "lhagrid1":
        raise pf.InputError(f"{file} has the format {form}; only lhagrid1 can be read.")
    blocks = [_block(lines[a + 1 : b], header, lines[a][0]) for a, b in pairwise(rules)]
    for number, (below, above) in enumerate(pairwise(blocks), 2):
        if not (
            np.array_equal(below.x, above.x) and np.array_equal(below.flavours, above.flavours)
        ):
            raise pf.InputError(f"{file}: subgrid {number} has other x knots or flavours.")
        if below.q[-1] != above.q[0]:
            raise pf.InputError(
                f"{file}: subgrid {number} starts at Q = {above.q[0]}, but the one before it "
                f"ends at {below.q[-1]}."
            )
    q = np.concatenate([block.q for block in blocks])
    xf = np.concatenate([block.xf for block in blocks], axis=2)
    return Member(header, blocks[0].flavours, blocks[0].x, q, xf)


def _block(lines: Lines, header: Header, after: int) -> Member:
    where = f"{header.file}, the subgrid after line {after}"
    if len(lines) < 4:
        raise pf.InputError(f"{where}: it needs x knots, Q knots, flavours and values.")
    x, q, flavours = (_table([line], len(line[1].split()), header.file)[0] for line in lines[:3])
    check_knots(x, q, where)
    flavours = np.where(flavours == 0, 21, flavours)
    if (flavours % 1).any() or abs(flavours).max() > 1e9 or len(set(flavours)) < len(flavours):
        raise pf.InputError(f"{where}: the flavours must be distinct PDG numbers.")
    if len(lines) - 3 != len(x) * len(q):
        raise pf.InputError(
            f"{where}: {len(x)} x knots and {len(q)} Q knots need {len(x) * len(q)} rows, but "
            f"there are {len(lines) - 3}."
        )
    values = _table(lines[3:], len(flavours), header.file).T.reshape(-1, len(x), len(q))
    order = np.argsort(flavours)
    return Member(header, flavours[order].astype(int), x, q, values[order])


def check_knots(x: pf.Array, q: pf.Array, where: str) -> None:
    """Refuse the knots of a subgrid that cannot be interpolated on."""
    for name, knots, least in ("x", x, 4), ("Q", q, 2):
        if (
            len(knots) < least
            or knots[0] <= 0
            or not (np.diff(np.log(knots.clip(1e-300))) > 0).all()
        ):
            raise pf.InputError(f"{where}: it needs {least} or more positive, rising {name} knots.")


def _table(lines: Lines, width: int, file: str) -> pf.Array:
    try:
        table = np.loadtxt([line for _, line in lines], ndmin=2, comments=None)
        if table.shape[1] == width and np.isfinite(table).all():
            return table
    except ValueError:
        pass
    for number, line in lines:
        tokens = line.split()
        if bad := [token for token in tokens if not np.isfinite(_number(token))]:
            raise pf.InputError(f"{file}, line {number}: {bad[0][:40]!r} is not a number.")
        if len(tokens) != width:
            raise pf.InputError(f"{file}, line {number}: {len(tokens)} values, {width} flavours.")
    raise pf.InputError(f"{file}, from line {lines[0][0]}: the values are not plain numbers.")


def format_header(entries: Mapping[str, Any]) -> str:
    """One line a key, since LHAPDF splits a file at its lines before it parses the YAML."""
    lines = []
    for key, value in entries.items():
        if isinstance(value, str):
            text = " ".join("".join(c if c.isprintable() else " " for c in value).split())
            # Other tools search headers for plain words such as `ErrorType: hessian`.
            plain = text.replace("+", "").isalnum() and yaml.safe_dump(text).startswith(f"{text}\n")
            value = text if plain else "'{}'".format(text.replace("'", "''"))
        else:
            value = yaml.safe_dump([value], default_flow_style=True, width=np.inf).strip()[1:-1]
        lines.append(f"{key}: {value}\n")
    return "".join(lines)


def subgrids(q: pf.Array) -> list[pf.Array]:
    """The indices of each run of knots between repeated ones."""
    return np.split(np.arange(len(q)), np.flatnonzero(np.diff(q) == 0) + 1)


def format_grid(flavours: pf.Array, x: pf.Array, q: pf.Array, xf: pf.Array) -> str:
    """The blocks of a member, with every digit, so that small differences of members survive."""
    lines = ["---"]
    for block in subgrids(q):
        rows = xf[:, :, block].reshape(len(flavours), -1).T
        # C++ streams refuse subnormal numbers.
        rows = np.where(abs(rows) < 1e-300, 0.0, rows)
        table = [x.tolist(), q[block].tolist(), flavours.tolist(), *rows.tolist()]
        lines += [*(" ".join(map(repr, row)) for row in table), "---"]
    return "\n".join(lines) + "\n"
